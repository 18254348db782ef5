"""The schemas that replies carry. A hidden field's name, default and examples appear nowhere in them."""

import re
from collections.abc import Callable, Iterable, Iterator
from copy import deepcopy

from signoff_core.conditions.shapes import Shape
from signoff_core.model import schemas
from signoff_core.model.exact import Json, JsonObject

_REBUILT = ("$defs", "$id", "$ref", "allOf", "definitions", "properties", "required")
_WHOLE_VALUES = ("const", "default", "enum", "examples")
_CONDITIONAL = ("if", "then", "else")


def of_fields(main: JsonObject, others: Iterable[JsonObject], shows: Callable[[str], bool]) -> JsonObject:
    """One schema with the shown fields of `main`, and those that `others` add.

    It holds only the definitions that these fields refer to, and only the rules that speak of no hidden field.
    """
    bundle, hidden = _Bundle(), {name for name in Shape(main).names_at(()) if not shows(name)}
    properties: JsonObject = {}
    for root in (main, *others):
        for name, stated in _fields(root).items():
            if shows(name) and name not in properties:
                properties[name] = bundle.copy(root, stated[0] if len(stated) == 1 else {"allOf": stated})
    parts = list(_conjuncts(main, main))
    required = dict.fromkeys(name for part in parts for name in part.get("required", ()) if shows(name))
    first, *rest = (bundle.copy(main, _rules(main, part, hidden)) for part in parts)
    annotations = {key: value for part in rest for key, value in part.items() if key in ("title", "description")}
    # These count on the properties that stood beside them.
    rest = [{k: v for k, v in part.items() if k not in ("additionalProperties", "type", *annotations)} for part in rest]
    extras = {"allOf": [part for part in rest if part], "$defs": bundle.definitions}
    shown = {**annotations, **first, "type": "object", "properties": properties, "required": list(required)}
    return shown | {key: value for key, value in extras.items() if value}


def with_computed(schema: JsonObject, names: Iterable[str]) -> JsonObject:
    """Return the schema with its computed fields marked, so that a form shows them and does not ask for them."""
    if not (computed := list(names)):
        return schema
    shown = of_fields(schema, (), lambda _: True)
    for name in computed:
        stated = shown["properties"].get(name)
        shown["properties"][name] = {
            **(stated if isinstance(stated, dict) else {}),
            "readOnly": True,
            "x-computed": True,
        }
    return shown | {"required": [name for name in shown["required"] if name not in computed]}


def _conjuncts(root: JsonObject, schema: Json) -> Iterator[JsonObject]:
    if isinstance(schema, dict):
        yield schema
        for part in (*([schemas.target(root, schema["$ref"])] if "$ref" in schema else ()), *schema.get("allOf", ())):
            yield from _conjuncts(root, part)


def _fields(root: JsonObject) -> dict[str, list[Json]]:
    found: dict[str, list[Json]] = {}
    for part in _conjuncts(root, root):
        for name, stated in part.get("properties", {}).items():
            found.setdefault(name, []).append(stated)
    return found


def _rules(root: JsonObject, part: JsonObject, hidden: set[str]) -> JsonObject:
    """The keywords about the object as a whole that give nothing away."""
    rules = {key: value for key, value in part.items() if key not in (*_REBUILT, *_WHOLE_VALUES)}
    if isinstance(order := rules.get("x-order"), list):
        rules["x-order"] = [name for name in order if isinstance(name, str) and name not in hidden]
    telling = {key for key, value in rules.items() if not isinstance(value, str) and _names(root, value) & hidden}
    if not telling.isdisjoint(_CONDITIONAL):
        telling.update(_CONDITIONAL)
    return {key: value for key, value in rules.items() if key not in telling}


def _names(root: JsonObject, value: Json) -> set[str]:
    """Every key and text in the value, and in what it refers to."""
    found: set[str] = set()
    pending, wholes = [value], [value]
    for whole in wholes:
        for ref in {part["$ref"] for part in schemas.subschemas(whole) if "$ref" in part} - found:
            found.add(ref)
            wholes.append(schemas.target(root, ref))
            pending.append(wholes[-1])
    for each in pending:
        if isinstance(each, str):
            found.add(each)
        elif isinstance(each, list):
            pending += each
        elif isinstance(each, dict):
            pending += [*each, *each.values()]
    return found


class _Bundle:
    """Copies parts of several schemas into one, with what they refer to."""

    def __init__(self) -> None:
        self.definitions: JsonObject = {}
        self._names: dict[tuple[int, str], str] = {}
        self._wholes: dict[int, set[int]] = {}

    def copy(self, root: JsonObject, schema: Json) -> Json:
        copied = deepcopy(schema)
        pending = [copied]
        for each in pending:
            for part in schemas.subschemas(each):
                if "$ref" in part:
                    part["$ref"] = self._place(root, part["$ref"], pending)
        return copied

    def _place(self, root: JsonObject, ref: str, pending: list[Json]) -> str:
        if (id(root), ref) not in self._names:
            target = schemas.target(root, ref)
            if id(root) not in self._wholes:
                self._wholes[id(root)] = set(map(id, _conjuncts(root, root)))
            if id(target) in self._wholes[id(root)]:
                # A copy would bring back the hidden fields.
                return "#"
            name = re.sub(r"\W", "_", ref.rpartition("/")[2], flags=re.ASCII)
            while name in self.definitions:
                name += f"_{len(self.definitions)}"
            self._names[id(root), ref], self.definitions[name] = name, deepcopy(target)
            pending.append(self.definitions[name])
        return f"#/$defs/{self._names[id(root), ref]}"
