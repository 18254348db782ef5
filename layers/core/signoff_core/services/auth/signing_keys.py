"""A namespace's signing keys. The private key is an item of its own, which no list and no receipt holds."""

import secrets

from msgspec.structs import replace

from signoff_core.evidence import signing
from signoff_core.model.errors import Unavailable
from signoff_core.model.messages import msg
from signoff_core.model.times import to_datetime
from signoff_core.services.auth.repository import PRIVATE_KEY, PUBLIC_KEYS, PrivateKey
from signoff_core.services.common import audit, sealing
from signoff_core.services.common.call import Call
from signoff_core.services.common.pagination import as_stored, page_of_span
from signoff_core.services.common.runner import command, repeatable
from signoff_core.store.session import Session
from signoff_core.wire.common import Page, PageQuery
from signoff_core.wire.evidence import EvidenceKey

_PLACE = "evidence-key"


def ensure(session: Session) -> None:
    """Queue the first key, unless there is one."""
    if PRIVATE_KEY.get(session) is None:
        _add(session, 1)


def private_key(session: Session) -> bytes:
    secret = _current(session)
    return sealing.unseal(session, _PLACE, secret.sealed) if secret.sealed else secret.private_key


@repeatable
def seal_stored(session: Session) -> None:
    """Encrypt a key that an earlier release stored as it is."""
    if (secret := PRIVATE_KEY.get(session)) and not secret.sealed:
        _save(session, secret.number, secret.private_key)


def page(call: Call, query: PageQuery) -> Page[EvidenceKey]:
    return page_of_span(call.session, PUBLIC_KEYS.span(), query, as_stored)


@command("evidence-key.rotate")
def rotate(call: Call) -> EvidenceKey:
    """The old private key is overwritten. Its public key stays, for the files that it signed."""
    session = call.session
    number = _current(session).number
    if old := PUBLIC_KEYS.get(session, number):
        PUBLIC_KEYS.save(session, replace(old, retired_at=to_datetime(session.now)), number)
    key = _add(session, number + 1)
    audit.record(call, "evidence-key", "rotate", f"evidence-key/{key.fingerprint}")
    return key


def _current(session: Session) -> PrivateKey:
    secret = PRIVATE_KEY.get(session)
    if secret is None:
        raise Unavailable(msg("evidence.no_key"))
    return secret


def _add(session: Session, number: int) -> EvidenceKey:
    secret = secrets.token_bytes(32)
    signer = signing.signer(secret)
    key = EvidenceKey(signer.fingerprint, signer.algorithm, signer.public_key, to_datetime(session.now), None)
    _save(session, number, secret)
    PUBLIC_KEYS.create(session, key, number)
    return key


def _save(session: Session, number: int, secret: bytes) -> None:
    PRIVATE_KEY.save(session, PrivateKey(number, b"", sealing.seal(session, _PLACE, secret)))
