"""The rows by which search finds an instance. They are only ever added: a reader checks each against the instance."""

from collections.abc import Iterable

from msgspec import Struct

from signoff_core.engine.run import Run
from signoff_core.engine.state import Header, State
from signoff_core.model.exact import Json
from signoff_core.ports.table import TRANSACTION_ITEMS
from signoff_core.services.common.runner import repeatable
from signoff_core.services.definitions import lookup
from signoff_core.services.definitions.repository import Definition
from signoff_core.services.instances import bundles, terms
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.facts import StoredRun
from signoff_core.services.instances.projections.base import Atomic, ProjectedRow
from signoff_core.services.instances.repository import SEARCH_ROWS
from signoff_core.store.session import Session

_ROWS_IN_A_COMMAND = 30


class IndexInstance(Struct, frozen=True, tag="index-instance", tag_field="kind"):
    """The instance has more search rows than its command had room for."""

    instance_id: str


class Search(Atomic):
    def __init__(self, before: Run) -> None:
        self._header, self._process, self._data = before.state.header, before.process, before.instance.data

    def write(self, session: Session, run: StoredRun, *, new: bool) -> None:
        header, data = run.state.header, run.instance.data
        if not new and header is self._header and data is self._data:
            return
        fields = _value_fields(run.facts.definition)
        added = terms.of_instance(header, run.process, data, fields)
        if not new:
            added -= terms.of_instance(self._header, self._process, self._data, fields)
        if len(added) <= _ROWS_IN_A_COMMAND and session.queued + len(added) <= TRANSACTION_ITEMS // 2:
            for term in sorted(added):
                row = ProjectedRow.of(SEARCH_ROWS, True, term, header.id, header.definition_id)
                if session.runtime.defers_rows and terms.may_lag(term):
                    session.outbox.rows.append(row)
                else:
                    row.put(session)
        elif added:
            session.dispatch(f"index|{header.id}|{run.state.seq}", IndexInstance(header.id))


def index_instance(session: Session, effect: IndexInstance) -> None:
    if bundle := bundles.anywhere(session, effect.instance_id):
        index(session, bundle.state, bundle.data)


def index(session: Session, state: State, data: Json) -> None:
    """Commit every search row of an instance."""
    header, process = state.header, instances.process_of(session, state)
    fields = _value_fields(lookup.by_id(session, header.definition_id))
    add(session, header, terms.of_instance(header, process, data, fields))


def add(session: Session, header: Header, added: Iterable[str]) -> None:
    """Commit the rows for these terms, in as many transactions as they need."""
    listed = sorted(added)
    for start in range(0, len(listed), TRANSACTION_ITEMS):
        repeatable(_queue)(session, header, listed[start : start + TRANSACTION_ITEMS])


def _queue(session: Session, header: Header, added: Iterable[str]) -> None:
    for term in sorted(added):
        SEARCH_ROWS.put(session, True, term, header.id, header.definition_id)


def _value_fields(definition: Definition | None) -> tuple[str, ...]:
    """A field that any version has in its summary can be searched for in the instances of all of them."""
    return definition.summary_fields if definition else ()
