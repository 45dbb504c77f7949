// Makes the calls that devices.py asks for in a WebAssembly module: node serve.mjs MODULE
import { Buffer } from "node:buffer";
import { readFileSync, readSync, writeSync } from "node:fs";
import { argv } from "node:process";

// The layout of a message, as in serve.c.
const [ARGUMENTS, STATUS, MEMORY, SIZE] = [68, 120, 128, 4224];

const { exports } = (await WebAssembly.instantiate(readFileSync(argv[2]))).instance;
const start = exports.memory.grow(1) * 65536;
const message = Buffer.from(exports.memory.buffer, start, SIZE);

function receive() {
  for (let done = 0, count; done < SIZE; done += count) {
    count = readSync(0, message, done, SIZE - done);
    if (count === 0) return false;
  }
  return true;
}

writeSync(1, Uint32Array.of(start + MEMORY));
while (receive()) {
  const name = message.toString("latin1", 0, message.indexOf(0));
  const values = new Uint32Array(message.buffer, start + ARGUMENTS, 13);
  message.writeInt32LE(exports[name](...values), STATUS);
  writeSync(1, message);
}
