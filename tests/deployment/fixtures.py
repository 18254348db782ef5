"""A pytest plugin: the Lambda build and the emulated stack, each made once for all the tests that ask."""

import platform
import sys
from contextlib import ExitStack
from uuid import uuid4

import pytest

from signoff.host.stack import build
from tests.deployment.stack import Stack, emulator
from tests.host.processes import tool

_SLOW = ("artefact", "browser", "slow")
_emulating = ExitStack()


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Under xdist a file stays on one worker, and so does all that shares the build.

    That goes first, and the other slow tests next, so that no worker is left with a long test at the end.
    """
    for item in items:
        if "stack" in item.fixturenames:
            item.add_marker(pytest.mark.deployment)
        item.add_marker(pytest.mark.xdist_group("aws" if _shares_the_build(item) else item.path.stem))
    items.sort(key=lambda item: (not _shares_the_build(item), not any(map(item.get_closest_marker, _SLOW))))


@pytest.hookimpl(trylast=True)
def pytest_runtest_teardown(nextitem):
    """The emulator polls its queues for as long as it runs, so it ends with the tests that go first."""
    if nextitem is None or not _shares_the_build(nextitem):
        _emulating.close()


def _shares_the_build(item):
    return "lambda_build" in item.fixturenames or "ministack" in item.fixturenames


@pytest.fixture(scope="session")
def lambda_build(tmp_path_factory):
    """The output of `sam build`, for this machine and this Python."""
    tool("sam", "sam")
    machine = {"LAYER_MACHINE": platform.machine(), "LAYER_PYTHON": "{}.{}".format(*sys.version_info)}
    return build(tmp_path_factory.mktemp("sam"), machine)


@pytest.fixture(scope="session")
def ministack(tmp_path_factory):
    with _emulating:
        yield _emulating.enter_context(emulator(tmp_path_factory.mktemp("ministack")))


@pytest.fixture(scope="session")
def stack(ministack, lambda_build):
    return Stack(ministack, lambda_build)


@pytest.fixture
def stack_site(stack):
    """Like `site`, in a namespace of its own on the stack. Time is real there: wait with `eventually`."""
    site = stack.site(uuid4().hex)
    yield site.hire()
    site.host.http.close()
