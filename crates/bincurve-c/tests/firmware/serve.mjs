// Makes the calls that devices.py asks for in a WebAssembly module: node serve.mjs MODULE
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { argv, stdin, stdout } from "node:process";

// The layout of a message, as in serve.c.
const [ARGUMENTS, STATUS, MEMORY, SIZE] = [68, 120, 128, 4224];

const { exports } = (await WebAssembly.instantiate(readFileSync(argv[2]))).instance;
const start = exports.memory.grow(1) * 65536;
const message = Buffer.from(exports.memory.buffer, start, SIZE);

stdout.write(Buffer.from(Uint32Array.of(start + MEMORY).buffer));
let received = 0;
for await (const chunk of stdin) {
  received = (received + chunk.copy(message, received)) % SIZE;
  if (received > 0) continue;
  const name = message.toString("latin1", 0, message.indexOf(0));
  const values = new Uint32Array(message.buffer, start + ARGUMENTS, 13);
  message.writeInt32LE(exports[name](...values), STATUS);
  stdout.write(Buffer.from(message));
}
