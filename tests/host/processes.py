"""Servers that run as processes of their own, and calling them."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import closing, contextmanager, suppress
from pathlib import Path

import httpx
import pytest

from signoff.host.assets import ROOT
from tests.support.site import Caller, Site

SIGNOFF = Path(sys.executable).with_name("signoff")


def signoff(*arguments, **settings):
    return subprocess.run([SIGNOFF, *arguments], capture_output=True, text=True, env=os.environ | settings, timeout=60)


def tool(environment, program):
    path = ROOT / ".tools" / environment / "bin" / program
    if not path.exists():
        pytest.fail(f"{program} is not installed. Run: make .tools/{environment}/installed", pytrace=False)
    return path


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def eventually(find, seconds=60):
    """The first truthy result. Only for what happens in another process, on a clock that cannot be moved."""
    deadline = time.monotonic() + seconds
    while not (found := find()):
        assert time.monotonic() < deadline, f"nothing after {seconds} s"
        time.sleep(0.1)
    return found


@contextmanager
def running(command, log, **options):
    """A process in a group of its own, so that its children end with it."""
    with log.open("w") as output:
        process = subprocess.Popen(command, stdout=output, stderr=output, start_new_session=True, **options)
    try:
        yield process
    finally:
        with suppress(ProcessLookupError):
            os.killpg(process.pid, signal.SIGKILL)
        process.wait()


def wait_for_port(port, process, log):
    def listening():
        assert process.poll() is None, log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", port)) == 0

    eventually(listening)


class Remote:
    """Has the `request` of an installation, over HTTP."""

    def __init__(self, url):
        self.url = url
        self.http = httpx.Client(base_url=url, timeout=90, trust_env=False)

    def request(self, method, target, headers=None, body=b""):
        encoded = {name: value.encode() for name, value in (headers or {}).items()}
        reply = self.http.request(method, target, headers=encoded, content=body)
        return reply.status_code, dict(reply.headers), reply.content


class RemoteSite(Site):
    def __init__(self, url, token):
        Caller.__init__(self, Remote(url), token)
        self.url = url

    def settle(self):
        self.pass_minutes(0)

    def pass_minutes(self, minutes):
        assert self.post("/_dev/clock", {"advance_ms": int(minutes * 60_000)}).data


@contextmanager
def served(data, *flags, program=SIGNOFF, **options):
    """`signoff serve` on a free port, as a site that also has its `process` and `log`."""
    port = free_port()
    log = data.with_name(f"serve-{port}.log")
    with running([program, "serve", "--port", str(port), "--data", data, *flags], log, **options) as process:
        wait_for_port(port, process, log)
        url = f"http://127.0.0.1:{port}"
        with suppress(httpx.TransportError):
            httpx.get(f"{url}/healthz", timeout=90, trust_env=False)
        assert process.poll() is None, log.read_text()
        site = RemoteSite(url, (data / "admin-token").read_text())
        site.process, site.log = process, log
        with closing(site.host.http):
            yield site
