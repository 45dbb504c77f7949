/** The page's language, which is remembered. */

import { changed } from "./state.js";
import { LABELS, type Pair } from "./text/labels.js";

const STORED = "bincurve-language";

/** A browser may refuse all storage. */
function storage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

const asked =
  new URLSearchParams(location.search).get("lang") ?? storage((each) => each.getItem(STORED));
let isUkrainian = (asked ?? navigator.language).startsWith("uk");

export function language(): "uk" | "en" {
  return isUkrainian ? "uk" : "en";
}

export function switchLanguage(): void {
  isUkrainian = !isUkrainian;
  storage((each) => each.setItem(STORED, language()));
  const address = new URL(location.href);
  address.searchParams.delete("lang");
  history.replaceState(null, "", address);
  changed();
}

export function pick(pair: Pair): string {
  return pair[isUkrainian ? 1 : 0];
}

export type Label = keyof typeof LABELS;

/** A label, with `values` in place of its `{}`. */
export function say(label: Label, ...values: (string | number)[]): string {
  return pick(LABELS[label]).replaceAll("{}", () => String(values.shift()));
}

const locale = (): string => (isUkrainian ? "uk-UA" : "en-GB");

/** A moment in the reader's time zone, which is named. */
export function moment(time: string | Date): string {
  const date = new Date(time);
  return Number.isNaN(date.getTime())
    ? "?"
    : date.toLocaleString(locale(), { dateStyle: "long", timeStyle: "long" });
}

export function day(time: string | Date): string {
  const date = new Date(time);
  return Number.isNaN(date.getTime()) ? "?" : date.toLocaleDateString(locale());
}
