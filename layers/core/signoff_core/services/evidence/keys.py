"""A namespace's signing keys. The private key is an item of its own, which no list and no receipt holds."""

import secrets

from msgspec import Struct
from msgspec.structs import replace

from signoff_core.evidence import signing
from signoff_core.model.errors import Unavailable
from signoff_core.model.messages import msg
from signoff_core.model.times import to_datetime
from signoff_core.ports.table import Range
from signoff_core.services import audit
from signoff_core.services.call import Call
from signoff_core.services.receipts import once
from signoff_core.store import paging
from signoff_core.store.session import Session
from signoff_core.store.slots import Slot
from signoff_core.wire.common import Page, PageQuery
from signoff_core.wire.evidence import EvidenceKey, EvidenceKeyResult


class _Secret(Struct, frozen=True):
    number: int
    private_key: bytes


_SECRET = Slot("evidence-secret", "-", _Secret)
_PUBLIC = Range("evidence-keys", descending=True)


def ensure(session: Session) -> None:
    """Queue the first key, unless there is one."""
    if session.get(_SECRET) is None:
        _add(session, 1)


def private_key(session: Session) -> bytes:
    return _current(session).private_key


def page(call: Call, query: PageQuery) -> Page[EvidenceKey]:
    return Page(*paging.page(call.session, _PUBLIC, EvidenceKey, query.limit, query.cursor))


def rotate(call: Call) -> EvidenceKeyResult:
    """The old private key is overwritten. Its public key stays, for the files that it signed."""
    session = call.session

    def work() -> EvidenceKey:
        number = _current(session).number
        if old := session.get(_public_slot(number)):
            session.save(_public_slot(number), replace(old, retired_at=to_datetime(session.now)))
        key = _add(session, number + 1)
        audit.record(call, "evidence-key", "rotate", f"evidence-key/{key.fingerprint}")
        return key

    return EvidenceKeyResult(*once(call, "evidence-key.rotate", "", EvidenceKey, work))


def _current(session: Session) -> _Secret:
    secret = session.get(_SECRET)
    if secret is None:
        raise Unavailable(msg("evidence.no_key"))
    return secret


def _add(session: Session, number: int) -> EvidenceKey:
    secret = _Secret(number, secrets.token_bytes(32))
    signer = signing.signer(secret.private_key)
    key = EvidenceKey(signer.fingerprint, signer.algorithm, signer.public_key, to_datetime(session.now), None)
    session.save(_SECRET, secret)
    session.create(_public_slot(number), key)
    return key


def _public_slot(number: int) -> Slot[EvidenceKey]:
    return Slot(_PUBLIC.pk, f"{number:09}", EvidenceKey)
