/** The tab that opens a key file, and signs and decrypts with it. */

import { certificateView } from "./check.js";
import { ask } from "./client.js";
import { type Child, element, find, hint, notice } from "./dom.js";
import { FileField } from "./file-field.js";
import { view, words } from "./language.js";
import { Outcome, innerName } from "./outcome.js";
import type { KeyFacts } from "./protocol.js";

function keyView({ curve, certificates }: KeyFacts, index: number): HTMLElement {
  const w = words();
  const usages = certificates.flatMap((each) => each.usages);
  const uses = [
    usages.includes("sign") && w.forSigning,
    usages.includes("key-agreement") && w.forDecrypting,
  ];
  const title = element(
    "p",
    {},
    element("strong", {}, w.key(index + 1)),
    ` · ${[curve, ...uses].filter(Boolean).join(" · ")}`,
  );
  const below =
    certificates.length > 0 ? certificates.flatMap(certificateView) : [hint(w.noCertificate)];
  return element("li", {}, element("div", {}, title, ...below));
}

/** A form that works on one file, and where its result goes. */
function fileForm(
  name: string,
  field: string,
  work: (
    file: File,
    outcome: Outcome,
    onProgress: (percent: number) => void,
  ) => Promise<() => Child[]>,
): { outcome: Outcome; chosen: FileField } {
  const outcome = new Outcome(`${name}-outcome`);
  const chosen = new FileField(field, () => outcome.show());
  find(`${name}-form`).addEventListener("submit", (event) => {
    event.preventDefault();
    const { file } = chosen;
    if (file) void outcome.run(file, (onProgress) => work(file, outcome, onProgress));
    else outcome.show(() => [notice("failed error", words().chooseFirst)]);
  });
  return { outcome, chosen };
}

export function startKey(): void {
  let keys: KeyFacts[] | undefined;
  const draw = view(() => {
    find("key-form").hidden = keys !== undefined;
    find("opened").hidden = keys === undefined;
    find("key-list").replaceChildren(...(keys ?? []).map(keyView));
  });

  const added = new Outcome("certificates-outcome");
  const certificates = new FileField("certificates", (files) => {
    void added.each(files, async (file) => {
      const result = await ask("addCertificates", [file]);
      keys = result.keys;
      draw();
      return result.own ? undefined : () => [notice("", words().notYours)];
    });
  });

  const opening = fileForm("key", "key-file", async (file) => {
    // The fields are emptied at once, so the page never keeps a password.
    const [password = "", keyPassword = ""] = [find("password"), find("key-password")].map(
      (input) => {
        const { value } = input;
        input.value = "";
        return value;
      },
    );
    const found = await ask("open", [file, password, keyPassword]);
    keys = found;
    draw();
    certificates.input.focus();
    return () => [hint(words().opened(found.length))];
  });

  const signing = fileForm("sign", "unsigned", async (file, outcome, onProgress) => {
    const { message, outOfDates } = await ask("sign", [file, find("detached").checked], onProgress);
    return () => [
      outOfDates
        ? notice("indeterminate", words().signedOutOfDates)
        : notice("", words().signed, hint(words().signedHint)),
      outcome.saver(message, `${file.name}.p7s`),
    ];
  });
  find("detached").addEventListener("change", () => signing.outcome.show());

  const decrypting = fileForm("decrypt", "sealed", async (file, outcome) => {
    const content = await ask("decrypt", [file]);
    return () => [
      notice("", words().decrypted, hint(words().decryptedHint)),
      outcome.saver(content, innerName(file.name)),
    ];
  });

  find("close").addEventListener("click", () => {
    void ask("close", []);
    keys = undefined;
    draw();
    for (const outcome of [added, signing.outcome, decrypting.outcome]) outcome.show();
    opening.chosen.set([]);
    opening.chosen.input.focus();
  });
}
