// Files that only look like what was signed, and verdicts that must not be dead ends.

import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { test } from "node:test";

import { ukraine, withVectors } from "../../crates/bincurve-js/tests/common.mjs";
import { open } from "./driver.mjs";
import { pki, write } from "./people.mjs";

test("a file of the signed document's name does not borrow its verdict", async (t) => {
  const { page, drop, give, card, trust, verdict } = await open(t, pki);
  const said = (name) => card(name).innerText();
  await trust("root.crt");
  mkdirSync(pki.path("forged"));
  for (const name of ["good.txt", "contract.txt"]) write(`forged/${name}`, "Підробка\n");
  write("good.txt", pki.read("contract.txt"));

  // The document is inside the signed file.
  await drop("root.crl", "good.txt.p7s", "good.txt");
  assert.match(await said("good.txt"), /same as the document signed/);
  assert.doesNotMatch(await said("good.txt.p7s"), /does not cover/);
  await drop(pki.path("forged/good.txt"));
  assert.match(await said("good.txt"), /not the file that was signed/);
  assert.match(await said("good.txt.p7s"), /is valid[^]*does not cover/);

  // It is apart, and the genuine one came first.
  await page.click("#clear");
  await drop("contract.txt.p7s", "contract.txt");
  await drop(pki.path("forged/contract.txt"));
  assert.match(await said("contract.txt"), /not the file that was signed/);
  assert.match(await said("contract.txt.p7s"), /is valid[^]*does not cover/);

  // A wrong choice can be taken back.
  await page.click("#clear");
  await drop("contract.txt.p7s");
  await give(".steps input", "other.txt");
  assert.equal(await verdict("contract.txt.p7s"), "failed");
  await give("#items .picker input", "contract.txt");
  assert.equal(await verdict("contract.txt.p7s"), "passed");
});

test("each next step can be taken, and leads somewhere", withVectors, async (t) => {
  const { page, drop, idle, press, card, verdict } = await open(t, pki);
  const steps = (name) => card(name).locator(".steps li").allInnerTexts();
  await drop(...["time-stamps/czo-test.tst", "signed/3da-detached.p7s"].map((n) => ukraine(n)));
  assert.match((await steps("czo-test.tst")).join("|"), /^Ask the sender for the signed[^|]*$/);
  assert.match((await steps("3da-detached.p7s")).join("|"), /^This signature is kept apart[^|]*$/);

  await page.click("#clear");
  await drop(ukraine("signed/diia-x-long.p7s"), ukraine("certs/czo-root-2020.cer"));
  await press(".steps button.trust");
  assert.match((await steps("diia-x-long.p7s")).join("|"), /as of the day that you got it/);
  await page.fill("#at", "2023-02-01");
  await idle();
  assert.equal(await verdict("diia-x-long.p7s"), "passed");
});
