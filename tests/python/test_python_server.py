"""The pytest fixtures, with the `kubernetes` client on the served one."""

import subprocess

import occonfig as oc
import pytest
from kubernetes import client, config, dynamic, watch
from occonfig import v1
from occonfig.pytest_plugin import fake_cluster, fake_kubeconfig, fake_server  # noqa: F401
from python_support import BUILD, SAMPLE

# ruff: noqa: F811

PROXY = ("config.openshift.io", "v1", "proxies", "cluster")


@pytest.fixture
def api(fake_kubeconfig):
    with config.new_client_from_config(str(fake_kubeconfig)) as made:
        yield made


@pytest.mark.parametrize(
    ("fake_cluster", "has_backups", "minor"),
    [
        ("4.16", False, "29"),
        (("4.18", "TechPreviewNoUpgrade"), True, "31"),
        ({"release": "4.17", "now": 1}, False, "30"),
    ],
    indirect=["fake_cluster"],
)
def test_the_parameter_chooses_the_cluster(api, has_backups, minor):
    assert client.VersionApi(api).get_code().minor == minor
    [group] = [g for g in client.ApisApi(api).get_api_versions().groups if g.name == PROXY[0]]
    assert ("v1alpha1" in [version.version for version in group.versions]) == has_backups


def test_the_typed_client_writes_patches_and_watches(api):
    core = client.CoreV1Api(api)
    sent = client.V1ConfigMap(metadata=client.V1ObjectMeta(name="a"), data={"a": "1"})
    core.create_namespaced_config_map("default", sent)
    events = watch.Watch().stream(core.list_namespaced_config_map, "default")
    assert next(events)["object"].data == {"a": "1"}
    core.patch_namespaced_config_map("a", "default", {"data": {"b": "2"}})
    assert next(events)["object"].data == {"a": "1", "b": "2"}
    core.patch_namespaced_config_map("a", "default", [{"op": "remove", "path": "/data/a"}])
    assert next(events)["object"].data == {"b": "2"}
    core.delete_namespaced_config_map("a", "default")
    assert next(events)["type"] == "DELETED"
    events.close()


def test_custom_objects_and_the_dynamic_client(api, fake_cluster, tmp_path):
    fake_cluster.load(SAMPLE)
    custom = client.CustomObjectsApi(api)
    custom.patch_cluster_custom_object(*PROXY, {"spec": {"noProxy": ".a"}})
    assert fake_cluster.open().get(v1.Proxy).spec.no_proxy == ".a"
    fake_cluster.inject(oc.ConflictError)
    with pytest.raises(client.ApiException) as raised:
        custom.get_cluster_custom_object(*PROXY)
    assert raised.value.status == 409

    resources = dynamic.DynamicClient(api, cache_file=str(tmp_path / "cache")).resources
    assert resources.get(api_version="v1", kind="Namespace").get("default").status.phase == "Active"


def test_a_subprocess_finds_it_as_any_user(fake_cluster, fake_server, fake_kubeconfig, tmp_path):
    fake_cluster.load(SAMPLE)
    get = [BUILD / "cli/occonfig", "get", "proxy", "cluster"]
    assert subprocess.run(get).returncode == 0
    as_ann = fake_server.write_kubeconfig(tmp_path / "ann", "ann")
    assert subprocess.run([*get, "--kubeconfig", as_ann]).returncode == 1
    assert [call.user for call in fake_cluster.calls] == ["system:admin", "ann"]
    assert fake_server.url in fake_kubeconfig.read_text()


def test_a_table():
    [row] = oc.table(oc.load(SAMPLE / "clusterversion.yaml"))["rows"]
    assert row["cells"][:2] == ["version", "4.20.3"]
