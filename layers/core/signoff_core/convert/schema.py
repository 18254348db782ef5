"""The input's schema: the fields that the model declares, and what the converted steps need of the others."""

from decimal import Decimal
from functools import partial

from signoff_core.conditions import tree
from signoff_core.convert.reads import Read, compared_values, reads_by_field
from signoff_core.convert.routes import Routes
from signoff_core.convert.sketch import Sketch, Step
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.process.nodes import EdgeType

_TYPES = {bool: "boolean", Decimal: "number", str: "string"}
_IDS = ("string", "integer", "array")
_NOT_NULL = ("string", "number", "boolean", "array", "object")


def complete_schema(sketch: Sketch) -> None:
    """A model that declares no field keeps free-form data. Under a schema, every field in use must be listed."""
    reads = reads_by_field(sketch)
    sketch.report.keep_fields({path[0] for path, uses in reads.items() if not all(use.names_people for use in uses)})
    if not sketch.declared:
        return
    routes = Routes(sketch)
    for step in sketch.steps.values():
        for name in (*step.data.get("fieldPermissions", ()), *step.outputs):
            sketch.declared.setdefault(name, {})
    for name in sketch.titled_fields:
        sketch.declared.setdefault(name, {})
    for path, uses in reads.items():
        schema = sketch.declared.setdefault(path[0], {})
        for name in path[1:]:
            schema.setdefault("type", "object")
            schema = schema.setdefault("properties", {}).setdefault(name, {})
        if "type" not in schema and (kind := _type_of(path, uses)):
            schema["type"] = kind
        if "default" not in schema:
            needs = [read for read in uses if not _tolerates_blank(read, path)]
            _require(sketch, routes, path, needs)
            if needs and (path[0] in sketch.required or path[1:]):
                # A required field with no type may still be null.
                schema.setdefault("type", list(_IDS if any(read.names_people for read in uses) else _NOT_NULL))


def input_schema(sketch: Sketch) -> JsonObject:
    required = {"required": sketch.required} if sketch.required else {}
    return {"schema": {"type": "object", "properties": sketch.declared, **required}} if sketch.declared else {}


def _type_of(path: tree.Path, reads: list[Read]) -> str | None:
    """The one type with which the conditions can be evaluated, so that a form can show the right box."""
    kinds = set()
    for read in reads:
        if read.link:
            kinds |= {_TYPES[type(value)] for value in compared_values(read.expr, path) or ()}
        for part in tree.walk(read.expr):
            if isinstance(part, tree.Compare | tree.Arithmetic) and part.op not in ("in", "contains"):
                sides = part.left, part.right
                if tree.Field(path) in sides and any(_is_number(side) for side in sides):
                    kinds.add("number")
    return kinds.pop() if len(kinds) == 1 else None


def _is_number(expr: tree.Expr) -> bool:
    return isinstance(expr, tree.Const) and isinstance(expr.value, Decimal)


def _tolerates_blank(read: Read, path: tree.Path) -> bool:
    return any(isinstance(part, tree.Compare) and part.null_tested == tree.Field(path) for part in tree.walk(read.expr))


def _require(sketch: Sketch, routes: Routes, path: tree.Path, reads: list[Read]) -> None:
    """A blank would stop the request where it is read, so the last step that can fill it in must, or else the start."""
    name = path[0]

    schema = sketch.declared[name]
    starter_may = not schema.get("readOnly")

    def fills(reader: Step, step: Step) -> bool:
        """A task that is rejected need not be filled in."""
        refusals = [link.target for link in routes.leaving[step.id] if link.kind is EdgeType.REJECTED]
        bypassed = reader in routes.walk(refusals, lambda link: not routes.steps[link.source].writes(name))
        return step.writes(name) and not (starter_may and bypassed)

    for part in path[1:] if reads else ():
        schema["required"] = list(dict.fromkeys([*schema.get("required", ()), part]))
        schema = schema["properties"][part]
    for read in reads:
        if name in sketch.required:
            return
        trace = routes.trace(read.step.id, partial(fills, read.step))
        if trace.bare:
            sketch.required.append(name)
            sketch.report.changed(read.step.id, msg("convert.now_required", field=name))
            return
        for step in trace.sources:
            if name in step.data.get("fieldPermissions", ()):
                step.data["fieldPermissions"][name] = "required"
