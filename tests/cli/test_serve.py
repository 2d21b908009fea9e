"""`occonfig serve` as a command. What it answers is tested in tests/fake and tests/serve."""

import json
import os
import signal
import socket
import stat
import subprocess
from pathlib import Path

import pytest
import yaml
from cluster import wait_for

SAMPLE = Path(__file__).parents[2] / "examples/cluster"
CONFIG = "/apis/config.openshift.io/v1"
MASKED = {
    "apiVersion": "config.openshift.io/v1",
    "kind": "Network",
    "metadata": {"name": "cluster"},
    "spec": {"serviceNodePortRange": "xxxxxxxxxx", "notInAnyRelease": 1},
}


@pytest.fixture
def command(build_dir):
    return build_dir / "cli/occonfig"


def write(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(value if isinstance(value, str) else json.dumps(value))


def test_a_command_reads_the_seeds_and_nothing_stays_on_disk(occonfig, command, tmp_path):
    get = [command, "get", "co", "-o", "name"]
    run = occonfig("serve", "-f", SAMPLE, "--", *get, env={"TMPDIR": tmp_path})
    assert "clusteroperator.config.openshift.io/dns\n" in run.stdout
    assert not run.stderr
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("words", "status"),
    [(["sh", "-c", "exit 7"], 7), (["sh", "-c", "kill -PIPE $$"], 141), (["./no-such-file"], 127)],
)
def test_the_exit_status_is_the_command_s(occonfig, words, status):
    occonfig("serve", "--", *words, status=status)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM])
@pytest.mark.parametrize("with_command", [False, True])
def test_a_signal_ends_it(command, tmp_path, number, with_command):
    kubeconfig = tmp_path / "kubeconfig"
    words = ["--", "sleep", "600"] if with_command else []
    with subprocess.Popen(
        [command, "serve", "--write-kubeconfig", kubeconfig, *words],
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as server:
        wait_for("the kubeconfig", kubeconfig.exists)
        server.send_signal(number)
        assert server.wait(60) == (128 + number if with_command else 0)


def test_the_kubeconfig_is_private_and_stands_alone(occonfig, tmp_path):
    kubeconfig, tokens = tmp_path / "kubeconfig", set()
    for _ in range(2):
        occonfig("serve", "--write-kubeconfig", kubeconfig, "--", "true")
        assert stat.S_IMODE(kubeconfig.stat().st_mode) == 0o600
        config = yaml.safe_load(kubeconfig.read_text())
        [cluster], [user] = config["clusters"], config["users"]
        assert cluster["cluster"].keys() == {"server", "certificate-authority-data"}
        tokens.add(user["user"]["token"])
        kubeconfig.chmod(0o644)
    assert len(tokens) == 2
    assert os.listdir(tmp_path) == ["kubeconfig"]


@pytest.mark.parametrize(
    "change",
    [
        lambda own: "clusters: [{name: production}]",
        lambda own: "users: [{name: ann, user: {token: precious}}]",
        lambda own: "users:\n\t- {name: ann, user: {token: precious}}",
        lambda own: "-----BEGIN PRIVATE KEY-----\nAAAA\n-----END PRIVATE KEY-----\n",
        lambda own: "password: precious",
        lambda own: "sha256~" + "p" * 43 + "\n",
        lambda own: "for ann: abc123.0123456789abcdef",
        lambda own: own.encode("utf-16-le").decode(),
        lambda own: own + "---\n" + own,
        lambda own: own + "# password: precious\n",
        lambda own: own.replace("users:\n", "users:\n- {name: ann, user: {token: precious}}\n"),
        lambda own: own.replace("token: ", "token: precious"),
        lambda own: own.replace("127.0.0.1", "api.example.com"),
    ],
)
def test_a_file_with_other_credentials_is_not_replaced(occonfig, tmp_path, change):
    path = tmp_path / "config"
    occonfig("serve", "--write-kubeconfig", path, "--", "true")
    path.write_text(text := change(path.read_text()))
    refusal = occonfig("serve", "--write-kubeconfig", path, "--", "true", status=2).stderr
    assert f"{path}: this file may hold someone's credentials" in refusal
    assert path.read_text() == text


@pytest.mark.parametrize(
    "text", ["", "{not YAML", "a placeholder, which the server will fill in\n"]
)
def test_a_placeholder_for_the_kubeconfig_is_replaced(occonfig, tmp_path, text):
    (path := tmp_path / "config").write_text(text)
    occonfig("serve", "--write-kubeconfig", path, "--", "true")
    assert "token" in path.read_text()


def test_only_what_follows_two_dashes_is_run(occonfig):
    refusal = occonfig("serve", "kubectl", "get", "pods", "-A", status=2).stderr
    assert 'unexpected argument "kubectl"; to run it, put -- before it' in refusal
    files = [SAMPLE / "proxy.yaml", SAMPLE / "network.yaml"]
    assert "put -f before it" in occonfig("serve", "-f", *files, status=2).stderr


def test_what_keeps_it_from_starting_is_named(occonfig, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        refusal = occonfig("serve", "--port", port, "--", "true", status=2).stderr
    assert f"cannot listen on 127.0.0.1:{port}: Address already in use" in refusal
    assert "--port takes" in occonfig("serve", "--port", "65536", status=2).stderr
    assert "3.11" in occonfig("serve", "--release", "3.11", status=2).stderr
    nowhere = tmp_path / "no/kubeconfig"
    assert str(nowhere) in occonfig("serve", "--write-kubeconfig", nowhere, status=2).stderr


def test_the_release_is_the_flag_s_or_else_the_seeds(serve):
    assert serve("-f", SAMPLE).call("GET", "/version")["minor"] == "33"
    old = serve("--release", "4.16")
    assert old.call("GET", "/version")["minor"] == "29"
    assert old.request("GET", f"{CONFIG}/imagepolicies")[0] == 404


def test_a_seed_that_a_server_would_refuse_needs_a_flag(occonfig, serve, tmp_path):
    write(tmp_path / "network.json", MASKED)
    refusal = occonfig("serve", "-f", tmp_path, "--", "true", status=2).stderr
    assert "network.json:1:" in refusal and "--unchecked-seeds" in refusal
    server = serve("-f", tmp_path, "--unchecked-seeds")
    assert server.call("GET", f"{CONFIG}/networks/cluster")["spec"] == MASKED["spec"]
    server.namespace("writable")


def test_an_archive_is_served_as_it_is_and_in_every_group(serve, tmp_path):
    route = {"apiVersion": "route.openshift.io/v1", "kind": "Route", "spec": {"host": "a.test"}}
    route["metadata"] = {"name": "web", "namespace": "shop"}
    secret = {"apiVersion": "v1", "kind": "Secret", "data": {"key": "12 bytes long"}}
    secret["metadata"] = route["metadata"]
    write(tmp_path / "cluster-scoped-resources/config.openshift.io/networks.yaml", MASKED)
    write(tmp_path / "cluster-scoped-resources/config.openshift.io/proxies.yaml", "{cut short")
    write(tmp_path / "namespaces/shop/route.openshift.io/routes.yaml", route)
    write(tmp_path / "namespaces/shop/core/secrets.yaml", secret)
    server = serve("--read-only", "-f", tmp_path)

    assert server.call("GET", f"{CONFIG}/networks/cluster")["spec"] == MASKED["spec"]
    assert server.call("GET", server.path(secret))["data"] == secret["data"]
    assert server.kubectl("get", "routes", "-A", "-o", "name") == "route.route.openshift.io/web\n"
    assert "proxies.yaml" in (server.dir / "log").read_text()
    status, refusal = server.request("DELETE", server.path(route))
    assert (status, refusal["message"]) == (405, "cannot delete routes: this server is read-only")


def test_the_roles_that_are_printed_allow_what_was_done_and_no_more(occonfig, command, tmp_path):
    account = "system:serviceaccount:shop:operator"
    script = '"$0" get proxy cluster >&2; "$0" get co --as ann 2>/dev/null; exit 3'
    flags = ["-f", SAMPLE, "--user", account, "--print-roles"]
    printed = occonfig("serve", *flags, "--", "sh", "-c", script, command, status=3).stdout
    [role] = [r for r in yaml.safe_load_all(printed) if r.get("rules")]
    assert role["rules"] == [
        {
            "apiGroups": ["config.openshift.io"],
            "resources": ["proxies"],
            "resourceNames": ["cluster"],
            "verbs": ["get"],
        }
    ]
    write(tmp_path / "roles.yaml", printed)
    as_account = [command, "get", "proxy", "cluster", "--as", account]
    occonfig("serve", "-f", SAMPLE, "-f", tmp_path, "--", *as_account)


def test_validate_takes_its_schema_from_it(occonfig, command, tmp_path):
    write(tmp_path / "network.json", MASKED)
    validate = ["validate", tmp_path, "-o", "json"]
    served = occonfig("serve", "--", command, *validate, "--from-cluster", status=1).json()
    built_in = occonfig(*validate, status=1).json()
    assert [c["field"] for c in served["causes"]] == [c["field"] for c in built_in["causes"]]
