"""Publishing, reading and retiring versions under /v1."""

from msgspec.structs import replace

from signoff_core.model.errors import NotFound, StateConflict
from signoff_core.model.messages import msg
from signoff_core.model.specification import digest, normalise_specification
from signoff_core.model.times import to_datetime
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import page_of_span
from signoff_core.services.common.runner import command
from signoff_core.services.definitions import access, catalog, changes, publishing, retirement, review
from signoff_core.services.definitions.repository import VERSION_SUMMARIES, Definition, Version
from signoff_core.services.resources import queues
from signoff_core.wire.common import Page, PageQuery
from signoff_core.wire.definitions import (
    PublishWorkflowVersionRequest,
    RetiredVersion,
    VersionSummary,
    WorkflowVersion,
    WorkflowVersionResult,
)


def publish(call: Call, ref: str, body: PublishWorkflowVersionRequest) -> WorkflowVersionResult:
    definition_id = access.designable(call, ref).id
    existed, replayed = _publish(call, definition_id, body)
    # A replay passes through here too, so an old receipt is no way round a narrower queue scope.
    version = usable(call, definition_id, body.version)
    return WorkflowVersionResult(_view(call, version), existed or replayed, list(version.warnings))


def get(call: Call, ref: str, name: str) -> WorkflowVersion:
    return _view(call, usable(call, access.readable(call, ref, deleted_too=True).id, name))


def retire(call: Call, ref: str, name: str, reason: str) -> RetiredVersion:
    first = access.changeable(call, ref)
    access.require_manage(call, first)
    version = usable(call, first.id, name)
    already, replayed = _retire(call, first.id, name, reason)
    retired_at = to_datetime(changes.current(call.session, first.id).retired[name])
    return RetiredVersion(_view(call, version), retired_at, already or replayed)


def page(call: Call, ref: str, query: PageQuery) -> Page[VersionSummary]:
    definition = access.readable(call, ref, deleted_too=True)
    span = VERSION_SUMMARIES.span(definition.id)
    return page_of_span(
        call.session,
        span,
        query,
        lambda each: replace(each, retired_at=retirement.retired_at(definition, each.version)),
    )


def usable(call: Call, definition_id: str, name: str) -> Version:
    """Return the version, if the caller may use each of its queues."""
    version = catalog.read(call.session, definition_id, name)
    if queues.unusable(call, version.analysis.queues):
        raise NotFound(msg("definition.version_queue", version=name))
    return version


def in_scope(call: Call, definition: Definition) -> Definition:
    """Refuse a definition whose latest version uses a queue outside the caller's scope."""
    if call.caller.queues is not None and definition.latest_version is not None:
        usable(call, definition.id, definition.latest_version)
    return definition


@command("workflow.version.retire", "{definition_id}/{name}")
def _retire(call: Call, definition_id: str, name: str, reason: str) -> bool:
    definition = changes.current(call.session, definition_id)
    access.require_manage(call, definition)
    return retirement.retire(call, definition, name, reason)


@command("workflow.version.publish", "{definition_id}")
def _publish(call: Call, definition_id: str, body: PublishWorkflowVersionRequest) -> bool:
    """Return whether the version was already there."""
    definition = access.designable(call, definition_id)
    document = normalise_specification(body.specification)
    earlier = catalog.stored_version(call.session, definition_id, body.version)
    if earlier and earlier.digest == digest(document):
        usable(call, definition_id, body.version)
        return True
    found = review.examine(call, document, definition, {})
    if found.problems:
        refusal = publishing.refusal(found.problems)
        only_queues = all(problem.code == review.UNKNOWN_QUEUE for problem in found.problems)
        raise NotFound(refusal.msg, **refusal.details) if only_queues else refusal
    if earlier:
        raise StateConflict(msg("definition.version_taken", version=body.version), field="version")
    stated = publishing.Publication(body.version, document, {})
    publishing.add(call, definition, stated, found, body.reason, body.confirm)
    return False


def _view(call: Call, version: Version) -> WorkflowVersion:
    return WorkflowVersion(
        id=version.id,
        namespace_id=call.session.namespace,
        definition_id=version.definition_id,
        version=version.version,
        specification=version.document,
        content_digest=version.digest,
        published_by=version.published_by,
        published_at=to_datetime(version.published_at),
        analysis=version.analysis,
    )
