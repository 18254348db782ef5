"""What JSON Schemas say about the field at a path."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import reduce
from operator import and_, or_

from signoff_core.conditions import domains
from signoff_core.conditions.domains import ABSENT, ANY, Bound, Domain
from signoff_core.conditions.scope import ITEM, lookup, variants
from signoff_core.conditions.tree import Expr, Lookup, Outside, Path
from signoff_core.model import patterns
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.schemas import resolve, with_defaults

_DEEPEST = 100
_BOUNDS = {"minimum": False, "exclusiveMinimum": True, "maximum": False, "exclusiveMaximum": True}


class Shape:
    """One valid schema. A keyword that it does not understand only makes its domains wider."""

    def __init__(self, root: JsonObject) -> None:
        self.root = root
        self._top = {"type": "object", **root}
        self._targets: dict[str, JsonObject] = {}
        self._names: dict[Path, set[str]] = {}
        self._domains: dict[tuple[int, Path], Domain] = {}
        self._schemas: dict[Path, list[JsonObject]] = {(): list(variants(root, [self._top]))}

    def schemas_at(self, path: Path) -> list[JsonObject]:
        """Every schema that may apply to the field."""
        for length in range(1, len(path) + 1):
            if path[:length] not in self._schemas:
                children = [_child(schema, path[length - 1]) for schema in self._schemas[path[: length - 1]]]
                self._schemas[path[:length]] = list(variants(self.root, children))
        return self._schemas[path]

    def names_at(self, path: Path) -> set[str]:
        if path not in self._names:
            lists = (schema.get(key, ()) for schema in self.schemas_at(path) for key in ("properties", "required"))
            self._names[path] = {name for names in lists for name in names}
        return self._names[path]

    def declares(self, path: Path) -> bool:
        """Whether the schema names the field, or leaves open what the object around it holds."""
        for length, name in enumerate(path):
            parent = path[:length]
            if ("array" if name == ITEM else "object") not in self.domain(parent).types:
                return False
            if name not in self.names_at(parent) and not self.schemas_at((*parent, name)):
                return not any(
                    s.get("properties") or s.get("additionalProperties") is False for s in self.schemas_at(parent)
                )
        return True

    def domain(self, path: Path) -> Domain:
        return self._domain(self._top, path, 0)

    def required_at(self, path: Path) -> list[str]:
        """The names that the object needs whatever else it holds."""
        return [name for schema in self._certain(self._certain_at(path)) for name in schema.get("required", ())]

    def requires(self, path: Path) -> bool:
        """Whether the field must have a value other than null wherever the object around it is present."""
        return path[-1] in self.required_at(path[:-1]) and not self._admits_null(path)

    def ensures(self, path: Path) -> bool:
        """Whether the field is required, or else filled in from a default."""
        holder: JsonObject = {}
        for name in reversed(path[:-1]):
            holder = {name: holder}
        filled = lookup(with_defaults(self.root, holder), path)
        return self.requires(path) or (filled is not None and not self._admits_null(path))

    def _admits_null(self, path: Path) -> bool:
        return all("null" in self._domain(schema, (), 0).types for schema in self._certain_at(path))

    def _certain_at(self, path: Path) -> list[Json]:
        schemas: list[Json] = [self._top]
        for name in path:
            schemas = [_child(schema, name) for schema in self._certain(schemas)]
        return schemas

    def _certain(self, schemas: Iterable[Json]) -> Iterator[JsonObject]:
        pending, seen = list(schemas), set()
        while pending:
            if isinstance(schema := pending.pop(), dict) and id(schema) not in seen:
                seen.add(id(schema))
                yield schema
                pending += self._conjuncts(schema)

    def _conjuncts(self, schema: JsonObject) -> list[Json]:
        if (ref := schema.get("$ref")) is None:
            return list(schema.get("allOf", ()))
        if ref not in self._targets:
            self._targets[ref] = resolve(self.root, {"$ref": ref})
        return [*schema.get("allOf", ()), self._targets[ref]]

    def _domain(self, schema: Json, path: Path, depth: int) -> Domain:
        if not isinstance(schema, dict) or depth > _DEEPEST:
            return domains.NOTHING if schema is False else ANY
        key = id(schema), path
        if key not in self._domains:
            # A schema that refers to itself meets this in place of its own answer.
            self._domains[key] = ANY
            parts = [self._domain(part, path, depth + 1) for part in self._conjuncts(schema)]
            for options in filter(None, (schema.get("anyOf"), schema.get("oneOf"))):
                parts.append(reduce(or_, (self._domain(option, path, depth + 1) for option in options)))
            self._domains[key] = reduce(and_, parts, self._inside(schema, path, depth) if path else _own(schema))
        return self._domains[key]

    def _inside(self, schema: JsonObject, path: Path, depth: int) -> Domain:
        holder, types = "array" if path[0] == ITEM else "object", _own(schema).types
        if holder not in types:
            return ABSENT
        child = self._domain(_child(schema, path[0]), path[1:], depth + 1)
        return child if types == {holder} and path[0] in schema.get("required", ()) else child | ABSENT


def _child(schema: JsonObject, name: str) -> Json:
    if name == ITEM:
        return None if "prefixItems" in schema else schema.get("items")
    if name in schema.get("properties", ()):
        return schema["properties"][name]
    matching = (part for pattern, part in schema.get("patternProperties", {}).items() if patterns.search(pattern, name))
    return next(matching, schema.get("additionalProperties"))


def _own(schema: JsonObject) -> Domain:
    stated = schema.get("type", domains.TYPES)
    types = {stated} if isinstance(stated, str) else set(stated)
    parts = [Domain(frozenset("number" if name == "integer" else name for name in types), format=schema.get("format"))]
    if "integer" in types and "number" not in types:
        parts.append(Domain(step=Fraction(1)))
    if "multipleOf" in schema:
        parts.append(Domain(step=Fraction(schema["multipleOf"])))
    if "enum" in schema:
        parts.append(domains.one_of(schema["enum"]))
    if "const" in schema:
        parts.append(domains.one_of([schema["const"]]))
    for key in _BOUNDS.keys() & schema.keys():
        bound = Bound(Fraction(schema[key]), _BOUNDS[key])
        parts.append(Domain(low=bound) if key.endswith("inimum") else Domain(high=bound))
    return reduce(and_, parts)


class DataShape:
    """The fields of a request: those of its input, and those that its steps add."""

    def __init__(
        self,
        schema: JsonObject | None,
        additions: Iterable[JsonObject] = (),
        computed: Mapping[str, Expr] | None = None,
    ) -> None:
        self.schema = schema
        self.computed = computed or {}
        self.outputs: dict[Lookup, str] = {}
        """The types of the tables' outputs, where they are known."""
        self.input = Shape(schema or {})
        self._properties = resolve(self.input.root, schema).get("properties", {})
        self._additions = [Shape(addition) for addition in additions]

    def outside(self, value: Outside) -> Domain:
        """Nothing is assumed about an attribute, or about the contents of a table."""
        if isinstance(value, Lookup):
            return domains.of_type(self.outputs[value]) if value in self.outputs else ANY
        if value.name.startswith("attributes."):
            return domains.of_type(*domains.SCALARS, "null")
        if value.subject == "total":
            return domains.related(">=", Fraction(0))
        return domains.of_type("array") if value.name == "roles" else domains.of_type("string", "null")

    def sources(self, path: Path) -> list[Shape]:
        """The schemas that say what the field holds: the input's if it has the property, else all that name it."""
        if not path or path[0] in self._properties:
            return [self.input]
        return [shape for shape in (self.input, *self._additions) if path[0] in shape.names_at(())] or [self.input]

    def declares(self, path: Path) -> bool:
        return any(shape.declares(path) for shape in (self.input, *self._additions))

    def domain(self, path: Path) -> Domain:
        sources = self.sources(path)
        found = reduce(or_, (shape.domain(path) for shape in sources))
        return found if sources == [self.input] else found | ABSENT

    def schemas_at(self, path: Path) -> list[JsonObject]:
        return [schema for shape in self.sources(path) for schema in shape.schemas_at(path)]

    def names_at(self, path: Path) -> set[str]:
        return {name for shape in (self.input, *self._additions) for name in shape.names_at(path)}
