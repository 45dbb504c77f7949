"""Checks an archive of signed documents on a local Dask cluster, and prints CSV.

    archive.py FOLDER --trust root.cer [--certs bundle.p7b] [--at 2024-06-01]

Each NAME.p7s is checked, against NAME if that file is there. The status is 0 if all pass.
"""

import argparse
import csv
import sys
from datetime import datetime, timezone
from pathlib import Path

import bincurve
from distributed import Client, LocalCluster


def check(path: Path, trust: bincurve.Trust, at: datetime) -> tuple[str, str]:
    """The verdict and its first reason. A whole report would pickle too, document and all."""
    document = path.with_suffix("")
    try:
        content = document.read_bytes() if document.is_file() else None
        report = trust.verify_cms(path.read_bytes(), content, at)
    except (bincurve.Error, OSError) as error:
        return "unreadable", str(error)
    return report.verdict, "" if report else report.reasons[0]


def cell(text: str) -> str:
    """Keeps a spreadsheet from taking a file's name for a formula."""
    return "'" + text if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--trust", type=Path, action="append", required=True)
    parser.add_argument("--certs", type=Path, action="append", default=[])
    parser.add_argument("--at", type=datetime.fromisoformat, default=datetime.now(timezone.utc))
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    trust = bincurve.Trust(
        [path.read_bytes() for path in options.trust],
        certificates=[path.read_bytes() for path in options.certs],
    )
    paths = sorted(options.folder.resolve().glob("*.p7s"))
    if not paths:
        parser.error("the folder has no .p7s file")
    cluster = LocalCluster(n_workers=options.workers, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        # Each worker unpickles the trust once, and its threads share it.
        shared = client.scatter(trust, broadcast=True)
        results = client.gather(client.map(check, paths, trust=shared, at=options.at))
    rows = [(cell(path.name), *result) for path, result in zip(paths, results, strict=True)]
    csv.writer(sys.stdout).writerows([("file", "verdict", "reason"), *rows])
    return int(any(verdict != "passed" for verdict, _ in results))


if __name__ == "__main__":
    sys.exit(main())
