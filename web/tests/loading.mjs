// The ways in which a browser loads the package.

import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { ROOT, scratch } from "../../crates/bincurve-js/tests/common.mjs";
import { browser, serve } from "./browser.mjs";

test("the package works from a script tag, as a module and in workers", async () => {
  const use = `async ({ SecretKey }) => {
    const [key, bytes] = [SecretKey.generate("dstu4145-m257-pb"), new Uint8Array(3)];
    return key.publicKey().verify(key.sign(bytes), bytes);
  }`;
  const site = scratch();
  writeFileSync(site.path("index.html"), '<script src="bincurve.min.js"></script>');
  writeFileSync(
    site.path("classic.js"),
    `importScripts("bincurve.min.js"); bincurve.init().then(() => bincurve).then(${use}).then(postMessage);`,
  );
  writeFileSync(
    site.path("worker.js"),
    `import init, * as all from "./index.js"; await init(); postMessage(await (${use})(all));`,
  );
  const { url } = await serve(site.path(""), join(ROOT, "crates/bincurve-js/dist"));
  const page = await browser.newPage();
  await page.goto(url);
  assert.equal(await page.evaluate(`bincurve.init().then(() => bincurve).then(${use})`), true);
  assert.equal(
    await page.evaluate(
      `import("./index.js").then(async (all) => (await all.default(), all)).then(${use})`,
    ),
    true,
  );
  for (const [name, type] of [
    ["classic.js", "classic"],
    ["worker.js", "module"],
  ]) {
    const start = ([name, type]) =>
      new Promise((resolve, reject) =>
        Object.assign(new Worker(name, { type }), {
          onmessage: ({ data }) => resolve(data),
          onerror: reject,
        }),
      );
    assert.equal(await page.evaluate(start, [name, type]), true);
  }
});
