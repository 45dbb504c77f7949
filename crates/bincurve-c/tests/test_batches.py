"""Batches give what single calls give, and a bad item spoils no other."""

import ctypes
from ctypes import c_char_p, c_int, c_size_t, c_uint8, c_void_p

import pytest
from test_library import BIG, CODE, DER, LIBRARY, RANDOM, RAW, call, called

KEY = ctypes.c_uint64 * 48
COUNT = 20
MESSAGES = [b"%d" % i for i in range(COUNT)]


def struct(**fields):
    return type("Item", (ctypes.Structure,), {"_fields_": [*fields.items(), ("status", c_int)]})


SIGNED = {"key": c_void_p, "message": c_char_p, "message_len": c_size_t}
SIGN = struct(**SIGNED, out=c_uint8 * CODE["MAX_SIGNATURE_LEN"], len=c_size_t)
VERIFY = struct(**SIGNED, signature=c_char_p, signature_len=c_size_t)
DERIVE = struct(key=c_void_p, peer=c_void_p, out=c_uint8 * CODE["MAX_SECRET_LEN"], len=c_size_t)
GLS254_SIGN = struct(**SIGNED, out=c_uint8 * 48)
GLS254_DERIVE = struct(key=c_void_p, peer=c_void_p, out=c_uint8 * 32)


def batch(name, array, *arguments):
    function = getattr(LIBRARY, "bincurve_" + name)
    assert function(None, c_size_t(1), *arguments) == CODE["NULL_POINTER"]
    assert function(array, c_size_t(-1), *arguments) == CODE["BAD_ARGUMENT"]
    called.add(name)
    return function(array, c_size_t(len(array)), *arguments)


def generate(name, *curve):
    keys = (KEY * COUNT)()
    assert batch(name, keys, *curve, None, None) == 0
    return keys


def run(name, kind, rows, *arguments):
    """For each item, its bytes or else its status."""

    def fields(row):
        for value in row:
            is_bytes = isinstance(value, bytes)
            yield from (value, len(value)) if is_bytes else [value and ctypes.addressof(value)]

    items = (kind * len(rows))(*(kind(*fields(row)) for row in rows))
    first = batch(name, items, *arguments)
    assert first == next((item.status for item in items if item.status), 0)
    outs = [bytes(getattr(item, "out", b""))[: getattr(item, "len", None)] for item in items]
    assert not any(any(out) for item, out in zip(items, outs, strict=True) if item.status)
    return [item.status or out for item, out in zip(items, outs, strict=True)]


def test_ecdsa():
    keys = generate("secret_key_generate_many", b"K-233")
    public = [call("public_key_from_secret", key) for key in keys]
    assert len({call("secret_key_to_bytes", key) for key in keys}) == COUNT
    rows = list(zip(keys, MESSAGES, strict=True))
    signatures = [call("sign", key, "sha256", message, DER) for key, message in rows]
    assert run("sign_many", SIGN, [], b"sha256", 0, DER) == []
    assert run("sign_many", SIGN, rows, b"md4", 0, DER) == [CODE["UNKNOWN_HASH"]] * COUNT
    digests = [(key, call("digest", "sha256", message)) for key, message in rows]
    assert run("sign_many", SIGN, digests, b"sha256", 1, DER) == signatures
    ukrainian = call("secret_key_generate", "dstu4145-m257-pb", None)
    bad = [(None, b""), (KEY(), b""), (ukrainian, b"")]
    faults = [CODE[name] for name in ("NULL_POINTER", "NOT_INITIALISED", "WRONG_KIND")]
    assert run("sign_many", SIGN, bad + rows, b"sha256", 0, DER) == faults + signatures

    signatures[:2] = [b"junk", signatures[2]]
    claims = list(zip(public, MESSAGES, signatures, strict=True))
    verdicts = [CODE["INVALID_SIGNATURE"]] * 2 + [b""] * (COUNT - 2)
    assert run("verify_many", VERIFY, claims, b"sha256", 0, DER) == verdicts

    pairs = list(zip(keys, public[::-1], strict=True))
    other = call("public_key_from_secret", call("secret_key_generate", "K-163", None))
    for cofactor, name in enumerate(["derive", "derive_cofactor"]):
        expected = [call(name, key, peer) for key, peer in pairs]
        found = run("derive_many", DERIVE, [(keys[0], other), *pairs], cofactor)
        assert found == [CODE["CURVE_MISMATCH"], *expected]


def test_dstu():
    keys = generate("secret_key_generate_many", b"dstu4145-m257-pb")
    public = [call("public_key_from_secret", key) for key in keys]
    how = (b"gost34311", 0, RAW, BIG)
    rows = list(zip(keys, MESSAGES, strict=True))
    signatures = run("dstu_sign_many", SIGN, rows, *how, None, None)
    claims = list(zip(public, MESSAGES, signatures, strict=True))
    for key, message, signature in claims:
        call("dstu_verify", key, "gost34311", message, RAW, BIG, signature)
    claims.append((public[0], b"other", signatures[0]))
    verdicts = [b""] * COUNT + [CODE["INVALID_SIGNATURE"]]
    assert run("dstu_verify_many", VERIFY, claims, *how) == verdicts


def test_gls254():
    keys = generate("gls254_secret_key_generate_many")
    public = [call("gls254_public_key_from_secret", key) for key in keys]
    rows = list(zip(keys, MESSAGES, strict=True))
    signatures = [call("gls254_sign", key, "", message, b"") for key, message in rows]
    assert run("gls254_sign_many", GLS254_SIGN, rows, b"") == signatures
    claims = list(zip(public, MESSAGES, [b"", *signatures[1:]], strict=True))
    verdicts = [CODE["INVALID_SIGNATURE"]] + [b""] * (COUNT - 1)
    assert run("gls254_verify_many", VERIFY, claims, b"") == verdicts
    pairs = list(zip(keys, public[::-1], strict=True))
    expected = [call("gls254_derive", key, peer) for key, peer in pairs]
    assert run("gls254_derive_many", GLS254_DERIVE, pairs) == expected


@pytest.mark.parametrize(
    ("curve", "random", "status"),
    [(b"K-0", None, "UNKNOWN_CURVE"), (b"K-233", RANDOM(lambda *_: 1), "RANDOM_FAILED")],
)
def test_keys_that_cannot_be_made_are_cleared(curve, random, status):
    keys = generate("secret_key_generate_many", b"K-233")
    assert batch("secret_key_generate_many", keys, curve, random, None) == CODE[status]
    assert not any(bytes(keys))
