"""Holds what online_cases.py prints to the right outcomes. Usage: servers.py PROGRAM."""

import re
import subprocess
import sys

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
    "tsa-2034": "exit 2 .*2034",
    "tsa-password": "(?!.*hunter2)exit 2 .*503",
    "x-long-week-old": "exit 2 .*extend",
    # Nothing was written, so this is the signature of `tsa-ber`, with no revocation data.
    "x-long-week-old-verify": "indeterminate",
}


def main(program: str) -> bool:
    command = [sys.executable, "-m", "online_cases", program]
    output = subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout
    lines = dict(line.split(": ", 1) for line in output.splitlines())
    right = {name: pattern for names, pattern in RIGHT.items() for name in names.split()}
    names = sorted(right.keys() | lines.keys())
    wrong = [name for name in names if not re.match(right.get(name, "$"), lines.get(name, "-"))]
    for name in wrong:
        print(f"{name}: {lines.get(name)}, should be {right.get(name)}")
    print(f"{len(names) - len(wrong)}/{len(names)} with a server hold")
    return bool(wrong)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1]))
