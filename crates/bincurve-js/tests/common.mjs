// What the tests of the package and of the page share.

import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
const PROGRAM = process.env.BINCURVE_PROGRAM ?? join(ROOT, "target/debug/bincurve");
const VECTORS = process.env.BINCURVE_VECTORS;

if (!VECTORS && process.env.CI) throw new Error("BINCURVE_VECTORS is not set");

/** The options of a test that reads outside files. */
export const withVectors = { skip: !VECTORS && "BINCURVE_VECTORS is not set" };

export const vectorPath = (name) => join(VECTORS, name);
export const ukraine = (name) => vectorPath(`ukraine/${name}`);
export const utf8 = (text) => new TextEncoder().encode(text);
export const hex = (bytes) => Buffer.from(bytes).toString("hex");
export const read = (path) => new Uint8Array(readFileSync(path));

/** What the program prints with --json, whatever its exit status. */
export function programJson(words, password) {
  const [flags, env] = password ? [["--password-env", "P"], { P: password }] : [[], {}];
  const run = spawnSync(PROGRAM, [...words, ...flags, "--json"], { env, maxBuffer: 1 << 28 });
  if (run.error) throw run.error;
  return run.stdout.length > 0 ? JSON.parse(run.stdout) : { refusal: String(run.stderr) };
}

/** A folder that lasts as long as the process, and a way to run the program in it. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "bincurve-"));
  process.on("exit", () => rmSync(folder, { recursive: true }));
  const path = (name) => join(folder, name);
  const run = (line, ...more) =>
    execFileSync(PROGRAM, [...line.split(" "), ...more], {
      cwd: folder,
      stdio: "pipe",
      env: { P: "пароль" },
    });
  return { path, run, read: (name) => read(path(name)) };
}

/** A root with its CRL, and a user with a certificate to sign and another to agree keys. */
export function makePki(curve, subject = "C=UA, CN=Оксана Приклад") {
  const pki = scratch();
  for (const name of ["root", "sign", "agree"]) pki.run(`keygen --curve ${curve} -o ${name}.key`);
  pki.run("make-cert --key root.key --ca -o root.crt --subject", "CN=Тестовий корінь");
  pki.run("make-crl --key root.key --issuer root.crt -o root.crl");
  for (const [name, usage] of [
    ["sign", "sign"],
    ["agree", "key-agreement"],
  ]) {
    pki.run(`make-request --key ${name}.key -o ${name}.csr --subject`, subject);
    pki.run(
      `make-cert --key root.key --issuer root.crt --request ${name}.csr -o ${name}.crt`,
      ...["--usage", usage, "--rnokpp", "1234567890"],
    );
  }
  return pki;
}
