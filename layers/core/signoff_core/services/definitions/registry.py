"""Creating, reading and listing definitions under /v1."""

from signoff_core.model.people import Permission
from signoff_core.model.times import to_datetime
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import page_of
from signoff_core.services.common.runner import command
from signoff_core.services.definitions import access, categories, changes
from signoff_core.services.definitions.repository import Definition
from signoff_core.wire.common import Page
from signoff_core.wire.definitions import (
    CreateWorkflowDefinitionRequest,
    DefinitionQuery,
    WorkflowDefinition,
    WorkflowDefinitionResult,
)


def create(call: Call, body: CreateWorkflowDefinitionRequest) -> WorkflowDefinitionResult:
    call.caller.require(Permission.DEFINITIONS_PUBLISH)
    return WorkflowDefinitionResult(*_create(call, body))


@command("workflow.definition.create")
def _create(call: Call, body: CreateWorkflowDefinitionRequest) -> WorkflowDefinition:
    category = categories.chosen(call.session, body.category or None)
    definition = changes.new(call, body.name, body.title or body.name, body.description, category)
    changes.log(call, "create", definition)
    return view(call, changes.write(call.session, definition))


def get(call: Call, ref: str) -> WorkflowDefinition:
    return view(call, access.readable(call, ref))


def page(call: Call, query: DefinitionQuery) -> Page[WorkflowDefinition]:
    found = matching(call, query.keyword, query.category)
    return page_of({definition.key: view(call, definition) for definition in found}, query)


def matching(call: Call, keyword: str, category: str) -> list[Definition]:
    """Those that the caller may read, in key order."""
    wanted = keyword.strip().casefold()
    return [
        definition
        for definition in access.all_readable(call)
        if category in ("", definition.category)
        and any(wanted in text.casefold() for text in (definition.key, definition.title, definition.description))
    ]


def view(call: Call, definition: Definition) -> WorkflowDefinition:
    return WorkflowDefinition(
        id=definition.id,
        namespace_id=call.session.namespace,
        name=definition.key,
        description=definition.description,
        revision=str(definition.versions + 1),
        created_at=to_datetime(definition.created_at),
        updated_at=to_datetime(definition.updated_at),
        title=definition.title,
        category=definition.category,
        latest_version=definition.latest_version,
        disabled=definition.disabled,
    )
