// The table that every front end runs.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import init, {
  BincurveError,
  KeyStore,
  Trust,
  checkSignatures,
  decrypt,
  encrypt,
  extend,
  signCms,
} from "bincurve";

import { ROOT, read, vectorPath, withVectors } from "./common.mjs";

await init();
const { cases } = JSON.parse(readFileSync(`${ROOT}/crates/bincurve/tests/front-ends.json`));
const load = (name) => name && read(vectorPath(name));
const each = (names = []) => names.map(load);

function codes(findings) {
  const counted = findings.filter(({ effect }) => ["failed", "indeterminate"].includes(effect));
  return [...new Set(counted.map(({ code }) => code))].sort();
}

/** What the step gives, and its result. */
async function run(step, file) {
  const { job, level, detached, cipher, text } = step;
  const [content, signer, onWarning] = [load(step.content), load(step.signer), () => undefined];
  const keys = step.key && KeyStore.load(load(step.key), step.password);
  if (job === "sign") {
    const options = { level, detached, addTo: file, allowExpired: step.allow_expired, onWarning };
    return [
      {},
      await signCms(content, keys, each(step.cert), {
        ...options,
        transport: step.transport && {},
      }),
    ];
  }
  if (job === "extend") return [{}, await extend(file, { level })];
  if (job === "encrypt") return [{}, encrypt(content, [load(step.to)], { cipher, onWarning })];
  if (job === "decrypt") return [{ sizes: [decrypt(file, keys).length] }];
  const trust = new Trust(each(step.trust), {
    certificates: each(step.certs),
    crls: each(step.crl),
    revocation: !step.no_revocation,
  });
  const options = { content, signer, text, timeStamp: step.time_stamp, at: new Date(step.at) };
  const { verdict, valid, findings, contents } = await (job === "check"
    ? checkSignatures(file, { content })
    : trust[job === "validate" ? job : "verifyCms"](file, options));
  return [
    { verdict, valid, codes: codes(findings), sizes: contents.map((one) => one.content.length) },
  ];
}

function failure(error) {
  if (!(error instanceof BincurveError)) throw error;
  return [{ error: error.code, ...(error.findings && { codes: codes(error.findings) }) }];
}

for (const first of cases) {
  test(`the table: ${first.name}`, withVectors, async () => {
    let file = load(first.file);
    for (const step of first.then ? [first, first.then] : [first]) {
      const [found, result] = await run(step, file).catch(failure);
      assert.deepEqual(found, step.gives);
      file = result;
    }
  });
}
