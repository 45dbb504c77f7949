"""What a call costs from Python beyond its cost in Rust: python bench/python.py [CURVE]...

Needs the installed package. Its `bincurve speed` times the very same compiled code from Rust.
The two take turns, and each keeps its best round, since shared machines are noisy.
"""

import json
import subprocess
import sys
import timeit

from bincurve import SecretKey

INPUTS = 64
ROUNDS = 30
TURNS = 30


def from_rust(curve: str) -> dict[str, float]:
    command = [sys.executable, "-m", "bincurve", "speed", "--curve", curve, "--seconds", "0.02"]
    rows = json.loads(subprocess.check_output([*command, "--json"]))
    return {row["op"]: row["ns_per_op"] / 1000 for row in rows}


def from_python(curve: str) -> dict[str, float]:
    keys = [SecretKey.generate(curve) for _ in range(INPUTS + 1)]
    messages = [bytes([i]) * 32 for i in range(INPUTS)]
    rows = [
        (key, key.public_key(), peer.public_key(), message, key.sign(message))
        for key, peer, message in zip(keys, keys[1:], messages, strict=False)
    ]

    def ecdh() -> None:
        for key, _, peer, _, _ in rows:
            key.derive(peer)

    def sign() -> None:
        for key, _, _, message, _ in rows:
            key.sign(message, hash="sha256")

    def verify() -> None:
        for _, public, _, message, signature in rows:
            public.verify(signature, message, hash="sha256")

    # One operation runs for a while, as in Rust, so both find the same caches and predictors.
    return {
        turn.__name__: min(timeit.repeat(turn, number=1, repeat=TURNS)) / INPUTS * 1e6
        for turn in (ecdh, sign, verify)
    }


def main() -> None:
    print(f"{'µs':16}{'Rust':>8}{'Python':>8}{'extra':>8}")
    for curve in sys.argv[1:] or ["K-163", "K-233", "K-283"]:
        rounds = [(from_rust(curve), from_python(curve)) for _ in range(ROUNDS)]
        for operation in ("sign", "verify", "ecdh"):
            rust, python = (min(pair[side][operation] for pair in rounds) for side in (0, 1))
            print(f"{curve:8}{operation:8}{rust:8.2f}{python:8.2f}{python - rust:8.2f}")


if __name__ == "__main__":
    main()
