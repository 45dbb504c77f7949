/** Opening a key, signing with it and decrypting with it. */

import { add, isSigned, lacksDocument } from "./checking.js";
import { Helper, failureOf } from "./client.js";
import type { Failure, Form, Identity, Plan } from "./protocol.js";
import { type Item, type Unsigned, changed, state } from "./state.js";
import { basis, onNewBasis } from "./trust.js";
import { showProgress } from "./view/parts.js";

const { key, signing } = state;
/** Holds the key. Stopping it is how a job is cancelled, so that closes the key too. */
let holder = new Helper();
const reader = new Helper();
/** The version of the basis by which the certificates' states were found. */
let listedFor: number | undefined;

/** Does one job with the key, unless one is running. `blame` shows its failure. */
async function withKey(
  job: typeof key.job,
  work: () => Promise<string | undefined>,
  blame: (failure: Failure) => string,
): Promise<void> {
  if (key.job) return;
  [key.job, key.error] = [job, undefined];
  changed();
  const shown = await work().catch((error: unknown) => blame(failureOf(error)));
  key.job = undefined;
  changed(shown);
  refreshKeys();
}

function blameKey(file: File): (failure: Failure) => string {
  return (failure) => ((key.error = { name: file.name, failure }), "key-error");
}

async function listKeys(): Promise<void> {
  listedFor = basis().version;
  key.open = await holder.ask("keys", [basis()]);
  const good = key.open.identities.filter(({ standing }) => standing === "good");
  // Of several, the person must say in whose name they sign.
  if (!good.some(({ id }) => id === key.identity))
    key.identity = good.length === 1 ? (good[0]?.id ?? "") : "";
}

/** A list that came during a job may revoke a certificate, so this follows each job too. */
function refreshKeys(): void {
  if (key.open && key.file && listedFor !== basis().version)
    void withKey("certificates", () => listKeys().then(() => undefined), blameKey(key.file));
}

onNewBasis(refreshKeys);

export function chooseKeyFile(file: File | undefined): void {
  closeKey();
  Object.assign(key, { file, asksKeyPassword: false, error: undefined });
  changed();
}

/** `onOpen` empties the fields. Until then they stay, since a store may need both. */
export function openKey(password: string, keyPassword: string, onOpen: () => void): void {
  const { file } = key;
  if (!file || key.open) return;
  const work = async (): Promise<string> => {
    await holder.ask("open", [file, password, keyPassword]);
    onOpen();
    await listKeys();
    return "identities";
  };
  void withKey("open", work, (failure) => {
    holder.stop();
    key.asksKeyPassword ||= failure.code.includes("key-password");
    return blameKey(file)(failure);
  });
}

export function closeKey(): void {
  const old = holder;
  // An idle worker wipes the key first. A busy one cannot be asked.
  if (key.open && !old.isBusy) void old.ask("close", []).finally(() => old.stop());
  else old.stop();
  holder = new Helper();
  Object.assign(key, { open: undefined, identity: "", error: undefined });
  changed();
}

export function addCertificates(files: File[]): void {
  const work = async (): Promise<string> => {
    for (const file of files) {
      await holder.ask("addCertificates", [file]).catch(blameWith(file));
      if (!key.open) return "key-error";
    }
    await listKeys();
    return key.error ? "key-error" : "identities";
  };
  const blameWith = (file: File) => (error: unknown) => blameKey(file)(failureOf(error));
  if (files[0]) void withKey("certificates", work, blameKey(files[0]));
}

export async function chooseUnsigned(files: File[]): Promise<void> {
  reader.stop();
  const chosen: Unsigned[] = [];
  Object.assign(signing, {
    files: chosen,
    isReading: files.length > 0,
    error: undefined,
    result: undefined,
  });
  changed();
  const nobody = { version: -1, roots: [], others: [], revocation: false, at: undefined };
  for (const file of files) {
    try {
      const checked = await reader.ask("check", [file, undefined, nobody, false]);
      const hasSigner = isSigned(checked, file) && checked.report.kind !== "time-stamp";
      const format = hasSigner && checked.report.signers.length > 0 ? checked.report.format : null;
      chosen.push({
        file,
        format,
        isDetached: lacksDocument(checked),
        isPdf: checked.report.format === "pades",
      });
    } catch (error) {
      if (signing.files !== chosen) return;
      [signing.files, signing.error] = [[], { name: file.name, failure: failureOf(error) }];
      break;
    }
  }
  signing.isReading = false;
  if (!forms().includes(signing.form)) signing.form = forms()[0] as Form;
  changed(signing.error && "sign-error");
}

/** The signed file that gets one more signature, if the person gave one, alone or with its document. */
export function earlier(): Unsigned | undefined {
  const [first, second, ...rest] = signing.files;
  if (!second) return first?.format ? first : undefined;
  const detached = [first, second].filter((each) => each?.isDetached);
  return rest.length === 0 && detached.length === 1 ? detached[0] : undefined;
}

export function forms(): Form[] {
  if (signing.files.length > 1) return ["asic"];
  return ["attached", "detached", "asic", ...(signing.files[0]?.isPdf ? (["pdf"] as const) : [])];
}

export function signer(): Identity | undefined {
  return key.open?.identities.find(({ id }) => id === key.identity);
}

function outputName(plan: Plan): string {
  const marked = (name: string): string => name.replace(/(\.pdf|\.xml)?$/i, ".signed$1");
  if ("addTo" in plan)
    return ["pades", "xades"].includes(plan.format) ? marked(plan.addTo.name) : plan.addTo.name;
  const name = plan.documents[0]?.name ?? "";
  if (plan.form === "pdf") return marked(/\.pdf$/i.test(name) ? name : `${name}.pdf`);
  if (plan.form === "asic") return `${plan.documents.length > 1 ? "documents" : name}.asice`;
  return `${name}.p7s`;
}

export function sign(): void {
  const [identity, signed, documents] = [
    signer(),
    earlier(),
    signing.files.map(({ file }) => file),
  ];
  const by = identity?.certificate;
  if (!by || !documents[0] || key.job) return;
  const document = documents.find((file) => file !== signed?.file);
  const plan: Plan = signed?.format
    ? { addTo: signed.file, format: signed.format, document }
    : { form: signing.form, documents };
  const total = documents.reduce((sum, file) => sum + file.size, 0);
  [signing.error, signing.result] = [undefined, undefined];
  const work = async (): Promise<string> => {
    const content = await holder.ask("sign", [identity.id, plan], (read) =>
      showProgress("progress-sign", read / total),
    );
    const file = new File([content], outputName(plan), { type: content.type });
    const form = "form" in plan ? plan.form : "added";
    signing.result = {
      file,
      by,
      form,
      beside: form === "detached" || signed?.isDetached ? document?.name : undefined,
    };
    return "sign-result";
  };
  const name = (signed?.file ?? documents[0]).name;
  void withKey("sign", work, (failure) => ((signing.error = { name, failure }), "sign-error"));
}

/** The content joins the list, so that a signature in it is checked. */
export function decrypt(item: Item): void {
  const shown = `item-${item.id}`;
  const work = async (): Promise<undefined> => {
    const tell = (read: number): void => showProgress("progress-decrypt", read / item.file.size);
    const content = await holder.ask("decrypt", [item.file, basis()], tell);
    item.outcome = { is: "decrypted", content };
    if (state.items.includes(item)) add([content]);
  };
  void withKey(
    "decrypt",
    work,
    (failure) => ((item.outcome = { is: "error", failure, wasEnvelope: true }), shown),
  );
}
