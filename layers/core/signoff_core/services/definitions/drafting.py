"""What the designer asks about a draft that it has not saved. Nothing here writes."""

from signoff_core import conditions
from signoff_core.conditions import clauses
from signoff_core.model.exact import Json
from signoff_core.model.specification import normalise_specification
from signoff_core.process import renaming
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import access
from signoff_core.wire.drafting import ParsedCondition, ParsedConditions, RenamedFields, RenameFieldsRequest


def parse_conditions(sources: list[Json]) -> ParsedConditions:
    return ParsedConditions([_parsed(source) for source in sources])


def rename_fields(call: Call, ref: str, body: RenameFieldsRequest) -> RenamedFields:
    access.readable(call, ref)
    names = {rename.path: rename.name for rename in body.renames}
    return RenamedFields(renaming.rename_fields(normalise_specification(body.specification), names))


def _parsed(source: Json) -> ParsedCondition:
    try:
        expr = conditions.parse(source)
    except conditions.ParseError:
        return ParsedCondition(None, None)
    return ParsedCondition(conditions.to_text(expr), clauses.as_group(expr))
