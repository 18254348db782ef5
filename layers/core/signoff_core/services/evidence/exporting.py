"""A live or archived instance's evidence."""

from collections.abc import Callable
from itertools import chain
from tempfile import TemporaryFile
from typing import IO

import msgspec
from msgspec.structs import replace

from signoff_core.engine.events import AnyEvent
from signoff_core.engine.events.controls import TotalReserved
from signoff_core.engine.events.lifecycle import AttachmentAdded, AttachmentRemoved, DataChanged, InstanceStarted
from signoff_core.engine.events.migration import InstanceMigrated
from signoff_core.engine.events.tasks import TaskApproved, VotesKept
from signoff_core.engine.events.waits import WorkLeased
from signoff_core.engine.history import Entry
from signoff_core.engine.state import Instance, State
from signoff_core.engine.visits import Authority
from signoff_core.evidence import page, signing
from signoff_core.evidence.format import Evidence, Link, Summary, Version, attachments_in, versions_in
from signoff_core.model import exact
from signoff_core.model.errors import PermissionDenied
from signoff_core.model.messages import msg
from signoff_core.model.people import Permission
from signoff_core.model.times import to_datetime
from signoff_core.services.auth import signing_keys
from signoff_core.services.common.call import Call
from signoff_core.services.definitions import catalog
from signoff_core.services.directory.lookups import sees_private
from signoff_core.services.directory.reader import DirectoryReader
from signoff_core.services.instances import bundles, visibility
from signoff_core.services.instances import repository as instances
from signoff_core.services.instances.bundles import Bundle
from signoff_core.services.instances.ids import missing
from signoff_core.services.instances.queries import totals
from signoff_core.services.instances.visibility import Visibility
from signoff_core.services.resources import downloads
from signoff_core.store.session import Session

_INDENTED_BYTES = 1024 * 1024
_SUMMARISED = (InstanceStarted, InstanceMigrated, AttachmentAdded, AttachmentRemoved)


def export(call: Call, instance_id: str, *, as_page: bool) -> bytes | str:
    """Return the signed file or the printable page. If that is too large for a reply, return where to download it."""
    session, bundle = call.session, visible_bundle(call, instance_id)
    link = linker(call, bundle.state)
    with TemporaryFile() as file:
        evidence, last_hash = write_signed(session, bundle, call.caller.user_id, file, link)
        if as_page:
            file.truncate(file.seek(0))
            page.write(evidence, map(link, bundle.entries), last_hash, file)
        content = downloads.content_or_link(session, file, f"evidence-{instance_id}.{'html' if as_page else 'json'}")
    is_short_file = not as_page and isinstance(content, bytes) and len(content) <= _INDENTED_BYTES
    return msgspec.json.format(content, indent=1) if is_short_file else content


def write_signed(
    session: Session, bundle: Bundle, exported_by: str | None, file: IO[bytes], link: Callable[[Entry], Link]
) -> tuple[Evidence, str]:
    """Write the evidence file. Return its content without the history, and the history's last hash."""
    events, people = list[AnyEvent](), set[str]()
    for event in (event for entry in bundle.stored_entries() for event in entry.events):
        people.update(page.people_in(event))
        events += [event] if isinstance(event, _SUMMARISED) else []
    users = DirectoryReader(session).users(sorted(people))
    private_key = signing_keys.private_key(session)
    evidence = Evidence(
        namespace_id=session.namespace,
        exported_at=to_datetime(session.now),
        exported_by=exported_by,
        request=Summary.of(Instance(bundle.state, bundle.data)),
        input=bundle.input,
        versions=[_version(session, bundle.state.header.definition_id, name) for name in versions_in(events)],
        attachments=attachments_in(events),
        people={user.id: user.name for user in users.values()},
        history=[],
        signature=signing.signer(private_key),
    )
    return evidence, signing.write(evidence, map(link, bundle.entries), private_key, file)


def visible_bundle(call: Call, instance_id: str) -> Bundle:
    bundle = bundles.anywhere(call.session, instance_id)
    seen = bundle and visibility.of(call, bundle.state, history=bundle.stored_entries())
    if not bundle or not seen:
        raise missing("request", instance_id)
    if seen.nodes is not None:
        events = (event for entry in bundle.stored_entries() for event in entry.events)
        written = chain([bundle.input], (event.values for event in events if isinstance(event, DataChanged)))
        if any(seen.filtered(values) != values for values in written):
            raise PermissionDenied(msg("evidence.hidden_fields", permission=Permission.INSTANCES_READ))
    return bundle


def _version(session: Session, definition_id: str, name: str) -> Version:
    stored = catalog.read(session, definition_id, name)
    published_at, frozen = to_datetime(stored.published_at), exact.to_json(stored.frozen)
    return Version(name, stored.digest, stored.published_by, published_at, stored.document, frozen)


def linker(call: Call, state: State) -> Callable[[Entry], Link]:
    """Return what turns a history entry into a link, without what the caller may not see."""
    seen = Visibility(instances.process_of(call.session, state))

    def private(held: Authority) -> Authority:
        public = {name: value for name, value in held.facts.items() if not name.startswith("attributes.")}
        return held if sees_private(call.caller, held.user) else replace(held, facts=public)

    def shown(event: AnyEvent) -> AnyEvent:
        match event:
            case WorkLeased():
                # A lease token would let the reader answer for the worker.
                return replace(event, lease="")
            case TaskApproved(authority=Authority() as held):
                return replace(event, authority=private(held))
            case VotesKept():
                return replace(event, authorities=tuple(map(private, event.authorities)))
            case TotalReserved() if not totals.is_visible(call, state, seen, event.total):
                return replace(event, sum=None)
        return event

    return lambda entry: Link(entry.seq, to_datetime(entry.at), entry.credential_id, list(map(shown, entry.events)))
