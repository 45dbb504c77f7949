/** The roots, the other certificates and lists, and the options. */

import { type Child, element, find, redraw } from "../dom.js";
import { day, say } from "../language.js";
import type { CertificateFacts, Support } from "../protocol.js";
import { state } from "../state.js";
import { offers, remove, trustRoot } from "../trust.js";
import {
  actions,
  badge,
  button,
  details,
  facts,
  fileName,
  foreign,
  hint,
  identifier,
  notice,
  removeButton,
} from "./parts.js";

/** Enough to tell two roots of one name apart. */
function describeRoot(root: CertificateFacts, place: string): HTMLElement {
  const { name, subject, keyIdentifier, notBefore, notAfter, id } = root;
  const dates = `${day(notBefore)} – ${day(notAfter)}`;
  return element(
    "div",
    {},
    element(
      "p",
      {},
      element("b", {}, foreign(name)),
      " ",
      notAfter < new Date() && badge("failed", say("expired")),
    ),
    hint(dates, keyIdentifier && " · ", keyIdentifier && identifier(keyIdentifier.slice(0, 16))),
    details(
      `${place}-${id}`,
      say("fingerprint"),
      facts(
        ["name", foreign(subject)],
        ["keyIdentifier", keyIdentifier && identifier(keyIdentifier)],
        ["sha256", identifier(id)],
      ),
    ),
  );
}

/** A root that is at hand, and is not trusted until the person says so. */
export function offer(root: CertificateFacts, place: string): HTMLElement {
  const act = button(
    `${place}-trust-${root.id}`,
    say("trustRoot"),
    () => trustRoot(root),
    "plain trust",
  );
  act.ariaLabel = `${say("trustRoot")}: ${root.name}`;
  return element("div", { className: "offer" }, describeRoot(root, place), act);
}

export function describeSupport({ kind, about, count, nextUpdate }: Support): Child[] {
  const what = kind === "certificates" && count > 1 ? say("bundle", count) : say(kind);
  const isStale = nextUpdate !== null && new Date(nextUpdate) < new Date();
  return [
    what,
    about && ": ",
    about && foreign(about),
    nextUpdate && ` (${say(isStale ? "staleSince" : "until", day(nextUpdate))})`,
    ".",
  ];
}

function list<T extends { id: string; name: string; isBuiltIn?: boolean }>(
  which: "roots" | "others",
  all: T[],
  describe: (each: T) => HTMLElement,
): Child[] {
  const row = (each: T): HTMLElement => {
    const removal = removeButton(`remove-${which}-${each.id}`, each.name, () =>
      remove(which, each.id),
    );
    return element(
      "li",
      { className: "row" },
      describe(each),
      each.isBuiltIn ? badge("", say("builtIn")) : removal,
    );
  };
  const own = all.filter((each) => !each.isBuiltIn);
  return [
    all.length > 0 && element("ul", { className: "items" }, ...all.map(row)),
    own.length > 1 && actions(button(`remove-${which}`, say("removeAll"), () => remove(which))),
  ];
}

export function drawTrust(): void {
  const offered = offers();
  redraw(
    "roots",
    state.roots.length === 0 && hint(say("noRoots"), " ", say("rootsHint")),
    ...list("roots", state.roots, (root) => describeRoot(root, "root")),
    offered.length > 0 &&
      details(
        "offers",
        say("offers", offered.length),
        hint(say("offersHint")),
        ...offered.map((root) => offer(root, "offer")),
      ),
  );
  const support = (each: Support): HTMLElement =>
    element("div", {}, element("p", {}, fileName(each.name)), hint(...describeSupport(each)));
  redraw(
    "others",
    state.others.length === 0 && hint(say("othersHint")),
    ...list("others", state.others, support),
  );
  redraw("storage", state.storageFailed && notice("failed", say("storageFailed")));
  find("remember").checked = state.remembers;
  find("waive").checked = state.waives;
  if (find("at").value !== state.day) find("at").value = state.day;
}
