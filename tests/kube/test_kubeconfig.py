"""Finding a cluster, and proving to each other who is there."""

import base64
import json
import os
import shutil
import ssl
import time

import pytest
from cluster import Authority, write_kubeconfig
from reader_support import EXEC, TOKEN, Relay, plugin, pod, replies, status, thing

PROXY = {"resource": "proxies", "name": "cluster"}
GET = ["get", "proxy", "cluster"]


def encoded(path):
    return base64.b64encode(path.read_bytes()).decode()


def only_accepts(mock, token):
    mock.handler = lambda request: (
        request.reply(200, thing("Proxy", version=1))
        if request.token == token
        else request.reply(401, status(401, "Unauthorized"))
    )


def test_the_default_cluster_is_the_first_of_four(occonfig, mock, tmp_path):
    def config(name):
        (tmp_path / name).mkdir()
        return mock.kubeconfig(tmp_path / name, {"token": name})

    config(".kube").rename(tmp_path / ".kube/config")
    env = {**pod(tmp_path / "pod", mock), "HOME": tmp_path, "KUBECONFIG": config("variable")}
    occonfig(*GET, "--kubeconfig", config("option"), env=env)
    occonfig(*GET, env=env)
    occonfig(*GET, env={**env, "KUBECONFIG": ""})
    occonfig(*GET, "--context", "test", env={**env, "KUBECONFIG": ""})
    (tmp_path / "pod/token").unlink()
    occonfig(*GET, env={**env, "KUBECONFIG": ""})
    tokens = [request.token for request in mock.requests]
    assert tokens == ["option", "variable", "from-the-pod", ".kube", ".kube"]

    assert "no cluster is configured" in occonfig(*GET, env={"KUBECONFIG": ""}, status=2).stderr
    missing = occonfig(*GET, env={**env, "KUBECONFIG": tmp_path / "gone"}, status=2)
    assert "no file in $KUBECONFIG exists" in missing.stderr


def test_a_pod_on_ipv6(new_mock, new_driver, tmp_path):
    mock = new_mock(host="::1")
    env = pod(tmp_path / "pod", mock, "::1")
    driver = new_driver(**{**env, "OCCONFIG_SERVICE_ACCOUNT_DIR": str(tmp_path / "elsewhere")})
    assert driver.open(service_account_dir=tmp_path / "pod").namespace == "shop"
    driver.get(**PROXY)
    assert mock.requests[0].headers["Host"] == f"[::1]:{mock.port}"
    assert new_driver(**env, POD_NAMESPACE="web").open().namespace == "web"


def test_a_list_of_files_is_merged_with_the_first_winning(occonfig, mock, tmp_path):
    (tmp_path / "b").mkdir()
    shutil.copy(mock.ca, tmp_path / "b/ca.crt")
    (tmp_path / "b/token").write_text("relative-to-b")
    (tmp_path / "empty").write_text("")
    (tmp_path / "a").write_text("""
        current-context: first
        contexts: [{name: first, context: {cluster: c, user: u}}]
        users: [{name: u, user: {token: from-a}}]
    """)
    (tmp_path / "b/config").write_text(f"""
        current-context: second
        clusters:
        - {{name: c, cluster: {{server: "{mock.url}/base/", certificate-authority: ca.crt}}}}
        contexts:
        - {{name: first, context: {{cluster: nowhere}}}}
        - {{name: second, context: {{cluster: c, user: v}}}}
        users:
        - {{name: u, user: {{token: from-b}}}}
        - {{name: v, user: {{token: stale, tokenFile: token}}}}
    """)
    paths = [tmp_path / "a", "", tmp_path / "gone", tmp_path / "empty", tmp_path / "b/config"]
    env = {"KUBECONFIG": ":".join(os.path.relpath(path) if path else "" for path in paths)}
    occonfig(*GET, env=env)
    occonfig(*GET, "--context=second", env=env)
    assert [request.token for request in mock.requests] == ["from-a", "relative-to-b"]
    assert mock.requests[0].path == "/base/apis/config.openshift.io/v1/proxies/cluster"
    assert 'no context "third"' in occonfig(*GET, "--context=third", env=env, status=2).stderr


def test_inline_certificates_stay_in_memory(occonfig, mock, authority, tmp_path):
    mock.context.verify_mode = ssl.CERT_REQUIRED
    mock.context.load_verify_locations(mock.ca)
    certificate, key = authority.issue("/CN=someone")
    user = {"client-certificate-data": encoded(certificate), "client-key-data": encoded(key)}
    inline = {"certificate_authority": None, "certificate_authority_data": encoded(mock.ca)}
    env = {"TMPDIR": tmp_path / "absent", "KUBECONFIG": mock.kubeconfig(tmp_path, user, **inline)}
    occonfig(*GET, env=env)

    mock.kubeconfig(tmp_path)
    occonfig(*GET, env=env, status=2)
    assert len(mock.requests) == 1


@pytest.mark.parametrize(
    ("cluster", "user", "cause"),
    [
        ({"server": ""}, {}, "server: is not set"),
        ({"server": f"https://me:{TOKEN}@[bad"}, {}, "server: the URL is malformed"),
        ({"server": "ftp://127.0.0.1:1"}, {}, "must be https"),
        ({"proxy-url": f"gopher://me:{TOKEN}@127.0.0.1:1"}, {}, "proxy-url must be"),
        ({"tls-server-name": "a/b"}, {}, "is no host name"),
        ({"certificate-authority": "gone.crt"}, {}, "gone.crt"),
        ({"certificate-authority-data": "?"}, {}, "is not base64"),
        ({"certificate-authority-data": "MIIAAQ=="}, {}, "must be PEM text"),
        ({"certificate-authority-data": "YQ==", "insecure-skip-tls-verify": True}, {}, "cannot go"),
        ({"insecure-skip-tls-verify": "false"}, {}, "must be a boolean"),
        ({}, {"token": [TOKEN]}, "token: must be a string"),
        ({}, {"token": f"{TOKEN}\r\nImpersonate-User: admin"}, "line break"),
        ({}, {"tokenFile": "gone"}, "cannot use the token file"),
        ({}, {"tokenFile": "/dev/null"}, "is empty"),
        ({}, {"client-certificate-data": "YQ=="}, "client-key: is needed"),
        ({}, {"as-groups": ["admins"]}, "takes a user too"),
        ({}, {"as": " "}, "is blank"),
        ({}, {"as": "a", "as-groups": [1]}, "list of strings"),
        ({}, {"auth-provider": {"name": "gcp"}}, "use an exec plugin"),
        ({}, {"exec": {"apiVersion": EXEC}}, "command: is not set"),
        ({}, {"exec": {"apiVersion": "v1", "command": "a"}}, "apiVersion: must be"),
        ({}, {"exec": {"apiVersion": EXEC, "command": "a", "env": [{}]}}, "must have a name"),
    ],
)
def test_a_bad_setting_is_named(driver, tmp_path, cluster, user, cause):
    path = write_kubeconfig(tmp_path / "config", {"server": "https://127.0.0.1:1", **cluster}, user)
    assert cause in driver.open(kubeconfig=path, expect="ECONFIG").message


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (f"users:\n- user:\n    token: *{TOKEN}\n", "config:3:12: "),
        ("kind: Proxy", "not a kubeconfig"),
        ("[]", "not a kubeconfig"),
        ("", "no current-context"),
        ("{current-context: a, contexts: [{name: a, context: {cluster: b}}]}", 'no cluster "b"'),
    ],
)
def test_a_bad_file_is_named(driver, tmp_path, text, cause):
    (tmp_path / "config").write_text(text)
    assert cause in driver.open(kubeconfig=tmp_path / "config", expect="ECONFIG").message


def test_a_missing_kubeconfig_leaks_nothing(driver, tmp_path):
    missing = {"kubeconfig": tmp_path / "gone", "expect": "ECONFIG"}
    before = driver.open(times=100, **missing).bytes
    assert driver.open(times=10_000, **missing).bytes < before + 10_000


# TLS


def test_another_authority_is_refused(driver, mock, tmp_path):
    other = Authority(tmp_path).certificate
    for authority in [other, None]:
        driver.open(kubeconfig=mock.kubeconfig(tmp_path, certificate_authority=authority))
        assert "certificate" in driver.get(**PROXY, expect="ETLS").message
    assert not mock.requests

    unchecked = {"certificate_authority": None, "insecure_skip_tls_verify": True}
    driver.open(kubeconfig=mock.kubeconfig(tmp_path, **unchecked))
    driver.get(**PROXY)


def test_another_host_name_is_refused(driver, new_mock, authority, tmp_path):
    mock = new_mock(authority.issue("/CN=mock", "DNS:api.test"))
    for name in [None, "other.test"]:
        driver.open(kubeconfig=mock.kubeconfig(tmp_path, tls_server_name=name))
        driver.get(**PROXY, expect="ETLS")
    assert not mock.requests

    driver.open(kubeconfig=mock.kubeconfig(tmp_path, tls_server_name="api.test"))
    driver.get(**PROXY)
    assert mock.requests[0].headers["Host"] == f"127.0.0.1:{mock.port}"


def test_credentials_never_go_in_the_clear(driver, new_mock, tmp_path):
    mock = new_mock(certificate=None)
    driver.open(kubeconfig=mock.kubeconfig(tmp_path, server=f"http://me:pw@127.0.0.1:{mock.port}"))
    driver.get(**PROXY)
    assert "Authorization" not in mock.requests[0].headers


def test_proxy_url_is_used_and_the_environment_is_not_for_loopback(occonfig, mock, own, tmp_path):
    proxy = own(Relay(mock.port, tunnels=True))
    url = f"http://127.0.0.1:{proxy.port}"
    occonfig(*GET, "--kubeconfig", mock.kubeconfig(tmp_path), env={"HTTPS_PROXY": url})
    assert not proxy.greetings

    occonfig(*GET, "--kubeconfig", mock.kubeconfig(tmp_path, proxy_url=url), env={"NO_PROXY": "*"})
    [greeting] = proxy.greetings
    assert greeting.startswith(f"CONNECT 127.0.0.1:{mock.port} ")
    assert TOKEN not in greeting


@pytest.mark.parametrize(
    ("host", "variables", "proxied"),
    [
        ("api.a.localhost", {}, True),
        ("api.a.localhost", {"HTTPS_PROXY": "127.0.0.1:{proxy}", "https_proxy": "ftp://"}, True),
        ("api.a.localhost", {"HTTPS_PROXY": "", "ALL_PROXY": "http://127.0.0.1:{proxy}"}, False),
        ("api.a.localhost", {"NO_PROXY": "b, *.A.localhost", "no_proxy": "b"}, False),
        ("api.a.localhost", {"no_proxy": "a.localhost:{port}"}, False),
        ("api.a.localhost", {"NO_PROXY": "*"}, False),
        ("api.a.localhost", {"NO_PROXY": ".api.a.localhost,pi.a.localhost,localhost:1,:,"}, True),
        ("[::ffff:7f00:1]", {"NO_PROXY": "::ffff:7f00:0/120"}, False),
        ("[::ffff:7f00:1]", {"NO_PROXY": "[0::ffff:7f00:1]:{port}"}, False),
        ("[::ffff:7f00:1]", {"NO_PROXY": "::ffff:7f00:2,::ffff:7f01:0/120," + "a" * 300}, True),
    ],
)
def test_proxy_variables_are_read_as_kubectl_does(
    occonfig, mock, own, tmp_path, host, variables, proxied
):
    """Both hosts lead to loopback with no look-up, and neither is spelt as loopback."""
    proxy = own(Relay(mock.port, tunnels=True))
    env = {"HTTPS_PROXY": "http://127.0.0.1:{proxy}", **variables}
    env = {name: text.format(proxy=proxy.port, port=mock.port) for name, text in env.items()}
    where = {"server": f"https://{host}:{mock.port}", "tls_server_name": "127.0.0.1"}
    occonfig(*GET, "--kubeconfig", mock.kubeconfig(tmp_path, **where), env=env)
    assert len(proxy.greetings) == proxied


# Users


def test_impersonation(occonfig, mock, tmp_path):
    user = {"as": "ann", "as-uid": "7", "as-groups": ["a", "b"], "as-user-extra": {"x/y": ["z"]}}
    env = {"KUBECONFIG": mock.kubeconfig(tmp_path, {"username": "me", "password": "pw", **user})}
    occonfig(*GET, env=env)
    occonfig(*GET, "--as=bob", "--as-group=c", env=env)
    sent = [[f"{k[12:]}={v}" for k, v in r.headers.items() if "Imp" in k] for r in mock.requests]
    assert sent == [
        ["User=ann", "Uid=7", "Group=a", "Group=b", "Extra-x%2Fy=z"],
        ["User=bob", "Group=c"],
    ]
    assert mock.requests[0].headers["Authorization"] == "Basic bWU6cHc="
    assert "line break" in occonfig(*GET, "--as=bob\nX-Other: 1", env=env, status=2).stderr


def test_a_token_file_is_read_again_after_a_401(driver, mock, tmp_path):
    file = tmp_path / "token"
    file.write_text("first")
    driver.open(kubeconfig=mock.kubeconfig(tmp_path, {"tokenFile": file}))
    only_accepts(mock, "second")
    driver.get(**PROXY, expect="EUNAUTHORIZED")
    file.unlink()
    driver.get(**PROXY, expect="EUNAUTHORIZED")
    file.write_text("\ufeffsecond\r\n")
    driver.update(object=thing("Proxy"))
    driver.get(**PROXY)
    assert [request.token for request in mock.requests] == ["first"] * 3 + ["second"] * 2
    assert json.loads(mock.requests[3].body) == thing("Proxy")


def test_a_token_file_is_read_again_each_minute(driver, mock, tmp_path):
    file = tmp_path / "token"
    file.write_text("first")
    driver.open(kubeconfig=mock.kubeconfig(tmp_path, {"tokenFile": file}))
    file.write_text("second")
    driver.get(**PROXY)
    driver.get(**PROXY, skip_ms=60_000)
    file.unlink()
    driver.get(**PROXY, skip_ms=60_000)
    file.write_text("third")
    driver.get(**PROXY)
    assert [request.token for request in mock.requests] == ["first", "second", "second", "third"]


def test_a_token_that_the_server_repeats_is_blotted_out(client, mock):
    mock.script(
        replies(403, status(403, f"no entry for Bearer {TOKEN}")), replies(200, TOKEN.encode())
    )
    assert "no entry for Bearer ***" in client.get(**PROXY, expect="EFORBIDDEN").message
    client.get(**PROXY, expect="ESERVER")


def test_a_plugin_runs_again_when_its_token_expires_or_is_refused(driver, mock, tmp_path):
    soon, later = (time.strftime("%FT%TZ", time.gmtime(time.time() + s)) for s in [1, 3600])
    body = (
        f"answer(token=str(runs) * 16384, expirationTimestamp='{soon}' if runs < 2 else '{later}')"
    )
    driver.open(kubeconfig=mock.kubeconfig(tmp_path, plugin(tmp_path, body)))
    for _ in range(3):
        driver.get(**PROXY)
    only_accepts(mock, "3" * 16384)
    driver.get(**PROXY)
    assert [request.token for request in mock.requests] == [digit * 16384 for digit in "12223"]


def test_a_plugin_gets_its_arguments_as_they_are(driver, mock, authority, tmp_path):
    mock.context.verify_mode = ssl.CERT_REQUIRED
    mock.context.load_verify_locations(mock.ca)
    certificate, key = (path.read_text() for path in authority.issue("/CN=someone"))
    user = plugin(
        tmp_path,
        f"answer(clientCertificateData={certificate!r}, clientKeyData={key!r})",
        args=["$HOME", "a b; c", ""],
        env=[{"name": "HOME", "value": "replaced"}],
        provideClusterInfo=True,
    )
    extensions = [{"name": "client.authentication.k8s.io/exec", "extension": {"audience": "x"}}]
    driver.open(kubeconfig=mock.kubeconfig(tmp_path, user, extensions=extensions))
    driver.get(**PROXY)

    arguments, env = json.loads((tmp_path / "runs").read_text())
    assert (arguments, env["HOME"]) == (["$HOME", "a b; c", ""], "replaced")
    spec = json.loads(env["KUBERNETES_EXEC_INFO"])["spec"]
    assert spec["interactive"] is False
    assert (spec["cluster"]["server"], spec["cluster"]["config"]) == (mock.url, {"audience": "x"})
    assert b"BEGIN CERTIFICATE" in base64.b64decode(spec["cluster"]["certificate-authority-data"])


@pytest.mark.parametrize(
    ("body", "settings", "code", "cause"),
    [
        ("sys.exit(3)", {}, "ECONFIG", "ended with status 3"),
        (f"print('{TOKEN}: [')", {}, "ECONFIG", "did not print an ExecCredential"),
        ("answer()", {}, "ECONFIG", "neither a token nor a certificate"),
        ("answer(clientKeyData='a')", {}, "ECONFIG", "only one of"),
        ("answer(token='a', expirationTimestamp='soon')", {}, "ECONFIG", "is no time"),
        ("answer(token='a\\nX: y')", {}, "ECONFIG", "line break"),
        ("answer(token='a')", {"apiVersion": f"{EXEC}beta1"}, "ECONFIG", "another apiVersion"),
        ("os.write(1, b'x' * 2**24)", {}, "ELIMIT", "size limit"),
        ("", {"interactiveMode": "Always"}, "ECONFIG", "needs a terminal"),
        ("", {"command": "./gone", "installHint": "Ask the admin"}, "ECONFIG", "Ask the admin"),
        ("", {"command": "./kubeconfig"}, "ECONFIG", "cannot start the credential plugin"),
    ],
)
def test_a_plugin_that_fails(driver, mock, tmp_path, body, settings, code, cause):
    driver.open(kubeconfig=mock.kubeconfig(tmp_path, plugin(tmp_path, body, **settings)))
    assert cause in driver.get(**PROXY, expect=code).message
    assert not mock.requests


def test_a_plugin_does_not_inherit_an_ignored_sigpipe(occonfig, mock, tmp_path):
    user = {"exec": {"apiVersion": EXEC, "command": "sh", "args": ["-c", "kill -PIPE $$"]}}
    run = occonfig(*GET, "--kubeconfig", mock.kubeconfig(tmp_path, user), status=2)
    assert "ended with signal 13" in run.stderr


def test_a_plugin_that_hangs_is_ended(driver, mock, tmp_path):
    config = mock.kubeconfig(tmp_path, plugin(tmp_path, "time.sleep(600)"))
    driver.open(kubeconfig=config)
    driver.get(**PROXY, cancel_after_ms=50, expect="ECANCELED")
    driver.open(kubeconfig=config, timeout_ms=50)
    assert "did not finish in time" in driver.get(**PROXY, expect="ETIMEOUT").message
