/** A report, for a person. */

import type { Finding, SignerReport } from "bincurve";

import { type Child, element, foreign, hint, notice, shortName } from "./dom.js";
import { moment, words } from "./language.js";
import type { Checked } from "./protocol.js";

type Table = Record<string, string | undefined>;

function finding({ code, role, subject, time, text }: Finding): HTMLElement {
  const { findings, roles } = words();
  const cause = (findings as Table)[code];
  if (!cause) return element("li", { lang: "en" }, text);
  return element(
    "li",
    {},
    role && `${(roles as Table)[role] ?? role}: `,
    role ? cause : cause.charAt(0).toUpperCase() + cause.slice(1),
    time && ` (${moment(time)})`,
    subject && " — ",
    subject && foreign(shortName(subject)),
  );
}

function findingList(title: string, findings: Finding[]): Child[] {
  if (findings.length === 0) return [];
  const remedies = new Set(findings.map(({ code }) => (words().remedies as Table)[code]));
  // The library's own sentences have particulars, such as an OID, that have no translation.
  const originals = findings
    .filter(({ detail }) => detail)
    .map(({ text }) => element("li", {}, text));
  return [
    element("h3", {}, title),
    element("ul", { className: "findings" }, ...findings.map(finding)),
    ...[...remedies].map((remedy) => remedy && element("p", {}, remedy)),
    originals.length > 0 &&
      element(
        "details",
        {},
        element("summary", {}, words().details),
        element("ul", { className: "findings hint", lang: "en" }, ...originals),
      ),
  ];
}

const LEVELS = {
  cms: "CMS",
  bes: "CAdES-BES",
  t: "CAdES-T",
  c: "CAdES-C",
  "x-long": "CAdES-X Long",
  archive: "CAdES-A",
};

function signerView(signer: SignerReport, title: string): HTMLElement {
  const w = words();
  const when = (time: string | null): Child => time && moment(time);
  const rows: [string, Child][] = [
    [
      w.name,
      signer.subject ? element("strong", {}, foreign(shortName(signer.subject))) : w.unknown,
    ],
    [w.rnokpp, signer.rnokpp && foreign(signer.rnokpp)],
    [w.edrpou, signer.edrpou && foreign(signer.edrpou)],
    [w.issuer, signer.issuer && foreign(shortName(signer.issuer))],
    [w.signingTime, when(signer.signing_time)],
    [w.timeStamp, when(signer.time_stamp)],
    [w.level, signer.level && LEVELS[signer.level]],
    [w.result, w.verdicts[signer.verdict]],
  ];
  const cells = rows
    .filter(([, value]) => value)
    .flatMap(([label, value]) => [element("dt", {}, label), element("dd", {}, value)]);
  const names = signer.path.length > 0 ? signer.path : [signer.subject ?? w.unknown];
  return element(
    "div",
    { className: "signer" },
    element("h3", {}, title),
    signer.verdict !== "passed" && hint(w.unconfirmed),
    element("dl", {}, ...cells),
    element(
      "details",
      {},
      element("summary", {}, w.fullNames),
      element(
        "ol",
        { className: "findings hint" },
        ...names.map((name) => element("li", {}, foreign(name))),
      ),
    ),
    ...signer.countersignatures.map((counter) => signerView(counter, w.countersigner)),
  );
}

/** `saver` is the link to the content, if there is any to give. */
export function reportView(
  { findings, signers, verdict }: Checked["report"],
  saver: Child,
): Child[] {
  const w = words();
  const isWaived = findings.some(({ code }) => code === "revocation-waived");
  return [
    notice(
      `verdict ${verdict}`,
      w.verdicts[verdict],
      element("p", {}, w.meanings[verdict], verdict === "passed" && isWaived && ` ${w.waived}`),
    ),
    saver,
    ...findingList(
      w.reasons,
      findings.filter(({ effect }) => effect !== "not-checked"),
    ),
    ...signers.map((signer, index) => signerView(signer, w.signer(index + 1, signers.length))),
    ...findingList(
      w.notChecked,
      findings.filter(({ effect }) => effect === "not-checked"),
    ),
  ];
}
