import pytest

from tests.promises.stored import RELEASES


@pytest.fixture(scope="module", params=sorted(RELEASES.iterdir()), ids=lambda folder: folder.name)
def release(request):
    return request.param
