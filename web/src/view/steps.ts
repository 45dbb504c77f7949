/** What the person can do about an indeterminate verdict. */

import type { Finding } from "bincurve";

import { choose } from "../checking.js";
import { type Child, element } from "../dom.js";
import { type Label, say } from "../language.js";
import type { Item } from "../state.js";
import { offers } from "../trust.js";
import { facts, foreign, hint, identifier, paragraph, picker } from "./parts.js";
import { offer } from "./trust.js";

/** Ukraine's state publishes its roots and all its providers' certificates in one place. */
function isUkrainian(...names: (string | null)[]): boolean {
  return names.some((name) => /(^|, )(C=UA|serialNumber=UA-)/.test(name ?? ""));
}

function wanted(
  label: Label,
  name: string | null,
  { key_identifier: key, address, serial_number: serial }: Finding,
): Child[] {
  const isCertificate = label !== "needList";
  return [
    paragraph(say(label)),
    facts(
      [isCertificate ? "name" : "listOf", name && foreign(name)],
      ["keyIdentifier", key && identifier(key)],
      ["serialNumber", !key && serial && identifier(serial)],
      ["address", address && foreign(address)],
    ),
    address && hint(say("addressClaimed")),
  ];
}

function certificate(finding: Finding, id: string): Child[] {
  const { cause, missing, subject, issuer, key_identifier: key, role, code } = finding;
  const isRoot = cause === "untrusted-root";
  const name = missing ?? (isRoot ? subject : null);
  // With nobody to name, this only follows from a missing document or certificate.
  if (code === "no-path" && !name && !subject && !key) return [];
  const offered = offers().filter((root) =>
    key ? root.keyIdentifier === key : root.subject === name,
  );
  if (offered.length > 0)
    return [paragraph(say("rootAtHand")), ...offered.map((root) => offer(root, id))];
  const own = role?.includes("time-stamp") ? "needServer" : "needSigner";
  const label = code === "certificate-missing" ? own : isRoot ? "needRoot" : "needIssuer";
  return [
    ...wanted(label, name, finding),
    !name && issuer && facts(["issuer", foreign(issuer)]),
    paragraph(say(isUkrainian(name, subject, issuer) ? "fromState" : "fromIssuer")),
  ];
}

function step(finding: Finding, item: Item, id: string): Child[] {
  switch (finding.code) {
    case "content-missing":
    case "second-pass-needed":
      return [
        paragraph(say("needDocument")),
        picker(`${id}-document`, say("chooseDocument"), ([file]) => choose(item, file)),
      ];
    case "no-path":
    case "certificate-missing":
      return certificate(finding, id);
    case "no-revocation-data":
    case "server-unchecked":
      return [...wanted("needList", finding.issuer, finding), paragraph(say("listOrWaive"))];
    case "expired":
    case "server-lapsed":
      return [paragraph(say("tryEarlier"))];
    case "time-stamp-alone":
      return [paragraph(say("needSignature"))];
    case "change-unclear":
    case "signed-part-absent":
    case "unreadable":
    case "no-signer":
      return [paragraph(say("askSender"))];
    default:
      return [];
  }
}

export function nextSteps(findings: Finding[], item: Item): HTMLElement | false {
  // No certificate or list would make a time-stamp alone pass.
  const alone = findings.find(({ code }) => code === "time-stamp-alone");
  const open = alone ? [alone] : findings.filter(({ effect }) => effect === "indeterminate");
  const steps = open.map((finding, at) =>
    element("li", {}, ...step(finding, item, `step-${item.id}-${at}`)),
  );
  // A signer and a time-stamp server often lack the same certificate.
  const distinct = new Map(
    steps.filter((each) => each.hasChildNodes()).map((each) => [each.textContent, each]),
  );
  const list = element("ol", {}, ...distinct.values());
  return (
    distinct.size > 0 &&
    element("div", { className: "steps" }, element("h4", {}, say("nextStep")), list)
  );
}
