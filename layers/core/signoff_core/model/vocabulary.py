"""The keywords that a new schema may use. Each is enforced, or is an annotation that promises nothing."""

from collections.abc import Iterator
from difflib import get_close_matches

from signoff_core.model import formats
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import msg

_ONE_SCHEMA = (
    *("additionalProperties", "contains", "contentSchema", "else", "if", "items", "not", "propertyNames", "then"),
    *("unevaluatedItems", "unevaluatedProperties"),
)
_SCHEMA_LISTS = ("allOf", "anyOf", "oneOf", "prefixItems")
NAMED_SCHEMAS = ("$defs", "definitions", "dependencies", "dependentSchemas", "patternProperties", "properties")
_ASSERTIONS = (
    *("$ref", "type", "enum", "const", "format", "multipleOf", "pattern", "required", "dependentRequired"),
    *("maximum", "minimum", "exclusiveMaximum", "exclusiveMinimum", "maxLength", "minLength", "uniqueItems"),
    *("maxItems", "minItems", "maxContains", "minContains", "maxProperties", "minProperties"),
)
_ANNOTATIONS = (
    *("$schema", "$id", "$anchor", "$dynamicAnchor", "$comment", "$vocabulary", "title", "description", "default"),
    *("examples", "deprecated", "readOnly", "writeOnly", "contentEncoding", "contentMediaType"),
)
_KEYWORDS = frozenset((*_ONE_SCHEMA, *_SCHEMA_LISTS, *NAMED_SCHEMAS, *_ASSERTIONS, *_ANNOTATIONS))
_FORMATS = sorted((*formats.EXAMPLES, *formats.DISPLAYED))


def check(schema: Json, root_place: str = "#") -> None:
    """Refuse a well-formed schema that states something which would be ignored."""
    for place, part in _parts(schema, root_place):
        for key in part:
            if key not in _KEYWORDS and not key.startswith("x-"):
                if close := get_close_matches(key[:100], _KEYWORDS, n=1, cutoff=0.85):
                    raise InvalidArgument(msg("vocabulary.misspelt", keyword=key[:100], place=place, meant=close[0]))
                raise InvalidArgument(msg("vocabulary.keyword", keyword=key[:100], place=place))
        name, default = part.get("format"), part.get("default")
        if name is not None and name not in _FORMATS:
            raise InvalidArgument(msg("vocabulary.format", name=name[:100], place=place, known=_FORMATS))
        if name in formats.EXAMPLES and isinstance(default, str) and not formats.accepts(name, default):
            example = formats.EXAMPLES[name].format(1)
            raise InvalidArgument(msg("vocabulary.default", name=name, place=place, example=example))


def _parts(schema: Json, place: str) -> Iterator[tuple[str, JsonObject]]:
    if not isinstance(schema, dict):
        return
    yield place[:300], schema
    for key, value in schema.items():
        if key in _ONE_SCHEMA:
            yield from _parts(value, f"{place}/{key}")
        elif key in _SCHEMA_LISTS or key in NAMED_SCHEMAS:
            for name, part in value.items() if isinstance(value, dict) else enumerate(value):
                yield from _parts(part, f"{place}/{key}/{name}")
