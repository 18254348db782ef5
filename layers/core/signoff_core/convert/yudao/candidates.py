"""`candidateStrategy` and `candidateParam`, as an assignee rule."""

from signoff_core.conditions import to_text
from signoff_core.convert import expressions
from signoff_core.convert.report import Unsupported
from signoff_core.convert.sketch import Sketch
from signoff_core.convert.yudao.models import Audience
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
FROM_FIELDS = (Strategy.FIELD, Strategy.FIELD_DEPT_LEADER)


def rule_of(sketch: Sketch, element: str, audience: Audience) -> str:
    code, parameter = audience.candidate_strategy, str(audience.candidate_param).strip()
    strategy = _STRATEGIES.get(code or 0)
    if strategy is None:
        raise Unsupported("It has no candidateStrategy" if code is None else f"candidateStrategy {code} is unknown")
    if strategy is Strategy.EXPR:
        return f"expr:{to_text(expressions.translate(sketch, element, parameter))}"
    form = FORMS[strategy]
    if not form.ids and form.level == "never":
        return str(strategy)
    unfit = Unsupported(f"candidateStrategy {code} cannot use the candidateParam {parameter!r}")
    if not parameter:
        raise unfit
    # Some forks write the ids as a JSON list.
    arguments = "".join(mark for mark in parameter if mark not in '[]" ')
    try:
        rule = Rule(f"{strategy}:{arguments if form.level == 'never' else arguments.replace('|', ':')}")
    except ValueError:
        raise unfit from None
    if strategy in FROM_FIELDS:
        sketch.read |= dict.fromkeys(path.partition(".")[0] for path in rule.ids)
    return rule.text
