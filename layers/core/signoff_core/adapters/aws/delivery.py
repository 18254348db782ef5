"""What the adapters that hand something on have in common."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Generic, NamedTuple, TypeVar

from signoff_core.adapters.aws.errors import AWS_ERRORS, error_code
from signoff_core.adapters.aws.service import attempts
from signoff_core.ports.messaging import DeliveryFault

Entry = TypeVar("Entry")

_BATCH_ENTRIES = 10
# SQS allows 1 MiB and EventBridge "under 1 MB", counting a few bytes of its own for each entry.
_BATCH_BYTES = 990_000


class Refused(NamedTuple, Generic[Entry]):
    entry: Entry
    reason: str
    retryable: bool


@contextmanager
def delivering(*, harmless: str | None = None) -> Iterator[None]:
    """`harmless` is the error code which means that the work has already been done."""
    try:
        yield
    except AWS_ERRORS as error:
        if error_code(error) != harmless:
            raise DeliveryFault(str(error)) from error


def send_in_batches(
    entries: Sequence[Entry],
    size: Callable[[Entry], int],
    send: Callable[[list[Entry]], list[Refused[Entry]]],
    pause: Callable[[float], None],
) -> None:
    """Entries can fail one by one under HTTP 200. Only those are sent again, and none holds up the rest."""
    given_up: list[Refused[Entry]] = []
    for batch in _batches(entries, size):
        for _ in attempts(pause):
            with delivering():
                refused = send(batch)
            given_up += [each for each in refused if not each.retryable]
            if not (batch := [each.entry for each in refused if each.retryable]):
                break
        given_up += [each for each in refused if each.retryable]
    if given_up:
        raise DeliveryFault(f"{len(given_up)} of {len(entries)} entries were refused: {given_up[0].reason}")


def _batches(entries: Sequence[Entry], size: Callable[[Entry], int]) -> list[list[Entry]]:
    batches: list[list[Entry]] = []
    room = 0
    for entry in entries:
        needed = size(entry)
        if needed > _BATCH_BYTES:
            raise DeliveryFault(f"an entry holds at most {_BATCH_BYTES} bytes, not {needed}")
        if not batches or needed > room or len(batches[-1]) == _BATCH_ENTRIES:
            batches.append([])
            room = _BATCH_BYTES
        batches[-1].append(entry)
        room -= needed
    return batches
