from types import SimpleNamespace

import pytest

from tests.api.calls import valid_calls
from tests.api.fixtures import CONFIG, RewindingTable, furnish
from tests.api.transfers import offline
from tests.support.site import Site


@pytest.fixture(scope="module", autouse=True)
def _offline():
    with offline():
        yield


@pytest.fixture(scope="module")
def _furnished(_offline, tmp_path_factory):
    table = RewindingTable()
    site = Site.open(tmp_path_factory.mktemp("furnished"), CONFIG, table=table)
    ids = furnish(site)
    namesakes = [{"id": user, "name": "Namesake"} for user in ("ann", "stu")]
    neighbour = site.neighbour().hire(namesakes, [])
    table.mark()
    yield SimpleNamespace(site=site, table=table, ids=ids, calls=valid_calls(ids), neighbour=neighbour)
    site.host.close()


@pytest.fixture
def furnished(_furnished):
    _furnished.table.rewind()
    return _furnished
