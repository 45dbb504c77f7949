"""Validates published documents through the installed shared library."""

import ctypes
import json
from ctypes import byref, c_int64, c_size_t

from test_library import CODE, LIBRARY, VECTORS

JUNE_2024 = 1717200000


def read(name):
    return (VECTORS / "ukraine" / name).read_bytes()


def add(trust, kind, name):
    data = read(name)
    return LIBRARY.bincurve_trust_add(trust, CODE[kind], data, c_size_t(len(data)))


def verify(trust, name, content=None, now=JUNE_2024, room=1 << 16):
    """The status, the report's length, the report and the document."""
    message = read(name)
    report, document = (ctypes.create_string_buffer(1 << 16) for _ in range(2))
    report_len, document_len = c_size_t(7), c_size_t(7)
    status = LIBRARY.bincurve_trust_verify_cms(
        trust,
        *(message, c_size_t(len(message)), content, c_size_t(len(content or b"")), c_int64(now)),
        *(report, c_size_t(room), byref(report_len)),
        *(document, c_size_t(len(document)), byref(document_len)),
    )
    parsed = json.loads(report.value) if report.value else None
    return status, report_len.value, parsed, document.raw[: document_len.value]


def test_only_a_pass_is_ok_and_gives_the_document():
    trust, fox = ctypes.c_void_p(), read("signed/fox.txt")
    assert LIBRARY.bincurve_trust_new(byref(trust), 1) == CODE["BAD_ARGUMENT"]
    assert LIBRARY.bincurve_trust_new(byref(trust), CODE["NO_REVOCATION"]) == 0
    assert add(trust, "CRLS", "certs/3da-root.cer") == CODE["WRONG_KIND"]
    assert add(trust, "PEM", "certs/3da-root.cer") == CODE["BAD_ARGUMENT"]
    assert add(trust, "CERTIFICATES", "certs/3da-root.cer") == 0
    status, _, report, document = verify(trust, "signed/3da-bes.p7s")
    assert (status, report["verdict"], document) == (CODE["INDETERMINATE"], "indeterminate", b"")

    assert add(trust, "ANCHORS", "certs/3da-root.cer") == 0
    status, length, report, document = verify(trust, "signed/3da-bes.p7s")
    assert (status, report["signers"][0]["rnokpp"], document) == (0, "3333333333", fox)
    short = verify(trust, "signed/3da-bes.p7s", room=length - 1)
    assert short == (CODE["BUFFER_TOO_SMALL"], length, None, b"")
    status, _, report, document = verify(trust, "signed/3da-bes.p7s", now=2 * JUNE_2024)
    assert (status, report["verdict"], document) == (CODE["INVALID_SIGNATURE"], "failed", b"")

    for content, expected in [(fox, "OK"), (b"", "INVALID_SIGNATURE"), (None, "INDETERMINATE")]:
        assert verify(trust, "signed/3da-detached.p7s", content)[0] == CODE[expected]
    assert verify(None, "signed/3da-bes.p7s") == (CODE["NULL_POINTER"], 0, None, b"")
    LIBRARY.bincurve_trust_free(trust)
    LIBRARY.bincurve_trust_free(None)
