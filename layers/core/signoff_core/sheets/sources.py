"""A file as one or more texts. Each sheet of a workbook becomes CSV, so that one reader serves both."""

import csv
import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time
from decimal import Decimal
from typing import Any

from signoff_core.model import text
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import Message, msg
from signoff_core.sheets.rows import at

_UNPACKED_TIMES = 100
_MOST_COLUMNS = 1000
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[{\]])')
_ZIP, _OLD_WORKBOOK = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"


@dataclass(frozen=True)
class Source:
    name: str
    text: str
    sheet: str | None = None
    """The sheet's own name, in a workbook."""
    encoding: str | None = None
    """None for UTF-8 and for a workbook."""

    @property
    def is_json(self) -> bool:
        return not self.sheet and (
            self.name.lower().endswith((".json", ".jsonl")) or bool(_JSON_START.match(self.text))
        )

    @property
    def notes(self) -> list[Message]:
        return [at(self.name, msg("files.read_as", encoding=self.encoding))] if self.encoding else []


def sources_of(name: str, content: bytes, encoding: str | None = None) -> list[Source]:
    """Return the file's text, or that of each visible sheet that is not empty."""
    if content.startswith(_OLD_WORKBOOK):
        raise InvalidArgument(at(name, msg("sheets.old_workbook")))
    if content.startswith(_ZIP):
        return list(_sheets(name, content)) or [Source(name, "")]
    try:
        decoded = text.decode(content, encoding)
    except InvalidArgument as error:
        raise InvalidArgument(at(name, error.msg), field="encoding") from None
    return [Source(name, decoded.text, None, decoded.encoding)]


def _sheets(name: str, content: bytes) -> Iterator[Source]:
    from openpyxl import load_workbook

    try:
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > _UNPACKED_TIMES * len(content):
                raise ValueError("it unpacks to a hundred times its size")
        values, formulas = (
            load_workbook(io.BytesIO(content), read_only=True, data_only=only) for only in (True, False)
        )
        shown = [sheet for sheet in values.worksheets if sheet.sheet_state == "visible"]
        texts = {sheet.title: _as_csv(name, sheet, formulas[sheet.title]) for sheet in shown}
    except InvalidArgument:
        raise
    except Exception as error:
        # openpyxl lets through whatever its zip and XML readers raise.
        raise InvalidArgument(at(name, msg("sheets.not_workbook", text=str(error)[:200]))) from None
    filled = {title: lines for title, lines in texts.items() if lines.strip(',\r\n"')}
    return (Source(f"{name} ({title})" if len(filled) > 1 else name, lines, title) for title, lines in filled.items())


def _as_csv(name: str, values: Any, formulas: Any) -> str:
    lines = io.StringIO()
    for sheet in (values, formulas):
        # Some programs state the wrong size, and openpyxl would believe them.
        sheet.reset_dimensions()
    for row, written in zip(values.iter_rows(), formulas.iter_rows(), strict=True):
        for cell, source in zip(row[:_MOST_COLUMNS], written, strict=False):
            if cell.value is None and source.data_type == "f" and cell.data_type == "n":
                raise InvalidArgument(at(name, msg("sheets.uncalculated", cell=source.coordinate)))
        csv.writer(lines).writerow(map(_shown, row[:_MOST_COLUMNS]))
    return lines.getvalue()


def _shown(cell: Any) -> str:
    match value := cell.value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case int() | float() if abs(value) >= 10**15:
            # A spreadsheet keeps 15 digits, so this is written as the rounded number that it is.
            return f"{value:E}"
        case int() if re.fullmatch("0+", cell.number_format or ""):
            return str(value).zfill(len(cell.number_format))
        case float():
            return format(Decimal(f"{value:.15g}"), "f")
        case datetime() if value.time() == time():
            return value.date().isoformat()
    return str(value)
