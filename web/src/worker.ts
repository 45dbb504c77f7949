/** All the cryptography, away from the page's thread. Keys stay here. */

import init, {
  BincurveError,
  Certificate,
  KeyStore,
  type SecretKey,
  Trust,
  decrypt,
  inspect,
  signCms,
} from "bincurve";
import wasm from "bincurve/wasm";

import type { Call, CertificateFacts, Entry, Jobs, KeyFacts, Reply } from "./protocol.js";

/** A file that is held in memory. A detached signature's document is not, and may be of any size. */
const MAX_HELD = 512 << 20;

const roots = new Map<string, Certificate>();
const others = new Map<string, { kind: Entry["kind"]; data: Uint8Array }>();
let store: KeyStore | undefined;
let certificates: Certificate[] = [];
let progress: (share: number) => void = () => undefined;

function checkSize(file: File): void {
  if (file.size > MAX_HELD) throw new BincurveError("too-large", "the file is over 512 MiB");
}

async function read(file: File): Promise<Uint8Array> {
  checkSize(file);
  return new Uint8Array(await file.arrayBuffer());
}

function blob(data: Uint8Array): Blob {
  // With this type a browser saves the content, and never shows or runs it.
  return new Blob([data as Uint8Array<ArrayBuffer>], { type: "application/octet-stream" });
}

function facts({ subject, issuer, notAfter, usages }: Certificate): CertificateFacts {
  return { subject, issuer, notAfter, usages };
}

function opened(): KeyStore {
  if (store) return store;
  throw new BincurveError("no-key", "no key file is open");
}

function isFor(key: SecretKey, certificate: Certificate): boolean {
  try {
    return certificate.publicKey().equals(key.publicKey());
  } catch (error) {
    // Such as an RSA certificate in a bundle.
    if (error instanceof BincurveError) return false;
    throw error;
  }
}

function keyFacts(): KeyFacts[] {
  return opened().keys.map((key) => ({
    curve: key.curve,
    certificates: certificates.filter((each) => isFor(key, each)).map(facts),
  }));
}

const KINDS: Record<string, Entry["kind"] | undefined> = {
  certificate: "certificates",
  "certificate bundle": "certificates",
  "revocation list": "crls",
  "ocsp response": "ocsp",
};

const jobs: Jobs = {
  async addRoots(file) {
    const data = await read(file);
    // A signed message has certificates too, but dropping it here must not make its signer trusted.
    if (KINDS[inspect(data).kind] !== "certificates") {
      throw new BincurveError("wrong-kind", "expected a certificate or a bundle");
    }
    return Certificate.loadAll(data).map((certificate) => {
      const id = certificate.toPem();
      roots.set(id, certificate);
      return { id, file: file.name, kind: "certificates", certificates: [facts(certificate)] };
    });
  },

  async addOthers(file) {
    const data = await read(file);
    const found = inspect(data).kind;
    const kind = KINDS[found];
    if (!kind) {
      const message = `expected certificates or revocation data, found: ${found}`;
      throw new BincurveError("wrong-kind", message);
    }
    // A file that validation could not read is refused now.
    new Trust([], { [kind]: [data] }).free();
    const id = `${file.name} ${String(file.size)} ${String(file.lastModified)}`;
    others.set(id, { kind, data });
    const certificates = kind === "certificates" ? Certificate.loadAll(data).map(facts) : [];
    return [{ id, file: file.name, kind, certificates }];
  },

  remove(id) {
    roots.delete(id);
    others.delete(id);
  },

  async check(message, document, revocation, at) {
    const of = (kind: Entry["kind"]): Uint8Array[] =>
      [...others.values()].filter((each) => each.kind === kind).map((each) => each.data);
    const data = { certificates: of("certificates"), crls: of("crls"), ocsp: of("ocsp") };
    const trust = new Trust([...roots.values()], { ...data, revocation });
    const total = message.size + (document?.size ?? 0);
    try {
      const { content, contents, ...report } = await trust.verifyCms(await read(message), {
        content: document,
        at,
        timeStamp: true,
        onProgress: (done) => progress(done / total),
      });
      // Its "signer" would be the server, and a pass would be mistaken for a signed document.
      if (report.kind === "time-stamp")
        throw new BincurveError("only-time-stamp", "a time-stamp alone");
      return { report, content: content && contents.length > 0 ? blob(content) : null };
    } finally {
      trust.free();
    }
  },

  async open(file, password, keyPassword) {
    jobs.close();
    const data = await read(file);
    try {
      store = KeyStore.load(data, password || null, { keyPassword: keyPassword || undefined });
    } finally {
      data.fill(0);
    }
    certificates = [...store.certificates];
    return keyFacts();
  },

  async addCertificates(file) {
    const found = Certificate.loadAll(await read(file));
    const own = found.some((each) => opened().keys.some((key) => isFor(key, each)));
    const all = [...certificates, ...found].map((each) => [each.toPem(), each] as const);
    certificates = [...new Map(all).values()];
    return { keys: keyFacts(), own };
  },

  close() {
    store?.free();
    [store, certificates] = [undefined, []];
  },

  async sign(file, detached) {
    if (!detached) checkSize(file);
    const own = keyFacts().flatMap((key) => key.certificates);
    if (!own.some(({ usages }) => usages.length === 0 || usages.includes("sign"))) {
      throw new BincurveError("no-certificate", "no key has a certificate for signing");
    }
    let outOfDates = false;
    const message = await signCms(file, opened(), certificates, {
      detached,
      allowExpired: true,
      onProgress: (done) => progress(done / file.size),
      // With the default hash and no time-stamp, each warning is of the certificate's dates.
      onWarning: () => (outOfDates = true),
    });
    return { message: blob(message), outOfDates };
  },

  async decrypt(file) {
    return blob(decrypt(await read(file), opened(), certificates));
  },
};

async function run({ id, job, parameters }: Call): Promise<void> {
  const reply = (message: Reply): void => postMessage(message);
  let percent = -1;
  progress = (share) => {
    if (Math.floor(100 * share) > percent)
      reply({ id, progress: (percent = Math.floor(100 * share)) });
  };
  try {
    await init(wasm);
    reply({
      id,
      result: await (jobs[job] as (...parameters: unknown[]) => unknown)(...parameters),
    });
  } catch (error) {
    const code = error instanceof BincurveError ? error.code : "unexpected";
    reply({
      id,
      failure: { code, message: error instanceof Error ? error.message : String(error) },
    });
  }
}

// One job at a time, in the order asked.
let queue = Promise.resolve();
addEventListener("message", (event: MessageEvent<Call>) => {
  queue = queue.then(() => run(event.data));
});
