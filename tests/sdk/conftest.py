import pytest

from tests.sdk.connecting import Wire, client_of


@pytest.fixture
def wire(site):
    return Wire(site)


@pytest.fixture
def client(site, wire):
    with client_of(site, wire) as client:
        yield client
