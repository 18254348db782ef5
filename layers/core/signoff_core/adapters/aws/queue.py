"""The step queue and the outbound queue on SQS."""

import hashlib
from collections.abc import Callable, Sequence
from typing import Any

from signoff_core.adapters.aws.delivery import Refused, send_in_batches
from signoff_core.adapters.aws.service import Service
from signoff_core.ports.messaging import Outbound

Entry = dict[str, Any]


class _Sqs:
    def __init__(self, service: Service, url: str, pause: Callable[[float], None]) -> None:
        self._service = service
        self._url = url
        self._pause = pause

    def _send_all(self, entries: list[Entry]) -> None:
        send_in_batches(entries, lambda entry: len(entry["MessageBody"].encode()), self._send, self._pause)

    def _send(self, entries: list[Entry]) -> list[Refused[Entry]]:
        numbered = [{"Id": str(number), **entry} for number, entry in enumerate(entries)]
        reply = self._service.client.send_message_batch(QueueUrl=self._url, Entries=numbered)
        return [
            Refused(entries[int(failure["Id"])], failure["Code"], not failure["SenderFault"])
            for failure in reply.get("Failed", [])
        ]


class SqsQueue(_Sqs):
    def send(self, messages: Sequence[str], delay_seconds: int = 0) -> None:
        self._send_all([{"MessageBody": message, "DelaySeconds": delay_seconds} for message in messages])


class SqsOutboundQueue(_Sqs):
    """A FIFO queue hands out one message of a group at a time, so each receiver is a group."""

    def send(self, messages: Sequence[Outbound]) -> None:
        self._send_all(
            [
                {
                    "MessageBody": message,
                    "MessageGroupId": receiver,
                    "MessageDeduplicationId": hashlib.sha256(message.encode()).hexdigest(),
                }
                for receiver, message in messages
            ]
        )
