"""Measures a Cortex-M4 build, and holds it to ceilings.json: figures.py LIBRARY.a FEATURES

Every result is checked against a published one. Functions that take a secret run on the scalar 1
and on another, and must execute the same instructions for both.
"""

import json
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

from devices import CODE, HERE, TOOL, Argument, Device, Traced, link, on_arm, symbols_of
from vectors import RAW, VECTORS, cavp, load, number, point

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


def same_trace(traced: Traced, name: str, first: list[Argument], second: list[Argument]) -> bytes:
    """Runs a function on two secrets, and returns what it made of the second."""
    made = [traced.call(name, *arguments) for arguments in (first, second)]
    one, other = (cost for _, cost in traced.costs[-2:])
    assert made[0] != made[1], f"{name} ignored its secret"
    assert one.trace == other.trace, f"{name} depends on a secret: {one} and {other}"
    print(f"same trace for two secrets: {name}")
    return made[1]


def cost_of(traced: Traced, *names: str) -> Figures:
    """That of each function's last call."""
    costs = dict(traced.costs)
    for name in names:
        yield f"instructions for {name}", costs[name].instructions
        yield f"stack for {name}", costs[name].stack
        if name not in ("public_key_from_bytes", "verify"):
            # A wipe that is too shallow leaves the deepest frames, and so nearly all of the stack.
            left, used = costs[name].unwiped, costs[name].stack
            assert left < used - 128, f"{name} leaves {left} of its {used} bytes of stack unwiped"


def plain(quick: Device, traced: Traced) -> Figures:
    assert quick.attempt("secret_key_generate", "K-283", None).status == CODE["NULL_POINTER"]
    assert quick.attempt("secret_key_from_bytes", "K-233", b"\1").status == CODE["UNKNOWN_CURVE"]
    same_trace(traced, "secret_key_generate", ["K-283", bytes(51) + b"\1"], ["K-283", b"\xff" * 52])
    least = quick.call("secret_key_from_bytes", "K-283", b"\1")

    wanted = {"curve": "K-283", "hash": "SHA-256", "message": "sample"}.items()
    case = next(case for case in load("rfc6979.json") if wanted <= case.items())
    key = traced.call("secret_key_from_bytes", "K-283", number(case["x"]))
    message: list[Argument] = ["sha256", b"sample", RAW]
    signature = same_trace(traced, "sign", [least, *message], [key, *message])
    assert signature.hex() == case["r"] + case["s"]
    traced.call("verify", quick.call("public_key_from_secret", key), *message, signature)
    refused = quick.attempt(
        "verify", quick.call("public_key_from_secret", least), *message, signature
    )
    assert refused.status == CODE["INVALID_SIGNATURE"]

    # The vector includes the cofactor, so four times its scalar gives the same point without.
    case = next(c for name, c in cavp("KAS_ECC_CDH_PrimitiveTest.txt", 1) if name == "K-283")
    curves = json.loads((VECTORS / "../curves/binary.json").read_text())["curves"]
    n = next(int(curve["n"], 16) for curve in curves if curve["name"] == "sect283k1")
    key = quick.call("secret_key_from_bytes", "K-283", number(f"{4 * int(case['dIUT'], 16) % n:x}"))
    encoded = point("K-283", case["QCAVSx"], case["QCAVSy"])
    peer = traced.call("public_key_from_bytes", "K-283", encoded)
    assert same_trace(traced, "derive", [least, peer], [key, peer]).hex() == case["ZIUT"]

    # A point's form is public, and choosing by it is a branch that the traces must show.
    traced.call("public_key_from_bytes", "K-283", h(zigbee_case("sect283k1")["QeU"]))
    assert len({cost.trace for name, cost in traced.costs if name == "public_key_from_bytes"}) == 2
    names = "secret_key_generate secret_key_from_bytes public_key_from_bytes sign verify derive"
    yield from cost_of(traced, *names.split())


def zigbee_case(curve: str) -> dict[str, str]:
    """The example of the Smart Energy specification, in which U is the initiator."""
    tags = json.loads((VECTORS / "zigbee-cbke.json").read_text())["cbke"]
    rows = [row for row in load("ecmqv.json") + tags if row["curve"] == curve]
    case = {name: value for row in rows for name, value in row.items()}
    responder, initiator = (row for row in load("ecqv-zigbee.json") if row["curve"] == curve)
    return case | initiator | {"peer_certificate": responder["certificate"]}


def zigbee(quick: Device, traced: Traced, curve: str) -> Figures:
    case = zigbee_case(curve)
    ca = quick.call("public_key_from_bytes", curve, h(case["ca_public_key"]))
    key = quick.call("secret_key_from_bytes", curve, h(case["private_key"]))

    # Issuing has no vectors. Its hedged nonce needs more bytes than a K-163 scalar has.
    offset, public = (
        {"sect163k1": 0, "sect283k1": 37}[curve],
        quick.call("public_key_from_secret", key),
    )
    issued = quick.attempt(
        "ecqv_issue", key, public, "aes-mmo", offset, h(case["certificate"]), bytes(32)
    )
    quick.call("ecqv_receive", public, "aes-mmo", offset, issued.certificate, key, issued.made)

    # What a device does for each new link key.
    ours = traced.call("secret_key_generate", curve, bytes(16) + h(case["deU"]))
    public = traced.call("public_key_from_secret", ours)
    assert traced.call("public_key_to_bytes", public, CODE["COMPRESSED"]).hex() == case["QeU"]
    theirs = traced.call("public_key_from_bytes", curve, h(case["QeV"]))
    own: list[Argument] = [CODE["INITIATOR"], ca, h(case["certificate"]), key]
    peer: list[Argument] = [h(case["peer_certificate"]), theirs]
    agreement = traced.call("zigbee_establish", *own, ours, *peer)
    assert traced.call("zigbee_tag", agreement).hex() == case["MACU"]
    assert traced.call("zigbee_confirm", agreement, h(case["MACV"])).hex() == case["KeyData"]

    yield from cost_of(traced, "secret_key_generate", "public_key_from_bytes", "zigbee_establish")
    yield "instructions for key establishment", sum(cost.instructions for _, cost in traced.costs)
    yield "stack for key establishment", max(cost.stack for _, cost in traced.costs)
    # Both suites run the same code, and this one is much the shorter to trace.
    if curve == "sect163k1":
        least = quick.call("secret_key_from_bytes", curve, b"\1")
        same_trace(traced, "zigbee_establish", [*own, least, *peer], [*own, ours, *peer])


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
    functions = " ".join([*parts.values(), "ecqv_issue ecqv_receive"])
    link(library, functions.split(), work / "program", serve=True)
    devices = on_arm(work / "program"), Traced(work / "program")
    if "zigbee" in features:
        yield from zigbee(*devices, "sect163k1" if "k163" in features else "sect283k1")
    else:
        yield from plain(*devices)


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
