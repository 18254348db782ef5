"""The model's own settings, around its Simple tree or its BPMN."""

import re
from typing import Any

import msgspec

from signoff_core.convert.report import MODEL, Unsupported, excerpt
from signoff_core.convert.sketch import APPROVAL, Sketch
from signoff_core.convert.yudao.models import HttpRequest, Settings, Switch, read
from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import msg
from signoff_core.process.titles import placeholders

_BPMN = 10
_REPEAT_APPROVER = {1: "skip", 2: "skip-adjacent"}
# A byte order mark, and the zeros of UTF-16, may come before the first character.
_JSON_START = re.compile(rb"[\xef\xbb\xbf\xfe\xff\0\s]*[{\[]")


class TitleSetting(Switch, frozen=True):
    title: str = ""


class Envelope(Settings, frozen=True):
    key: str | None = None
    name: str | None = None
    description: str | None = None
    type: int | None = None
    simple_model: Any = None
    bpmn_xml: str | None = None
    form_type: int | None = None
    start_user_ids: tuple[int | str, ...] = ()
    start_dept_ids: tuple[int | str, ...] = ()
    manager_user_ids: tuple[int | str, ...] = ()
    allow_cancel_running_process: bool = True
    allow_withdraw_task: bool = True
    auto_approval_type: int = 0
    visible: bool = True
    title_setting: TitleSetting = TitleSetting()
    process_before_trigger_setting: HttpRequest | None = None
    task_before_trigger_setting: HttpRequest | None = None
    task_after_trigger_setting: HttpRequest | None = None


def is_json(source: str | bytes) -> bool:
    return bool(_JSON_START.match(source.encode(errors="replace") if isinstance(source, str) else source))


def read_envelope(sketch: Sketch, source: str) -> Envelope:
    """A bare tree gets an envelope with nothing else in it."""
    document = _parse(source)
    if isinstance(document, dict) and "code" in document and isinstance(document.get("data"), dict):
        document = document["data"]
    if isinstance(document, dict) and document.keys() & {"cells", "nodes", "schema_version"}:
        raise InvalidArgument(msg("convert.already_a_graph"))
    if not isinstance(document, dict) or not document.keys() & {"simpleModel", "bpmnXml", "childNode"}:
        raise InvalidArgument(msg("convert.not_yudao"))
    if "childNode" in document:
        return Envelope(simple_model=document)
    try:
        envelope = read(document, Envelope, sketch.report, MODEL)
    except Unsupported as error:
        raise InvalidArgument(error.reason) from None
    # A Simple model is saved with the BPMN generated from it, and a BPMN model may keep a stale tree.
    tree = None if envelope.type == _BPMN and envelope.bpmn_xml else envelope.simple_model or None
    if tree is None and not envelope.bpmn_xml:
        raise InvalidArgument(msg("convert.empty_model"))
    return msgspec.structs.replace(envelope, simple_model=_parse(tree) if isinstance(tree, str) else tree)


def apply_envelope(sketch: Sketch, envelope: Envelope) -> None:
    sketch.name = envelope.key or sketch.name
    sketch.title = envelope.name or sketch.title
    sketch.description = envelope.description or sketch.description
    if repeat := _REPEAT_APPROVER.get(envelope.auto_approval_type):
        for step in sketch.shaped(APPROVAL):
            if "approveType" not in step.data:
                step.data["repeatApprover"] = repeat
    elif envelope.auto_approval_type:
        sketch.report.blocked(
            MODEL, msg("convert.unknown_code", setting="autoApprovalType", code=envelope.auto_approval_type)
        )
    if envelope.title_setting.enable and envelope.title_setting.title:
        sketch.settings |= _title(sketch, envelope.title_setting.title)
    _report_triggers(sketch, envelope)
    for applies, message in (
        (envelope.form_type, msg("convert.form_type")),
        (envelope.start_user_ids, msg("convert.start_users")),
        (envelope.start_dept_ids, msg("convert.start_departments")),
        (envelope.manager_user_ids, msg("convert.manager_users")),
        (not envelope.allow_cancel_running_process, msg("convert.always_withdraw")),
        (not envelope.visible, msg("convert.always_visible")),
    ):
        if applies:
            sketch.report.dropped(MODEL, message)


def _parse(text: str) -> Json:
    # Not parse_strict: each step nests the next, so a model of thirty steps is deeper than that allows.
    try:
        return exact.loads(text)
    except (msgspec.DecodeError, UnicodeError, ArithmeticError) as error:
        raise InvalidArgument(msg("convert.not_json", detail=excerpt(error))) from None


def _title(sketch: Sketch, template: str) -> JsonObject:
    template = template.replace("{PROCESS_START_USER_ID}", "{$starter.name}")
    template = template.replace("{PROCESS_DEFINITION_NAME}", sketch.title or "")
    for name in placeholders(template):
        if name.startswith("PROCESS_"):
            sketch.report.dropped(MODEL, msg("convert.not_in_title", name=name))
            template = template.replace(f"{{{name}}}", "")
    sketch.titled_fields = [name.partition(".")[0] for name in placeholders(template) if not name.startswith("$")]
    return {"title_template": template.strip()} if template.strip() else {}


def _report_triggers(sketch: Sketch, envelope: Envelope) -> None:
    for key, trigger in (
        ("processBeforeTriggerSetting", envelope.process_before_trigger_setting),
        ("taskBeforeTriggerSetting", envelope.task_before_trigger_setting),
        ("taskAfterTriggerSetting", envelope.task_after_trigger_setting),
    ):
        if trigger is not None:
            sketch.report.dropped(MODEL, msg("convert.use_a_webhook", setting=key))
            sketch.lost_writes += [(key, pair.key) for pair in trigger.response]
