/** The tab that checks a signed file, with the lists of what is trusted and known. */

import { ask } from "./client.js";
import { type Child, element, find, foreign, hint, removeButton, shortName } from "./dom.js";
import { FileField } from "./file-field.js";
import { day, view, words } from "./language.js";
import { Outcome, innerName } from "./outcome.js";
import type { CertificateFacts, Entry } from "./protocol.js";
import { reportView } from "./report.js";

export function certificateView({ subject, issuer, notAfter }: CertificateFacts): Child[] {
  const by =
    subject === issuer ? [words().selfSigned] : [`${words().issuer}: `, foreign(shortName(issuer))];
  return [
    element("p", {}, foreign(shortName(subject))),
    hint(...by, ` · ${words().until} ${day(notAfter)}`),
  ];
}

function fileView({ file, kind, certificates }: Entry): Child[] {
  const title = element("p", {}, foreign(file));
  if (kind !== "certificates") return [title, hint(words().kinds[kind])];
  const list = element("ul", { className: "findings" });
  // A national bundle has hundreds, which are drawn only if someone looks.
  const ontoggle = (): void =>
    list.replaceChildren(
      ...certificates.map((each) => element("li", {}, ...certificateView(each))),
    );
  const summary = element("summary", {}, words().certificates(certificates.length));
  return [title, element("details", { ontoggle }, summary, list)];
}

/** A list that files are added to and removed from. */
function entryList(id: "roots" | "others", onChange: () => void): void {
  const entries = new Map<string, Entry>();
  const outcome = new Outcome(`${id}-outcome`);
  const field = new FileField(id, (files) => {
    void outcome.each(files, async (file) => {
      for (const entry of await ask(id === "roots" ? "addRoots" : "addOthers", [file]))
        entries.set(entry.id, entry);
      changed();
      return undefined;
    });
  });
  const item = (entry: Entry): HTMLElement => {
    const root = id === "roots" ? entry.certificates[0] : undefined;
    const remove = (): void => {
      entries.delete(entry.id);
      void ask("remove", [entry.id]);
      changed();
      field.input.focus();
    };
    const body = element("div", {}, ...(root ? certificateView(root) : fileView(entry)));
    return element(
      "li",
      {},
      body,
      removeButton(root ? shortName(root.subject) : entry.file, remove),
    );
  };
  const draw = view(() => find(`${id}-list`).replaceChildren(...[...entries.values()].map(item)));
  const changed = (): void => {
    draw();
    onChange();
  };
}

export function startCheck(): void {
  const outcome = new Outcome("check-outcome");
  // Any change of input replaces the verdict at once, so a stale one is never on show.
  const check = (): void => {
    const { file } = message;
    if (!file) return outcome.show();
    const { valueAsDate } = find("at");
    void outcome.run(file, async (onProgress) => {
      const options = [!find("waive").checked, valueAsDate ?? new Date()] as const;
      const { report, content } = await ask("check", [file, separate.file, ...options], onProgress);
      return () => [
        valueAsDate && hint(words().asOf(valueAsDate.toISOString().slice(0, 10))),
        ...reportView(report, content && outcome.saver(content, innerName(file.name))),
      ];
    });
  };
  const message: FileField = new FileField("message", check);
  const separate: FileField = new FileField("document", check);
  entryList("roots", check);
  entryList("others", check);
  for (const id of ["waive", "at"]) find(id).addEventListener("change", check);
}
