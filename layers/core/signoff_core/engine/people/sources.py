"""The ids that a rule takes from the instance: from its starter, its choices or its data."""

from collections.abc import Callable, Iterable

from signoff_core import conditions
from signoff_core.engine.run import Failure, Run
from signoff_core.model import labels, limits
from signoff_core.model.exact import Json
from signoff_core.model.messages import msg
from signoff_core.process.rules import CHOICES, FROM_FIELDS, Rule, Strategy


def _starter(run: Run, node_id: str, rule: Rule) -> Iterable[str]:
    return filter(None, [run.state.header.starter])


def _starters_department(run: Run, node_id: str, rule: Rule) -> Iterable[str]:
    starter = run.user(run.state.header.starter)
    return [starter.department] if starter and starter.department else []


def _chosen(run: Run, node_id: str, rule: Rule) -> Iterable[str]:
    return run.state.choices.get(rule.strategy.value, {}).get(node_id, ())


def _in_fields(run: Run, node_id: str, rule: Rule) -> Iterable[str]:
    ids = []
    for path in (tuple(field.split(".")) for field in rule.ids):
        value = conditions.lookup(run.instance.data, path)
        if value is None:
            raise Failure(
                "MISSING_FIELD", msg("people.field_missing", rule=rule.text, field=labels.titled(run.schema(), path))
            )
        ids += _as_ids(value, rule)
    return ids


def _worked_out(run: Run, node_id: str, rule: Rule) -> Iterable[str]:
    return _as_ids(conditions.evaluate(rule.formula.tree, run.scope()) if rule.formula else None, rule)


def _as_ids(value: Json, rule: Rule) -> list[str]:
    values = value if isinstance(value, list) else [] if value is None else [value]
    if not all(type(each) in (str, int) for each in values):
        raise Failure("TYPE_MISMATCH", msg("people.not_ids", rule=rule.text))
    # No id holds a comma, so text may list several as a rule does.
    ids = [part.strip() for each in values for part in str(each).split(",")]
    if len(ids) > limits.ASSIGNEES_PER_VISIT:
        raise Failure("TOO_MANY_ASSIGNEES", msg("people.too_many_ids", rule=rule.text, most=limits.ASSIGNEES_PER_VISIT))
    return [each for each in ids if 0 < len(each) <= limits.ID_CHARACTERS]


SOURCES: dict[Strategy, Callable[[Run, str, Rule], Iterable[str]]] = {
    Strategy.STARTER: _starter,
    Strategy.STARTER_LEADER: _starters_department,
    Strategy.STARTER_LEADERS: _starters_department,
    **dict.fromkeys(CHOICES, _chosen),
    **dict.fromkeys(FROM_FIELDS, _in_fields),
    Strategy.EXPR: _worked_out,
}
"""A rule that is not here states its ids in its own text."""
