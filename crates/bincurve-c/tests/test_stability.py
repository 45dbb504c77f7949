"""What a release has published must keep working, in programs that are not compiled again."""

import os
import re
import subprocess
from pathlib import Path

CRATE = Path(__file__).parents[1]


def declarations():
    """The header's constants, types and prototypes, one to a line."""
    code = re.sub(r"/\*.*?\*/", "", (CRATE / "include/bincurve.h").read_text(), flags=re.S)
    found = re.findall(r"^#define \w+ \S+$", code, re.M)
    found += re.findall(r"^typedef struct \{.*?\} \w+;", code, re.M | re.S)
    found += re.findall(r"^(?!typedef struct|extern)\w[^;]*;", code, re.M)
    return sorted(" ".join(text.split()) for text in found)


def test_the_header_is_the_promised_one():
    """Add a line for each new name. Never change or remove one."""
    assert declarations() == (CRATE / "tests/abi.txt").read_text().splitlines()


def test_the_library_exports_the_header_and_nothing_else():
    command = ["nm", "--dynamic", "--defined-only", "-j", os.environ["BINCURVE_LIBRARY"]]
    exported = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    declared = re.findall(r"(bincurve_\w+)\(", "\n".join(declarations()))
    assert sorted(exported.split()) == sorted(declared)
