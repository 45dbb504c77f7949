// Prints jkurwa's best time, in milliseconds, to open a store: open-store.cjs FILE PASSWORD ROUNDS
"use strict";

const fs = require("node:fs");
const gost89 = require("gost89");
const jkurwa = require("jkurwa");

const [file, password, rounds] = process.argv.slice(2);
const [data, algorithms] = [fs.readFileSync(file), gost89.compat.algos()];
let best = Infinity;
for (let round = 0; round < Number(rounds); round++) {
  const start = performance.now();
  jkurwa.Priv.from_protected(data, password, algorithms);
  best = Math.min(best, performance.now() - start);
}
console.log(best);
