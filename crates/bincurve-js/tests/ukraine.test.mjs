// The Ukrainian files give what they give on the command line.

import assert from "node:assert/strict";
import { readFileSync, readdirSync } from "node:fs";
import { test } from "node:test";

import init, { KeyStore, Trust, decrypt, inspect } from "bincurve";

import { hex, programJson, read, ukraine, utf8, withVectors } from "./common.mjs";

await init();
const file = (name) => read(ukraine(name));
const listed = (folder) => readdirSync(ukraine(folder)).map((name) => `${folder}/${name}`);

test("each container gives the keys that are published for it", withVectors, () => {
  const sections = readFileSync(ukraine("README.md"), "utf8").split(/^##+ /m);
  const containers = sections.filter((section) => section.startsWith("containers/"));
  assert.equal(containers.length, listed("containers").length);
  for (const section of containers) {
    const [name] = section.split("\n");
    const [password, keyPassword] = section
      .match(/Password: .*/)[0]
      .split("`")
      .filter((_, i) => i % 2);
    const { keys } = KeyStore.load(file(name), password, { keyPassword });
    const expected = [...section.matchAll(/compressed public key `(\w+)`/g)].map(
      (found) => found[1],
    );
    assert.deepEqual(
      keys.map((key) => hex(key.publicKey().toBytes())),
      expected,
      name,
    );
  }
});

test("inspect agrees with the command line", withVectors, () => {
  const folders = [
    "certs",
    "crls",
    "enveloped",
    "keys",
    "ocsp",
    "requests",
    "signed",
    "time-stamps",
    "transport",
  ];
  const cases = [
    ...folders.flatMap(listed).map((name) => [name]),
    ["containers/iit-Key-6.dat", "tect4"],
  ];
  for (const [name, password] of cases) {
    const expected = programJson(["inspect", ukraine(name)], password);
    if (expected.refusal)
      assert.throws(
        () => inspect(file(name)),
        ({ message }) => expected.refusal.includes(message),
        name,
      );
    else assert.deepEqual(inspect(file(name), password), expected, name);
  }
});

test("every report agrees with the command line", withVectors, async () => {
  const anchors = ["certs/czo-test-root.pem", "certs/3da-root.cer"];
  const others = ["certs/czo-test-ca.pem", "certs/czo-test-tsa.cer"];
  const flags = [
    ...anchors.flatMap((name) => ["--trust", ukraine(name)]),
    ...others.flatMap((name) => ["--certs", ukraine(name)]),
  ];
  const verdicts = new Set();
  for (const [date, revocation] of [
    ["2024-06-01", false],
    ["2024-06-01", true],
    ["2027-06-01", false],
  ]) {
    const trust = new Trust(anchors.map(file), { certificates: others.map(file), revocation });
    for (const name of listed("signed").filter((name) => name.endsWith(".p7s"))) {
      const document = name.includes("detached") ? "signed/fox.txt" : undefined;
      const { content, contents, error, ...report } = await trust.verifyCms(file(name), {
        name: ukraine(name),
        at: new Date(date),
        content: document && file(document),
      });
      const words = ["verify-cms", ukraine(name), ...flags, "--at", date];
      if (!revocation) words.push("--no-revocation");
      if (document) words.push("--content", ukraine(document));
      const expected = programJson(words);
      // The command line knows the name of the document's file.
      if (document) report.documents[0].name = expected.documents[0].name;
      assert.deepEqual([report, contents.length, error], [expected, content ? 1 : 0, null], name);
      assert.equal(content !== null, report.verdict === "passed" && !document, name);
      verdicts.add(report.verdict);
    }
  }
  assert.equal(verdicts.size, 3);
});

test("the state's X Long example passes, with its content", withVectors, async () => {
  const [trust, at] = [new Trust([file("certs/czo-test-root.pem")]), new Date("2024-06-01")];
  const report = await trust.verifyCms(file("signed/czo-x-long.p7s"), { at });
  assert.deepEqual([report.verdict, report.content], ["passed", utf8("Test\r\n")]);
  assert.equal(report.signers[0].time_stamp, "2024-03-04T08:20:41Z");
  const ca = await trust.verifyCertificate(file("certs/czo-test-ca.pem"), { at });
  assert.deepEqual([ca.verdict, ca.findings[0].code], ["indeterminate", "no-revocation-data"]);
});

test("envelopes open", withVectors, () => {
  const [diia, other] = ["diia", "3da"].map((name) =>
    KeyStore.load(file(`containers/${name}-test.p12`), "testpassword"),
  );
  const names = listed("enveloped").filter(
    (name) => name.endsWith(".p7e") && !name.includes("no-null"),
  );
  assert.ok(names.length >= 6);
  for (const name of names) {
    const [right, wrong] = name.includes("diia") ? [diia, other] : [other, diia];
    assert.deepEqual(
      decrypt(file(name), right),
      utf8("The quick brown fox jumps over the lazy dog"),
      name,
    );
    assert.throws(() => decrypt(file(name), wrong), { code: /not-a-recipient|sender-required/ });
  }
  const store = KeyStore.load(file("keys/jkurwa-40a0.der"));
  assert.deepEqual(
    decrypt(file("enveloped/jkurwa-static.p7"), store, [file("certs/jkurwa-6929.cer")]),
    utf8("123"),
  );
});
