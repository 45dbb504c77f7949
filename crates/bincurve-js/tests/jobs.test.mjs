// What a page needs beside signing and checking one message.

import assert from "node:assert/strict";
import { Blob } from "node:buffer";
import { createHash } from "node:crypto";
import { test } from "node:test";

import init, {
  Certificate,
  ExternalKey,
  KeyStore,
  SecretKey,
  Trust,
  checkSignatures,
  codes,
  decrypt,
  digest,
  encrypt,
  identify,
  identity,
  signAsic,
  signCms,
  signPdf,
  signXml,
} from "bincurve";

import { makePki, read, utf8, vectorPath, withVectors } from "./common.mjs";

await init();
const content = utf8("Договір\n");
const pki = makePki("K-283");
const [key, own] = [SecretKey.load(pki.read("sign.key")), [pki.read("sign.crt")]];
const trust = new Trust([pki.read("root.crt")], { crls: [pki.read("root.crl")] });
const [agreeing, to] = [SecretKey.load(pki.read("agree.key")), [pki.read("agree.crt")]];

test("an asynchronous key signs in each format, and is asked once", withVectors, async () => {
  let asked = 0;
  const remote = new ExternalKey(async (value, hash) => {
    await new Promise((resolve) => setTimeout(resolve, ++asked));
    return key.sign(value, { hash, prehashed: true });
  });
  const pdf = read(vectorPath("containers/doc.pdf"));
  const container = await signAsic({ "а.txt": content, "b.txt": new Blob(["2"]) }, remote, own);
  for (const [format, kind, signed] of [
    ["cades", "signed message", await signCms(content, remote, own)],
    ["xades", "xml", await signXml(utf8("<a/>"), remote, own)],
    ["pades", "pdf", await signPdf(pdf, remote, own, { reason: "test" })],
    ["asic-e", "zip", container],
  ]) {
    const report = await trust.validate(new Blob([signed]), { signer: own[0] });
    assert.deepEqual(
      [report.verdict, report.format, await identify(signed)],
      ["passed", format, kind],
    );
  }
  assert.equal(asked, 4);
  const both = await trust.validate(await signAsic({}, key, own, { addTo: container }));
  assert.deepEqual([both.signers.length, both.contents.length, both.content], [2, 2, null]);
  assert.deepEqual(both.contents.find(({ name }) => name === "а.txt").content, content);
  const detached = await signXml(content, key, own, { detached: true, name: "doc" });
  assert.ok((await trust.validate(detached, { content: [content] })).valid);

  const cancelled = new ExternalKey(() => Promise.reject(new RangeError()));
  await assert.rejects(signCms(content, cancelled, own), RangeError);
  await assert.rejects(signCms(content, new ExternalKey(() => new Uint8Array(72)), own), {
    code: "unfit-certificate",
  });
});

test("a digest stands for its document, and a signer joins without it", async () => {
  const value = await digest(new Blob([content]), "sha512");
  assert.deepEqual(Buffer.from(value), createHash("sha512").update(content).digest());
  const signature = await signCms({ digest: value, hash: "sha512" }, key, own, { detached: true });
  assert.ok((await trust.verifyCms(signature, { content })).valid);
  assert.ok((await trust.verifyCms(signature, { content: { digest: value } })).valid);

  const other = makePki("K-233");
  const second = [SecretKey.load(other.read("sign.key")), [other.read("sign.crt")]];
  const addTo = await signCms(content, key, own);
  const report = await checkSignatures(await signCms(null, ...second, { addTo }));
  assert.deepEqual([report.verdict, report.signers.length, report.content], [null, 2, content]);
});

test("a spent stream is refused, and an empty document is not", async () => {
  for (const detached of [false, true]) {
    const stream = new Blob([content]).stream();
    await signCms(stream, key, own, { detached });
    await assert.rejects(
      signCms(stream, key, own, { detached }),
      (error) => error.findings[0].code === "empty-stream",
    );
    for (const empty of [new Uint8Array(), new Blob([])])
      await signCms(empty, key, own, { detached });
  }
});

test("null is no way to leave an option out", async () => {
  for (const options of [{ password: null, cipher: "gost" }, { password: null }]) {
    assert.throws(() => key.toPem(options), { code: "invalid-option" });
  }
  assert.throws(() => key.toDer({ password: undefined }), { code: "invalid-option" });
  assert.throws(() => encrypt(content, to, { key: null }), TypeError);
  const message = await signCms(content, key, own);
  await assert.rejects(trust.verifyCms(message, { signer: null }), TypeError);
  await assert.rejects(trust.verifyCms(message, { signer: [] }), { code: "invalid-option" });
  await assert.rejects(signCms(content, key, own, { addTo: null }), TypeError);
});

test("what is too long for one array is refused, and a long message is not copied", () => {
  // Its pages are never touched.
  const huge = new Uint8Array(2.2e9);
  for (const call of [() => key.sign(huge), () => encrypt(huge, to), () => SecretKey.load(huge)]) {
    assert.throws(call, { code: "limit-exceeded" });
  }
  const long = huge.subarray(0, (1 << 20) + 1);
  const hashed = createHash("sha256").update(long).digest();
  assert.deepEqual(key.sign(long), key.sign(hashed, { prehashed: true }));
});

test("results come in pieces, and a function that throws stops the job", async () => {
  const [large, pieces] = [new Uint8Array(200_000).fill(7), []];
  const write = (piece) => pieces.push(piece);
  await signCms(large, key, own, { write, transport: { EDRPOU: "1" } });
  const sealed = encrypt(Buffer.concat(pieces.splice(0)), to);
  assert.deepEqual((await trust.validate(sealed, { key: agreeing })).content, large);
  assert.equal(decrypt(sealed, agreeing, [], { write }).length, 0);
  assert.ok(Buffer.concat(pieces).toString("latin1").startsWith("TRANSPORTABLE"));

  sealed[sealed.length - 1] ^= 1;
  assert.throws(() => decrypt(sealed, agreeing), { code: "altered" });
  const onProgress = () => {
    throw new RangeError();
  };
  await assert.rejects(trust.validate(sealed, { onProgress }), RangeError);
  await assert.rejects(signCms(large, key, own, { onProgress, detached: true }), RangeError);
});

test("files, certificates, stores and codes are described by fields", async () => {
  const kinds = [own[0], pki.read("root.crl"), pki.read("sign.key"), encrypt(content, to), content];
  assert.deepEqual(await Promise.all(kinds.map((data) => identify(new Blob([data])))), [
    "certificate",
    "revocation list",
    "private key",
    "enveloped message",
    "unknown",
  ]);

  const [root, certificate] = [pki.read("root.crt"), own[0]].map(Certificate.load);
  assert.deepEqual(
    [root.isCa, root.isSelfIssued, certificate.isCa, certificate.isFor(key)],
    [true, true, false, true],
  );
  const { common_name, authority_key_identifier, subject_key_identifier } = certificate.describe();
  assert.deepEqual(
    [common_name, authority_key_identifier],
    ["Оксана Приклад", root.describe().subject_key_identifier],
  );

  const file = Buffer.concat([pki.read("agree.key"), pki.read("sign.key")]);
  const store = KeyStore.load(file);
  assert.deepEqual(
    [store.entries[1].entry, store.entries[1].identifier],
    [2, subject_key_identifier],
  );
  assert.ok(certificate.isFor(KeyStore.load(file, null, { entry: 2 }).keys[0]));
  assert.equal(identity(store, [...to, ...own]).serialNumber, certificate.serialNumber);
  assert.throws(() => identity(store), { code: "own-certificate-required" });

  const report = await trust.validate((await signCms(content, key, own)).subarray(0, 99));
  assert.deepEqual([report.verdict, report.error.code], ["indeterminate", "malformed"]);
  assert.ok(codes().errors.includes("malformed"));
  assert.ok(codes().findings.some(({ code }) => code === report.findings[0].code));
});
