import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import bincurve
import pytest
from bincurve import Curve, lab

COMMAND = Path(sys.executable).with_name("bincurve")


def printed(arguments):
    return json.loads(subprocess.check_output([COMMAND, "lab", *arguments.split(), "--json"]))


def test_the_lab_returns_what_the_command_prints():
    assert lab.methods() == printed("methods")
    assert lab.methods(Curve("K-163")) == printed("methods --curve K-163")
    found = lab.mul("B-163", "wnaf", 1234567, window=3, trace=True)
    assert found == printed("mul --curve B-163 --method wnaf --scalar 1234567 --window 3 --trace")


def test_every_point_method_agrees_with_the_library():
    curve = Curve("K-163")
    p, q, k, m = 7 * curve.generator, 9 * curve.generator, 3**100, 5**60
    for method in lab.methods(curve):
        if method["kind"] != "field":
            more = {"scalar2": m, "point2": bytes(q)} if method["kind"] == "double-mul" else {}
            found = lab.mul(curve, method["name"], k, p, **more)
            expected = k * p + (m * q if more else curve.infinity)
            assert (int(found["x"], 16), int(found["y"], 16)) == (expected.x, expected.y)


def test_hints_belong_to_one_point():
    curve = Curve("B-163")
    hints = lab.hints(curve, 5 * curve.generator)
    assert lab.check_hints(curve, hints, 5 * curve.generator)
    assert not lab.check_hints(curve, hints)


def test_field_methods_take_python_values():
    field = bincurve.Field((167, 6, 0))
    a, b = field(3**100), field(5**60)
    for name in (field, (167, 6, 0), "167,6,0"):
        assert lab.field(name, "mul-comb-window", a, int(b))["result"] == bytes(a * b).hex()
    with pytest.raises(bincurve.Error, match="did you mean"):
        lab.field(field, "mul-comb-windo", a, b)


def test_compare_and_table(tmp_path):
    rows = lab.compare("K-163", seconds=0, plot=tmp_path / "plot.svg")["rows"]
    assert [row["method"] for row in rows] == [method["name"] for method in lab.methods("K-163")]
    assert "<svg" in (tmp_path / "plot.svg").read_text()
    name = lab.tables()[0]["name"]
    assert lab.table(name, seconds=0)["name"] == name
    with pytest.raises(bincurve.Error, match="seconds"):
        lab.table(name, seconds=float("nan"))


def test_the_command_and_its_exit_statuses(tmp_path):
    def run(arguments, message=b""):
        command = [COMMAND, *arguments.split()]
        return subprocess.run(command, input=message, cwd=tmp_path).returncode

    assert run("keygen --curve K-283 -o key") == run("sign --key key -o sig", b"m") == 0
    key = bincurve.SecretKey.load((tmp_path / "key").read_bytes())
    assert (tmp_path / "sig").read_bytes() == key.sign(b"m")
    assert [run("verify --key key --sig sig", message) for message in (b"m", b"n")] == [0, 1]
    assert run("verify --key absent --sig sig") == 2


def test_ctrl_c_stops_the_command(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    process = subprocess.Popen(
        [sys.executable, "-m", "bincurve", "inspect", tmp_path / "pipe"],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    )
    # This returns once the command has opened the other end.
    with open(tmp_path / "pipe", "wb"):
        process.send_signal(signal.SIGINT)
        assert process.wait(timeout=300) == -signal.SIGINT


def test_everything_public_has_a_docstring():
    for module in (bincurve, lab, bincurve.zigbee):
        for item in (getattr(module, name) for name in module.__all__):
            members = vars(item).items() if isinstance(item, type) else []
            # A field has no docstring. Its class describes any other attribute that is None.
            fields = getattr(item, "__dataclass_fields__", {})
            assert item.__doc__ and all(
                f"`{name}`" in item.__doc__ if member is None else member.__doc__
                for name, member in members
                if name[0] != "_" and name not in fields
            ), item
