"""Tables in CSV or JSON, as database tools, HR systems and spreadsheets save them."""

import csv
import io
import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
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
    **dict.fromkeys(("true", "t", "yes", "y", "1", "是"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "否"), False),
}
_JSON_START = re.compile(r'\s*(\{\s*["}]|\[\s*[{\]])')
# The rule under a header and the count under the last row, as SQL shells print them.
_DECORATION = re.compile(r"[-+=]{3,}|\(\d+ rows?( affected)?\)")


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
    rows: list[Row]
    unread: list[str]
    """The file's other columns, as it spells them."""


def read_sheet(
    path: Path, columns: Columns, required: Sequence[str], *, table: str | None = None, encoding: str = "utf-8"
) -> Sheet:
    """Raises `InvalidArgument`, naming the file and line. `table` picks a list from a JSON object of several."""
    text = read_text(path, encoding)
    names = {fold(spelling): name for name, others in columns.items() for spelling in (name, *others)}
    if _JSON_START.match(text):
        return _from_json(path.name, _records(path.name, text, table), names, required)
    return _from_csv(path.name, text, names, required)


def read_text(path: Path, encoding: str = "utf-8") -> str:
    try:
        if path.stat().st_size > FILE_BYTES:
            raise InvalidArgument(f"{path.name} passes the limit of {FILE_BYTES // 1024**2} MiB")
        return path.read_text(encoding).removeprefix("\ufeff")
    except OSError as error:
        raise InvalidArgument(f"Cannot read {path}: {error.strerror}") from None
    except (UnicodeError, LookupError):
        raise InvalidArgument(
            f"{path.name} is not {encoding} text. Save it as CSV in UTF-8, or give its encoding, as in --encoding gbk"
        ) from None


def fold(spelling: str) -> str:
    return re.sub(r"[\W_]", "", spelling).casefold()


def _from_csv(file: str, text: str, names: Mapping[str, str], required: Sequence[str]) -> Sheet:
    csv.field_size_limit(FILE_BYTES)
    separator, header_line, header = _find_header(file, text, names, required)
    places = _places(f"{file}, line {header_line}", header, names)
    rows = []
    for line, cells in _lines(file, text, separator, strict=True):
        filled = [cell for cell in cells if cell]
        if line <= header_line or cells == header or all(_DECORATION.fullmatch(cell) for cell in filled):
            continue
        where = f"{file}, line {line}"
        if any(cells[len(header) :]):
            raise InvalidArgument(f"{where} has more cells than the header. Quote each value that holds {separator!r}")
        rows.append(Row(where, {name: _cell(cells[at]) if at < len(cells) else None for name, at in places.items()}))
    return Sheet(rows, [cell for cell in header if cell and fold(cell) not in names])


def _find_header(file: str, text: str, names: Mapping[str, str], required: Sequence[str]) -> tuple[str, int, list[str]]:
    """The separator and row under which the most columns are recognised."""

    def known(cells: list[str]) -> set[str]:
        return {names[fold(cell)] for cell in cells if fold(cell) in names}

    candidates = [
        (separator, line, cells)
        for separator in _SEPARATORS
        for line, cells in itertools.islice(_lines(file, text, separator), _ROWS_ABOVE_HEADER)
    ]
    separator, line, header = max(candidates, key=lambda found: len(known(found[2])), default=(",", 1, []))
    if missing := [name for name in required if name not in known(header)]:
        raise InvalidArgument(f"{file} needs a header row with the columns: {', '.join(missing)}")
    return separator, line, header


def _lines(file: str, text: str, separator: str, *, strict: bool = False) -> Iterator[tuple[int, list[str]]]:
    """Each row with the line on which it begins."""
    # The line after the last one gives an unclosed quote away, by being swallowed.
    source = itertools.chain(io.StringIO(text), ["\n", "\n"])
    reader = csv.reader(source, delimiter=separator, skipinitialspace=True)
    line, cells = 1, list[str]()
    began = line
    for cells in reader:
        yield line, [cell.strip() for cell in cells]
        began, line = line, reader.line_num + 1
    if cells and strict:
        raise InvalidArgument(f"{file}, line {began}: a quote is opened and never closed")


def _places(where: str, header: Sequence[str], names: Mapping[str, str]) -> dict[str, int]:
    places: dict[str, int] = {}
    for at, spelling in enumerate(header):
        if (name := names.get(fold(spelling))) and places.setdefault(name, at) != at:
            raise InvalidArgument(f"{where}: {header[places[name]]!r} and {spelling!r} both mean {name}; keep one")
    return places


def _cell(text: str) -> str | None:
    return None if text in _NULLS else text


def _records(file: str, text: str, table: str | None) -> list[Json]:
    """The records of a JSON list, of JSON Lines, or of a list that a tool wrapped under its table's name."""
    try:
        documents = msgspec.json.Decoder(float_hook=Decimal).decode_lines(text)
    except (msgspec.DecodeError, ArithmeticError, RecursionError) as error:
        raise InvalidArgument(f"{file} cannot be read as JSON: {error}") from None
    if len(documents) > 1:
        return documents
    if isinstance(document := documents[0], list):
        return document
    lists = {key: value for key, value in document.items() if _holds_records(value)}
    if not lists or (len(lists) < len(document) and not any(lists.values())):
        return documents
    named = [value for key, value in lists.items() if table and fold(key).endswith(fold(table))]
    if len(chosen := named or list(lists.values())) > 1:
        raise InvalidArgument(f"{file} holds several tables ({', '.join(lists)}); it is not clear which one to read")
    return list(chosen[0])


def _holds_records(value: Json) -> bool:
    return isinstance(value, list) and all(isinstance(record, dict) for record in value)


def _from_json(file: str, records: list[Json], names: Mapping[str, str], required: Sequence[str]) -> Sheet:
    rows = []
    unread: dict[str, None] = {}
    for position, record in enumerate(records, 1):
        where = f"{file}, record {position}"
        if not isinstance(record, dict):
            raise InvalidArgument(f"{where} is not an object")
        values = [(value.strip() or None) if isinstance(value, str) else value for value in record.values()]
        if all(value is None for value in values):
            continue
        places = _places(where, list(record), names)
        if missing := [name for name in required if name not in places]:
            raise InvalidArgument(f"{where} lacks {', '.join(missing)}")
        rows.append(Row(where, {name: values[at] for name, at in places.items()}))
        unread |= dict.fromkeys(key for key in record if fold(key) not in names)
    return Sheet(rows, list(unread))
