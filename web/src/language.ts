/** The page's language, and redrawing in another. */

import { en } from "./text/en.js";
import { uk } from "./text/uk.js";

export type Words = typeof en;
/** The keys of `Words` that are plain text. */
export type Label = { [K in keyof Words]: Words[K] extends string ? K : never }[keyof Words];

const asked = new URLSearchParams(location.search).get("lang") ?? navigator.language;
let current: Words = asked.startsWith("uk") ? uk : en;
const views: (() => void)[] = [];

export function words(): Words {
  return current;
}

/** Draws now, and again whenever the language changes. */
export function view(draw: () => void): () => void {
  views.push(draw);
  draw();
  return draw;
}

export function otherLanguage(): Words {
  return current === uk ? en : uk;
}

export function switchLanguage(): void {
  current = otherLanguage();
  for (const draw of views) draw();
}

/** A moment in the reader's time zone, which is named. */
export function moment(time: string): string {
  const date = new Date(time);
  const options = { dateStyle: "long", timeStyle: "long" } as const;
  return Number.isNaN(date.getTime()) ? time : date.toLocaleString(current.locale, options);
}

export function day(date: Date): string {
  return Number.isNaN(date.getTime()) ? "?" : date.toLocaleDateString(current.locale);
}
