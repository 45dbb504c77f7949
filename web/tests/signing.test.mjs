// The key on the page: signing and decrypting.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { programJson, ukraine, withVectors } from "../../crates/bincurve-js/tests/common.mjs";
import { isInView, look, open } from "./driver.mjs";
import { person, pki, store, write } from "./people.mjs";

person("seal", "Печатка");
person("old", "Давній", "--not-before", "2020-01-01", "--not-after", "2021-01-01");
person("early", "Майбутній", "--not-before", "2090-01-01", "--not-after", "2091-01-01");
store("bare.pfx", "sign.key", "agree.key");
store("one.pfx", "sign.key", "sign.crt");
store(
  "many.pfx",
  ...["sign", "seal", "old", "early"].flatMap((name) => [`${name}.key`, `${name}.crt`]),
);

function judged(path, ...more) {
  const trust = ["--trust", pki.path("root.crt"), "--crl", pki.path("root.crl")];
  const { verdict, format, signers } = programJson(["validate", path, ...trust, ...more]);
  return [verdict, format, ...signers.map((signer) => signer.common_name).sort()];
}

async function signing(t, file = "one.pfx", options = {}) {
  const it = await open(t, pki, options);
  await it.unlock(file, "пароль");
  const sign = async (form, ...files) => {
    await it.give("#unsigned", ...files);
    if (form) await it.page.check(`#form-${form}`);
    await it.press("#sign");
    return it.save(it.page.locator("#save-signed"));
  };
  return { ...it, sign };
}

test("errors name their cause and file, come into view, and go with their cause", async (t) => {
  const { page, give, press, text, unlock } = await open(t, pki, {
    viewport: { width: 320, height: 480 },
  });
  assert.match(await unlock("bare.pfx", "wrong"), /The password is wrong[^]*bare\.pfx/);
  assert.ok(await isInView(page.locator("#key-error")));
  await look(page, "wrong-password");
  await give("#key-file", "root.crt");
  assert.equal(await text("#key-state"), "");
  assert.match(await unlock("root.crt", "пароль"), /not a key file/);
  for (const line of [
    "req -x509 -newkey rsa:2048 -nodes -subj /CN=RSA -keyout rsa.key -out rsa.crt",
    "pkcs12 -export -inkey rsa.key -in rsa.crt -passout pass:rsa -out rsa.pfx",
  ]) {
    execFileSync("openssl", line.split(" "), { cwd: pki.path(""), stdio: "pipe" });
  }
  assert.match(await unlock("rsa.pfx", "rsa"), /other kinds, such as RSA/);
  assert.match(await unlock("bare.pfx", "пароль"), /no certificate[^]*add a current certificate/);
  await give("#unsigned", "contract.txt");
  assert.ok(await page.isDisabled("#sign"));
  await give("#certificates", "root.crt");
  assert.match(await text("#key-error"), /not for any of your keys/);
  await give("#certificates", "sign.crt", "agree.crt");
  assert.match(await text("#identities"), /in date[^]*not for signing/);
  assert.equal(await page.locator("#key-error").count(), 0);

  write("edited.txt", "one");
  await give("#unsigned", "edited.txt");
  write("edited.txt", "another text");
  await press("#sign");
  assert.match(await text("#sign-error"), /changed or moved[^]*edited\.txt/);
});

test("the person sees each certificate's state, and chooses who signs", async (t) => {
  const { page, give, text, sign } = await signing(t, "many.pfx");
  assert.match(await text("#identities"), /Давній expired[^]*Майбутній not yet valid/);
  assert.ok(await page.getByLabel("Давній").isDisabled());
  await give("#unsigned", "contract.txt");
  assert.ok(await page.isDisabled("#sign"));
  await page.getByRole("radio", { name: "Печатка" }).check();
  const { name, path } = await sign("attached", "contract.txt");
  assert.deepEqual([name, ...judged(path)], ["contract.txt.p7s", "passed", "cades", "Печатка"]);
  assert.match(await text("#sign-result"), /Signed by Печатка[^]*send it: contract\.txt\.p7s/);
  await look(page, "signed");
});

test("every format is signed, and a signed file gets a second signature", async (t) => {
  const { text, sign } = await signing(t);
  const [own, content] = ["Оксана Приклад", ["--content", pki.path("contract.txt")]];
  assert.deepEqual(judged((await sign("detached", "contract.txt")).path, ...content), [
    "passed",
    "cades",
    own,
  ]);
  assert.match(await text("#sign-result"), /send both files/);
  assert.deepEqual(judged((await sign("asic", "contract.txt", "other.txt")).path), [
    "passed",
    "asic-e",
    own,
  ]);

  const by = "--key seal.key --cert seal.crt contract.txt";
  pki.run(`sign-cms ${by} -o sealed.p7s`);
  pki.run(`sign-cms ${by} --detached -o apart.p7s`);
  pki.run(`sign-asic ${by} -o sealed.asice`);
  for (const [format, files, more = []] of [
    ["cades", ["sealed.p7s"]],
    ["cades", ["apart.p7s", "contract.txt"], content],
    ["asic-e", ["sealed.asice"]],
  ]) {
    const { path } = await sign(undefined, ...files);
    assert.deepEqual(judged(path, ...more), ["passed", format, own, "Печатка"]);
    assert.match(await text("#sign-result"), /Your signature is added/);
  }
});

test("a PDF is signed within itself", async (t) => {
  const { page, drop, press, sign, trust, verdict } = await signing(t);
  await page.pdf({ path: pki.path("letter.pdf") });
  const { name, path } = await sign("pdf", "letter.pdf");
  assert.deepEqual(
    [name, ...judged(path)],
    ["letter.signed.pdf", "passed", "pades", "Оксана Приклад"],
  );
  await press("#tab-check");
  await trust("root.crt");
  await drop(path, "root.crl");
  assert.equal(await verdict(name), "passed");
});

test("an envelope is opened, and the signature in it is checked", async (t) => {
  const { drop, give, press, card, save, verdict } = await signing(t, "bare.pfx");
  person("stranger", "Інший", "--usage", "key-agreement");
  pki.run("encrypt --to agree.crt -o letter.txt.p7s.p7e good.txt.p7s");
  pki.run("encrypt --to stranger.crt -o theirs.p7e contract.txt");
  await give("#certificates", "agree.crt");
  await press("#tab-check");
  await drop("theirs.p7e");
  await press("[id^=decrypt-]");
  assert.match(await card("theirs.p7e").innerText(), /encrypted for another key/);
  await drop("letter.txt.p7s.p7e");
  await press("[id^=decrypt-]");
  const { path } = await save(card("letter.txt.p7s.p7e").locator("button.save"));
  assert.deepEqual(readFileSync(path), Buffer.from(pki.read("good.txt.p7s")));
  assert.equal(await verdict("letter.txt.p7s"), "indeterminate");
});

test("no job starts twice, each can be cancelled, and closing the key ends its worker", async (t) => {
  const { page, card, give, idle, press, text, unlock } = await open(t, pki);
  await press("#tab-sign");
  await give("#key-file", "one.pfx");
  await page.fill("#password", "пароль");
  await page.evaluate(() =>
    [1, 2].forEach(() => document.getElementById("key-form").requestSubmit()),
  );
  await idle();
  assert.match(await text("#identities"), /Оксана Приклад/);
  assert.equal(await page.inputValue("#password"), "");
  await Promise.all([page.workers()[0].waitForEvent("close"), page.click("#close")]);
  assert.equal(page.workers().length, 0);

  // Only a page that is free during a job can press its button, in the same turn here.
  const cancel = (start) => {
    document.querySelector(start)?.click();
    return Promise.resolve().then(() => document.querySelector("[id^=cancel-]").click());
  };
  await unlock("one.pfx", "пароль");
  const [holder] = page.workers();
  await give("#unsigned", "contract.txt");
  await Promise.all([holder.waitForEvent("close"), page.evaluate(cancel, "#sign")]);
  await idle();
  assert.match(await text("#sign-state"), /Open your key first[^]*Cancelled/);

  await press("#tab-check");
  await give("#files", "good.txt.p7s");
  await page.evaluate(cancel, "#waive");
  await idle();
  assert.match(await card("good.txt.p7s").innerText(), /Cancelled/);
  await press("[id^=again-]");
  assert.match(await card("good.txt.p7s").innerText(), /could not be confirmed/);
});

test("a store with two passwords keeps the first", withVectors, async (t) => {
  const { page, press, text, unlock } = await open(t, pki);
  assert.match(
    await unlock(ukraine("containers/two-passwords.jks"), "123456"),
    /password of its own/,
  );
  await page.fill("#key-password", "qwerty");
  await press("#open");
  assert.match(await text("#key-state"), /Who signs/);
});
