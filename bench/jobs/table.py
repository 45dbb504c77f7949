"""Times each job through every interface, and prints a Markdown table. `bench/run jobs` starts it.

A worker in each language reads lines of JOB PARTY FILE OPTION, and answers each with the
microseconds of one call over a short turn, or with "-" if its language lacks the job. They take
turns, and each keeps its best. Their inputs are in memory. The command line and OpenSSL are timed
as whole processes, with their files.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
CURVES = {"k283": "K-283", "m257": "dstu4145-m257-pb"}
COMMANDS = {"cades": "sign-cms", "xades": "sign-xml", "pades": "sign-pdf", "asic-e": "sign-asic"}
DOCUMENTS = {"cades": "bin", "xades": "xml", "pades": "pdf", "asic-e": "bin"}


class Row(NamedTuple):
    title: str
    line: str
    command: str | None = None
    openssl: str | None = None


def pdf(size: int) -> bytes:
    """One page, whose content is a comment of about this size."""
    page = b"/Type/Page/Parent 2 0 R/MediaBox[0 0 99 99]/Contents 4 0 R"
    bodies = [b"<</Type/Catalog/Pages 2 0 R>>", b"<</Type/Pages/Kids[3 0 R]/Count 1>>"]
    bodies += [b"<<%s>>" % page, b"<</Length %d>>\nstream\n%s\nendstream" % (size, b"%" * size)]
    file, table = b"%PDF-1.7\n", b"xref\n0 5\n0000000000 65535 f \n"
    for number, body in enumerate(bodies, 1):
        table += b"%010d 00000 n \n" % len(file)
        file += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    return file + table + b"trailer\n<</Size 5/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n" % len(file)


def rows(run: Callable[[str], object], large: int) -> Iterator[Row]:
    """Makes the files of each row, and then gives it."""
    Path("message").write_bytes(os.urandom(32))
    Path("password").write_text("secret")
    for party, curve in CURVES.items():
        ca = f"--key {party}-ca.key --issuer {party}-ca.pem"
        for name in (party, f"{party}-ca"):
            run(f"keygen --curve {curve} -o {name}.key")
        run(f"make-cert --key {party}-ca.key --subject CN=CA --ca -o {party}-ca.pem")
        run(f"make-request --key {party}.key --subject CN=Signer -o {party}.csr")
        run(f"make-cert {ca} --request {party}.csr --usage sign,key-agreement -o {party}.pem")
        run(f"make-crl {ca} -o {party}-ca.crl")
        run(f"sign --key {party}.key -o {party}.sig message")
        run(f"convert {party}.key --to pkcs12 --new-password-file password -o {party}.p12")
        key = f"--key {party}.key"
        yield Row(
            f"Make a key, {party}", f"keygen {party} message {curve}", f"keygen --curve {curve}"
        )
        yield Row(f"Sign, {party}", f"sign {party} message -", f"sign {key} -o - message")
        verify = f"verify --key {party}.pem --sig {party}.sig message"
        yield Row(f"Verify, {party}", f"verify {party} message -", verify)
        store = f"pubkey {party}.p12 --password-file password"
        yield Row(f"Open a store, {party}", f"store {party} {party}.p12 secret", store)
    yield Row("ECDH, k283", "derive k283 message -", "derive --key k283.key --peer k283.pem")
    yield Row("Sign 512, k283", "sign-batch k283 message -")
    yield Row("Verify 512, k283", "verify-batch k283 message -")
    yield Row("Sign, GLS254", "gls-sign k283 message -")
    yield Row("Verify, GLS254", "gls-verify k283 message -")

    for label, size in (("1 kB", 1000), (f"{large} MB", large * 10**6)):
        Path(f"{size}.bin").write_bytes(os.urandom(size))
        Path(f"{size}.xml").write_bytes(b"<a>%s</a>" % (b"<b>%s</b>" % (b"x" * 93) * (size // 100)))
        Path(f"{size}.pdf").write_bytes(pdf(size))
        for party, form in [("m257", "cades"), *(("k283", form) for form in COMMANDS)]:
            document, signed = f"{size}.{DOCUMENTS[form]}", f"{party}-{size}-{form}"
            sign = f"{COMMANDS[form]} --key {party}.key --cert {party}.pem {document} -o"
            run(f"{sign} {signed}")
            theirs: list[str | None] = [None, None]
            if (party, form) == ("k283", "cades"):
                theirs = [
                    f"-sign -cades -nodetach -md sha256 -signer k283.pem "
                    f"-inkey k283.key -in {document}",
                    f"-verify -inform DER -purpose any -CAfile k283-ca.pem -in {signed}",
                ]
            what = f"{form}, {party}, {label}"
            yield Row(
                f"Sign {what}", f"sign-file {party} {document} {form}", f"{sign} -", theirs[0]
            )
            check = f"validate {signed} --trust {party}-ca.pem --crl {party}-ca.crl"
            yield Row(f"Validate {what}", f"validate {party} {signed} -", check, theirs[1])
        for party, cipher in (("m257", "gost"), ("m257", "kalyna"), ("k283", "aes")):
            document, sealed = f"{size}.bin", f"{size}-{cipher}"
            seal = f"encrypt --to {party}.pem --cipher {cipher} {document} -o"
            run(f"{seal} {sealed}")
            theirs = [None, None]
            if cipher == "aes":
                theirs = [
                    f"-encrypt -aes-256-gcm -wrap id-aes256-wrap -in {document} -recip k283.pem",
                    f"-decrypt -inform DER -inkey k283.key -in {sealed}",
                ]
            what = f"{cipher}, {label}"
            yield Row(
                f"Encrypt {what}", f"encrypt {party} {document} {cipher}", f"{seal} -", theirs[0]
            )
            open_it = f"decrypt --key {party}.key {sealed}"
            yield Row(f"Decrypt {what}", f"decrypt {party} {sealed} -", open_it, theirs[1])


def process(program: str, words: str) -> float:
    start = time.perf_counter()
    quiet = subprocess.DEVNULL
    done = subprocess.run([program, *words.split()], stdout=quiet, stderr=subprocess.PIPE)
    if done.returncode:
        sys.exit(f"{program} {words}: {done.stderr.decode()}")
    return (time.perf_counter() - start) * 1e6


def ask(worker: "subprocess.Popen[str]", line: str) -> float | None:
    assert worker.stdin and worker.stdout
    print(line, file=worker.stdin, flush=True)
    answer = worker.stdout.readline().strip()
    if not answer:
        sys.exit(f"{worker.args!r} failed at: {line}")
    return None if answer == "-" else float(answer)


def cell(micros: float | None, rust: float | None = None) -> str:
    if micros is None:
        return ""
    text = f"{micros:.1f} µs" if micros < 1000 else f"{micros / 1000:.2f} ms"
    return text + (f" ({micros / rust:.2f}x)" if rust else "")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("program", "rust", "c"):
        parser.add_argument(name, type=os.path.abspath)
    parser.add_argument("--rounds", type=int, default=5)
    parser.add_argument("--large", type=int, default=10, help="the long documents' size in MB")
    parser.add_argument("--only", default="", help="the rows whose titles have this")
    options = parser.parse_args()
    os.environ["RAYON_NUM_THREADS"] = "1"
    peer = shutil.which("openssl")
    commands = [[options.rust], [sys.executable, HERE / "worker.py"], [options.c]]
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        workers = [
            subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
            for command in [*commands, ["node", HERE / "worker.mjs"]]
        ]
        print(
            "| Job | Rust | Python | C | Node | Command line | `openssl cms` |\n|---"
            + "|--:" * 6
            + "|"
        )
        for row in rows(lambda words: process(options.program, words), options.large):
            if options.only not in row.title:
                continue
            theirs = f"cms -binary -outform DER {row.openssl}"
            turns = [
                [
                    *(ask(worker, row.line) for worker in workers),
                    process(options.program, row.command) if row.command else None,
                    process(peer, theirs) if peer and row.openssl else None,
                ]
                for _ in range(options.rounds)
            ]
            rust, *others = (
                min(filter(None, each), default=None) for each in zip(*turns, strict=True)
            )
            cells = [row.title, cell(rust), *(cell(each, rust) for each in others)]
            print("|", " | ".join(cells), "|", flush=True)
        for worker in workers:
            worker.communicate()


if __name__ == "__main__":
    main()
