// Signs and verifies in a WebAssembly build: node wasm.mjs MODULE SCALAR SIGNATURE
// The scalar is on K-283, and the signature is its raw RFC 6979 signature of "sample".
import assert from "node:assert";
import { readFileSync } from "node:fs";

const [path, scalar, expected] = process.argv.slice(2);
const { exports: c } = (await WebAssembly.instantiate(readFileSync(path))).instance;
let free = c.memory.grow(1) * 65536;
const memory = Buffer.from(c.memory.buffer);
const put = (bytes) => (memory.set(bytes, free), (free += 512) - 512);
const text = (string) => put(Buffer.from(string + "\0"));
const [key, own, out, len] = [[], [], [], []].map(put);
const [hash, message, RAW] = [text("sha256"), text("sample"), 11];
const d = Buffer.from(scalar, "hex");

assert.equal(c.bincurve_secret_key_from_bytes(key, text("K-283"), put(d), d.length), 0);
assert.equal(c.bincurve_public_key_from_secret(own, key), 0);
assert.equal(c.bincurve_sign(key, hash, message, 6, RAW, out, 512, len), 0);
const size = memory.readUInt32LE(len);
assert.equal(memory.toString("hex", out, out + size), expected);
assert.equal(c.bincurve_verify(own, hash, message, 6, RAW, out, size), 0);
assert.equal(c.bincurve_verify(own, hash, message, 5, RAW, out, size), 1);
