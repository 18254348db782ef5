"""The model's own settings, around its Simple tree or its BPMN."""

import re
from typing import Any

import msgspec

from signoff_core.convert.report import Unsupported
from signoff_core.convert.sketch import APPROVAL, Sketch
from signoff_core.convert.yudao.models import HttpRequest, Settings, Switch, read
from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject
from signoff_core.process.titles import placeholders

MODEL = "(model)"
_BPMN = 10
_REPEAT_APPROVER = {1: "skip", 2: "skip-adjacent"}
_JSON_START = re.compile(rb"(\xef\xbb\xbf)?\s*[{\[]")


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


def read_envelope(sketch: Sketch, source: str | bytes) -> Envelope | None:
    """None for a file that is not JSON. A bare tree gets an envelope with nothing else in it."""
    raw = source.encode() if isinstance(source, str) else source
    if not _JSON_START.match(raw):
        return None
    document = _parse(raw.removeprefix(b"\xef\xbb\xbf"))
    if isinstance(document, dict) and "code" in document and isinstance(document.get("data"), dict):
        document = document["data"]
    if isinstance(document, dict) and document.keys() & {"cells", "nodes", "schema_version"}:
        raise InvalidArgument("The JSON is not a yudao model. An X6 graph or a specification is published as it is")
    if not isinstance(document, dict) or not document.keys() & {"simpleModel", "bpmnXml", "childNode"}:
        raise InvalidArgument("The JSON is not a yudao model: it has no simpleModel, bpmnXml or childNode")
    if "childNode" in document:
        return Envelope(simple_model=document)
    try:
        envelope = read(document, Envelope, sketch.report, MODEL)
    except Unsupported as error:
        raise InvalidArgument(str(error)) from None
    # A Simple model is saved with the BPMN generated from it, and a BPMN model may keep a stale tree.
    tree = None if envelope.type == _BPMN and envelope.bpmn_xml else envelope.simple_model or None
    if tree is None and not envelope.bpmn_xml:
        raise InvalidArgument("The model is empty: it has neither a simpleModel nor a bpmnXml")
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
        sketch.report.blocked(MODEL, f"autoApprovalType {envelope.auto_approval_type} is unknown")
    if envelope.title_setting.enable and envelope.title_setting.title:
        sketch.settings |= _title(sketch, envelope.title_setting.title)
    _report_triggers(sketch, envelope)
    for applies, message in (
        (envelope.form_type, "formType: the form is not part of the model, so the data is free-form"),
        (envelope.start_user_ids, "startUserIds: everyone may start until you give START grants to these users"),
        (envelope.start_dept_ids, "startDeptIds: everyone may start until you give START grants to these departments"),
        (envelope.manager_user_ids, "managerUserIds: give these users MANAGE grants"),
        (not envelope.allow_cancel_running_process, "allowCancelRunningProcess: a starter can always withdraw"),
        (not envelope.visible, "visible: the definition is listed for everyone who may start it"),
    ):
        if applies:
            sketch.report.dropped(MODEL, message)


def _parse(text: str | bytes) -> Json:
    # Not parse_strict: each step nests the next, so a model of thirty steps is deeper than that allows.
    try:
        return exact.loads(text)
    except (msgspec.DecodeError, UnicodeError, ArithmeticError) as error:
        raise InvalidArgument(f"The model is not valid UTF-8 JSON: {error}") from None


def _title(sketch: Sketch, template: str) -> JsonObject:
    template = template.replace("{PROCESS_START_USER_ID}", "{$starter.name}")
    template = template.replace("{PROCESS_DEFINITION_NAME}", sketch.title or "")
    for name in placeholders(template):
        if name.startswith("PROCESS_"):
            sketch.report.dropped(MODEL, f"titleSetting: {name} cannot be part of a title")
            template = template.replace(f"{{{name}}}", "")
    return {"title_template": template.strip()} if template.strip() else {}


def _report_triggers(sketch: Sketch, envelope: Envelope) -> None:
    for key, trigger in (
        ("processBeforeTriggerSetting", envelope.process_before_trigger_setting),
        ("taskBeforeTriggerSetting", envelope.task_before_trigger_setting),
        ("taskAfterTriggerSetting", envelope.task_after_trigger_setting),
    ):
        if trigger is not None:
            sketch.report.dropped(MODEL, f"{key}: subscribe a webhook to the events instead")
            sketch.lost_writes += [(key, pair.key) for pair in trigger.response]
