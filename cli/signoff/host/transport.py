"""Lets an httpx client call an installation with no socket between."""

import httpx

from signoff.host.gateway import joined
from signoff.host.installation import Installation


class DirectTransport(httpx.BaseTransport):
    def __init__(self, installation: Installation) -> None:
        self._installation = installation

    def handle_request(self, request: httpx.Request) -> httpx.Response:
        headers = joined(request.headers.multi_items(), ", ")
        reply = self._installation.request(request.method, request.url.raw_path.decode(), headers, request.read())
        return httpx.Response(reply.status, headers=reply.headers, content=reply.body)
