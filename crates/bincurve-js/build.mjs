// Builds dist/. Needs Rust with the target wasm32-unknown-unknown.

import { execFileSync } from "node:child_process";
import { cpSync, rmSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { build } from "esbuild";

process.chdir(fileURLToPath(new URL(".", import.meta.url)));
// Standard output is left to `npm pack`, which prints the file's name there.
const run = (program, ...words) => execFileSync(program, words, { stdio: ["ignore", 2, 2] });

const metadata = execFileSync("cargo", ["metadata", "--no-deps", "--format-version=1"]);
const target = JSON.parse(metadata).target_directory;
const wasm = "wasm32-unknown-unknown";
// The hashes and ciphers look up their S-boxes by SIMD shuffles.
const simd = `--config=target.${wasm}.rustflags=["-Ctarget-feature=+simd128"]`;
run("cargo", "build", "--locked", "--profile=wasm", `--target=${wasm}`, simd);
for (const directory of ["generated", "dist"]) rmSync(directory, { recursive: true, force: true });
run(
  "cargo",
  ...[
    "run",
    "--locked",
    "--manifest-path=bindgen/Cargo.toml",
    "--target-dir",
    join(target, "bindgen"),
  ],
  ...["--", join(target, wasm, "wasm", "bincurve_js.wasm"), "generated"],
);

run(process.execPath, createRequire(import.meta.url).resolve("typescript/bin/tsc"));
for (const file of ["bincurve.js", "bincurve_bg.wasm"]) cpSync(`generated/${file}`, `dist/${file}`);
for (const file of ["LICENSE-APACHE", "LICENSE-MIT"]) cpSync(`../../${file}`, `dist/${file}`);
await build({
  entryPoints: ["dist/script.js"],
  outfile: "dist/bincurve.min.js",
  bundle: true,
  minify: true,
  globalName: "bincurve",
});
