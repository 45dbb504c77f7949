#!/usr/bin/env python3
"""Race two builds of the program, as whole processes, on the Ukrainian hashes and ciphers.

Usage: bench/bulk/program.py NEW OLD [BACK-END...]
"""

import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

MEGABYTES = 20
ROUNDS = 3
# Version 0.1.0 runs `vpclmul` where this one runs `avx512`.
OLD_NAMES = {"avx512": "vpclmul"}


def run(program: str, backend: str, words: str, output: str = os.devnull) -> float:
    """Run a command in the current directory, and return its milliseconds."""
    environment = os.environ | {"BINCURVE_BACKEND": backend, "PASSWORD": "a password"}
    with Path(output).open("wb") as file:
        start = time.perf_counter()
        subprocess.run([program, *words.split()], env=environment, stdout=file, check=True)
        return (time.perf_counter() - start) * 1e3


def prepare(new: str, old: str) -> dict[str, str]:
    """Write the files, check that each build reads the other's, and return the jobs."""
    document = os.urandom(MEGABYTES * 10**6)
    Path("document").write_bytes(document)
    run(old, "", "keygen --curve dstu4145-m257-pb -o key")
    run(old, "", "make-cert --key key --subject CN=A --usage key-agreement -o cert")
    run(old, "", "pubkey key -o public")
    jobs = {}
    for name in ("gost34311", "kupyna256", "kupyna512"):
        run(old, "", f"sign --key key --hash {name} -o {name} document")
        jobs[f"Hash, {name}"] = f"verify --key public --hash {name} --sig {name} document"
    for name in ("gost", "kalyna"):
        encrypt = f"encrypt --to cert --cipher {name} -o - document"
        decrypt = f"decrypt --key key {name}"
        for writer, reader in ((new, old), (old, new)):
            run(writer, "", encrypt, name)
            run(reader, "", decrypt, "plain")
            if Path("plain").read_bytes() != document:
                sys.exit(f"the two builds disagree on {name}")
        jobs |= {f"Encrypt, {name}": encrypt, f"Decrypt, {name}": decrypt}
    store = "--to pkcs12 --cipher kalyna --new-password-env PASSWORD -o store"
    run(old, "", f"convert key {store}")
    return jobs | {"Open a Kalyna store": "pubkey store --password-env PASSWORD"}


def main(new: str, old: str, backends: list[str]) -> None:
    """Print each job's best time, and how many times as fast as the old build that is."""
    jobs = prepare(new, old)
    print(f"| ms, for {MEGABYTES} MB | " + " | ".join(backends) + " |")
    for name, words in jobs.items():
        cells = []
        for backend in backends:
            builds = [(new, backend), (old, OLD_NAMES.get(backend, backend))]
            turns = [[run(*build, words) for build in builds] for _ in range(ROUNDS)]
            ours, theirs = map(min, zip(*turns, strict=True))
            cells.append(f"{ours:.0f} ({theirs / ours:.2f})")
        print(f"| {name} | " + " | ".join(cells) + " |", flush=True)


if __name__ == "__main__":
    if len(sys.argv) < 3:
        sys.exit(__doc__)
    programs = [str(Path(path).resolve()) for path in sys.argv[1:3]]
    with tempfile.TemporaryDirectory() as scratch:
        os.chdir(scratch)
        main(programs[0], programs[1], sys.argv[3:] or ["avx512", "vpclmul", "portable"])
