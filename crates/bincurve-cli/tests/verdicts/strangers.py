"""Adding a stranger's unsigned data to a message that did not pass never makes it pass.

Usage: strangers.py PROGRAM. The messages are those of the other cases. The stranger copies names,
serial numbers and key identifiers, and makes up keys under which wrong signatures hold.
"""

import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from unittest import mock

import relatives
import verdict_cases as vc
from relatives import members
from verdict_cases import Cert, seq

SEED, ROUNDS = 27, 4
DATES = "2021-01-01", "2024-06-02", "2026-06-01T11:59:00"
certificates: dict[bytes, Any] = {}


def make_cases() -> None:
    """Makes the cases, and keeps each of their certificates."""
    make = Cert.__init__

    def remember(self: Any, *arguments: Any, **options: Any) -> None:
        make(self, *arguments, **options)
        self.is_spoilt, certificates[self.der] = options.get("spoil", False), self

    with mock.patch.object(Cert, "__init__", remember):
        for cases in vc.cades, vc.time_stamps, relatives.stamps, relatives.archives, wrong_tokens:
            cases()


def key_that_signed(data: bytes, signature: bytes) -> Any:
    """A key under which the signature holds over `data`, whoever made it and over whatever."""
    s = int.from_bytes(members(signature)[1][2:], "big")
    key = vc.Key()
    key.d = (s * vc.NONCE - int.from_bytes(vc.digest(data), "big")) * pow(vc.R, -1, vc.N) % vc.N
    key.point = b"\4" + b"".join(c.to_bytes(36, "big") for c in vc.times_g(key.d))
    key.spki = seq(members(key.spki)[0], vc.tlv(3, b"\0", key.point))
    return key


class Stranger:
    """Has a double of each certificate in a message, and of each above those."""

    def __init__(self, message: bytes, rng: random.Random) -> None:
        self.rng = rng
        self.real = [cert for der, cert in certificates.items() if der in message]
        self.doubles: dict[bytes, Any] = {}

    def double(self, cert: Any) -> Any:
        if cert.der not in self.doubles:
            parent = cert.parent and self.double(cert.parent)
            key = self.rng.choice([cert.key, vc.Key(), vc.Key()]) if cert.parent else vc.Key()
            forged = [each for each in self.real if each.parent is cert and each.is_spoilt]
            if forged:
                tbs, _, bits = members(forged[0].der)
                key = key_that_signed(tbs, bits[3:])
            elif key is cert.key:
                # The stranger has the public key alone.
                key = vc.Key()
                key.spki = cert.key.spki
            elif self.rng.random() < 0.2:
                key.spki = seq(seq(vc.oid("1.3.101.112")), vc.tlv(3, bytes(33)))
            self.doubles[cert.der] = Cert(
                parent,
                cert.name,
                vc.purposes(8, 9, 4, critical=True),
                ca=True,
                ku=vc.usage(0, 5, 6),
                key=key,
                serial=cert.serial,
                ski=cert.ski,
                start="2010-01-01",
            )
        return self.doubles[cert.der]

    def anyone(self) -> Any:
        return self.double(self.rng.choice([vc.ROOT, *self.real]))

    def data(self) -> bytes:
        about, when = self.rng.choice(self.real), self.rng.choice(DATES)
        signer = self.double(about.parent or about)
        if self.rng.random() < 0.5:
            entries = [vc.entry(about, vc.REMOVE, when)] * self.rng.randrange(2)
            base = self.rng.choice([None, 1])
            return bytes(signer.crl(*entries, this=when, next="2030-01-01", number=99, base=base))
        signer = self.rng.choice([signer, self.anyone()])
        basic = vc.answer(
            signer, about, produced=when, next="2030-01-01", issuer=about.parent or about
        )
        return bytes(vc.ctx(1, vc.oid("1.3.6.1.5.5.7.16.2"), vc.wrap(basic)))

    def add_to(self, message: bytes) -> bytes:
        kind, body = members(message)
        version, hashes, content, *optional, signers = members(members(body)[0])
        certs, crls = (
            [x for f in optional if f[0] == tag for x in members(f)] for tag in b"\xa0\xa1"
        )
        crls = [self.data() for _ in range(self.rng.randrange(5))] + crls
        infos = []
        for info in members(signers):
            fields = members(info)
            unsigned = members(fields.pop()) if fields[-1][0] == 0xA1 else []
            for _ in range(self.rng.choice([0, 0, 1, 2, 17])):
                token = vc.token(self.anyone(), fields[-1][2:], self.rng.choice(DATES))
                unsigned.insert(0, vc.attribute("16.2.14", token))
            infos.append(seq(*fields, vc.tlv(0xA1, *unsigned) * bool(unsigned)))
        for cert in self.real:
            # Many namesakes might crowd the real one out.
            for _ in range(self.rng.choice([0, 1, 1, 9])):
                self.doubles.pop(cert.der, None)
                certs.insert(0, self.double(cert).der)
        certs = [each.der for each in self.doubles.values()] + certs
        parts = vc.ctx(0, *certs), vc.ctx(1, *crls) * bool(crls), vc.tlv(0x31, *infos)
        return bytes(seq(kind, vc.ctx(0, seq(version, hashes, content, *parts))))


def wrong_tokens() -> None:
    """A good signer with a wrong token, which would pass if that token were only set aside."""
    ca = vc.ROOT.sub()
    ee, tsa = ca.ee(), relatives.server(ca)
    for name, stamp in [
        ("spoilt", vc.stamp(tsa, spoil=True)),
        ("unbound", vc.stamp(tsa, bind=b"", spoil=True)),
        ("user", vc.stamp(ca.ee())),
        ("forged-server", vc.stamp(relatives.server(ca, spoil=True))),
        ("forged-ca", vc.stamp(relatives.server(vc.ROOT.sub(spoil=True)))),
        ("expired-ca", vc.stamp(relatives.server(vc.ROOT.sub(end="2021-01-01")))),
    ]:
        der = vc.message([vc.signer(ee, unsigned=stamp)], [ee, ca])
        for _ in range(4):
            vc.document(f"token.{name}", "", vc.FAILED, der, ee.lists())


def verdicts(program: str, case: Any, rng: random.Random) -> Iterator[str]:
    """That of the case, and then of the message with each addition."""
    message = case.files["doc.p7s"]
    with tempfile.TemporaryDirectory() as folder:
        for n in range(1 + ROUNDS):
            altered = Stranger(message, rng).add_to(message) if n else message
            for name, data in {**case.files, "doc.p7s": altered}.items():
                Path(folder, name).write_bytes(data)
            command = [program, *case.arguments, "--json"]
            result = subprocess.run(command, cwd=folder, capture_output=True, timeout=60)
            report = json.loads(result.stdout)
            assert report["signers"], f"{case.id}: the message cannot be read"
            yield report["verdict"]


def main(program: str) -> bool:
    make_cases()
    rng, tally = random.Random(SEED), Counter[tuple[str, str]]()
    for case in vc.CASES:
        is_der = case.files["doc.p7s"][0] == 0x30 and case.id != "ts.token-as-signature"
        if case.right != vc.PASSED and is_der:
            before, *after = verdicts(program, case, rng)
            tally.update((before, each) for each in after)
            if "passed" in after:
                print(f"{case.id}: {before}, and then {after}")
    print(", ".join(f"{count} {a} to {b}" for (a, b), count in sorted(tally.items())))
    return tally["failed", "failed"] < 100 or any("passed" in pair for pair in tally)


if __name__ == "__main__":
    sys.exit(main(str(Path(sys.argv[1]).resolve())))
