/** The open key file. It lives in a worker of its own, which ends when the key is closed. */

import * as bincurve from "bincurve";
import { BincurveError, Certificate, KeyStore, type SecretKey } from "bincurve";

import type { Basis, Identity, Keys, Plan, Standing } from "../protocol.js";
import { contentsOf, sort, trustOf } from "./checking.js";
import { facts, named, onProgress, read, written } from "./files.js";

/** No key file or certificate is this long. */
const MAX_KEY_FILE = 16 << 20;

let store: KeyStore | undefined;
let certificates: Certificate[] = [];
const signers = new Map<string, [SecretKey, Certificate]>();

function opened(): KeyStore {
  if (store) return store;
  throw new BincurveError("freed", "no key file is open");
}

export async function open(file: File, password: string, keyPassword: string): Promise<void> {
  if (file.size > MAX_KEY_FILE)
    throw new BincurveError("not-a-key", "the file is too long for a key");
  const data = await read(file);
  try {
    store = KeyStore.load(data, password || null, { keyPassword: keyPassword || undefined });
  } catch (error) {
    const code = error instanceof BincurveError ? error.code : "";
    const isOther = ["malformed", "wrong-kind", "curve-required"].includes(code);
    if (!isOther || (await sort(file)).kind === "key") throw error;
    throw new BincurveError("not-a-key", (error as Error).message);
  } finally {
    data.fill(0);
  }
  if (store.keys.length === 0) {
    const message = store.skipped.join("; ") || "the store holds no key";
    throw new BincurveError(store.skipped.length > 0 ? "no-usable-key" : "no-key", message);
  }
  certificates = [...store.certificates];
}

export async function addCertificates(file: File): Promise<void> {
  const sorted = await sort(file);
  if (sorted.kind !== "support" || sorted.support.kind !== "certificates") {
    throw new BincurveError("not-a-certificate", "the file holds no certificate");
  }
  const found = Certificate.loadAll(await read(sorted.support.data));
  const isOwn = (each: Certificate): boolean => opened().keys.some((key) => each.isFor(key));
  if (!found.some(isOwn)) {
    throw new BincurveError("foreign-certificate", "the certificate is for none of these keys");
  }
  const all = [...certificates, ...found].map((each) => [each.toPem(), each] as const);
  certificates = [...new Map(all).values()];
}

async function standing(key: SecretKey, certificate: Certificate, basis: Basis): Promise<Standing> {
  try {
    bincurve.identity(key, [certificate]);
  } catch (error) {
    if (error instanceof BincurveError && error.code === "unfit-certificate") return "agreement";
    throw error;
  }
  if (new Date() > certificate.notAfter) return "expired";
  if (new Date() < certificate.notBefore) return "future";
  const { findings } = await (await trustOf(basis)).verifyCertificate(certificate);
  return findings.some(({ code }) => ["revoked", "on-hold"].includes(code)) ? "revoked" : "good";
}

export async function keys(basis: Basis): Promise<Keys> {
  const { entries, unusable, format, integrity } = opened();
  const identities = new Map<string, Identity>();
  for (const { entry, name, key, identifier } of entries) {
    const common = { entry, alias: name, keyIdentifier: identifier };
    const own = certificates.filter((each) => each.isFor(key));
    for (const each of own) {
      const certificate = await facts(each);
      const { id } = certificate;
      // A store may have one key under several names, and its certificates then tell them apart.
      const alias = own.length > 1 ? null : name;
      identities.set(id, {
        ...common,
        alias,
        id,
        certificate,
        standing: await standing(key, each, basis),
      });
      signers.set(id, [key, each]);
    }
    if (own.length === 0) {
      identities.set(identifier, {
        ...common,
        id: identifier,
        certificate: null,
        standing: "none",
      });
    }
  }
  const isUnchecked = format === "pkcs12" && integrity === null;
  return { identities: [...identities.values()], unusable: unusable.length, isUnchecked };
}

export function sign(identity: string, plan: Plan): Promise<Blob> {
  const [key, certificate] = signers.get(identity) as [SecretKey, Certificate];
  const issuers = certificates.filter((each) => !opened().keys.some((own) => each.isFor(own)));
  const by = [key, [certificate, ...issuers.filter((each) => each.isCa)]] as const;
  return written((write) => {
    const options = { write, onProgress, onWarning: (): void => undefined };
    if ("addTo" in plan) {
      const { addTo, format, document = null } = plan;
      if (format === "pades") return bincurve.signPdf(addTo, ...by, options);
      if (format === "cades") return bincurve.signCms(document, ...by, { ...options, addTo });
      if (format === "xades") return bincurve.signXml(document, ...by, { ...options, addTo });
      return bincurve.signAsic([], ...by, { ...options, addTo });
    }
    const { form, documents } = plan;
    if (form === "asic") return bincurve.signAsic(documents, ...by, options);
    if (form === "pdf") return bincurve.signPdf(documents[0] as File, ...by, options);
    return bincurve.signCms(documents[0] as File, ...by, {
      ...options,
      detached: form === "detached",
    });
  });
}

export async function decrypt(file: File, basis: Basis): Promise<File> {
  const known = [...certificates, ...(await contentsOf(basis, "certificates"))];
  const content = await written((write) =>
    bincurve.decrypt(file, opened(), known, { write, onProgress }),
  );
  return named(content, file.name);
}

export function close(): void {
  store?.free();
}
