"""Runs published vectors on a build of every curve: vectors.py LIBRARY.a or MODULE.wasm"""

import base64
import json
import os
import re
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from devices import CODE, Device, in_node, link, on_arm

VECTORS = Path(os.environ["BINCURVE_VECTORS"])
RAW, OK, INVALID = CODE["RAW"], CODE["OK"], CODE["INVALID_SIGNATURE"]
FUNCTIONS = """secret_key_from_bytes public_key_from_secret public_key_from_bytes
    public_key_to_bytes sign verify derive derive_cofactor dstu_public_key_from_bytes
    dstu_verify_prehashed"""

Case = dict[str, str]


def load(name: str) -> list[Case]:
    cases: list[Case] = json.loads((VECTORS / name).read_text())
    return cases


def number(digits: str, size: int = 0) -> bytes:
    """Big-endian, in at least `size` bytes."""
    value = int(digits, 16)
    return value.to_bytes(max(size, (value.bit_length() + 7) // 8), "big")


def point(curve: str, x: str, y: str) -> bytes:
    size = (int(curve[2:]) + 7) // 8
    return b"\4" + number(x, size) + number(y, size)


def cavp(name: str, each: int) -> Iterator[tuple[str, Case]]:
    """The first cases of each section on a binary curve. An emulator has no time for all."""
    text = (VECTORS / "nist-cavp" / name).read_text()
    for section, body in re.findall(r"^\[([KB]-.*)\]\n([^[]*)", text, re.M):
        for block in body.strip().split("\n\n")[:each]:
            yield section, dict(re.findall(r"^(\w+) = (.*)", block, re.M))


def rfc_6979(device: Device) -> Iterator[None]:
    for case in load("rfc6979.json"):
        curve, hash, message = case["curve"], case["hash"], case["message"].encode()
        if curve[0] != "P" and message == b"sample" and hash in ("SHA-1", "SHA-256"):
            key = device.call("secret_key_from_bytes", curve, number(case["x"]))
            own = device.call("public_key_from_secret", key)
            encoded = device.call("public_key_to_bytes", own, CODE["UNCOMPRESSED"])
            assert encoded == point(curve, case["Ux"], case["Uy"]), case
            signature = device.call("sign", key, hash, message, RAW)
            assert signature.hex() == case["r"] + case["s"], case
            der = device.call("sign", key, hash, message, CODE["DER"])
            values = [
                int.from_bytes(value, "big", signed=True) for value in elements(*elements(der))
            ]
            assert values == [int(case[half], 16) for half in "rs"], case
            device.call("verify", own, hash, message, CODE["DER"], der)
            yield


def signature_verification(device: Device) -> Iterator[None]:
    for section, case in cavp("SigVer.rsp", 4):
        curve, hash = section.split(",")
        if hash == "SHA-256":
            key = device.call("public_key_from_bytes", curve, point(curve, case["Qx"], case["Qy"]))
            size = {"K-233": 29, "K-409": 51}.get(curve, (int(curve[2:]) + 7) // 8)
            signature = number(case["R"], size) + number(case["S"], size)
            reply = device.attempt("verify", key, hash, bytes.fromhex(case["Msg"]), RAW, signature)
            assert reply.status == (OK if case["Result"][0] == "P" else INVALID), case
            yield


def key_validation(device: Device) -> Iterator[None]:
    for curve, case in cavp("PKV.rsp", 12):
        reply = device.attempt("public_key_from_bytes", curve, point(curve, case["Qx"], case["Qy"]))
        assert (reply.status == OK) == (case["Result"][0] == "P"), case
        yield


def cofactor_agreement(device: Device) -> Iterator[None]:
    for curve, case in cavp("KAS_ECC_CDH_PrimitiveTest.txt", 2):
        key = device.call("secret_key_from_bytes", curve, number(case["dIUT"]))
        encoded = point(curve, case["QCAVSx"], case["QCAVSy"])
        peer = device.call("public_key_from_bytes", curve, encoded)
        assert device.call("derive_cofactor", key, peer).hex() == case["ZIUT"], case
        yield


def elements(der: bytes) -> list[bytes]:
    """The content of each DER element."""
    if not der:
        return []
    start = 2 + max(0, der[1] - 0x80)
    end = start + (int.from_bytes(der[2:start], "big") or der[1])
    return [der[start:end], *elements(der[end:])]


def openssl_agreement(device: Device) -> Iterator[None]:
    """Alice's side on each binary curve, with the peer's point compressed and read again."""
    text = (VECTORS / "openssl/evppkey_ecdh.txt").read_text()
    armoured = re.findall(r"Key ?= ?(\S+)\n-+BEGIN.*\n([^-]*)", text)
    keys = {name: elements(elements(base64.b64decode(body))[0]) for name, body in armoured}
    pattern = r"Derive ?= ?ALICE_(\S+)\nPeerKey ?= ?(\S+)\nSharedSecret ?= ?(\w+)"
    for curve, peer_name, shared in re.findall(pattern, text):
        if not curve.startswith("secp"):
            scalar = elements(elements(keys["ALICE_" + curve][2])[0])[1]
            key = device.call("secret_key_from_bytes", curve, scalar)
            peer = device.call("public_key_from_bytes", curve, keys[peer_name][1][1:])
            short = device.call("public_key_to_bytes", peer, CODE["COMPRESSED"])
            peer = device.call("public_key_from_bytes", curve, short)
            assert device.call("derive", key, peer).hex() == shared.lower(), curve
            yield


def dstu_certificates(device: Device) -> Iterator[None]:
    cases = {case["file"]: case for case in load("dstu4145/certs.json")}
    for case in cases.values():
        issuer, order = cases[case["issuer"]], CODE["LITTLE_ENDIAN"]
        encoded = bytes.fromhex(issuer["public_key_bytes"])
        key = device.call("dstu_public_key_from_bytes", issuer["curve"], order, encoded)
        raw = b"".join(number(case[half], len(encoded))[::-1] for half in "rs")
        digest = bytes.fromhex(case["tbs_digest_bytes"])
        device.call("dstu_verify_prehashed", key, "gost34311", digest, RAW, order, raw)
        yield


def main(build: Path, work: Path) -> None:
    if build.suffix == ".wasm":
        device = in_node(build)
    else:
        link(build, FUNCTIONS.split(), work / "program", serve=True)
        device = on_arm(work / "program")
    for check, expected in [
        (rfc_6979, 20),
        (signature_verification, 40),
        (key_validation, 120),
        (cofactor_agreement, 20),
        (openssl_agreement, 44),
        (dstu_certificates, 6),
    ]:
        count = len(list(check(device)))
        assert count == expected, f"{check.__name__} had {count} cases"
        print(f"{build.name}: {check.__name__}: {count} cases passed")


if __name__ == "__main__":
    with TemporaryDirectory() as directory:
        main(Path(sys.argv[1]), Path(directory))
