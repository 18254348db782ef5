"""People and departments from the files that HR systems and spreadsheets save."""

import re
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

import msgspec

from signoff.importers.sheets import Columns, Row, Sheet, Source, fold, load, read_sheet
from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject
from signoff_core.wire.directory import DepartmentRecord, RecordList, UserRecord
from signoff_core.wire.patterns import explained

Contents: TypeAlias = RecordList | Literal["either"]

_USER_COLUMNS: Columns = {
    "id": (
        *("user id", "user", "username", "login", "employee id", "employee number", "employee no", "staff id"),
        *("工号", "员工编号", "员工工号", "员工ID", "用户ID", "用户编号", "用户名", "账号", "帐号"),
    ),
    "name": ("full name", "display name", "employee name", "nickname", "姓名", "员工姓名", "名字", "用户昵称"),
    "first name": ("given name",),
    "last name": ("family name", "surname"),
    "email": ("mail", "email address", "work email", "邮箱", "电子邮箱", "电子邮件", "企业邮箱", "用户邮箱"),
    "department id": ("dept id", "department code", "dept code", "部门ID", "部门编号", "部门编码", "部门代码"),
    "department": ("dept", "部门", "所属部门"),
    "roles": (),
    "role": ("角色",),
    "posts": ("positions",),
    "post": ("岗位",),
    "job title": ("position", "职位"),
    "groups": (),
    "group": ("用户组", "群组"),
    "permissions": ("permission", "权限"),
    "active": ("is active", "enabled", "是否在职", "是否启用", "在职"),
    "status": ("employment status", "employee status", "状态", "员工状态", "在职状态"),
}
_DEPARTMENT_COLUMNS: Columns = {
    "id": ("department id", *_USER_COLUMNS["department id"]),
    "name": ("department name", "dept name", "部门名称", "名称"),
    "parent": (
        *("parent id", "parent code", "parent department", "parent department id", "parent dept id"),
        *("上级部门", "上级部门ID", "上级部门编号", "上级部门编码", "父部门", "父部门ID"),
    ),
    "leaders": ("leader", "leader id", "leader ids", "head", "manager", "负责人", "部门负责人", "负责人工号", "主管"),
}
_STATUSES = {
    **dict.fromkeys(("active", "enabled", "employed", "在职", "试用", "试用期", "正式", "启用", "正常"), True),
    **dict.fromkeys(("inactive", "disabled", "terminated", "left", "retired", "离职", "已离职", "停用", "禁用"), False),
}
_TABLES: dict[str, RecordList] = {
    **dict.fromkeys(("users", "employees", "people", "staff", "用户", "员工", "人员"), "users"),
    **dict.fromkeys(("departments", "depts", "部门"), "departments"),
}
_LIST_COLUMNS = {
    **{column: column for column in ("roles", "posts", "groups", "permissions", "leaders")},
    "role": "roles",
    "post": "posts",
    "job title": "posts",
    "group": "groups",
}
"""Each with the list that it fills."""
_ID_COLUMNS = ("id", "department", "department id", "parent", *_LIST_COLUMNS)
_WITH_A_POINT = re.compile(r"(\d+)\.0")
_LIST_SEPARATOR = re.compile(r"[,;|\n，；、]")
_COMMAS = re.compile(r"\s*(?:,\s*)+")
_ROUNDED_NUMBER = re.compile(r"\d([.,]\d+)?[Ee]\+\d+")


class Entry(NamedTuple):
    where: str
    record: UserRecord | DepartmentRecord


@dataclass
class Roster:
    entries: dict[RecordList, list[Entry]] = field(default_factory=lambda: {"users": [], "departments": []})
    problems: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def read(self, path: Path, contents: Contents = "either", encoding: str = "utf-8") -> None:
        """Raises `InvalidArgument` for a file that cannot be read at all. A bad row joins `problems`."""
        source = load(path, encoding)
        tables: list[tuple[RecordList, str]]
        if contents == "either":
            tables = self._tables(source) or [(kind := _recognised(source), kind)]
        else:
            tables = [(contents, contents)]
        for kind, table in tables:
            columns = _USER_COLUMNS if kind == "users" else _DEPARTMENT_COLUMNS
            self._take(source.name, kind, read_sheet(source, columns, ["id"], table=table))

    def _tables(self, source: Source) -> list[tuple[RecordList, str]]:
        """The lists of a JSON file that names them, as the import route's body does."""
        try:
            document = msgspec.json.decode(source.text, type=dict[str, msgspec.Raw])
        except (msgspec.DecodeError, RecursionError):
            return []
        tables = [(_TABLES[fold(key)], key) for key in document if fold(key) in _TABLES]
        if tables and (others := [key for key in document if fold(key) not in _TABLES]):
            self.notes.append(f"{source.name}: these keys are not read: {', '.join(others)}")
        return tables

    def _take(self, file: str, kind: RecordList, sheet: Sheet) -> None:
        self.problems += sheet.faults
        if sheet.unread:
            self.notes.append(f"{file}: these columns are not read: {', '.join(sheet.unread)}")
        rows = [_with_whole_ids(row) for row in sheet.rows]
        if rows != sheet.rows:
            self.notes.append(f"{file}: ids written as 12.0 are read as 12")
        if any(isinstance(title := row.cells.get("job title"), str) and "," in title for row in rows):
            self.notes.append(f'{file}: no post can hold a comma, so the job title "A, B" is the one post "A - B"')
        for row in rows:
            try:
                _check_cells(row)
                self.entries[kind].append(Entry(row.where, _RECORDS[kind](row)))
            except InvalidArgument as error:
                self.problems.append(error.message)
            except msgspec.ValidationError as error:
                self.problems.append(row.error(explained(error)).message)


def _recognised(source: Source) -> RecordList:
    """By the columns that only one of the two can have, else by the file's name."""
    people, units = _spellings(_USER_COLUMNS), _spellings(_DEPARTMENT_COLUMNS)
    sheet = read_sheet(source, dict.fromkeys(people.keys() | units.keys(), ()), [])
    present = {column for row in sheet.rows for column in row.cells}
    personal = {people[spelling] for spelling in present.difference(units)}
    as_department = Counter(units[spelling] for spelling in present.intersection(units))
    if personal & {"id", "name"} or (as_department["id"], as_department["name"]) != (1, 1):
        return "users"
    if as_department["parent"] or not present >= {"id", "name"}:
        return "departments"
    if not personal <= {"status", "active"}:
        return "users"
    named = {kind for word, kind in _TABLES.items() if word.removesuffix("s") in fold(source.name)}
    if len(named) == 1:
        return named.pop()
    if named or as_department["leaders"]:
        raise InvalidArgument(f"{source.name} could list users or departments. Give it with --users or --departments")
    return "users"


def _spellings(columns: Columns) -> dict[str, str]:
    return {fold(spelling): name for name, others in columns.items() for spelling in (name, *others)}


def _user(row: Row) -> UserRecord:
    name = row.text("name") or " ".join(filter(None, map(row.text, ("first name", "last name"))))
    fields: JsonObject = {"id": row.required("id"), "name": _one_line(name or row.required("name"))}
    fields |= {column: row.text(column) or "" for column in ("email", "department") if column in row.cells}
    if "department id" in row.cells:
        fields["department"] = row.text("department id") or ""
    fields |= _lists(row)
    if (active := _active(row)) is not None:
        fields["active"] = active
    return exact.convert(fields, UserRecord)


def _department(row: Row) -> DepartmentRecord:
    fields: JsonObject = {"id": row.required("id"), "name": _one_line(row.required("name")), **_lists(row)}
    if "parent" in row.cells:
        fields["parent"] = row.text("parent") or ""
    return exact.convert(fields, DepartmentRecord)


_RECORDS: Mapping[RecordList, Callable[[Row], UserRecord | DepartmentRecord]] = {
    "users": _user,
    "departments": _department,
}


def _with_whole_ids(row: Row) -> Row:
    """Data tools write a column of numbers with a point once it has an empty cell."""
    found = {column: _WITH_A_POINT.fullmatch(row.text(column) or "") for column in _ID_COLUMNS}
    whole = {column: number[1] for column, number in found.items() if number}
    return Row(row.where, {**row.cells, **whole}) if whole else row


def _check_cells(row: Row) -> None:
    for column, value in row.cells.items():
        if isinstance(value, dict) or (isinstance(value, list) and column not in _LIST_COLUMNS):
            raise row.error(f"{column} must be {'a list of ids' if column in _LIST_COLUMNS else 'text'}")
        if column in _ID_COLUMNS and _ROUNDED_NUMBER.fullmatch(text := row.text(column) or ""):
            raise row.error(f"a spreadsheet has rounded {column} to {text}. Format it as text and export it again")


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _active(row: Row) -> bool | None:
    stated = set()
    if status := row.text("status"):
        # Systems disagree on whether status 0 is on or off, so only words count.
        if fold(status) not in _STATUSES:
            raise row.error(f"status is {status!r}; write active or inactive")
        stated.add(_STATUSES[fold(status)])
    if active := row.text("active"):
        stated.add(_STATUSES[fold(active)] if fold(active) in _STATUSES else bool(row.flag("active")))
    if len(stated) > 1:
        raise row.error("status and active disagree")
    return stated.pop() if stated else None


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
            raise row.error(f"{column} is {value[:50]!r}; write ids with semicolons between them") from None
    if isinstance(value, list):
        return [str(item) if type(item) is int else item for item in value]
    text = row.text(column) or ""
    items = [item.strip() for item in _LIST_SEPARATOR.split(text) if item.strip()]
    if column != _LIST_COLUMNS[column] and "," in text and any(" " in item for item in items):
        raise row.error(
            f"{column} is {text[:50]!r}, which may be one value or several; "
            "take the comma out, or write semicolons between several"
        )
    return list(items)
