"""Which resources are reviewed. Every write to one asks here first, so no route can pass a review by."""

import hashlib

from msgspec import Struct

from signoff_core.model import exact
from signoff_core.model.errors import StateConflict
from signoff_core.model.exact import Json
from signoff_core.model.messages import msg
from signoff_core.services.common.call import Call
from signoff_core.services.resources.repository import REVIEW_PROCESSES, REVIEWS, SHARED_RULES
from signoff_core.store.session import Session
from signoff_core.wire.reviews import ChangeAction, ReviewedKind


class Proposal(Struct, frozen=True):
    """A change that has passed its checks."""

    kind: ReviewedKind
    ref: str
    """A definition's id, or another resource's name."""
    action: ChangeAction
    base: Json
    """What stands now, or its version. The change is made only while that still stands."""
    content: Json
    reason: str = ""

    @property
    def digest(self) -> str:
        named = [self.kind, self.ref, self.action, self.base, self.content]
        return "sha256:" + hashlib.sha256(exact.canonical(named)).hexdigest()


class NeedsReview(StateConflict):
    def __init__(self, proposal: Proposal, process_id: str) -> None:
        super().__init__(msg("review.needed"))
        self.proposal, self.process_id = proposal, process_id


def process_of(session: Session, kind: ReviewedKind, ref: str) -> str | None:
    """Return the id of the review process.

    With none of its own, a review process reviews itself, and anything else follows a process that reads it.
    """
    if named := REVIEWS.get(session, kind, ref):
        return named.process_id
    if kind == "definition":
        return ref if REVIEW_PROCESSES.get(session, ref) else None
    stored = SHARED_RULES[kind].get(session, ref)
    reviews = (process_of(session, "definition", each) for each in (stored.definitions if stored else ()))
    return next(filter(None, reviews), None)


def require_review(call: Call, proposal: Proposal) -> None:
    """Raise `NeedsReview`, unless the resource has no review or the call is carrying out this very change."""
    process_id = process_of(call.session, proposal.kind, proposal.ref)
    if call.approved_change and call.approved_change != proposal.digest:
        raise StateConflict(msg("review.outdated"))
    if process_id and not call.approved_change:
        raise NeedsReview(proposal, process_id)
