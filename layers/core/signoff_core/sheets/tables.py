"""Finding the header and the rows of a table, as database tools, HR systems and spreadsheets save them."""

import csv
import io
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache

import msgspec

from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json
from signoff_core.model.messages import Message, msg
from signoff_core.sheets.rows import Row, at, cell_value, trimmed
from signoff_core.sheets.sources import Source

Columns = Mapping[str, Sequence[str]]
"""Each column's name, with its other spellings. Letter case, spaces and punctuation never matter."""


_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
_TOTAL = re.compile(r"(?i)((grand |sub)?totals?|sum|合计|总计|小计|总人数)\W*(\d.*)?")
_LONGEST_CELL = 256 * 1024 * 1024
# The rule under a header and the count under the last row, as SQL shells print them.
_DECORATION = re.compile(r"[-+=]{3,}|\(\d+ rows?( affected)?\)")


@dataclass(frozen=True)
class Sheet:
    rows: list[Row] = field(default_factory=list)
    unread: dict[str, None] = field(default_factory=dict)
    """The file's other columns, as it spells them."""
    read: dict[str, str] = field(default_factory=dict)
    """The column that each of the other headers was taken for."""
    notes: list[Message] = field(default_factory=list)
    faults: list[Message] = field(default_factory=list)
    """A message for each row that could not be taken apart, and so is not among `rows`."""


def read_sheet(
    source: Source,
    columns: Columns,
    required: Sequence[str],
    *,
    table: str | None = None,
    mapping: Mapping[str, str] | None = None,
) -> Sheet:
    """Raise `InvalidArgument` if the file is no table.

    `table` picks a list from a JSON object of several. `mapping` gives headers their column, or "" to leave one unread.
    """
    names = {fold(spelling): name for name, others in columns.items() for spelling in (name, *others)}
    stated = {fold(header): name for header, name in (mapping or {}).items()}
    # A header that is given a column takes the place of that column's usual headers.
    names = {
        header: name
        for header, name in ({h: n for h, n in names.items() if n not in stated.values()} | stated).items()
        if name
    }
    if source.is_json:
        return _from_json(source.name, _records(source.name, source.text, table), names, required)
    return _from_csv(source, names, required)


@lru_cache(maxsize=1024)
def fold(spelling: str) -> str:
    return re.sub(r"[\W_]", "", spelling).casefold()


def _from_csv(source: Source, names: Mapping[str, str], required: Sequence[str]) -> Sheet:
    csv.field_size_limit(_LONGEST_CELL)
    # A quote left open on the last line gives itself away by swallowing the line added here.
    lines = [*io.StringIO(source.text, newline=None), "\n"]
    separator, header_line, header = _find_header(source.name, lines, names, required)
    places = _places(msg("sheets.line", file=source.name, line=header_line), header, names)
    sheet = Sheet(unread=dict.fromkeys(cell for cell in header if cell and fold(cell) not in names))
    sheet.read.update({header[position]: name for name, position in places.items()})
    for number, (line, cells, written) in enumerate(_split(lines, separator), 1):
        place = msg("sheets.line", file=source.name, line=number if source.sheet else line)
        if len(written) > 1 and not _is_well_quoted(written, separator):
            raise InvalidArgument(at(place, msg("sheets.open_quote")))
        filled = [cell for cell in cells if cell]
        if line <= header_line or cells == header or all(map(_DECORATION.fullmatch, filled)):
            continue
        if _TOTAL.fullmatch(filled[0]) and all(re.match(r"\W*\d", cell) for cell in filled[1:]):
            sheet.notes.append(at(place, msg("sheets.total_row")))
        elif any(cells[len(header) :]):
            sheet.faults.append(msg("sheets.extra_cells", where=place, separator=separator))
        else:
            values = {
                name: cell_value(cells[position]) if position < len(cells) else None
                for name, position in places.items()
            }
            sheet.rows.append(Row(place, values))
    return sheet


def _find_header(
    file: str, lines: list[str], names: Mapping[str, str], required: Sequence[str]
) -> tuple[str, int, list[str]]:
    """Return the separator and row under which the most columns are recognised."""

    def known(cells: list[str]) -> set[str]:
        return {names[fold(cell)] for cell in cells if fold(cell) in names}

    candidates = [
        (separator, line, cells)
        for separator in _SEPARATORS
        for line, cells, _ in itertools.islice(_split(lines, separator), _ROWS_ABOVE_HEADER)
    ]
    separator, line, header = max(candidates, key=lambda found: len(known(found[2])))
    if missing := [name for name in required if name not in known(header)]:
        raise InvalidArgument(msg("sheets.no_header", file=file, columns=missing), headers=_likely_header(candidates))
    return separator, line, header


def _likely_header(candidates: list[tuple[str, int, list[str]]]) -> list[str]:
    """Return the first of the widest rows, so that a person can say what its columns are."""
    return max(([cell for cell in cells if cell] for _, _, cells in candidates), key=len)


def _split(lines: list[str], separator: str) -> Iterator[tuple[int, list[str], list[str]]]:
    """Yield each row's line number, its cells, and the lines that it takes up."""
    reader, before = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    for cells in reader:
        yield before + 1, [trimmed(cell) for cell in cells], lines[before : reader.line_num]
        before = reader.line_num


def _is_well_quoted(lines: list[str], separator: str) -> bool:
    """A stray quote runs on to the next quoted value, and would make one row of all those between."""
    try:
        return bool(list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)))
    except csv.Error:
        return False


def _places(where: Message, header: Sequence[str], names: Mapping[str, str]) -> dict[str, int]:
    places: dict[str, int] = {}
    for position, spelling in enumerate(header):
        if (name := names.get(fold(spelling))) and places.setdefault(name, position) != position:
            fault = msg("sheets.same_column", one=header[places[name]], other=spelling, column=name)
            raise InvalidArgument(at(where, fault), headers=[cell for cell in header if cell])
    return places


def _records(file: str, text: str, table: str | None) -> list[Json]:
    """Return the records of a JSON list, of JSON Lines, or of a list that a tool wrapped under its table's name."""
    try:
        documents = msgspec.json.Decoder(float_hook=Decimal).decode_lines(text)
    except (msgspec.DecodeError, ArithmeticError, RecursionError) as error:
        raise InvalidArgument(msg("sheets.not_json", file=file, text=str(error))) from None
    if len(documents) != 1:
        return documents
    if not isinstance(document := documents[0], dict):
        return document if isinstance(document, list) else documents
    named = [value for key, value in document.items() if table and fold(key).endswith(fold(table))]
    if len(named := [value or [] for value in named if isinstance(value, list | None)]) == 1:
        return list(named[0])
    lists = {key: value for key, value in document.items() if _holds_records(value)}
    if not lists or (len(lists) < len(document) and not any(lists.values())):
        return documents
    if len(lists) > 1:
        raise InvalidArgument(msg("sheets.several_tables", file=file, tables=list(lists)))
    return list(*lists.values())


def _holds_records(value: Json) -> bool:
    return isinstance(value, list) and all(isinstance(record, dict) for record in value)


def _from_json(file: str, records: list[Json], names: Mapping[str, str], required: Sequence[str]) -> Sheet:
    sheet = Sheet()
    for position, record in enumerate(records, 1):
        where = msg("sheets.record", file=file, number=position)
        if not isinstance(record, dict):
            sheet.faults.append(msg("sheets.not_object", where=where))
            continue
        values = [(trimmed(value) or None) if isinstance(value, str) else value for value in record.values()]
        if all(value is None for value in values):
            continue
        places = _places(where, list(record), names)
        if missing := [name for name in required if name not in places]:
            sheet.faults.append(msg("sheets.lacks", where=where, columns=missing))
        else:
            sheet.rows.append(Row(where, {name: values[index] for name, index in places.items()}))
        sheet.read.update({key: names[fold(key)] for key in record if fold(key) in names})
        sheet.unread.update(dict.fromkeys(key for key in record if fold(key) not in names))
    return sheet
