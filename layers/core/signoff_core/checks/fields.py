"""Settings that name fields of the request's data."""

from collections import Counter

from signoff_core.checks.findings import Findings
from signoff_core.conditions.shapes import DataShape
from signoff_core.conditions.typecheck import unknown_field
from signoff_core.model.messages import Message, msg
from signoff_core.process import titles
from signoff_core.process.graph import Node, Process
from signoff_core.process.rules import FROM_FIELDS, Rule

_NEED_AN_OBJECT = ("fieldPermissions", "formDefinitionId", "outputField", "outputs")
_STARTER_FACTS = ("$starter.id", "$starter.name")
_TITLE = msg("common.process_setting", key="title_template")
_SUMMARY = msg("common.process_setting", key="summary_fields")


def check(process: Process, shape: DataShape, findings: Findings) -> None:
    kind = process.specification.input_type.kind
    for node in process.nodes.values():
        if kind != "OBJECT":
            findings.idle(node, _NEED_AN_OBJECT, msg("check.idle_without_fields", kind=kind))
        else:
            _check_permissions(node, shape, findings)
        for rule in (rule for rule in node.data.all_rules if rule.strategy in FROM_FIELDS):
            for dotted in rule.ids:
                _check_rule(node, rule, tuple(dotted.split(".")), shape, findings)
    for placeholder in dict.fromkeys(titles.placeholders(process.specification.settings.title_template or "")):
        _check_placeholder(process, placeholder, shape, findings)
    for field, uses in Counter(process.specification.settings.summary_fields).items():
        _check_summary_field(field, uses, shape, findings)


def require(node: Node | None, where: Message, path: tuple[str, ...], shape: DataShape, findings: Findings) -> bool:
    """Whether the data can have the field."""
    if "" in path:
        fault = msg("check.bad_path", path=".".join(path))
    elif path and "object" not in shape.domain(()).types:
        fault = msg("check.no_fields", path=".".join(path))
    elif not shape.declares(path):
        fault = unknown_field(path, shape)
    else:
        return True
    findings.refuse(node, "UNKNOWN_FIELD", msg("common.at", where=where, fault=fault))
    return False


def _check_permissions(node: Node, shape: DataShape, findings: Findings) -> None:
    for field in node.data.permissions:
        if "." in field and field not in shape.names_at(()):
            # Taking it for a name would leave the nested field unprotected.
            message = msg("check.nested_permission", field=field, top=field.partition(".")[0])
            findings.refuse(node, "NO_EFFECT", message)
        else:
            require(node, msg("common.setting", key="fieldPermissions"), (field,), shape, findings)


def _check_rule(node: Node, rule: Rule, path: tuple[str, ...], shape: DataShape, findings: Findings) -> None:
    where = msg("check.people_from_field", rule=rule.text)
    if require(node, where, path, shape, findings) and not shape.domain(path).types & {"string", "number", "array"}:
        message = msg("check.field_holds_nobody", where=where, field=".".join(path))
        findings.refuse(node, "TYPE_MISMATCH", message)


def _check_summary_field(field: str, uses: int, shape: DataShape, findings: Findings) -> None:
    path = tuple(field.split("."))
    if uses > 1:
        findings.refuse(None, "INVALID_SETTING", msg("check.summary_twice", where=_SUMMARY, field=field))
    elif require(None, _SUMMARY, path, shape, findings) and shape.domain(path).types <= {"object", "array", "null"}:
        findings.refuse(None, "TYPE_MISMATCH", msg("check.summary_not_single", where=_SUMMARY, field=field))


def _check_placeholder(process: Process, placeholder: str, shape: DataShape, findings: Findings) -> None:
    if placeholder.startswith("$"):
        if placeholder not in _STARTER_FACTS:
            message = msg("check.title_placeholder", where=_TITLE, placeholder=placeholder, known=_STARTER_FACTS)
            findings.refuse(None, "UNKNOWN_FIELD", message)
        return
    path = tuple(placeholder.split("."))
    require(None, _TITLE, path, shape, findings)
    for node in process.nodes.values():
        if not process.shows(node, path[0]):
            message = msg("check.hidden_in_title", field=path[0], where=_TITLE)
            findings.refuse(node, "HIDDEN_FIELD_IN_TITLE", message)
