import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest


def missing(what):
    if os.environ.get("CI"):
        pytest.fail(f"CI needs {what}")
    pytest.skip(f"needs {what}")


@pytest.fixture
def vectors():
    """Reads a file under BINCURVE_VECTORS: parsed if it is JSON, and else as bytes."""
    root = Path(os.environ.get("BINCURVE_VECTORS") or missing("BINCURVE_VECTORS"))

    def read(name):
        data = (root / name).read_bytes()
        return json.loads(data) if name.endswith(".json") else data

    return read


@pytest.fixture
def openssl(tmp_path, monkeypatch):
    """Runs OpenSSL in an empty directory, which is the test's own too."""
    program = shutil.which("openssl") or missing("openssl")
    monkeypatch.chdir(tmp_path)

    def run(arguments, data=b""):
        command = [program, *arguments.split()]
        return subprocess.run(command, input=data, capture_output=True, check=True).stdout

    return run


@pytest.fixture
def cryptography_45():
    """A directory made by `pip install --target DIRECTORY 'cryptography==45.*'`."""
    return os.environ.get("BINCURVE_CRYPTOGRAPHY_45") or missing("BINCURVE_CRYPTOGRAPHY_45")
