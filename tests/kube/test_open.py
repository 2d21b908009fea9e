"""Opening a cluster from options, and options that replace what a kubeconfig says."""

import json
import shutil

import pytest
from cluster import Authority, write_kubeconfig
from reader_support import TOKEN, plugin, pod

PROXY = {"resource": "proxies", "name": "cluster"}
GET = ["get", "proxy", "cluster"]


def test_a_server_and_a_token_need_no_file(driver, mock, tmp_path):
    """The harness's $KUBECONFIG names a file that does not exist."""
    url = mock.url.replace("//", f"//me:{TOKEN}@")
    opened = driver.open(server=url, token="given", ca=mock.ca.read_text())
    assert (opened.server, opened.namespace, opened.in_pod) == (mock.url, "default", False)
    driver.get(**PROXY)

    (tmp_path / "token").write_text("first\n")
    driver.open(server=f"127.0.0.1:{mock.port}", token_file=tmp_path / "token", ca_file=mock.ca)
    driver.get(**PROXY)
    (tmp_path / "token").write_text("second")
    driver.get(**PROXY, skip_ms=60_000)
    assert [request.token for request in mock.requests] == ["given", "first", "second"]


def test_a_kubeconfig_in_memory(driver, mock, tmp_path):
    config = json.loads(mock.kubeconfig(tmp_path).read_text())
    shop = {"cluster": "test", "user": "test", "namespace": "shop"}
    config["contexts"].append({"name": "shop", "context": shop})
    assert driver.open(kubeconfig_text=json.dumps(config), context="shop").namespace == "shop"
    driver.get(**PROXY)
    assert mock.requests[0].token == TOKEN

    broken = f"users:\n- user:\n    token: *{TOKEN}\n"
    assert "<text>:3:12" in driver.open(kubeconfig_text=broken, expect="ECONFIG").message
    assert "no current-context" in driver.open(kubeconfig_text="", expect="ECONFIG").message


def test_the_server_is_replaced_and_the_rest_is_kept(occonfig, new_mock, authority, tmp_path):
    gone, local = new_mock(), new_mock(authority.issue("/CN=mock", "DNS:api.test"))
    get = [*GET, "--kubeconfig", gone.kubeconfig(tmp_path, tls_server_name="api.test")]
    assert "no secure connection" in occonfig(*get, "--server", local.url, status=2).stderr
    occonfig(*get, "--server", local.url, "--tls-server-name", "api.test")
    assert (gone.connections, [request.token for request in local.requests]) == (0, [TOKEN])


def test_a_token_and_an_authority_replace_the_kubeconfig_s(driver, mock, tmp_path):
    unchecked = {"server": mock.url, "insecure-skip-tls-verify": True}
    config = write_kubeconfig(tmp_path / "config", unchecked, plugin(tmp_path, "sys.exit(1)"))
    driver.open(kubeconfig=config, token="given", ca_file=Authority(tmp_path).certificate)
    driver.get(**PROXY, expect="ETLS")
    driver.open(kubeconfig=config, token="given", ca_file=mock.ca)
    driver.get(**PROXY)
    assert [request.token for request in mock.requests] == ["given"]


@pytest.mark.parametrize(
    ("options", "code", "cause"),
    [
        ({"server": ""}, "EARGUMENT", "the server is empty"),
        ({"token": ""}, "EARGUMENT", "the token is empty"),
        ({"token": TOKEN, "token_file": "a"}, "EARGUMENT", "not both"),
        ({"ca": "a", "ca_file": "a"}, "EARGUMENT", "not both"),
        ({"kubeconfig_text": "{}"}, "EARGUMENT", "not both"),
        ({"token": f"{TOKEN}\nX: y"}, "ECONFIG", "line break"),
        ({"ca_file": "gone.crt"}, "ECONFIG", "gone.crt"),
        ({"server": "https://127.0.0.1:1/a b"}, "ECONFIG", "malformed"),
        ({"server": "https://127.0.0.1:65536"}, "ECONFIG", "malformed"),
    ],
)
def test_a_bad_option_is_named(driver, mock, tmp_path, options, code, cause):
    assert (
        cause in driver.open(kubeconfig=mock.kubeconfig(tmp_path), **options, expect=code).message
    )


def test_the_command_warns_where_kubectl_would_take_another_cluster(occonfig, mock, tmp_path):
    env = {**pod(tmp_path / "pod", mock), "HOME": tmp_path}
    assert occonfig(*GET, env=env).stderr == ""

    (tmp_path / ".kube").mkdir()
    shutil.copy(mock.kubeconfig(tmp_path), tmp_path / ".kube/config")
    warning = occonfig(*GET, env=env).stderr
    assert mock.url in warning and f"kubectl would use {tmp_path}/.kube/config" in warning
    assert occonfig(*GET, "--context=test", env=env).stderr == ""
    (tmp_path / "pod/token").unlink()
    assert occonfig(*GET, env=env).stderr == ""


def test_a_plugin_may_take_as_long_as_a_login(driver, mock, tmp_path):
    user = plugin(tmp_path, "time.sleep(0.4)\nanswer(token='late')")
    driver.open(kubeconfig=mock.kubeconfig(tmp_path, user))
    driver.get(**PROXY, leap_ms=60_000)
    assert mock.requests[0].token == "late"
