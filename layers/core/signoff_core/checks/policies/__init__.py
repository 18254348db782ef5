"""Every approved run whose final data meets a policy's condition has a person's approval at the policy's nodes."""

from signoff_core.checks.formulas import fields_written
from signoff_core.checks.policies.breaches import Breach
from signoff_core.checks.policies.proof import Doubt, Prover
from signoff_core.checks.policies.survey import Survey
from signoff_core.checks.policies.ways import How
from signoff_core.conditions import Expr, fields
from signoff_core.conditions.solver import overlaps, shown
from signoff_core.model.messages import Message, msg
from signoff_core.model.problems import Problem
from signoff_core.process.formula import Formula
from signoff_core.process.graph import Process
from signoff_core.process.nodes import Approval
from signoff_core.process.rules import Strategy

_WITHOUT_A_PERSON: dict[How, Message] = {
    "automatic": msg("policy.by_automatic"),
    "skip": msg("policy.by_skip"),
    "timeout": msg("policy.by_timeout"),
    "empty": msg("policy.by_empty"),
    "self": msg("policy.by_self"),
    "repeat": msg("policy.by_repeat"),
    "rejection": msg("policy.by_rejection"),
}


def check(process: Process) -> tuple[list[Problem], list[Problem]]:
    """The process must have no other problem."""
    problems: list[Problem] = []
    warnings: list[Problem] = []
    if not process.policies:
        return problems, warnings
    prover = Prover(process)
    for policy in process.policies:
        if prover.never_applies(policy.when.tree):
            message = msg("policy.dead", name=policy.name)
            warnings.append(Problem.of("DEAD_POLICY", message))
            continue
        if policy.authority and not _ensures_authority(process, prover, policy.when.tree, policy.authority.tree):
            warnings.append(Problem.of("AUTHORITY_UNPROVED", msg("authority.unproved", name=policy.name)))
        for node_id in dict.fromkeys(policy.nodes):
            need = msg("policy.need", name=policy.name, step=process.nodes[node_id])
            match prover.fault(policy.when.tree, node_id):
                case Breach() as breach:
                    problems.append(_breached(need, node_id, breach))
                case Doubt() as doubt:
                    problems.append(_unproved(need, node_id, doubt, prover.survey))
    return problems, warnings


def _ensures_authority(process: Process, prover: Prover, when: Expr, wanted: Expr) -> bool:
    """Return whether every route has a step that only someone with this authority, and not the starter, can pass."""
    loose = frozenset(path for path in fields(wanted) if not process.is_material(path))
    if any(overlaps(loose, fields_written(process, node)) for node in process.nodes.values()):
        return False
    ensuring = frozenset(
        node.id
        for node in process.nodes.values()
        if node.is_human_approval
        and (step := node.voting)
        and any(prover.implies(met.tree, wanted) for met in _certainly_met(step))
    )
    return prover.fault(when, ensuring) is None


def _certainly_met(step: Approval) -> list[Formula]:
    if step.self_approval == "allow" or any(rule.strategy is Strategy.STARTER for rule in step.asking_rules):
        return []
    # In a chain, an earlier manager's own approval could go with a filled-in vote for the last.
    asks_all = step.approval_mode == "sequential" and step.repeat_approver == "ask"
    return list(filter(None, (step.eligible_when, *(rule.authority for rule in step.rules if asks_all))))


def _breached(need: Message, node_id: str, breach: Breach) -> Problem:
    how = next((way.how for way in breach.route if way.node_id == node_id), None)
    edits = [
        msg("policy.edit", step=editor, values=shown(values), fields=list(values))
        for editor, values in breach.edits.items()
    ]
    if edits:
        cause = msg("policy.by_edit", edits=edits)
    elif how:
        cause = _WITHOUT_A_PERSON[how]
    else:
        cause = msg("policy.by_route")
    message = msg(
        "policy.breach", need=need, data=shown(breach.start.data), starter=breach.start.outside_note, cause=cause
    )
    return Problem.of("POLICY_BREACH", message, node_id, None, [way.node_id for way in breach.route], breach.start.data)


def _unproved(need: Message, node_id: str, doubt: Doubt, survey: Survey) -> Problem:
    path = [way.node_id for way in doubt.route]
    changing = sorted(".".join(field) for field in survey.changes_from[survey.process.start.id])
    message = msg("policy.unproved_changing" if changing else "policy.unproved", need=need, fields=changing)
    return Problem.of("POLICY_UNPROVED", message, node_id, path=path or None)
