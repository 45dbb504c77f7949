// The packed file, installed outside the checkout: its README's examples run and type-check.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";

import { ROOT, makePki } from "./common.mjs";

const home = makePki("dstu4145-m257-pb");
const run = (program, ...words) =>
  String(execFileSync(program, words, { cwd: home.path(""), stdio: ["ignore", "pipe", 1] }));
const packed = run(
  "npm",
  "pack",
  "--silent",
  "--ignore-scripts",
  join(ROOT, "crates/bincurve-js"),
).trim();
writeFileSync(home.path("package.json"), "{}");
run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${packed}`);

test("the README's examples run and type-check", () => {
  writeFileSync(
    home.path("both.pem"),
    Buffer.concat([home.read("sign.key"), home.read("agree.key")]),
  );
  writeFileSync(home.path("password"), "secret");
  writeFileSync(home.path("contract.pdf"), "contract");
  home.run("convert both.pem --to pkcs12 --new-password-file password -o Key-6.pfx");
  const readme = readFileSync(home.path("node_modules/bincurve/README.md"), "utf8");
  const blocks = [...readme.matchAll(/^```js\n([^]*?)^```/gm)].map((found) => found[1]);
  assert.ok(blocks.length >= 4);
  writeFileSync(home.path("examples.mjs"), blocks.join("\n"));
  const printed = [...blocks.join("").matchAll(/console\.log.*; \/\/ (.*)/g)].map(
    (found) => `${found[1]}\n`,
  );
  assert.equal(run(process.execPath, "examples.mjs"), printed.join(""));

  const modules = join(ROOT, "node_modules");
  const flags =
    "--allowJs --checkJs --strict --noEmit --module nodenext --target es2022 --types node --typeRoots";
  run(
    process.execPath,
    join(modules, "typescript/bin/tsc"),
    ...flags.split(" "),
    join(modules, "@types"),
    "examples.mjs",
  );
});

test("the module and its script are within 1.5 MB by gzip -9", () => {
  const files = ["bincurve_bg.wasm", "bincurve.min.js"].map((name) =>
    home.read(`node_modules/bincurve/dist/${name}`),
  );
  const size = gzipSync(Buffer.concat(files), { level: 9 }).length;
  assert.ok(size <= 1.5e6, `${size} bytes`);
});
