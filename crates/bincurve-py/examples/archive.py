"""Checks an archive of signed documents on a local Dask cluster, and prints CSV.

    archive.py FOLDER --trust root.cer [--certs bundle.p7b] [--at 2024-06-01]

The job and the columns are those of `bincurve validate --csv`: files of any format, and NAME.p7s
against NAME if that is there. The status is 0 if all pass, 1 if any fails, and otherwise 2.
"""

import argparse
import csv
import sys
from datetime import datetime
from pathlib import Path

import bincurve
from distributed import Client, LocalCluster


def check(path: Path, trust: bincurve.Trust, at: datetime | None) -> list[dict[str, str]]:
    """A row for each signer. A whole report would pickle too."""
    try:
        rows = trust.validate(path, at=at, extract=False).rows()
    except OSError as error:
        rows = [{"verdict": "indeterminate", "reasons": str(error)}]
    return [row | {"file": path.name} for row in rows]


def cell(text: str) -> str:
    """Keeps a spreadsheet from taking a stranger's text for a formula."""
    return "'" + text if text.startswith(("=", "+", "-", "@", "\t", "\r")) else text


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--trust", type=Path, action="append", required=True)
    parser.add_argument("--certs", type=Path, action="append", default=[])
    parser.add_argument("--at", type=datetime.fromisoformat)
    parser.add_argument("--workers", type=int, default=2)
    options = parser.parse_args()
    trust = bincurve.Trust(
        [path.read_bytes() for path in options.trust],
        certificates=[path.read_bytes() for path in options.certs],
    )
    files = {path for path in options.folder.resolve().iterdir() if path.is_file()}
    # The document of a detached signature is checked with it, and not by itself.
    paths = sorted(files - {path.with_suffix("") for path in files if path.suffix == ".p7s"})
    if not paths:
        parser.error("the folder has no file")
    cluster = LocalCluster(n_workers=options.workers, host="127.0.0.1", dashboard_address=None)
    with cluster, Client(cluster) as client:
        # Each worker unpickles the trust once, and its threads share it.
        shared = client.scatter(trust, broadcast=True)
        results = client.gather(client.map(check, paths, trust=shared, at=options.at))
    rows = [{key: cell(text) for key, text in row.items()} for each in results for row in each]
    writer = csv.DictWriter(sys.stdout, bincurve.Report.COLUMNS)
    writer.writeheader()
    writer.writerows(rows)
    verdicts = {row["verdict"] for row in rows}
    return 1 if "failed" in verdicts else 2 if "indeterminate" in verdicts else 0


if __name__ == "__main__":
    sys.exit(main())
