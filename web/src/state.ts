/**
 * All that the page shows. Whatever is about a file is kept with that file, and goes when it goes.
 */

import type { Format } from "bincurve";

import type { CertificateFacts, Checked, Failure, Form, Keys, Support } from "./protocol.js";

/** A verdict, with all that it rests on. */
export interface Verdict extends Checked {
  /** The document that came apart from the signature. */
  document: File | undefined;
  /** The other files of its document's name, and whether each is what was signed. */
  namesakes: Map<File, boolean>;
  digests: { file: string; document: string | undefined };
  checkedAt: Date;
  asOf: Date | undefined;
  roots: CertificateFacts[];
}

export type Outcome =
  | { is: "waiting" | "working" | "unsigned" | "key" | "envelope" }
  | { is: "error"; failure: Failure; wasEnvelope?: boolean }
  | { is: "support"; support: Support }
  | { is: "decrypted"; content: File }
  | { is: "verdict"; verdict: Verdict };

/** A file that was dropped. */
export interface Item {
  id: number;
  /** Files that came together share this. A later drop has a higher one. */
  drop: number;
  file: File;
  /** Whether it is known to be no certificate, list, key or envelope. */
  isSorted: boolean;
  /** Whether it is a signature whose document is a file of its own. */
  isDetached: boolean;
  /** The document that the person chose for it. */
  chosen?: File;
  digest?: string;
  outcome: Outcome;
}

export interface Root extends CertificateFacts {
  isBuiltIn?: boolean;
}

/** A file to sign, with the format of the signatures that it has. */
export interface Unsigned {
  file: File;
  format: Format | null;
  isDetached: boolean;
  isPdf: boolean;
}

/** An error, and the name of the file that it is about. */
export interface Blame {
  name: string;
  failure: Failure;
}

export const state = {
  tab: "check" as "check" | "sign",
  items: [] as Item[],
  roots: [] as Root[],
  others: [] as (Support & { isBuiltIn?: boolean })[],
  remembers: false,
  storageFailed: false,
  waives: false,
  /** As a date field gives it, or empty for the present. */
  day: "",
  key: {
    file: undefined as File | undefined,
    asksKeyPassword: false,
    open: undefined as Keys | undefined,
    identity: "",
    error: undefined as Blame | undefined,
    /** What the key's worker is doing. */
    job: undefined as "open" | "certificates" | "sign" | "decrypt" | undefined,
  },
  signing: {
    files: [] as Unsigned[],
    isReading: false,
    form: "attached" as Form,
    error: undefined as Blame | undefined,
    result: undefined as
      | { file: File; by: CertificateFacts; form: Form | "added"; beside: string | undefined }
      | undefined,
  },
};

const listeners: ((show?: string) => void)[] = [];

export function onChange(listener: (show?: string) => void): void {
  listeners.push(listener);
}

/** Draws the page again, and brings the element with the id `show` into view. */
export function changed(show?: string): void {
  for (const listener of listeners) listener(show);
}
