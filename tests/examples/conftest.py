import pytest

from signoff.host.demo import seed
from tests.sdk.connecting import client_of


@pytest.fixture
def demo(empty_site):
    seeded = seed(client_of(empty_site))
    empty_site.settle()
    return seeded


@pytest.fixture
def site(empty_site, demo):
    """With the demo's company and definitions."""
    return empty_site
