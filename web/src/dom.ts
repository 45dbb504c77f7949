/** Making and finding elements. Text only ever enters the page as text nodes. */

export type Child = Node | string | null | undefined | false;

export function present(children: Child[]): (Node | string)[] {
  return children.filter((child): child is Node | string => Boolean(child));
}

export function element<K extends keyof HTMLElementTagNameMap>(
  tag: K,
  properties: Partial<HTMLElementTagNameMap[K]>,
  ...children: Child[]
): HTMLElementTagNameMap[K] {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...present(children));
  return made;
}

export function find<T extends HTMLElement = HTMLInputElement>(id: string): T {
  return document.getElementById(id) as T;
}

/** Replaces what an element holds, and keeps the focus and the open details, by their ids. */
export function redraw(id: string, ...children: Child[]): void {
  const [region, focused] = [find(id), document.activeElement];
  const hadFocus = region.contains(focused);
  const open = Array.from(region.querySelectorAll("details[open]"), (each) => each.id);
  region.replaceChildren(...present(children));
  for (const each of region.querySelectorAll("details")) each.open ||= open.includes(each.id);
  if (!hadFocus) return;
  const again = document.getElementById(focused?.id ?? "");
  region.tabIndex = -1;
  (again && !again.matches(":disabled") ? again : region).focus({ preventScroll: true });
}
