"""GLS254, through the checks that `call` makes of every function."""

import ctypes

from test_library import CODE, LIBRARY, h, vectors
from test_library import call as call_any

FILE = vectors("groups/gls254.json")
ORDER = int(FILE["order_hex"], 16)


def call(name, *given, fails=None):
    return call_any("gls254_" + name, *given, fails=fails)


def scalar(value):
    return (value % ORDER).to_bytes(32, "little")


def lengths(*values):
    return (ctypes.c_size_t * len(values))(*values)


def test_elements():
    for case in FILE["multiples"]:
        assert call("mul_base", h(case["scalar"])) == h(case["element"])
    for case in FILE["mul"]:
        k, p, product = h(case["scalar"]), h(case["element"]), h(case["product"])
        assert call("mul", k, p) == product
        assert call("mul_many", k, p * 3) == product * 3
        assert call("msm", k * 2, p * 2) == call("add", product, product)
    for case in FILE["add"]:
        a, b, total = h(case["a"]), h(case["b"]), h(case["sum"])
        assert call("add", a, b) == call("sum_many", a + b) == total
        assert call("sub", total, b) == a
    for case in FILE["hash_to_curve"]:
        name, data, element = case["hash_name"], h(case["data"]), h(case["element"])
        assert call("hash", name, data) == element
        many = call("hash_many", name, b"x" + data, lengths(1, len(data)))
        assert many == call("hash", name, b"x") + element
    for case in FILE["invalid"]:
        status = "BAD_POINT" if len(case["element"]) == 64 else "BAD_LENGTH"
        call("mul", scalar(5), h(case["element"]), fails=status)


def test_scalars():
    a, b = 3**200, 5**100
    assert call("scalar_reduce", a.to_bytes(41, "little")) == scalar(a)
    for name, value in [("add", a + b), ("sub", a - b), ("mul", a * b)]:
        assert call("scalar_" + name, scalar(a), scalar(b)) == scalar(value)
    k = call("scalar_random", None)
    assert call("scalar_invert", k) == scalar(pow(int.from_bytes(k, "little"), -1, ORDER))
    call("scalar_invert", scalar(0), fails="BAD_SCALAR")
    call("mul_base", ORDER.to_bytes(32, "little"), fails="BAD_SCALAR")


def test_keys():
    for case in FILE["sign"]:
        key = call("secret_key_from_bytes", h(case["secret_key"]))
        public = call("public_key_from_secret", key)
        assert call("secret_key_to_bytes", key) == h(case["secret_key"])
        assert call("public_key_to_bytes", public) == h(case["public_key"])
        message, signature = (case["hash_name"], h(case["data"])), h(case["signature"])
        assert call("sign", key, *message, h(case["seed"])) == signature
        call("verify", public, *message, signature)
        for wrong in (signature[:-1], signature[::-1]):
            call("verify", public, *message, wrong, fails="INVALID_SIGNATURE")
    for case in FILE["ecdh"]:
        key, peer = call("secret_key_from_bytes", h(case["secret_key"])), h(case["peer"])
        if case["ok"]:
            assert call("derive", key, call("public_key_from_bytes", peer)) == h(case["key"])
        else:
            status = "BAD_POINT" if len(peer) == CODE["GLS254_LEN"] else "BAD_LENGTH"
            call("public_key_from_bytes", peer, fails=status)
    key = call("secret_key_generate", None)
    LIBRARY.bincurve_gls254_secret_key_clear(key)
    call("secret_key_to_bytes", key, fails="NOT_INITIALISED")


def test_a_failed_batch_writes_nothing():
    good = call("mul_base", scalar(1))
    call("mul_many", scalar(5), good * 20 + b"\xff" * 32, fails="BAD_POINT")
    call("mul_many", scalar(5), good + b"\0", fails="MALFORMED")
    call("msm", scalar(5), good * 2, fails="BAD_LENGTH")
    for wrong in (lengths(1, 1), lengths(2, 2), lengths(2**63, 2**63 + 3)):
        call("hash_many", "", b"abc", wrong, fails="BAD_LENGTH")
    call("hash", b"\xff", b"abc", fails="MALFORMED")
