"""What a release has published must keep working."""

import ast
import inspect
import pickle
from pathlib import Path

import bincurve
from bincurve import Curve, SecretKey, gls254, lab, pyca, zigbee

OPERATORS = "add sub mul rmul truediv pow neg bool int bytes call hash"
SPECIAL = {f"__{name}__" for name in OPERATORS.split()}


def parameters(function):
    """The names, kinds and defaults, without `self` and annotations."""
    given = inspect.signature(function).parameters.values()
    bare = [p.replace(annotation=p.empty) for p in given if p.name not in ("self", "cls")]
    return str(inspect.Signature(bare))


def members(name, kind):
    if issubclass(kind, Exception):
        yield f"{name} < {kind.__base__.__name__}"
        return
    yield name + (parameters(kind) if "__new__" in vars(kind) else "")
    for member in vars(kind):
        value = getattr(kind, member)
        if member in SPECIAL and value is not None:
            yield f"{name}.{member}"
        elif not member.startswith("_"):
            yield f"{name}.{member}" + (parameters(value) if callable(value) else "")


def surface():
    for module in (bincurve, gls254, lab, pyca, zigbee):
        for member in module.__all__:
            name, value = f"{module.__name__}.{member}", getattr(module, member)
            if inspect.isroutine(value):
                yield name + parameters(value)
            # The members of pyca's classes are those of `cryptography`, and vary with it.
            elif inspect.isclass(value) and module is not pyca:
                yield from members(name, value)
            else:
                yield name


def serves(line, promise):
    """Whether `line` is `promise`, with at most more keyword-only arguments that have defaults."""
    if line == promise or "(" not in line or line.split("(")[0] != promise.split("(")[0]:
        return line == promise
    new, old = (ast.parse(f"def f{s[s.index('(') :]}: pass").body[0].args for s in (line, promise))
    known = {argument.arg for argument in old.kwonlyargs}
    pairs = zip(new.kwonlyargs, new.kw_defaults, strict=True)
    kept = [(name, default) for name, default in pairs if name.arg in known or default is None]
    new.kwonlyargs, new.kw_defaults = [name for name, _ in kept], [default for _, default in kept]
    return ast.dump(new) == ast.dump(old)


def test_a_promise_is_broken_by_a_lost_or_a_required_argument():
    assert serves("f(a, *, c=2, b=1)", "f(a, *, b=1)")
    for line in ("f(a)", "f(a, *, b=2)", "f(a, *, b=1, c)", "f(z, *, b=1)", "g(a, *, b=1)"):
        assert not serves(line, "f(a, *, b=1)")


def test_the_names_and_arguments_are_the_promised_ones():
    """Add a line for each new name, and for each that gains arguments. Remove none."""
    promised = Path(__file__).with_name("surface.txt").read_text().splitlines()
    found = list(surface())
    assert sorted(set(found) - set(promised)) == []
    assert [old for old in promised if not any(serves(line, old) for line in found)] == []


def pickled():
    curve = Curve("K-163")
    double = 2 * curve.generator
    return [
        curve,
        Curve.custom(curve.field.exponents, curve.a, curve.b, bytes(double), curve.order),
        double,
        curve.field(5),
        SecretKey.from_int(curve, 5).public_key(),
        SecretKey.from_int("dstu4145-m163-pb", 5).public_key(),
    ]


def test_pickles_of_the_first_release_load():
    data = bytes.fromhex(Path(__file__).with_name("pickle-0.1.0.hex").read_text())
    assert pickle.loads(data) == pickled()
