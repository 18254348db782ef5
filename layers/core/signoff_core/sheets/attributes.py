"""A person's attributes from a row, in which everything is text."""

import re

from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import msg
from signoff_core.sheets.rows import Row

ATTRIBUTE = re.compile(r"(?i)attributes\.(\w+)")

_FLAGS = {**dict.fromkeys(("true", "yes", "是"), True), **dict.fromkeys(("false", "no", "否"), False)}
# A code with a leading zero, such as 0410, stays text.
_AMOUNT = re.compile(r"[$€£¥￥]?\s*(-?(?!0\d)\d[\d,.' \u00a0\u202f]*?)\s*[$€£元]?")
_EXPONENT = re.compile(r"-?\d([.,]\d+)?[Ee][-+]\d+")


def column_for(header: str) -> str | None:
    """Return the column that a header such as attributes.limit names. In ATTRIBUTES.LIMIT the capitals mean nothing."""
    if not ATTRIBUTE.fullmatch(header):
        return None
    return header if header.startswith("attributes.") else header.lower()


def attributes_of(row: Row) -> JsonObject:
    """Return the fields of a user's record. A column changes one attribute, and leaves the others alone."""
    whole = row.cells.get("attributes")
    changes = {found[1]: _value(row, column) for column in row.cells if (found := ATTRIBUTE.fullmatch(column))}
    return ({} if whole is None else {"attributes": whole}) | ({"attribute_changes": changes} if changes else {})


def _value(row: Row, column: str) -> Json:
    if not isinstance(row.cells[column], str):
        return row.cells[column]
    text = row.required(column)
    if _EXPONENT.fullmatch(text):
        return row.number(column)
    if not (amount := _AMOUNT.fullmatch(text)):
        return _FLAGS.get(text.casefold(), text)
    if re.fullmatch(r"-?[1-9]\d{0,2}\.\d{3}", amount[1]):
        raise row.error(msg("sheets.ambiguous_point", column=column, text=text))
    return Row(row.place, {column: amount[1]}).number(column)
