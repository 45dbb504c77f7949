"""The lab, asked what it was not built for: chosen methods, own curves and own formulas."""

import csv
import io
import os
import signal
import threading
import time

import bincurve
import pytest
from bincurve import Curve, lab

B163 = Curve("B-163")


def coordinates(report):
    return int(report["x"], 16), int(report["y"], 16)


def test_a_custom_curve_is_used_and_no_file_of_its_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "custom").write_text("not a curve")
    g = 5 * B163.generator
    custom = Curve.custom(B163.field.exponents, B163.a, B163.b, bytes(g), B163.order)
    assert coordinates(lab.mul(custom, "halve-and-add", 7)) == ((7 * g).x, (7 * g).y)
    assert lab.hints(custom) == lab.hints(B163, g)
    assert lab.methods(custom) == lab.methods(B163)
    assert int(lab.field(custom, "sqr-table", 3)["result"], 16) == 5
    assert lab.vectors(custom, "naf", 1)[0]["point"] == bytes(g).hex()
    assert lab.compare(custom, methods="naf", seconds=0)["curve"] == "custom"


@pytest.mark.parametrize(
    "work",
    [
        lambda: lab.compare(B163, methods=["naf"], seconds=100),
        lambda: lab.compare(B163, methods=["binary-affine"], samples=100_000),
        lambda: lab.table("han-4", seconds=100),
        lambda: lab.vectors(B163, "binary-affine", 100_000),
    ],
)
def test_ctrl_c_stops_long_work(work):
    handler = signal.signal(signal.SIGINT, signal.default_int_handler)
    started = time.process_time()
    threading.Timer(0.2, os.kill, [os.getpid(), signal.SIGINT]).start()
    try:
        with pytest.raises(KeyboardInterrupt):
            work()
    finally:
        signal.signal(signal.SIGINT, handler)
    # Left alone, each takes minutes.
    assert time.process_time() - started < 10


def test_a_comparison_takes_the_commands_options():
    options = dict(methods=["wnaf", "ladder"], windows=range(3, 5), samples=2, seed=9, seconds=0)
    report = lab.compare(B163, weights={"I": 8, "S": 0.2}, inverter="inv-euclid", **options)
    assert "inv-euclid" in report["arithmetic"] and (report["samples"], report["seed"]) == (2, 9)
    rows = report["rows"]
    assert {row["window"] for row in rows} == {3, 4, None}
    for row in rows:
        counts = row["counts"]
        assert row["cost"] == pytest.approx(counts["M"] + 8 * counts["I"] + 0.2 * counts["S"])
    lines = csv.DictReader(io.StringIO(lab.compare(B163, format="csv", **options)))
    assert sorted(float(line["M"]) for line in lines) == sorted(r["counts"]["M"] for r in rows)
    field = lab.compare_field(B163.field, methods=["sqr-table"], seconds=0)
    assert [row["counts"]["S"] for row in field["rows"]] == [1]
    assert "tabular" in lab.table("han-2", format="latex")
    with pytest.raises(bincurve.Error, match="none of json"):
        lab.table("han-2", format="pdf")


def test_vectors_splits_and_short_hints():
    for row in lab.vectors(B163, "ladder", 15, seed=3)[1:]:
        product = int(row["scalar"], 16) * B163.point(bytes.fromhex(row["point"]))
        assert coordinates(row) == (product.x, product.y)
    assert lab.mul(B163, "parallel-double-halve", 99, split=7)["split"] == 7
    short = lab.hints(B163, method="x-jsf")
    assert len(short) == 6 and lab.check_hints(B163, short, method="x-jsf")


def test_a_formula_of_ones_own_costs_what_the_labs_does():
    field = lab.CountingField(B163.field.exponents)
    x, y = field(B163.generator.x), field(B163.generator.y)
    slope = x + y / x
    x2 = slope**2 + slope + B163.a
    y2 = slope * (x + x2) + x2 + y
    report = lab.mul(B163, "binary-affine", 2)
    assert (int(x2), int(y2)) == coordinates(report)
    assert field.counts == {letter: report["counts"][letter] for letter in "MSIHR"}


def test_each_operator_is_counted():
    field, plain = lab.CountingField((7, 1, 0)), bincurve.Field((7, 1, 0))
    for formula, letters in [
        (lambda x: x * x, "S"),
        (lambda x: x * (x - x.square()), "SM"),
        (lambda x: x**11, "SSSMM"),
        (lambda x: x**-2, "SI"),
        (lambda x: x**0, ""),
        (lambda x: -x.sqrt().invert(), "RI"),
        (lambda x: x.solve_quadratic(), "H"),
    ]:
        field.reset()
        assert formula(field(6)) == formula(plain(6))
        assert field.counts == {letter: letters.count(letter) for letter in "MSIHR"}
    field.reset()
    x = field(6)
    assert (1 * x + x * 0 + 1, 1 / x) == (field(7), plain(6).invert())
    with pytest.raises(ZeroDivisionError):
        x / field(0)
    with pytest.raises(TypeError, match="neither 0, 1"):
        2 * x
    with pytest.raises(bincurve.Error, match="count apart"):
        x + lab.CountingField((7, 1, 0))(6)
    assert field.counts == {"M": 0, "S": 0, "I": 1, "H": 0, "R": 0}
