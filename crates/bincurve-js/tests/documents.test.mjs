import assert from "node:assert/strict";
import { Blob } from "node:buffer";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { test } from "node:test";

import init, {
  Certificate,
  KeyStore,
  RefusedError,
  SecretKey,
  Trust,
  decrypt,
  encrypt,
  signCms,
} from "bincurve";

import { makePki, programJson, utf8 } from "./common.mjs";

await init();
const content = utf8("Договір\n");
const [dstu, ecdsa] = [makePki("dstu4145-m257-pb"), makePki("K-283")];
const signWith = (pki, document, options) =>
  signCms(document, SecretKey.load(pki.read("sign.key")), [pki.read("sign.crt")], options);
const trustOf = (pki) => new Trust([pki.read("root.crt")], { crls: [pki.read("root.crl")] });

test("a signed document passes here and on the command line, and an altered one fails", async () => {
  for (const pki of [dstu, ecdsa]) {
    const message = await signWith(pki, content);
    const report = await trustOf(pki).verifyCms(message);
    assert.deepEqual(
      [report.verdict, report.content, report.signers[0].rnokpp],
      ["passed", content, "1234567890"],
    );
    writeFileSync(pki.path("message"), message);
    const words = [
      "verify-cms",
      pki.path("message"),
      "--trust",
      pki.path("root.crt"),
      "--crl",
      pki.path("root.crl"),
    ];
    assert.equal(programJson(words).verdict, "passed");

    message[Buffer.from(message).indexOf(content)] ^= 1;
    const altered = await trustOf(pki).verifyCms(message);
    assert.deepEqual([altered.verdict, altered.valid, altered.content], ["failed", false, null]);
  }
});

test("a document may come in pieces of any form", async () => {
  const large = new Uint8Array(3 << 20).map((_, i) => i % 251);
  async function* reused() {
    const buffer = Buffer.alloc(1 << 16);
    for (let start = 0; start < large.length; start += buffer.length) {
      buffer.set(large.subarray(start, start + buffer.length));
      yield buffer;
    }
  }
  const trust = trustOf(ecdsa);
  assert.deepEqual((await trust.verifyCms(await signWith(ecdsa, reused()))).content, large);

  const seen = [];
  const signature = await signWith(ecdsa, new Blob([large]), {
    detached: true,
    onProgress: (read) => seen.push(read),
  });
  assert.ok(signature.length < 2000 && seen.length >= 3 && seen.at(-1) === large.length);
  for (const [content, verdict] of [
    [large, "passed"],
    [reused(), "passed"],
    [new Blob([large]).stream(), "passed"],
    [[large.subarray(0, 5), large.subarray(5)], "passed"],
    [[], "failed"],
    [undefined, "indeterminate"],
  ]) {
    assert.equal((await trust.verifyCms(signature, { content })).verdict, verdict);
  }
  for (const wrong of ["text", large.buffer, [1, 2, 3]])
    await assert.rejects(signWith(ecdsa, wrong), TypeError);
});

test("a second signer is added, and the certificates pick the key of a store", async () => {
  const store = KeyStore.load(Buffer.concat([dstu.read("agree.key"), dstu.read("sign.key")]));
  const certificates = [Certificate.load(dstu.read("agree.crt")), dstu.read("sign.crt")];
  const message = await signCms(content, store, certificates, {
    addTo: await signWith(ecdsa, content),
  });
  const trust = new Trust([dstu.read("root.crt"), ecdsa.read("root.crt")], { revocation: false });
  assert.deepEqual(
    (await trust.verifyCms(message)).signers.map(({ verdict }) => verdict),
    ["passed", "passed"],
  );
  await assert.rejects(signCms(content, store.keys[0], certificates), {
    code: "unfit-certificate",
  });
});

test("envelopes go both ways with the command line", () => {
  for (const [pki, cipher] of [
    [dstu, "gost"],
    [dstu, "kalyna"],
    [ecdsa, undefined],
  ]) {
    const key = SecretKey.load(pki.read("agree.key"));
    for (const sender of pki === dstu
      ? [{}, { key, certificates: [pki.read("agree.crt")] }]
      : [{}]) {
      writeFileSync(
        pki.path("sealed"),
        encrypt(content, [pki.read("agree.crt")], { cipher, ...sender }),
      );
      assert.deepEqual(
        new Uint8Array(pki.run("decrypt --key agree.key --cert agree.crt sealed")),
        content,
      );
    }
    assert.deepEqual(
      decrypt(pki.run("encrypt --to agree.crt -o - root.crl"), key),
      pki.read("root.crl"),
    );
  }
});

test("time-stamps and revocation data come through the caller's function alone", async () => {
  ecdsa.run(
    "make-cert --key root.key --issuer root.crt --request agree.csr --usage time-stamping -o tsa.crt",
  );
  ecdsa.run(
    "make-cert --key root.key --issuer root.crt --request sign.csr -o online.crt --crl-url http://127.0.0.1/crl",
  );
  const settings = [
    "[tsa]",
    "default_tsa=server",
    "[server]",
    "serial=serial",
    "signer_digest=sha256",
    "default_policy=1.2.3",
    "digests=sha256,sha384,sha512",
  ];
  writeFileSync(ecdsa.path("tsa.conf"), settings.join("\n"));
  const openssl = (line) =>
    execFileSync("openssl", line.split(" "), { cwd: ecdsa.path(""), stdio: "pipe" });
  const asked = [];
  const fetch = async ({ purpose, url, body }) => {
    asked.push(`${purpose} ${url}`);
    if (purpose === "crl") return openssl("crl -in root.crl -outform DER");
    writeFileSync(ecdsa.path("query"), body);
    return openssl("ts -reply -config tsa.conf -queryfile query -signer tsa.crt -inkey agree.key");
  };
  const [key, certificates, tsa] = [
    SecretKey.load(ecdsa.read("sign.key")),
    [ecdsa.read("online.crt")],
    "http://127.0.0.1/tsa",
  ];
  const [offline, online] = [{}, { fetch }].map(
    (options) => new Trust([ecdsa.read("root.crt")], options),
  );

  const stamped = await signCms(content, key, certificates, { tsa, fetch });
  assert.equal((await offline.verifyCms(stamped)).verdict, "indeterminate");
  assert.deepEqual(asked, [`time-stamp ${tsa}`]);
  assert.equal((await online.verifyCms(stamped)).verdict, "passed");
  assert.equal(asked.at(-1), "crl http://127.0.0.1/crl");

  const report = await offline.verifyCms(
    await signCms(content, key, certificates, { tsa, fetch, level: "x-long", trust: online }),
  );
  assert.deepEqual([report.verdict, report.signers[0].level], ["passed", "x-long"]);

  const failing = () => Promise.reject(new Error("no route"));
  await assert.rejects(
    signCms(content, key, certificates, { tsa, fetch: failing }),
    (error) => error instanceof RefusedError && error.message.includes("no route"),
  );
  for (const options of [{ tsa }, { level: "t" }, { level: "x-long", tsa, fetch }]) {
    await assert.rejects(signCms(content, key, certificates, options), { code: "invalid-option" });
  }
});

test("a misspelt or mistyped option of trust is refused", async () => {
  for (const options of [
    { revokation: false },
    { revocation: 0 },
    { crls: dstu.read("root.crl") },
  ]) {
    assert.throws(() => new Trust([dstu.read("root.crt")], options), TypeError);
  }
  await assert.rejects(trustOf(dstu).verifyCms(content, { at: "2024-06-01" }), TypeError);
  await assert.rejects(trustOf(dstu).verifyCms(dstu.read("sign.crt")), { code: "wrong-kind" });
});
