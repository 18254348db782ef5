"""Writing CSV and workbooks a row at a time. Text stays text, so that no spreadsheet runs it as a formula."""

import csv
import io
from collections.abc import Iterable, Mapping, Sequence
from decimal import Decimal
from typing import IO, Any, TypeAlias

Rows: TypeAlias = Iterable[Sequence[Any]]

_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "＝", "＋", "－", "＠")
_LONGEST_CELL = 32767
_EXACT_DIGITS = 15


def write_csv(file: IO[bytes], rows: Rows) -> None:
    """The byte order mark tells Excel that the file is UTF-8."""
    text = io.TextIOWrapper(file, "utf-8-sig", newline="")
    csv.writer(text).writerows(map(_as_text, row) for row in rows)
    text.detach()


def write_workbook(file: IO[bytes], sheets: Mapping[str, Rows]) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE

    def cell_of(value: Any) -> Any:
        # A spreadsheet would round a longer number.
        is_long = isinstance(value, int | Decimal) and len(Decimal(value).as_tuple().digits) > _EXACT_DIGITS
        if not isinstance(value, str) and not is_long:
            return value
        cell = WriteOnlyCell(sheet, ILLEGAL_CHARACTERS_RE.sub("\ufffd", str(value))[:_LONGEST_CELL])
        cell.data_type = "s"
        return cell

    book = Workbook(write_only=True)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append([cell_of(value) for value in row])
    book.save(file)


def _as_text(value: Any) -> str:
    match value:
        case None:
            return ""
        case bool():
            return str(value).lower()
        case Decimal():
            return format(value, "f")
        case str() if value.lstrip(" ").startswith(_FORMULA_STARTS):
            return f"'{value}"
    return str(value)
