import gc
import os
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.repeatable import seeded_secrets
from tests.support.site import Site

# By default Hypothesis times each example, so a busy machine would fail a right result.
settings.register_profile("untimed", deadline=None, suppress_health_check=[HealthCheck.too_slow])
settings.load_profile("untimed")
# At Python's default, the garbage collector takes a tenth of the tests' time.
gc.set_threshold(50_000, 20, 20)


def pytest_collection_finish():
    """The modules and the collected tests stay to the end, so the garbage collector need not keep checking them."""
    gc.freeze()


@pytest.hookimpl(wrapper=True)
def pytest_runtest_protocol(item):
    with seeded_secrets(item.nodeid):
        return (yield)


@pytest.fixture
def empty_site(tmp_path):
    site = Site.open(tmp_path)
    yield site
    site.host.close()


@pytest.fixture
def site(empty_site):
    """With the people of `tests.support.company`."""
    return empty_site.hire()


@pytest.fixture(scope="session")
def samples():
    """Other people's files, which are not ours to ship."""
    folder = os.environ.get("SIGNOFF_SAMPLES")
    if not folder:
        pytest.skip("no sample files: set SIGNOFF_SAMPLES to their folder")
    return Path(folder)
