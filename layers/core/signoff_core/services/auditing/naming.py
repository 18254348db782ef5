"""The present names of what audit entries refer to. Whatever no longer exists keeps the name in its entry."""

from collections.abc import Callable

from signoff_core.model import limits
from signoff_core.model.exact import Json
from signoff_core.services.auth.repository import CREDENTIALS
from signoff_core.services.common.repository import AuditEntry
from signoff_core.services.definitions import lookup
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.instances.repository import STATES, STUBS
from signoff_core.services.notifications.repository import all_webhooks
from signoff_core.store.session import Session

_PEOPLE = ("user", "user_id", "successor", "deputy", "manager", "leaders", "starter", "participant")
_DEFINITIONS = ("definition", "definitions", "source")
_DEPARTMENTS = ("department", "parent")


class Names:
    def __init__(self, session: Session) -> None:
        self._session, self._directory = session, DirectoryReader(session)

    def user(self, user_id: str | None) -> str | None:
        user = self._directory.user(user_id) if user_id else None
        return user.name if user else user_id

    def credential(self, credential_id: str | None) -> str | None:
        credential = CREDENTIALS.get(self._session, credential_id) if credential_id else None
        return credential.name if credential else None

    def resource(self, entry: AuditEntry) -> str | None:
        kind, _, name = (entry.resource or "").partition("/")
        finders: dict[str, Callable[[str], str | None]] = {
            "user": self.user,
            "credential": self.credential,
            "department": self._department,
            "definition": self._definition,
            "workflow": self._definition,
            "instance": self._instance,
            "delegation": lambda _: self.user(entry.detail.get("user")),
            "webhook": self._webhook,
        }
        recorded = next(filter(None, map(entry.detail.get, ("name", "key", "host"))), None)
        if kind in ("job", "inspection", "session", "session-settings"):
            return None
        return (finders[kind](name) if kind in finders else name) or recorded

    def within(self, field: str, value: Json) -> Json:
        """Return a value of an entry's detail with names in place of ids."""
        if isinstance(value, list):
            return [self.within(field, each) for each in value]
        if isinstance(value, dict) and field != "attributes":
            return {name: self.within(name, part) for name, part in value.items()}
        if not isinstance(value, str) or len(value) > limits.ID_CHARACTERS:
            return value
        if field == "subject" and (kind := value.partition(":")[0]) in ("user", "definition"):
            return f"{kind}:{self.within(kind, value.partition(':')[2])}"
        if field in _PEOPLE:
            return self.user(value)
        found = self._definition(value) if field in _DEFINITIONS else None
        return (self._department(value) if field in _DEPARTMENTS else found) or value

    def _department(self, department_id: str) -> str | None:
        department = self._directory.department(department_id)
        return department.name if department else None

    def _definition(self, definition_id: str) -> str | None:
        definition = lookup.by_id(self._session, definition_id)
        return definition.title if definition else None

    def _instance(self, instance_id: str) -> str | None:
        """Its number, since whoever reads the log need not be allowed to see its title."""
        stub = STUBS.get(self._session, instance_id)
        state = stub.outline if stub else STATES.get(self._session, instance_id)
        return state.header.number if state else None

    def _webhook(self, webhook_id: str) -> str | None:
        webhook = all_webhooks(self._session).get(webhook_id)
        return webhook.host if webhook else None
