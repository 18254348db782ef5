import pytest

from tests.jobs.driving import MortalTable
from tests.support.site import Site


@pytest.fixture
def empty_site(tmp_path):
    site = Site.open(tmp_path, table=MortalTable(":memory:"))
    yield site
    site.host.close()
