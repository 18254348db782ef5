"""An inspected payload is deleted once its inspection can no longer be applied."""

from msgspec import Struct

from signoff_core.services.packages.records import payload_key
from signoff_core.store.session import Session


class DiscardPayload(Struct, frozen=True, tag="discard-payload", tag_field="kind"):
    inspection_id: str


def discard_payload(session: Session, errand: DiscardPayload) -> None:
    session.runtime.blobs.delete(payload_key(session.namespace, errand.inspection_id))
