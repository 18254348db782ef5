"""One row of a table, and the ways in which people and tools spell its values."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal

from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json
from signoff_core.model.messages import Message, msg, verbatim

_NULLS = ("", "NULL", "\\N", "[NULL]", "(NULL)", "(null)", "<null>")
_FLAGS = {
    **dict.fromkeys(("true", "t", "yes", "y", "1", "1.0", "是"), True),
    **dict.fromkeys(("false", "f", "no", "n", "0", "0.0", "否"), False),
}
# How exports and people keep a spreadsheet from dropping the zeros of 007, or from running a formula.
_GUARDED_TEXT = re.compile(r"""="([^"]*)"|'([0-9=+@-][^']*)""")
_INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2060\u2066\u2067\u2068\u2069\ufeff"
_PADDING = re.compile(rf"^[\s{_INVISIBLE}]+|(?<![\s{_INVISIBLE}])[\s{_INVISIBLE}]+$")
_SPREADSHEET_ERROR = re.compile(r"#(N/A|NULL!|DIV/0!|VALUE!|REF!|NAME\?|NUM!|SPILL!|CALC!|NV|WERT!|BEZUG!|ERROR!|##+)")
_NUMBER = re.compile(
    r"(?P<whole>[-+]?[1-9]\d{0,2}(?P<group>[,.' \u00a0\u202f\u2019])\d{3}(?:(?P=group)\d{3})*)"
    r"(?:(?!(?P=group))[.,](?P<part>\d+))?"
)


@dataclass(frozen=True)
class Row:
    place: Message
    """The file and the line."""
    cells: Mapping[str, Json]
    """By column name. An empty or NULL cell is None, and a column that the file lacks is absent."""

    @property
    def where(self) -> str:
        return str(self.place)

    def error(self, fault: Message | str) -> InvalidArgument:
        return InvalidArgument(at(self.place, verbatim(fault) if isinstance(fault, str) else fault))

    def text(self, column: str) -> str | None:
        value = self.cells.get(column)
        if isinstance(value, str) and _SPREADSHEET_ERROR.fullmatch(value):
            raise self.error(msg("sheets.formula_error", column=column, text=value))
        return value if value is None or isinstance(value, str) else exact.dumps(value).decode()

    def required(self, column: str) -> str:
        if (text := self.text(column)) is None:
            raise self.error(msg("sheets.empty", column=column))
        return text

    def flag(self, column: str) -> bool | None:
        text = self.text(column)
        if text is not None and text.casefold() not in _FLAGS:
            raise self.error(msg("sheets.not_flag", column=column, text=text))
        return None if text is None else _FLAGS[text.casefold()]

    def number(self, column: str) -> int | Decimal | None:
        if (text := self.text(column)) is None:
            return None
        if re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text):
            raise self.error(msg("sheets.ambiguous_comma", column=column, text=text))
        grouped = None if re.fullmatch(r"[-+]?\d+\.\d+", text) else _NUMBER.fullmatch(text)
        plain = (
            f"{grouped['whole'].replace(grouped['group'], '')}.{grouped['part'] or 0}"
            if grouped
            else text.replace(",", ".")
        )
        try:
            value = exact.number(plain)
        except InvalidArgument:
            raise self.error(msg("sheets.not_number", column=column, text=text[:50])) from None
        return int(value) if value == value.to_integral_value() else value

    def integer(self, column: str) -> int | None:
        if isinstance(value := self.number(column), Decimal):
            raise self.error(msg("sheets.not_whole", column=column, text=str(value)))
        return value


def at(place: Message | str, fault: Message) -> Message:
    return msg("sheets.at", where=place, fault=fault)


def trimmed(text: str) -> str:
    """Take off outer spaces, and the invisible marks that come along when text is copied."""
    return _PADDING.sub("", text)


def cell_value(text: str) -> str | None:
    if guarded := _GUARDED_TEXT.fullmatch(text):
        return (guarded[1] or guarded[2] or "").strip() or None
    return None if text in _NULLS else text
