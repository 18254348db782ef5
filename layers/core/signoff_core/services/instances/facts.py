"""The engine's facts, from the store."""

from collections.abc import Sequence

from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.people import User
from signoff_core.services.definitions import grants, lookup
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.instances import repository as instances
from signoff_core.services.resources import binding
from signoff_core.store.session import Session


class StoredFacts(DirectoryReader):
    def __init__(self, session: Session, definition_id: str, instance_id: str) -> None:
        super().__init__(session)
        self._definition_id = definition_id
        self._instance_id = instance_id
        self._users: dict[str, User] = {}

    def users(self, ids: Sequence[str]) -> dict[str, User]:
        """Staffing a step asks about the same people several times."""
        if unread := [user_id for user_id in ids if user_id not in self._users]:
            self._users |= super().users(unread)
        return {user_id: self._users[user_id] for user_id in ids if user_id in self._users}

    def managers(self) -> Sequence[str]:
        definition = lookup.by_id(self._session, self._definition_id)
        return grants.managers(self._session, definition) if definition else []

    def collection_schema(self, collection: str) -> JsonObject:
        return binding.schema_of(self._session, collection)

    def submitted(self) -> Json:
        return instances.load_input(self._session, self._instance_id)
