"""The command runner. It commits a command as one transaction, retries lost races, and keeps the receipt."""

import hashlib
import inspect
import random
import time
from collections.abc import Callable
from functools import partial, wraps
from typing import Any, Concatenate, Generic, NamedTuple, ParamSpec, TypeVar, get_type_hints

from msgspec import Raw, Struct
from msgspec.structs import replace

from signoff_core import telemetry
from signoff_core.model import exact
from signoff_core.model.errors import IdempotencyConflict, SignoffError, Unavailable
from signoff_core.model.exact import Json
from signoff_core.model.messages import msg
from signoff_core.model.times import DAY
from signoff_core.ports import deadline
from signoff_core.ports.table import Contention, StoreFault, StoreFull, StoreLost
from signoff_core.services.common import waiting
from signoff_core.services.common.call import Call, Idempotency, Ticket
from signoff_core.services.common.repository import RECEIPTS, Receipt
from signoff_core.store import codec
from signoff_core.store.session import Session

T = TypeVar("T")
P = ParamSpec("P")

RECEIPT_KEPT_MS = 90 * DAY
_PATIENCE_SECONDS = 25
_FIRST_PAUSE = 0.01
_LONGEST_PAUSE = 1.0


class Outcome(NamedTuple, Generic[T]):
    result: T
    replayed: bool


class Prerequisite(Exception):
    """Raised by a command that needs other work committed first. The runner commits it and starts the command again."""

    def __init__(self, work: Callable[[], object]) -> None:
        self.work = work


class StoredResult(Struct, Generic[T], frozen=True):
    """How a receipt holds a command's result."""

    read: Callable[[Session, Raw], T]
    write: Callable[[T], object] = lambda result: result
    find: Callable[[Session, str, str], Receipt | None] | None = None
    """For a command that may take its ticket. Given its target and the receipt's id, this finds the receipt again."""


class Operation(Struct, Generic[T], frozen=True):
    """A command as its receipt knows it. Receipts are found by name and target, so neither may change."""

    name: str
    target: str
    stored: StoredResult[T]

    def earlier(self, call: Call) -> Outcome[T] | None:
        """Return the result that the call's idempotency key already has."""
        if call.idempotency is None:
            return None
        receipt_id, find = self._receipt_id(call, call.idempotency), self.stored.find
        receipt = RECEIPTS.get(call.session, receipt_id) or (find and find(call.session, self.target, receipt_id))
        if not receipt:
            return None
        if receipt.fingerprint != call.idempotency.fingerprint:
            raise IdempotencyConflict(msg("http.key_reused"))
        # Our own request id means that a commit which reported a fault did land.
        return Outcome(self.stored.read(call.session, receipt.result), receipt.request_id != call.request_id)

    def run(self, call: Call, work: Callable[[Call], T]) -> Outcome[T]:
        """Commit `work` together with its receipt, or return the result that the key already has."""
        attempt: Callable[[int], Outcome[T]]
        if call.idempotency is None:
            attempt, repeatable = (lambda _: Outcome(work(call), False)), False
        else:
            attempt, repeatable = partial(self._attempt, call, call.idempotency, work), True
        return waiting.briefly(call.session, partial(_retry, call.session, attempt, repeatable=repeatable))

    def _attempt(self, call: Call, idempotency: Idempotency, work: Callable[[Call], T], failures: int) -> Outcome[T]:
        # Most commands are new, so the receipt is read only after a lost commit or before a refusal.
        if failures and (found := self.earlier(call)):
            return found
        session = call.session
        ticket = Ticket(self._receipt_id(call, idempotency), idempotency.fingerprint, call.request_id)
        try:
            result = work(replace(call, ticket=ticket))
        except SignoffError:
            session.reset()
            if found := self.earlier(call):
                return found
            raise
        if not ticket.is_taken:
            # If the key already has a receipt, creating it again is what makes this commit fail.
            receipt = Receipt(ticket.fingerprint, ticket.request_id, Raw(exact.dumps(self.stored.write(result))))
            RECEIPTS.create(session, receipt, ticket.receipt_id, expires=session.now + RECEIPT_KEPT_MS)
        return Outcome(result, False)

    def _receipt_id(self, call: Call, idempotency: Idempotency) -> str:
        return hashlib.sha256(exact.dumps([self.name, self.target, call.caller.user_id, idempotency.key])).hexdigest()


def command(
    name: str, target: str = "", stored: StoredResult[Any] | None = None
) -> Callable[[Callable[Concatenate[Call, P], T]], Callable[Concatenate[Call, P], Outcome[T]]]:
    """Make a function a command that happens exactly once. `name` and `target` may hold its `{parameters}`.

    The function may run several times, so make ids and secrets outside it. Check permissions outside it too, because
    a receipt wins over whatever it refuses. Its result is stored, so keep that small and free of secrets.
    """

    def decorate(work: Callable[Concatenate[Call, P], T]) -> Callable[Concatenate[Call, P], Outcome[T]]:
        parameters = list(inspect.signature(work).parameters)[1:]
        result = stored or stored_whole(get_type_hints(work)["return"])

        @wraps(work)
        def run(call: Call, /, *args: P.args, **kwargs: P.kwargs) -> Outcome[T]:
            values = dict(zip(parameters, args, strict=False)) | kwargs
            operation = Operation(name.format_map(values), target.format_map(values), result)
            return operation.run(call, lambda ticketed: work(ticketed, *args, **kwargs))

        return run

    return decorate


def repeatable(work: Callable[Concatenate[Session, P], T]) -> Callable[Concatenate[Session, P], T]:
    """Make a function one transaction with no receipt. It must itself notice when its work has already been done."""

    @wraps(work)
    def run(session: Session, /, *args: P.args, **kwargs: P.kwargs) -> T:
        return _retry(session, lambda _: work(session, *args, **kwargs), repeatable=True)

    return run


def stored_whole(kind: type[T]) -> StoredResult[T]:
    return StoredResult(lambda _, result: codec.from_json(result, kind, codec.format_of(kind)))


def fingerprint(document: Json) -> str:
    return hashlib.sha256(exact.canonical(document)).hexdigest()


def _retry(session: Session, attempt: Callable[[int], T], *, repeatable: bool) -> T:
    """Run `attempt` and commit what it queued. Only `repeatable` work is run again after a commit of unknown fate."""
    began, paused, failures = time.monotonic(), 0.0, 0
    patience = min(_PATIENCE_SECONDS, deadline.seconds_left())
    try:
        while True:
            committing, tried_at = False, time.monotonic()
            try:
                result = attempt(failures)
                committing = True
                session.commit()
                return result
            except Prerequisite as first:
                session.reset()
                _retry(session, lambda _, work=first.work: work(), repeatable=True)  # type: ignore[misc]
            except StoreFull as error:
                raise Unavailable(msg("store.full")) from error
            except (Contention, StoreFault) as error:
                is_unconfirmed = committing and isinstance(error, StoreFault)
                unsafe = (is_unconfirmed and not repeatable) or isinstance(error, StoreLost)
                pause = random.uniform(0, min(_LONGEST_PAUSE, _FIRST_PAUSE * 2**failures))
                now = time.monotonic()
                # The next attempt is taken to last as long as this one, which may have been a slow publish check.
                if unsafe or max(paused, now - began) + pause + (now - tried_at) > patience:
                    raise Unavailable(msg("store.unconfirmed")) from error
                session.runtime.pause(pause)
                paused, failures = paused + pause, failures + 1
                session.reset()
    finally:
        if failures:
            telemetry.measure("Conflicts", failures)
