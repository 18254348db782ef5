"""A real SMTP server on loopback."""

import email
import email.policy
from contextlib import contextmanager

from aiosmtpd.controller import Controller

from tests.host.processes import free_port


class Mailbox(list):
    async def handle_DATA(self, _server, _session, envelope):  # noqa: N802
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def text_for(self, address, about):
        mails = (each for each in self if each["To"] == address and about in each["Subject"])
        return next((each.get_body(("plain",)).get_content() for each in mails), None)


@contextmanager
def smtp_server():
    server = Controller(mailbox := Mailbox(), "127.0.0.1", port := free_port())
    mailbox.url = f"smtp://127.0.0.1:{port}"
    server.start()
    try:
        yield mailbox
    finally:
        server.stop()
