"""Publishing proves a policy from the start. A migrated instance needs it proved again, from where it stands."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property

from signoff_core import conditions
from signoff_core.checks.policies import routes
from signoff_core.checks.policies.proof import Prover
from signoff_core.conditions import EvaluationError, Expr, tree
from signoff_core.conditions.solver import Claim, overlaps
from signoff_core.engine.run import Run
from signoff_core.engine.state import Token
from signoff_core.engine.visits import Visit
from signoff_core.model.messages import msg
from signoff_core.model.problems import Problem
from signoff_core.process.graph import Requirement


def evasions(run: Run, before: Run, counterparts: Mapping[str, str]) -> list[Problem]:
    """`run` is the instance on the new version, and `before` on the old."""
    if not run.process.policies and not before.process.policies:
        return []
    outlook = _Outlook(run, before)
    return [*_of_new_version(run, outlook), *_of_old_version(run, before, outlook, counterparts)]


def _of_new_version(run: Run, outlook: "_Outlook") -> Iterator[Problem]:
    for policy in run.process.policies:
        for node_id in dict.fromkeys(policy.nodes):
            need = msg("migration.need", name=policy.name, step=run.process.nodes[node_id])
            if not outlook.always_passes(policy, node_id):
                yield Problem.of("POLICY_BREACH", msg("migration.could_skip", need=need), node_id)


def _of_old_version(run: Run, before: Run, outlook: "_Outlook", counterparts: Mapping[str, str]) -> Iterator[Problem]:
    """What an instance already owes is not written off by moving it."""
    passed = {visit.node for visit in before.state.visits if visit.approved_by_person}
    asked = {task.node for task in before.state.tasks.values()}
    for policy in before.process.policies:
        owed = [node_id for node_id in dict.fromkeys(policy.nodes) if node_id not in passed]
        for node_id in owed if _holds(before, policy.when.tree) else ():
            target = counterparts.get(node_id)
            # A node map must not hand the approval to other people. The version's designer may.
            kept = target and (target == node_id or node_id in asked or _rules(before, node_id) == _rules(run, target))
            if not (target and kept and outlook.passes_next(policy, target)):
                message = msg("migration.escapes", name=policy.name, step=before.process.nodes[node_id])
                yield Problem.of("POLICY_BREACH", message, node_id)


class _Outlook:
    def __init__(self, run: Run, before: Run) -> None:
        self._run, self._before = run, before
        self._prover = Prover(run.process)
        self._survey = self._prover.survey

    def may_apply(self, policy: Requirement) -> bool:
        changing = self._survey.changes_from[self._run.process.start.id]
        return _holds(self._run, policy.when.tree) or overlaps(conditions.fields(policy.when.tree), changing)

    def passes_next(self, policy: Requirement, node_id: str) -> bool:
        """If nobody sends the instance back."""
        visits = (visit for visit in self._run.state.visits if visit.node == node_id)
        if any(vote.skip for visit in visits for vote in visit.votes):
            return False
        return self._prover.unavoidable(policy.when.tree, node_id, self._origin(self._run.state.tokens), self._known)

    def always_passes(self, policy: Requirement, node_id: str) -> bool:
        """From here, and from every step that it can go back to. From the start, publishing has proved it."""
        state, survey = self._run.state, self._survey
        standing = {visit.id for visit in state.visits if visit.node == node_id and visit.approved_by_person}
        if not self.may_apply(policy):
            return True
        if not standing and not self.passes_next(policy, node_id):
            return False
        for visit in state.visits[1:]:
            if visit.sealed or not (survey.is_human(visit.node) or visit.node in survey.precedence.loop_targets):
                continue
            undone = state.descendants(visit.id)
            inside = [token for token in state.tokens if token.visit in undone]
            if standing <= undone and any(token.visit != visit.id or token.edge for token in inside):
                origin = self._origin([t for t in state.tokens if t not in inside]) | {visit.node: routes.Walker()}
                known = self._known_from(visit, inside)
                if not self._prover.unavoidable(policy.when.tree, node_id, origin, known):
                    return False
        return True

    def _known_from(self, visit: Visit, inside: list[Token]) -> list[Claim]:
        """What still holds when the instance is back at the visit, whatever was edited on the way."""
        nodes = (visit.node, *self._origin(inside))
        changing = frozenset().union(*(self._survey.changes_from[node_id] for node_id in nodes))
        return [claim for claim in self._known if not overlaps(conditions.fields(claim.expr), changing)]

    def _origin(self, tokens: list[Token]) -> routes.Walkers:
        run = self._run
        # Which of several tokens' rejections count is settled at their join. Ignoring them all only adds runs.
        alone = len(tokens) == len(run.state.tokens) == 1
        carried = routes.Walker(frozenset([""] if alone and tokens[0].rejections else []))
        return {run.process.edges[t.edge].target if t.edge else run.node_at(t).id: carried for t in tokens}

    @cached_property
    def _known(self) -> list[Claim]:
        """How each comparison, flag and missing field in the conditions stands on the instance's data."""
        scope, found = self._run.scope(), []
        tested = (*self._survey.fields_of, *(policy.when.tree for policy in self._before.process.policies))
        for part in dict.fromkeys(part for expr in tested for part in tree.walk(expr)):
            if isinstance(part, tree.Field) and conditions.lookup(self._run.instance.data, part.path) is None:
                found.append(Claim(tree.Compare("==", part, tree.NULL), True))
            elif isinstance(part, tree.Compare | tree.Field):
                with suppress(EvaluationError):
                    found.append(Claim(part, conditions.holds(part, scope)))
        return found


def _holds(run: Run, when: Expr) -> bool:
    """A condition that cannot be evaluated may yet be mended into one that holds."""
    try:
        return conditions.holds(when, run.scope())
    except EvaluationError:
        return True


def _rules(run: Run, node_id: str) -> set[str]:
    return {rule.text for rule in run.process.nodes[node_id].data.rules}
