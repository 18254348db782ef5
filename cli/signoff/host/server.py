"""`signoff serve`: an installation on a loopback port."""

import gc
import os
import socket
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec
import uvicorn

from signoff.host.asgi import Application
from signoff.host.clock_route import MovedClock, move_clock
from signoff.host.console import Console, console_folder
from signoff.host.data_directory import admin_token, sole_host
from signoff.host.delivery_worker import DeliveryWorker
from signoff.host.errors import HostError
from signoff.host.gateway import Reply, json_reply
from signoff.host.installation import Installation
from signoff.host.protocol import GatheringProtocol
from signoff.host.settings import Settings, read_settings
from signoff_core.adapters.clock import wall_clock
from signoff_core.adapters.embedded import EmbeddedRuntime, embedded_runtime
from signoff_core.adapters.embedded.files import write_durably
from signoff_core.adapters.embedded.table import SqliteTable
from signoff_core.services.auth.tokens import BearerToken
from signoff_core.services.sessions import first_run
from signoff_core.store.session import Session

if TYPE_CHECKING:
    from signoff.host.demo import Demo

_ADDRESS = "127.0.0.1"
_LOOPBACK_NAMES = {_ADDRESS, "localhost"}
_CLOCK_FILE = "test-clock"
# A quick call gives up the interpreter at each read. Beside a busy thread it waits this long to get it back each time.
_SWITCH_SECONDS = 0.0005
# A batch of calls holds many objects for a moment. At Python's default, the collector would keep checking them.
_COLLECTOR_THRESHOLD = 20_000


@dataclass(frozen=True)
class Options:
    port: int
    data: Path
    demo: bool
    test_clock: bool
    aws_endpoint: str | None


class Server:
    def __init__(self, options: Options, listener: socket.socket) -> None:
        self.options = options
        self._listener = listener
        self.url = f"http://{_ADDRESS}:{listener.getsockname()[1]}"
        settings = read_settings(os.environ, self.url)
        self._clock = MovedClock(options.data / _CLOCK_FILE) if options.test_clock else None
        self.installation = Installation(_runtime(options, settings, self._clock or wall_clock))
        token = admin_token(options.data, self.installation.runtime)
        self.console = Console(console_folder(), settings.origins(options.aws_endpoint))
        self.demo = self._seeded(token) if options.demo else None
        self.setup_link = first_run.link(
            Session(self.installation.runtime, token.namespace), settings.config.console_url
        )
        self._delivery_worker = DeliveryWorker(self.installation)

    def run(self) -> None:
        """Until SIGINT or SIGTERM."""
        store = self.installation.runtime.store
        config = uvicorn.Config(
            Application(self._respond, store if isinstance(store, SqliteTable) else None),
            http=GatheringProtocol,
            lifespan="off",
            ws="none",
            log_level="warning",
            access_log=False,
            proxy_headers=False,
            server_header=False,
            timeout_keep_alive=75,
            timeout_graceful_shutdown=5,
        )
        # What has been imported stays for good, so the collector need not look at it again.
        gc.freeze()
        gc.set_threshold(_COLLECTOR_THRESHOLD)
        sys.setswitchinterval(_SWITCH_SECONDS)
        self._delivery_worker.start()
        try:
            uvicorn.Server(config).run([self._listener])
        finally:
            self._delivery_worker.stop()

    def _seeded(self, token: BearerToken) -> "Demo":
        from signoff.client import Client
        from signoff.host.demo import Demo, seed
        from signoff.host.transport import DirectTransport

        # Named for the namespace, because an emulator that has lost its data gives the directory a new one.
        file = self.options.data / f"demo-{token.namespace}.json"
        if not file.exists():
            demo = seed(Client(self.url, token.text, transport=DirectTransport(self.installation)))
            self.installation.settle()
            write_durably(file, msgspec.json.encode(demo))
        return msgspec.json.decode(file.read_bytes(), type=Demo)

    def _respond(self, method: str, target: str, headers: dict[str, str], body: bytes) -> Reply:
        path = target.partition("?")[0]
        if method in {"GET", "HEAD"} and (page := self.console.page(path, headers.get("accept-encoding", ""))):
            return page
        if (method, path) == ("POST", "/_dev/clock") and self._clock:
            return move_clock(self._clock, self.installation.runtime, self._delivery_worker.settle, headers, body)
        # A web page that points its own name at this machine sends that name, and must not be given tokens.
        if (method, path) == ("GET", "/_dev/demo") and self.demo and _names_this_machine(headers):
            reply = json_reply(200, {"users": self.demo.users})
            reply.headers["cache-control"] = "no-store"
            return reply
        return self.installation.request(method, target, headers, body)


@contextmanager
def opened(options: Options) -> Iterator[Server]:
    """Callers may connect from now on, and are answered once the server runs."""
    with sole_host(options.data), _listen(options.port) as listener:
        server = Server(options, listener)
        try:
            yield server
        finally:
            server.installation.close()


def _listen(port: int) -> socket.socket:
    # asyncio turns Nagle's algorithm off only on sockets that name their protocol.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    try:
        listener.bind((_ADDRESS, port))
        listener.listen()
    except OSError as error:
        listener.close()
        raise HostError(f"Cannot listen on port {port}: {error.strerror}. Choose another with --port") from error
    return listener


def _runtime(options: Options, settings: Settings, clock: Callable[[], int]) -> EmbeddedRuntime:
    table = blobs = vault = None
    if options.aws_endpoint:
        from signoff.host.emulator import emulated_stores, emulated_vault

        table, blobs = emulated_stores(options.aws_endpoint)
        vault = emulated_vault(options.aws_endpoint)
    config = settings.config
    try:
        return embedded_runtime(
            options.data,
            config,
            clock,
            origin=config.console_url,
            smtp_url=settings.smtp_url,
            table=table,
            blobs=blobs,
            vault=vault,
        )
    except ValueError as error:
        raise HostError(f"SIGNOFF_SMTP_URL is wrong: {error}") from error


def _names_this_machine(headers: dict[str, str]) -> bool:
    return headers.get("host", "").partition(":")[0] in _LOOPBACK_NAMES
