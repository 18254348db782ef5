"""Delays, triggers and child processes."""

from signoff_core.convert import waits, workers
from signoff_core.convert.sketch import TIMER, Sketch, Step
from signoff_core.convert.yudao.candidates import unknown_code
from signoff_core.convert.yudao.models import ChildSetting, DelaySetting, TriggerSetting
from signoff_core.model.messages import msg

USUAL_ZONE = "Asia/Shanghai"
_TRIGGERS = dict.fromkeys((1, 2), msg("convert.the_http_call")) | dict.fromkeys(
    (10, 11), msg("convert.the_form_change")
)


def make_delay(sketch: Sketch, step: Step, setting: DelaySetting) -> None:
    step.shape = TIMER
    if setting.delay_type == 1:
        step.data["delayMinutes"] = waits.minutes(setting.delay_time)
    elif setting.delay_type == 2:
        step.data |= waits.until(sketch, step.id, setting.delay_time, USUAL_ZONE)
    else:
        raise unknown_code("delayType", setting.delay_type)


def make_trigger(sketch: Sketch, step: Step, setting: TriggerSetting) -> None:
    if setting.type not in _TRIGGERS:
        raise unknown_code("triggerSetting.type", setting.type)
    written = [pair.key for pair in setting.http_request_setting.response]
    written += [
        name for change in setting.form_settings for name in (*change.update_form_fields, *change.delete_fields)
    ]
    sketch.lost_writes += [(step.id, name) for name in written]
    workers.hand_to_worker(sketch, step, step.id, _TRIGGERS[setting.type])


def make_child(sketch: Sketch, step: Step, setting: ChildSetting) -> None:
    for stated, obstacle in (
        (setting.detached, msg("convert.child_async")),
        (setting.start_user_setting.type != 1, msg("convert.child_other_starter")),
        (setting.timeout_setting.enable, msg("convert.child_timeout")),
        (setting.multi_instance_setting.enable, msg("convert.child_several")),
    ):
        if stated:
            sketch.report.blocked(step.id, obstacle)
    if not setting.skip_start_user_node:
        sketch.report.changed(step.id, msg("convert.child_starts_at_once"))
    if not setting.in_variables:
        sketch.report.changed(step.id, msg("convert.child_gets_all"))
    workers.call_child(
        sketch,
        step,
        setting.called_process_definition_key,
        [(each.source, each.target) for each in setting.in_variables] or None,
        [(each.source, each.target) for each in setting.out_variables],
    )
