import socket

import pytest

from signoff_core.ports.runtime import Config
from signoff_core.services.notifications import addresses
from tests.events.server import Server
from tests.support.graphs import Graph
from tests.support.site import Site


@pytest.fixture(autouse=True)
def dns(monkeypatch):
    """Only the names put here resolve."""
    records = {"127.0.0.1": ["127.0.0.1"]}

    def resolve(host, _):
        if host not in records:
            raise socket.gaierror("no such name")
        return records[host]

    monkeypatch.setattr(addresses, "resolve", resolve)
    return records


@pytest.fixture
def config():
    return Config(allow_private_webhooks=True)


@pytest.fixture
def empty_site(tmp_path, config):
    site = Site.open(tmp_path, config)
    yield site
    site.host.close()


@pytest.fixture
def site(site):
    site.publish(Graph().approval("A", "ann", onApproved="pay").line())
    return site


@pytest.fixture
def receiver():
    with Server() as server:
        yield server


@pytest.fixture
def refusals():
    return []


@pytest.fixture
def sent(site, refusals, monkeypatch):
    """Every mail that reached the mailer, repeats too."""
    mails, send = [], site.runtime.mailer.send

    def keep(mail):
        if refusals:
            raise refusals.pop()
        mails.append(mail)
        send(mail)

    monkeypatch.setattr(site.runtime.mailer, "send", keep)
    return mails
