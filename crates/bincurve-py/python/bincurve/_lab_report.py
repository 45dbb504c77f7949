"""The lab's reports: plain dicts and lists that a notebook shows as tables."""

import html
import json
from collections.abc import Iterable, Sequence
from typing import Any


def _cell(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {_cell(item)}" for key, item in value.items() if item)
    if isinstance(value, list):
        return "; ".join(map(_cell, value))
    if isinstance(value, float):
        return f"{value:.0f}" if abs(value) >= 100 else f"{value:.3g}"
    return "" if value is None else str(value)


def _table(head: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    def line(tag: str, cells: Sequence[object]) -> str:
        return "".join(f"<{tag}>{html.escape(_cell(cell))}</{tag}>" for cell in cells)

    lines = [line("th", head), *(line("td", row) for row in rows)]
    return f"<table>{''.join(f'<tr>{cells}</tr>' for cells in lines if cells)}</table>"


class Rows(list[Any]):
    """A list of reports."""

    def _repr_html_(self) -> str:
        if any("columns" in row for row in self):
            return "".join(Report(row)._repr_html_() for row in self)
        head = list({key: None for row in self for key in row})
        return _table(head, ([row.get(key) for key in head] for row in self))


class Report(dict[str, Any]):
    """What a command prints with `--json`."""

    def _repr_html_(self) -> str:
        if "columns" in self:
            head = ["", *(f"{column['origin']} {column['title']}" for column in self["columns"])]
            rows = ([row["label"] + " ?" * row["noisy"], *row["text"]] for row in self["rows"])
            title, notes = (html.escape(text) for text in (self["title"], " ".join(self["notes"])))
            return f"<p><b>{title}</b></p>{_table(head, rows)}<p>{notes}</p>"
        lists = [key for key in ("rows", "trace", "conclusions") if key in self]
        rest = _table([], (item for item in self.items() if item[0] not in lists))
        return rest + "".join(Rows(self[key])._repr_html_() for key in lists)


def read(text: str, format: str = "json") -> Any:
    """The text itself, unless it is JSON."""
    if format != "json":
        return text
    value = json.loads(text)
    return Report(value) if isinstance(value, dict) else Rows(value)
