"""Adding an immutable version, inside the caller's transaction."""

from collections.abc import Mapping
from typing import Any

from msgspec import UNSET, Struct, UnsetType
from msgspec.structs import replace

from signoff_core.checks import weakening
from signoff_core.model import exact
from signoff_core.model.errors import InvalidArgument, StateConflict
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import Message, msg
from signoff_core.model.problems import Problem
from signoff_core.model.specification import digest, read_specification
from signoff_core.model.times import DAY, MINUTE, to_datetime
from signoff_core.model.totals import LONGEST_WINDOW
from signoff_core.process.compiler import compile_process
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import catalog, changes, drafts, lookup
from signoff_core.services.definitions.effects import CountExisting, IndexExisting
from signoff_core.services.definitions.repository import DRAFTS, VERSION_SUMMARIES, VERSIONS, Definition, Version
from signoff_core.services.definitions.review import Review
from signoff_core.services.resources import control, library
from signoff_core.services.resources.control import Proposal
from signoff_core.services.resources.repository import SHARED_RULES
from signoff_core.store.ids import new_id, ordered_id
from signoff_core.store.session import Session
from signoff_core.wire.definitions import VersionSummary, Weakening

_KEPT_WARNINGS = 100


def refusal(problems: list[Problem]) -> InvalidArgument:
    first, more = problems[0], len(problems) - 1
    message = msg(
        "definition.problems" if more else "definition.problem", text=first.message, more=more, count=len(problems)
    )
    return InvalidArgument(message, problems=problems)


class Publication(Struct, frozen=True):
    """A version as it is about to be published."""

    name: str
    document: JsonObject
    carried_forms: dict[str, JsonObject]
    """Schemas that came with the draft. Those that the version uses become stored forms."""
    frozen_digest: str = ""


def add(
    call: Call, definition: Definition, stated: Publication, review: Review, reason: str, confirm: list[str] | UnsetType
) -> Version:
    """The definition is written with it, so that racing publishers cannot pass the limit together."""
    session, caller, name, document = call.session, call.caller, stated.name, stated.document
    if review.analysis is None:
        raise refusal(review.problems)
    if definition.versions >= (most := session.runtime.config.max_versions):
        raise StateConflict(msg("definition.too_many_versions", most=most), code="WORKFLOW_VERSION_LIMIT")
    weakened = _confirmed(call, definition, document, review, confirm)
    content = exact.to_json(replace(stated, frozen_digest=catalog.frozen_digest(review.frozen)))
    control.require_review(
        call, Proposal("definition", definition.id, "content", definition.latest_version, content, reason)
    )
    is_confirmed = confirm is not UNSET or not caller.is_program
    unconfirmed = [] if is_confirmed else [Problem.of("WEAKENS_CONTROL", why) for why in weakened.values()]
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
        warnings=(*unconfirmed, *review.warnings)[:_KEPT_WARNINGS],
        descendants=tuple(
            {called for child in review.children for called in (child.definition_id, *child.descendants)}
        ),
        depth=max((child.depth + 1 for child in review.children), default=0),
    )
    closes_draft = _holds_no_other_work(session, definition, stated)
    for form in review.frozen.forms.keys() & stated.carried_forms.keys():
        library.adopt(call, form, stated.carried_forms[form])
    _note_uses(session, definition, review)
    definition = _count_existing(session, definition, name, document)
    definition = _with_summary_fields(session, definition, document)
    definition = replace(definition, latest_version=name, versions=definition.versions + 1)
    if closes_draft:
        DRAFTS.delete(session, definition.id)
        definition = replace(definition, has_draft=False, form=drafts.input_form(document))
    VERSIONS.create(session, version, definition.id, name)
    VERSION_SUMMARIES.create(session, _summary(version, caller.user_id, reason), definition.id, definition.versions)
    changes.write(session, changes.by_caller(call, definition))
    detail: JsonObject = {"weakens": list(weakened), "confirmed": is_confirmed} if weakened else {}
    changes.log(call, "publish", definition, version=name, content_digest=version.digest, reason=reason, **detail)
    return version


def _confirmed(
    call: Call, definition: Definition, document: JsonObject, review: Review, confirm: list[str] | UnsetType
) -> dict[str, Message]:
    """Return the controls that the version weakens. A person, or a program that sends `confirm`, must name each."""
    # Deleting a definition and making another under its key replaces its controls just as a new version does.
    last = definition if definition.latest_version else lookup.last_deleted(call.session, definition.key)
    if last is None or last.latest_version is None:
        return {}
    old = catalog.load(call.session, last.id, last.latest_version).process
    weakened = weakening.weakened(old, compile_process(read_specification(document), review.frozen)[0])
    missing = [name for name in weakened if name not in (confirm or ())]
    if missing and not call.approved_change and (confirm is not UNSET or not call.caller.is_program):
        listed = [Weakening(name, **why.record()) for name, why in weakened.items()]
        raise StateConflict(msg("weakening.confirm", names=missing), weakens=listed, field="confirm")
    return weakened


def _holds_no_other_work(session: Session, definition: Definition, stated: Publication) -> bool:
    """A draft that somebody has drawn on stays open."""
    if not definition.has_draft:
        return True
    draft = drafts.working(session, definition)
    if draft == drafts.blank():
        return True
    return draft.forms == stated.carried_forms and digest(drafts.completed(draft.document)) == digest(stated.document)


def _note_uses(session: Session, definition: Definition, review: Review) -> None:
    """The writes are conditional, so a table, a total or a calendar cannot change unchecked while this publishes."""
    used: dict[str, Mapping[str, Any]] = {"table": review.tables, "total": review.totals, "calendar": review.calendars}
    for kind, records in used.items():
        for name, record in records.items():
            users = tuple(sorted({*record.definitions, definition.id}))
            SHARED_RULES[kind].items.save(session, replace(record, definitions=users), name)


def _count_existing(session: Session, definition: Definition, name: str, document: JsonObject) -> Definition:
    if definition.latest_version is None:
        return definition
    settings = read_specification(document).settings
    earlier = catalog.load(session, definition.id, definition.latest_version).process.specification.settings
    has_new_formulas = settings.computed != earlier.computed
    new_unique = set(settings.unique) - set(() if has_new_formulas else earlier.unique)
    new_totals = settings.totals.items() - ({} if has_new_formulas else earlier.totals).items()
    if new_unique or new_totals:
        # A value is taken for ever, but no total looks further back than its longest window.
        since = 0 if new_unique else session.now - (LONGEST_WINDOW + 1) * DAY
        totals = tuple(sorted(total for total, _ in new_totals))
        every = CountExisting(definition.id, name, ("running", "approved", "archived"), since, "", True, totals)
        session.dispatch(f"count|{definition.id}|{name}", every)
        # This second pass finds what commands that read the old version have written meanwhile.
        late = CountExisting(definition.id, name, ("running", "approved"), session.now)
        session.dispatch(f"count-late|{definition.id}|{name}", late, session.now + MINUTE)
        return replace(definition, counting=(*definition.counting, (every, session.now)))
    return definition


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
