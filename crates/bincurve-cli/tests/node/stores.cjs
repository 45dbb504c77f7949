// Opens a file with jkurwa, and prints the identifier of each key and the number of certificates.
// Usage: PASSWORD=... node stores.cjs FILE
"use strict";

const fs = require("node:fs");
const gost89 = require("gost89");
const jkurwa = require("jkurwa");

const algorithms = gost89.compat.algos();
const file = fs.readFileSync(process.argv[2]);
const store = jkurwa.Priv.from_protected(file, process.env.PASSWORD, algorithms);
for (const key of store.keys) {
  console.log(Buffer.from(key.pub().keyid(algorithms)).toString("hex"));
}
console.log(store.certs.length);
