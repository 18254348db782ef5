import socketserver
import threading

import pytest

from signoff_core.adapters.embedded.mail import SmtpMailer
from signoff_core.ports.messaging import DeliveryFault, Mail

MAIL = Mail("1", "ana@example.com", "To approve", "A request waits.")


class Conversation(socketserver.StreamRequestHandler):
    def handle(self):
        self.wfile.write(b"220 ready\r\n")
        for line in self.rfile:
            self.server.heard.append(line.decode().strip())
            if line.upper().startswith(b"DATA"):
                self.wfile.write(b"354 go on\r\n")
                self.server.heard += [each.decode().strip() for each in iter(self.rfile.readline, b".\r\n")]
            self.wfile.write(b"221 bye\r\n" if line.upper().startswith(b"QUIT") else b"250 ok\r\n")


@pytest.fixture
def server():
    with socketserver.TCPServer(("127.0.0.1", 0), Conversation) as server:
        server.heard = []
        threading.Thread(target=server.handle_request, daemon=True).start()
        yield server


def test_a_mail_reaches_the_server(server):
    SmtpMailer(f"smtp://127.0.0.1:{server.server_address[1]}", "signoff@example.com").send(MAIL)
    assert {"rcpt TO:<ana@example.com>", "Subject: To approve", "A request waits."} <= set(server.heard)


def test_nothing_is_sent_in_the_clear_when_tls_was_asked_for(server):
    mailer = SmtpMailer(f"smtp+starttls://me:secret@127.0.0.1:{server.server_address[1]}", "signoff@example.com")
    with pytest.raises(DeliveryFault, match="STARTTLS"):
        mailer.send(MAIL)
    assert [line.split()[0].upper() for line in server.heard] == ["EHLO", "QUIT"]


def test_international_domains_go_out_in_idna(server):
    mailer = SmtpMailer(f"smtp://127.0.0.1:{server.server_address[1]}", "审批 <signoff@例子.中国>")
    mailer.send(Mail("1", "a@straße.de", "To approve", "A request waits."))
    assert {"mail FROM:<signoff@xn--fsqu00a.xn--fiqs8s>", "rcpt TO:<a@xn--strae-oqa.de>"} <= set(server.heard)


@pytest.mark.parametrize("address", ["张伟@example.com", "a@mün chen.de", "a@ü..de"])
def test_an_address_that_has_no_ascii_form_is_a_delivery_fault(server, address):
    with pytest.raises(DeliveryFault, match=address):
        SmtpMailer(f"smtp://127.0.0.1:{server.server_address[1]}", "a@example.com").send(Mail("1", address, "", ""))
