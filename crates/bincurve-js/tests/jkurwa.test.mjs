// Messages go both ways with jkurwa, which BINCURVE_JKURWA says where to find.

import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";

import init, { SecretKey, Trust, encrypt, signCms } from "bincurve";

import { makePki } from "./common.mjs";

const folder = process.env.BINCURVE_JKURWA;
if (!folder && process.env.CI) throw new Error("BINCURVE_JKURWA is not set");

test(
  "messages go both ways with jkurwa",
  { skip: !folder && "BINCURVE_JKURWA is not set" },
  async () => {
    await init();
    const require = createRequire(join(folder, "package.json"));
    const [{ Certificate, Priv, models }, algo] = [
      require("jkurwa"),
      require("gost89").compat.algos(),
    ];
    const [pki, data] = [makePki("dstu4145-m257-pb"), Buffer.from("договір\r\n\0")];
    const [signer, receiver] = ["sign", "agree"].map((name) => ({
      ours: SecretKey.load(pki.read(`${name}.key`)),
      file: pki.read(`${name}.crt`),
      key: Priv.from_asn1(pki.run(`convert ${name}.key --to pkcs8 --der --explicit`)),
      cert: Certificate.from_pem(Buffer.from(pki.read(`${name}.crt`))),
    }));

    const ours = new models.Message(Buffer.from(await signCms(data, signer.ours, [signer.file])));
    const holds = () =>
      ours.verify(
        algo.hash,
        () => null,
        () => null,
      );
    assert.ok(holds() && data.equals(ours.content));
    ours.info.contentInfo.content = Buffer.from("another");
    assert.ok(!holds());

    const theirs = new models.Message({
      type: "signedData",
      data,
      cert: signer.cert,
      signer: signer.key,
      hash: algo.hash,
    });
    const report = await new Trust([pki.read("root.crt")], { revocation: false }).verifyCms(
      theirs.as_asn1(),
    );
    assert.ok(report.verdict === "passed" && data.equals(report.content));

    const sealed = encrypt(data, [receiver.file], {
      key: receiver.ours,
      certificates: [receiver.file],
    });
    assert.deepEqual(
      new models.Message(Buffer.from(sealed)).decrypt(receiver.key, algo, () => receiver.cert),
      data,
    );
    // With the registry's asn1.js, jkurwa cannot write an envelope. One of its own is in the vectors.
  },
);
