"""Archiving an instance.

One transaction swaps the state for a stub, and an effect then clears the rest from the table. So an instance is always
whole in one place, however many items it has and wherever the work is cut short.
"""

from collections.abc import Iterable

from msgspec import Struct

from signoff_core.engine.history import Entry
from signoff_core.engine.state import Header, State
from signoff_core.model.times import sortable
from signoff_core.ports.table import TRANSACTION_ITEMS, Contention
from signoff_core.process import summaries
from signoff_core.services.archive.repository import Place, participant_keys, participant_rows
from signoff_core.services.common.runner import repeatable
from signoff_core.services.insight import rollup
from signoff_core.services.instances import bundles, terms
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.bundles import Bundle
from signoff_core.services.instances.projections import lagging, search
from signoff_core.services.instances.repository import (
    BY_BUSINESS_KEY,
    DATA,
    HISTORY,
    OWN_ITEMS,
    RESTORED_UNTIL,
    RETAINED,
    STATES,
    STUBS,
    Stub,
)
from signoff_core.store.session import Session

_DELETES_PER_TRANSACTION = TRANSACTION_ITEMS - 1


class ClearArchived(Struct, frozen=True, tag="clear-archived", tag_field="kind"):
    instance_id: str


def retained_until(session: Session, state: State) -> int | None:
    """A restoration's date takes the place of the instance's own."""
    restored = RESTORED_UNTIL.get(session, state.header.id)
    return state.header.retain_until if restored is None else restored


def archive(session: Session, instance_id: str) -> None:
    """Write the blob, and queue the swap."""
    bundle = bundles.gather(session, instance_id)
    if bundle is None:
        return
    content = bundles.packed(bundle, participant_rows(session, bundle))
    # Were another job clearing this instance, what we read would be incomplete, and must not replace its blob.
    STATES.forget(session, instance_id)
    if STATES.get(session, instance_id) is None:
        raise Contention(f"Instance {instance_id} is being archived by another job")
    state = bundle.state
    rollup.count_early(session, state, bundle.stored_entries())
    bundles.store(session, instance_id, content)
    STUBS.create(session, stub_of(session, bundle), instance_id)
    STATES.delete(session, instance_id, guarded=True)
    DATA.delete(session, instance_id)
    if (until := retained_until(session, state)) is not None:
        RETAINED.delete(session, sortable(until), instance_id)
    # The relay may still be writing the rows of its last command, which have to be cleared too.
    settled = (state.ended_at or 0) + 2 * lagging.LATE_MS if session.runtime.defers_rows else 0
    session.dispatch(f"clear|{instance_id}|{session.now}", ClearArchived(instance_id), max(session.now, settled))


def stub_of(session: Session, bundle: Bundle) -> Stub:
    state, header = bundle.state, bundle.state.header
    outline = State(header, state.started_at, state.status, state.ended_at)
    summary = summaries.of(instances.process_of(session, state), bundle.data)
    return Stub(header.definition_id, header.starter, status=state.status, outline=outline, summary=summary)


def index_participants(session: Session, header: Header, entries: Iterable[Entry]) -> None:
    """Their own rows leave the table, so search needs others to find the instance by them."""
    places = participant_keys(header.id, entries)
    search.add(
        session, header, {terms.of_participant(str(ids[0])) for items, ids in places if items is not BY_BUSINESS_KEY}
    )


def clear(session: Session, effect: ClearArchived) -> None:
    """The participants' rows go first, since it is the history that says where they are."""
    instance_id = effect.instance_id
    if (stub := STUBS.get(session, instance_id)) and stub.outline:
        index_participants(session, stub.outline.header, HISTORY.span(instance_id).records(session, 20))
    doomed = list(participant_keys(instance_id, HISTORY.span(instance_id).records(session, 20)))
    doomed += [(OWN_ITEMS, (instance_id, sk)) for sk in OWN_ITEMS.span(instance_id).all_positions(session, page=20)]
    for start in range(0, len(doomed), _DELETES_PER_TRANSACTION):
        if not _delete(session, instance_id, doomed[start : start + _DELETES_PER_TRANSACTION]):
            return


@repeatable
def _delete(session: Session, instance_id: str, doomed: list[Place]) -> bool:
    """Return False, and delete nothing, once the instance is being restored."""
    stub = STUBS.get(session, instance_id)
    if stub is None or stub.restoring:
        return False
    STUBS.guard(session, instance_id)
    for items, ids in doomed:
        items.delete(session, *ids)
    return True
