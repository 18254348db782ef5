"""A live or archived instance's evidence."""

import gzip
from decimal import Decimal

import msgspec
from msgspec.structs import replace

from signoff_core.engine.events import AnyEvent
from signoff_core.engine.events.lifecycle import DataChanged
from signoff_core.engine.events.waits import WorkLeased
from signoff_core.engine.history import Entry
from signoff_core.engine.state import Instance
from signoff_core.evidence import page, signing
from signoff_core.evidence.format import Evidence, Link, Summary, Version, attachments_in, versions_in
from signoff_core.model import exact
from signoff_core.model.errors import PermissionDenied, Unprocessable
from signoff_core.model.exact import JsonObject
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.times import to_datetime
from signoff_core.services.archive import repository as bundles
from signoff_core.services.archive.repository import Bundle
from signoff_core.services.auth import signing_keys
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import catalog
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.instances import visibility
from signoff_core.services.instances.ids import missing
from signoff_core.store.session import Session

REPLY_BYTES = 4 * 1024 * 1024
"""In base64, this still fits in a Lambda reply."""


def signed_file(call: Call, instance_id: str) -> bytes:
    compact = exact.dumps(_sealed(call, instance_id))
    readable = msgspec.json.format(compact, indent=1) if len(compact) <= REPLY_BYTES else compact
    return readable if len(readable) <= REPLY_BYTES else compact


def printable_page(call: Call, instance_id: str) -> bytes:
    evidence = msgspec.json.Decoder(Evidence, float_hook=Decimal).decode(exact.dumps(_sealed(call, instance_id)))
    return page.render(evidence)


def fitted(call: Call, content: bytes) -> tuple[bytes, dict[str, str]]:
    """The body and headers of a reply. Only what would not fit otherwise is compressed."""
    if len(content) <= REPLY_BYTES:
        return content, {}
    if "gzip" not in call.headers.get("accept-encoding", "").lower():
        advice = msg("evidence.compress")
    elif len(packed := gzip.compress(content, compresslevel=6, mtime=0)) > REPLY_BYTES:
        advice = msg("evidence.read_pages")
    else:
        return packed, {"Content-Encoding": "gzip"}
    message = msg("evidence.too_large", most=REPLY_BYTES, advice=advice)
    raise Unprocessable(message, code="EVIDENCE_TOO_LARGE")


def _sealed(call: Call, instance_id: str) -> JsonObject:
    session, bundle = call.session, _visible(call, instance_id)
    events = [event for entry in bundle.entries for event in entry.events]
    users = DirectoryReader(session).users(sorted({user for event in events for user in page.people_in(event)}))
    private_key = signing_keys.private_key(session)
    evidence = Evidence(
        namespace_id=session.namespace,
        exported_at=to_datetime(session.now),
        exported_by=call.caller.user_id,
        request=Summary.of(Instance(bundle.state, bundle.data)),
        input=bundle.input,
        versions=[_version(session, bundle.state.header.definition_id, name) for name in versions_in(events)],
        attachments=attachments_in(events),
        people={user.id: user.name for user in users.values()},
        history=[_link(entry) for entry in bundle.entries],
        signature=signing.signer(private_key),
    )
    return signing.seal(evidence, private_key)


def _visible(call: Call, instance_id: str) -> Bundle:
    bundle = bundles.anywhere(call.session, instance_id)
    seen = bundle and visibility.of(call, bundle.state, history=bundle.entries)
    if not bundle or not seen:
        raise missing("request", instance_id)
    changes = (event.values for entry in bundle.entries for event in entry.events if isinstance(event, DataChanged))
    if any(seen.filtered(values) != values for values in (bundle.input, *changes)):
        raise PermissionDenied(msg("evidence.hidden_fields", permission=Permission.INSTANCES_READ))
    return bundle


def _version(session: Session, definition_id: str, name: str) -> Version:
    stored = catalog.read(session, definition_id, name)
    published_at, frozen = to_datetime(stored.published_at), exact.to_json(stored.frozen)
    return Version(name, stored.digest, stored.published_by, published_at, stored.document, frozen)


def _link(entry: Entry) -> Link:
    # A lease token would let the reader answer for the worker.
    events: list[AnyEvent] = [replace(e, lease="") if isinstance(e, WorkLeased) else e for e in entry.events]
    return Link(entry.seq, to_datetime(entry.at), entry.credential_id, events)
