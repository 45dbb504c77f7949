"""The table that every front end runs: through Python, and through the command line."""

import io
import json
import subprocess
import sys
import warnings
from datetime import datetime
from pathlib import Path

import bincurve
import pytest

TABLE = Path(__file__).parents[2] / "bincurve/tests/front-ends.json"
FILES = ("content", "signer", "to", "key")
CASES = pytest.mark.parametrize(
    "case", json.loads(TABLE.read_text())["cases"], ids=lambda case: case["name"]
)


def steps(case):
    return [case, case["then"]] if "then" in case else [case]


def codes(findings):
    return sorted({f["code"] for f in findings if f["effect"] in ("failed", "indeterminate")})


def in_python(step, file, read):
    """What the step gives, and its result."""

    def each(key):
        return [read(name) for name in step.get(key, [])]

    def some(*keys):
        return {key: step[key] for key in keys if key in step}

    content, signer, to, key = (read(step[k]) if k in step else None for k in FILES)
    keys = key and bincurve.KeyStore.load(key, step.get("password"))
    match step["job"]:
        case "sign":
            options = some("detached", "level", "allow_expired")
            wrapper = {} if step.get("transport") else None
            return {}, bincurve.sign_cms(
                content, keys, each("cert"), add_to=file, transport=wrapper, **options
            )
        case "extend":
            return {}, bincurve.extend(file, step["level"])
        case "encrypt":
            return {}, bincurve.encrypt(content, [to], **some("cipher"))
        case "decrypt":
            return {"sizes": [len(bincurve.decrypt(file, keys))]}, None
        case "check":
            report = bincurve.check_signatures(file, content and io.BytesIO(content))
        case job:
            revocation = not step.get("no_revocation")
            trust = bincurve.Trust(each("trust"), each("certs"), each("crl"), None, revocation)
            at = datetime.fromisoformat(step["at"] + "T00:00:00+00:00")
            judge = trust.validate if job == "validate" else trust.verify_cms
            given = content and io.BytesIO(content)
            report = judge(file, given, at, signer, **some("text", "time_stamp"))
    sizes = [each.size for each in report.contents]
    found = {"verdict": report.verdict, "valid": bool(report), "sizes": sizes}
    return found | {"codes": codes(map(vars, report.findings))}, None


@CASES
def test_python(case, vectors):
    file = vectors(case["file"]) if "file" in case else None
    for step in steps(case):
        try:
            with warnings.catch_warnings():
                warnings.simplefilter("ignore")
                found, file = in_python(step, file, vectors)
        except (bincurve.Error, bincurve.InvalidSignature) as error:
            found = {"error": error.code}
            if error.findings:
                found["codes"] = codes(map(vars, error.findings))
        assert found == step["gives"]


def command(step, file, place):
    """The words for a step, whose result goes to `out`."""
    job, words = step["job"], []
    for key in ("trust", "certs", "crl", "cert", "signer", "to", "key"):
        names = step.get(key, [])
        for name in [names] if isinstance(names, str) else names:
            words += ["--cert" if key == "signer" else f"--{key}", place(name)]
    words += [f"--{key}={step[key]}" for key in ("at", "level", "cipher") if key in step]
    words += ["--" + key.replace("_", "-") for key, value in step.items() if value is True]
    if "password" in step:
        Path("password").write_text(step["password"])
        words += ["--password-file", "password"]
    content = [place(step["content"])] if "content" in step else []
    if job in ("sign", "encrypt"):
        words += ["--add-to", file] if file else []
        return ["sign-cms" if job == "sign" else job, *words, *content, "-o", "out"]
    words += [file, *(["--content", *content] if content else [])]
    return {
        "check": ["verify-cms", *words, "--json", "--signatures-only"],
        "verify-cms": [job, *words, "--json"],
        "validate": [job, *words, "--json", "--extract", "found"],
    }.get(job, [job, *words, "-o", "out"])


@CASES
def test_the_command_line(case, vectors, tmp_path, monkeypatch):
    """It shows an error by its status, and has no code for one."""
    monkeypatch.chdir(tmp_path)

    def place(name):
        Path(Path(name).name).write_bytes(vectors(name))
        return Path(name).name

    file = place(case["file"]) if "file" in case else None
    for step in steps(case):
        expected, words = step["gives"], command(step, file, place)
        done = subprocess.run([sys.executable, "-m", "bincurve", *words], capture_output=True)
        if "error" in expected:
            status = 1 if expected.get("codes") == ["other-document"] else 2
            assert done.returncode == status and not Path("out").exists(), done.stderr
        elif "verdict" in expected:
            report = json.loads(done.stdout)
            found = {key: report[key] for key in ("verdict", "valid")}
            assert expected == expected | found | {"codes": codes(report["findings"])}
            is_wrong = expected["verdict"] in ("failed", None)
            assert done.returncode == (0 if expected["valid"] else 1 if is_wrong else 2)
            if step["job"] == "validate":
                saved = [each for each in Path("found").rglob("*") if each.is_file()]
                assert [each.stat().st_size for each in saved] == expected["sizes"]
        else:
            assert done.returncode == 0, done.stderr
            file = str(Path("out").replace("result"))
            assert expected in ({}, {"sizes": [Path(file).stat().st_size]})
