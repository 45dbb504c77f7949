import pickle
import random

import bincurve
import pytest
from bincurve import Curve, Field, PublicKey, SecretKey


def product(a, b, exponents):
    """Multiplication one bit at a time."""
    modulus, total = sum(1 << e for e in exponents), 0
    for bit in bin(b)[2:]:
        total = total << 1 ^ a * int(bit)
        total ^= modulus * (total >> exponents[0])
    return total


def affine_sum(p, q):
    field = p.curve.field
    x1, y1, x2, y2, a = map(field, (p.x, p.y, q.x, q.y, p.curve.a))
    slope = x1 + y1 / x1 if p == q else (y1 + y2) / (x1 + x2)
    x = slope**2 + slope + x1 + x2 + a
    return int(x), int(slope * (x1 + x) + x + y1)


@pytest.mark.parametrize("exponents", [(8, 4, 3, 1, 0), (167, 6, 0), (233, 74, 0)])
def test_field_elements(exponents):
    field, rng = Field(exponents), random.Random(1)
    for _ in range(20):
        a, b = (field(rng.randrange(1, 1 << field.degree)) for _ in range(2))
        assert int(a * b) == product(int(a), int(b), exponents)
        assert int(a + b) == int(a - b) == int(-a) ^ int(b)
        assert a / b * b == a == field(bytes(a)) == a.sqrt().square()
        assert a**-3 * a * a * a == a**0 == a ** (2**field.degree - 1) == field(1)
        z = a.solve_quadratic()
        assert z is None if a.trace() else z * z + z == a
    assert field(1) and not field(0)
    with pytest.raises(ZeroDivisionError):
        field(1) / field(0)
    for value in (-1, 1 << field.degree, 1 << 1000):
        with pytest.raises(bincurve.Error):
            field(value)
    with pytest.raises(bincurve.Error, match="different fields"):
        field(1) + Field((3, 1, 0))(1)
    with pytest.raises(TypeError):
        field(1) * 2


@pytest.mark.parametrize("name", ["K-233", "B-163", "c2pnb176v1", "dstu4145-m257-pb"])
def test_point_operators(name):
    curve, rng = Curve(name), random.Random(2)
    g, n = curve.generator, curve.order
    k, m = rng.randrange(n), rng.randrange(n)
    p, q = k * g, curve.point(bytes(g)) * m
    assert ((p + q).x, (p + q).y) == affine_sum(p, q)
    assert ((2 * p).x, (2 * p).y) == affine_sum(p, p)
    assert p - q == (k - m) * g == p + -q
    assert m * p == k * q == (k * m + n**9) * g
    assert n * p == 0 * g == p - p == curve.infinity == curve.point(b"\0")
    assert curve.infinity.is_infinity and curve.infinity.x is None
    assert curve.point(p.to_bytes("compressed")) == curve.point_from_coordinates(p.x, p.y) == p
    assert PublicKey.from_point(p, "ecdsa") == SecretKey.from_int(curve, k, "ecdsa").public_key()
    for other in (1.5, p, "2"):
        with pytest.raises(TypeError):
            p * other
    with pytest.raises(bincurve.Error, match="curves differ"):
        p + Curve("K-163").generator


@pytest.mark.parametrize("count", [0, 1, 30, 700])
def test_msm(count):
    curve, rng = Curve("K-233"), random.Random(count)
    logs = [rng.randrange(curve.order) for _ in range(count)]
    scalars = [rng.randrange(-2 * curve.order, 2 * curve.order) for _ in range(count)]
    expected = sum(k * log for k, log in zip(scalars, logs, strict=True)) * curve.generator
    assert curve.msm_vartime(scalars, (log * curve.generator for log in logs)) == expected
    with pytest.raises(bincurve.Error, match="length"):
        curve.msm_vartime(scalars, [curve.generator] * (count + 1))


def test_curves_match_the_published_parameters(vectors):
    published = {c["name"]: c for c in vectors("../curves/binary.json")["curves"]}
    assert len(bincurve.curves()) >= len(published) - 2
    for curve in bincurve.curves():
        found = (curve.a, curve.b, curve.generator.x, curve.order)
        assert found == tuple(int(published[curve.name][k], 16) for k in ("a", "b", "gx", "n"))


def test_public_values_pickle_and_hash():
    k233 = Curve("K-233")
    custom = Curve.custom(k233.field.exponents, 0, 1, bytes(5 * k233.generator), k233.order)
    assert custom.name == "custom" and custom != k233
    values = [k233.infinity]
    for curve in (k233, custom, Curve("dstu4145-m257-pb")):
        values += [curve, 3 * curve.generator, SecretKey.generate(curve).public_key()]
    values += [k233.field, k233.field(7), SecretKey.generate(curve, "ecdsa").public_key()]
    for protocol in (2, pickle.HIGHEST_PROTOCOL):
        copies = pickle.loads(pickle.dumps(values, protocol))
        assert copies == values
        assert len({*copies, *values}) == len(values)
