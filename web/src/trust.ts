/** The person's roots and lists, and keeping them on the device if they agree. */

import { del, get, update } from "idb-keyval";

import { Helper } from "./client.js";
import type { Basis, CertificateFacts, Support } from "./protocol.js";
import { changed, state } from "./state.js";

const STORED = "bincurve-trust";

type Stored = Pick<typeof state, "roots" | "others">;

const NOTHING: Stored = { roots: [], others: [] };

/** What this tab had when it last read or wrote the storage, which other tabs write too. */
let saved = NOTHING;
let version = 0;
const listeners: (() => void)[] = [];

/** The end of the chosen day, where the person is. */
export function asOf(): Date | undefined {
  const end = new Date(`${state.day}T23:59:59`);
  return Number.isNaN(end.getTime()) ? undefined : end;
}

export function basis(): Basis {
  const others = state.others.map(({ kind, data }) => ({ kind, data }));
  return {
    version,
    roots: state.roots.map((root) => root.der),
    others,
    revocation: !state.waives,
    at: asOf(),
  };
}

export function onNewBasis(listener: () => void): void {
  listeners.push(listener);
}

/** Makes a change that verdicts depend on. */
export function revise(change: () => void): void {
  change();
  version++;
  if (state.remembers) void store();
  for (const listener of listeners) listener();
  changed();
}

/** `kept`, with the changes that led from `before` to `now`. */
function merge<T extends { id: string }>(kept: T[], before: T[], now: T[]): T[] {
  const has = (list: T[], { id }: T): boolean => list.some((each) => each.id === id);
  return [
    ...kept.filter((each) => has(now, each) || !has(before, each)),
    ...now.filter((each) => !has(before, each) && !has(kept, each)),
  ];
}

/** Stores only this tab's changes, so that it undoes none of another tab's. */
async function store(hasJustAgreed = false): Promise<void> {
  const own = <T extends { isBuiltIn?: boolean }>(all: T[]): T[] =>
    all.filter((each) => !each.isBuiltIn);
  const before = hasJustAgreed ? NOTHING : saved;
  const now: Stored = { roots: own(state.roots), others: own(state.others) };
  saved = now;
  const withdrawn = new Error("another tab has taken the agreement back");
  const change = (kept = hasJustAgreed ? NOTHING : undefined): Stored => {
    if (!kept) throw withdrawn;
    return {
      roots: merge(kept.roots, before.roots, now.roots),
      others: merge(kept.others, before.others, now.others),
    };
  };
  try {
    await (state.remembers ? update<Stored>(STORED, change) : del(STORED));
  } catch (error) {
    [state.remembers, state.storageFailed] = [false, error !== withdrawn];
    changed();
  }
}

export function remember(agrees: boolean): void {
  [state.remembers, state.storageFailed] = [agrees, false];
  void store(agrees);
  changed();
}

function add<T extends { id: string }>(list: T[], more: T[]): void {
  for (const each of more) if (!list.some(({ id }) => id === each.id)) list.push(each);
}

export function addSupport(support: Support): void {
  revise(() => add(state.others, [support]));
}

/** The one way in which a dropped certificate becomes trusted. */
export function trustRoot(root: CertificateFacts): void {
  revise(() => add(state.roots, [root]));
}

/** The CAs among the other certificates that are not trusted, and could be. */
export function offers(): CertificateFacts[] {
  const offered: CertificateFacts[] = [];
  add(
    offered,
    state.others.flatMap((support) => support.roots),
  );
  return offered.filter(({ id }) => !state.roots.some((root) => root.id === id));
}

/** Removes one root or file or, with no id, all that the person added. */
export function remove(list: "roots" | "others", id?: string): void {
  const stays = (each: { id: string; isBuiltIn?: boolean }): boolean =>
    !!each.isBuiltIn || (id !== undefined && each.id !== id);
  revise(() => {
    if (list === "roots") state.roots = state.roots.filter(stays);
    else state.others = state.others.filter(stays);
    const isKept = ({ id }: Support): boolean => state.others.some((each) => each.id === id);
    state.items = state.items.filter(
      ({ outcome }) => outcome.is !== "support" || isKept(outcome.support),
    );
  });
}

/** Loads what was built in, and what the person asked to be remembered. */
export async function restore(): Promise<void> {
  const helper = new Helper();
  for (const list of ["roots", "others"] as const) {
    for (const { name, content } of BUILT_IN[list]) {
      const bytes = Uint8Array.from(atob(content), (character) => character.charCodeAt(0));
      const sorted = await helper.ask("sort", [new File([bytes], name)]);
      if (sorted.kind !== "support") continue;
      const { support } = sorted;
      if (list === "roots")
        add(
          state.roots,
          support.roots.map((root) => ({ ...root, isBuiltIn: true })),
        );
      else add(state.others, [{ ...support, isBuiltIn: true }]);
    }
  }
  helper.stop();
  // Opening the database would make it, and nothing is stored unasked.
  const databases = await indexedDB.databases().catch(() => []);
  const stored = databases.some(({ name }) => name === "keyval-store")
    ? await get<Stored>(STORED).catch(() => undefined)
    : undefined;
  revise(() => {
    saved = stored ?? NOTHING;
    add(state.roots, saved.roots);
    add(state.others, saved.others);
    state.remembers = stored !== undefined;
  });
}
