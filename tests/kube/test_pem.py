"""Certificates and keys reach every libcurl, and no disk."""

import base64
import os
import shutil
import ssl
from pathlib import Path

import pytest
from reader_support import thing

PROXY = {"resource": "proxies", "name": "cluster"}

pytestmark = pytest.mark.usefixtures("each_libcurl")


@pytest.fixture
def users(mock):
    """The common name of each request's client certificate."""
    names = []

    def handle(request):
        names.append(request.request.getpeercert()["subject"][0][0][1])
        request.reply(200, thing("Proxy"))

    mock.context.verify_mode = ssl.CERT_REQUIRED
    mock.context.load_verify_locations(mock.ca)
    mock.handler = handle
    return names


def test_inline_ones_stay_in_memory(driver, mock, users, authority, each_libcurl, tmp_path):
    paths = [*authority.issue("/CN=ann"), mock.ca]
    certificate, key, ca = (base64.b64encode(path.read_bytes()).decode() for path in paths)
    user = {"client-certificate-data": certificate, "client-key-data": key}
    inline = {"certificate_authority": None, "certificate_authority_data": ca}
    driver.open(kubeconfig=mock.kubeconfig(tmp_path, user, **inline))
    driver.get(**PROXY)
    driver.get(**PROXY)
    assert (users, mock.connections) == (["ann", "ann"], 1)

    process = Path(f"/proc/{driver.process.pid}")
    files = [os.readlink(fd) for fd in (process / "fd").iterdir() if int(fd.name) > 2]
    assert all(file.startswith(("/memfd:", "socket:", "anon_inode:")) for file in files), files
    assert ("libcurl-gnutls" in (process / "maps").read_text()) == (each_libcurl == "gnutls")


def test_a_renewed_certificate_gets_a_new_connection(driver, mock, users, authority, tmp_path):
    files = {"client-certificate": tmp_path / "crt", "client-key": tmp_path / "key"}
    names = ["ann", "ann", "bob", "cy", "di"]
    issued = {name: authority.issue(f"/CN={name}") for name in set(names)}
    for turn, name in enumerate(names):
        for source, target in zip(issued[name], files.values()):
            shutil.copy(source, target)
        if not turn:
            driver.open(kubeconfig=mock.kubeconfig(tmp_path, files))
        driver.get(**PROXY, skip_ms=60_000)
    assert (users, mock.connections) == (names, 4)
