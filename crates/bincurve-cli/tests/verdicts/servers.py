"""Holds what online_cases.py prints to the right outcomes, and counts what `validate` downloads.

Usage: servers.py PROGRAM.
"""

import json
import os
import re
import subprocess
import sys
import tempfile
import threading
from datetime import datetime, timedelta, timezone
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import verdict_cases as vc

NO_CA = r"(?!.*'ca:)"
ONLY_OCSP = r"passed .* requests=\['ca:POST /ocsp'\] "
# A pattern for the start of each case's line.
RIGHT = {
    "good no-nonce https-proxy-for-http old-hold": ONLY_OCSP,
    "guard": r"indeterminate .*private.* requests=\[\]",
    "http-proxy socks5-and-http": NO_CA + "passed .*'proxy:",
    "socks5 socks5h": NO_CA + "indeterminate .*'socks:",
    "wrong-nonce try-later redirect-loop too-long slow": "passed .*fetch-failed.*GET /crl",
    "redirect-301 redirect-303 redirect-307": r"passed \[\] .*POST /moved",
    "expired-responder clock-behind": "failed .*revoked",
    "servers-down delta-skipped request-limit tls-unknown-root": "indeterminate .*fetch-failed",
    "nonce-refused space-in-url capital-scheme pem-crl tls-given-root": "passed",
    "tsa tsa-ber rsa-tsa": "exit 0",
    "tsa-verify rsa-tsa-verify": "passed",
    "many-documents": r"99 passed, 2 failed, \['/crl'\]$",
    "tsa-2034": "exit 2 .*2034",
    "tsa-password": "(?!.*hunter2)exit 2 .*503",
    "x-long-week-old": "exit 2 .*extend",
    # Nothing was written, so this is the signature of `tsa-ber`, with no revocation data.
    "x-long-week-old-verify": "indeterminate",
}


def many_documents(program: str) -> str:
    """Validates 100 documents of a CA whose list has 16 MB, and revokes one of their signers."""
    downloads = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self) -> None:
            downloads.append(self.path)
            self.send_response(200)
            self.send_header("Content-Length", str(len(crl)))
            self.end_headers()
            self.wfile.write(crl)

        def log_message(self, *_: object) -> None:
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Handler)
    point = vc.points(vc.point(vc.full(vc.uri(f"http://127.0.0.1:{server.server_port}/crl"))))
    users = [vc.ROOT.ee(point) for _ in range(100)]
    now = datetime.now(timezone.utc).replace(tzinfo=None, microsecond=0)
    # Long entries, since a build for debugging is slow to read many.
    note = vc.ext("1.2.3", bytes(4000))
    entries = [vc.entry(users[7]), *(vc.entry(10**6 + n, extra=note) for n in range(4000))]
    crl = vc.ROOT.crl(*entries, this=now.isoformat(), next=(now + timedelta(1)).isoformat())
    assert len(crl) > 16e6
    threading.Thread(target=server.serve_forever, daemon=True).start()
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "root").write_bytes(vc.ROOT.der)
        Path(folder, "signed").mkdir()
        for n, user in enumerate(users):
            Path(folder, f"signed/{n}.p7s").write_bytes(vc.message([vc.signer(user)], [user]))
        # The revoked signer has a new time-stamp, and brings a list from before the revocation.
        week = [(now + timedelta(days)).isoformat() for days in (-6, 1)]
        stamp = vc.stamp(vc.ROOT.ee(vc.purposes(8)), when=now.isoformat())
        signer, old = vc.signer(users[7], unsigned=stamp), vc.ROOT.crl(this=week[0], next=week[1])
        Path(folder, "signed/old.p7s").write_bytes(vc.message([signer], users[7:8], crls=[old]))
        options = "signed --trust root --online --allow-private-addresses --json --timeout 60"
        plain = {name: value for name, value in os.environ.items() if "proxy" not in name.lower()}
        command = [str(Path(program).resolve()), "validate", *options.split()]
        output = subprocess.run(command, cwd=folder, env=plain, capture_output=True).stdout
    server.shutdown()
    verdicts = [json.loads(line)["verdict"] for line in output.splitlines()]
    return f"{verdicts.count('passed')} passed, {verdicts.count('failed')} failed, {downloads}"


def main(program: str) -> bool:
    command = [sys.executable, "-m", "online_cases", program]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    lines = dict(line.split(": ", 1) for line in output.splitlines())
    lines["many-documents"] = many_documents(program)
    right = {name: pattern for names, pattern in RIGHT.items() for name in names.split()}
    names = sorted(right.keys() | lines.keys())
    wrong = [name for name in names if not re.match(right.get(name, "$"), lines.get(name, "-"))]
    for name in wrong:
        print(f"{name}: {lines.get(name)}, should be {right.get(name)}")
    print(f"{len(names) - len(wrong)}/{len(names)} with a server hold")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
