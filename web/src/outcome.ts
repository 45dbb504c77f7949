/** The place under a control where its progress, its result or its error is shown. */

import { JobError } from "./client.js";
import { type Child, element, find, foreign, notice, present } from "./dom.js";
import { view, words } from "./language.js";

type Drawing = () => Child[];

export class Outcome {
  #drawing: Drawing = () => [];
  #urls: string[] = [];
  /** Grows with each change, so that a job that has been overtaken shows nothing. */
  #turn = 0;
  readonly #draw: () => void;

  constructor(id: string) {
    this.#draw = view(() => {
      for (const url of this.#urls.splice(0)) URL.revokeObjectURL(url);
      find(id).replaceChildren(...present(this.#drawing()));
    });
  }

  show(drawing: Drawing = () => []): void {
    this.#turn++;
    this.#drawing = drawing;
    this.#draw();
  }

  /** Shows progress while `work` runs, and then what it gives, or its error. */
  async run(
    file: File,
    work: (onProgress: (percent: number) => void) => Promise<Drawing>,
  ): Promise<void> {
    const bar = element("progress", { max: 100 });
    this.show(() => [element("label", {}, words().working, bar)]);
    const turn = this.#turn;
    const drawing = await work((percent) => (bar.value = percent)).catch(
      (error: unknown): Drawing =>
        () => [failure(file, error)],
    );
    if (turn === this.#turn) this.show(drawing);
  }

  /** A link that saves `content`. */
  saver(content: Blob, download: string): HTMLElement {
    const href = URL.createObjectURL(content);
    this.#urls.push(href);
    return element(
      "a",
      { className: "button", href, download },
      words().save,
      " ",
      foreign(download),
    );
  }

  /** Takes the files in turn. An error in one does not keep the others out. */
  async each(files: File[], add: (file: File) => Promise<Drawing | undefined>): Promise<void> {
    const [first] = files;
    if (!first) return;
    await this.run(first, async () => {
      const drawings: (Drawing | undefined)[] = [];
      for (const file of files) {
        drawings.push(await add(file).catch((error: unknown) => () => [failure(file, error)]));
      }
      return () => drawings.flatMap((drawing) => drawing?.() ?? []);
    });
  }
}

function failure(file: File, error: unknown): HTMLElement {
  const { errors, details } = words();
  const known: Record<string, string | undefined> = errors;
  const title = (error instanceof JobError && known[error.code]) || errors.unexpected;
  const message = error instanceof Error ? error.message : String(error);
  const shown = notice(
    "failed error",
    title,
    element("p", {}, foreign(file.name)),
    element("details", {}, element("summary", {}, details), element("p", { lang: "en" }, message)),
  );
  shown.role = "alert";
  return shown;
}

/** The name of what a signed or an encrypted file holds. */
export function innerName(name: string): string {
  const bare = name.replace(/\.(p7[sem]?|sig|enc|cms)$/i, "");
  return bare && bare !== name ? bare : `${name}.content`;
}
