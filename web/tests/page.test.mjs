// What holds for the whole page.

import "./loading.mjs";

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import init, { codes } from "bincurve";
import { build } from "esbuild";

import { ROOT } from "../../crates/bincurve-js/tests/common.mjs";
import { open, site } from "./driver.mjs";
import { pki } from "./people.mjs";

test("the keyboard reaches every control", async (t) => {
  const { page } = await open(t, pki);
  const walk = async () => {
    const reached = [];
    for (let step = 0; step < 6; step++) {
      await page.keyboard.press("Tab");
      reached.push(await page.evaluate(() => document.activeElement.id));
    }
    return reached.join(" ");
  };
  assert.equal(await walk(), "language tab-check files remember waive at");
  await page.press("#tab-check", "ArrowRight");
  assert.match(await walk(), /^key-file password unsigned/);
});

test("a screen reader is told each verdict", async (t) => {
  const { page, drop } = await open(t, pki);
  await drop("good.txt.p7s");
  assert.match(await page.getByRole("status").innerText(), /good\.txt\.p7s: .* not be confirmed/);
});

test("neither the page nor its worker can send anything", async (t) => {
  const { page, drop } = await open(t, pki);
  await drop("revoked.txt.p7s");
  const send = (url) =>
    fetch(url).then(
      () => "sent",
      () => "refused",
    );
  for (const place of [page, page.workers()[0]]) {
    assert.equal(await place.evaluate(send, `${site.url}leak`), "refused");
  }
  assert.deepEqual([...new Set(site.requests)].sort(), ["/", "/main.js", "/style.css"]);
});

test("every code of the library has a text in both languages", async () => {
  const load = async (name) => {
    const entryPoints = [join(ROOT, `web/src/text/${name}.ts`)];
    const { outputFiles } = await build({ entryPoints, format: "esm", write: false });
    return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
  };
  const [tables] = [await load("codes"), await init()];
  const { errors, findings, causes } = codes();
  const lacking = (table, all) => all.filter((code) => !table[code]);
  const named = (all) => all.map(({ code }) => code);
  assert.ok(named(findings).includes("no-path") && errors.includes("malformed"));
  assert.deepEqual(lacking(tables.ERRORS, errors), []);
  assert.deepEqual(lacking(tables.FINDINGS, named(findings)), []);
  assert.deepEqual(lacking(tables.CAUSES, named(causes)), []);

  const { LABELS } = await load("labels");
  for (const table of [...Object.values(tables), LABELS]) {
    for (const [code, [english, ukrainian]] of Object.entries(table)) {
      if (["otherLanguage", "sha256"].includes(code)) continue;
      assert.ok(/[a-z]/.test(english) && /[а-яії]/i.test(ukrainian), code);
      assert.equal(english.split("{}").length, ukrainian.split("{}").length, code);
    }
  }
});
