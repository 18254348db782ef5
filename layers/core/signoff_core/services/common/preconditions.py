"""ETags and `If-Match`, which stop a change made from an old copy from overwriting newer work."""

import hashlib

from msgspec.structs import asdict

from signoff_core.model import exact
from signoff_core.model.errors import StateConflict
from signoff_core.model.messages import msg
from signoff_core.services.common.call import Call
from signoff_core.wire.common import Editable


def etag_of(resource: Editable) -> str:
    """Return the resource's own tag if it has one, else a hash of what the caller sees of it."""
    if resource.etag:
        return resource.etag
    content = {name: value for name, value in asdict(resource).items() if name not in resource.untagged}
    return f'"{hashlib.sha256(exact.dumps(content)).hexdigest()[:32]}"'


def require_match(call: Call, current: Editable | str) -> None:
    """Refuse the call if its `If-Match` does not name `current`, which is a resource or its tag.

    Call this inside the transaction, with what the transaction's conditional write is based on. A rival change then
    fails the commit, and the retry is refused here.
    """
    if (header := call.headers.get("if-match")) is None:
        return
    etag = current if isinstance(current, str) else etag_of(current)
    # A proxy that compresses a reply marks its tag as weak.
    stated = {tag.strip().removeprefix("W/").strip('"') for tag in header.split(",")}
    if stated.isdisjoint(("*", etag.strip('"'))):
        raise changed(etag)


def changed(etag: str) -> StateConflict:
    return StateConflict(msg("editing.changed"), etag=etag)
