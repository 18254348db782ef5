"""Values that only one running or approved instance of a definition may have.

A claim is not released when its instance ends. It is checked against that instance when another one wants it.
"""

from collections.abc import Iterable

from signoff_core.engine import keys
from signoff_core.engine.keys import Claim
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.repository import CLAIMS, STUBS, claim_key
from signoff_core.store.session import Session

HOLDING = ("running", "approved")


def holder_of(session: Session, definition_id: str, claim: Claim) -> str | None:
    holder = CLAIMS.get(session, definition_id, claim_key(claim))
    if holder is None:
        return None
    if instance := instances.load(session, holder):
        return (
            holder if instance.state.status in HOLDING and claim in keys.claims([claim.fields], instance.data) else None
        )
    stub = STUBS.get(session, holder)
    return holder if stub and stub.status in HOLDING else None


def note(session: Session, definition_id: str, instance_id: str, claims: Iterable[Claim]) -> None:
    """Queue the claims of an earlier instance, except those that another holds."""
    for claim in claims:
        if holder_of(session, definition_id, claim) is None:
            CLAIMS.save(session, instance_id, definition_id, claim_key(claim))
