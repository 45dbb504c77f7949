// Races two builds of the npm package on the Ukrainian hashes and ciphers. The program makes the keys.
// Usage: wasm.mjs PROGRAM NEW-DIST OLD-DIST

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

const MEGABYTES = 4;
const [program, ...directories] = process.argv.slice(2).map((path) => resolve(path));
const scratch = mkdtempSync(join(tmpdir(), "bincurve-"));
const run = (words) => execFileSync(program, words.split(" "), { cwd: scratch });
run("keygen --curve dstu4145-m257-pb -o key");
run("make-cert --key key --subject CN=A --usage key-agreement -o cert");
process.env.PASSWORD = "a password";
run("convert key --to pkcs12 --cipher kalyna --new-password-env PASSWORD -o store");
const [keyFile, cert, store] = ["key", "cert", "store"].map((name) => readFileSync(join(scratch, name)));
rmSync(scratch, { recursive: true });

const document = randomBytes(MEGABYTES * 1e6);
const builds = [];
for (const directory of directories) {
  const api = await import(pathToFileURL(join(directory, "node.js")));
  await api.default();
  builds.push({ api, key: api.SecretKey.load(keyFile) });
}

// The old build signs and encrypts, and both must accept what it made.
const [, old] = builds;
const jobs = {};
for (const hash of ["gost34311", "kupyna256", "kupyna512"]) {
  const signature = old.key.sign(document, { hash });
  jobs[`Hash, ${hash}`] = ({ key }) => assert.ok(key.publicKey().verify(signature, document, { hash }));
}
for (const cipher of ["gost", "kalyna"]) {
  const sealed = old.api.encrypt(document, [cert], { cipher });
  jobs[`Encrypt, ${cipher}`] = ({ api }) => api.encrypt(document, [cert], { cipher });
  jobs[`Decrypt, ${cipher}`] = ({ api, key }) => assert.ok(document.equals(api.decrypt(sealed, key, [cert])));
}
jobs["Open a Kalyna store"] = ({ api }) => api.SecretKey.load(store, process.env.PASSWORD);

console.log(`| ms, for ${MEGABYTES} MB | WebAssembly |`);
for (const [name, job] of Object.entries(jobs)) {
  const best = [Infinity, Infinity];
  for (let turn = 0; turn < 10; turn++) {
    const start = performance.now();
    job(builds[turn % 2]);
    best[turn % 2] = Math.min(best[turn % 2], performance.now() - start);
  }
  console.log(`| ${name} | ${best[0].toFixed(0)} (${(best[1] / best[0]).toFixed(2)}) |`);
}
