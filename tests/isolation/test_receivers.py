"""A receiver that never answers holds one worker, and nothing else waits for it."""

import socket
import threading
from contextlib import suppress

import pytest

from signoff.host.delivery_worker import DeliveryWorker
from signoff_core.adapters.embedded import mail
from signoff_core.ports.messaging import DeliveryFault, Mail
from signoff_core.ports.runtime import Config
from signoff_core.services.common import backoff
from signoff_core.services.notifications import sender
from tests.host.processes import eventually
from tests.support.graphs import Graph
from tests.support.site import Site


def test_timers_and_other_receivers_go_on_while_a_webhook_and_the_mail_server_hang(tmp_path, monkeypatch):
    site = Site.open(tmp_path, Config(allow_private_webhooks=True, mail_from="signoff@example.com")).hire()
    released, hanging, heard = threading.Event(), [], []

    def hang(what):
        hanging.append(what)
        released.wait(60)

    def send(url, secret, event, allow_private):
        (hang if "silent" in url else heard.append)(url)
        return sender.Answer(200, None)

    monkeypatch.setattr(sender, "send", send)
    monkeypatch.setattr(site.runtime.mailer, "send", lambda _: hang("mail"))
    site.hire([{"id": "ann", "name": "Ann", "email": "ann@example.com"}], [])
    for name in ("silent", "prompt"):
        assert site.post("/v1/webhooks", {"url": f"http://127.0.0.1/{name}", "types": ["instance.started"]}).data
    site.publish(Graph().approval("A", "ann").line())
    other = site.neighbour().hire([{"id": "stu", "name": "Stu"}], [])
    other.publish(Graph().node("wait", "timer", delayMinutes=1).line())
    worker = DeliveryWorker(site.host)
    worker.start()
    try:
        for _ in range(50):
            site.start()
        timed = other.start()
        site.clock.advance(60_000)
        eventually(lambda: other.instance(timed)["status"] == "approved" and len(heard) == 50 and len(hanging) >= 2)
        assert sorted(hanging) == ["http://127.0.0.1/silent", "mail"]
    finally:
        released.set()
        worker.stop()


@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
def test_a_mail_server_that_drips_is_hung_up_on(monkeypatch, scheme):
    monkeypatch.setattr(mail, "EXCHANGE_SECONDS", 0.2)
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def drip():
            with suppress(OSError), listener.accept()[0] as connection:
                # The header of a long TLS record, which is also no line of SMTP.
                connection.sendall(b"\x16\x03\x03\x30\x00")
                while not threading.Event().wait(0.05):
                    connection.sendall(b"2")

        threading.Thread(target=drip, daemon=True).start()
        mailer = mail.SmtpMailer(f"{scheme}://127.0.0.1:{listener.getsockname()[1]}", "signoff@example.com")
        with pytest.raises(DeliveryFault):
            mailer.send(Mail("id", "ann@example.com", "Subject", "Text"))


def test_retries_do_not_come_together():
    waits = {backoff.retry_at(0, 2) for _ in range(50)}
    assert len(waits) > 25
    assert 48_000 <= min(waits) <= max(waits) <= 60_000
