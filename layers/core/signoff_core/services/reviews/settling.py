"""Making a change once its request has ended."""

from collections.abc import Iterator

from msgspec.structs import replace

from signoff_core.engine.state import State
from signoff_core.model import exact
from signoff_core.model.calendars import CalendarRule
from signoff_core.model.errors import SignoffError, StateConflict
from signoff_core.model.messages import Message, msg
from signoff_core.model.totals import TotalRule
from signoff_core.services.auth import credentials
from signoff_core.services.common import audit
from signoff_core.services.common.call import Call, Caller
from signoff_core.services.common.runner import repeatable
from signoff_core.services.definitions import changes, publishing, review, sharing, tables, totals
from signoff_core.services.definitions.publishing import Publication
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.instances import bundles
from signoff_core.services.instances.projections.review import SettleChange
from signoff_core.services.resources import calendars
from signoff_core.services.resources.control import Proposal
from signoff_core.services.reviews import naming
from signoff_core.services.reviews.repository import CHANGES, PROPOSALS, StoredChange
from signoff_core.store.ids import new_id
from signoff_core.store.session import Session
from signoff_core.wire.grants import Grant
from signoff_core.wire.reviews import ChangeState
from signoff_core.wire.tables import SaveTableRequest


def settle(session: Session, effect: SettleChange) -> None:
    try:
        _settle(session, effect.change_id, None)
    except SignoffError as error:
        if error.status >= 500:
            raise
        session.reset()
        _settle(session, effect.change_id, error.msg)


@repeatable
def _settle(session: Session, change_id: str, refusal: Message | None) -> None:
    """The change and the note that it was made are one transaction, so it is made once."""
    change, proposal = CHANGES.get(session, change_id), PROPOSALS.get(session, change_id)
    # The request may have been archived before this effect got through.
    instance = bundles.anywhere(session, change_id)
    if change is None or proposal is None or instance is None or change.state != "open":
        return
    state: ChangeState = "declined" if instance.state.status != "approved" else "refused" if refusal else "applied"
    author = change.author
    # Otherwise an administrator could propose with a program's credential, and approve as themselves.
    own = {author.user_id, author.token_owner or credentials.maker_of(session, author.credential_id)}
    approvers = sorted(set(_approvers(session, instance.state)) - own)
    if state == "applied":
        if not approvers:
            raise StateConflict(msg("review.not_approved_by_another"))
        # The request's route may rest on these, so whoever edited them could have chosen their reviewer.
        if any(instance.data.get(key) != value for key, value in change.request_input.items() if key != "reason"):
            raise StateConflict(msg("review.request_edited"))
        _make(_as_author(session, change), proposal)
    CHANGES.save(session, replace(change, state=state, refusal=refusal), change_id)
    detail = {"name": change.name, "digest": change.digest, "request": instance.state.header.number, "outcome": state}
    audit.record_automatic(
        session, proposal.kind, "settle", f"{proposal.kind}/{proposal.ref}", approvers=approvers, **detail
    )


def _approvers(session: Session, state: State) -> Iterator[str]:
    """Yield those whose own approval stands. A skipped vote, a timeout and an automatic step are nobody's."""
    for visit in state.visits:
        if visit.verdict == "approved":
            yield from (vote.user for vote in visit.votes if vote.approved and not vote.skip)


def _as_author(session: Session, change: StoredChange) -> Call:
    author = change.author
    user = DirectoryReader(session).user(author.user_id) if author.user_id else None
    caller = Caller(author.credential_id, user, frozenset(author.permissions), None, author.token_owner)
    return Call(session, caller, new_id(), approved_change=change.digest)


def _make(call: Call, proposal: Proposal) -> None:
    """Each of these works the proposal out again, and refuses if it is no longer the one that was approved."""
    ref, content = proposal.ref, proposal.content
    if proposal.action == "review":
        naming.write(call, proposal.kind, ref, content)
    elif proposal.action == "grants":
        sharing.write(call, changes.current(call.session, ref), exact.convert(content, tuple[Grant, ...]))
    elif proposal.kind == "table":
        tables.add(call, ref, exact.convert(content, SaveTableRequest))
    elif proposal.kind == "total":
        totals.add(call, ref, exact.convert(content, TotalRule))
    elif proposal.kind == "calendar":
        calendars.add(call, ref, exact.convert(content, CalendarRule))
    else:
        definition, stated = changes.current(call.session, ref), exact.convert(content, Publication)
        found = review.examine(call, stated.document, definition, stated.carried_forms)
        # Whoever approved it was shown what it weakens.
        publishing.add(call, definition, stated, found, proposal.reason, confirm=[])
