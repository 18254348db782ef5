"""A published version's content."""

import hashlib
from typing import Annotated, Literal, TypeAlias

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType

from signoff_core.model import decoding, exact, limits
from signoff_core.model.drawing import normalise
from signoff_core.model.errors import InvalidArgument
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.times import DAY

Kind: TypeAlias = Literal["STRING", "NUMBER", "INTEGER", "BOOLEAN", "ARRAY", "OBJECT"]
Name: TypeAlias = Annotated[str, Meta(min_length=1, max_length=limits.ID_CHARACTERS)]

LONGEST_WAIT_MS = 100 * 365 * DAY
_DIGEST_DOMAIN = b"orbit.weave.spec.v1\0"


class Part(Struct, forbid_unknown_fields=True, frozen=True, omit_defaults=True):
    """An optional key may be left out, but may not be null."""


class ValueType(Part, frozen=True):
    kind: Kind
    schema: JsonObject | UnsetType = UNSET
    form: Name | UnsetType = UNSET
    collection: Name | UnsetType = UNSET

    def __post_init__(self) -> None:
        stated = [key for key in ("schema", "form", "collection") if getattr(self, key) is not UNSET]
        if len(stated) > 1:
            raise ValueError(msg("specification.several_types", keys=stated))
        if stated and self.kind != "OBJECT":
            raise ValueError(msg("specification.needs_object", key=stated[0]))


class Reference(Part, frozen=True):
    source: Literal["input", "data"]
    path: tuple[str, ...] = ()


class Output(Part, frozen=True):
    kind: Literal["REFERENCE"]
    reference: Reference


class Body(Part, frozen=True):
    graph: JsonObject | UnsetType = UNSET
    output_type: ValueType | UnsetType = UNSET
    output: Output | UnsetType = UNSET

    def __post_init__(self) -> None:
        if (self.output is UNSET) != (self.output_type is UNSET):
            raise ValueError(msg("specification.output_alone"))


class Policy(Part, frozen=True):
    name: Name
    when: str | JsonObject = "true"
    require: tuple[str, ...] = ()
    authority: str | JsonObject | UnsetType = UNSET
    """A condition on `$approver`, which some standing approval must meet."""

    def __post_init__(self) -> None:
        if not self.require and self.authority is UNSET:
            raise ValueError(msg("specification.empty_policy"))


class Validation(Part, frozen=True):
    check: str | JsonObject
    message: Annotated[str, Meta(min_length=1, max_length=512)]


class Separation(Part, frozen=True):
    exclude: tuple[str, ...] = ()
    distinct: tuple[tuple[str, ...], ...] = ()


class Settings(Part, frozen=True):
    timezone: Name | UnsetType = UNSET
    calendar: Name | UnsetType = UNSET
    """For the steps and timers that name none."""
    title_template: Annotated[str, Meta(min_length=1, max_length=512)] | UnsetType = UNSET
    """Text with `{field}`, `{field.path}` or `{$starter.id}` placeholders."""
    policies: tuple[Policy, ...] = ()
    material_fields: tuple[Name, ...] | UnsetType = UNSET
    """Left out, every field is material. An empty list makes none material."""
    separation: Separation = Separation()
    computed: Annotated[dict[Name, str], Meta(max_length=50)] = {}
    validations: Annotated[tuple[Validation, ...], Meta(max_length=50)] = ()
    unique: Annotated[tuple[Annotated[tuple[Name, ...], Meta(min_length=1)], ...], Meta(max_length=5)] = ()
    totals: Annotated[dict[Name, str], Meta(max_length=5)] = {}
    """What a request adds to each of these totals."""
    number_format: Annotated[str, Meta(min_length=1, max_length=64)] | UnsetType = UNSET
    summary_fields: Annotated[tuple[Name, ...], Meta(max_length=limits.SUMMARY_FIELDS)] = ()


class Specification(Part, frozen=True):
    schema_version: Literal[1]
    input_type: ValueType
    body: Body
    timeout_ms: Annotated[int, Meta(ge=1, le=LONGEST_WAIT_MS)] | UnsetType = UNSET
    failure_policy: Literal["REVIEW", "FAIL"] = "REVIEW"
    settings: Settings = Settings()


class FrozenForm(Struct, frozen=True):
    id: str
    version: int
    schema: JsonObject


class FrozenChild(Struct, frozen=True):
    definition_id: str
    version: str


class Frozen(Struct, frozen=True, omit_defaults=True):
    """What a specification's references meant when it was published."""

    forms: dict[str, FrozenForm] = {}
    """By the name that the specification uses."""
    children: dict[str, FrozenChild] = {}
    """By sub-process node id."""


def normalise_specification(document: Json) -> JsonObject:
    """The document as it is stored and digested: its graph as `{nodes, edges}`, and nothing added."""
    if not isinstance(document, dict):
        raise InvalidArgument(msg("specification.not_object"))
    body = document.get("body")
    if isinstance(body, dict) and "graph" in body:
        document = {**document, "body": {**body, "graph": normalise(body["graph"])}}
    if len(exact.canonical(document)) > limits.SPECIFICATION_BYTES:
        raise InvalidArgument(msg("specification.too_large", most=limits.SPECIFICATION_BYTES))
    return dict(document)


def read_specification(document: JsonObject) -> Specification:
    try:
        return exact.convert(exact.with_whole_numbers(document), Specification)
    except msgspec.ValidationError as error:
        raise InvalidArgument(
            msg("specification.invalid", text=str(error)[:500], cause=decoding.explain(error)[0])
        ) from None


def digest(document: JsonObject) -> str:
    return hashlib.sha256(_DIGEST_DOMAIN + exact.canonical(document)).hexdigest()
