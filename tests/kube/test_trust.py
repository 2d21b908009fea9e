"""Which authorities are trusted, on a libcurl with OpenSSL and on one with GnuTLS."""

import base64
import shutil
import ssl
import textwrap

import pytest
from cluster import Authority
from reader_support import Relay, thing

PROXY = {"resource": "proxies", "name": "cluster"}

pytestmark = pytest.mark.usefixtures("each_libcurl")


@pytest.fixture(scope="module")
def other(tmp_path_factory):
    return Authority(tmp_path_factory.mktemp("other"))


def entry(der, label="CERTIFICATE"):
    body = "\n".join(textwrap.wrap(base64.b64encode(der).decode(), 64))
    return f"-----BEGIN {label}-----\n{body}\n-----END {label}-----\n"


def test_only_the_given_authority_is_trusted(new_driver, mock, other, tmp_path):
    driver = new_driver(SSL_CERT_FILE=str(mock.ca))
    driver.open(kubeconfig=mock.kubeconfig(tmp_path, certificate_authority=other.certificate))
    driver.get(**PROXY, expect="ETLS")
    assert not mock.requests


def test_a_rotated_file_is_read_again(driver, mock, other, tmp_path):
    file = tmp_path / "ca.crt"
    shutil.copy(other.certificate, file)
    driver.open(kubeconfig=mock.kubeconfig(tmp_path, certificate_authority=file), log=2)
    driver.get(**PROXY, expect="ETLS")

    shutil.copy(mock.ca, file)
    [[_, message]] = driver.create(object=thing("Proxy")).log
    assert "new certificate authority" in message
    assert mock.verbs() == ["post"]

    file.write_text("")  # as while it is being replaced
    driver.get(**PROXY, skip_ms=60_000)
    assert mock.connections == 3  # two were refused

    # The connection that is open does not outlast the trust in it.
    shutil.copy(other.certificate, file)
    driver.get(**PROXY, skip_ms=60_000, expect="ETLS")


def test_broken_entries_are_left_out(driver, mock, other, tmp_path):
    good = mock.ca.read_text()
    der = ssl.PEM_cert_to_DER_cert(other.certificate.read_text())
    broken = [
        entry(b"not a certificate"),
        entry(der[:-9]),
        entry(der[:4] + b"\x04" + der[5:]),
        entry(b"\x30\x03\x02\x01\x01"),
        entry(b"junk", "X509 CRL"),
        "-----BEGIN CERTIFICATE-----\n?!\n-----END CERTIFICATE-----\n",
        "-----BEGIN CERTIFICATE-----\nMIIB\n",
        "# A comment -----BEGIN \n",
    ]
    file = tmp_path / "bundle"
    for text in ["".join(broken) + good, good.replace("\n", " \r\n") + "".join(broken)]:
        file.write_text(text)
        driver.open(kubeconfig=mock.kubeconfig(tmp_path, certificate_authority=file))
        driver.get(**PROXY)
        driver.fetch(url=mock.url, ca_file=file)

    file.write_text("".join(broken))
    driver.open(kubeconfig=mock.kubeconfig(tmp_path, certificate_authority=file))
    assert f"{file} holds no PEM certificate" in driver.get(**PROXY, expect="ECONFIG").message


@pytest.mark.parametrize(
    ("place", "variables", "code"),
    [
        ("etc/ssl/certs/ca-certificates.crt", {}, "OK"),
        ("etc/pki/tls/certs/ca-bundle.crt", {}, "OK"),
        ("own/any.name", {}, "ETLS"),
        ("own/any.name", {"SSL_CERT_FILE": "{}/own/any.name"}, "OK"),
        ("own/any.name", {"SSL_CERT_DIR": "{0}/gone:{0}/own"}, "OK"),
        ("etc/ssl/cert.pem", {"SSL_CERT_FILE": "{}/gone"}, "OK"),
        ("etc/ssl/cert.pem", {"SSL_CERT_FILE": "{}/gone", "SSL_CERT_DIR": "{}/gone"}, "ETLS"),
    ],
)
def test_with_none_given_the_system_s_are_found(new_driver, mock, tmp_path, place, variables, code):
    (tmp_path / place).parent.mkdir(parents=True)
    shutil.copy(mock.ca, tmp_path / place)
    env = {"SSL_CERT_FILE": "", "SSL_CERT_DIR": "", "DRIVER_ROOT": "{}", **variables}
    driver = new_driver(**{name: text.format(tmp_path) for name, text in env.items()})
    driver.open(kubeconfig=mock.kubeconfig(tmp_path, certificate_authority=None))
    driver.get(**PROXY, expect=code)
    driver.fetch(url=mock.url, expect=code)


def test_an_https_proxy_is_checked_as_the_server_is(driver, mock, other, own, tmp_path):
    def through(context, **cluster):
        proxy = own(Relay(mock.port, tunnels=True, context=context))
        url = f"https://127.0.0.1:{proxy.port}"
        driver.open(kubeconfig=mock.kubeconfig(tmp_path, proxy_url=url, **cluster))
        return driver.get(**PROXY, expect=None).code, sum(
            "CONNECT" in text for text in proxy.greetings
        )

    stranger = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    stranger.load_cert_chain(*other.issue("/CN=proxy", "DNS:elsewhere.test"))
    assert through(mock.context) == ("OK", 1)
    assert through(stranger) == ("ETLS", 0)
    assert through(stranger, certificate_authority=None, insecure_skip_tls_verify=True) == ("OK", 1)
