"""Times private set intersection on GLS254 and on libsodium's ristretto255, on one thread.

Usage: psi.py [ITEMS [ROUNDS]], with bincurve and libsodium installed. Both run the
example of crates/bincurve-py, on two sets of that size (100,000 by default) that share half of
their items. They take turns, and each keeps its best of the rounds (3 by default).
"""

import ctypes
import ctypes.util
import hashlib
import os
import sys
import time
import types
from collections.abc import Iterable
from pathlib import Path
from typing import Any

os.environ["RAYON_NUM_THREADS"] = "1"

import bincurve

EXAMPLE = Path(__file__).parents[1] / "crates/bincurve-py/examples/set_intersection.py"


def ristretto255() -> types.SimpleNamespace:
    """What the example uses of `bincurve.gls254`, from libsodium."""
    sodium = ctypes.CDLL(ctypes.util.find_library("sodium") or sys.exit("libsodium is missing"))
    if sodium.sodium_init() < 0:
        sys.exit("libsodium did not start")
    out = ctypes.create_string_buffer(32)

    def random() -> bytes:
        sodium.crypto_core_ristretto255_scalar_random(out)
        return out.raw

    def hash_one(item: bytes) -> bytes:
        sodium.crypto_core_ristretto255_from_hash(out, hashlib.sha512(item).digest())
        return out.raw

    def mul_one(secret: bytes, element: bytes) -> bytes:
        if sodium.crypto_scalarmult_ristretto255(out, secret, element):
            raise ValueError("not an element")
        return out.raw

    def hash_many(items: Iterable[bytes]) -> bytes:
        return b"".join(map(hash_one, items))

    def mul_many(secret: bytes, flat: bytes) -> bytes:
        return b"".join(mul_one(secret, flat[i : i + 32]) for i in range(0, len(flat), 32))

    scalar = types.SimpleNamespace(random=random)
    return types.SimpleNamespace(Scalar=scalar, hash_many=hash_many, mul_many=mul_many)


def seconds(group: object, count: int) -> float:
    example: dict[str, Any] = {"__name__": "example"}
    exec(EXAMPLE.read_text(), example)
    example["gls254"] = group
    items = [b"user%d@example.com" % i for i in range(count + count // 2)]
    start = time.perf_counter()
    client, server = example["Client"](items[:count]), example["Server"](items[-count:])
    common = client.intersection(*server.respond(client.request()))
    elapsed = time.perf_counter() - start
    if common != set(items[count // 2 : count]):
        sys.exit("the intersection is wrong")
    return elapsed


def main() -> None:
    count = int(sys.argv[1]) if len(sys.argv) > 1 else 100_000
    rounds = int(sys.argv[2]) if len(sys.argv) > 2 else 3
    groups = [bincurve.gls254, ristretto255()]
    times = [[seconds(group, count) for group in groups] for _ in range(rounds)]
    ours, theirs = map(min, zip(*times, strict=True))
    print(f"{count:,} by {count:,} items on {bincurve.backend()}, in seconds")
    print(f"GLS254 {ours:.2f}, ristretto255 {theirs:.2f}, ratio {theirs / ours:.1f}")


if __name__ == "__main__":
    main()
