"""Writing CSV and workbooks a row at a time. Text stays text, so that no spreadsheet runs it as a formula."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from decimal import Decimal
from itertools import chain, count, islice
from typing import IO, Any, TypeAlias

Rows: TypeAlias = Iterable[Sequence[Any]]

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_CONTROL_STARTS = ("\t", "\r", "\n")
_NOT_IN_XML = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")
ROWS_PER_SHEET = 1_048_576
_LONGEST_CELL = 32767
_EXACT_DIGITS = 15


def write_csv(file: IO[bytes], rows: Rows) -> None:
    """The byte order mark tells Excel that the file is UTF-8."""
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    csv.writer(text).writerows(map(_as_text, row) for row in rows)
    text.detach()


def write_workbook(file: IO[bytes], sheets: Mapping[str, Rows]) -> None:
    """The first row has the headings. Rows that do not fit on a sheet go on to another."""
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    def cell_of(value: Any) -> Any:
        if isinstance(value, datetime):
            # A spreadsheet's times have no zone.
            return value.astimezone(UTC).replace(tzinfo=None, microsecond=0)
        # A spreadsheet would round a longer number.
        is_long = isinstance(value, int | Decimal) and len(Decimal(value).as_tuple().digits) > _EXACT_DIGITS
        if not isinstance(value, str) and not is_long:
            return value
        cell = WriteOnlyCell(sheet, _NOT_IN_XML.sub("\ufffd", str(value))[:_LONGEST_CELL])
        cell.data_type = "s"
        return cell

    book = Workbook(write_only=True)
    for title, rows in sheets.items():
        remaining = iter(rows)
        headings = next(remaining, ())
        for number in count(1):
            sheet = book.create_sheet(title if number == 1 else f"{title} {number}")
            for row in chain([headings], islice(remaining, ROWS_PER_SHEET - 1)):
                sheet.append([cell_of(value) for value in row])
            if (following := next(remaining, None)) is None:
                break
            remaining = chain([following], remaining)
    book.save(file)


def _as_text(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case datetime():
            return f"{value.astimezone(UTC):%Y-%m-%d %H:%M:%S}"
        case Decimal():
            return format(value, "f")
        case str() if value.startswith(_CONTROL_STARTS) or value.lstrip().startswith(_FORMULA_STARTS):
            return f"'{value}"
    return str(value)
