"""Rendered objects, drift and the fallback reader on a real API server."""

import json
import os
import subprocess
from pathlib import Path

import pytest
import yaml
from cluster import rule

FIXTURES = Path(__file__).parent.parent / "fixtures/render"
CONFIG_MAP = "/api/v1/namespaces/kube-system/configmaps/cluster-config-v1"
INFRASTRUCTURE = "/apis/config.openshift.io/v1/infrastructures/cluster"
MARK = "occonfig/platform-status-from"
LOOKUPS = [
    f"--{name}=given"
    for name in [
        "public-zone",
        "private-zone",
        "subscription-id",
        "instance-crn",
        "vpc-region",
        "cos-region",
    ]
]


@pytest.fixture
def record(cluster):
    """Empties the cluster, and gives a way to store a fixture as its install-config."""

    def store(name):
        metadata = {"name": "cluster-config-v1", "namespace": "kube-system"}
        data = {"install-config": (FIXTURES / f"{name}.yaml").read_text()}
        cluster.seed({"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data})

    cluster.clear()
    yield store
    cluster.request("DELETE", CONFIG_MAP)


def contains(whole, part):
    """Whether `whole` is `part` with at most some defaults added."""
    if isinstance(part, dict):
        return all(not v or contains(whole.get(k), v) for k, v in part.items())
    if isinstance(part, list):
        return len(whole) == len(part) and all(map(contains, whole, part))
    return whole == part


@pytest.mark.parametrize("name", sorted(path.stem for path in FIXTURES.glob("*.yaml")))
def test_the_server_keeps_all_that_is_rendered(occonfig, cluster, record, name):
    config = yaml.safe_load((FIXTURES / f"{name}.yaml").read_text())
    # The server has the default feature set, which lacks this field.
    config.get("networking", {}).pop("networkObservability", None)
    text = json.dumps(config)
    for obj in occonfig("render", "-", *LOOKUPS, "-o", "json", stdin=text).json_stream():
        assert contains(cluster.seed(obj), obj)
    occonfig("render", "-", *LOOKUPS, "--diff", "--kubeconfig", cluster.kubeconfig, stdin=text)


def test_drift_from_the_clusters_own_config(occonfig, cluster, record):
    record("baremetal")
    for obj in occonfig("render", FIXTURES / "baremetal.yaml", "-o", "json").json_stream():
        cluster.seed(obj)
    cluster.kubectl("patch", "proxy", "cluster", "--type=merge", '-p={"spec":{"noProxy":"*"}}')

    run = occonfig("render", "--diff", "--kubeconfig", cluster.kubeconfig, "-o", "json", status=1)
    assert run.json()["differences"] == [
        {
            "kind": "Proxy",
            "name": "cluster",
            "field": "spec.noProxy",
            "expected": ".example.org,198.51.100.0/24",
            "actual": "*",
        }
    ]


@pytest.fixture
def probe(build_dir, cluster, record):
    """A cluster from before platformStatus, and a program that reads it with the fallback."""

    def run(action, kubeconfig=cluster.kubeconfig, status=0):
        done = subprocess.run(
            [build_dir / "tests/render/fallback-probe", action],
            env={**os.environ, "KUBECONFIG": str(kubeconfig)},
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == status, done.stdout + done.stderr
        return done.stdout if status else json.loads(done.stdout)

    record("openstack")
    head = {"apiVersion": "config.openshift.io/v1", "kind": "Infrastructure"}
    old = {"metadata": {"name": "cluster"}, "spec": {}, "status": {"platform": "OpenStack"}}
    cluster.seed({**head, **old})
    return run


@pytest.mark.parametrize("action", ["get", "watch"])
def test_the_fallback_fills_and_says_so(probe, action):
    found = probe(action)
    assert found["status"]["platformStatus"]["openstack"]["ingressIPs"] == ["198.51.100.10"]
    assert found["metadata"]["annotations"] == {MARK: "kube-system/cluster-config-v1"}


def test_the_mark_is_not_written_back(probe, cluster):
    probe("label")
    stored = cluster.call("GET", INFRASTRUCTURE)
    assert stored["metadata"]["labels"] == {"seen": "yes"}
    assert "annotations" not in stored["metadata"] and "platformStatus" not in stored["status"]


def test_the_fallback_names_the_right_that_it_lacks(probe, cluster):
    account = cluster.service_account([rule("get", "infrastructures")])
    message = probe("get", account.kubeconfig, status=46)
    assert "cannot fill status.platformStatus" in message and "configmaps" in message
