"""Measures a Cortex-M4 build, and holds it to ceilings.json: figures.py LIBRARY.a FEATURES

Every result is checked against a published one. Each function that takes a secret runs on several,
and must execute the same instructions for all of them.
"""

import hashlib
import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from devices import CODE, HERE, TOOL, Argument, Cost, Traced, link, symbols_of
from vectors import RAW, VECTORS, cavp, load, number, point

COMPRESSED = CODE["COMPRESSED"]
KEYS = "public_key_from_bytes public_key_from_secret secret_key_generate secret_key_from_bytes"
PLAIN = {
    "verifying": "public_key_from_bytes verify",
    "keys, ECDSA and ECDH": f"{KEYS} sign verify derive",
}
ZIGBEE = {
    "key establishment": f"{KEYS} public_key_to_bytes zigbee_establish zigbee_tag zigbee_confirm"
}
h = bytes.fromhex

Figures = Iterator[tuple[str, int]]


def secrets(size: int) -> list[bytes]:
    """Scalars of this many bytes, all below n: the least, a dense one and an ordinary one."""
    tails = [bytes(size - 2) + b"\1", b"\xff" * (size - 1), hashlib.shake_128().digest(size - 1)]
    return [b"\0" + tail for tail in tails]


def same_trace(device: Traced, name: str, calls: list[list[Argument]]) -> list[bytes]:
    made = [device.call(name, *arguments) for arguments in calls]
    costs = [cost for _, cost in device.costs[-len(calls) :]]
    assert len(set(made)) == len(calls), f"{name} ignored its secret"
    counts = [cost.instructions for cost in costs]
    assert len({cost.trace for cost in costs}) == 1, f"{name} depends on a secret: {counts}"
    print(f"same trace for {len(calls)} secrets: {name}")
    return made


def make_keys(device: Traced, curve: str, size: int) -> list[bytes]:
    refused = device.attempt("secret_key_generate", curve, None)
    assert refused.status == CODE["NULL_POINTER"]
    assert device.attempt("secret_key_from_bytes", "K-233", b"\1").status == CODE["UNKNOWN_CURVE"]
    same_trace(device, "secret_key_generate", [[curve, s] for s in secrets(size + 16)[::2]])
    return same_trace(device, "secret_key_from_bytes", [[curve, s] for s in secrets(size)])


def cost_of(device: Traced, *names: str) -> Figures:
    costs = dict(device.costs)
    for name in names:
        yield f"instructions for {name}", costs[name].instructions
        yield f"stack for {name}", costs[name].stack


def plain(device: Traced) -> Figures:
    keys = make_keys(device, "K-283", 36)
    yield from cost_of(device, "secret_key_generate", "secret_key_from_bytes")

    wanted = {"curve": "K-283", "hash": "SHA-256", "message": "sample"}.items()
    case = next(case for case in load("rfc6979.json") if wanted <= case.items())
    keys[2] = device.call("secret_key_from_bytes", "K-283", number(case["x"]))
    signatures = same_trace(device, "sign", [[key, "sha256", b"sample", RAW] for key in keys])
    assert signatures[2].hex() == case["r"] + case["s"]
    own = device.call("public_key_from_secret", keys[2])
    refused = device.attempt("verify", own, "sha256", b"sample", RAW, signatures[0])
    assert refused.status == CODE["INVALID_SIGNATURE"]
    # Verification branches on its verdict, so here the traces must be seen to differ.
    device.call("verify", own, "sha256", b"sample", RAW, signatures[2])
    assert device.costs[-1][1].trace != device.costs[-2][1].trace
    yield from cost_of(device, "sign", "verify")

    case = next(c for name, c in cavp("KAS_ECC_CDH_PrimitiveTest.txt", 1) if name == "K-283")
    device.call("public_key_from_bytes", "K-283", h(zigbee_case("sect283k1")["QeU"]))
    yield from cost_of(device, "public_key_from_bytes")
    peer = device.call("public_key_from_bytes", "K-283", point("K-283", case["QCAVSx"], case["QCAVSy"]))
    # The vector includes the cofactor, 4. So four times its scalar gives the same point.
    curves = json.loads((VECTORS / "../curves/binary.json").read_text())["curves"]
    n = next(int(curve["n"], 16) for curve in curves if curve["name"] == "sect283k1")
    scalar = number(f"{4 * int(case['dIUT'], 16) % n:x}")
    keys[2] = device.call("secret_key_from_bytes", "K-283", scalar)
    assert same_trace(device, "derive", [[key, peer] for key in keys])[2].hex() == case["ZIUT"]
    yield from cost_of(device, "derive")


def zigbee_case(curve: str) -> dict[str, str]:
    """The example of the Smart Energy specification, in which U is the initiator."""
    tags = json.loads((VECTORS / "zigbee-cbke.json").read_text())["cbke"]
    rows = [row for row in load("ecmqv.json") + tags if row["curve"] == curve]
    case = {name: value for row in rows for name, value in row.items()}
    responder, initiator = (row for row in load("ecqv-zigbee.json") if row["curve"] == curve)
    return case | initiator | {"peer_certificate": responder["certificate"]}


def zigbee(device: Traced, curve: str) -> Figures:
    case = zigbee_case(curve)
    ephemeral = h(case["deU"])
    others = make_keys(device, curve, len(ephemeral))
    ca = device.call("public_key_from_bytes", curve, h(case["ca_public_key"]))
    key = device.call("secret_key_from_bytes", curve, h(case["private_key"]))

    # From here on, what a device does for each new link key.
    start = len(device.costs)
    ours = device.call("secret_key_generate", curve, bytes(16) + ephemeral)
    sent = device.call("public_key_to_bytes", device.call("public_key_from_secret", ours), COMPRESSED)
    theirs = device.call("public_key_from_bytes", curve, h(case["QeV"]))

    def arguments(ours: bytes) -> list[Argument]:
        own, peer = h(case["certificate"]), h(case["peer_certificate"])
        return [CODE["INITIATOR"], ca, own, key, ours, peer, theirs]

    agreement = device.call("zigbee_establish", *arguments(ours))
    tag = device.call("zigbee_tag", agreement)
    link_key = device.call("zigbee_confirm", agreement, h(case["MACV"]))
    assert [sent.hex(), tag.hex(), link_key.hex()] == [case[k] for k in ("QeU", "MACU", "KeyData")]
    whole: list[Cost] = [cost for _, cost in device.costs[start:]]
    yield from cost_of(device, "secret_key_generate", "public_key_from_bytes", "zigbee_establish")
    yield "instructions for key establishment", sum(cost.instructions for cost in whole)
    yield "stack for key establishment", max(cost.stack for cost in whole)
    same_trace(device, "zigbee_establish", [arguments(ours), arguments(others[0])])


def flash(library: Path, functions: str, work: Path) -> int:
    link(library, functions.split(), work / "part")
    # Despite its name, rust_begin_unwind is the trap in lib.rs.
    pattern = re.compile("fmt::|_Unwind|aeabi_unwind|personality")
    unwanted = [name for name in symbols_of(work / "part") if pattern.search(name)]
    assert not unwanted, f"formatting or unwinding code is linked: {unwanted}"
    sizes = subprocess.check_output([TOOL + "size", work / "part"], text=True).splitlines()[1]
    text, data, zeroed = map(int, sizes.split()[:3])
    assert data + zeroed == 0, "the library has static RAM"
    return text


def measure(library: Path, features: list[str], work: Path) -> Figures:
    parts = ZIGBEE if "zigbee" in features else PLAIN
    for name, functions in parts.items():
        yield f"flash for {name}", flash(library, functions, work)
    link(library, " ".join(parts.values()).split(), work / "program", serve=True)
    device = Traced(work / "program")
    if "zigbee" in features:
        yield from zigbee(device, "sect163k1" if "k163" in features else "sect283k1")
    else:
        yield from plain(device)


def main(library: Path, features: str) -> None:
    """A build that ceilings.json does not list is only measured."""
    ceilings = json.loads((HERE / "ceilings.json").read_text()).get(features)
    print(f"-- {features}")
    over = []
    with TemporaryDirectory() as work:
        for name, value in measure(library, features.split(), Path(work)):
            print(f"{name}: {value:,}")
            if ceilings is not None and value > ceilings[name]:
                over.append(f"{name} is over its ceiling of {ceilings[name]:,}")
    if over:
        sys.exit("\n".join(over))


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2])
