"""Clients for tests, with no socket."""

import httpx

from signoff.client import Client
from signoff.host.transport import DirectTransport

URL = "http://signoff.test"


class Wire(DirectTransport):
    """Keeps what was sent, and can lose the reply to a call that was carried out."""

    def __init__(self, site):
        super().__init__(site.host)
        self.sent, self.losing = [], []

    def handle_request(self, request):
        self.sent.append(request)
        response = super().handle_request(request)
        if self.losing and request.method == "POST" and self.losing[0] in request.url.path:
            self.losing.pop(0)
            raise httpx.ReadTimeout("timed out")
        return response


def client_of(site, wire=None):
    return Client(URL, site.token, transport=wire or Wire(site))


def answering(respond):
    return Client(URL, "token", transport=httpx.MockTransport(respond))
