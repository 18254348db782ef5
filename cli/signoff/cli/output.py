"""Printing. Whatever users wrote stays text: it is never markup, and cannot steer the terminal."""

import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime
from typing import Any

import msgspec

from signoff_core.model import exact

# Control characters, lone surrogates, and the marks that break a line or reorder it.
_UNSAFE = r"\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff"
_UNSAFE_IN_TEXT = re.compile(rf"[\x00-\x1f{_UNSAFE}]")
_UNSAFE_IN_JSON = re.compile(f"[{_UNSAFE}]")


def plain(value: object) -> str:
    """One line that shows the value."""
    if isinstance(value, datetime):
        return value.astimezone().strftime("%Y-%m-%d %H:%M")
    return "" if value is None else _UNSAFE_IN_TEXT.sub(lambda found: ascii(found[0])[1:-1], str(value))


def summary_text(summary: Mapping[str, object]) -> str:
    return ", ".join(f"{field}={value}" for field, value in summary.items())


def say(*lines: object, err: bool = False) -> None:
    stream = sys.stderr if err else sys.stdout
    for line in lines:
        # A terminal that lacks a character gets its escape.
        stream.write(plain(line).encode(stream.encoding, "backslashreplace").decode(stream.encoding) + "\n")


def print_json(value: Any) -> None:
    """In UTF-8, with exact numbers."""
    text = msgspec.json.format(exact.dumps(value), indent=2).decode()
    sys.stdout.flush()
    sys.stdout.buffer.write(_UNSAFE_IN_JSON.sub(lambda found: f"\\u{ord(found[0]):04x}", text).encode() + b"\n")


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """One line a row, with nothing cut or folded, so that an id can always be copied. No headings, no first line."""
    from rich.cells import cell_len

    lines = [[plain(cell) for cell in row] for row in [headings, *rows] if row]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for line in lines:
        say("  ".join(cell + " " * (width - cell_len(cell)) for cell, width in zip(line, widths, strict=True)).rstrip())


def counted(number: int, noun: str) -> str:
    return f"{number} {noun}{'' if number == 1 else 's'}"
