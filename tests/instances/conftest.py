import pytest

from tests.instances.helpers import fresh_site


@pytest.fixture
def empty_site(tmp_path):
    with fresh_site(tmp_path) as site:
        yield site
