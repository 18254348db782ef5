"""Settings that name fields of the request's data."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches

from signoff_core.checks.findings import Findings
from signoff_core.checks.properties import descend, properties
from signoff_core.model.exact import Json, JsonObject
from signoff_core.process import titles
from signoff_core.process.graph import Node, Process
from signoff_core.process.nodes import Approval, Copy, Subprocess, Work
from signoff_core.process.rules import Rule, Strategy

_NEED_AN_OBJECT = ("fieldPermissions", "formDefinitionId", "outputField", "outputs")
_STARTER_FACTS = ("$starter.id", "$starter.name")


class Fields:
    """What the data can hold: the input's fields, and those that steps add."""

    def __init__(self, process: Process) -> None:
        self.kind = process.specification.input_type.kind
        self._input = process.schema or {}
        self._forms: list[JsonObject] = []
        self._added: set[str] = set()
        for node in process.nodes.values():
            match node.data:
                case Approval(form_definition_id=str(form)):
                    self._forms.append(process.frozen.forms[form].schema if form in process.frozen.forms else {})
                case Work(output_field=str(field)):
                    self._added.add(field)
                case Subprocess(outputs=outputs):
                    self._added.update(outputs)

    def find(self, path: Sequence[str], *, submitted: bool = False) -> tuple[JsonObject, Json] | None:
        """The schema of a field, with the root that its `$ref`s point into. None when there is no such field."""
        if path and self.kind != "OBJECT":
            return None
        if path and not submitted and path[0] in self._added:
            return {}, True
        roots = [self._input] if submitted else [self._input, *self._forms]
        return next(((root, found) for root in roots if (found := descend(root, root, path)) is not None), None)

    def why_not(self, path: Sequence[str]) -> str:
        dotted = ".".join(path)
        if self.kind != "OBJECT":
            return f"{dotted!r}, but {self.kind} data has no fields. Set input_type.kind to OBJECT"
        known = [key for root in (self._input, *self._forms) for key in properties(root, root) or ()]
        close = get_close_matches(dotted, [key for key in (*known, *sorted(self._added)) if key != dotted], n=1)
        mend = f"Did you mean {close[0]!r}?" if close else "Add it to the schema, or name another"
        return f"{dotted!r}, which is not a field. {mend}"


def check(process: Process, fields: Fields, findings: Findings) -> None:
    for node in process.nodes.values():
        if fields.kind != "OBJECT":
            findings.idle(node, _NEED_AN_OBJECT, f"on {fields.kind} data. Set input_type.kind to OBJECT")
        elif isinstance(node.data, Approval | Copy):
            for field in node.data.field_permissions:
                if fields.find([field]) is None:
                    findings.refuse(node, "UNKNOWN_FIELD", f"fieldPermissions names {fields.why_not([field])}")
        for rule in _field_rules(node):
            for path in (dotted.split(".") for dotted in rule.ids):
                if fields.find(path) is None:
                    findings.refuse(node, "UNKNOWN_FIELD", f"the rule {rule.text!r} names {fields.why_not(path)}")
    for placeholder in dict.fromkeys(titles.placeholders(process.specification.settings.title_template or "")):
        _check_placeholder(process, fields, placeholder, findings)


def _field_rules(node: Node) -> Iterator[Rule]:
    rules: tuple[Rule | None, ...] = ()
    if isinstance(node.data, Approval):
        rules = (*node.data.rules, node.data.fallback_rule, node.data.escalate_to)
    elif isinstance(node.data, Copy):
        rules = node.data.recipients
    return (rule for rule in rules if rule and rule.strategy in (Strategy.FIELD, Strategy.FIELD_DEPT_LEADER))


def _check_placeholder(process: Process, fields: Fields, placeholder: str, findings: Findings) -> None:
    where, path = "settings.title_template", placeholder.split(".")
    if placeholder.startswith("$"):
        if placeholder not in _STARTER_FACTS:
            findings.refuse(None, "UNKNOWN_FIELD", f"{where} names {placeholder!r}. Use {' or '.join(_STARTER_FACTS)}")
        return
    if fields.find(path) is None:
        findings.refuse(None, "UNKNOWN_FIELD", f"{where} names {fields.why_not(path)}")
    for node in process.nodes.values():
        if isinstance(node.data, Approval | Copy) and node.data.field_permissions.get(path[0]) == "hidden":
            message = f"{path[0]!r} is hidden here, but {where} shows it to everyone. Take it out of the title"
            findings.refuse(node, "HIDDEN_FIELD_IN_TITLE", message)
