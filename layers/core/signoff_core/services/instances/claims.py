"""Values that only one running or approved instance of a definition may have.

A claim is not released when its instance ends. It is checked against that instance when another one wants it.
"""

from msgspec.structs import replace

from signoff_core.engine import keys
from signoff_core.engine.keys import Claim
from signoff_core.services.common.runner import repeatable
from signoff_core.services.definitions import catalog
from signoff_core.services.definitions.effects import ClaimExisting
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.ids import ID_LENGTH
from signoff_core.services.instances.repository import BY_DEFINITION, CLAIMS, STUBS, claim_key
from signoff_core.store.session import Session

HOLDING = ("running", "approved")
_INSTANCES_PER_TRANSACTION = 15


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


@repeatable
def claim_existing(session: Session, effect: ClaimExisting) -> None:
    """Note the values of a few instances, and dispatch the rest. Running ones go first, since they may get approved."""
    unique = catalog.load(session, effect.definition_id, effect.version).process.specification.settings.unique
    span = BY_DEFINITION.span(effect.definition_id, effect.status).after(effect.after)
    positions, taken = span.positions(session, _INSTANCES_PER_TRANSACTION), set[Claim]()
    for instance in filter(None, (instances.load(session, position[-ID_LENGTH:]) for position in positions)):
        for claim in keys.claims(unique, instance.data) - taken:
            taken.add(claim)
            if holder_of(session, effect.definition_id, claim) is None:
                CLAIMS.save(session, instance.state.header.id, effect.definition_id, claim_key(claim))
    if positions or effect.status == "running":
        rest = replace(effect, after=positions[-1]) if positions else replace(effect, status="approved", after="")
        session.dispatch(f"claim|{rest.definition_id}|{rest.version}|{rest.status}|{rest.after}", rest)
