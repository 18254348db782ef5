"""The controls that a new version drops or weakens. Where that cannot be ruled out, a control counts as weakened."""

from collections.abc import Iterator
from itertools import combinations

from signoff_core.checks.formulas import data_shape
from signoff_core.conditions import tree
from signoff_core.conditions.solver import Claim, Solver, overlaps
from signoff_core.model import schemas
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import Message, msg
from signoff_core.process.formula import Formula
from signoff_core.process.graph import Node, Process, Requirement
from signoff_core.process.nodes import Approval

_STEPS_PER_QUESTION = 20_000
_STEPS_IN_ALL = 200_000


def weakened(old: Process, new: Process) -> dict[str, Message]:
    """Return a reason for each, under the name by which it is confirmed."""
    comparison = _Comparison(old, new)
    parts = (
        comparison.policies,
        comparison.eligibility,
        comparison.separation,
        comparison.material,
        comparison.uniqueness,
        comparison.totals,
    )
    return {name: why for part in parts for name, why in part()}


class _Comparison:
    def __init__(self, old: Process, new: Process) -> None:
        self._old, self._new = old, new
        self._solver = Solver(data_shape(old), old.zone)
        self._redefined = {
            (name,)
            for name in old.computed.keys() | new.computed.keys()
            if old.computed.get(name) != new.computed.get(name)
        }
        self._redefined |= {(name,) for name in _loosened_fields(old.schema, new.schema)}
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
            step, now = was.voting, self._new.nodes.get(was.id)
            if step is None:
                continue
            before, after = _voters(self._old, was), _voters(self._new, now) if now else None
            new_step = now.voting if now else None
            condition = new_step.eligible_when if new_step else None
            # Where only a policy limited the step, its going is reported with the policy.
            is_limited = step.eligible or (before is not None and after is not None)
            widened = is_limited and (after is None or not after <= (before or set()))
            if new_step and was.id in self._old.required_nodes and _is_easier_to_pass(step, new_step):
                yield f"eligible:{was.id}", msg("weakening.easier", step=was)
            elif widened or (step.eligible_when and not self._implies(condition, step.eligible_when)):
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

    def uniqueness(self) -> Iterator[tuple[str, Message]]:
        """A set of unique fields is kept if it stays or shrinks, since a smaller set refuses more duplicates."""
        before, after = (each.specification.settings.unique for each in (self._old, self._new))
        if lost := [fields for fields in before if not any(set(other) <= set(fields) for other in after)]:
            yield "unique", msg("weakening.unique", fields=lost[0])

    def totals(self) -> Iterator[tuple[str, Message]]:
        """A budget is a total and the validations that read it."""
        for name, amount in self._old.totals.items():
            checks = [check for check, _ in self._old.validations if name in tree.facts(check.tree, "total")]
            is_kept = all(any(self._implies(new, old) for new, _ in self._new.validations) for old in checks)
            if not is_kept or self._new.totals.get(name) != amount or self._reads_otherwise(amount):
                yield f"total:{name}", msg("weakening.total", name=name)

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
        """The same condition means something else once a field or a total that it reads does."""
        totals = [
            (self._old.totals.get(name), self._new.totals.get(name)) for name in tree.facts(formula.tree, "total")
        ]
        read = [formula, *(before for before, _ in totals if before)]
        fields = {path[:1] for each in read for path in tree.fields(each.tree)}
        return any(before and before != after for before, after in totals) or not fields.isdisjoint(self._redefined)


def _loosened_fields(old: JsonObject | None, new: JsonObject | None) -> Iterator[str]:
    """Yield the top-level fields that the form may no longer ask of the starter as it did."""
    before, after = (schemas.resolve(each or {}, each or {}) for each in (old, new))
    for name in {*before.get("properties", ()), *after.get("properties", ())}:
        was, now = (
            schemas.resolve(root or {}, top.get("properties", {}).get(name))
            for root, top in ((old, before), (new, after))
        )
        is_optional_now = name in before.get("required", ()) and name not in after.get("required", ())
        is_preset_otherwise = any(was.get(key) != now.get(key) for key in ("default", "const", "readOnly"))
        if is_optional_now or is_preset_otherwise or was.get("type") not in (None, now.get("type")):
            yield name


def _is_easier_to_pass(old: Approval, new: Approval) -> bool:
    """Return whether the step now takes the starter's own vote, or may pass on fewer votes."""
    if new.self_approval in ("allow", "skip") and old.self_approval not in ("allow", new.self_approval):
        return True
    if old.approval_mode in ("single", "any"):
        return False
    if new.approval_mode in ("single", "any"):
        return True
    if old.min_approvals or new.min_approvals:
        needs_all = not new.min_approvals and new.approve_ratio in (None, 100)
        return not needs_all and not 0 < (old.min_approvals or 0) <= (new.min_approvals or 0)
    return (new.approve_ratio or 100) < (old.approve_ratio or 100)


def _voters(process: Process, node: Node) -> set[tuple[object, ...]] | None:
    """Return the rules that limit who votes at the step, with one entry for each id, or None if none does."""
    step = node.voting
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
