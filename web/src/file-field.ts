/** A box that takes a file by a click, the keyboard or a drop. */

import { find, foreign, removeButton } from "./dom.js";
import { view, words } from "./language.js";

export class FileField {
  /** The chosen file, unless the input takes several. */
  file: File | undefined;
  readonly input: HTMLInputElement;
  readonly #draw: () => void;
  readonly #onChange: (files: File[]) => void;

  constructor(id: string, onChange: (files: File[]) => void) {
    const [input, name] = [find(id), find(`${id}-name`)];
    const box = input.parentElement as HTMLElement;
    this.input = input;
    this.#onChange = onChange;
    this.#draw = view(() => {
      box.classList.toggle("filled", this.file !== undefined);
      box.querySelector("button")?.remove();
      name.replaceChildren(this.file ? foreign(this.file.name) : words().orDrop);
      const clear = (): void => {
        this.set([]);
        input.focus();
      };
      if (this.file) box.append(removeButton(this.file.name, clear));
    });
    input.addEventListener("change", () => {
      const files = [...(input.files ?? [])];
      // So that the same file can be chosen again once it has changed.
      input.value = "";
      if (files.length > 0) this.set(files);
    });
    box.addEventListener("dragenter", () => box.classList.add("over"));
    box.addEventListener("dragleave", () => box.classList.remove("over"));
    box.addEventListener("drop", (event) => {
      box.classList.remove("over");
      const files = [...(event.dataTransfer?.files ?? [])];
      if (files.length > 0) this.set(files);
    });
  }

  set(files: File[]): void {
    if (!this.input.multiple) this.file = files[0];
    this.#draw();
    this.#onChange(files);
  }
}
