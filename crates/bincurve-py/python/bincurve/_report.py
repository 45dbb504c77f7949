"""The reports that `Trust` gives, as plain data."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, fields
from datetime import datetime
from functools import cached_property
from typing import Any, ClassVar, Literal, TypeVar

from ._native import REPORT_COLUMNS, Certificate, Content, Error

Verdict = Literal["passed", "failed", "indeterminate"]
_T = TypeVar("_T")
_Chain = tuple[Certificate | None, list[Certificate]]
_TIMES = (
    "signing_time",
    "content_time_stamp",
    "time_stamp",
    "archive_time_stamp",
    "validation_time",
)

# A field that is added needs a plain default, which stored pickles then take from the class.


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
    signer: int | None = None
    cause: str | None = None
    missing: str | None = None
    issuer: str | None = None
    serial_number: str | None = None
    key_identifier: str | None = None
    address: str | None = None


@dataclass(frozen=True)
class Document:
    """One thing that is signed. `signers` has the numbers, from 1, of those who signed it."""

    name: str | None
    size: int | None
    signers: list[int]


@dataclass(frozen=True)
class SignerReport:
    """The verdict on one signer, true if it is passed. Otherwise its facts are only claims."""

    verdict: Verdict | None
    subject: str | None
    rnokpp: str | None
    edrpou: str | None
    level: Literal["cms", "bes", "t", "c", "x-long", "archive"] | None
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
    valid: bool | None = None
    common_name: str | None = None
    surname: str | None = None
    given_name: str | None = None
    organization: str | None = None
    title: str | None = None
    qualified: bool | None = None
    archive_time_stamp: datetime | None = None

    def __bool__(self) -> bool:
        return self.verdict == "passed" if self.verdict else bool(self.valid)


@dataclass(frozen=True)
class Report:
    """A verdict and its reasons. It is true, and has `content`, only if the verdict is passed.

    From `check_signatures` the verdict is None, and it is true if every signature holds.
    """

    verdict: Verdict | None
    valid: bool
    kind: Literal["signed message", "time-stamp", "certificate"]
    reasons: list[str]
    not_checked: list[str]
    signers: list[SignerReport]
    findings: list[Finding] = field(repr=False)
    _json: str = field(repr=False)
    _text: str = field(repr=False)
    file: str | None = None
    format: Literal["cades", "xades", "pades", "asic-s", "asic-e"] | None = None
    documents: Sequence[Document] = ()
    contents: Sequence[Content] = field(default=(), repr=False, compare=False)
    error: Error | None = field(default=None, compare=False)
    _rows: Sequence[Sequence[str]] = field(default=(), repr=False)

    COLUMNS: ClassVar[tuple[str, ...]] = REPORT_COLUMNS

    @cached_property
    def content(self) -> bytes | None:
        """The document, if there is just one in `contents`. This reads it into memory."""
        return self.contents[0].read() if len(self.contents) == 1 else None

    def __getstate__(self) -> dict[str, Any]:
        state = vars(self).copy()
        if self.contents:
            state.pop("content", None)
        return state

    def rows(self) -> list[dict[str, str]]:
        """The rows of `bincurve validate --csv`, by `COLUMNS`. Nothing in a cell is escaped."""
        return [dict(zip(self.COLUMNS, row, strict=True)) for row in self._rows]

    def to_dict(self) -> dict[str, Any]:
        """What `bincurve validate --json` prints."""
        record: dict[str, Any] = json.loads(self._json)
        return record

    def __bool__(self) -> bool:
        return self.valid

    def __str__(self) -> str:
        return self._text


_FIELDS: dict[type, list[str]] = {}
for _kind in (Document, Finding, SignerReport, Report):
    _FIELDS[_kind] = [each.name for each in fields(_kind)]
    # Stored pickles then name no private module.
    _kind.__module__ = "bincurve"


def _time(text: str | None) -> datetime | None:
    """None for the year 0 too, which ASN.1 has and Python lacks."""
    if text is None or text.startswith("0000"):
        return None
    return datetime.fromisoformat(text.replace("Z", "+00:00"))


def _make(kind: type[_T], record: dict[str, Any], **own: Any) -> _T:
    """Fills the fields at once, as unpickling does: a frozen class is slow to set them singly."""
    made, known = object.__new__(kind), record | own
    vars(made).update({name: known[name] for name in _FIELDS[kind] if name in known})
    return made


def _findings(records: list[dict[str, Any]]) -> list[Finding]:
    return [_make(Finding, each, time=_time(each["time"])) for each in records]


def findings(data: str) -> list[Finding]:
    return _findings(json.loads(data))


def _signer(record: dict[str, Any], chains: Iterator[_Chain]) -> SignerReport:
    own: dict[str, Any] = {name: _time(record[name]) for name in _TIMES}
    own["findings"] = _findings(record["findings"])
    own["certificate"], own["path"] = next(chains)
    own["countersignatures"] = [_signer(each, chains) for each in record["countersignatures"]]
    return _make(SignerReport, record, **own)


def build(
    data: str,
    text: str,
    rows: list[list[str]],
    contents: list[Content],
    chains: list[_Chain],
    error: Error | None,
) -> Report:
    """`data` is the report in JSON. In `chains`, countersigners follow their signer."""
    record, remaining = json.loads(data), iter(chains)
    own = {
        "signers": [_signer(each, remaining) for each in record["signers"]],
        "findings": _findings(record["findings"]),
        "documents": [_make(Document, each) for each in record.get("documents", [])],
        "contents": contents,
    }
    return _make(Report, record, _json=data, _text=text, _rows=rows, error=error, **own)
