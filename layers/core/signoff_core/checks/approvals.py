"""Settings of an approval that need, or rule out, one another."""

from signoff_core.checks.findings import Findings
from signoff_core.conditions import tree
from signoff_core.model.actions import Action
from signoff_core.model.messages import Message, msg
from signoff_core.process.graph import Node, Process
from signoff_core.process.nodes import Approval, EdgeType
from signoff_core.process.rules import CHOICES, FROM_DATA, Strategy

# What an automatic step heeds. Every other key is for people.
_AUTOMATIC = {
    "auto-approve": {"approveType", "onEnter", "onApproved"},
    "auto-reject": {"approveType", "onEnter", "onRejected", "rejectPolicy"},
}
_UNDOES: dict[Action, Action] = {"release": "claim", "resolve": "delegate", "remove-signers": "add-signers"}


def can_reject(approval: Approval) -> bool:
    if approval.approve_type != "human":
        return approval.approve_type == "auto-reject"
    by_hand = approval.actions is None or "reject" in approval.actions
    return approval.reject_policy != "forbid" and (by_hand or bool(_rejecting_keys(approval)))


def check(process: Process, node: Node, approval: Approval, findings: Findings) -> None:
    if approval.approve_type == "human":
        _check_quorum(node, approval, findings)
        _check_timeout(node, approval, findings)
        _check_actions(node, approval, findings)
        _check_company(process, node, approval, findings)
        _check_eligible(process, node, approval, findings)
        _check_reauthentication(node, approval, findings)
    else:
        _check_automatic(node, approval, findings)
    if approval.approve_type != "auto-approve":
        _check_rejection(node, approval, findings)
    if (edge := node.edge_of(EdgeType.REJECTED)) and not can_reject(approval) and not approval.reject_policy:
        findings.warn(edge, "UNUSED_EDGE", msg("approval.rejected_unused"))


def check_return(process: Process, node: Node, findings: Findings) -> None:
    """`rejectPolicy: return:<node id>` must qualify as a back edge to the start or a human approval."""
    if node.data.return_target is None:
        return
    target = process.nodes.get(node.data.return_target)
    if target is None:
        fault = msg("approval.return_gone", step=node.data.return_target)
    elif not (target.is_human_approval or target.data.begins):
        fault = msg("approval.return_unstaffed", step=target)
    elif process.dominators.reaches(node.id) and not process.leads_back(node.id, target.id):
        fault = msg("approval.return_bypassed", step=target)
    else:
        return
    findings.refuse(node, "INVALID_RETURN", msg("approval.bad_return", fault=fault))


def _check_automatic(node: Node, approval: Approval, findings: Findings) -> None:
    heeded = _AUTOMATIC[approval.approve_type]
    idle = tuple(key for key in Approval.__struct_encode_fields__ if key not in heeded)
    findings.idle(node, idle, msg("approval.idle_automatic", type=approval.approve_type))


def _check_quorum(node: Node, approval: Approval, findings: Findings) -> None:
    if not approval.rules:
        findings.refuse(node, "MISSING_SETTING", msg("approval.no_approvers"))
    if approval.approval_mode != "countersign":
        reason = msg("approval.idle_without_countersign", mode=approval.approval_mode)
        findings.idle(node, ("minApprovals", "approveRatio", "veto"), reason)
    elif approval.min_approvals and approval.approve_ratio:
        findings.refuse(node, "CONFLICTING_SETTINGS", msg("approval.two_quorums"))
    elif approval.min_approvals and {rule.strategy for rule in approval.rules} == {Strategy.USER}:
        named = len({user for rule in approval.rules for user in rule.ids})
        if named < approval.min_approvals:
            message = msg("approval.too_few", needed=approval.min_approvals, named=named)
            findings.warn(node, "TOO_FEW_ASSIGNEES", message)


def _check_company(process: Process, node: Node, approval: Approval, findings: Findings) -> None:
    needing = [rule.text for rule in approval.rules if rule.strategy is Strategy.APPROVER_CHOICE]
    needing += ["repeatApprover"] if approval.repeat_approver != "ask" else []
    if needing and not any(other.is_human_approval for other in process.nodes.values() if other is not node):
        message = msg("approval.no_earlier", setting=needing[0])
        findings.warn(node, "NO_EARLIER_APPROVAL", message)


def _check_eligible(process: Process, node: Node, approval: Approval, findings: Findings) -> None:
    if approval.eligible_when and not tree.facts(approval.eligible_when.tree, "approver"):
        findings.refuse(
            node, "NO_EFFECT", msg("authority.about_nobody", where=msg("common.setting", key="eligibleWhen"))
        )
    if approval.eligible is None:
        if node.id in process.required_nodes and (setting := _open_ended(approval)):
            findings.refuse(node, "MISSING_SETTING", msg("authority.needs_eligible", because=setting))
        return
    asked = {rule.strategy for rule in approval.asking_rules}
    for rule in approval.eligible:
        if rule.strategy in CHOICES and rule.strategy not in asked:
            findings.refuse(node, "NO_EFFECT", msg("authority.idle_choice", rule=rule.text))
    if all(rule.strategy is Strategy.USER for rule in approval.eligible):
        eligible = {user for rule in approval.eligible for user in rule.ids}
        named = (user for rule in approval.asking_rules if rule.strategy is Strategy.USER for user in rule.ids)
        if others := [user for user in dict.fromkeys(named) if user not in eligible]:
            findings.warn(node, "NOT_ELIGIBLE", msg("authority.named_but_ineligible", users=others))


def _check_reauthentication(node: Node, approval: Approval, findings: Findings) -> None:
    """A vote that is filled in for someone would count without their signing in."""
    fills_in = {"selfApproval": approval.self_approval == "skip", "repeatApprover": approval.repeat_approver != "ask"}
    for key in (key for key, fills in fills_in.items() if fills and approval.reauthenticate):
        findings.refuse(node, "CONFLICTING_SETTINGS", msg("approval.skips_sign_in", key=key))


def _open_ended(approval: Approval) -> str | None:
    """Return a setting that can bring in people whom the step's own rules do not fix."""
    if approval.escalate_to:
        return "escalateTo"
    if approval.times_out_to("escalate"):
        return "deadlines"
    if approval.fallback_rule or approval.empty_assignee == "managers":
        return "emptyAssignee"
    return "assigneeRule" if any(rule.strategy in (*FROM_DATA, *CHOICES) for rule in approval.rules) else None


def _check_timeout(node: Node, approval: Approval, findings: Findings) -> None:
    if approval.timeout_minutes is None:
        findings.idle(node, ("timeoutAction", "escalateTo", "maxReminders"), msg("approval.idle_without_limit"))
        return
    action = approval.timeout_action
    if action != "remind":
        findings.idle(node, ("maxReminders",), msg("approval.idle_without_remind", action=action))
    if action != "escalate":
        findings.idle(node, ("escalateTo",), msg("approval.idle_without_escalate", action=action))
    elif approval.escalate_to is None:
        findings.refuse(node, "MISSING_SETTING", msg("approval.no_escalation"))


def _check_actions(node: Node, approval: Approval, findings: Findings) -> None:
    if approval.actions is None:
        return
    if "approve" not in approval.actions and not approval.times_out_to("approve"):
        findings.refuse(node, "CONFLICTING_SETTINGS", msg("approval.cannot_approve"))
    for action in dict.fromkeys(approval.actions):
        if reason := _why_idle(action, approval.actions, approval):
            findings.refuse(node, "NO_EFFECT", msg("approval.idle_action", action=action, reason=reason))


def _why_idle(action: Action, allowed: tuple[Action, ...], approval: Approval) -> Message | None:
    if action in ("claim", "release") and approval.approval_mode != "single":
        return msg("approval.idle_claim", mode=approval.approval_mode)
    if action in _UNDOES and _UNDOES[action] not in allowed:
        return msg("approval.idle_undo", action=_UNDOES[action])
    if action == "reject" and approval.reject_policy == "forbid":
        return msg("approval.idle_forbidden")
    return msg("approval.idle_resubmit") if action == "resubmit" else None


def _check_rejection(node: Node, approval: Approval, findings: Findings) -> None:
    policy, edge = approval.reject_policy, node.edge_of(EdgeType.REJECTED)
    if policy == "edge" and edge is None:
        message = msg("approval.no_rejected_edge")
        findings.refuse(node, "MISSING_EDGE", message)
    elif policy not in (None, "edge") and edge is not None:
        message = msg("approval.idle_rejected_edge", policy=policy)
        findings.refuse(edge, "NO_EFFECT", message)
    if policy == "forbid":
        for key in _rejecting_keys(approval):
            findings.refuse(node, "CONFLICTING_SETTINGS", msg("approval.rejects_forbidden", key=key))
    if not can_reject(approval):
        idle = ("onRejected",) if policy == "forbid" else ("onRejected", "rejectPolicy")
        findings.idle(node, idle, msg("approval.idle_cannot_reject"))


def _rejecting_keys(approval: Approval) -> list[str]:
    values = {
        "approveType": approval.approve_type.removeprefix("auto-"),
        "emptyAssignee": approval.empty_assignee,
        "timeoutAction": approval.timeout_action,
        "deadlines": approval.deadlines[-1].action if approval.deadlines else None,
    }
    return [key for key, value in values.items() if value == "reject"]
