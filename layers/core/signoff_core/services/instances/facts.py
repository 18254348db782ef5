"""The engine's facts, from the store."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import cached_property
from typing import TypeAlias

from signoff_core.engine import derived, keys
from signoff_core.engine.keys import Claim
from signoff_core.engine.run import Run
from signoff_core.engine.state import Reservation, State
from signoff_core.model.calendars import Calendar
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.people import User
from signoff_core.model.totals import TotalRule
from signoff_core.process.graph import Process
from signoff_core.process.tables.table import Table
from signoff_core.services.definitions import catalog, counting, grants, lookup
from signoff_core.services.definitions.repository import DEFINITIONS, Definition
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.instances import claims
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.repository import STUBS
from signoff_core.services.resources import binding, calendars, ledgers, tables
from signoff_core.services.resources.repository import TABLES, TOTALS
from signoff_core.store.codec import Damaged
from signoff_core.store.session import Session


class StoredFacts(DirectoryReader):
    def __init__(
        self, session: Session, definition_id: str, instance_id: str, reserved: Mapping[str, Reservation] | None = None
    ) -> None:
        """`reserved` is what the stored totals hold of this instance."""
        super().__init__(session)
        self._reserved = dict(reserved or {})
        self._definition_id = definition_id
        self._instance_id = instance_id
        self._users: dict[str, User] = {}

    @classmethod
    def for_start(cls, session: Session, definition: Definition, instance_id: str) -> "StoredFacts":
        facts = cls(session, definition.id, instance_id)
        facts.definition = definition
        return facts

    @cached_property
    def definition(self) -> Definition | None:
        return lookup.by_id(self._session, self._definition_id)

    def users(self, ids: Sequence[str]) -> dict[str, User]:
        """Staffing a step asks about the same people several times."""
        if len(ids) == 1 and (known := self._users.get(ids[0])):
            return {known.id: known}
        if unread := [user_id for user_id in ids if user_id not in self._users]:
            self._users |= super().users(unread)
        return {user_id: self._users[user_id] for user_id in ids if user_id in self._users}

    def managers(self) -> Sequence[str]:
        return grants.managers(self._session, self.definition) if self.definition else []

    def collection_schema(self, collection: str) -> JsonObject:
        return binding.schema_of(self._session, collection)

    def submitted(self) -> Json:
        return instances.load_input(self._session, self._instance_id)

    def table_version(self, name: str, at: int) -> int:
        head = TABLES.find(self._session, name)
        # An instance that has migrated may be older than the table.
        return head.version_at(at) or min(head.schedule)[1]

    def table(self, name: str, version: int) -> Table:
        return tables.load(self._session, name, version)

    def calendar(self, name: str) -> Calendar:
        return calendars.load(self._session, name)

    def total_rule(self, name: str) -> TotalRule:
        return TOTALS.find(self._session, name).rule

    def total_of_others(self, name: str, by: tuple[str, ...], state: State) -> Fraction:
        return ledgers.sum_without(self._session, name, by, state.started_at, self._reserved.get(name))

    def newest(self, state: State) -> Process | None:
        latest = self.definition.latest_version if self.definition else None
        if latest is None or latest == state.header.version:
            return None
        return catalog.load(self._session, self._definition_id, latest).process

    def holder_of(self, claim: Claim, state: State) -> str | None:
        listed = claims.holders(self._session, self._definition_id, claim)
        return next((each for each in listed if each != state.header.id and self._still_holds(each, claim)), None)

    def require_counted(self, total: str | None = None) -> None:
        """Raise `NotYet` while earlier instances are being counted. Call this before claiming or reserving."""
        if self.definition:
            counting.require_ended(self.definition)
        if total:
            sharing = sorted(set(TOTALS.find(self._session, total).definitions) - {self._definition_id})
            self._session.prefetch(map(DEFINITIONS.key, sharing))
            for other_id in sharing:
                # A damaged definition stops only itself. The store has raised the alarm.
                with suppress(Damaged):
                    if other := DEFINITIONS.get(self._session, other_id):
                        counting.require_ended(other, total)

    def _still_holds(self, holder: str, claim: Claim) -> bool:
        session, instance = self._session, instances.load(self._session, holder)
        if instance is None:
            stub = STUBS.get(session, holder)
            return stub is not None and stub.status in claims.HOLDING
        state, readings = instance.state, [instance.data]
        facts = StoredFacts(session, self._definition_id, holder, state.totals)
        run = Run(instances.process_of(session, state), instance, session.now, facts)
        if newest := derived.as_newest(run, instance.data):
            readings.append(newest.instance.data)
        return state.status in claims.HOLDING and any(claim in keys.claims([claim.fields], data) for data in readings)


StoredRun: TypeAlias = Run[StoredFacts]
"""A run whose result can be stored."""


class CountingFacts(StoredFacts):
    """For the counting of earlier instances, which cannot wait for itself."""

    def require_counted(self, total: str | None = None) -> None:
        pass


class TrialFacts(StoredFacts):
    """For trying out a specification, which is judged by its own rules alone."""

    def newest(self, state: State) -> None:
        return None
