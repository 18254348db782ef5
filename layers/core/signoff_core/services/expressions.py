"""Saved expressions. A graph holds a copy of the text, so changing one changes no definition."""

from msgspec import UNSET

from signoff_core import conditions
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.messages import msg, reason_of
from signoff_core.services.call import Call
from signoff_core.services.definitions.shelf import Shelf
from signoff_core.services.preconditions import require_match
from signoff_core.services.receipts import once
from signoff_core.wire.expressions import (
    CreateExpressionRequest,
    ExpressionResult,
    SavedExpression,
    UpdateExpressionRequest,
)

EXPRESSIONS = Shelf("expression", SavedExpression)


def create(call: Call, body: CreateExpressionRequest) -> ExpressionResult:
    def work() -> SavedExpression:
        return EXPRESSIONS.add(call, body.name, SavedExpression(body.name, _parsed(body.expression), body.description))

    return ExpressionResult(*once(call, "expression.create", "", SavedExpression, work))


def update(call: Call, name: str, body: UpdateExpressionRequest) -> SavedExpression:
    def work() -> SavedExpression:
        before = EXPRESSIONS.find(call.session, name)
        require_match(call, before)
        text = _parsed(body.expression) if body.expression else before.expression
        description = before.description if body.description is UNSET else body.description
        return EXPRESSIONS.change(call, name, SavedExpression(name, text, description))

    return once(call, "expression.update", name, SavedExpression, work).result


def delete(call: Call, name: str) -> None:
    def work() -> bool:
        require_match(call, EXPRESSIONS.find(call.session, name))
        EXPRESSIONS.remove(call, name)
        return True

    once(call, "expression.delete", name, bool, work)


def _parsed(text: str) -> str:
    try:
        conditions.parse(text)
    except conditions.ParseError as error:
        raise InvalidArgument(msg("library.invalid_expression", reason=reason_of(error)), field="expression") from None
    return text
