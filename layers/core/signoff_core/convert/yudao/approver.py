"""Approver, handler and cc settings, with yudao's defaults stated wherever they differ from ours."""

from collections.abc import Mapping
from typing import TypeVar

from signoff_core.convert import expressions, waits
from signoff_core.convert.report import Unsupported, excerpt
from signoff_core.convert.sketch import APPROVAL, COPY, Sketch, Step
from signoff_core.convert.yudao.candidates import rule_of, unknown_code
from signoff_core.convert.yudao.envelope import Envelope
from signoff_core.convert.yudao.models import Approver, Audience
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.process.rules import FROM_FIELDS, Rule, Strategy

T = TypeVar("T")

HANDLER = 13
_APPROVE_TYPES = {1: "human", 2: "auto-approve", 3: "auto-reject"}
_MODES = {1: "single", 2: "countersign", 3: "any", 4: "sequential"}
_SELF_APPROVAL = {1: "allow", 2: "skip", 3: "leader"}
_TIMEOUT_ACTIONS = {1: "remind", 2: "approve", 3: "reject"}
_ACCESS = {1: "read", 2: "write", 3: "hidden"}
_BUTTONS = {
    1: ("approve",),
    2: ("reject",),
    3: ("transfer",),
    4: ("delegate", "resolve"),
    5: ("add-signers", "remove-signers"),
    6: ("return",),
    7: ("copy",),
}
_USUAL_LABELS = ("通过", "拒绝", "转办", "委派", "加签", "退回", "抄送", None)


def make_approval(sketch: Sketch, step: Step, approver: Approver, envelope: Envelope) -> None:
    step.shape, step.decides = APPROVAL, approver.type != HANDLER
    if approver.approve_type is None:
        sketch.report.changed(step.id, msg("convert.no_approve_type"))
    kind = _coded(_APPROVE_TYPES, approver.approve_type or 1, "approveType")
    if kind != "human":
        step.data["approveType"] = kind
        return
    step.data |= {
        "assigneeRule": rule_of(sketch, step.id, approver),
        **_mode(sketch, step.id, approver),
        **_when_empty(approver, envelope),
        **_rejection(approver),
        **_timeout(sketch, step.id, approver),
        **_actions(sketch, step.id, approver, envelope),
    }
    step.data["selfApproval"] = _self_approval(sketch, step, approver)
    _drop_idle_return(sketch, step)
    if "emptyAssignee" in step.data and (rule := Rule(step.data["assigneeRule"])).strategy in FROM_FIELDS:
        sketch.report.changed(step.id, msg("convert.empty_handler_on_list", field=rule.ids[0]))
    if permissions := _permissions(approver):
        step.data["fieldPermissions"] = permissions
    if approver.reason_require:
        step.data["commentRequired"] = True
    if approver.skip_expression.strip():
        step.data |= expressions.skip_condition(sketch, step.id, approver.skip_expression)


def make_copy(sketch: Sketch, step: Step, audience: Audience) -> None:
    step.shape, step.data["recipients"] = COPY, [rule_of(sketch, step.id, audience)]
    if hidden := {name: access for name, access in _permissions(audience).items() if access == "hidden"}:
        step.data["fieldPermissions"] = hidden


def _coded(meanings: Mapping[int, T], code: int | None, setting: str) -> T:
    if code is None or code not in meanings:
        raise unknown_code(setting, code)
    return meanings[code]


def _mode(sketch: Sketch, element: str, approver: Approver) -> JsonObject:
    mode = _coded(_MODES, approver.approve_method, "approveMethod")
    if mode == "single":
        sketch.report.changed(element, msg("convert.nobody_at_random"))
    if mode != "countersign" or approver.approve_ratio == 100:
        return {"approvalMode": mode}
    if approver.approve_ratio is None or not 0 < approver.approve_ratio < 100:
        raise Unsupported(msg("convert.ratio_needed"))
    sketch.report.changed(element, msg("convert.ratio_with_veto"))
    return {"approvalMode": mode, "approveRatio": approver.approve_ratio, "veto": True}


def _self_approval(sketch: Sketch, step: Step, approver: Approver) -> str:
    policy = _coded(_SELF_APPROVAL, approver.assign_start_user_handler_type, "assignStartUserHandlerType")
    if policy == "leader":
        sketch.report.changed(step.id, msg("convert.next_leader_up"))
    rule = Rule(step.data["assigneeRule"])
    alone = rule.strategy is Strategy.STARTER or (rule.strategy is Strategy.USER and len(rule.ids) == 1)
    unanimous = step.data["approvalMode"] in ("countersign", "sequential") and "approveRatio" not in step.data
    if policy != "skip" or alone or unanimous:
        return policy
    # yudao drops the starter, where our skip is a vote, and here it could carry the step past the other candidates.
    if step.data.get("emptyAssignee") != "approve":
        sketch.report.changed(step.id, msg("convert.starter_only_candidate"))
    return "exclude"


def _when_empty(approver: Approver, envelope: Envelope) -> JsonObject:
    handler = approver.assign_empty_handler
    if handler.type is None:
        return {}
    users, managers = (",".join(map(str, ids)) for ids in (handler.user_ids, envelope.manager_user_ids))
    if handler.type == 3 and not users:
        raise Unsupported(msg("convert.empty_handler_no_users"))
    # Grants do not travel in a specification, so managers whom the model lists are named outright.
    choices = {1: "approve", 2: "reject", 3: f"user:{users}", 4: f"user:{managers}" if managers else "managers"}
    return {"emptyAssignee": _coded(choices, handler.type, "assignEmptyHandler")}


def _rejection(approver: Approver) -> JsonObject:
    handler = approver.reject_handler
    choices: dict[int, JsonObject] = {1: {}, 2: {"rejectPolicy": f"return:{handler.return_node_id}"}}
    if handler.type == 2 and not handler.return_node_id:
        raise Unsupported(msg("convert.reject_handler_no_node"))
    return _coded(choices, handler.type, "rejectHandler")


def _drop_idle_return(sketch: Sketch, step: Step) -> None:
    rejecting = (*step.data.get("actions", ["reject"]), step.data.get("emptyAssignee"), step.data.get("timeoutAction"))
    if "reject" not in rejecting and step.data.pop("rejectPolicy", None):
        sketch.report.dropped(step.id, msg("convert.reject_handler_idle"))


def _timeout(sketch: Sketch, element: str, approver: Approver) -> JsonObject:
    handler = approver.timeout_handler
    if not handler.enable:
        return {}
    action = _coded(_TIMEOUT_ACTIONS, handler.type, "timeoutHandler")
    data = {"timeoutMinutes": waits.minutes(handler.time_duration), "timeoutAction": action}
    if action != "remind":
        return data
    count = min(max(handler.max_remind_count, 1), waits.MOST_REMINDERS)
    if count != handler.max_remind_count:
        sketch.report.changed(element, msg("convert.reminders_now", count=count))
    return data | {"maxReminders": count}


def _actions(sketch: Sketch, element: str, approver: Approver, envelope: Envelope) -> JsonObject:
    enabled = {code: code == 1 or approver.type != HANDLER for code in _BUTTONS}
    for button in approver.buttons_setting:
        _coded(_BUTTONS, button.id, "buttonsSetting")
        enabled[button.id] = button.enable
        if button.enable and button.display_name not in _USUAL_LABELS:
            sketch.report.dropped(element, msg("convert.button_label", label=excerpt(button.display_name)))
    if all(enabled.values()) and envelope.allow_withdraw_task:
        return {}
    actions = [action for code, names in _BUTTONS.items() if enabled[code] for action in names]
    if approver.approve_method == 1:
        actions += ["claim", "release"]
    return {"actions": [*actions, "recall"] if envelope.allow_withdraw_task else actions}


def _permissions(audience: Audience) -> dict[str, str]:
    return {each.field: _coded(_ACCESS, each.permission, "fieldsPermission") for each in audience.fields_permission}
