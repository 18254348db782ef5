import pytest

from tests.directory.tables import WatchedTable
from tests.support.site import Site


@pytest.fixture
def table():
    return WatchedTable()


@pytest.fixture
def empty_site(tmp_path, table):
    site = Site.open(tmp_path, table=table)
    yield site
    site.host.close()
