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


def test_a_counted_curve_is_a_dict_that_serves_as_a_curve():
    found = lab.curve(B163.field, B163.a, B163.b)
    assert (int(found["n"], 16), found["h"]) == (B163.order, "2")
    g = B163.generator
    assert coordinates(lab.mul(found, "naf", 7, (g.x, g.y))) == ((7 * g).x, (7 * g).y)
    tiny = dict(poly=[5, 2, 0], a=1, b=1, gx=8, gy=0x17, n=11, h=2)
    assert coordinates(lab.mul(tiny, "naf", -1)) == (8, 0x1F)
    assert lab.find_curve([31, 3, 0], cofactor=4)["h"] == "4"
    odd = dict(p=23, a=20, b=1, generator=dict(x=14, y=9), order=23)
    assert lab.mul(odd, "oef-window", -1, (14, 9))["y"] == ["14"]
    with pytest.raises(TypeError, match="a curve must be a Curve, a name"):
        lab.mul(163, "naf", 1)
    with pytest.raises(TypeError, match="a point must be"):
        lab.mul(B163, "naf", 1, (1, 2, 3))


def test_a_product_by_a_constant_is_no_multiplication():
    field = lab.CountingField(B163)
    x, z = field(B163.generator.x), field(0xC0FFEE)
    x2, z2 = x**4 + field.b * z**4 + field.a * field(0), x**2 * z**2
    assert field.counts == {"M": 1, "S": 6, "I": 0, "H": 0, "R": 0, "D": 1}
    assert field.time(0)["ns_per_op"] > 0
    u = x / z
    assert x2 / z2 == u**2 + B163.b / u**2
    assert lab.CountingField(B163.field).exponents == B163.field.exponents


def test_a_formula_in_odd_characteristic_costs_what_lims_table_says():
    field, report = lab.CountingField("oef-57-3"), lab.mul("oef-57-3", "oef-binary", 1)
    x, y = field(report["x"]), field(report["y"])
    slope = (3 * x**2 + field.a) / (2 * y)
    x2 = slope**2 - 2 * x
    y2 = slope * (x - x2) - y
    assert field.counts == {"M": 2, "S": 2, "I": 1, "H": 0, "R": 0, "A": 8}
    assert field.time(0)["counts"] == field.counts
    twice = lab.mul("oef-57-3", "oef-binary", 2)
    assert (x2, y2) == (field(twice["x"]), field(twice["y"]))
    assert lab.mul("oef-57-3", "oef-binary", 1, (x2, y2))["x"] == twice["x"]


def test_formulas_field_vectors_and_plots(tmp_path):
    text = "X3 = X1^4 + b*Z1^4; Z3 = (X1*Z1)^2"
    assert lab.formula(B163, text, seconds=0)["cost"] == "1M + 5S + 1*b + 1add"
    with pytest.raises(bincurve.Error, match="the formula is wrong"):
        lab.formula(B163, text.replace("b*", "a*"), seconds=0)
    for row in lab.field_vectors(B163, "sqr-table", 8):
        assert int(B163.field(int(row["a"], 16)).square()) == int(row["result"], 16)
    options = dict(methods="wnaf", windows=[3, 4], samples=1, seconds=0)
    lab.compare(B163, plot=tmp_path / "sweep.svg", plot_value="storage", **options)
    assert "Stored field elements" in (tmp_path / "sweep.svg").read_text(encoding="utf-8")


def test_a_notebook_shows_tables_in_which_text_stays_text():
    assert "<td>7119</td>" in lab.table("han-2")._repr_html_()
    assert "<th>source</th>" in lab.methods()._repr_html_()
    tiny = dict(name="<script>", poly=[5, 2, 0], a=1, b=1, gx=8, gy=0x17, n=11, h=2)
    page = lab.compare(tiny, methods="naf", seconds=0)._repr_html_()
    assert "&lt;script&gt;" in page and "<td>naf</td>" in page
