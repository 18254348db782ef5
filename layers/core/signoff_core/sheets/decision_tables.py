"""Decision tables as sheets. A header such as `when amount (number)` says what a column is."""

import io
import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Any

import msgspec

from signoff_core.model import decoding, exact
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json
from signoff_core.model.messages import msg
from signoff_core.model.tables import TableContent
from signoff_core.sheets import writing
from signoff_core.sheets.rows import Row, at
from signoff_core.sheets.sources import Source
from signoff_core.sheets.tables import fold, read_sheet
from signoff_core.wire.tables import SheetFormat

_HEADER = re.compile(r"(?i)\b(when|then) +([^,;|\t\"()\r\n]+?) *\((number|integer|string|boolean|date|people)\)")
_SETTING = re.compile(r"(?i)\b(hit policy|partial): *(\w+)")
_WHOLE_TEST = re.compile(r'(?i)-|".*|not\s*\(.*')
_TOP_CHARACTERS = 16_000


def write(content: TableContent, kind: SheetFormat) -> bytes:
    file = io.BytesIO()
    if kind == "csv":
        writing.write_csv(file, _rows(content))
    else:
        writing.write_workbook(file, {"Table": _rows(content)})
    return file.getvalue()


def read(source: Source, current: TableContent | None) -> TableContent:
    """A sheet with plain headers has the columns and the settings of the `current` table."""
    top = source.text[:_TOP_CHARACTERS]
    stated = {found[0]: (found[1].lower(), _name(found, current), found[3].lower()) for found in _HEADER.finditer(top)}
    if not stated and current:
        stated = {each.field: ("when", each.field, each.type) for each in current.inputs}
        stated |= {each.name: ("then", each.name, each.type) for each in current.outputs}
    if not stated:
        raise InvalidArgument(at(source.name, msg("table.no_header")))
    sheet = read_sheet(source, dict.fromkeys(stated, ()), list(stated))
    if sheet.faults or sheet.unread:
        raise InvalidArgument(
            sheet.faults[0] if sheet.faults else at(source.name, msg("table.other_columns", headers=list(sheet.unread)))
        )
    inputs = {header: column for header, column in stated.items() if column[0] == "when"}
    outputs = {header: column for header, column in stated.items() if column[0] == "then"}
    settings = {fold(name): value.lower() for name, value in _SETTING.findall(top)}
    document = {
        "inputs": [{"field": name, "type": kind} for _, name, kind in inputs.values()],
        "outputs": [{"name": name, "type": kind} for _, name, kind in outputs.values()],
        "rows": [
            {
                "when": [_test(row, header, kind) for header, (_, _, kind) in inputs.items()],
                "then": [_output(row, header, kind) for header, (_, _, kind) in outputs.items()],
            }
            for row in sheet.rows
        ],
        "hit_policy": settings.get("hitpolicy", current.hit_policy if current else "unique"),
        "partial": settings["partial"] in ("true", "yes")
        if "partial" in settings
        else bool(current and current.partial),
    }
    return as_content(source.name, document)


def as_content(file: str, document: Json) -> TableContent:
    try:
        return exact.convert(document, TableContent)
    except msgspec.ValidationError as error:
        raise InvalidArgument(at(file, decoding.explain(error)[0])) from None


def _rows(content: TableContent) -> Iterator[list[Any]]:
    yield [f"Hit policy: {content.hit_policy}", f"Partial: {str(content.partial).lower()}"]
    yield [
        *(f"when {each.field} ({each.type})" for each in content.inputs),
        *(f"then {each.name} ({each.type})" for each in content.outputs),
    ]
    for row in content.rows:
        yield [*row.when, *map(_written, row.then)]


def _name(header: re.Match[str], current: TableContent | None) -> str:
    """In a header such as WHEN AMOUNT (NUMBER), the capitals mean nothing."""
    if header[1].islower():
        return header[2]
    known = [*(each.field for each in current.inputs), *(each.name for each in current.outputs)] if current else []
    return next((name for name in known if name.lower() == header[2].lower()), header[2].lower())


def _written(value: Json) -> Json:
    if isinstance(value, Decimal):
        return exact.loads(exact.canonical(value))
    return "; ".join(value) if isinstance(value, list) else value


def _test(row: Row, header: str, kind: str) -> str:
    text = row.text(header) or "-"
    # People leave the quotes off a single word, and so do spreadsheets when they open a CSV file.
    if kind != "string" or _WHOLE_TEST.fullmatch(text):
        return text
    if "," in text:
        raise row.error(msg("table.one_or_several", text=text[:60]))
    return exact.dumps(text).decode()


def _output(row: Row, header: str, kind: str) -> Json:
    if kind == "people":
        return [rule.strip() for rule in re.split(r"[;\n；]", row.text(header) or "") if rule.strip()]
    if kind == "string":
        return row.text(header) or ""
    text = row.required(header)
    # A rate such as 1.125 is common, but nobody ends one with a zero.
    if re.fullmatch(r"-?[1-9]\d{0,2}\.\d\d0", text):
        raise row.error(msg("sheets.ambiguous_point", column=header, text=text))
    return text if kind == "date" else row.flag(header) if kind == "boolean" else row.number(header)
