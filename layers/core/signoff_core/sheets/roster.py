"""People and departments from the files that HR systems and spreadsheets save."""

import csv
import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, NamedTuple, TypeAlias
from unicodedata import category

import msgspec

from signoff_core.model import decoding, exact
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import Message, msg
from signoff_core.sheets.attributes import ATTRIBUTE, attributes_of, column_for
from signoff_core.sheets.rows import Row, at
from signoff_core.sheets.sources import Source
from signoff_core.sheets.tables import Columns, Sheet, fold, read_sheet
from signoff_core.sheets.vocabulary import DEPARTMENT_COLUMNS, LOOKS_LIKE_STATUS, STATUSES, TABLES, USER_COLUMNS
from signoff_core.wire.directory import DepartmentRecord, RecordList, UserRecord
from signoff_core.wire.patterns import IN_WORDS

Contents: TypeAlias = RecordList | Literal["either"]

_LIST_COLUMNS = {
    **{column: column for column in ("roles", "posts", "groups", "permissions", "leaders")},
    "role": "roles",
    "post": "posts",
    "job title": "posts",
    "group": "groups",
}
"""Each with the list that it fills."""
_ID_COLUMNS = ("id", "department", "department id", "parent", "manager", *_LIST_COLUMNS)
_STATUS_COLUMNS = {"status": None, "account status": None, "active": True, "disabled": False}
"""Each with what yes means under it. Systems disagree on whether status 0 is on or off, so there only words count."""
_SHARED_STATUS = ("status", "状态")
"""Exports of departments have this column too."""
_WITH_A_POINT = re.compile(r"(\d+)\.0")
_LIST_SEPARATOR = re.compile(r"[,;|\n，；、]")
_COMMAS = re.compile(r"\s*(?:,\s*)+")
_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?[Ee]\+\d+")


COLUMNS: dict[RecordList, Columns] = {"users": USER_COLUMNS, "departments": DEPARTMENT_COLUMNS}


class Entry(NamedTuple):
    place: Message
    record: UserRecord | DepartmentRecord


class Unrecognised(InvalidArgument):
    """The file could list users or departments."""


@dataclass
class Roster:
    mapping: Mapping[str, str] = field(default_factory=dict)
    """The field for each header that a person has explained, or "" to leave it unread."""
    entries: dict[RecordList, list[Entry]] = field(default_factory=lambda: {"users": [], "departments": []})
    problems: list[Message] = field(default_factory=list)
    notes: list[Message] = field(default_factory=list)
    headers: dict[str, str] = field(default_factory=dict)
    """The field that each header was read as, or "" if it was not read."""

    def read(self, sources: Sequence[Source], contents: Contents = "either") -> None:
        """Read one file. Raise `InvalidArgument` if it cannot be read at all. A bad row joins `problems`."""
        named = [source for source in sources if fold(source.sheet or "") in TABLES]
        wanted = [source for source in named if contents in ("either", TABLES[fold(source.sheet or "")])] or sources[:1]
        self.notes += [at(source.name, msg("sheets.sheet_unread")) for source in sources if source not in wanted]
        for source in wanted:
            self.notes += source.notes
            for kind, table in self._tables(source, contents):
                self._take(source.name, kind, self._sheet(source, kind, table))

    def check_mapping(self) -> None:
        """Call this after the last file. A mapping that did nothing is a mistake."""
        seen = {fold(header): name for header, name in self.headers.items()}
        for header, name in self.mapping.items():
            if name and not any(_is_field(name, kind) for kind in COLUMNS):
                raise InvalidArgument(
                    msg("sheets.unknown_field", name=name, known=list({**USER_COLUMNS, **DEPARTMENT_COLUMNS}))
                )
            if seen.get(fold(header)) != name:
                raise InvalidArgument(msg("sheets.unknown_header", header=header, name=name))

    def _sheet(self, source: Source, kind: RecordList, table: str) -> Sheet:
        read = partial(read_sheet, source, COLUMNS[kind], ["id"], table=table)
        mapping = {header: name for header, name in self.mapping.items() if not name or _is_field(name, kind)}
        sheet = read(mapping=mapping)
        # A header such as attributes.limit needs no mapping.
        named = {header: column for header in sheet.unread if (column := column_for(header))}
        return read(mapping=named | mapping) if named and kind == "users" else sheet

    def _tables(self, source: Source, contents: Contents) -> list[tuple[RecordList, str]]:
        """A JSON file may name its lists, as the import route's body does, and a workbook may name its sheets."""
        if contents != "either":
            return [(contents, contents)]
        keys: Iterable[str] = [source.sheet] if source.sheet else []
        with suppress(msgspec.DecodeError, RecursionError):
            keys = msgspec.json.decode(source.text, type=dict[str, msgspec.Raw])
        tables = [(TABLES[fold(key)], key) for key in keys if fold(key) in TABLES]
        if tables and (others := [key for key in keys if fold(key) not in TABLES]):
            self.notes.append(at(source.name, msg("sheets.keys_unread", keys=others)))
        return tables or [(kind := _recognised(source, self.mapping), kind)]

    def _take(self, file: str, kind: RecordList, sheet: Sheet) -> None:
        self.problems += sheet.faults
        self.notes += sheet.notes
        self.headers |= dict.fromkeys(sheet.unread, "") | sheet.read
        if sheet.unread:
            self.notes.append(at(file, msg("sheets.columns_unread", headers=list(sheet.unread))))
        if kind == "users" and _STATUS_COLUMNS.keys().isdisjoint(sheet.read.values()):
            unexplained = (header for header in sheet.unread if fold(header) not in map(fold, self.mapping))
            doubtful = [header for header in unexplained if LOOKS_LIKE_STATUS.search(fold(header))]
            self.problems += [at(file, msg("sheets.status_unread", header=header)) for header in doubtful]
        rows = [_with_whole_ids(row) for row in sheet.rows]
        if rows != sheet.rows:
            self.notes.append(at(file, msg("sheets.whole_ids")))
        if any(isinstance(title := row.cells.get("job title"), str) and "," in title for row in rows):
            self.notes.append(at(file, msg("sheets.title_comma")))
        ids = {str(row.cells["id"]) for row in rows}
        for row in rows:
            try:
                _check_cells(row)
                self.entries[kind].append(Entry(row.place, _user(row) if kind == "users" else _department(row, ids)))
            except InvalidArgument as error:
                self.problems.append(error.msg)
            except msgspec.ValidationError as error:
                self.problems.append(at(row.place, decoding.explain(error, patterns=IN_WORDS)[0]))


def _is_field(name: str, kind: RecordList) -> bool:
    return name in COLUMNS[kind] or (kind == "users" and ATTRIBUTE.fullmatch(name) is not None)


def _recognised(source: Source, mapping: Mapping[str, str]) -> RecordList:
    """Tell users from departments by the columns that only one of them can have, or else by the file's name."""
    people, units = _spellings(USER_COLUMNS), _spellings(DEPARTMENT_COLUMNS)
    stated = {header: fold(name) if fold(name) in people | units else "" for header, name in mapping.items()}
    sheet = read_sheet(source, dict.fromkeys(people.keys() | units.keys(), ()), [], mapping=stated)
    present = set(sheet.read.values())
    personal = {people[spelling] for spelling in present.difference(units)}
    as_department = Counter(units[spelling] for spelling in present.intersection(units))
    if personal & {"id", "name"} or (as_department["id"], as_department["name"]) != (1, 1):
        return "users"
    if as_department["parent"] or not present >= {"id", "name"}:
        return "departments"
    attributes = (mapping.get(header, header) for header in sheet.unread)
    if present.difference(units, _SHARED_STATUS) or any(map(ATTRIBUTE.fullmatch, attributes)):
        return "users"
    named = {kind for word, kind in TABLES.items() if word.removesuffix("s") in fold(source.name)}
    if len(named) == 1:
        return named.pop()
    raise Unrecognised(msg("sheets.users_or_departments", file=source.name), field="lists")


def _spellings(columns: Columns) -> dict[str, str]:
    return {fold(spelling): name for name, others in columns.items() for spelling in (name, *others)}


def _user(row: Row) -> UserRecord:
    name = row.text("name") or " ".join(filter(None, map(row.text, ("first name", "last name"))))
    fields: JsonObject = {"id": row.required("id"), "name": _one_line(name or row.required("name"))}
    plain = ("email", "department", "manager", "locale", "timezone")
    fields |= {column: row.text(column) or "" for column in plain if column in row.cells}
    if "department id" in row.cells:
        fields["department"] = row.text("department id") or ""
    fields |= _lists(row) | attributes_of(row)
    if (active := _active(row)) is not None:
        fields["active"] = active
    return exact.convert(fields, UserRecord)


def _department(row: Row, ids: set[str]) -> DepartmentRecord:
    fields: JsonObject = {"id": row.required("id"), "name": _one_line(row.required("name")), **_lists(row)}
    if "parent" in row.cells:
        # Many systems give a top department the parent 0.
        parent = row.text("parent") or ""
        fields["parent"] = "" if parent == "0" and parent not in ids else parent
    return exact.convert(fields, DepartmentRecord)


def _with_whole_ids(row: Row) -> Row:
    """Data tools write a column of numbers with a point once it has an empty cell."""
    found = {column: _WITH_A_POINT.fullmatch(str(row.cells.get(column))) for column in _ID_COLUMNS}
    whole = {column: number[1] for column, number in found.items() if number}
    return Row(row.place, {**row.cells, **whole}) if whole else row


def _check_cells(row: Row) -> None:
    for column, value in row.cells.items():
        if column == "attributes":
            continue
        if isinstance(value, dict) or (isinstance(value, list) and column not in _LIST_COLUMNS):
            raise row.error(msg("sheets.not_list" if column in _LIST_COLUMNS else "sheets.not_text", column=column))
        text = row.text(column) or ""
        if column in _ID_COLUMNS and _ROUNDED_NUMBER.fullmatch(text):
            raise row.error(msg("sheets.rounded", column=column, text=text))
        if column in _ID_COLUMNS and any(category(character) == "Cf" for character in text):
            raise row.error(msg("sheets.invisible", column=column, text=ascii(text[:50])))


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _active(row: Row) -> bool | None:
    stated = {}
    for column, if_yes in _STATUS_COLUMNS.items():
        if (text := row.text(column)) and fold(text) in STATUSES:
            stated[column] = STATUSES[fold(text)]
        elif text and if_yes is None:
            raise row.error(msg("sheets.unknown_status", column=column, text=text))
        elif text:
            stated[column] = row.flag(column) == if_yes
    if len(set(stated.values())) > 1:
        raise row.error(msg("sheets.statuses_disagree", columns=list(stated)))
    return next(iter(stated.values()), None)


def _lists(row: Row) -> dict[str, list[Json]]:
    lists: dict[str, list[Json]] = {}
    for column, name in _LIST_COLUMNS.items():
        if column in row.cells:
            held = lists.setdefault(name, [])
            held += [item for item in _items(row, column) if item not in held]
    return lists


def _items(row: Row, column: str) -> list[Json]:
    value = row.cells[column]
    if column == "job title" and isinstance(value, str):
        # A rule lists posts with commas between them, so it could not name a post that holds one.
        return [_COMMAS.sub(" - ", _one_line(value)).strip()]
    if isinstance(value, str) and value.startswith("["):
        try:
            value = exact.parse_strict(value)
        except InvalidArgument:
            raise row.error(msg("sheets.bad_list", column=column, text=value[:50])) from None
    if isinstance(value, str) and value.startswith("{") and value.endswith("}"):
        # A PostgreSQL array.
        value = [item.strip() for item in next(csv.reader([value[1:-1]], escapechar="\\"), []) if item.strip()]
    if isinstance(value, list):
        return [str(item) if type(item) is int else item for item in value]
    text = row.text(column) or ""
    items = [item.strip() for item in _LIST_SEPARATOR.split(text) if item.strip()]
    if column != _LIST_COLUMNS[column] and "," in text and any(" " in item for item in items):
        raise row.error(msg("sheets.one_or_several", column=column, text=text[:50]))
    return list(items)
