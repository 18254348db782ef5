"""A branch's `conditionSetting`: an expression, or two levels of rule groups."""

import re

from signoff_core.conditions import Expr, tree
from signoff_core.convert import expressions
from signoff_core.convert.report import Unsupported, excerpt
from signoff_core.convert.sketch import Sketch
from signoff_core.convert.yudao.models import Comparison, Condition
from signoff_core.model import exact
from signoff_core.model.messages import msg

_EXPRESSION, _GROUPS = 1, 2
_CODE = re.compile(r"0\d")


def condition_of(sketch: Sketch, element: str, setting: Condition) -> Expr:
    try:
        return _stated(sketch, element, setting)
    except Unsupported as obstacle:
        return sketch.questions.condition("condition", element, msg("convert.ask_condition", reason=obstacle.reason))


def _stated(sketch: Sketch, element: str, setting: Condition) -> Expr:
    if setting.condition_type == _EXPRESSION and setting.condition_expression.strip():
        return expressions.translate(sketch, element, setting.condition_expression)
    if setting.condition_type != _GROUPS:
        raise Unsupported(msg("convert.branch_without_condition"))
    groups = setting.condition_groups
    parts = [
        _joined(group.all, [_comparison(sketch, element, rule) for rule in group.rules]) for group in groups.conditions
    ]
    return expressions.adapt(sketch, element, _joined(groups.all, parts))


def _joined(all_of: bool, parts: list[Expr]) -> Expr:
    if not parts:
        raise Unsupported(msg("convert.condition_unfilled"))
    return tree.Logic("and" if all_of else "or", tuple(parts)) if len(parts) > 1 else parts[0]


def _comparison(sketch: Sketch, element: str, rule: Comparison) -> Expr:
    if not rule.left_side.strip():
        raise Unsupported(msg("convert.condition_unfilled"))
    path = tuple(rule.left_side.strip().split("."))
    text = rule.right_side if isinstance(rule.right_side, str) else exact.dumps(rule.right_side).decode()
    ordering = rule.op_code in (">", ">=", "<", "<=")
    # No number is written 007, so a field that equals it holds a code.
    numeric = expressions.NUMERIC.fullmatch(text) and (ordering or not _CODE.match(text))
    value = tree.Const(exact.number(text) if numeric else text)
    if numeric and not ordering:
        # These are the tests of yudao's choice fields, whose values are often text.
        sketch.report.changed(element, msg("convert.now_number", field=rule.left_side, text=text), field=path[0])
    if rule.op_code in ("contain", "!contain"):
        field = tree.Field(path)
        holds = tree.Logic("and", (tree.Compare("!=", field, tree.NULL), tree.Compare("contains", field, value)))
        return holds if rule.op_code == "contain" else tree.Not(holds)
    if not ordering and rule.op_code not in ("==", "!="):
        raise Unsupported(msg("convert.unknown_code", setting="opCode", code=excerpt(rule.op_code)))
    return tree.Compare(rule.op_code, expressions.tolerant(path), value)
