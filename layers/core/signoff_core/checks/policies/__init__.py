"""Every approved run whose final data meets a policy's condition has a person's approval at the policy's nodes."""

from signoff_core.checks.policies.breaches import Breach
from signoff_core.checks.policies.proof import Doubt, Prover
from signoff_core.checks.policies.survey import Survey
from signoff_core.checks.policies.ways import How
from signoff_core.conditions.solver import shown
from signoff_core.model.problems import Problem
from signoff_core.process.graph import Process

_WITHOUT_A_PERSON: dict[How, str] = {
    "automatic": "the step approves automatically. Give it approveType human",
    "skip": "the step's skipWhen holds. Narrow or remove it",
    "timeout": "the step's timeout approves it. Use another timeoutAction",
    "empty": "the step approves by itself when its rules give nobody. Use another emptyAssignee",
    "self": "the step is skipped when the starter is its approver. Use another selfApproval",
    "repeat": "the step is skipped when its approver has approved earlier. Set repeatApprover to ask",
    "rejection": "the step rejects it, and its Rejected edge still leads to an approval. Lead it to a rejected end",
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
            message = f"The policy {policy.name!r} never applies: no valid input meets its condition. Mend or remove it"
            warnings.append(Problem("DEAD_POLICY", message))
            continue
        for node_id in dict.fromkeys(policy.nodes):
            need = f"The policy {policy.name!r} needs a person's approval at {node_id!r}"
            match prover.fault(policy.when.tree, node_id):
                case Breach() as breach:
                    problems.append(_breached(need, node_id, breach))
                case Doubt() as doubt:
                    problems.append(_unproved(need, node_id, doubt, prover.survey))
    return problems, warnings


def _breached(need: str, node_id: str, breach: Breach) -> Problem:
    how = next((way.how for way in breach.route if way.node_id == node_id), None)
    edits = " and ".join(f"{editor!r} changes {shown(values)}" for editor, values in breach.edits.items())
    if edits:
        cause = f"{edits} when it is too late. Make that read-only there, or add it to settings.material_fields"
    else:
        cause = _WITHOUT_A_PERSON[how] if how else "its route goes round that step. Mend the branches on the path"
    message = f"{need}, but {shown(breach.start.data)}{breach.start.starter_note} is approved without one: {cause}"
    return Problem("POLICY_BREACH", message, node_id, None, [way.node_id for way in breach.route], breach.start.data)


def _unproved(need: str, node_id: str, doubt: Doubt, survey: Survey) -> Problem:
    path = [way.node_id for way in doubt.route]
    changing = sorted(".".join(field) for field in survey.changes_from[survey.process.start.id])
    message = f"{need}, and that could not be proved. Send requests there by a gateway with the policy's own condition"
    if changing:
        message += f", and add the fields that steps can change ({', '.join(changing)}) to settings.material_fields"
    return Problem("POLICY_UNPROVED", message, node_id, path=path or None)
