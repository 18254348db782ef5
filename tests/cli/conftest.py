import pytest

from signoff_core.model import exact
from tests.cli.running import command_line
from tests.sdk.connecting import Wire


@pytest.fixture
def wire(site):
    return Wire(site)


@pytest.fixture
def cli(site, wire, monkeypatch):
    return command_line(site, monkeypatch, wire)


@pytest.fixture
def saved(tmp_path):
    def save(document, name="flow.json"):
        (tmp_path / name).write_bytes(document if isinstance(document, bytes) else exact.dumps(document))
        return tmp_path / name

    return save
