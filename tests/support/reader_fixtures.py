import contextlib

import pytest
from cluster import Authority
from reader_support import Driver, Mock


@pytest.fixture
def own():
    """Finishes what it is given when the test ends."""
    with contextlib.ExitStack() as stack:

        def take(thing):
            stack.callback(thing.finish)
            return thing

        yield take


@pytest.fixture(params=["usual", pytest.param("gnutls", marks=pytest.mark.toolchain)])
def each_libcurl(request):
    """Runs a test twice: its drivers have the build's libcurl, and then one on GnuTLS."""
    return request.param


@pytest.fixture
def new_driver(request, build_dir, own):
    program = build_dir / "tests/kube/reader-driver"
    if "each_libcurl" in request.fixturenames:
        if request.getfixturevalue("each_libcurl") == "gnutls":
            program = program.with_name("reader-driver-gnutls")
        if not program.exists():
            pytest.skip("libcurl-gnutls.so.4 was not found for this build")
    return lambda **env: own(Driver(program, env))


@pytest.fixture
def driver(new_driver):
    return new_driver()


@pytest.fixture(scope="session")
def authority(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("authority"))


@pytest.fixture(scope="session")
def loopback_certificate(authority):
    return authority.issue("/CN=mock", "IP:127.0.0.1,IP:::1")


@pytest.fixture
def new_mock(authority, loopback_certificate, own):
    def make(certificate=loopback_certificate, host="127.0.0.1"):
        return own(Mock(authority, certificate, host))

    return make


@pytest.fixture
def mock(new_mock):
    return new_mock()


@pytest.fixture
def client(driver, mock, tmp_path):
    """A driver whose reader talks to `mock`."""
    driver.open(kubeconfig=mock.kubeconfig(tmp_path))
    return driver
