/** The small pieces that every view is made of. */

import { type Child, element } from "../dom.js";
import { type Label, say } from "../language.js";

/** A stranger's text, which cannot change the direction of what surrounds it. */
export function foreign(text: string): HTMLElement {
  return element("bdi", {}, text.replace(/[\p{Cc}\p{Bidi_Control}]/gu, "\ufffd"));
}

/** A file's name. A long one loses its middle, so that its ending still shows. */
export function fileName(name: string): HTMLElement {
  const letters = Array.from(name);
  const short =
    letters.length > 48 ? [...letters.slice(0, 28), "…", ...letters.slice(-18)] : letters;
  return Object.assign(foreign(short.join("")), { title: name });
}

/** Hex in groups, to compare by eye. */
export function identifier(hex: string): HTMLElement {
  return element("code", {}, hex.toUpperCase().replace(/.{4}(?!$)/g, "$& "));
}

export function paragraph(...children: Child[]): HTMLElement {
  return element("p", {}, ...children);
}

export function hint(...children: Child[]): HTMLElement {
  return element("p", { className: "hint" }, ...children);
}

export function badge(tone: string, text: string): HTMLElement {
  return element("span", { className: `badge ${tone}` }, text);
}

export function notice(tone: string, title: string, ...children: Child[]): HTMLElement {
  return element("div", { className: `notice ${tone}` }, element("strong", {}, title), ...children);
}

export function button(
  id: string,
  text: string,
  onclick: () => void,
  className = "plain",
): HTMLButtonElement {
  return element("button", { id, type: "button", className, onclick }, text);
}

export function removeButton(id: string, what: string, onclick: () => void): HTMLElement {
  const label = say("remove", what);
  return Object.assign(button(id, "×", onclick, "remove"), { ariaLabel: label, title: label });
}

export function actions(...children: Child[]): HTMLElement {
  return element("div", { className: "actions" }, ...children);
}

export function details(id: string, summary: string, ...children: Child[]): HTMLElement {
  return element(
    "details",
    { id },
    element("summary", { id: `${id}-summary` }, summary),
    ...children,
  );
}

/** Named values. Those that are missing are left out. */
export function facts(...rows: [Label, Child][]): HTMLElement {
  const given = rows.filter(([, value]) => value);
  return element(
    "dl",
    {},
    ...given.flatMap(([label, value]) => [element("dt", {}, say(label)), element("dd", {}, value)]),
  );
}

export function save(file: File): void {
  const href = URL.createObjectURL(file);
  element("a", { href, download: file.name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

export function saveButton(id: string, file: File): HTMLElement {
  const made = button(id, `${say("save")} `, () => save(file), "save");
  made.append(fileName(file.name));
  return made;
}

/** A running job, which can be cancelled. */
export function working(id: string, cancel: () => void): HTMLElement {
  const bar = element("progress", { id: `progress-${id}`, ariaLabel: say("working") });
  return element(
    "div",
    { className: "working" },
    bar,
    button(`cancel-${id}`, say("cancel"), cancel),
  );
}

export function showProgress(id: string, share: number): void {
  const bar = document.getElementById(id) as HTMLProgressElement | null;
  if (bar && share < 1) bar.value = share;
}

/** Gives `take` the files of an input, and empties it, so that the same ones can come again. */
export function onFiles(input: HTMLInputElement, take: (files: File[]) => void): void {
  input.addEventListener("change", () => {
    const files = Array.from(input.files ?? []);
    input.value = "";
    if (files.length > 0) take(files);
  });
}

/** A button that asks for files. */
export function picker(
  id: string,
  label: string,
  take: (files: File[]) => void,
  multiple = false,
): HTMLElement {
  const input = element("input", { id, type: "file", multiple });
  onFiles(input, take);
  return element("label", { className: "picker" }, input, label);
}
