"""The programs in examples/, most of them as a service account of a real server."""

import contextlib
import os
import shlex
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from cluster import rule, wait_for

ROOT = Path(__file__).parents[2]
EXAMPLES = ROOT / "examples"
PAIRS = ["192.0.2.5", "2001:db8::5", "192.0.2.7", "2001:db8::7"]
INFRASTRUCTURE = "/apis/config.openshift.io/v1/infrastructures/cluster"


def run(*command, status=0, env=None, cwd=ROOT):
    done = subprocess.run(
        command, env={**os.environ, **(env or {})}, cwd=cwd, capture_output=True, text=True
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done


@contextlib.contextmanager
def running(*command, env):
    with subprocess.Popen(
        command, env={**os.environ, **env}, stdout=subprocess.PIPE, text=True
    ) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.fixture
def seeded(cluster, occonfig):
    cluster.clear()
    for document in occonfig("convert", *EXAMPLES.glob("cluster/*"), "-o", "json").json_stream():
        cluster.seed(document)
    return cluster


def set_openstack_status(cluster, **fields):
    patch = {"status": {"platformStatus": {"openstack": fields}}}
    cluster.call("PATCH", f"{INFRASTRUCTURE}/status", patch)


@pytest.mark.toolchain
def test_the_vip_example_builds_against_an_installed_prefix(seeded, build_dir, tmp_path):
    run("meson", "install", "-C", build_dir, "--no-rebuild", "--quiet", "--destdir", tmp_path)
    (description,) = tmp_path.rglob("occonfig-kube.pc")
    (header,) = tmp_path.rglob("occonfig/kube.h")
    query = ["pkg-config", f"--define-variable=prefix={header.parents[2]}", "--cflags", "--libs"]
    flags = run(*query, "occonfig-kube", env={"PKG_CONFIG_PATH": str(description.parent)}).stdout
    shutil.copy(EXAMPLES / "openstack-vips.c", tmp_path)
    run("cc", "openstack-vips.c", *shlex.split(flags), cwd=tmp_path)

    account = seeded.service_account()
    env = {**seeded.pod_environment(account), "LD_LIBRARY_PATH": str(description.parents[1])}
    denied = run(tmp_path / "a.out", env=env, status=1)
    assert f'User "{account.user}" cannot get resource "infrastructures"' in denied.stderr
    assert not denied.stdout

    seeded.grant(account.user, [rule("get", "infrastructures", "cluster")])
    assert run(tmp_path / "a.out", env=env).stdout.splitlines() == PAIRS


def test_the_vip_example_reads_a_path(build_dir, tmp_path):
    example = build_dir / "examples/openstack-vips"
    assert run(example, EXAMPLES / "cluster").stdout.splitlines() == PAIRS

    text = (EXAMPLES / "cluster/infrastructure.yaml").read_text()
    (tmp_path / "own.yaml").write_text(text.replace("OpenShiftManagedDefault", "UserManaged"))
    assert run(example, tmp_path / "own.yaml").stdout == ""


def test_the_demo_shows_a_denial_its_rule_and_the_read(build_dir):
    denial, read = run(build_dir / "examples/demo").stdout.split("\n\n")
    assert "is forbidden" in denial
    assert 'verbs: ["get"]' in denial
    assert [line.split()[-1] for line in read.splitlines()[1:]] == PAIRS


def test_the_controller_runs_on_the_role_that_it_prints(seeded, build_dir):
    controller = build_dir / "examples/machine-controller"
    lease = "/apis/coordination.k8s.io/v1/namespaces/default/leases/example-machines"
    account = seeded.service_account(name="example-machines")
    env = seeded.pod_environment(account)
    assert "rights" in run(controller, env=env, status=1).stderr

    seeded.kubectl("apply", "-f", "-", stdin=run(controller, "--roles").stdout)
    wait_for("the roles", lambda: seeded.request("GET", lease, token=account.token)[0] == 404)
    seeded.grant(account.user, [])
    with running(controller, env=env) as process:
        assert process.stdout.readline().split()[5:] == PAIRS
        set_openstack_status(seeded, ingressIPs=["192.0.2.8"], ingressIP="192.0.2.8")
        assert any(line.split()[5:] == [*PAIRS[:2], "192.0.2.8"] for line in process.stdout)
        assert seeded.call("GET", lease)["spec"]["holderIdentity"]
        process.terminate()
        assert process.wait(60) == 0
    assert seeded.call("GET", lease)["spec"]["holderIdentity"] == ""


def test_the_controller_gives_up_its_lease_on_ctrl_c(serve, build_dir):
    server = serve("-f", EXAMPLES / "cluster")
    lease = "/apis/coordination.k8s.io/v1/namespaces/default/leases/example-machines"
    env = {"KUBECONFIG": str(server.kubeconfig)}
    with running(build_dir / "examples/machine-controller", env=env) as process:
        assert process.stdout.readline().split()[5:] == PAIRS
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 0
    assert server.call("GET", lease)["spec"]["holderIdentity"] == ""


def test_the_controllers_own_test_passes_on_a_server(seeded, build_dir):
    try:
        env = {"KUBECONFIG": str(seeded.kubeconfig)}
        run(build_dir / "examples/machine-controller-test", "--live", env=env)
    finally:
        made = ["node/worker-0", "pod/agent", "serviceaccount/default"]
        seeded.kubectl("delete", "--ignore-not-found", "--wait=false", *made)


def test_the_shipped_role_reads_and_does_not_write(seeded, occonfig):
    account = seeded.service_account()
    seeded.kubectl("apply", "-f", EXAMPLES / "config-reader.yaml")
    binding = ["--clusterrole=occonfig-reader", f"--serviceaccount=default:{account.name}"]
    seeded.kubectl("create", "clusterrolebinding", "example-reader", *binding)
    source = ["--kubeconfig", account.kubeconfig]

    wait_for("the role", lambda: occonfig("get", "co", *source, status=None).returncode == 0)
    assert occonfig("vips", *source, "-o", "json").json()["api"] == PAIRS[:2]
    occonfig("can-i", "update", "infrastructures", *source, status=1)


def test_the_sample_is_valid(occonfig):
    verdicts = occonfig("validate", EXAMPLES / "cluster", "-o", "json").json_stream()
    assert [verdict["warnings"] for verdict in verdicts] == [[]] * 10


FOLLOW = "get list watch"
MACHINE_API = {
    "machine-api-controllers": [
        rule(FOLLOW, "apiservers infrastructures dnses clusterversions featuregates")
    ],
    "machine-api-operator": [
        rule("get", "infrastructures infrastructures/status"),
        rule(FOLLOW, "apiservers featuregates featuregates/status proxies clusterversions"),
        rule(f"create {FOLLOW} update", "clusteroperators clusteroperators/status"),
    ],
}


@pytest.mark.parametrize(("name", "how"), zip(MACHINE_API, ["watched", "polled"], strict=True))
def test_the_machine_api_accounts_read_and_follow(seeded, build_dir, name, how):
    account = seeded.service_account(MACHINE_API[name], name, "openshift-machine-api")
    env = seeded.pod_environment(account)
    assert run(build_dir / "examples/openstack-vips", env=env).stdout.splitlines() == PAIRS

    with running(build_dir / "tests/reader/follow", env=env) as process:
        seen = [process.stdout.readline()]
        for address in ["192.0.2.8", "192.0.2.9"]:
            set_openstack_status(seeded, ingressIPs=[address], ingressIP=address)
            seen.append(process.stdout.readline())
        assert process.wait() == 0
    assert [line.split()[0] for line in seen] == ["192.0.2.7", "192.0.2.8", "192.0.2.9"]
    assert seen[-1].split()[1] == how
