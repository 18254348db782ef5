"""The step queue on SQS."""

from collections.abc import Callable, Sequence
from functools import partial

from signoff_core.adapters.aws.delivery import Refused, send_in_batches
from signoff_core.adapters.aws.service import Service


class SqsQueue:
    def __init__(self, service: Service, url: str, pause: Callable[[float], None]) -> None:
        self._service = service
        self._url = url
        self._pause = pause

    def send(self, messages: Sequence[str], delay_seconds: int = 0) -> None:
        send_in_batches(messages, lambda text: len(text.encode()), partial(self._send, delay_seconds), self._pause)

    def _send(self, delay_seconds: int, messages: list[str]) -> list[Refused[str]]:
        entries = [
            {"Id": str(number), "MessageBody": message, "DelaySeconds": delay_seconds}
            for number, message in enumerate(messages)
        ]
        reply = self._service.client.send_message_batch(QueueUrl=self._url, Entries=entries)
        return [
            Refused(messages[int(failure["Id"])], failure["Code"], not failure["SenderFault"])
            for failure in reply.get("Failed", [])
        ]
