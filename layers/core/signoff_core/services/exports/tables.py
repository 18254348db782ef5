"""Exports as spreadsheets. A part holds rows by heading, since later requests may bring new fields."""

from collections.abc import Callable, Iterator, Sequence
from datetime import date, datetime
from decimal import Decimal
from typing import IO, NamedTuple

from signoff_core.model import exact
from signoff_core.services.common.call import Call
from signoff_core.services.exports import exceptions, requests, votes
from signoff_core.services.exports.context import Cells, Context
from signoff_core.services.exports.repository import Export
from signoff_core.services.instances.views import Opened
from signoff_core.sheets import writing
from signoff_core.wire.jobs import ExportJob

_MOST_COLUMNS = 1000
_OTHERS = "data.*"
"""The column that holds, as JSON, the fields for which there is no column left."""


class Subject(NamedTuple):
    sheet: str
    headings: Sequence[str]
    rows: Callable[[Context], Iterator[tuple[str, Cells]]]
    """Yields each row with its sheet."""


_SUBJECTS = {
    "requests": Subject(requests.SHEET, requests.HEADINGS, requests.rows),
    "decisions": Subject(votes.SHEET, votes.HEADINGS, votes.rows),
    "exceptions": Subject(exceptions.SHEET, exceptions.HEADINGS, exceptions.rows),
}
# A part is JSON, so it marks the values that must come back with their own type.
_KINDS: dict[type, str] = {Decimal: "number", date: "date", datetime: "time"}
_READERS: dict[str, Callable[[str], object]] = {
    "number": Decimal,
    "date": date.fromisoformat,
    "time": datetime.fromisoformat,
}


class Part:
    """It adds the headings that it meets to `export`."""

    def __init__(self, call: Call, of: str, export: Export) -> None:
        self._call, self._subject, self._export = call, _SUBJECTS[of], export
        self._lines: list[bytes] = []
        self.size = 0

    def add(self, opened: Opened) -> None:
        for sheet, cells in list(self._subject.rows(Context(self._call, opened))):
            headings = self._export.columns.setdefault(sheet, [])
            known = set(headings)
            new = [heading for heading in cells if heading not in known]
            if left_over := new[max(0, _MOST_COLUMNS - len(headings)) :]:
                others = {heading.removesuffix(requests.LINES_SUFFIX): cells.pop(heading) for heading in left_over}
                cells[_OTHERS] = exact.dumps(others).decode()
            headings += [heading for heading in cells if heading not in known]
            typed = {name: [_KINDS[type(v)], str(v)] if type(v) in _KINDS else v for name, v in cells.items()}
            self._lines.append(exact.dumps([sheet, typed]))
            self.size += len(self._lines[-1])

    def content(self) -> bytes:
        return b"\n".join(self._lines)


def join(file: IO[bytes], request: ExportJob, export: Export, parts: Callable[[], Iterator[bytes]]) -> None:
    subject = _SUBJECTS[request.of]
    sheets = {subject.sheet: list(subject.headings)} | export.columns

    def rows(sheet: str) -> Iterator[Sequence[object]]:
        # A workbook has the line items on their own sheet, and a CSV file has them in their request's row.
        is_workbook = request.format == "xlsx"
        headings = [each for each in sheets[sheet] if not (is_workbook and each.endswith(requests.LINES_SUFFIX))]
        yield [each.removesuffix(requests.LINES_SUFFIX) for each in headings]
        for its_sheet, cells in (exact.loads(line) for part in parts() for line in part.splitlines()):
            if its_sheet == sheet:
                yield [_READERS[v[0]](v[1]) if isinstance(v, list) else v for v in map(cells.get, headings)]

    if request.format == "xlsx":
        writing.write_workbook(file, {sheet: rows(sheet) for sheet in sheets})
    else:
        writing.write_csv(file, rows(subject.sheet))
