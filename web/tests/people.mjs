// A small authority, its people and their files.

import { writeFileSync } from "node:fs";

import { makePki } from "../../crates/bincurve-js/tests/common.mjs";

export const MARKUP = "<img src=x onerror=alert(1)>";
export const pki = makePki("dstu4145-m257-pb");

export function write(name, ...parts) {
  writeFileSync(pki.path(name), Buffer.concat(parts.map((part) => Buffer.from(part))));
}

/** Makes NAME.key and NAME.crt. */
export function person(name, commonName, ...more) {
  pki.run(`keygen --curve dstu4145-m257-pb -o ${name}.key`);
  pki.run(`make-request --key ${name}.key -o ${name}.csr --subject`, `C=UA, CN=${commonName}`);
  pki.run(
    `make-cert --key root.key --issuer root.crt --request ${name}.csr -o ${name}.crt`,
    ...more,
  );
}

export function sign(by, document, output, ...more) {
  pki.run(`sign-cms --key ${by}.key --cert ${by}.crt ${document} -o`, output, ...more);
}

export function store(name, ...files) {
  write(`${name}.pem`, ...files.map(pki.read));
  pki.run(`convert ${name}.pem --to pkcs12 --new-password-env P -o ${name}`);
}

write("contract.txt", "Договір\n");
write("other.txt", "Інший договір\n");
person("revoked", "Петро Відкликаний", "--crl-url", "http://127.0.0.1:9/ca.crl");
person("markup", MARKUP);
pki.run("make-crl --key root.key --issuer root.crt --revoke revoked.crt -o root.crl --force");
sign("sign", "contract.txt", "good.txt.p7s");
sign("sign", "contract.txt", "contract.txt.p7s", "--detached");
sign("revoked", "contract.txt", "revoked.txt.p7s");
sign("markup", "other.txt", "markup.txt.p7s");
