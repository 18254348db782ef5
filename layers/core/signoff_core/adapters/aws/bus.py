"""Public events on an EventBridge bus."""

from collections.abc import Callable, Sequence

from signoff_core.adapters.aws.delivery import Refused, send_in_batches
from signoff_core.adapters.aws.service import Service
from signoff_core.model import exact
from signoff_core.ports.messaging import BusEvent

SOURCE = "signoff"

_RETRYABLE = {"InternalFailure", "InternalException", "ThrottlingException"}


class EventBridgeBus:
    def __init__(self, service: Service, name: str, pause: Callable[[float], None]) -> None:
        self._service = service
        self._name = name
        self._pause = pause

    def publish(self, events: Sequence[BusEvent]) -> None:
        entries = [
            {
                "EventBusName": self._name,
                "Source": SOURCE,
                "DetailType": event.type,
                "Detail": exact.dumps(event.detail).decode(),
            }
            for event in events
        ]
        send_in_batches(entries, lambda entry: len("".join(entry.values()).encode()), self._send, self._pause)

    def _send(self, entries: list[dict[str, str]]) -> list[Refused[dict[str, str]]]:
        results = self._service.client.put_events(Entries=entries)["Entries"]
        return [
            Refused(entry, code, code in _RETRYABLE)
            for entry, result in zip(entries, results, strict=True)
            if (code := result.get("ErrorCode"))
        ]
