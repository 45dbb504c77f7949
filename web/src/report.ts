/** A report, for a person. */

import type { Finding, SignerReport } from "bincurve";

import { type Child, element, foreign, hint, notice, shortName } from "./dom.js";
import { moment, words } from "./language.js";
import type { Checked } from "./protocol.js";

function finding({ code, role, subject, time, detail, text }: Finding): HTMLElement {
  const { findings, roles, remedies } = words();
  const [cause, remedy] = [findings, remedies].map((table: Record<string, string | undefined>) => table[code]);
  if (!cause) return element("li", { lang: "en" }, text);
  return element(
    "li",
    {},
    role && `${roles[role]}: `,
    role ? cause : cause.charAt(0).toUpperCase() + cause.slice(1),
    time && ` (${moment(time)})`,
    subject && " — ",
    subject && foreign(shortName(subject)),
    detail && hint(words().details, ": ", element("bdi", { lang: "en" }, detail)),
    remedy && hint(remedy),
  );
}

function findingList(title: string, findings: Finding[]): Child[] {
  if (findings.length === 0) return [];
  return [element("h3", {}, title), element("ul", { className: "findings" }, ...findings.map(finding))];
}

function signerView(signer: SignerReport, title: string): HTMLElement {
  const w = words();
  const when = (time: string | null): Child => time && moment(time);
  const rows: [string, Child][] = [
    [w.name, signer.subject ? element("strong", {}, foreign(shortName(signer.subject))) : w.unknown],
    [w.rnokpp, signer.rnokpp && foreign(signer.rnokpp)],
    [w.edrpou, signer.edrpou && foreign(signer.edrpou)],
    [w.issuer, signer.issuer && foreign(shortName(signer.issuer))],
    [w.signingTime, when(signer.signing_time)],
    [w.timeStamp, when(signer.time_stamp)],
    [w.level, signer.level && (signer.level === "cms" ? "CMS" : `CAdES-${signer.level.toUpperCase()}`)],
    [w.result, w.verdicts[signer.verdict]],
  ];
  const cells = rows.filter(([, value]) => value).flatMap(([label, value]) => [element("dt", {}, label), element("dd", {}, value)]);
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
      element("ol", { className: "findings hint" }, ...names.map((name) => element("li", {}, foreign(name)))),
    ),
    ...signer.countersignatures.map((counter) => signerView(counter, w.countersigner)),
  );
}

/** `saver` is the link to the content, if there is any to give. */
export function reportView({ findings, signers, verdict }: Checked["report"], saver: Child): Child[] {
  const w = words();
  const isWaived = findings.some(({ code }) => code === "revocation-waived");
  return [
    notice(
      `verdict ${verdict}`,
      w.verdicts[verdict],
      element("p", {}, w.meanings[verdict], verdict === "passed" && isWaived && ` ${w.waived}`),
    ),
    saver,
    ...findingList(w.reasons, findings.filter(({ effect }) => effect !== "not-checked")),
    ...signers.map((signer, index) => signerView(signer, w.signer(index + 1, signers.length))),
    ...findingList(w.notChecked, findings.filter(({ effect }) => effect === "not-checked")),
  ];
}
