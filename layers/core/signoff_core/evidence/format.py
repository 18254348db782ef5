"""What an evidence file holds. Files are kept for ever: it may gain fields with defaults, and nothing else."""

from datetime import datetime
from typing import Literal

from msgspec import Struct
from msgspec.structs import replace

from signoff_core.engine.events import AnyEvent
from signoff_core.engine.events.lifecycle import AttachmentAdded, AttachmentRemoved, InstanceStarted
from signoff_core.engine.events.migration import InstanceMigrated
from signoff_core.engine.state import Instance, Status
from signoff_core.model.exact import Json, JsonObject
from signoff_core.model.times import to_datetime

FORMAT = "signoff-evidence/1"


class Summary(Struct, frozen=True):
    """What the history comes to."""

    id: str
    definition_id: str
    definition: str
    version: str
    title: str
    starter: str | None
    business_key: str | None
    parent_id: str | None
    children: list[str]
    status: Status
    started_at: datetime
    ended_at: datetime | None
    data: Json
    number: str = ""

    @classmethod
    def of(cls, request: Instance) -> "Summary":
        state, header = request.state, request.state.header
        return cls(
            id=header.id,
            definition_id=header.definition_id,
            definition=header.definition,
            version=header.version,
            title=header.title,
            starter=header.starter,
            business_key=header.business_key,
            parent_id=header.lineage.parent_id if header.lineage else None,
            children=state.children,
            status=state.status,
            started_at=to_datetime(state.started_at),
            ended_at=None if state.ended_at is None else to_datetime(state.ended_at),
            data=request.data,
            number=header.number,
        )


class Version(Struct, frozen=True):
    version: str
    content_digest: str
    published_by: str
    published_at: datetime
    specification: JsonObject
    frozen: JsonObject
    """The forms and sub-process versions that the specification's references meant."""


class Attachment(Struct, frozen=True, omit_defaults=True):
    id: str
    name: str
    size: int
    sha256: str
    field: str | None = None
    removed: bool = False


class Link(Struct, frozen=True):
    """One command's events. `seq` numbers the last of them."""

    seq: int
    at: datetime
    credential_id: str | None
    events: list[AnyEvent]
    hash: str = ""


class Signature(Struct, frozen=True, omit_defaults=True):
    algorithm: Literal["Ed25519"]
    public_key: str
    fingerprint: str
    value: str = ""
    over: Literal["file", "last-hash"] = "file"
    """In a very long file, the signed content has the last link's hash in place of the history."""


class Evidence(Struct, frozen=True, kw_only=True):
    format: str = FORMAT
    namespace_id: str
    exported_at: datetime
    exported_by: str | None
    request: Summary
    input: Json
    versions: list[Version]
    attachments: list[Attachment]
    people: dict[str, str]
    """Names by user id, as the directory had them at the export."""
    history: list[Link]
    signature: Signature


def versions_in(events: list[AnyEvent]) -> list[str]:
    """Each that the request ran on, in order of first use."""
    started = [event.header.version for event in events if isinstance(event, InstanceStarted)]
    return list(dict.fromkeys(started + [event.version for event in events if isinstance(event, InstanceMigrated)]))


def attachments_in(events: list[AnyEvent]) -> list[Attachment]:
    found: dict[str, Attachment] = {}
    for event in events:
        if isinstance(event, AttachmentAdded):
            found[event.attachment_id] = Attachment(
                event.attachment_id, event.name, event.size, event.sha256, event.field
            )
        elif isinstance(event, AttachmentRemoved) and event.attachment_id in found:
            found[event.attachment_id] = replace(found[event.attachment_id], removed=True)
    return list(found.values())
