"""Fields that the file declares: Flowable's form properties, Camunda's form fields, and data outputs."""

from collections.abc import Iterator

from signoff_core.convert import expressions
from signoff_core.convert.bpmn.document import Element
from signoff_core.convert.bpmn.reading import Reading
from signoff_core.convert.report import excerpt
from signoff_core.convert.sketch import Step
from signoff_core.model import exact
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import msg

_TYPES = {"string": "string", "enum": "string", "long": "integer", "double": "number", "boolean": "boolean"}


def declare_fields(reading: Reading, element: Element, step: Step) -> None:
    """A start's fields become the input; a task's become those that it may write."""
    sketch, permissions = reading.sketch, {}
    for name, schema, access in _fields(reading, element):
        sketch.declared.setdefault(name, schema)
        permissions[name] = access
    if element.tag == "startEvent":
        reading.start_fields |= dict.fromkeys(permissions)
        sketch.required += [name for name, access in permissions.items() if access == "required"]
    elif permissions:
        step.data["fieldPermissions"] = permissions
        reading.declared_forms.add(element.id)
    if form := _outside_form(element):
        reading.outside_forms.add(element.id)
        sketch.report.dropped(element.id, msg("convert.outside_form", form=excerpt(form)))


def _outside_form(element: Element) -> str:
    linked = [each.get("formKey") or each.get("formId") for each in element.extensions("formDefinition")]
    return next(filter(None, (element.setting("formKey"), element.setting("formRef"), *linked)), "")


def _fields(reading: Reading, element: Element) -> Iterator[tuple[str, JsonObject, str]]:
    stated = element.extensions("formProperty")
    stated += [field for form in element.extensions("formData") for field in form.descendants("formField")]
    for field in stated:
        if name := field.get("variable") or field.id:
            yield name, _schema(reading, element, field), _access(reading, element, field)
    for specification in element.children("ioSpecification"):
        for output in specification.children("dataOutput"):
            if name := output.get("name"):
                yield name, {}, "required"


def _schema(reading: Reading, element: Element, field: Element) -> JsonObject:
    schema: JsonObject = {"title": title} if (title := field.get("name") or field.get("label")) else {}
    kind = field.get("type") or "string"
    if kind not in _TYPES:
        reading.sketch.report.changed(element.id, msg("convert.type_unchecked", field=field.id, kind=excerpt(kind)))
        return schema | ({"type": "string"} if kind == "date" else {})
    schema["type"] = _TYPES[kind]
    if values := list(dict.fromkeys(value.id for value in field.descendants("value"))):
        schema |= {"type": "string", "enum": values}
    if default := field.get("default") or field.get("defaultValue"):
        value = _literal(default, schema["type"]) if element.tag == "startEvent" else None
        if value is None:
            reading.sketch.report.dropped(element.id, msg("convert.default_dropped", field=field.id))
        else:
            schema["default"] = value
    return schema


def _literal(text: str, kind: str) -> Json:
    if kind == "string":
        return None if expressions.is_expression(text) else text
    if kind == "boolean":
        return {"true": True, "false": False}.get(text)
    return exact.number(text) if expressions.NUMERIC.fullmatch(text) else None


def _access(reading: Reading, element: Element, field: Element) -> str:
    constraints = [constraint.get("name") for constraint in field.descendants("constraint")]
    lost = [name for name in constraints if name not in ("required", "readonly")]
    reading.sketch.report.left_out(element.id, (msg("convert.constraint", name=name, field=field.id) for name in lost))
    if field.get("writable") == "false" or "readonly" in constraints:
        return "hidden" if field.get("readable") == "false" else "read"
    return "required" if field.get("required") == "true" or "required" in constraints else "write"
