"""yudao's extension elements, gathered into the settings of its Simple model."""

from signoff_core.convert.bpmn.document import Element
from signoff_core.convert.bpmn.quorum import mode_of
from signoff_core.convert.bpmn.timers import interval_of
from signoff_core.convert.report import Unsupported
from signoff_core.convert.yudao import models
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg

_INITIATOR = "10"
_METHODS = {"countersign": 2, "any": 3, "sequential": 4}
_SAME_NAME = (
    "candidateStrategy",
    "candidateParam",
    "approveType",
    "assignStartUserHandlerType",
    "reasonRequire",
    "skipExpression",
)


def is_yudao(element: Element) -> bool:
    return bool(element.setting("candidateStrategy")) or element.setting("approveType") in ("2", "3")


def is_initiator(task: Element) -> bool:
    """The task that yudao completes for the starter, and opens only when a request is returned to them."""
    return task.setting("nodeType") == _INITIATOR or task.id == "StartUserNode"


def approver_of(task: Element, timeout: Element | None = None) -> models.Approver:
    # yudao overwrites the assignee with whomever the strategy picks.
    task.setting("assignee")
    stated = {
        **{name: task.setting(name) for name in _SAME_NAME},
        **_method(task),
        "type": task.setting("nodeType"),
        "rejectHandler": _given(
            type=task.setting("rejectHandlerType"), returnNodeId=task.setting("rejectReturnTaskId")
        ),
        "assignEmptyHandler": _given(
            type=task.setting("assignEmptyHandlerType"),
            userIds=[user.strip() for user in task.setting("assignEmptyUserIds").split(",") if user.strip()],
        ),
        "fieldsPermission": [_attributes(each) for each in task.extensions("fieldsPermission")],
        "buttonsSetting": [_attributes(each) for each in task.extensions("buttonsSetting")],
        "timeoutHandler": _timeout(timeout) if timeout else None,
    }
    return models.read(_given(**stated), models.Approver)


def _method(task: Element) -> JsonObject:
    stated, loop = task.setting("approveMethod"), task.child("multiInstanceLoopCharacteristics")
    if stated not in ("", "2"):
        return {"approveMethod": stated}
    if loop is None:
        return {"approveMethod": stated or 1}
    mode = mode_of(loop)
    if "minApprovals" in mode:
        raise Unsupported(msg("convert.count_not_ratio"))
    return {"approveMethod": _METHODS[mode["approvalMode"]], "approveRatio": mode.get("approveRatio", 100)}


def _timeout(boundary: Element) -> JsonObject:
    duration, repeats = interval_of(boundary)
    action = boundary.setting("timeoutHandlerType")
    return {"enable": True, "type": action, "timeDuration": duration, "maxRemindCount": repeats}


def _attributes(element: Element) -> JsonObject:
    return {name.rpartition("}")[2]: value for name, value in element.xml.attrib.items()}


def _given(**settings: object) -> JsonObject:
    return {name: value for name, value in settings.items() if value not in ("", None)}
