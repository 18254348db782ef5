"""DMN's simple tests, such as `< 5000`, `[5000..50000)`, `"IT","HR"` and `not("IT")`."""

import re
from datetime import date
from decimal import Decimal
from typing import Any, NamedTuple, TypeAlias

from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg
from signoff_core.model.tables import InputType

Value: TypeAlias = Decimal | int | str
"""A date is the number of its day, and a boolean is 0 or 1."""

_TEXT = r'"(?:[^"\\]|\\.)*"'
_VALUE = rf'date\(\s*"[^"]*"\s*\)|{_TEXT}|\d{{4}}-\d\d-\d\d|-?(?:\d+(?:\.\d+)?|\.\d+)|(?i:true|false)'
_TEST = re.compile(
    rf"\s*(?:(?P<opens>[\[\](])\s*(?P<low>{_VALUE})\s*\.\.\s*(?P<high>{_VALUE})\s*(?P<closes>[\[\])])"
    rf"|(?P<op>[<>]=?|=|)\s*(?P<value>{_VALUE}))\s*(?:,(?!\s*$)|$)"
)
_NEGATED = re.compile(r"(?is)not\s*\((.*)\)")
# 25,000 may be two values, and 25.000 may be twenty-five thousand.
_THOUSANDS = re.compile(r"\d,\d{3}(?!\d)|(?<!\d)(?<!\d\.)[1-9]\d{0,2}\.\d\d0(?!\d)")


class Range(NamedTuple):
    """An end is None where there is no bound. A single value is a closed range from itself to itself."""

    low: Value | None
    high: Value | None
    low_open: bool = False
    high_open: bool = False

    def holds(self, value: Value) -> bool:
        above = self.low is None or _before(self.low, value, self.low_open)
        return above and (self.high is None or _before(value, self.high, self.high_open))


class Cell(NamedTuple):
    ranges: tuple[Range, ...]
    negated: bool = False

    def holds(self, value: Value | None) -> bool:
        """A blank input matches only `-`."""
        if value is None:
            return self == ANYTHING
        return any(each.holds(value) for each in self.ranges) != self.negated


ANYTHING = Cell((), negated=True)


def read_cell(text: str, kind: InputType) -> Cell:
    """Raise `ValueError` with the reason if the text is no test of a value of that type."""
    text = text.strip() if kind == "string" else " ".join(text.split())
    if text in ("", "-"):
        return ANYTHING
    if kind in ("number", "integer") and _THOUSANDS.search(text):
        raise ValueError(msg("table.thousands", text=text[:60]))
    negated = _NEGATED.fullmatch(text)
    tests, position, ranges = negated[1] if negated else text, 0, list[Range]()
    while position < len(tests) or not ranges:
        if not (found := _TEST.match(tests, position)):
            raise ValueError(msg("table.bad_cell", text=text[:60]))
        position = found.end()
        ranges.append(_range(found, kind))
    return Cell(tuple(ranges), bool(negated))


def read_value(text: str, kind: InputType) -> Value:
    try:
        if kind == "date":
            return date.fromisoformat(text.removeprefix("date").strip('()" ')).toordinal()
        if kind == "boolean":
            return ("false", "true").index(text.lower())
        if kind != "string":
            return exact.number(text)
        if re.fullmatch(_TEXT, text):
            return re.sub(r"\\(.)", r"\1", text[1:-1])
    except (ValueError, InvalidArgument):
        pass
    raise ValueError(msg("table.wrong_type", text=text[:60], type=kind))


def _range(found: re.Match[str], kind: InputType) -> Range:
    op = found["op"]
    if op not in ("", "=") and kind in ("string", "boolean"):
        raise ValueError(msg("table.unordered", type=kind))
    if op is not None:
        value, is_open = read_value(found["value"], kind), op in ("<", ">")
        return Range(None if "<" in op else value, None if ">" in op else value, is_open, is_open)
    low, high = (read_value(found[end], kind) for end in ("low", "high"))
    stated = Range(low, high, found["opens"] != "[", found["closes"] != "]")
    if not _before(low, high, stated.low_open or stated.high_open):
        raise ValueError(msg("table.empty_range", text=found[0].strip(" ,")[:60]))
    return stated


def _before(one: Any, other: Any, strictly: bool) -> bool:
    return bool(one < other if strictly else one <= other)
