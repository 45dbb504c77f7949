// No secret stays anywhere in the module's memory: its stack, its heap or its statics.

import assert from "node:assert/strict";
import { test } from "node:test";

import init, { KeyStore, SecretKey, decrypt, encrypt, signCms } from "bincurve";

import instantiate from "../dist/bincurve.js";
import { hex, makePki, utf8 } from "./common.mjs";

await init();
const { memory } = await instantiate();
const PASSWORD = "Пароль до сховища";
const MESSAGE = utf8("a message");

/** The names of the secrets of which eight bytes are in the memory, in either order. */
function found(secrets) {
  const all = Buffer.from(memory.buffer);
  const isThere = (secret) => {
    const pieces = Array.from({ length: secret.length - 7 }, (_, at) =>
      secret.subarray(at, at + 8),
    );
    return pieces.some((piece) => piece.filter(Boolean).length > 4 && all.includes(piece));
  };
  return Object.keys(secrets).filter((name) => {
    const secret = Buffer.from(secrets[name]);
    return isThere(secret) || isThere(secret.reverse());
  });
}

const number = (bytes) => BigInt(`0x${hex(bytes)}`);
const bytes = (value) => Buffer.from(value.toString(16).padStart(80, "0"), "hex");

test("a key that is not freed is found", () => {
  const key = SecretKey.generate("K-283");
  assert.deepEqual(found({ key: key.toBytes() }), ["key"]);
  key.free();
});

test("making a key, signing and agreeing leave nothing", () => {
  const order = 0x800000000000000000000000000000006759213af182e987d3e17714907d470dn;
  for (const curve of ["dstu4145-m257-pb", "K-233", "B-283", "K-571"]) {
    const [key, peer] = [SecretKey.generate(curve), SecretKey.generate(curve)];
    const [scalar, theirs] = [key.toBytes(), peer.publicKey()];
    peer.free();
    key.free();
    assert.deepEqual(found({ scalar }), [], curve);

    const again = SecretKey.fromBytes(curve, scalar);
    const isDstu = curve.startsWith("dstu");
    if (!isDstu) assert.deepEqual(found({ shared: again.derive(theirs) }), [], curve);
    const signature = again.sign(MESSAGE, isDstu ? { format: "raw", byteOrder: "little" } : {});
    if (isDstu) {
      // s = k + dr
      const [r, s] = [signature.slice(0, 32), signature.slice(32)].map((half) =>
        number(half.reverse()),
      );
      const nonce = bytes((s + (order - number(scalar)) * r) % order);
      assert.deepEqual(found({ nonce }), []);
    }
    again.free();
    assert.deepEqual(found({ scalar }), [], curve);
  }
});

test("stores, documents and envelopes leave nothing", async () => {
  for (const [curve, ciphers] of [
    ["dstu4145-m257-pb", ["gost", "kalyna"]],
    ["K-283", ["aes"]],
  ]) {
    const pki = makePki(curve);
    for (const cipher of ciphers) {
      const key = SecretKey.load(pki.read("agree.key"));
      const secrets = {
        key: key.toBytes(),
        password: utf8(PASSWORD),
        "password in UTF-16": Buffer.from(PASSWORD, "utf16le"),
      };
      const file = key.toDer({ password: PASSWORD, cipher });
      const sender = cipher === "aes" ? {} : { key, certificates: [pki.read("agree.crt")] };
      const envelope = encrypt(MESSAGE, [pki.read("agree.crt")], { cipher, ...sender });
      // A sender who is the recipient too agrees on a secret that is known here.
      const twin = SecretKey.fromBytes(curve, secrets.key, { scheme: "ecdsa" });
      secrets.shared = twin.derive(twin.publicKey(), { cofactor: true });
      twin.free();
      key.free();
      assert.deepEqual(found(secrets), [], `${cipher}: saving and encrypting`);

      const store = KeyStore.load(file, PASSWORD);
      assert.deepEqual(found(secrets), ["key"], `${cipher}: opening`);
      assert.deepEqual(decrypt(envelope, store, [pki.read("agree.crt")]), MESSAGE);
      store.free();
      assert.deepEqual(found(secrets), [], `${cipher}: decrypting`);
    }
    const key = SecretKey.load(pki.read("sign.key"));
    const secrets = { key: key.toBytes() };
    await signCms(MESSAGE, key, [pki.read("sign.crt")]);
    key.free();
    assert.deepEqual(found(secrets), [], `${curve}: signing`);
  }
});
