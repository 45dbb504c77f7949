// Holds the program to jkurwa on signed and enveloped messages.
// Arguments: the program, and an empty directory.
const assert = require("node:assert/strict");
const { execFileSync } = require("node:child_process");
const fs = require("node:fs");
const gost89 = require("gost89");
const jk = require("jkurwa");

const [program, directory] = process.argv.slice(2);
process.chdir(directory);
const algo = gost89.compat.algos();
const document = Buffer.from("договір\r\n\0");
fs.writeFileSync("doc", document);

/** @param {string} line @param {Buffer} [input] @returns {Buffer} */
function run(line, input) {
  return execFileSync(program, line.split(" "), { input, stdio: "pipe" });
}

/** A key and a certificate of the program's making, as jkurwa reads them. @param {string} name @param {string} curve */
function party(name, curve) {
  run(`keygen --curve ${curve} -o ${name}.key`);
  run(`make-cert --key ${name}.key --subject CN=${name} --usage sign,key-agreement -o ${name}.crt`);
  return {
    options: `--key ${name}.key --cert ${name}.crt`,
    file: `${name}.crt`,
    key: jk.Priv.from_asn1(run(`convert ${name}.key --to pkcs8 --der --explicit`)),
    certificate: jk.Certificate.from_pem(fs.readFileSync(`${name}.crt`)),
  };
}

/**
 * Two parties whose shared secret starts with at most one zero byte. jkurwa drops only the first of
 * them, where UAPKI drops all, so at m = 257 it cannot open the envelopes of one pair in 512.
 * @param {number} degree
 */
function pair(degree) {
  for (let draw = 0; ; draw++) {
    const [alice, bob] = ["alice", "bob"].map((name) => party(`${name}${degree}-${draw}`, `dstu4145-m${degree}-pb`));
    const shared = alice.key.derive(bob.key.pub());
    if (shared[0] !== 0 || shared[1] !== 0) return [alice, bob];
  }
}

for (const degree of [257, 431]) {
  const [alice, bob] = pair(degree);
  const holds = (/** @type {any} */ message) => message.verify(algo.hash, () => null, () => null);

  const ours = new jk.models.Message(run(`sign-cms ${alice.options} -o - doc`));
  assert.deepEqual(ours.content, document);
  assert.ok(holds(ours));
  const detached = new jk.models.Message(run(`sign-cms ${alice.options} --detached -o - doc`));
  for (const content of [document, Buffer.from("another")]) {
    detached.info.contentInfo.content = content;
    assert.equal(holds(detached), content === document);
  }

  const wrapped = jk.transport.decode(run(`sign-cms ${alice.options} --transport --header EDRPOU=1 -o - doc`));
  assert.deepEqual([wrapped.header, wrapped.docs[0].type], [{ EDRPOU: "1" }, "UA1_SIGN"]);
  assert.ok(holds(new jk.models.Message(wrapped.docs[0].contents)));

  const sealed = jk.transport.decode(run(`encrypt --to ${bob.file} ${alice.options} --transport --header EDRPOU=1 -o - doc`));
  assert.deepEqual(sealed.docs.map((/** @type {any} */ each) => each.type), ["CERTCRYPT", "UA1_CRYPT"]);
  const sender = jk.Certificate.from_asn1(sealed.docs[0].contents);
  assert.deepEqual(new jk.models.Message(sealed.docs[1].contents).decrypt(bob.key, algo, () => sender), document);

  // With the registry's asn1.js, jkurwa cannot write an envelope. One of its own is in the vectors.
  const signed = new jk.models.Message({ type: "signedData", data: document, cert: alice.certificate, signer: alice.key, hash: algo.hash });
  assert.deepEqual(run("verify-cms --signatures-only -o -", signed.as_transport({ EDRPOU: "1" })), document);
}
console.log("messages pass between the program and jkurwa");
