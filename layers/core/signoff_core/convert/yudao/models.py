"""yudao's settings, as its designer writes them."""

from typing import Any, TypeVar

import msgspec
from msgspec import Struct

from signoff_core.convert.report import Report, Unsupported, excerpt
from signoff_core.model.exact import Json, JsonObject, Number
from signoff_core.model.messages import msg

S = TypeVar("S", bound="Settings")


class Settings(Struct, rename="camel", frozen=True):
    pass


class Switch(Settings, frozen=True):
    enable: bool = False


class Node(Settings, frozen=True):
    id: str | int = ""
    type: int = -1
    name: str | None = None
    show_text: Any = None
    child_node: Any = None


class FieldPermission(Settings, frozen=True):
    field: str
    permission: int


class Button(Settings, frozen=True):
    id: int
    enable: bool = False
    display_name: str | None = None


class RejectHandler(Settings, frozen=True):
    type: int = 1
    return_node_id: str | int = ""


class TimeoutHandler(Switch, frozen=True):
    type: int = 1
    time_duration: str | None = None
    max_remind_count: int = 1


class EmptyHandler(Settings, frozen=True):
    type: int | None = None
    user_ids: tuple[int | str, ...] = ()


class Initiator(Node, frozen=True):
    fields_permission: tuple[FieldPermission, ...] = ()


class Audience(Node, frozen=True):
    candidate_strategy: int | None = None
    candidate_param: str | int = ""
    fields_permission: tuple[FieldPermission, ...] = ()


class Approver(Audience, frozen=True):
    approve_type: int | None = None
    approve_method: int | None = None
    approve_ratio: Number | None = None
    reject_handler: RejectHandler = RejectHandler()
    timeout_handler: TimeoutHandler = TimeoutHandler()
    assign_empty_handler: EmptyHandler = EmptyHandler()
    assign_start_user_handler_type: int = 1
    buttons_setting: tuple[Button, ...] = ()
    reason_require: bool = False
    skip_expression: str = ""


class Comparison(Settings, frozen=True):
    op_code: str = ""
    left_side: str = ""
    right_side: Any = ""


class Group(Settings, frozen=True):
    all: bool = msgspec.field(default=False, name="and")
    rules: tuple[Comparison, ...] = ()


class Groups(Settings, frozen=True):
    all: bool = msgspec.field(default=False, name="and")
    conditions: tuple[Group, ...] = ()


class Condition(Settings, frozen=True):
    default_flow: bool = False
    condition_type: int | None = None
    condition_expression: str = ""
    condition_groups: Groups = Groups()
    node_id: str | int = ""
    """Where a router sends the request."""


class Head(Node, frozen=True):
    condition_setting: Condition = Condition()


class Branches(Node, frozen=True):
    condition_nodes: tuple[Any, ...] = ()


class Router(Node, frozen=True):
    router_groups: tuple[Condition, ...] = ()
    router_default_flow_id: Any = None


class DelaySetting(Settings, frozen=True):
    delay_type: int = 1
    delay_time: str | None = None


class Delay(Node, frozen=True):
    delay_setting: DelaySetting = DelaySetting()


class Pair(Settings, frozen=True):
    key: str = ""


class HttpRequest(Settings, frozen=True):
    response: tuple[Pair, ...] = ()


class FormChange(Settings, frozen=True):
    update_form_fields: JsonObject = {}
    delete_fields: tuple[str, ...] = ()


class TriggerSetting(Settings, frozen=True):
    type: int = 1
    http_request_setting: HttpRequest = HttpRequest()
    form_settings: tuple[FormChange, ...] = ()


class Trigger(Node, frozen=True):
    trigger_setting: TriggerSetting = TriggerSetting()


class Variable(Settings, frozen=True):
    source: str | None = None
    target: str | None = None


class ChildStarter(Settings, frozen=True):
    type: int = 1


class ChildSetting(Settings, frozen=True):
    called_process_definition_key: str | None = None
    detached: bool = msgspec.field(default=False, name="async")
    in_variables: tuple[Variable, ...] = ()
    out_variables: tuple[Variable, ...] = ()
    skip_start_user_node: bool = True
    start_user_setting: ChildStarter = ChildStarter()
    timeout_setting: Switch = Switch()
    multi_instance_setting: Switch = Switch()


class Child(Node, frozen=True):
    child_process_setting: ChildSetting = ChildSetting()


_HOLDS_NODES = ("childNode", "conditionNodes", "simpleModel")


def read(stated: JsonObject, kind: type[S], report: Report | None = None, element: str = "") -> S:
    """Null counts as absent, and "1" as 1. The report names each other key that is switched on."""
    if report:
        known = kind.__struct_encode_fields__
        report.left_out(element, (excerpt(key) for key, value in stated.items() if key not in known and _is_on(value)))
    try:
        settings = {key: value if key in _HOLDS_NODES else _without_nulls(value) for key, value in stated.items()}
        return msgspec.convert({k: v for k, v in settings.items() if v is not None}, kind, strict=False)
    except msgspec.ValidationError as error:
        raise Unsupported(msg("convert.setting_unreadable", detail=excerpt(error))) from None


def _is_on(value: Json) -> bool:
    return bool(value.get("enable", value) if isinstance(value, dict) else value)


def _without_nulls(value: Json) -> Json:
    if isinstance(value, list):
        return [_without_nulls(item) for item in value if item is not None]
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return value
