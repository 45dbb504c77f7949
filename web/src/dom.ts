/** Making and finding elements. Text only ever enters the page as text nodes. */

import { words } from "./language.js";

export type Child = Node | string | null | undefined | false;

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]>,
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...present(children));
  return made;
}

export function present(children: Child[]): (Node | string)[] {
  return children.filter((child): child is Node | string => Boolean(child));
}

export function find<T extends HTMLElement = HTMLInputElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** A stranger's text, which cannot change the direction of what surrounds it. */
export function foreign(text: string): HTMLElement {
  return element("bdi", {}, text);
}

/** The common name in a name such as `C=UA, CN=Example`, or else all of it. */
export function shortName(name: string): string {
  const attributes = name.match(/(?:\\.|[^\\,+])+/gsu) ?? [];
  const common = attributes.map((each) => each.trimStart()).find((each) => each.startsWith("CN="));
  return common?.slice(3).replace(/\\([,+\\])/g, "$1") ?? name;
}

export function hint(...children: Child[]): HTMLElement {
  return element("p", { className: "hint" }, ...children);
}

export function notice(tone: string, title: string, ...children: Child[]): HTMLElement {
  return element("div", { className: `notice ${tone}` }, element("strong", {}, title), ...children);
}

export function removeButton(what: string, onclick: () => void): HTMLElement {
  const label = words().remove(what);
  return element(
    "button",
    { type: "button", className: "remove", ariaLabel: label, title: label, onclick },
    "×",
  );
}
