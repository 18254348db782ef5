"""Delays, triggers and child processes."""

from signoff_core.convert import waits, workers
from signoff_core.convert.report import Unsupported
from signoff_core.convert.sketch import TIMER, Sketch, Step
from signoff_core.convert.yudao.models import ChildSetting, DelaySetting, TriggerSetting

USUAL_ZONE = "Asia/Shanghai"
_TRIGGERS = {1: "The HTTP call", 2: "The HTTP call and callback", 10: "The form update", 11: "The deletion of fields"}


def make_delay(sketch: Sketch, step: Step, setting: DelaySetting) -> None:
    step.shape = TIMER
    if setting.delay_type == 1:
        step.data["delayMinutes"] = waits.minutes(setting.delay_time)
    elif setting.delay_type == 2:
        step.data |= waits.until(sketch, step.id, setting.delay_time, USUAL_ZONE)
    else:
        raise Unsupported(f"delayType {setting.delay_type} is unknown")


def make_trigger(sketch: Sketch, step: Step, setting: TriggerSetting) -> None:
    if setting.type not in _TRIGGERS:
        raise Unsupported(f"The trigger type {setting.type} is unknown")
    written = [pair.key for pair in setting.http_request_setting.response]
    written += [
        name for change in setting.form_settings for name in (*change.update_form_fields, *change.delete_fields)
    ]
    sketch.lost_writes += [(step.id, name) for name in written]
    workers.hand_to_worker(sketch, step, step.id, _TRIGGERS[setting.type])


def make_child(sketch: Sketch, step: Step, setting: ChildSetting) -> None:
    for stated, obstacle in (
        (setting.detached, "The parent does not wait for the child (async)"),
        (setting.start_user_setting.type != 1, "The child's starter comes from a form field"),
        (setting.timeout_setting.enable, "A timeout ends the child without its approvals"),
        (setting.multi_instance_setting.enable, "It starts several children (multiInstanceSetting)"),
    ):
        if stated:
            sketch.report.blocked(step.id, obstacle)
    if not setting.skip_start_user_node:
        sketch.report.changed(step.id, "The child starts at once, without a task for its starter")
    if not setting.in_variables:
        sketch.report.changed(step.id, "It passed no variables; the child now starts with the parent's data")
    workers.call_child(
        sketch,
        step,
        setting.called_process_definition_key,
        [(each.source, each.target) for each in setting.in_variables] or None,
        [(each.source, each.target) for each in setting.out_variables],
    )
