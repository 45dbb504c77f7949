/** Telling what files are, and validating them. */

import { BincurveError, Certificate, type Inspection, Trust, identify, inspect } from "bincurve";

import { shortName } from "../names.js";
import type { Basis, Checked, Sorted, Support } from "../protocol.js";
import { facts, named, onProgress, read, sha256 } from "./files.js";

/** A longer file is not read whole to tell what it is, unless it is named as a CRL. */
const MAX_INSPECTED = 16 << 20;

const KINDS: Record<string, Support["kind"] | "envelope" | "key" | undefined> = {
  certificate: "certificates",
  "certificate bundle": "certificates",
  "revocation list": "crls",
  "ocsp response": "ocsp",
  "enveloped message": "envelope",
  "key store": "key",
  "private key": "key",
};

function inspected(data: Uint8Array): Inspection | undefined {
  try {
    return inspect(data);
  } catch (error) {
    if (error instanceof BincurveError) return undefined;
    throw error;
  }
}

export async function sort(file: File): Promise<Sorted> {
  if (file.size > MAX_INSPECTED && !/\.crl$/i.test(file.name)) {
    return { kind: (await identify(file)) === "enveloped message" ? "envelope" : "other" };
  }
  const data = await read(file);
  const found = inspected(data);
  const labels = (found?.sections as { label: string }[] | undefined)?.map((each) => each.label);
  const kind = labels?.includes("UA1_CRYPT") ? "envelope" : (KINDS[found?.kind ?? ""] ?? "other");
  if (!found || kind === "envelope" || kind === "key" || kind === "other") {
    data.fill(0);
    return { kind: kind as "envelope" | "key" | "other" };
  }
  // What validation could not read is refused now.
  new Trust([], { [kind]: [data] }).free();
  const all = kind === "certificates" ? Certificate.loadAll(data) : [];
  // Of a bundle only the roots are offered. A certificate that is no CA's never is.
  const roots = all.filter((each) => each.isCa && (each.isSelfIssued || all.length === 1));
  const about = kind === "crls" ? found.issuer : all.length === 1 && all[0]?.subject;
  const support: Support = {
    id: await sha256(data),
    name: file.name,
    kind,
    data: new Blob([data]),
    about: typeof about === "string" ? shortName(about) : null,
    count: all.length,
    nextUpdate: typeof found.next_update === "string" ? found.next_update : null,
    roots: await Promise.all(roots.map(facts)),
  };
  return { kind: "support", support };
}

export function contentsOf(basis: Basis, kind: Support["kind"]): Promise<Uint8Array[]> {
  return Promise.all(
    basis.others.filter((each) => each.kind === kind).map((each) => read(each.data)),
  );
}

let kept: { version: number; trust: Trust } | undefined;

export async function trustOf(basis: Basis): Promise<Trust> {
  if (kept?.version !== basis.version) {
    const trust = new Trust(basis.roots, {
      certificates: await contentsOf(basis, "certificates"),
      crls: await contentsOf(basis, "crls"),
      ocsp: await contentsOf(basis, "ocsp"),
      revocation: basis.revocation,
    });
    kept?.trust.free();
    kept = { version: basis.version, trust };
  }
  return kept.trust;
}

export async function check(
  file: File,
  content: File | undefined,
  basis: Basis,
  extract: boolean,
): Promise<Checked> {
  const trust = await trustOf(basis);
  const report = await trust.validate(file, { content, at: basis.at, extract, onProgress });
  const contents = report.contents.map(({ name, content }) =>
    named(new Blob([content as Uint8Array<ArrayBuffer>]), name ?? file.name),
  );
  Object.assign(report, { content: null, contents: [] });
  return { report, contents: await Promise.all(contents) };
}

export { sha256 as digest };
