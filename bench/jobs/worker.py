"""Python's side of table.py."""

import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import bincurve
from bincurve import gls254

TURN = 0.02


def prepare(job: str, party: str, name: str, option: Any) -> Callable[[], object]:
    def read(ending: str) -> bytes:
        return Path(party + ending).read_bytes()

    file, key = Path(name).read_bytes(), bincurve.SecretKey.load(read(".key"))
    public, signature, own = (
        key.public_key(),
        read(".sig"),
        [bincurve.Certificate.load(read(".pem"))],
    )
    trust = bincurve.Trust([read("-ca.pem")], crls=[read("-ca.crl")])
    fast = gls254.SecretKey.generate()
    fast_public, fast_signature = fast.public_key(), fast.sign(b"")
    batch = [public] * 512, [signature] * 512, [file] * 512
    jobs: dict[str, Callable[[], object]] = {
        "keygen": lambda: bincurve.SecretKey.generate(option),
        "sign": lambda: key.sign(file),
        "verify": lambda: public.verify(signature, file),
        "derive": lambda: key.derive(public),
        "store": lambda: bincurve.KeyStore.load(file, option),
        "sign-batch": lambda: bincurve.sign_many(key, batch[2]),
        "verify-batch": lambda: bincurve.verify_many(*batch),
        "gls-sign": lambda: fast.sign(b""),
        "gls-verify": lambda: fast_public.verify(fast_signature, b""),
        "cades": lambda: bincurve.sign_cms(file, key, own),
        "xades": lambda: bincurve.sign_xml(file, key, own),
        "pades": lambda: bincurve.sign_pdf(file, key, own),
        "asic-e": lambda: bincurve.sign_asic({name: file}, key, own),
        "validate": lambda: trust.validate(file, extract=False) or sys.exit("it did not pass"),
        "encrypt": lambda: bincurve.encrypt(file, own, cipher=option),
        "decrypt": lambda: bincurve.decrypt(file, key),
    }
    return jobs[option if job == "sign-file" else job]


for line in sys.stdin:
    call, count, start = prepare(*line.split()), 0, time.perf_counter()
    while (spent := time.perf_counter() - start) < TURN or not count:
        for _ in range(more := count // 4 + 1):
            call()
        count += more
    print(spent / count * 1e6, flush=True)
