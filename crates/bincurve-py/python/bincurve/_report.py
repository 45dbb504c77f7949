"""The reports that `Trust` gives, as plain data."""

from __future__ import annotations

import json
from collections.abc import Iterator
from dataclasses import dataclass, field, fields
from datetime import datetime
from typing import Any, Literal

from ._native import Certificate

Verdict = Literal["passed", "failed", "indeterminate"]
_Chain = tuple[Certificate | None, list[Certificate]]
_TIMES = ("signing_time", "content_time_stamp", "time_stamp", "validation_time")


@dataclass(frozen=True)
class Finding:
    """One reason, or one thing that was not checked. `code` is stable, and `text` is not."""

    code: str
    effect: Literal["failed", "indeterminate", "note", "not-checked"]
    role: str | None
    subject: str | None
    time: datetime | None
    detail: str | None
    text: str
    remedy: str | None


@dataclass(frozen=True)
class SignerReport:
    """The verdict on one signer, true if it is passed. Otherwise its facts are only claims."""

    verdict: Verdict
    subject: str | None
    rnokpp: str | None
    edrpou: str | None
    level: Literal["cms", "bes", "t", "c", "x-long"] | None
    signing_time: datetime | None
    content_time_stamp: datetime | None
    time_stamp: datetime | None
    validation_time: datetime | None
    hash: str | None
    policies: list[str]
    certificate: Certificate | None
    path: list[Certificate]
    reasons: list[str]
    not_checked: list[str]
    findings: list[Finding] = field(repr=False)
    countersignatures: list[SignerReport]

    def __bool__(self) -> bool:
        return self.verdict == "passed"


@dataclass(frozen=True)
class Report:
    """A verdict and its reasons. It is true, and has `content`, only if the verdict is passed."""

    verdict: Verdict
    valid: bool
    kind: Literal["signed message", "time-stamp", "certificate"]
    reasons: list[str]
    not_checked: list[str]
    signers: list[SignerReport]
    findings: list[Finding] = field(repr=False)
    content: bytes | None = field(repr=False)
    _json: str = field(repr=False)
    _text: str = field(repr=False)

    def to_dict(self) -> dict[str, Any]:
        """What `bincurve verify-cms --json` prints."""
        record: dict[str, Any] = json.loads(self._json)
        return record

    def __bool__(self) -> bool:
        return self.valid

    def __str__(self) -> str:
        return self._text


for _kind in (Finding, SignerReport, Report):
    # Stored pickles then name no private module.
    _kind.__module__ = "bincurve"


def _time(text: str | None) -> datetime | None:
    """None for the year 0 too, which ASN.1 has and Python lacks."""
    if text is None or text.startswith("0000"):
        return None
    return datetime.fromisoformat(text.replace("Z", "+00:00"))


def _arguments(kind: type, record: dict[str, Any], **own: Any) -> dict[str, Any]:
    return {each.name: (record | own)[each.name] for each in fields(kind)}


def _findings(record: dict[str, Any]) -> list[Finding]:
    return [
        Finding(**_arguments(Finding, each, time=_time(each["time"])))
        for each in record["findings"]
    ]


def _signer(record: dict[str, Any], chains: Iterator[_Chain]) -> SignerReport:
    own: dict[str, Any] = {name: _time(record[name]) for name in _TIMES}
    own["certificate"], own["path"] = next(chains)
    own["countersignatures"] = [_signer(each, chains) for each in record["countersignatures"]]
    return SignerReport(**_arguments(SignerReport, record, findings=_findings(record), **own))


def build(data: str, text: str, content: bytes | None, chains: list[_Chain]) -> Report:
    """`data` is the report in JSON. In `chains`, countersigners follow their signer."""
    record, remaining = json.loads(data), iter(chains)
    signers = [_signer(each, remaining) for each in record["signers"]]
    own = {"signers": signers, "findings": _findings(record), "content": content}
    return Report(**_arguments(Report, record, _json=data, _text=text, **own))
