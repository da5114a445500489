"""Rows as aligned text or as CSV."""

from __future__ import annotations

import csv
import io
import sys
from collections.abc import Iterable, Sequence

from satlife.errors import printable


def text_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> str:
    """Columns of numbers are aligned right. None is shown as a dash."""
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    body, table = list(rows), Table(box=None, pad_edge=False)
    for index, name in enumerate(header):
        numeric = any(type(row[index]) in (int, float) for row in body)
        table.add_column(Text(name), justify="right" if numeric else "left", no_wrap=True)
    for row in body:
        table.add_row(*(Text(_shown(value)) for value in row))
    lines = Console(width=sys.maxsize).render_lines(table, pad=False)  # never wrapped or cut
    return "\n".join("".join(part.text for part in line).rstrip() for line in lines)


def csv_line(row: Iterable[object]) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, lineterminator="\n").writerow(map(_inert, row))
    return buffer.getvalue()


def _shown(value: object) -> str:
    if isinstance(value, bool):
        return "yes" if value else "no"
    if isinstance(value, int | float):
        return f"{value:,}" if isinstance(value, int) else f"{value:,.2f}"
    return "-" if value is None else printable(str(value))


def _inert(value: object) -> object:
    """A spreadsheet would run text that starts like a formula."""
    if not isinstance(value, str):
        return value
    return "'" * value.lstrip().startswith(("=", "+", "-", "@")) + printable(value)
