"""Carrying the new names of fields through a specification, which need not be finished or valid."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, get_args

from msgspec import structs

from signoff_core.conditions.tree import Path
from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject
from signoff_core.process import titles
from signoff_core.process.formula import Formula
from signoff_core.process.nodes import SHAPES, Data, EdgeData
from signoff_core.process.rules import FROM_DATA, WITH_FORMULA, Rule
from signoff_core.process.spans import Span

_Change = Callable[[Json], Json]


def rename_fields(document: JsonObject, names: Mapping[Path, str]) -> JsonObject:
    """Return the normalised document with every mention of a field changed. Schemas are left alone.

    `names` maps a field's path, in the old names, to its own new name. They apply together, so names can be swapped.
    """
    renamer = _Renamer(names)
    changes: dict[Path, _Change] = {
        ("body", "graph", "nodes"): _each(renamer.node),
        ("body", "graph", "edges"): _each(lambda edge: renamer.cell(edge, EdgeData)),
        ("body", "output", "reference", "path"): renamer.steps,
        ("settings", "title_template"): renamer.title,
        ("settings", "policies"): _each(
            lambda each: _at(_at(each, ("when",), renamer.formula), ("authority",), renamer.formula)
        ),
        ("settings", "computed"): lambda computed: _each(renamer.formula)(renamer.keys(computed)),
        ("settings", "validations"): _each(lambda each: _at(each, ("check",), renamer.formula)),
        ("settings", "unique"): _each(_each(renamer.dotted)),
        ("settings", "totals"): _each(renamer.formula),
        ("settings", "material_fields"): _each(renamer.dotted),
        ("settings", "summary_fields"): _each(renamer.dotted),
        ("settings", "separation", "exclude"): _each(renamer.rule),
    }
    for path, change in changes.items():
        document = _at(document, path, change)
    return document


class _Renamer:
    """Each method returns a value of the wrong type as it is, for the publish checks to report."""

    def __init__(self, names: Mapping[Path, str]) -> None:
        self._names = names

    def path(self, path: Path) -> Path:
        return tuple(self._names.get(path[:length], name) for length, name in enumerate(path, 1))

    def steps(self, value: Json) -> Json:
        is_path = isinstance(value, list) and all(isinstance(name, str) for name in value)
        return list(self.path(tuple(value))) if is_path else value

    def name(self, value: Json) -> Json:
        return self._names.get((value,), value) if isinstance(value, str) else value

    def dotted(self, value: Json) -> Json:
        return ".".join(self.path(tuple(value.split(".")))) if isinstance(value, str) else value

    def keys(self, value: Json) -> Json:
        if not isinstance(value, dict):
            return value
        # A key that is left over from a deleted field must not replace the entry of the field that takes its name.
        taken = {self.name(key) for key in value if self.name(key) != key}
        return {self.name(key): part for key, part in value.items() if self.name(key) != key or key not in taken}

    def title(self, value: Json) -> Json:
        return titles.with_placeholders(value, self.dotted) if isinstance(value, str) else value

    def formula(self, source: Json) -> Json:
        from signoff_core.conditions.grammar import with_paths

        if isinstance(source, list):
            return [self.formula(part) for part in source]
        if isinstance(source, dict):
            changes = {"field": self.dotted, "and": self.formula, "or": self.formula, "not": self.formula}
            return {key: changes[key](part) if key in changes else part for key, part in source.items()}
        if not isinstance(source, str):
            return source
        if not source.lstrip().startswith("{"):
            return with_paths(source, self.path)
        try:
            parsed = exact.parse_strict(source)
        except InvalidArgument:
            return source
        renamed = self.formula(parsed)
        return source if renamed == parsed else exact.dumps(renamed).decode()

    def span(self, value: Json) -> Json:
        try:
            return self.formula(value) if Span(value).formula else value
        except ValueError:
            return value

    def rule(self, value: Json) -> Json:
        if isinstance(value, list):
            return [self.rule(part) for part in value]
        if not isinstance(value, str):
            return value
        head, colon, rest = value.partition(":")
        if head.strip() in WITH_FORMULA:
            return f"{head}{colon}{self.formula(rest)}"
        if head.strip() not in FROM_DATA:
            return value
        paths, mark, level = rest.partition(":")
        renamed = (path.replace(path.strip(), self.dotted(path.strip())) for path in paths.split(","))
        return f"{head}{colon}{','.join(renamed)}{mark}{level}"

    def node(self, node: JsonObject) -> Json:
        kind = SHAPES.get(str(node.get("shape")))
        return self.cell(node, kind) if kind else node

    def cell(self, cell: Json, kind: type[Data]) -> Json:
        changes: dict[str, _Change] = {
            **dict.fromkeys(_keys_holding(kind, Rule), self.rule),
            **dict.fromkeys(_keys_holding(kind, Formula), self.formula),
            **dict.fromkeys(_keys_holding(kind, Span), self.span),
            "deadlines": _each(lambda rung: _at(_at(rung, ("after",), self.span), ("to",), self.rule)),
            "targetTime": lambda text: text if str(text)[:1].isdigit() else self.formula(text),
            "emptyAssignee": self.rule,
            "fieldPermissions": self.keys,
            "outputField": self.name,
            # The keys of `inputs` and the expressions of `outputs` name the fields of the sub-process.
            "inputs": _each(self.formula),
            "outputs": self.keys,
        }
        for key in changes.keys() & kind.__struct_encode_fields__:
            cell = _at(cell, ("data", key), changes[key])
        return cell


@cache
def _keys_holding(kind: type[Data], held: type) -> list[str]:
    def mentions(annotation: Any) -> bool:
        return annotation is held or any(map(mentions, get_args(annotation)))

    return [field.encode_name for field in structs.fields(kind) if mentions(field.type)]


def _each(change: _Change) -> _Change:
    def for_each(value: Json) -> Json:
        if isinstance(value, dict):
            return {key: change(part) for key, part in value.items()}
        return [change(part) for part in value] if isinstance(value, list) else value

    return for_each


def _at(value: Json, path: Path, change: _Change) -> Json:
    if not path:
        return change(value)
    if not isinstance(value, dict) or path[0] not in value:
        return value
    return {**value, path[0]: _at(value[path[0]], path[1:], change)}
