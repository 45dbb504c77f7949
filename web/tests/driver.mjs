// The page as a person uses it. With BINCURVE_SCREENSHOTS=FOLDER, `look` leaves pictures there.

import assert from "node:assert/strict";
import { join } from "node:path";

import axe from "axe-core";

import { ROOT } from "../../crates/bincurve-js/tests/common.mjs";
import { browser, serve } from "./browser.mjs";

export const site = await serve(join(ROOT, "web/dist"));

/** Opens the page, as a tab of `context` if given. A file's name with no slash is one in `folder`. */
export async function open(t, folder, { url = site.url, context, ...options } = {}) {
  const viewport = { width: 1200, height: 800 };
  const page = await (context?.newPage() ??
    browser.newPage({ locale: "en-GB", viewport, ...options }));
  page.setDefaultTimeout(120_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error));
  page.on("dialog", (dialog) => faults.push(dialog.message()));
  t.after(() => page.close().then(() => assert.deepEqual(faults, [])));

  const idle = () =>
    page.waitForFunction(
      () =>
        "ready" in document.body.dataset && !document.querySelector("progress, article.waiting"),
    );
  const give = async (id, ...names) => {
    const paths = names.map((name) => (name.includes("/") ? name : folder.path(name)));
    await page.setInputFiles(id, paths);
    await idle();
  };
  const press = async (selector) => {
    await page.click(selector);
    await idle();
  };
  const card = (name) =>
    page.locator("#items article", { has: page.locator(`h3 [title="${name}"]`) }).first();
  await page.goto(url);
  await idle();
  return {
    page,
    idle,
    give,
    press,
    card,
    drop: (...names) => give("#files", ...names),
    text: (selector) => page.innerText(selector),
    verdict: (name) =>
      card(name)
        .locator(".verdict")
        .evaluate((box) => box.classList[1]),
    /** Drops a root, and trusts it. */
    async trust(name) {
      await give("#files", name);
      await card(name.split("/").pop()).locator("button.trust").click();
      await idle();
    },
    async unlock(name, password) {
      await press("#tab-sign");
      await give("#key-file", name);
      await page.fill("#password", password);
      await press("#open");
      return page.innerText("#key-state");
    },
    /** Presses a button that saves a file. Gives the name that was offered, and the copy's name. */
    async save(button) {
      const [download] = await Promise.all([page.waitForEvent("download"), button.click()]);
      const name = download.suggestedFilename();
      await download.saveAs(folder.path(`saved/${name}`));
      return { name, path: folder.path(`saved/${name}`) };
    },
  };
}

/** Whether the top of an element is on the screen. */
export function isInView(locator) {
  return locator.evaluate((each) => {
    const { top } = each.getBoundingClientRect();
    return top > -1 && top < innerHeight - 20;
  });
}

/** In both languages, light and dark, wide and narrow: nothing sticks out, and axe finds nothing. */
export async function look(page, name) {
  const folder = process.env.BINCURVE_SCREENSHOTS;
  await page.evaluate(axe.source);
  for (const [width, colorScheme] of [
    [320, "dark"],
    [1200, "light"],
    ...(folder
      ? [
          [320, "light"],
          [1200, "dark"],
        ]
      : []),
  ]) {
    await page.setViewportSize({ width, height: 800 });
    await page.emulateMedia({ colorScheme });
    for (let turn = 0; turn < 2; turn++) {
      await page.click("#language");
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
      const language = await page.getAttribute("html", "lang");
      const path = folder && join(folder, `${name}-${language}-${width}-${colorScheme}.png`);
      if (path) await page.screenshot({ path, fullPage: true });
    }
    const { violations } = await page.evaluate(() => globalThis.axe.run({ preload: false }));
    assert.deepEqual(
      violations.map(({ id, nodes }) => `${id}: ${nodes.map(({ html }) => html)}`),
      [],
    );
  }
}
