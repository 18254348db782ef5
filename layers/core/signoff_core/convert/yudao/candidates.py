"""`candidateStrategy` and `candidateParam`, as an assignee rule."""

from signoff_core.conditions import to_text
from signoff_core.convert import expressions
from signoff_core.convert.report import Unsupported, excerpt
from signoff_core.convert.sketch import Sketch
from signoff_core.convert.yudao.models import Audience
from signoff_core.model.messages import msg
from signoff_core.process.rules import FORMS, Rule, Strategy

_STRATEGIES = {
    10: Strategy.ROLE,
    20: Strategy.DEPT,
    21: Strategy.DEPT_LEADER,
    22: Strategy.POST,
    23: Strategy.DEPT_LEADERS,
    30: Strategy.USER,
    34: Strategy.APPROVER_CHOICE,
    35: Strategy.STARTER_CHOICE,
    36: Strategy.STARTER,
    37: Strategy.STARTER_LEADER,
    38: Strategy.STARTER_LEADERS,
    40: Strategy.GROUP,
    50: Strategy.FIELD,
    51: Strategy.FIELD_DEPT_LEADER,
    60: Strategy.EXPR,
}


def unknown_code(setting: str, code: object) -> Unsupported:
    if code is None:
        return Unsupported(msg("convert.setting_missing", setting=setting))
    return Unsupported(msg("convert.unknown_code", setting=setting, code=excerpt(code)))


def rule_of(sketch: Sketch, element: str, audience: Audience) -> str:
    """While the question about a rule that cannot be converted is open, the starter's choice stands in for it."""
    try:
        return _stated(sketch, element, audience)
    except Unsupported as obstacle:
        return sketch.questions.assignee(element, obstacle.reason) or str(Strategy.STARTER_CHOICE)


def _stated(sketch: Sketch, element: str, audience: Audience) -> str:
    code, parameter = audience.candidate_strategy, str(audience.candidate_param).strip()
    strategy = _STRATEGIES.get(code or 0)
    if strategy is None:
        raise unknown_code("candidateStrategy", code)
    if strategy is Strategy.EXPR:
        return f"expr:{to_text(expressions.translate(sketch, element, parameter))}"
    form = FORMS[strategy]
    if not form.ids and form.level == "never":
        return str(strategy)
    unfit = Unsupported(msg("convert.candidate_param_unfit", code=code, text=excerpt(parameter)))
    if not parameter:
        raise unfit
    # Some forks write the ids as a JSON list.
    arguments = "".join(mark for mark in parameter if mark not in '[]" ')
    try:
        rule = Rule(f"{strategy}:{arguments if form.level == 'never' else arguments.replace('|', ':')}")
    except ValueError:
        raise unfit from None
    return rule.text
