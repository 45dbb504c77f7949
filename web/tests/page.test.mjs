// Chromium drives the page. With BINCURVE_SCREENSHOTS=FOLDER it leaves pictures there.

import "./loading.mjs";

import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import {
  ROOT,
  makePki,
  programJson,
  ukraine,
  withVectors,
} from "../../crates/bincurve-js/tests/common.mjs";
import { browser, serve } from "./browser.mjs";

const site = await serve(join(ROOT, "web/dist"));
const MARKUP = "<img src=x onerror=alert(1)>";
const pki = makePki("dstu4145-m257-pb", `C=UA, CN=${MARKUP}`);
writeFileSync(pki.path("contract.txt"), "Договір\n");
writeFileSync(pki.path("altered.txt"), "Договір!\n");
writeFileSync(pki.path("both.pem"), Buffer.concat([pki.read("sign.key"), pki.read("agree.key")]));
pki.run("convert both.pem --to pkcs12 --new-password-env P -o Key-6.pfx");

async function open(t, locale = "en-GB") {
  const page = await browser.newPage({ locale, viewport: { width: 1200, height: 800 } });
  page.setDefaultTimeout(120_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  t.after(() => page.close().then(() => assert.deepEqual(faults, [])));
  await page.goto(site.url);
  /** The text of an outcome, once no job is running. */
  const shown = async (name) => {
    await page.waitForFunction(() => !document.querySelector("progress"));
    return page.innerText(`#${name}-outcome`);
  };
  const verdict = async () => (
    await shown("check"),
    page.locator(".verdict").evaluate((box) => box.classList[2])
  );
  const saved = async (name) => {
    const [download] = await Promise.all([
      page.waitForEvent("download"),
      page.click(`#${name}-outcome a`),
    ]);
    await download.saveAs(pki.path(`saved-${download.suggestedFilename()}`));
    return `saved-${download.suggestedFilename()}`;
  };
  const give = (id, ...names) =>
    page.setInputFiles(
      `#${id}`,
      names.map((name) => (name.includes("/") ? name : pki.path(name))),
    );
  const unlock = async (file, password) => {
    await give("key-file", file);
    await page.fill("#password", password);
    await page.press("#password", "Enter");
    return shown("key");
  };
  return { page, shown, verdict, saved, give, unlock };
}

/** At both widths and in both languages, nothing may stick out. */
async function look(page, name) {
  for (const width of [360, 1200]) {
    await page.setViewportSize({ width, height: 800 });
    for (let turn = 0; turn < 2; turn++) {
      await page.click("#language");
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      const [folder, language] = [
        process.env.BINCURVE_SCREENSHOTS,
        await page.getAttribute("html", "lang"),
      ];
      if (folder)
        await page.screenshot({
          path: join(folder, `${name}-${language}-${width}.png`),
          fullPage: true,
        });
    }
  }
}

test("a person opens a key, signs, checks and decrypts", async (t) => {
  const { page, shown, verdict, saved, give, unlock } = await open(t);
  await page.click("#tab-key");
  await give("unsigned", "contract.txt");
  await page.click("#sign");
  assert.match(await shown("sign"), /Open your key file first/);
  assert.match(await unlock("Key-6.pfx", "wrong"), /The password is wrong/);
  assert.match(await unlock("root.crt", "пароль"), /not the kind of file/);
  await look(page, "wrong-file");
  assert.match(await unlock("Key-6.pfx", "пароль"), /Keys in it: 2/);
  await page.click("#sign");
  assert.match(await shown("sign"), /Add your certificate/);

  await give("certificates", "root.crt");
  assert.match(await shown("certificates"), /not for any of your keys/);
  await give("certificates", "sign.crt", "agree.crt");
  await shown("certificates");
  assert.match(await page.innerText("#key-list"), /Key 1.*for signing[^]*Key 2.*for decrypting/);
  await page.click("#sign");
  const attached = await saved("sign");
  const words = [
    "verify-cms",
    pki.path(attached),
    "--trust",
    pki.path("root.crt"),
    "--crl",
    pki.path("root.crl"),
  ];
  assert.equal(programJson(words).verdict, "passed");

  await give("sealed", "contract.txt");
  await page.click("#decrypt");
  assert.match(await shown("decrypt"), /kind that is needed/);
  pki.run("encrypt --to agree.crt -o letter.txt.p7e altered.txt");
  await give("sealed", "letter.txt.p7e");
  await page.click("#decrypt");
  assert.deepEqual(pki.read(await saved("decrypt")), pki.read("altered.txt"));
  await look(page, "key");

  await page.click("#tab-check");
  await give("message", attached);
  assert.equal(await verdict(), "indeterminate");
  assert.equal(await page.locator("#check-outcome a").count(), 0);
  await give("roots", attached);
  assert.match(await shown("roots"), /not the kind of file/);
  await give("others", "root.crt", "root.crl");
  assert.match(await shown("check"), /no path to a root/);
  await give("roots", "root.crt");
  assert.equal(await verdict(), "passed");
  assert.ok((await shown("check")).includes(MARKUP) && (await page.locator("img").count()) === 0);
  assert.deepEqual(pki.read(await saved("check")), pki.read("contract.txt"));
  await page.getByRole("button", { name: "Remove root.crl" }).click();
  assert.match(
    await shown("check"),
    /could not be confirmed[^]*whether the certificate was revoked/,
  );
  await page.check("#waive");
  assert.match(await shown("check"), /is valid[^]*may have been revoked/);

  await page.click("#tab-key");
  await page.check("#detached");
  await page.click("#sign");
  const detached = await saved("sign");
  await page.click("#close");
  await give("sealed", "letter.txt.p7e");
  await page.click("#decrypt");
  assert.match(await shown("decrypt"), /Open your key file first/);
  await page.click("#tab-check");
  await give("message", detached);
  assert.match(await shown("check"), /could not be confirmed[^]*was not given/);
  await give("document", "altered.txt");
  assert.equal(await verdict(), "failed");
  await look(page, "failed");
  await give("document", "contract.txt");
  assert.equal(await verdict(), "passed");
  await page.getByRole("button", { name: "Remove Тестовий корінь" }).click();
  assert.equal(await verdict(), "indeterminate");

  const kept = async () => [
    localStorage.length,
    sessionStorage.length,
    document.cookie,
    await indexedDB.databases(),
    document.getElementById("password").value,
  ];
  assert.deepEqual(await page.evaluate(kept), [0, 0, "", [], ""]);
});

test("the state's files are judged in Ukrainian", withVectors, async (t) => {
  const { page, shown, verdict, give, unlock } = await open(t, "uk-UA");
  await look(page, "empty");
  await page.fill("#at", "2024-06-01");
  const drop = ([bytes, name]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document
      .getElementById("message")
      .dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  };
  await page.evaluate(drop, [
    [...readFileSync(ukraine("signed/czo-x-long.p7s"))],
    "договір.txt.p7s",
  ]);
  assert.match(await shown("check"), /не вдалося підтвердити[^]*емає ланцюжка до кореня/);
  await look(page, "indeterminate");
  await give("roots", ukraine("certs/czo-test-root.pem"));
  await give("others", ukraine("certs/CACertificates.p7b"));
  assert.equal(await verdict(), "passed");
  assert.match(
    await shown("check"),
    /Підпис дійсний[^]*Позначка часу\s+4 березня 2024[^]*Не перевірено/,
  );
  assert.match(await page.innerText("#others-list"), /Сертифікатів: 484/);
  await look(page, "passed");

  await page.click("#tab-key");
  assert.match(await unlock(ukraine("containers/iit-Key-6.dat"), "wrong"), /Пароль неправильний/);
  assert.match(await unlock(ukraine("containers/two-passwords.jks"), "123456"), /окремий пароль/);
  await page.click("#key-password-box summary");
  await page.fill("#key-password", "qwerty");
  assert.match(
    await unlock(ukraine("containers/two-passwords.jks"), "123456"),
    /Ключів у ньому: 2/,
  );
});

test("a large file shows progress, and the page goes on responding", async (t) => {
  const { page, saved, give, unlock, shown } = await open(t);
  writeFileSync(pki.path("large"), Buffer.alloc(24 << 20));
  await page.click("#tab-key");
  await unlock("Key-6.pfx", "пароль");
  await give("certificates", "sign.crt");
  await shown("certificates");
  await give("unsigned", "large");
  await page.check("#detached");
  // Only a page that is free to run during the job can see the bar part-way.
  const watch = async () => {
    const seen = new Set();
    document.getElementById("sign").click();
    for (let bar; (bar = document.querySelector("progress")); await new Promise(setTimeout))
      seen.add(bar.value);
    return seen.size;
  };
  assert.ok((await page.evaluate(watch)) >= 3);
  assert.equal(
    programJson(["verify-cms", pki.path(await saved("sign")), "--content", pki.path("large")])
      .valid,
    true,
  );
});

test("the keyboard reaches every control, and each has a name", async (t) => {
  const { page } = await open(t);
  const walk = async () => {
    const reached = [];
    for (let step = 0; step < 10; step++) {
      await page.keyboard.press("Tab");
      reached.push(await page.evaluate(() => document.activeElement.id));
    }
    assert.doesNotMatch(
      await page.locator("body").ariaSnapshot(),
      /- (button|textbox|checkbox|tab|heading)(:| \[|$)/m,
    );
    return reached.join(" ");
  };
  assert.match(await walk(), /^language tab-check message document roots others waive at/);
  await page.press("#tab-check", "ArrowRight");
  assert.match(await walk(), /^key-file password +open unsigned detached sign sealed decrypt/);
  await Promise.all([
    page.waitForEvent("filechooser"),
    page.waitForTimeout(100).then(() => page.press("#sealed", "Space")),
  ]);
});

test("neither the page nor its worker can send anything", async (t) => {
  const { page, give, shown } = await open(t);
  await give("roots", "root.crt");
  await shown("roots");
  const send = (url) =>
    fetch(url).then(
      () => "sent",
      () => "refused",
    );
  for (const place of [page, page.workers()[0]])
    assert.equal(await place.evaluate(send, `${site.url}leak`), "refused");
  assert.deepEqual([...new Set(site.requests)].sort(), ["/", "/main.js", "/style.css"]);
});

test("every finding of the library has a text in both languages", () => {
  const table = readFileSync(join(ROOT, "crates/bincurve/src/pki/code.rs"), "utf8");
  const codes = [...table.matchAll(/^ +[A-Z]\w+ "([a-z-]+)"/gm)].map((found) => found[1]);
  assert.ok(codes.includes("no-path"));
  for (const language of ["en", "uk"]) {
    const [, findings] = readFileSync(join(ROOT, `web/src/text/${language}.ts`), "utf8").split(
      "findings: {",
    );
    assert.deepEqual(
      codes.filter((code) => !new RegExp(`^ +"?${code}"?:`, "m").test(findings)),
      [],
    );
  }
});
