"""Calls the installed shared library, named by BINCURVE_LIBRARY, with the header's prototypes.

Every call that is meant to succeed is first tried with each pointer null and with a short buffer.
"""

import ctypes
import json
import os
import re
import subprocess
import time
from pathlib import Path

import pytest

HEADER = (Path(__file__).parents[1] / "include/bincurve.h").read_text()
CODE = {name: int(n) for name, n in re.findall(r"#define BINCURVE_(\w+) (\d+)", HEADER)}
PROTOTYPES = {
    name: [re.fullmatch(r"\s*(.*?)(\w+)", part).groups() for part in parameters.split(",")]
    for name, parameters in re.findall(r"bincurve_status bincurve_(\w+)\((.*?)\);", HEADER, re.S)
}
MAY_BE_NULL = {"entry", "key_password", "password", "random", "random_context"}
DER, RAW, PEM = CODE["DER"], CODE["RAW"], CODE["PEM"]
LITTLE, BIG, COMPRESSED = CODE["LITTLE_ENDIAN"], CODE["BIG_ENDIAN"], CODE["COMPRESSED"]
LIBRARY = ctypes.CDLL(os.environ["BINCURVE_LIBRARY"])
VECTORS = Path(os.environ["BINCURVE_VECTORS"])
RANDOM = ctypes.CFUNCTYPE(ctypes.c_int, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_size_t)
called = set()
h = bytes.fromhex


def vectors(name):
    return json.loads((VECTORS / name).read_text())


def call(name, *given, fails=None, nullable=()):
    """Supplies lengths and outputs, and returns the key or the bytes that the function made."""
    given, values, made = list(given), {}, None
    out, out_len = ctypes.create_string_buffer(b"\xaa" * 1024, 1024), ctypes.c_size_t(7)
    fixed = {"out": out, "out_size": 1024, "out_len": ctypes.byref(out_len), "random_context": None}
    for kind, parameter in PROTOTYPES[name]:
        if parameter in fixed:
            values[parameter] = fixed[parameter]
        elif parameter.endswith("_len"):
            values[parameter] = len(values[parameter.removesuffix("_len")] or b"")
        elif kind.startswith("bincurve_") and "*" in kind:
            made = values[parameter] = (ctypes.c_uint64 * 48)()
        else:
            value = given.pop(0)
            values[parameter] = value.encode() if isinstance(value, str) else value
    assert not given

    def run(**changes):
        arguments = [(values | changes)[parameter] for _, parameter in PROTOTYPES[name]]
        arguments = [ctypes.c_size_t(a) if isinstance(a, int) else a for a in arguments]
        return getattr(LIBRARY, "bincurve_" + name)(*arguments)

    if fails:
        assert run() == CODE[fails]
        assert out.raw == b"\xaa" * 1024 and not any(made or [])
        assert "out" not in values or out_len.value == 0
        return None
    for kind, parameter in PROTOTYPES[name]:
        needed = parameter not in MAY_BE_NULL and parameter not in nullable
        if "*" in kind and needed and values.get(parameter + "_len") != 0:
            assert run(**{parameter: None}) == CODE["NULL_POINTER"], parameter
    if "out" in values:
        assert run(out=None, out_size=0) == CODE["BUFFER_TOO_SMALL"]
        assert run(out_size=out_len.value - 1) == CODE["BUFFER_TOO_SMALL"]
        assert out.raw == b"\xaa" * 1024
    assert run() == CODE["OK"]
    called.add(name)
    return out.raw[: out_len.value] if "out" in values else made


def secret(curve, digits):
    return call("secret_key_from_bytes", curve, h(digits.removeprefix("0x").zfill(150)))


def public(curve, digits):
    return call("public_key_from_bytes", curve, h(digits))


def pair(curve):
    key = call("secret_key_generate", curve, None)
    return key, call("public_key_from_secret", key)


def test_known_answers():
    for case in vectors("../cases.json")["core"]:
        key = secret(case["curve"], case["d"])
        own = call("public_key_from_secret", key)
        assert call("public_key_curve", own) == case["curve"].encode() + b"\0"
        assert int.from_bytes(call("secret_key_to_bytes", key), "big") == int(case["d"], 16)
        for field, function in [("plain", "derive"), ("cofactor", "derive_cofactor")]:
            if field in case:
                assert call(function, key, public(case["curve"], case["peer"])) == h(case[field])
        for form in {"compressed", "uncompressed"} & case.keys():
            assert call("public_key_to_bytes", own, CODE[form.upper()]) == h(case[form])
        for format in {"der", "raw"} & case.keys():
            hash, message, code = case["hash"], case["message"].encode(), CODE[format.upper()]
            digest, signature = call("digest", hash, message), h(case[format])
            assert call("sign", key, hash, message, code) == signature
            assert call("sign_prehashed", key, hash, digest, code) == signature
            call("verify", own, hash, message, code, signature)
            call("verify_prehashed", own, hash, digest, code, signature)
            call("verify", own, hash, b"other", code, signature, fails="INVALID_SIGNATURE")
            call(
                "verify", own, hash, message, DER + RAW - code, signature, fails="INVALID_SIGNATURE"
            )


@pytest.mark.parametrize("curve", ["K-283", "dstu4145-m257-pb"])
@pytest.mark.parametrize("encoding", [PEM, DER])
def test_key_files(curve, encoding):
    key, own = pair(curve)
    loaded = call("secret_key_load", call("secret_key_save", key, encoding, None), None)
    assert call("secret_key_to_bytes", loaded) == call("secret_key_to_bytes", key)
    file = call("public_key_save", own, encoding)
    assert file.startswith(b"-----BEGIN PUBLIC KEY" if encoding == PEM else b"\x30")
    assert call("public_key_save", call("public_key_load", file), encoding) == file
    call("secret_key_load", file, None, fails="WRONG_KIND")


def test_a_prepared_key_stands_for_the_key():
    (key, own), (other, peer) = pair("B-233"), pair("B-233")
    prepared = call("public_key_prepare", own)
    signature = call("sign", key, "sha256", b"message", DER)
    call("verify", prepared, "sha256", b"message", DER, signature)
    call("verify", prepared, "sha256", b"other", DER, signature, fails="INVALID_SIGNATURE")
    assert call("derive", other, prepared) == call("derive", key, peer)
    LIBRARY.bincurve_public_key_release(prepared)
    call("derive", other, prepared, fails="NOT_INITIALISED")


def test_encrypted_key_from_openssl():
    make = "openssl ecparam -name sect233k1 -genkey | openssl pkcs8 -topk8 -passout pass:right"
    file = os.popen(make).read().encode()
    key = call("secret_key_load", file, b"right")
    assert call("public_key_curve", call("public_key_from_secret", key)) == b"sect233k1\0"
    call("secret_key_load", file, None, fails="PASSWORD_REQUIRED")
    call("secret_key_load", file, b"wrong", fails="WRONG_PASSWORD")
    call(
        "secret_key_load",
        os.popen(make.replace("sect233k1", "prime256v1")).read(),
        b"right",
        fails="UNSUPPORTED",
    )


def test_stores():
    def public(key):
        return call("dstu_public_key_to_bytes", call("public_key_from_secret", key), LITTLE).hex()

    two = (VECTORS / "ukraine/containers/two-passwords.jks").read_bytes()
    assert public(call("store_key", two, b"123456", b"qwerty", "test")).startswith("0a9c68e5")
    assert public(call("store_key", two, b"123456", b"qwerty", "2")).startswith("bfb8ebed")
    call("store_key", two, b"123456", b"qwerty", "3", fails="UNKNOWN_ENTRY")
    call("store_key", two, b"123456", b"qwerty", None, fails="SEVERAL_KEYS")
    call("store_key", two, b"123456", None, "1", fails="WRONG_KEY_PASSWORD")
    call("store_key", two, b"wrong", None, "1", fails="WRONG_PASSWORD")
    one = (VECTORS / "ukraine/certs/jkurwa-40a0.cer").read_bytes()
    pem = call("store_certificates", one, None)
    assert public_of(pem) == public_of(one)
    call("store_certificates", two, b"wrong", fails="WRONG_PASSWORD")


def public_of(certificate):
    return call("dstu_public_key_to_bytes", call("public_key_load", certificate), LITTLE)


def test_bad_input():
    (key, own), (_, other) = pair("K-163"), pair("B-163")
    call("secret_key_generate", "K-284", None, fails="UNKNOWN_CURVE")
    call("secret_key_generate", b"\xff", None, fails="UNKNOWN_CURVE")
    call("secret_key_generate", "K-163", RANDOM(lambda *_: 1), fails="RANDOM_FAILED")
    call("secret_key_from_bytes", "K-163", b"\0", fails="BAD_SCALAR")
    call("public_key_from_bytes", "K-163", b"\2" + bytes(21), fails="BAD_POINT")
    call("public_key_load", b"-----BEGIN PUBLIC KEY-----\n!", fails="MALFORMED")
    call("sign", key, "md5", b"m", DER, fails="UNKNOWN_HASH")
    call("sign", key, "sha256", b"m", PEM, fails="BAD_ARGUMENT")
    call("sign", own, "sha256", b"m", DER, fails="NOT_INITIALISED")
    call("sign_prehashed", key, "sha256", bytes(31), DER, fails="BAD_LENGTH")
    call("derive", key, other, fails="CURVE_MISMATCH")
    call("dstu_sign", key, "gost34311", b"m", DER, LITTLE, None, fails="WRONG_KIND")


def test_dstu():
    cases = {case["file"]: case for case in vectors("dstu4145/certs.json")}
    for case in cases.values():
        issuer = cases[case["issuer"]]
        key = call("public_key_load", (VECTORS / "dstu4145" / issuer["file"]).read_bytes())
        point = h(issuer["public_key_bytes"])
        assert call("dstu_public_key_to_bytes", key, LITTLE) == point
        key = call("dstu_public_key_from_bytes", issuer["curve"], BIG, point[::-1])
        raw = b"".join(int(case[k], 16).to_bytes(len(point), "little") for k in "rs")
        digest = h(case["tbs_digest_bytes"])
        call("dstu_verify_prehashed", key, "gost34311", digest, RAW, LITTLE, raw)

    key, own = pair("dstu4145-m257-pb")
    digest = call("digest", "kupyna256", b"m")
    for signature in (
        call("dstu_sign", key, "kupyna256", b"m", DER, BIG, None),
        call("dstu_sign_prehashed", key, "kupyna256", digest, DER, BIG, None),
    ):
        call("dstu_verify", own, "kupyna256", b"m", DER, BIG, signature)
        call("dstu_verify", own, "kupyna256", b"n", DER, BIG, signature, fails="INVALID_SIGNATURE")
    call("sign", key, "sha256", b"m", DER, fails="WRONG_KIND")


def test_mqv():
    for case in vectors("ecmqv.json"):
        ours = [secret(case["curve"], case[name]) for name in ("dsU", "deU")]
        theirs = [public(case["curve"], case[name]) for name in ("QsV", "QeV")]
        assert call("derive_mqv", *ours, *theirs) == h(case["Z"])


def test_ecqv_extraction():
    for case in vectors("ecqv-zigbee.json"):
        ca, certificate = public(case["curve"], case["ca_public_key"]), h(case["certificate"])
        offset = certificate.index(h(case["reconstruction_point"]))
        key = call("ecqv_extract", ca, "aes-mmo", offset, certificate)
        assert call("public_key_to_bytes", key, COMPRESSED) == h(case["public_key"])
        call("ecqv_extract", ca, "aes-mmo", 2**64 - 1, certificate, fails="MALFORMED")


def test_issuing_and_zigbee_key_establishment():
    (authority, ca), devices = pair("K-163"), []
    for subject in (b"device 1", b"device 2"):
        request, request_public = pair("K-163")
        buffer = ctypes.create_string_buffer(bytes(22) + subject + b"issuer 0", 48)
        r = call("ecqv_issue", authority, request_public, "aes-mmo", 0, buffer, None)
        key = call("ecqv_receive", ca, "aes-mmo", 0, buffer.raw, request, r)
        call("ecqv_receive", ca, "aes-mmo", 0, buffer.raw, authority, r, fails="KEY_MISMATCH")
        devices.append((buffer.raw, key, *pair("K-163")))
    u, v = (
        call("zigbee_establish", CODE[role], ca, *ours[:3], theirs[0], theirs[3])
        for role, (ours, theirs) in [("INITIATOR", devices), ("RESPONDER", devices[::-1])]
    )
    tag_u, tag_v = call("zigbee_tag", u), call("zigbee_tag", v)
    assert call("zigbee_confirm", u, tag_v) == call("zigbee_confirm", v, tag_u)
    call("zigbee_confirm", u, tag_u, fails="INVALID_SIGNATURE")
    LIBRARY.bincurve_zigbee_clear(u)
    call("zigbee_tag", u, fails="NOT_INITIALISED")


def test_openssl_accepts_a_signed_document(tmp_path):
    def openssl(line, data=b""):
        run = {"input": data, "cwd": tmp_path, "capture_output": True, "check": True}
        return subprocess.run(["openssl", *line.split()], **run).stdout

    key, other = pair("K-233")[0], pair("K-233")[0]
    (tmp_path / "key").write_bytes(call("secret_key_save", key, PEM, None))
    (tmp_path / "document").write_bytes(b"a contract")
    certificate = openssl("req -x509 -key key -subj /CN=a")
    later = int(time.time()) + 60

    def sign(key, hash, form, now=later, **options):
        arguments = (key, certificate, hash, b"a contract", now, form)
        return call("cms_sign", *arguments, nullable=["hash"], **options)

    verify = "cms -verify -noverify -binary -inform DER"
    attached, detached = sign(key, None, CODE["ATTACHED"]), sign(key, "sha384", CODE["DETACHED"])
    assert openssl(verify, attached) == b"a contract"
    assert time.strftime("%y%m%d%H%M%SZ", time.gmtime(later)).encode() in attached
    assert openssl(verify + " -content document", detached) == b"a contract"
    assert b"a contract" not in detached
    sign(other, None, CODE["ATTACHED"], fails="UNFIT_CERTIFICATE")
    sign(key, None, CODE["ATTACHED"], now=1_700_000_000, fails="UNFIT_CERTIFICATE")
    sign(key, None, DER, fails="BAD_ARGUMENT")


def test_each_status_has_its_own_message():
    LIBRARY.bincurve_status_message.restype = ctypes.c_char_p
    statuses = range(-1, CODE["SENDER_REQUIRED"] + 1)
    assert len({LIBRARY.bincurve_status_message(status) for status in statuses}) == len(statuses)


def test_the_tests_above_called_every_function():
    """Other files have those of a trust and a job, which are no plain structs."""
    assert called == {name for name in PROTOTYPES if not name.startswith(("trust_", "job_"))}
