import assert from "node:assert/strict";
import { createECDH, createPrivateKey, createPublicKey, sign, verify } from "node:crypto";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import init, {
  BincurveError,
  KeyStore,
  PasswordError,
  PublicKey,
  SecretKey,
  UnsupportedError,
  curves,
} from "bincurve";

import { hex, utf8, vectorPath, withVectors } from "./common.mjs";

assert.throws(() => SecretKey.generate("K-233"), { code: "not-initialised" });
await init();
const message = utf8("message");

test("the signatures of RFC 6979 are reproduced", withVectors, () => {
  const cases = JSON.parse(readFileSync(vectorPath("rfc6979.json"))).filter(({ curve }) =>
    /^[KB]-/.test(curve),
  );
  assert.ok(cases.length >= 100);
  for (const { curve, hash, x, r, s, message } of cases) {
    const key = SecretKey.fromBytes(curve, Buffer.from(x.padStart(144, "0"), "hex"));
    const raw = hex(key.sign(utf8(message), { hash, format: "raw" }));
    assert.equal(
      raw,
      [r, s].map((half) => half.toLowerCase().padStart(raw.length / 2, "0")).join(""),
    );
  }
});

test("keys, signatures and secrets go both ways with Node's OpenSSL", () => {
  for (const curve of ["sect163k1", "sect233r1", "sect239k1", "sect283k1", "sect571r1"]) {
    const key = SecretKey.generate(curve);
    const theirs = createPrivateKey(Buffer.from(key.toPem()));
    assert.ok(
      verify(
        "sha256",
        message,
        createPublicKey(Buffer.from(key.publicKey().toPem())),
        key.sign(message),
      ),
    );
    const loaded = PublicKey.load(createPublicKey(theirs).export({ type: "spki", format: "pem" }));
    assert.ok(loaded.verify(sign("sha384", message, theirs), message, { hash: "sha384" }));

    const peer = createECDH(curve);
    const ours = key.derive(PublicKey.fromBytes(curve, peer.generateKeys()));
    assert.equal(
      hex(ours),
      hex(peer.computeSecret(key.publicKey().toBytes({ form: "compressed" }))),
    );
  }
});

test("every curve signs, and a wrong or unreadable signature is false", () => {
  assert.ok(curves().includes("dstu4145-m431-pb"));
  for (const curve of curves()) {
    const key = SecretKey.generate(curve);
    assert.equal(key.scheme, curve.startsWith("dstu") ? "dstu4145" : "ecdsa");
    const signature = key.sign(message);
    const verdicts = [
      [signature, message],
      [signature, utf8("other")],
      [signature.subarray(1), message],
    ];
    assert.deepEqual(
      verdicts.map((pair) => key.publicKey().verify(...pair)),
      [true, false, false],
      curve,
    );
  }
});

test("a key under a password opens with that password alone", () => {
  const key = SecretKey.generate("dstu4145-m257-pb");
  const file = key.toDer({ password: "пароль", cipher: "gost" });
  assert.ok(KeyStore.load(file, "пароль").keys[0].publicKey().equals(key.publicKey()));
  for (const [password, code] of [
    [undefined, "password-required"],
    ["other", "wrong-password"],
  ]) {
    assert.throws(
      () => SecretKey.load(file, password),
      (error) => error instanceof PasswordError && error.code === code,
    );
  }
});

test("errors are classes with codes", () => {
  const [key, dstu] = [SecretKey.generate("K-233"), SecretKey.generate("dstu4145-m257-pb")];
  for (const [code, call, kind = BincurveError] of [
    ["unknown-curve", () => SecretKey.generate("K-234")],
    ["unknown-hash", () => key.publicKey().verify(message, message, { hash: "md5" })],
    ["digest-length", () => key.sign(message, { prehashed: true })],
    ["invalid-option", () => key.sign(message, { byteOrder: "big" })],
    ["invalid-option", () => key.sign(message, { format: "p1363" })],
    ["scalar-out-of-range", () => SecretKey.fromBytes("K-233", new Uint8Array(29))],
    ["curve-mismatch", () => key.derive(SecretKey.generate("K-283").publicKey())],
    ["wrong-kind", () => dstu.derive(dstu.publicKey())],
    ["unsupported", () => SecretKey.load("ssh-ed25519 AAAA"), UnsupportedError],
    ["freed", () => (key.free(), key.sign(message))],
  ]) {
    assert.throws(call, (error) => error instanceof kind && error.code === code, code);
  }
});

test("a value of the wrong type is refused, and not read as other bytes", () => {
  const key = SecretKey.generate("K-233");
  for (const wrong of ["message", message.buffer, [1, 2], new Uint16Array(2), null]) {
    assert.throws(() => key.sign(wrong), TypeError);
  }
  for (const options of ["sha512", { hsah: "sha512" }, { prehashed: "no" }]) {
    assert.throws(() => key.sign(message, options), TypeError);
  }
});

test("a private key shows no secret", () => {
  const key = SecretKey.generate("K-233");
  assert.equal(JSON.stringify(key), '{"curve":"sect233k1","scheme":"ecdsa"}');
});
