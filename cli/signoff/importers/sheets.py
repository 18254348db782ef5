"""Tables in CSV or JSON, as database tools, HR systems and spreadsheets save them."""

import csv
import io
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from decimal import Decimal
from functools import lru_cache
from pathlib import Path

import msgspec

from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json

Columns = Mapping[str, Sequence[str]]
"""Each column's name, with its other spellings. Letter case, spaces and punctuation never matter."""

FILE_BYTES = 256 * 1024 * 1024

_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 50
_NULLS = ("", "NULL", "\\N", "[NULL]", "(NULL)", "(null)", "<null>")
_FLAGS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "是"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0", "否"), False),
}
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[{\]])')
# The rule under a header and the count under the last row, as SQL shells print them.
_DECORATION = re.compile(r"[-+=]{3,}|\(\d+ rows?( affected)?\)")
# How an export keeps a spreadsheet from dropping the zeros of 007.
_GUARDED_TEXT = re.compile(r'="([^"]*)"')


@dataclass(frozen=True)
class Row:
    where: str
    """For messages: `people.csv, line 7`."""
    cells: Mapping[str, Json]
    """By column name. An empty or NULL cell is None; a column that the file lacks is absent."""

    def error(self, message: str) -> InvalidArgument:
        return InvalidArgument(f"{self.where}: {message}")

    def text(self, column: str) -> str | None:
        value = self.cells.get(column)
        return value if value is None or isinstance(value, str) else exact.dumps(value).decode()

    def required(self, column: str) -> str:
        if (text := self.text(column)) is None:
            raise self.error(f"{column} is empty")
        return text

    def flag(self, column: str) -> bool | None:
        text = self.text(column)
        if text is not None and text.casefold() not in _FLAGS:
            raise self.error(f"{column} is {text!r}; write true or false")
        return None if text is None else _FLAGS[text.casefold()]

    def number(self, column: str) -> int | Decimal | None:
        if (text := self.text(column)) is None:
            return None
        if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
            raise self.error(f"the comma in {column} {text!r} may mark thousands or decimals; write it without")
        try:
            value = exact.number(text.replace(",", "."))
        except InvalidArgument:
            raise self.error(f"{column} is {text[:50]!r}, which is not a number") from None
        return int(value) if value == value.to_integral_value() else value

    def integer(self, column: str) -> int | None:
        if isinstance(value := self.number(column), Decimal):
            raise self.error(f"{column} is {value}, which is not a whole number")
        return value


@dataclass(frozen=True)
class Sheet:
    rows: list[Row] = field(default_factory=list)
    unread: dict[str, None] = field(default_factory=dict)
    """The file's other columns, as it spells them."""
    faults: list[str] = field(default_factory=list)
    """A message for each row that could not be taken apart, and so is not among `rows`."""


@dataclass(frozen=True)
class Source:
    """A file's text. It is read once, since the file may be a pipe."""

    name: str
    text: str

    @property
    def is_json(self) -> bool:
        return self.name.lower().endswith((".json", ".jsonl")) or bool(_JSON_START.match(self.text))


def read_sheet(source: Source, columns: Columns, required: Sequence[str], *, table: str | None = None) -> Sheet:
    """Raises `InvalidArgument` if the file is no table. `table` picks a list from a JSON object of several."""
    names = {fold(spelling): name for name, others in columns.items() for spelling in (name, *others)}
    if source.is_json:
        return _from_json(source.name, _records(source.name, source.text, table), names, required)
    return _from_csv(source.name, source.text, names, required)


def load(path: Path, encoding: str = "utf-8") -> Source:
    try:
        if path.stat().st_size > FILE_BYTES:
            raise InvalidArgument(f"{path.name} passes the limit of {FILE_BYTES // 1024**2} MiB")
        return Source(path.name, path.read_text(encoding).removeprefix("\ufeff"))
    except OSError as error:
        raise InvalidArgument(f"Cannot read {path}: {error.strerror}") from None
    except LookupError:
        raise InvalidArgument(f"{encoding!r} is not an encoding such as utf-8, gbk or utf-16") from None
    except UnicodeError:
        raise InvalidArgument(
            f"{path.name} is not {encoding} text. Save it as CSV in UTF-8, or give its --encoding: gbk, utf-16, ..."
        ) from None


@lru_cache(maxsize=1024)
def fold(spelling: str) -> str:
    return re.sub(r"[\W_]", "", spelling).casefold()


def _from_csv(file: str, text: str, names: Mapping[str, str], required: Sequence[str]) -> Sheet:
    csv.field_size_limit(FILE_BYTES)
    # A quote left open on the last line gives itself away by swallowing the line added here.
    lines = [*io.StringIO(text), "\n"]
    separator, header_line, header = _find_header(file, lines, names, required)
    places = _places(f"{file}, line {header_line}", header, names)
    sheet = Sheet(unread=dict.fromkeys(cell for cell in header if cell and fold(cell) not in names))
    for line, cells, written in _split(lines, separator):
        where = f"{file}, line {line}"
        if len(written) > 1 and not _is_well_quoted(written, separator):
            raise InvalidArgument(f"{where}: a quote is opened and never closed")
        if line <= header_line or cells == header or all(_DECORATION.fullmatch(cell) for cell in cells if cell):
            continue
        if any(cells[len(header) :]):
            sheet.faults.append(f"{where} has more cells than the header. Quote each value that holds {separator!r}")
        else:
            values = {name: _cell(cells[at]) if at < len(cells) else None for name, at in places.items()}
            sheet.rows.append(Row(where, values))
    return sheet


def _find_header(
    file: str, lines: list[str], names: Mapping[str, str], required: Sequence[str]
) -> tuple[str, int, list[str]]:
    """The separator and row under which the most columns are recognised."""

    def known(cells: list[str]) -> set[str]:
        return {names[fold(cell)] for cell in cells if fold(cell) in names}

    candidates = [
        (separator, line, cells)
        for separator in _SEPARATORS
        for line, cells, _ in itertools.islice(_split(lines, separator), _ROWS_ABOVE_HEADER)
    ]
    separator, line, header = max(candidates, key=lambda found: len(known(found[2])))
    if missing := [name for name in required if name not in known(header)]:
        raise InvalidArgument(f"{file} needs a header row with the columns: {', '.join(missing)}")
    return separator, line, header


def _split(lines: list[str], separator: str) -> Iterator[tuple[int, list[str], list[str]]]:
    """Each row's line number, its cells, and the lines that it takes up."""
    reader, before = csv.reader(lines, delimiter=separator, skipinitialspace=True), 0
    for cells in reader:
        yield before + 1, [cell.strip() for cell in cells], lines[before : reader.line_num]
        before = reader.line_num


def _is_well_quoted(lines: list[str], separator: str) -> bool:
    """A stray quote runs on to the next quoted value, and would make one row of all those between."""
    try:
        return bool(list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)))
    except csv.Error:
        return False


def _places(where: str, header: Sequence[str], names: Mapping[str, str]) -> dict[str, int]:
    places: dict[str, int] = {}
    for at, spelling in enumerate(header):
        if (name := names.get(fold(spelling))) and places.setdefault(name, at) != at:
            raise InvalidArgument(f"{where}: {header[places[name]]!r} and {spelling!r} both mean {name}; keep one")
    return places


def _cell(text: str) -> str | None:
    if guarded := _GUARDED_TEXT.fullmatch(text):
        return guarded[1].strip() or None
    return None if text in _NULLS else text


def _records(file: str, text: str, table: str | None) -> list[Json]:
    """The records of a JSON list, of JSON Lines, or of a list that a tool wrapped under its table's name."""
    try:
        documents = msgspec.json.Decoder(float_hook=Decimal).decode_lines(text)
    except (msgspec.DecodeError, ArithmeticError, RecursionError) as error:
        raise InvalidArgument(f"{file} cannot be read as JSON: {error}") from None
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
        raise InvalidArgument(f"{file} holds several tables ({', '.join(lists)}); it is not clear which one to read")
    return list(*lists.values())


def _holds_records(value: Json) -> bool:
    return isinstance(value, list) and all(isinstance(record, dict) for record in value)


def _from_json(file: str, records: list[Json], names: Mapping[str, str], required: Sequence[str]) -> Sheet:
    sheet = Sheet()
    for position, record in enumerate(records, 1):
        where = f"{file}, record {position}"
        if not isinstance(record, dict):
            sheet.faults.append(f"{where} is not an object")
            continue
        values = [(value.strip() or None) if isinstance(value, str) else value for value in record.values()]
        if all(value is None for value in values):
            continue
        places = _places(where, list(record), names)
        if missing := [name for name in required if name not in places]:
            sheet.faults.append(f"{where} lacks {', '.join(missing)}")
        else:
            sheet.rows.append(Row(where, {name: values[at] for name, at in places.items()}))
        sheet.unread.update(dict.fromkeys(key for key in record if fold(key) not in names))
    return sheet
