// Races the npm package against jkurwa at m257: node bench/node/wasm.mjs "$(.ci/jkurwa)"

import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { createRequire } from "node:module";
import { join } from "node:path";

import init, { SecretKey } from "bincurve";

await init();
const require = createRequire(join(process.argv[2], "package.json"));
const [{ Priv }, { hash }] = [require("jkurwa"), require("gost89").compat.algos()];

const raw = { format: "raw" };
const inputs = Array.from({ length: 64 }, () => {
  const [key, message] = [SecretKey.generate("dstu4145-m257-pb"), randomBytes(32)];
  const theirs = Priv.from_asn1(Buffer.from(key.toDer()));
  return { key, message, theirs, pub: theirs.pub(), signature: Buffer.from(key.sign(message, raw)) };
});
const [first] = inputs;
assert.ok(first.key.publicKey().verify(first.theirs.sign(hash(first.message), "le"), first.message, raw));

const contestants = {
  "bincurve sign": ({ key, message }) => key.sign(message, raw),
  "jkurwa sign": ({ theirs, message }) => theirs.sign(hash(message), "le"),
  "bincurve verify": ({ key, message, signature }) => key.publicKey().verify(signature, message, raw),
  "jkurwa verify": ({ pub, message, signature }) => pub.verify(hash(message), signature, "le"),
};

// Turns alternate, and each contestant keeps its best.
const best = {};
let calls = 0;
for (let round = 0; round < 20; round++) {
  for (const [name, run] of Object.entries(contestants)) {
    const [start, before] = [performance.now(), calls];
    do assert.ok(run(inputs[calls++ % inputs.length]));
    while (performance.now() - start < 60);
    best[name] = Math.min(best[name] ?? Infinity, (performance.now() - start) / (calls - before));
  }
}
for (const operation of ["sign", "verify"]) {
  const [ours, theirs] = [best[`bincurve ${operation}`], best[`jkurwa ${operation}`]];
  console.log(`${operation}: ${ours.toFixed(3)} ms, jkurwa ${theirs.toFixed(1)} ms, ${(theirs / ours).toFixed(1)} times`);
}
