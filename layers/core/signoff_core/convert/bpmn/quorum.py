"""A multi-instance task's `completionCondition`, as an approval mode."""

from decimal import Decimal

from signoff_core.conditions import Expr, tree
from signoff_core.convert import expressions
from signoff_core.convert.bpmn.document import Element
from signoff_core.convert.report import Unsupported, excerpt
from signoff_core.convert.sketch import Sketch
from signoff_core.model.exact import JsonObject, with_whole_numbers
from signoff_core.model.messages import msg

_DONE = (tree.Field(("nrOfCompletedInstances",)), tree.Field(("numberOfCompletedInstances",)))
_ALL = (tree.Field(("nrOfInstances",)), tree.Field(("numberOfInstances",)))
# No share of 500 people lies this close above a whole percentage without being above it.
_JUST_OVER = Decimal("0.001")


def mode_of(loop: Element) -> JsonObject:
    text = loop.child_text("completionCondition")
    quorum = _quorum(expressions.parse(text)) if text else {}
    if quorum is None or (quorum and loop.get("isSequential") == "true"):
        raise Unsupported(msg("convert.completion_unsupported", text=excerpt(text)))
    if loop.get("isSequential") == "true":
        return {"approvalMode": "sequential"}
    return {"approvalMode": "any"} if quorum == {"minApprovals": 1} else {"approvalMode": "countersign", **quorum}


def stated_or_asked(sketch: Sketch, task: Element, loop: Element) -> JsonObject:
    try:
        return mode_of(loop)
    except Unsupported as obstacle:
        choices = {
            "countersign": msg("convert.choice_everyone"),
            "sequential": msg("convert.choice_in_turn"),
            "majority": msg("convert.choice_majority"),
            "any": msg("convert.choice_any"),
        }
        answer = sketch.questions.choose(
            f"quorum:{task.id}", task.id, msg("convert.ask_quorum", reason=obstacle.reason), choices
        )
    if answer == "majority":
        return {"approvalMode": "countersign", "approveRatio": 50 + _JUST_OVER}
    return {"approvalMode": answer or "countersign"}


def _quorum(condition: Expr) -> JsonObject | None:
    """Empty for everyone."""
    match condition:
        case tree.Compare("==" | ">=", done, everyone) if done in _DONE and everyone in _ALL:
            return {}
        case tree.Compare("==", everyone, done) if done in _DONE and everyone in _ALL:
            return {}
        case tree.Compare("==" | ">=" | ">" as op, done, tree.Const(Decimal() as count)) if done in _DONE:
            return {"minApprovals": int(count) + (op == ">" or count != int(count))}
        case tree.Compare(op, tree.Arithmetic("/", done, everyone), tree.Const(Decimal() as share)):
            if done in _DONE and everyone in _ALL and op in (">=", "==") and share == 1:
                return {}
            if done in _DONE and everyone in _ALL and op in (">=", ">") and 0 <= share < 1:
                return {"approveRatio": with_whole_numbers(share * 100 + (_JUST_OVER if op == ">" else 0))}
    return None
