/** The dropped files, each with what came of it. */

import { cancel, checkAgain, isLookAlike, removeItem, signedAs } from "../checking.js";
import { type Child, element, redraw } from "../dom.js";
import { day, say } from "../language.js";
import { chooseKeyFile, closeKey, decrypt } from "../signing.js";
import { type Item, changed, state } from "../state.js";
import { asOf, offers, revise } from "../trust.js";
import { errorNotice } from "./findings.js";
import {
  actions,
  button,
  fileName,
  hint,
  notice,
  paragraph,
  removeButton,
  saveButton,
  working,
} from "./parts.js";
import { verdictView } from "./report.js";
import { describeSupport, offer } from "./trust.js";

function toKey(): void {
  state.tab = "sign";
  changed("key-form");
}

function envelope(item: Item): Child {
  const id = `decrypt-${item.id}`;
  if (state.key.job === "decrypt") return working(`decrypt`, closeKey);
  if (!state.key.open) return actions(button(id, say("openKeyFirst"), toKey, ""));
  return actions(
    Object.assign(
      button(id, say("decrypt"), () => decrypt(item), ""),
      { disabled: !!state.key.job },
    ),
  );
}

function unsigned(file: File): Child {
  const signed = signedAs(file);
  const same = signed.find(({ isSame }) => isSame);
  if (same) return paragraph(say("sameAsSigned"), " ", fileName(same.by.name));
  if (!signed[0]) return paragraph(say("unsigned"));
  return notice(
    "failed",
    say("notWhatWasSigned"),
    paragraph(say("differsFrom"), " ", fileName(signed[0].by.name)),
  );
}

function body(item: Item): Child[] {
  const { outcome, id } = item;
  switch (outcome.is) {
    case "waiting":
      return [hint(say("waiting"))];
    case "working":
      return [working(String(id), cancel)];
    case "verdict":
      return verdictView(item, outcome.verdict);
    case "unsigned":
      return [unsigned(item.file)];
    case "key":
      return [
        paragraph(say("isKey")),
        actions(button(`use-${id}`, say("useKey"), () => (chooseKeyFile(item.file), toKey()))),
      ];
    case "envelope":
      return [paragraph(say("isEnvelope")), envelope(item)];
    case "decrypted":
      return [
        notice("", say("decrypted"), paragraph(say("decryptedMeans"))),
        actions(saveButton(`save-${id}`, outcome.content)),
      ];
    case "support": {
      const { roots } = outcome.support;
      const offered = offers().filter((root) => roots.some((own) => own.id === root.id));
      const isFew = offered.length <= 2;
      return [
        paragraph(...describeSupport(outcome.support), " ", say("added")),
        offered.length > 0 && hint(isFew ? say("offersHint") : say("offersMany", offered.length)),
        ...(isFew ? offered.map((root) => offer(root, `item-${id}`)) : []),
      ];
    }
    case "error": {
      const again = actions(
        button(`again-${id}`, say("tryAgain"), () => checkAgain((each) => each === item)),
      );
      return [
        errorNotice(`error-${id}`, outcome.failure),
        outcome.wasEnvelope ? envelope(item) : again,
      ];
    }
  }
}

function card(item: Item): HTMLElement {
  const { id, file } = item;
  const title = element("h3", { id: `title-${id}` }, fileName(file.name));
  const head = element(
    "div",
    { className: "row" },
    title,
    removeButton(`remove-${id}`, file.name, () => removeItem(item)),
  );
  return element(
    "article",
    { id: `item-${id}`, className: `card ${item.outcome.is}` },
    head,
    ...body(item),
  );
}

/** What is in force for every file, and must not be forgotten. */
function banners(): Child[] {
  const at = asOf();
  return [
    at &&
      notice(
        "indeterminate banner",
        say("asOfBanner", day(at)),
        actions(button("present", say("usePresent"), () => revise(() => (state.day = "")))),
      ),
    state.waives &&
      notice(
        "indeterminate banner",
        say("waiveBanner"),
        actions(button("require", say("require"), () => revise(() => (state.waives = false)))),
      ),
  ];
}

export function drawFiles(): void {
  const documents = state.items.flatMap(({ outcome }) =>
    outcome.is === "verdict" ? [outcome.verdict.document] : [],
  );
  const shown = state.items.filter(
    ({ file, outcome }) => outcome.is !== "unsigned" || !documents.includes(file),
  );
  // Verdicts stay on top, whatever is added to settle them.
  const isSupport = ({ outcome }: Item): number => Number(outcome.is === "support");
  shown.sort((a, b) => isSupport(a) - isSupport(b));
  const clear =
    state.items.length > 1 && actions(button("clear", say("clear"), () => removeItem(undefined)));
  redraw("items", ...banners(), ...shown.map(card), clear);
}

/** A line for screen readers, once all is checked. */
export function summary(): string {
  if (state.items.some(({ outcome }) => ["waiting", "working"].includes(outcome.is)))
    return say("working");
  const verdicts = state.items.flatMap(({ file, outcome }) => {
    if (outcome.is === "verdict") return `${file.name}: ${say(outcome.verdict.report.verdict)}.`;
    return isLookAlike(file) ? `${file.name}: ${say("notWhatWasSigned")}.` : [];
  });
  return verdicts.join(" ");
}
