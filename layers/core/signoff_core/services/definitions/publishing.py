"""Adding an immutable version, inside the caller's transaction."""

from msgspec.structs import replace

from signoff_core.model.errors import InvalidArgument, StateConflict
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.problems import Problem
from signoff_core.model.specification import digest, read_specification
from signoff_core.model.times import MINUTE, to_datetime
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import catalog, changes, drafts
from signoff_core.services.definitions.effects import ClaimExisting, IndexExisting
from signoff_core.services.definitions.repository import DRAFTS, VERSION_SUMMARIES, VERSIONS, Definition, Version
from signoff_core.services.definitions.review import Review
from signoff_core.services.resources.repository import TABLES, TOTALS
from signoff_core.store.ids import new_id, ordered_id
from signoff_core.store.session import Session
from signoff_core.wire.definitions import VersionSummary

_KEPT_WARNINGS = 100


def refusal(problems: list[Problem]) -> InvalidArgument:
    first, more = problems[0], len(problems) - 1
    message = msg(
        "definition.problems" if more else "definition.problem", text=first.message, more=more, count=len(problems)
    )
    return InvalidArgument(message, problems=problems)


def add(
    call: Call, definition: Definition, name: str, document: JsonObject, review: Review, reason: str, closes_draft: bool
) -> Version:
    """The definition is written with it, so that racing publishers cannot pass the limit together."""
    session, caller = call.session, call.caller
    if review.analysis is None:
        raise refusal(review.problems)
    if definition.versions >= (most := session.runtime.config.max_versions):
        raise StateConflict(msg("definition.too_many_versions", most=most), code="WORKFLOW_VERSION_LIMIT")
    version = Version(
        id=new_id(),
        definition_id=definition.id,
        version=name,
        document=document,
        digest=digest(document),
        frozen=review.frozen,
        frozen_digest=catalog.frozen_digest(review.frozen),
        analysis=review.analysis,
        published_by=caller.credential_id or caller.person().id,
        published_at=session.now,
        warnings=tuple(review.warnings[:_KEPT_WARNINGS]),
        descendants=tuple(
            {called for child in review.children for called in (child.definition_id, *child.descendants)}
        ),
        depth=max((child.depth + 1 for child in review.children), default=0),
    )
    _note_uses(session, definition, review)
    _claim_existing(session, definition, name, document)
    definition = _with_summary_fields(session, definition, document)
    definition = replace(definition, latest_version=name, versions=definition.versions + 1)
    if closes_draft:
        DRAFTS.delete(session, definition.id)
        definition = replace(definition, has_draft=False, form=drafts.input_form(document))
    VERSIONS.create(session, version, definition.id, name)
    VERSION_SUMMARIES.create(session, _summary(version, caller.user_id, reason), definition.id, definition.versions)
    changes.write(session, changes.by_caller(call, definition))
    changes.log(call, "publish", definition, version=name, content_digest=version.digest, reason=reason)
    return version


def _note_uses(session: Session, definition: Definition, review: Review) -> None:
    """The writes are conditional, so a table or a total cannot change unchecked while this publishes."""
    for name, head in review.tables.items():
        TABLES.items.save(session, replace(head, definitions=tuple(sorted({*head.definitions, definition.id}))), name)
    for name, total in review.totals.items():
        TOTALS.items.save(session, replace(total, definitions=tuple(sorted({*total.definitions, definition.id}))), name)


def _claim_existing(session: Session, definition: Definition, name: str, document: JsonObject) -> None:
    if definition.latest_version and (unique := read_specification(document).settings.unique):
        earlier = catalog.load(session, definition.id, definition.latest_version).process.specification.settings.unique
        if not set(unique) <= set(earlier):
            session.dispatch(f"claim|{definition.id}|{name}", ClaimExisting(definition.id, name))


def _with_summary_fields(session: Session, definition: Definition, document: JsonObject) -> Definition:
    fields = tuple(dict.fromkeys((*definition.summary_fields, *read_specification(document).settings.summary_fields)))
    if definition.latest_version is None:
        return replace(definition, summary_fields=fields, indexed_fields=fields)
    if fields != definition.summary_fields:
        # By then, every command that read the old list has ended.
        job_id = ordered_id(session.now)
        session.dispatch(f"index|{job_id}", IndexExisting(definition.id, fields, job_id), session.now + MINUTE)
    return replace(definition, summary_fields=fields)


def _summary(version: Version, user_id: str | None, reason: str) -> VersionSummary:
    return VersionSummary(
        id=version.id,
        definition_id=version.definition_id,
        version=version.version,
        content_digest=version.digest,
        published_by=version.published_by,
        published_by_user=user_id,
        published_at=to_datetime(version.published_at),
        reason=reason,
        forms={name: form.version for name, form in version.frozen.forms.items()},
        subprocesses=version.frozen.children,
    )
