#!/usr/bin/env python3
"""Time `bincurve sign` on a small file as a whole process, on each NIST curve.

Usage: bench/whole_process.py target/release/bincurve
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

CURVES = [f"{kind}-{m}" for m in (163, 233, 283, 409, 571) for kind in "KB"]
ROUNDS = 50


def milliseconds(command: list[str]) -> float:
    """Run a command, and return the time from its start to its end."""
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawnp(command[0], command, os.environ), 0)
    elapsed = time.perf_counter() - start
    if status != 0:
        sys.exit(f"failed: {command}")
    return elapsed * 1e3


def main(program: str, directory: Path) -> None:
    """Print the best and the median time, beside those of a program that does nothing."""
    message = directory / "message"
    message.write_text("a small file\n")
    commands = {"true": ["true"]}
    for curve in CURVES:
        key = str(directory / curve)
        keygen = [program, "keygen", "--curve", curve, "-o", key]
        subprocess.run(keygen, check=True, capture_output=True)
        sign = [program, "sign", "--key", key, "-o", f"{key}.sig", str(message)]
        commands[curve] = sign
    times: dict[str, list[float]] = {name: [] for name in commands}
    for _ in range(ROUNDS):
        for name, command in commands.items():
            times[name].append(milliseconds(command))
    print("ms      best  median")
    for name, samples in times.items():
        print(f"{name:6}{min(samples):6.2f}{statistics.median(samples):8.2f}")


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    with tempfile.TemporaryDirectory() as scratch:
        main(sys.argv[1], Path(scratch))
