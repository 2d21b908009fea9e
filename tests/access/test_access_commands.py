"""`-f`, `rbac` and offline `can-i`, with no server."""

import tarfile
from pathlib import Path

import pytest

SAMPLE = Path(__file__).parents[2] / "examples/cluster"
ACCOUNT = ["--service-account", "infra/ports"]
AS_ACCOUNT = ["--as", "system:serviceaccount:infra:ports"]


def test_a_bad_file_is_a_warning_until_it_is_needed(occonfig, tmp_path):
    (tmp_path / "dnses.yaml").write_text('items: ["cut')
    source = ["-f", SAMPLE, "-f", tmp_path]
    run = occonfig("get", "proxy", *source, "-o", "name")
    assert run.stdout == "proxy.config.openshift.io/cluster\n"
    assert "dnses.yaml" in run.stderr
    assert "partial" in run.stderr
    occonfig("get", "dns", "cluster", *source, status=2)
    occonfig("get", "oauth", "cluster", *source, status=1)


def test_an_insights_file_may_be_utf_16(occonfig, tmp_path):
    (tmp_path / "proxy.json").write_text('{"metadata": {"name": "cluster"}}', encoding="utf-16")
    run = occonfig("get", "proxy", "-f", tmp_path / "proxy.json", "-o", "name")
    assert run.stdout == "proxy.config.openshift.io/cluster\n"


def test_standard_input_overrides_files(occonfig):
    text = "{apiVersion: config.openshift.io/v1, kind: Proxy, metadata: {name: cluster}, spec: {}}"
    run = occonfig("get", "proxy", "cluster", "-f", "-", "-f", SAMPLE, "-o", "json", stdin=text)
    assert run.json()["spec"] == {}


@pytest.mark.parametrize("mode", ["w", "w:gz", "w:bz2", "w:xz"])
def test_a_packed_archive_is_known_by_its_content(occonfig, tmp_path, mode):
    with tarfile.open(tmp_path / "download", mode) as packed:
        packed.add(SAMPLE, "cluster")
    assert "unpack it" in occonfig("vips", "-f", tmp_path / "download", status=2).stderr


@pytest.mark.parametrize(
    ("need", "group", "resource", "name"),
    [
        ("get:Infrastructure/cluster", "config.openshift.io", "infrastructures", "cluster"),
        ("get:co/dns:status", "config.openshift.io", "clusteroperators/status", "dns"),
        ("get:co:status", "config.openshift.io", "clusteroperators/status", None),
        ("create:co/dns", "config.openshift.io", "clusteroperators", None),
        ("get:nodes", "config.openshift.io", "nodes", None),
        ("get:nodes.", "", "nodes", None),
        ("get:ConfigMap/a", "", "configmaps", "a"),
        ("get:deploy.apps", "apps", "deployments", None),
        ("get:leases", "coordination.k8s.io", "leases", None),
        ("get:networks.operator.openshift.io", "operator.openshift.io", "networks", None),
        ("get:clusterroles/system:a:", "rbac.authorization.k8s.io", "clusterroles", "system:a"),
    ],
)
def test_needs_as_people_write_them(occonfig, need, group, resource, name):
    role, binding = occonfig("rbac", *ACCOUNT, "--need", need, "-o", "json").json_stream()
    (rule,) = role["rules"]
    assert (rule["apiGroups"], rule["resources"]) == ([group], [resource])
    assert rule.get("resourceNames") == (name and [name])
    assert binding["roleRef"]["name"] == role["metadata"]["name"]


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["rbac", *ACCOUNT], "--need"),
        (["rbac", "--need", "get:proxies"], "--service-account"),
        (["rbac", "--service-account", "ports", "--need", "get:proxies"], "NAMESPACE/NAME"),
        (["rbac", *ACCOUNT, "--need", "proxies"], "VERBS:RESOURCE"),
        (["rbac", *ACCOUNT, "--need", "get,wacth:proxies"], '"wacth" is no verb'),
        (["rbac", *ACCOUNT, "--need", "get:proxys"], '"proxys"'),
        (["rbac", *ACCOUNT, "--need", "get:proxies/"], "is no name"),
        (["can-i", "get", "proxies", "-f", SAMPLE], "--as"),
        (["can-i", "get", "proxies/a", "b"], "twice"),
    ],
)
def test_mistakes_are_named(occonfig, arguments, says):
    run = occonfig(*arguments, status=2)
    assert says in run.stderr
    assert not run.stdout


def test_can_i_reads_what_rbac_prints(occonfig):
    needs = ["--need", "get:proxies/cluster", "--need", "list:configmaps", "-n", "web"]
    roles = occonfig("rbac", *ACCOUNT, *needs).stdout

    def can(*request):
        return occonfig("can-i", *request, "-f", "-", *AS_ACCOUNT, stdin=roles, status=None).stdout

    assert can("get", "proxy", "cluster") == can("list", "configmaps", "-n", "web") == "yes\n"
    assert can("get", "proxy") == can("list", "configmaps") == "no\n"
