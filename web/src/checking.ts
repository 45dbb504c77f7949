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
  const isAffected = (item: Item): boolean => {
    const { outcome } = item;
    if (item.isDetached || (outcome.is === "working" && item.isSorted)) return true;
    return (
      outcome.is === "verdict" && namedFor(item, outcome.verdict).some((each) => each.drop === drop)
    );
  };
  checkAgain(isAffected);
}

export function removeItem(item: Item | undefined): void {
  const gone = item ? [item] : state.items;
  if (gone.some(({ outcome }) => outcome.is === "working")) helper.stop();
  state.items = state.items.filter((each) => !gone.includes(each));
  checkAgain(
    ({ outcome, isDetached }) =>
      (outcome.is === "working" && isDetached) ||
      (outcome.is === "verdict" && outcome.verdict.document === item?.file),
  );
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
  const namesakes = new Map<File, boolean>();
  if (lacksDocument(checked)) {
    const isFirst = !item.isDetached;
    item.isDetached = true;
    // The other files must first have shown whether they are documents.
    if (isFirst) return { is: "waiting" };
    [checked, document] = (await pair(item, checked, namesakes)) ?? [checked, undefined];
  } else if (checked.contents.length > 0) {
    await compare(item, checked, namesakes);
  }
  const file = (item.digest ??= await digest(item.file));
  const digests = { file, document: document && (await digest(document)) };
  const verdict = { ...checked, document, namesakes, digests, checkedAt, asOf: at, roots };
  return { is: "verdict", verdict };
}

function digest(file: File): Promise<string> {
  return helper.ask("digest", [file]);
}

/** The other files that have the name of a signed file's document. */
function namedFor(item: Item, { report, contents }: Checked): Item[] {
  const names = [
    innerName(item.file.name),
    ...[...report.documents, ...contents].flatMap(({ name }) => name ?? []),
  ];
  return state.items.filter(
    (each) =>
      each !== item && !each.isDetached && names.some((name) => isSameName(name, each.file.name)),
  );
}

/** A file beside a signed one looks like its document, but only the one inside was signed. */
async function compare(item: Item, checked: Checked, namesakes: Map<File, boolean>): Promise<void> {
  const named = namedFor(item, checked);
  if (named.length === 0) return;
  const signed: string[] = [];
  for (const content of checked.contents) signed.push(await digest(content));
  for (const other of named)
    namesakes.set(other.file, signed.includes((other.digest ??= await digest(other.file))));
}

/**
 * A signature fails only by a document that was meant for it: one that the person chose, or one of
 * its name that came with it or after it. Any other file counts only if it matches.
 */
async function pair(
  item: Item,
  alone: Checked,
  namesakes: Map<File, boolean>,
): Promise<[Checked, File] | undefined> {
  const named = namedFor(item, alone);
  const guesses = state.items.filter(
    (each) => each.outcome.is === "unsigned" && !named.includes(each),
  );
  const matches = (checked: Checked): boolean =>
    !has(checked, "signature-invalid", "digest-mismatch") &&
    !lacksDocument(checked) &&
    !checked.report.error;
  let found: [Checked, File] | undefined = item.chosen && [
    await check(item, item.chosen),
    item.chosen,
  ];
  let meant: typeof found;
  for (const { file, drop } of named) {
    const checked = await check(item, file);
    namesakes.set(file, matches(checked));
    if (matches(checked)) found ??= [checked, file];
    else if (drop >= item.drop) meant ??= [checked, file];
  }
  for (const { file } of guesses.slice(0, MAX_GUESSES)) {
    if (found) break;
    const checked = await check(item, file);
    if (matches(checked)) found = [checked, file];
  }
  return found ?? meant;
}

/** The signed files that passed, and that `file` is the document of or only looks like it. */
export function signedAs(file: File): { by: File; isSame: boolean }[] {
  return state.items.flatMap(({ file: by, outcome }) => {
    if (outcome.is !== "verdict" || !outcome.verdict.report.valid) return [];
    const isSame = outcome.verdict.namesakes.get(file);
    return isSame === undefined ? [] : [{ by, isSame }];
  });
}

/** Whether a file has the name of a signed document, and no signature here is over it. */
export function isLookAlike(file: File): boolean {
  const signed = signedAs(file);
  return (
    state.items.some((each) => each.file === file && each.outcome.is === "unsigned") &&
    signed.length > 0 &&
    !signed.some(({ isSame }) => isSame) &&
    !state.items.some(
      ({ outcome }) => outcome.is === "verdict" && outcome.verdict.document === file,
    )
  );
}
