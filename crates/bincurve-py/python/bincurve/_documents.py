"""Signing, extending, encrypting and decrypting documents. The library makes every choice."""

from __future__ import annotations

import warnings
from typing import IO, TYPE_CHECKING, Any, Literal, overload

from . import _native

if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import TypedDict

    from typing_extensions import Unpack

    from ._native import (
        ExternalKey,
        KeyStore,
        SecretKey,
        Trust,
        _Certificates,
        _Document,
        _Level,
        _Message,
    )
    from ._report import Finding

    _Key = SecretKey | KeyStore
    _Cipher = Literal["aes", "aes-cbc", "gost", "kalyna"]

    class _Network(TypedDict, total=False):
        trust: Trust | None
        timeout: float | None
        allow_private_addresses: bool

    class _Signing(_Network, total=False):
        hash: str | None
        content_time_stamp: bool | None
        allow_expired: bool

    class _Levels(_Signing, total=False):
        level: _Level | None
        tsa: str | None

    class _Cms(_Signing, total=False):
        add_to: _Message | None
        transport: dict[str, str] | None
        pem: bool

    class _Extending(_Network, total=False):
        content: _Document | None
        text: bool
        pem: bool


class FindingWarning(UserWarning):
    """What a job found and went on from, such as a recipient's expired certificate."""

    __module__ = "bincurve"

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding
        self.code = finding.code

    def __str__(self) -> str:
        prefix = "not checked: " if self.finding.effect == "not-checked" else ""
        return prefix + self.finding.text


def _result(outcome: tuple[bytes | None, list[Finding]]) -> Any:
    for finding in outcome[1]:
        warnings.warn(FindingWarning(finding), stacklevel=3)
    return outcome[0]


def _one(content: _Document | None, name: str | None = None) -> list[tuple[str | None, _Document]]:
    return [] if content is None else [(name, content)]


@overload
def sign_cms(
    content: _Document | None,
    key: _Key | ExternalKey,
    certificates: _Certificates | None = ...,
    detached: bool = ...,
    level: _Level | None = ...,
    tsa: str | None = ...,
    *,
    out: None = None,
    **options: Unpack[_Cms],
) -> bytes: ...
@overload
def sign_cms(
    content: _Document | None,
    key: _Key | ExternalKey,
    certificates: _Certificates | None = ...,
    detached: bool = ...,
    level: _Level | None = ...,
    tsa: str | None = ...,
    *,
    out: IO[bytes],
    **options: Unpack[_Cms],
) -> None: ...
def sign_cms(
    content: _Document | None,
    key: _Key | ExternalKey,
    certificates: _Certificates | None = None,
    detached: bool = False,
    level: _Level | None = None,
    tsa: str | None = None,
    *,
    out: IO[bytes] | None = None,
    **options: Unpack[_Cms],
) -> Any:
    """Signs a document as CAdES, and returns the message in DER or writes it to `out`.

    `content` is bytes, a binary file, a `Path` or, if `detached`, a `Digest`. `certificates` has
    the key's certificate, unless the store does, and any issuers.

    `level` is "bes", or "t" with `tsa`: the address of a time-stamp server, or "auto" for the one
    in the certificate. "x-long" and "archive" need `trust` too. A level is never lowered.

    The options are `trust`, `hash`, `content_time_stamp`, `allow_expired`, `pem`, `timeout`,
    `allow_private_addresses`, `transport` (the header of the tax service's wrapper) and `add_to`
    (a message to add this signer to; if it holds its document, `content` may be None).
    """
    given: dict[str, Any] = {"detached": detached, "level": level, "tsa": tsa, **options}
    return _result(_native.sign("cades", _one(content), key, certificates, out=out, **given))


@overload
def sign_asic(
    documents: Mapping[str, _Document],
    key: _Key | ExternalKey,
    certificates: _Certificates | None = ...,
    *,
    signature: Literal["xades", "cades"] | None = ...,
    simple: bool = ...,
    add_to: _Message | None = ...,
    out: None = None,
    **options: Unpack[_Levels],
) -> bytes: ...
@overload
def sign_asic(
    documents: Mapping[str, _Document],
    key: _Key | ExternalKey,
    certificates: _Certificates | None = ...,
    *,
    signature: Literal["xades", "cades"] | None = ...,
    simple: bool = ...,
    add_to: _Message | None = ...,
    out: IO[bytes],
    **options: Unpack[_Levels],
) -> None: ...
def sign_asic(
    documents: Mapping[str, _Document],
    key: _Key | ExternalKey,
    certificates: _Certificates | None = None,
    *,
    signature: Literal["xades", "cades"] | None = None,
    simple: bool = False,
    add_to: _Message | None = None,
    out: IO[bytes] | None = None,
    **options: Unpack[_Levels],
) -> Any:
    """Puts documents, by name, in a signed ASiC-E container or, with `simple`, one in an ASiC-S.

    `signature` is "xades" by default. `add_to` is a container to add this signer to, and then
    `documents` may be empty. The options for keys, levels and the network are those of `sign_cms`.
    """
    form, named = "asic-s" if simple else "asic-e", list(documents.items())
    given: dict[str, Any] = {"signature": signature, "add_to": add_to, **options}
    return _result(_native.sign(form, named, key, certificates, out=out, **given))


@overload
def sign_xml(
    content: _Document | None,
    key: _Key | ExternalKey,
    certificates: _Certificates | None = ...,
    *,
    detached: bool = ...,
    name: str | None = ...,
    add_to: _Message | None = ...,
    more_signers: bool = ...,
    out: None = None,
    **options: Unpack[_Levels],
) -> bytes: ...
@overload
def sign_xml(
    content: _Document | None,
    key: _Key | ExternalKey,
    certificates: _Certificates | None = ...,
    *,
    detached: bool = ...,
    name: str | None = ...,
    add_to: _Message | None = ...,
    more_signers: bool = ...,
    out: IO[bytes],
    **options: Unpack[_Levels],
) -> None: ...
def sign_xml(
    content: _Document | None,
    key: _Key | ExternalKey,
    certificates: _Certificates | None = None,
    *,
    detached: bool = False,
    name: str | None = None,
    add_to: _Message | None = None,
    more_signers: bool = False,
    out: IO[bytes] | None = None,
    **options: Unpack[_Levels],
) -> Any:
    """Signs as XAdES: an XML document from within or, if `detached`, any document from outside.

    A detached signature calls its document `name`, by default that of its file. `add_to` is a
    signed file to add this signer to. With a DSTU 4145 key, others can sign later only with
    `more_signers`. The options for keys, levels and the network are those of `sign_cms`.
    """
    given: dict[str, Any] = {"detached": detached, "add_to": add_to, **options}
    documents, given["more_signers"] = _one(content, name), more_signers
    return _result(_native.sign("xades", documents, key, certificates, out=out, **given))


@overload
def sign_pdf(
    content: _Document,
    key: _Key | ExternalKey,
    certificates: _Certificates | None = ...,
    *,
    reason: str | None = ...,
    location: str | None = ...,
    out: None = None,
    **options: Unpack[_Levels],
) -> bytes: ...
@overload
def sign_pdf(
    content: _Document,
    key: _Key | ExternalKey,
    certificates: _Certificates | None = ...,
    *,
    reason: str | None = ...,
    location: str | None = ...,
    out: IO[bytes],
    **options: Unpack[_Levels],
) -> None: ...
def sign_pdf(
    content: _Document,
    key: _Key | ExternalKey,
    certificates: _Certificates | None = None,
    *,
    reason: str | None = None,
    location: str | None = None,
    out: IO[bytes] | None = None,
    **options: Unpack[_Levels],
) -> Any:
    """Signs a PDF as PAdES. The signature is appended, so earlier ones hold.

    The options for keys, levels and the network are those of `sign_cms`.
    """
    given: dict[str, Any] = {"reason": reason, "location": location, **options}
    return _result(_native.sign("pades", _one(content), key, certificates, out=out, **given))


@overload
def extend(
    message: _Message,
    level: _Level,
    tsa: str | None = ...,
    *,
    out: None = None,
    **options: Unpack[_Extending],
) -> bytes: ...
@overload
def extend(
    message: _Message,
    level: _Level,
    tsa: str | None = ...,
    *,
    out: IO[bytes],
    **options: Unpack[_Extending],
) -> None: ...
def extend(
    message: _Message,
    level: _Level,
    tsa: str | None = None,
    *,
    out: IO[bytes] | None = None,
    **options: Unpack[_Extending],
) -> Any:
    """Raises every signature in a file of any format to "t", "x-long" or "archive", with no key.

    At "archive" it renews the archive time-stamp, and a detached signature needs its `content`. The
    other options are `trust`, `text`, `pem`, `timeout` and `allow_private_addresses`.
    """
    return _result(_native.extend(message, level, tsa=tsa, out=out, **options))


@overload
def encrypt(
    content: _Document,
    recipients: _Certificates,
    *,
    cipher: _Cipher | None = ...,
    key: _Key | None = ...,
    certificates: _Certificates | None = ...,
    transport: dict[str, str] | None = ...,
    allow_custom_curve: bool = ...,
    out: None = None,
) -> bytes: ...
@overload
def encrypt(
    content: _Document,
    recipients: _Certificates,
    *,
    cipher: _Cipher | None = ...,
    key: _Key | None = ...,
    certificates: _Certificates | None = ...,
    transport: dict[str, str] | None = ...,
    allow_custom_curve: bool = ...,
    out: IO[bytes],
) -> None: ...
def encrypt(
    content: _Document,
    recipients: _Certificates,
    *,
    cipher: _Cipher | None = None,
    key: _Key | None = None,
    certificates: _Certificates | None = None,
    transport: dict[str, str] | None = None,
    allow_custom_curve: bool = False,
    out: IO[bytes] | None = None,
) -> Any:
    """Encrypts for the holders of certificates, and returns a CMS envelope or writes it to `out`.
    No envelope shows who wrote it, and only AES-GCM shows a change, so sign first.

    `cipher` is "gost" or "kalyna" for DSTU 4145 keys, and "aes" (GCM) or "aes-cbc" for the others.
    With `key`, whose certificate is in `certificates` or in the store, the sender's own key takes
    the place of a fresh one. `transport` is the header of the tax service's wrapper to put on.
    """
    sender = (key, certificates, transport)
    return _result(_native.encrypt(content, recipients, cipher, *sender, allow_custom_curve, out))


@overload
def decrypt(
    message: _Message,
    key: _Key,
    certificates: _Certificates | None = ...,
    *,
    allow_custom_curve: bool = ...,
    out: None = None,
) -> bytes: ...
@overload
def decrypt(
    message: _Message,
    key: _Key,
    certificates: _Certificates | None = ...,
    *,
    allow_custom_curve: bool = ...,
    out: IO[bytes],
) -> None: ...
def decrypt(
    message: _Message,
    key: _Key,
    certificates: _Certificates | None = None,
    *,
    allow_custom_curve: bool = False,
    out: IO[bytes] | None = None,
) -> Any:
    """Returns the content of a CMS envelope, or writes it to `out`. If it raises, discard `out`.

    Each key of a store is tried. `certificates` has the sender's, if the sender used a key of
    their own. Unless the cipher is AES-GCM, the content may have been changed on the way.
    """
    return _native.decrypt(message, key, certificates, allow_custom_curve, out)
