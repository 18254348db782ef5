"""Saved expressions. A graph holds a copy of the text, so changing one changes no definition."""

from msgspec import UNSET

from signoff_core import conditions
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg, reason_of
from signoff_core.services.common.call import Call
from signoff_core.services.common.preconditions import require_match
from signoff_core.services.common.runner import command
from signoff_core.services.resources.repository import EXPRESSIONS
from signoff_core.wire.expressions import (
    CreateExpressionRequest,
    SavedExpression,
    UpdateExpressionRequest,
)


@command("expression.create")
def create(call: Call, body: CreateExpressionRequest) -> SavedExpression:
    return EXPRESSIONS.add(call, body.name, SavedExpression(body.name, _parsed(body.expression), body.description))


@command("expression.update", "{name}")
def update(call: Call, name: str, body: UpdateExpressionRequest) -> SavedExpression:
    before = EXPRESSIONS.find(call.session, name)
    require_match(call, before)
    text = _parsed(body.expression) if body.expression else before.expression
    description = before.description if body.description is UNSET else body.description
    return EXPRESSIONS.change(call, name, SavedExpression(name, text, description))


@command("expression.delete", "{name}")
def delete(call: Call, name: str) -> bool:
    require_match(call, EXPRESSIONS.find(call.session, name))
    EXPRESSIONS.remove(call, name)
    return True


def _parsed(text: str) -> str:
    try:
        conditions.parse(text)
    except conditions.ParseError as error:
        raise InvalidArgument(msg("library.invalid_expression", reason=reason_of(error)), field="expression") from None
    return text
