/** A verdict: on the page, and as a record to save or print. */

import type { Finding, SignerReport } from "bincurve";

import { MAX_EXTRACTED, choose, isLookAlike } from "../checking.js";
import { type Child, element, find, present } from "../dom.js";
import { language, moment, say } from "../language.js";
import { shortName } from "../names.js";
import type { Item, Verdict } from "../state.js";
import { causeOf, findingList, technical } from "./findings.js";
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
  paragraph,
  picker,
  save,
  saveButton,
} from "./parts.js";
import { nextSteps } from "./steps.js";

const FORMATS = {
  cades: "CAdES",
  xades: "XAdES",
  pades: "PAdES",
  "asic-s": "ASiC-S",
  "asic-e": "ASiC-E",
};
const LEVELS = {
  cms: "CMS",
  bes: "B (BES)",
  t: "T",
  c: "C",
  "x-long": "LT (X Long)",
  archive: "LTA",
};
const RECORD_STYLE = `body{font:15px/1.5 sans-serif;max-width:50em;margin:2em auto;overflow-wrap:anywhere}
dl{display:grid;grid-template-columns:14em 1fr}dd{margin:0}.notice{border:2px solid;padding:0 1em}
strong{display:block;margin-top:1em;font-size:1.2em}.badge{margin-left:1em}`;

const isReason = ({ effect }: Finding): boolean =>
  effect === "failed" || effect === "indeterminate";

function signer(
  report: SignerReport,
  title: string,
  verdict: Verdict,
  number?: number,
): HTMLElement {
  const whole = verdict.report;
  const text = (value: string | null): Child => value && foreign(value);
  const time = (value: string | null): Child => value && moment(value);
  const signed = whole.documents.filter(({ signers }) => number && signers.includes(number));
  const names = signed.flatMap(({ name }) => (name ? [element("div", {}, foreign(name))] : []));
  return element(
    "div",
    { className: "signer" },
    element(
      "h4",
      {},
      title,
      " ",
      whole.signers.length > 1 && badge(report.verdict, say(`${report.verdict}Short`)),
    ),
    report.verdict !== "passed" && hint(say("unconfirmed")),
    facts(
      ["name", text(report.common_name ?? report.subject) ?? say("unknown")],
      ["organization", text(report.organization)],
      ["position", text(report.title)],
      ["rnokpp", text(report.rnokpp)],
      ["edrpou", text(report.edrpou)],
      ["issuer", text(report.issuer && shortName(report.issuer))],
      ["signingTime", time(report.signing_time)],
      ["timeStamp", time(report.time_stamp)],
      ["archiveTimeStamp", time(report.archive_time_stamp)],
      [
        "format",
        whole.format &&
          [FORMATS[whole.format], report.level && LEVELS[report.level]].filter(Boolean).join(", "),
      ],
      [
        "signedDocuments",
        whole.documents.length > 1 && names.length > 0 && element("div", {}, ...names),
      ],
    ),
    ...report.countersignatures.map((each) => signer(each, say("countersigner"), verdict)),
  );
}

function signers(verdict: Verdict): HTMLElement[] {
  const all = verdict.report.kind === "time-stamp" ? [] : verdict.report.signers;
  return all.map((each, at) =>
    signer(each, all.length > 1 ? say("signerNumber", at + 1) : say("signer"), verdict, at + 1),
  );
}

function headline({ report, asOf, document, namesakes }: Verdict): HTMLElement {
  const { verdict, findings, error } = report;
  const isWaived = findings.some(({ code }) => code === "revocation-waived");
  return notice(
    `${verdict} verdict`,
    say(verdict),
    paragraph(say(`${verdict}Means`)),
    error ? paragraph(causeOf(error)) : findingList(findings.filter(isReason)),
    document && paragraph(say("withDocument"), " ", fileName(document.name)),
    ...[...namesakes.keys()]
      .filter((file) => report.valid && isLookAlike(file))
      .map((file) => paragraph(element("b", {}, say("lookAlike"), " ", fileName(file.name)))),
    verdict === "passed" && isWaived && paragraph(say("waived")),
    asOf && paragraph(say("checkedAsOf", moment(asOf))),
  );
}

function remarks({ report }: Verdict): Child[] {
  return (["note", "not-checked"] as const).flatMap((effect) => {
    const list = findingList(report.findings.filter((each) => each.effect === effect));
    return list ? [element("h4", {}, say(effect === "note" ? "notes" : "notChecked")), list] : [];
  });
}

function record({ file }: Item, verdict: Verdict): (Node | string)[] {
  const { report, digests, roots, checkedAt } = verdict;
  const ends = report.signers.map(({ path }) => path.at(-1));
  const root = ({ subject, keyIdentifier, id }: Verdict["roots"][number]): HTMLElement =>
    facts(
      ["name", foreign(subject)],
      ["keyIdentifier", keyIdentifier && identifier(keyIdentifier)],
      ["sha256", identifier(id)],
    );
  const used = roots.filter(({ subject }) => ends.includes(subject));
  return present([
    element("h1", {}, say("recordTitle")),
    facts(
      ["file", foreign(file.name)],
      ["sha256", element("code", {}, digests.file)],
      ["document", verdict.document && foreign(verdict.document.name)],
      ["sha256", digests.document && element("code", {}, digests.document)],
      ["checkedAt", moment(checkedAt)],
    ),
    headline(verdict),
    ...signers(verdict),
    element("h4", {}, say(used.length > 0 ? "anchorsUsed" : "rootsTitle")),
    ...(roots.length > 0
      ? (used.length > 0 ? used : roots).map(root)
      : [paragraph(say("noRoots"))]),
    ...remarks(verdict),
    hint(say("footer")),
  ]);
}

function saveRecord(item: Item, verdict: Verdict): void {
  const page = document.implementation.createHTMLDocument(say("recordTitle"));
  const charset = element("meta", {});
  charset.setAttribute("charset", "utf-8");
  page.documentElement.lang = language();
  page.head.prepend(charset);
  page.body.append(...record(item, verdict));
  // As an element, the style would meet this page's own policy.
  const html = page.documentElement.outerHTML.replace(
    "</head>",
    `<style>${RECORD_STYLE}</style></head>`,
  );
  save(
    new File([`<!doctype html>\n${html}`], `${item.file.name}.${say("recordName")}.html`, {
      type: "text/html",
    }),
  );
}

function printRecord(item: Item, verdict: Verdict): void {
  find("record").replaceChildren(...record(item, verdict));
  addEventListener("afterprint", () => find("record").replaceChildren(), { once: true });
  print();
}

export function verdictView(item: Item, verdict: Verdict): Child[] {
  const { report, contents } = verdict;
  const id = (name: string): string => `${name}-${item.id}`;
  const codes = [...new Set(report.findings.filter(isReason).map(({ code }) => code))].join(", ");
  const more = present([
    ...remarks(verdict),
    codes && technical(id("technical"), codes, report.reasons.join("; ")),
  ]);
  return [
    headline(verdict),
    report.verdict === "indeterminate" && nextSteps(report.findings, item),
    report.verdict === "failed" &&
      verdict.document &&
      picker(id("another"), say("anotherDocument"), ([file]) => choose(item, file)),
    ...signers(verdict),
    more.length > 0 && details(id("more"), say("more"), ...more),
    report.valid && item.file.size > MAX_EXTRACTED && hint(say("tooLongToSave")),
    actions(
      ...contents.map((file, at) => saveButton(id(`save-${at}`), file)),
      button(id("record"), say("saveRecord"), () => saveRecord(item, verdict)),
      button(id("print"), say("print"), () => printRecord(item, verdict)),
    ),
  ];
}
