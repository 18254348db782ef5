"""A decision table from a DMN file."""

import re
from contextlib import suppress
from xml.etree.ElementTree import Element, ParseError

from defusedxml.ElementTree import fromstring

from signoff_core.model import exact, text
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json
from signoff_core.model.messages import msg, reason_of
from signoff_core.model.tables import TableContent
from signoff_core.process.tables.table import APPROVERS
from signoff_core.sheets.decision_tables import as_content
from signoff_core.sheets.rows import at

_HIT_POLICIES = {"UNIQUE": "unique", "FIRST": "first", "COLLECT": "collect", "RULE ORDER": "collect"}
_TYPES = {
    **dict.fromkeys(("number", "double", "decimal"), "number"),
    **{name: name for name in ("string", "boolean", "date")},
    **dict.fromkeys(("integer", "long"), "integer"),
}


def read(file: str, content: bytes, encoding: str | None, name: str) -> TableContent:
    """Read the file's only decision table, or else the decision that has this name."""
    try:
        table = _choose(_parse(content, encoding), name)
        policy = table.get("hitPolicy", "UNIQUE")
        if policy not in _HIT_POLICIES or table.get("aggregation"):
            raise ValueError(msg("table.dmn_policy", policy=f"{policy} {table.get('aggregation', '')}".strip()))
        inputs = [
            {"field": _field(each), "type": _type(each)} for each in table.iterfind("{*}input/{*}inputExpression")
        ]
        outputs = [_output_column(each) for each in table.iterfind("{*}output")]
        rows = [
            {
                "when": [_text(each) or "-" for each in rule.iterfind("{*}inputEntry")],
                "then": [
                    _value(_text(each), column["type"])
                    for each, column in zip(rule.iterfind("{*}outputEntry"), outputs, strict=True)
                ],
            }
            for rule in table.iterfind("{*}rule")
        ]
    except (ValueError, ParseError, LookupError) as error:
        raise InvalidArgument(at(file, reason_of(error))) from None
    return as_content(file, {"inputs": inputs, "outputs": outputs, "rows": rows, "hit_policy": _HIT_POLICIES[policy]})


def _parse(content: bytes, encoding: str | None) -> Element:
    with suppress(ValueError):
        if not encoding:
            return fromstring(content.lstrip(), forbid_dtd=True)
    # Expat leaves encodings such as GBK to its caller.
    return fromstring(text.decode(content, encoding).text.lstrip(), forbid_dtd=True)


def _choose(root: Element, name: str) -> Element:
    found = {
        each.get("id", ""): table
        for each in root.iterfind(".//{*}decision")
        for table in each.iterfind("{*}decisionTable")
    }
    if len(found) != 1 and name not in found:
        raise ValueError(msg("table.dmn_which", names=list(found)) if found else msg("table.dmn_none"))
    return found[name] if name in found else next(iter(found.values()))


def _text(element: Element) -> str:
    return (element.findtext("{*}text") or "").strip()


def _field(expression: Element) -> str:
    if not re.fullmatch(r"[\w. ]+", field := _text(expression)):
        raise ValueError(msg("table.dmn_expression", text=field[:60]))
    return field


def _type(element: Element) -> str:
    stated = element.get("typeRef", "string").rpartition(":")[2].lower()
    if stated not in _TYPES:
        raise ValueError(msg("table.dmn_type", text=stated[:60]))
    return _TYPES[stated]


def _output_column(element: Element) -> dict[str, str]:
    name = element.get("name") or element.get("label") or APPROVERS
    return {"name": name, "type": "people" if name == APPROVERS else _type(element)}


def _value(source: str, kind: str) -> Json:
    try:
        value = exact.parse_strict(re.sub(r"^date\((.*)\)$", r"\1", source))
    except InvalidArgument:
        raise ValueError(msg("table.dmn_expression", text=source[:60])) from None
    return [value] if kind == "people" and isinstance(value, str) else value
