/** Sorting the dropped files, pairing signatures with documents, and giving each its verdict. */

import { Helper, failureOf } from "./client.js";
import { innerName, isNamedAsSigned, isSameName } from "./names.js";
import type { Checked } from "./protocol.js";
import { type Item, type Outcome, changed, state } from "./state.js";
import { addSupport, basis, onNewBasis } from "./trust.js";
import { showProgress } from "./view/parts.js";

/** The documents of a longer file are not offered for saving, since they would be held in memory. */
export const MAX_EXTRACTED = 512 << 20;
/** How many files of other names are tried as a signature's document. */
const MAX_GUESSES = 8;

const helper = new Helper();
let [drops, ids, isRunning] = [0, 0, false];
/** The file to bring into view once it has a result. */
let awaited: Item | undefined;

function has({ report }: Checked, ...codes: string[]): boolean {
  return report.findings.some(({ code }) => codes.includes(code));
}

export function lacksDocument(checked: Checked): boolean {
  return has(checked, "content-missing", "second-pass-needed");
}

export function isSigned({ report }: Checked, file: File): boolean {
  if (!report.error) return report.signers.length > 0 || isNamedAsSigned(file.name);
  // A damaged signed file must not pass for a plain document.
  return (
    isNamedAsSigned(file.name) || ["limit-exceeded", "unsupported"].includes(report.error.code)
  );
}

export function add(files: File[]): void {
  const drop = ++drops;
  const items = files.map((file): Item => ({
    id: ++ids,
    drop,
    file,
    isSorted: false,
    isDetached: false,
    outcome: { is: "waiting" },
  }));
  state.items.unshift(...items);
  awaited = items[0];
  checkAgain((item) => item.isDetached && !item.chosen);
}

export function removeItem(item: Item | undefined): void {
  const gone = item ? [item] : state.items;
  if (gone.some(({ outcome }) => outcome.is === "working")) helper.stop();
  state.items = state.items.filter((each) => !gone.includes(each));
  checkAgain(({ outcome }) => outcome.is === "verdict" && outcome.verdict.document === item?.file);
}

export function choose(item: Item, document: File | undefined): void {
  [item.chosen, awaited] = [document, item];
  checkAgain((each) => each === item);
}

export function cancel(): void {
  for (const item of state.items.filter(({ outcome }) => outcome.is === "waiting")) {
    item.outcome = { is: "error", failure: { code: "cancelled", message: "" } };
  }
  helper.stop();
  changed();
}

/** Drops the outcomes that no longer hold, so that none is shown beside what it does not rest on. */
export function checkAgain(isStale: (item: Item) => boolean): void {
  for (const item of state.items.filter(isStale)) {
    if (item.outcome.is === "working" && helper.isBusy) helper.stop();
    item.outcome = { is: "waiting" };
  }
  changed();
  void run();
}

onNewBasis(() =>
  checkAgain(
    ({ outcome, isSorted }) => outcome.is === "verdict" || (outcome.is === "working" && isSorted),
  ),
);

async function run(): Promise<void> {
  if (isRunning) return;
  isRunning = true;
  for (;;) {
    // Lists and certificates come first, since verdicts rest on them.
    const waiting = state.items.filter(({ outcome }) => outcome.is === "waiting");
    const item =
      waiting.find((each) => !each.isSorted) ??
      waiting.find((each) => !each.isDetached) ??
      waiting[0];
    if (!item) break;
    const working: Outcome = { is: "working" };
    item.outcome = working;
    changed();
    const outcome = await (item.isSorted ? judge(item) : sort(item)).catch(
      (error: unknown): Outcome => ({ is: "error", failure: failureOf(error) }),
    );
    if (item.outcome === working) item.outcome = outcome;
  }
  isRunning = false;
  const drop = state.items.filter((item) => item.drop === awaited?.drop);
  const shown = drop.find(({ outcome }) => ["verdict", "error"].includes(outcome.is)) ?? awaited;
  changed(shown && `item-${(awaited?.chosen ? awaited : shown).id}`);
  awaited = undefined;
}

async function sort(item: Item): Promise<Outcome> {
  const sorted = await helper.ask("sort", [item.file]);
  if (sorted.kind === "support") {
    addSupport(sorted.support);
    return { is: "support", support: sorted.support };
  }
  item.isSorted = sorted.kind === "other";
  return { is: sorted.kind === "other" ? "waiting" : sorted.kind };
}

function check({ file, id }: Item, document?: File): Promise<Checked> {
  const tell = (read: number): void =>
    showProgress(`progress-${id}`, read / (file.size + (document?.size ?? 0)));
  return helper.ask("check", [file, document, basis(), file.size <= MAX_EXTRACTED], tell);
}

async function judge(item: Item): Promise<Outcome> {
  const [{ at }, roots, checkedAt] = [basis(), [...state.roots], new Date()];
  let [checked, document] = [await check(item), undefined as File | undefined];
  if (!isSigned(checked, item.file)) return { is: "unsigned" };
  if (lacksDocument(checked)) {
    const isFirst = !item.isDetached;
    item.isDetached = true;
    // The other files must first have shown whether they are documents.
    if (isFirst) return { is: "waiting" };
    [checked, document] = (await pair(item, checked)) ?? [checked, undefined];
  }
  const file = (item.digest ??= await helper.ask("digest", [item.file]));
  const digests = { file, document: document && (await helper.ask("digest", [document])) };
  return { is: "verdict", verdict: { ...checked, document, digests, checkedAt, asOf: at, roots } };
}

/**
 * A signature fails only by a document that was meant for it: one that the person chose, or one of
 * its name that came with it or after it. Any other file counts only if it matches.
 */
async function pair(item: Item, alone: Checked): Promise<[Checked, File] | undefined> {
  if (item.chosen) return [await check(item, item.chosen), item.chosen];
  const names = [
    innerName(item.file.name),
    ...alone.report.documents.flatMap(({ name }) => name ?? []),
  ];
  const others = state.items.filter((each) => each !== item && !each.isDetached);
  const named = others.filter(({ file }) => names.some((name) => isSameName(name, file.name)));
  const guesses = others.filter((each) => each.outcome.is === "unsigned" && !named.includes(each));
  let meant: [Checked, File] | undefined;
  for (const other of [...named, ...guesses.slice(0, MAX_GUESSES)]) {
    const checked = await check(item, other.file);
    const differs = has(checked, "signature-invalid", "digest-mismatch") || lacksDocument(checked);
    if (!differs && !checked.report.error) return [checked, other.file];
    if (named.includes(other) && other.drop >= item.drop) meant ??= [checked, other.file];
  }
  return meant;
}
