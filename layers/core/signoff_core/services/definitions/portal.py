"""What the caller may start, and what starting it asks of them. It needs no definition permission."""

from itertools import groupby
from typing import Literal

from msgspec.structs import asdict

from signoff_core.model.people import Permission
from signoff_core.process import shown_schemas
from signoff_core.process.rules import Strategy
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import catalog, lookup
from signoff_core.services.definitions.grants import allows
from signoff_core.services.definitions.repository import CATEGORIES, Definition
from signoff_core.services.resources.binding import schema_of
from signoff_core.wire.definitions import Startable, StartableGroup, StartableGroups, StarterChoice, StartForm
from signoff_core.wire.grants import Right


def groups(call: Call) -> StartableGroups:
    """In the categories' order, with the definitions that have none last."""
    _require_starting(call)
    found = [definition for definition in lookup.live(call.session) if _can_start(call, definition)]
    names = {definition.category for definition in found if definition.category}
    known = {category.name: category for category in CATEGORIES.items.get_many(call.session, names)}

    def place(definition: Definition) -> tuple[bool, int, str | None, str | None]:
        category = known.get(definition.category or "")
        return (False, category.order, category.title, category.name) if category else (True, 0, None, None)

    found.sort(key=lambda definition: (place(definition), definition.title.casefold()))
    return StartableGroups(
        [StartableGroup(name, title, list(map(_entry, group))) for (_, _, title, name), group in groupby(found, place)]
    )


def startable(call: Call, ref: str) -> Definition:
    _require_starting(call)
    definition = lookup.find(call.session, ref)
    if not _can_start(call, definition):
        raise lookup.missing(ref)
    return definition


def form(call: Call, ref: str) -> StartForm:
    definition = startable(call, ref)
    entry = _entry(definition)
    process = catalog.load(call.session, definition.id, entry.version).process
    input_type = process.specification.input_type
    collection = input_type.collection or None
    choices = [
        StarterChoice(node.id, node.title)
        for node in process.nodes.values()
        if (step := node.voting)
        and any(rule and rule.strategy is Strategy.STARTER_CHOICE for rule in (*step.rules, step.fallback_rule))
    ]
    schema = schema_of(call.session, collection) if collection else process.schema
    schema = shown_schemas.with_computed(schema, process.computed) if schema else None
    return StartForm(
        **asdict(entry),
        kind=input_type.kind,
        schema=schema,
        collection=collection,
        starter_choices=choices,
        templated_title=bool(process.specification.settings.title_template),
    )


def _require_starting(call: Call) -> None:
    if call.caller.user is None:
        call.caller.require(Permission.INSTANCES_START)


def _can_start(call: Call, definition: Definition) -> bool:
    ready = definition.latest_version is not None and not definition.disabled
    return ready and (call.caller.user is None or allows(call, definition, Right.START))


def _entry(definition: Definition) -> Startable:
    version = definition.latest_version or ""
    return Startable(definition.id, definition.key, definition.title, definition.description, version)


def rights(call: Call) -> list[Literal["design", "manage"]]:
    """Return the rights that the caller has on at least one definition."""
    definitions = list(lookup.live(call.session)) if call.caller.user else []
    names: dict[Right, Literal["design", "manage"]] = {Right.DESIGN: "design", Right.MANAGE: "manage"}
    return [name for right, name in names.items() if any(allows(call, each, right) for each in definitions)]
