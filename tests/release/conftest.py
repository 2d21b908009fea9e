import pytest
from release_support import Release, Transplant
from releases import RELEASES


@pytest.fixture(scope="session", params=RELEASES)
def release(request, build_dir):
    return Release(request.param, build_dir)


@pytest.fixture(scope="session")
def transplant(release):
    return Transplant(release)
