"""The controls that a new version drops or weakens. Where that cannot be ruled out, a control counts as weakened."""

from collections.abc import Iterator
from itertools import combinations

from signoff_core.checks.formulas import data_shape
from signoff_core.conditions import tree
from signoff_core.conditions.solver import Claim, Solver, overlaps
from signoff_core.model.messages import Message, msg
from signoff_core.process.formula import Formula
from signoff_core.process.graph import Node, Process, Requirement

_STEPS_PER_QUESTION = 20_000
_STEPS_IN_ALL = 200_000


def weakened(old: Process, new: Process) -> dict[str, Message]:
    """Return a reason for each, under the name by which it is confirmed."""
    comparison = _Comparison(old, new)
    return dict([*comparison.policies(), *comparison.eligibility(), *comparison.separation(), *comparison.material()])


class _Comparison:
    def __init__(self, old: Process, new: Process) -> None:
        self._old, self._new = old, new
        self._solver = Solver(data_shape(old), old.zone)
        self._redefined = {
            (name,)
            for name in old.computed.keys() | new.computed.keys()
            if old.computed.get(name) != new.computed.get(name)
        }
        self._redefined |= {
            (name,) for name, sources in old.sources.items() if overlaps(sources, frozenset(self._redefined))
        }

    def policies(self) -> Iterator[tuple[str, Message]]:
        for policy in self._old.policies:
            if not any(self._covers(other, policy) for other in self._new.policies):
                is_named = any(other.name == policy.name for other in self._new.policies)
                yield (
                    f"policy:{policy.name}",
                    msg("weakening.policy" if is_named else "weakening.no_policy", name=policy.name),
                )

    def eligibility(self) -> Iterator[tuple[str, Message]]:
        for was in self._old.nodes.values():
            step, now = was.data.voting, self._new.nodes.get(was.id)
            if step is None:
                continue
            before, after = _voters(self._old, was), _voters(self._new, now) if now else None
            condition = now.data.voting.eligible_when if now and now.data.voting else None
            # Where only a policy limited the step, its going is reported with the policy.
            is_limited = step.eligible or (before is not None and after is not None)
            widened = is_limited and (after is None or not after <= (before or set()))
            if widened or (step.eligible_when and not self._implies(condition, step.eligible_when)):
                yield f"eligible:{was.id}", msg("weakening.eligible", step=was)

    def separation(self) -> Iterator[tuple[str, Message]]:
        if not _separated(self._old) <= _separated(self._new):
            yield "separation", msg("weakening.separation")

    def material(self) -> Iterator[tuple[str, Message]]:
        before, after = (each.specification.settings.material_fields for each in (self._old, self._new))
        if isinstance(after, tuple):
            lost = [field for field in before if not _within(field, after)] if isinstance(before, tuple) else None
            if lost is None:
                yield "material_fields", msg("weakening.not_all_material")
            elif lost:
                yield "material_fields", msg("weakening.material", fields=lost)

    def _covers(self, new: Requirement, old: Requirement) -> bool:
        """Whether the new policy asks for at least as much, wherever the old one applied."""
        has_authority = old.authority is None or self._implies(new.authority, old.authority)
        return set(old.nodes) <= set(new.nodes) and has_authority and self._implies(old.when, new.when)

    def _implies(self, one: Formula | None, other: Formula) -> bool:
        if one is None or any(map(self._reads_otherwise, (one, other))):
            return False
        self._solver.allow(_STEPS_PER_QUESTION, in_all=_STEPS_IN_ALL)
        return one == other or self._solver.impossible([Claim(one.tree, True), Claim(other.tree, False)])

    def _reads_otherwise(self, formula: Formula) -> bool:
        """The same condition means something else once a computed field or a total that it reads does."""
        totals = [
            (self._old.totals.get(name), self._new.totals.get(name)) for name in tree.facts(formula.tree, "total")
        ]
        read = [formula, *(before for before, _ in totals if before)]
        fields = {path[:1] for each in read for path in tree.fields(each.tree)}
        return any(before and before != after for before, after in totals) or not fields.isdisjoint(self._redefined)


def _voters(process: Process, node: Node) -> set[tuple[object, ...]] | None:
    """Return the rules that limit who votes at the step, with one entry for each id, or None if none does."""
    step = node.data.voting
    if step is None or not (step.eligible or any(node.id in policy.nodes for policy in process.policies)):
        return None
    rules = step.eligible or step.rules
    return {(rule.strategy, each, rule.level) for rule in rules for each in rule.ids or [rule.text]}


def _separated(process: Process) -> set[frozenset[str]]:
    separation = process.specification.settings.separation
    pairs = {frozenset(pair) for group in separation.distinct for pair in combinations(group, 2)}
    return pairs | {frozenset([rule.text]) for rule in process.excluded}


def _within(field: str, fields: tuple[str, ...]) -> bool:
    return any(field == each or field.startswith(f"{each}.") for each in fields)
