// Node's side of table.py.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

import init, * as bincurve from "bincurve";

const TURN = 20;
await init();

function prepare(job, party, name, option) {
  const read = (ending) => readFileSync(party + ending);
  const [file, key] = [readFileSync(name), bincurve.SecretKey.load(read(".key"))];
  const [publicKey, signature, own] = [key.publicKey(), read(".sig"), [read(".pem")]];
  const trust = new bincurve.Trust([read("-ca.pem")], { crls: [read("-ca.crl")] });
  return {
    keygen: () => bincurve.SecretKey.generate(option).free(),
    sign: () => key.sign(file),
    verify: () => assert.ok(publicKey.verify(signature, file)),
    derive: () => key.derive(publicKey),
    store: () => bincurve.KeyStore.load(file, option).free(),
    cades: () => bincurve.signCms(file, key, own),
    xades: () => bincurve.signXml(file, key, own),
    pades: () => bincurve.signPdf(file, key, own),
    "asic-e": () => bincurve.signAsic({ [name]: file }, key, own),
    validate: async () => assert.ok((await trust.validate(file, { extract: false })).valid),
    encrypt: () => bincurve.encrypt(file, own, { cipher: option }),
    decrypt: () => bincurve.decrypt(file, key),
  }[job === "sign-file" ? option : job];
}

for await (const line of createInterface({ input: process.stdin })) {
  const call = prepare(...line.split(" "));
  const start = performance.now();
  let count = 0;
  for (; call && (count === 0 || performance.now() - start < TURN); count++) {
    const result = call();
    if (result instanceof Promise) await result;
  }
  console.log(call ? (1000 * (performance.now() - start)) / count : "-");
}
