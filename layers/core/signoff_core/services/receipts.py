"""Exactly once: a command's receipt is written in the command's own transaction."""

import hashlib
from collections.abc import Callable
from decimal import Decimal
from typing import Generic, NamedTuple, TypeVar

import msgspec
from msgspec import Raw, Struct

from signoff_core.model import exact
from signoff_core.model.errors import IdempotencyConflict, SignoffError
from signoff_core.model.exact import Json
from signoff_core.model.messages import msg
from signoff_core.model.times import DAY
from signoff_core.services.call import Call, Idempotency
from signoff_core.store.retry import transact
from signoff_core.store.slots import Slot

T = TypeVar("T")

KEPT_MS = 90 * DAY


class Receipt(Struct, frozen=True, array_like=True):
    fingerprint: str
    request_id: str
    result: Raw


class Outcome(NamedTuple, Generic[T]):
    result: T
    replayed: bool


def fingerprint(command: Json) -> str:
    return hashlib.sha256(exact.canonical(command)).hexdigest()


def once(call: Call, operation: str, target: str, kind: type[T], work: Callable[[], T]) -> Outcome[T]:
    """Commit `work` with a receipt that holds its result, or give the result that the key already has.

    Check permissions before calling this: a receipt wins over whatever `work` refuses. Keep the result small and
    free of secrets. The work may run several times, so make ids and secrets outside it.
    """
    session, idempotency = call.session, call.idempotency
    if idempotency is None:
        return Outcome(transact(session, work), False)
    first_try = True

    def attempt() -> Outcome[T]:
        nonlocal first_try
        # Most commands are new, so the receipt is read only after a lost commit or before a refusal.
        retrying, first_try = not first_try, False
        if retrying and (found := earlier(call, operation, target, kind)):
            return found
        try:
            result = work()
        except SignoffError:
            session.reset()
            if found := earlier(call, operation, target, kind):
                return found
            raise
        receipt = Receipt(idempotency.fingerprint, call.request_id, Raw(exact.dumps(result)))
        session.create(_slot(call, idempotency, operation, target), receipt, expires=session.now + KEPT_MS)
        return Outcome(result, False)

    return transact(session, attempt, repeatable=True)


def earlier(call: Call, operation: str, target: str, kind: type[T]) -> Outcome[T] | None:
    """The result that the call's key already has."""
    if call.idempotency is None:
        return None
    receipt = call.session.get(_slot(call, call.idempotency, operation, target))
    if receipt is None:
        return None
    if receipt.fingerprint != call.idempotency.fingerprint:
        raise IdempotencyConflict(msg("http.key_reused"))
    result = msgspec.json.Decoder(kind, float_hook=Decimal).decode(receipt.result)
    # Our own request id means that a commit which reported a fault did land.
    return Outcome(result, receipt.request_id != call.request_id)


def _slot(call: Call, idempotency: Idempotency, operation: str, target: str) -> Slot[Receipt]:
    scope = exact.dumps([operation, target, call.caller.user_id, idempotency.key])
    return Slot(f"receipt|{hashlib.sha256(scope).hexdigest()}", "-", Receipt)
