/** The key, and signing with it. */

import { type Child, element, find, redraw } from "../dom.js";
import { day, say } from "../language.js";
import type { Identity } from "../protocol.js";
import {
  addCertificates,
  chooseUnsigned,
  closeKey,
  earlier,
  forms,
  sign,
  signer,
} from "../signing.js";
import { type Blame, changed, state } from "../state.js";
import { errorNotice } from "./findings.js";
import {
  actions,
  badge,
  button,
  fileName,
  foreign,
  hint,
  identifier,
  notice,
  paragraph,
  picker,
  saveButton,
  working,
} from "./parts.js";

const { key, signing } = state;

function radio(
  name: string,
  value: string,
  properties: Partial<HTMLInputElement>,
  ...label: Child[]
): HTMLElement {
  const input = element("input", {
    type: "radio",
    name,
    value,
    id: `${name}-${value}`,
    ...properties,
  });
  return element("label", { className: "option" }, input, element("span", {}, ...label));
}

const line = (...children: Child[]): HTMLElement =>
  element("span", { className: "hint line" }, ...children);

function identity({
  id,
  entry,
  alias,
  certificate,
  standing,
  keyIdentifier,
}: Identity): HTMLElement {
  const tone =
    { good: "passed", agreement: "", none: "indeterminate" }[standing as string] ?? "failed";
  const onchange = (): void => {
    [key.identity, signing.result] = [id, undefined];
    changed();
  };
  return radio(
    "identity",
    id,
    { checked: key.identity === id, disabled: standing !== "good" || !!key.job, onchange },
    element("b", {}, certificate ? foreign(certificate.name) : say("keyNumber", entry)),
    " ",
    badge(tone, say(`${standing}Standing`)),
    line(
      alias && foreign(alias),
      alias && " · ",
      certificate && `${day(certificate.notBefore)} – ${day(certificate.notAfter)} · `,
      identifier(keyIdentifier.slice(0, 16)),
    ),
  );
}

function blamed(id: string, error: Blame | undefined): Child {
  return error && errorNotice(id, error.failure, error.name);
}

function drawKey(): void {
  const { open, file, job } = key;
  find("key-form").hidden = !!open;
  find("key-password-box").hidden = !key.asksKeyPassword;
  find("open").disabled = !file || !!job;
  redraw("key-name", file ? fileName(file.name) : say("keyFileHint"));
  const lacksCertificate = open?.identities.every(({ standing }) => standing !== "good");
  redraw(
    "key-state",
    open && file && paragraph(fileName(file.name)),
    open &&
      element(
        "fieldset",
        { id: "identities" },
        element("legend", {}, say("whoSigns")),
        ...open.identities.map(identity),
      ),
    lacksCertificate && hint(say("certificatesHint")),
    !!open?.unusable && hint(say("unusableKeys", open.unusable)),
    open?.isUnchecked && hint(say("noIntegrity")),
    (job === "open" || job === "certificates") && working("key", closeKey),
    blamed("key-error", key.error),
    open &&
      actions(
        !job && picker("certificates", say("addCertificates"), addCertificates, true),
        button("close", say("close"), closeKey),
      ),
  );
}

function choices(): Child {
  const signed = earlier();
  if (signed) {
    const lacksDocument = signed.isDetached && signing.files.length === 1;
    return notice(
      "",
      say("alreadySigned"),
      paragraph(say(lacksDocument ? "addNeedsDocument" : "addsSignature")),
    );
  }
  const options = forms().map((form) => {
    const onchange = (): void => {
      Object.assign(signing, { form, result: undefined, error: undefined });
      changed();
    };
    return radio(
      "form",
      form,
      { checked: signing.form === form, disabled: !!key.job, onchange },
      say(form),
      line(say(`${form}Hint`)),
    );
  });
  return element("fieldset", {}, element("legend", {}, say("format")), ...options);
}

function result(): Child {
  if (!signing.result) return false;
  const { file, by, form, beside } = signing.result;
  const made = notice(
    "passed",
    say(form === "added" ? "signatureAdded" : "signed"),
    paragraph(say("signedBy"), " ", element("b", {}, foreign(by.name))),
    paragraph(
      say(beside ? "sendBoth" : "sendOne"),
      " ",
      fileName(file.name),
      beside && ", ",
      beside && fileName(beside),
    ),
    hint(say("noTimeStamp")),
    actions(saveButton("save-signed", file)),
  );
  return Object.assign(made, { id: "sign-result" });
}

export function drawSigning(): void {
  drawKey();
  const { files, isReading } = signing;
  const names = files.map(({ file }) =>
    element("span", { className: "line" }, fileName(file.name)),
  );
  redraw("unsigned-name", ...(files.length > 0 ? names : [say("unsignedHint")]));
  find("unsigned").disabled = key.job === "sign";
  const isWhole = files.length > 0 && !isReading && !(earlier()?.isDetached && files.length === 1);
  const name = signer()?.certificate?.name;
  const act = button("sign", name ? say("signAs", name) : say("sign"), sign, "");
  redraw(
    "sign-state",
    isReading ? working("read", () => void chooseUnsigned([])) : files.length > 0 && choices(),
    key.job === "sign"
      ? working("sign", closeKey)
      : actions(Object.assign(act, { disabled: !isWhole || !name || !!key.job })),
    key.job === "sign" && hint(say("cancelCloses")),
    !name && hint(say(key.open ? "chooseSigner" : "openKeyFirst"), "."),
    blamed("sign-error", signing.error),
    result(),
  );
}
