"""Values that only one running or approved instance of a definition may have.

A claim is not released when its instance ends. It is checked against that instance when another one wants it.
"""

from signoff_core.engine.keys import Claim
from signoff_core.engine.state import State
from signoff_core.services.instances.repository import CLAIMS, claim_key
from signoff_core.store.session import Session

HOLDING = ("running", "approved")
_MOST_HOLDERS = 100


def holders(session: Session, definition_id: str, claim: Claim) -> list[str]:
    """Return the instances that may have the values. There are several only if they had them before the rule came."""
    return (CLAIMS.get(session, definition_id, claim_key(claim)) or "").split()


def note(session: Session, state: State, claim: Claim) -> None:
    """Queue the claim of an earlier instance. One that is approved holds it for good, so no other need be listed."""
    header = state.header
    listed = holders(session, header.definition_id, claim)
    wanted = list(dict.fromkeys([*listed, header.id]))[:_MOST_HOLDERS] if state.running else [header.id]
    if wanted != listed:
        CLAIMS.save(session, " ".join(wanted), header.definition_id, claim_key(claim))
