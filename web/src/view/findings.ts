/** Findings and errors in the person's language, made from the library's codes and fields. */

import type { Finding } from "bincurve";

import { type Child, element } from "../dom.js";
import { language, moment, pick, say } from "../language.js";
import { shortName } from "../names.js";
import type { Failure } from "../protocol.js";
import { CAUSES, ERRORS, FINDINGS, REASONS, ROLES, type Table } from "../text/codes.js";
import { details, fileName, foreign, hint, notice, paragraph } from "./parts.js";

function textOf(table: Table, code: string | null): string | undefined {
  const pair = table[code ?? ""];
  return pair && pick(pair);
}

function sentence(finding: Finding): Child[] {
  const { code, role, subject, time, cause, detail } = finding;
  const text = textOf(FINDINGS, code) ?? code;
  const why = textOf(CAUSES, cause) ?? (code === "revoked" && textOf(REASONS, detail));
  // Of these the detail is the name of a file or a part.
  const part = ["file-not-signed", "signed-part-absent"].includes(code) && detail;
  const name = part || (subject && shortName(subject));
  const about = [textOf(ROLES, role), name && foreign(name)].filter(Boolean) as Child[];
  return [
    ...about.flatMap((each) => [each, ": "]),
    about.length > 0 ? text : text.charAt(0).toUpperCase() + text.slice(1),
    time && ` (${moment(time)})`,
    why && `: ${why}`,
    ".",
  ];
}

export function findingList(findings: readonly Finding[]): HTMLElement | false {
  const items = findings.map((finding) => element("li", {}, ...sentence(finding)));
  const distinct = new Map(items.map((item) => [item.textContent, item]));
  return items.length > 0 && element("ul", { className: "findings" }, ...distinct.values());
}

/** The cause of an error, and its place in the file. */
export function causeOf({ code, position }: Failure): string {
  const text = textOf(ERRORS, code) ?? textOf(ERRORS, "unexpected");
  return `${text}${position ? ` ${say("atByte", position)}` : ""}.`;
}

/** What to pass on to someone who can help. The library's own words are English. */
export function technical(id: string, code: string, message: string): HTMLElement {
  const words = language() === "en" && message && hint(foreign(message));
  return details(id, say("details"), hint(say("code"), " ", element("code", {}, code)), words);
}

/** An error, with the name of the file that it is about. */
export function errorNotice(id: string, failure: Failure, name?: string): HTMLElement {
  const isCancelled = failure.code === "cancelled";
  const made = notice(
    isCancelled ? "" : "failed",
    causeOf(failure),
    name && paragraph(fileName(name)),
    findingList(failure.findings ?? []),
    !isCancelled && technical(`${id}-details`, failure.code, failure.message),
  );
  return Object.assign(made, { id });
}
