// Checking files on the page.

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ROOT, ukraine, withVectors } from "../../crates/bincurve-js/tests/common.mjs";
import { browser, serve } from "./browser.mjs";
import { isInView, look, open } from "./driver.mjs";
import { MARKUP, pki, sign, write } from "./people.mjs";

async function trusting(t, options) {
  const it = await open(t, pki, options);
  await it.trust("root.crt");
  await it.drop("root.crl");
  return it;
}

test("from a signed file alone, each verdict says the next step", async (t) => {
  const { page, drop, card, verdict, press, save } = await open(t, pki);
  const said = () => card("revoked.txt.p7s").innerText();
  await drop("revoked.txt.p7s");
  assert.equal(await verdict("revoked.txt.p7s"), "indeterminate");
  assert.match(await said(), /What to do next[^]*Тестовий корінь\s+Key identifier\s+[\dA-F]{4} /);
  assert.equal(await card("revoked.txt.p7s").locator("button.save").count(), 0);
  await look(page, "indeterminate");

  // The signer's own certificate is never offered as a root, and a root is not trusted unasked.
  await drop("revoked.crt");
  assert.equal(await page.locator("button.trust").count(), 0);
  await drop("root.crt");
  assert.equal(await verdict("revoked.txt.p7s"), "indeterminate");
  await press(".steps button.trust");
  assert.match(await said(), /revocation list[^]*127\.0\.0\.1:9\/ca\.crl[^]*own claim/);
  await press("#waive");
  assert.match(await said(), /is valid[^]*may have been revoked/);
  await press("#require");
  await drop("root.crl", "good.txt.p7s");
  assert.equal(await verdict("revoked.txt.p7s"), "failed");
  const { name, path } = await save(card("good.txt.p7s").locator("button.save"));
  assert.deepEqual([name, readFileSync(path, "utf8")], ["good.txt", "Договір\n"]);
});

test("each file has its own verdict, by its own document", async (t) => {
  const { page, drop, give, card, verdict } = await trusting(t);
  await drop("contract.txt.p7s");
  assert.match(await card("contract.txt.p7s").innerText(), /kept apart from its document/);
  await drop("other.txt");
  assert.equal(await verdict("contract.txt.p7s"), "indeterminate");
  await drop("contract.txt");
  write("cut.p7s", pki.read("good.txt.p7s").subarray(0, 300));
  const names = ["good.txt.p7s", "revoked.txt.p7s", "markup.txt.p7s"];
  await drop(...names, "cut.p7s");
  const verdicts = await Promise.all(["contract.txt.p7s", ...names].map(verdict));
  assert.deepEqual(verdicts, ["passed", "passed", "failed", "passed"]);
  assert.notEqual(await verdict("cut.p7s"), "passed");
  assert.ok((await card("markup.txt.p7s").innerText()).includes(MARKUP));
  assert.equal(await page.locator("img").count(), 0);
  await look(page, "verdicts");

  sign("sign", "contract.txt", "renamed.p7s", "--detached");
  await page.click("#clear");
  await drop("renamed.p7s");
  await give(".steps input", "other.txt");
  assert.equal(await verdict("renamed.p7s"), "failed");
});

test("containers and XML are checked too", async (t) => {
  const { drop, card, verdict } = await trusting(t);
  write("form.xml", "<form>Договір</form>");
  pki.run("sign-asic --key sign.key --cert sign.crt contract.txt other.txt -o both.asice");
  pki.run("sign-xml --key sign.key --cert sign.crt form.xml -o signed.xml");
  await drop("both.asice", "signed.xml", "form.xml");
  assert.deepEqual(
    [await verdict("both.asice"), await verdict("signed.xml")],
    ["passed", "passed"],
  );
  assert.equal(await card("both.asice").locator("button.save").count(), 2);
  assert.match(await card("form.xml").innerText(), /No signature was found/);
});

test("a date means the end of that day, and shows while it is set", async (t) => {
  const { page, drop, idle, press, text, verdict } = await trusting(t, { timezoneId: "UTC" });
  await page.fill("#at", new Date().toISOString().slice(0, 10));
  await drop("good.txt.p7s");
  assert.equal(await verdict("good.txt.p7s"), "passed");
  await page.fill("#at", "2001-01-01");
  await idle();
  assert.notEqual(await verdict("good.txt.p7s"), "passed");
  assert.match(await text(".banner"), /end of 01\/01\/2001/);
  await press("#present");
  assert.equal(await verdict("good.txt.p7s"), "passed");
});

test("documents are saved under names that open, and a check has a record", async (t) => {
  const { page, drop, card, save } = await trusting(t);
  write("invoice", "%PDF-1.4\n");
  const names = { "invoice.pdf (1).p7s": "invoice (1).pdf", "scan.p7s": "scan.pdf" };
  for (const [signed, expected] of Object.entries(names)) {
    sign("sign", "invoice", signed);
    await drop(signed);
    assert.equal((await save(card(signed).locator("button.save"))).name, expected);
  }
  await drop("markup.txt.p7s");
  const { path } = await save(card("markup.txt.p7s").getByText("Save a record"));
  const record = readFileSync(path, "utf8");
  const digest = createHash("sha256").update(pki.read("markup.txt.p7s")).digest("hex");
  for (const fact of [digest, "The signature is valid", "&lt;img", "CN=Тестовий корінь"]) {
    assert.ok(record.includes(fact), fact);
  }
  assert.ok(!record.includes("<img"));
  await page.evaluate(() => (globalThis.print = () => undefined));
  await card("markup.txt.p7s").getByText("Print").click();
  await page.emulateMedia({ media: "print" });
  assert.ok((await page.innerText("body")).startsWith("Record of a signature check"));
});

test("it remembers the language and, only if asked, the roots and lists", async (t) => {
  const { page, drop, idle, press, text, trust, verdict } = await trusting(t);
  const reload = () => page.reload().then(idle);
  const stored = (isThere) =>
    page.waitForFunction(async (isThere) => {
      const ask = (request) =>
        new Promise((done) => (request.onsuccess = () => done(request.result)));
      const database = await ask(indexedDB.open("keyval-store"));
      return (await ask(database.transaction("keyval").objectStore("keyval").count())) === +isThere;
    }, isThere);
  await press("#language");
  await reload();
  assert.equal(await page.getAttribute("html", "lang"), "uk");
  assert.deepEqual(await page.evaluate(() => indexedDB.databases()), []);
  await press("#language");
  assert.match(await text("#roots"), /No root is trusted/);

  await trust("root.crt");
  await drop("root.crl", "good.txt.p7s");
  await press("#remember");
  await stored(true);
  await reload();
  assert.equal(await page.locator("#items article").count(), 0);
  await drop("good.txt.p7s");
  assert.equal(await verdict("good.txt.p7s"), "passed");
  await press("#remember");
  await stored(false);
  await reload();
  assert.match(await text("#roots"), /No root is trusted/);
});

test("two tabs keep each other's roots, removals and refusal", async (t) => {
  for (const name of ["B", "C"]) {
    pki.run(`make-cert --key root.key --ca --subject CN=${name} -o ${name}.crt`);
  }
  const context = await browser.newContext({ locale: "en-GB" });
  // A read waits for the writes that its tab began before it.
  const stored = ({ page }) =>
    page.evaluate(async () => {
      const ask = (request) =>
        new Promise((done) => (request.onsuccess = () => done(request.result)));
      const database = await ask(indexedDB.open("keyval-store"));
      const all = await ask(database.transaction("keyval").objectStore("keyval").getAll());
      return all.map(({ roots, others }) => [roots.map(({ name }) => name), others.length]);
    });
  const first = await open(t, pki, { context });
  await first.trust("root.crt");
  await first.press("#remember");
  assert.deepEqual(await stored(first), [[["Тестовий корінь"], 1]]);
  const second = await open(t, pki, { context });
  t.after(() => context.close());

  await first.press("#roots .items li button");
  await first.trust("B.crt");
  assert.deepEqual(await stored(first), [[["B"], 2]]);
  await second.trust("C.crt");
  assert.deepEqual(await stored(second), [[["B", "C"], 3]]);

  await first.press("#remember");
  assert.deepEqual(await stored(first), []);
  await second.drop("root.crl");
  await second.page.waitForSelector("#remember:not(:checked)");
  assert.deepEqual(await stored(second), []);
});

test("a host can build in roots and lists, and nothing else", async (t) => {
  const build = (...words) => [
    process.execPath,
    [join(ROOT, "web/build.mjs"), "--out", pki.path("site"), ...words],
  ];
  for (const unfit of ["sign.crt", "root.key"]) {
    const { status, stderr } = spawnSync(...build("--roots", pki.path(unfit)));
    assert.ok(status === 2 && String(stderr).includes(`${unfit} cannot be built in`));
  }
  execFileSync(...build("--roots", pki.path("root.crt"), "--certs", pki.path("root.crl")));
  const { drop, text, verdict } = await open(t, pki, { url: (await serve(pki.path("site"))).url });
  await drop("good.txt.p7s");
  assert.equal(await verdict("good.txt.p7s"), "passed");
  assert.match(await text("#roots"), /built in/);
});

test("on a phone the verdict comes into view, and a long name stays short", async (t) => {
  const { page, drop, card } = await trusting(t, { viewport: { width: 320, height: 560 } });
  const name = `${"Договір про надання послуг ".repeat(4)}.p7s`;
  write(name, pki.read("good.txt.p7s"));
  await page.locator("footer").scrollIntoViewIfNeeded();
  await drop(name);
  assert.ok(await isInView(card(name).locator(".verdict")));
  assert.ok((await card(name).locator("h3").boundingBox()).height < 90);
  await page.click("#language");
  assert.ok((await page.locator("#tab-check").boundingBox()).height < 60);
});

test("the state's files are judged in Ukrainian", withVectors, async (t) => {
  const { page, drop, idle, press, card, text, trust, verdict } = await open(t, pki, {
    locale: "uk-UA",
  });
  await look(page, "empty");
  await page.fill("#at", "2024-06-01");
  const name = "договір.txt.p7s";
  const dragged = ([bytes, name]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  };
  await page.evaluate(dragged, [[...readFileSync(ukraine("signed/czo-x-long.p7s"))], name]);
  await idle();
  assert.equal(await verdict(name), "indeterminate");
  assert.match(await text(".steps"), /czo\.gov\.ua|довіря/i);
  await drop(ukraine("certs/CACertificates.p7b"));
  assert.match(await text("#others"), /\(484\)/);
  assert.match(await text("#offers summary"), /: 1[12]$/);
  assert.equal(await page.locator("#roots .items li").count(), 0);
  await trust(ukraine("certs/czo-test-root.pem"));
  assert.equal(await verdict(name), "passed");
  await card(name).locator("summary").first().click();
  assert.match(await card(name).innerText(), /Підпис дійсний[^]*Позначка часу\s+4 березня 2024/);
  assert.doesNotMatch(await card(name).innerText(), /\b(the|is|not|was)\b/);
  await look(page, "passed");

  // Roots of one name differ by their keys, and those that have expired say so.
  await press("#offers > summary");
  const offers = await page.locator("#offers .offer").allInnerTexts();
  assert.equal(new Set(offers).size, offers.length);
  assert.ok((await page.locator("#offers .badge.failed").count()) > 0);
  await press("#offers button.trust");
  await press("#remove-roots");
  assert.equal(await verdict(name), "indeterminate");
});
