// Runs a test program built for wasm32-unknown-unknown. It cannot print, and a failed test traps.

import { readFileSync } from "node:fs";
import process from "node:process";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
process.exitCode = instance.exports.main(0, 0);
