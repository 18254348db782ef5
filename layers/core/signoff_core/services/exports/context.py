"""What the rows of every sheet are made from: one instance, as the exporting person may see it."""

from collections.abc import Iterator
from datetime import datetime
from typing import NamedTuple, TypeAlias

from signoff_core.engine.events import AnyEvent
from signoff_core.engine.events.lifecycle import InstanceStarted
from signoff_core.engine.events.migration import InstanceMigrated
from signoff_core.model.times import to_datetime
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import catalog, lookup
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.instances.views import Opened

Cells: TypeAlias = dict[str, object]
"""A row, by heading."""
REQUEST_HEADINGS = ("Number", "Title", "Process", "Status")


class Happening(NamedTuple):
    event: AnyEvent
    at: datetime
    step: str
    """The title of the event's node, in the version on which it happened."""
    credential_id: str | None


class Context:
    def __init__(self, call: Call, opened: Opened) -> None:
        self.call, self.opened, self.state = call, opened, opened.instance.state

    def request_cells(self) -> Cells:
        header = self.state.header
        definition = lookup.by_id(self.call.session, header.definition_id)
        process = definition.title if definition else header.definition
        return dict(zip(REQUEST_HEADINGS, (header.number, header.title, process, self.state.status), strict=True))

    def name(self, user_id: str | None) -> str | None:
        user = DirectoryReader(self.call.session).user(user_id) if user_id else None
        return user.name if user else user_id

    def happenings(self) -> Iterator[Happening]:
        session, header, process = self.call.session, self.state.header, self.opened.seen.process
        for entry in self.opened.entries(session):
            for event in entry.events:
                if isinstance(event, InstanceStarted | InstanceMigrated):
                    version = event.header.version if isinstance(event, InstanceStarted) else event.version
                    process = catalog.load(session, header.definition_id, version).process
                node = process.nodes.get(event.node_id or "")
                yield Happening(event, to_datetime(entry.at), node.title if node else "", entry.credential_id)
