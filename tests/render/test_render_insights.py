"""The install-config of an Insights archive, which is masked, in both of its places."""

import json
import tarfile

import pytest

PLACE = "config/configmaps/kube-system/cluster-config-v1"
CONFIG = """apiVersion: v1
baseDomain: {}
metadata: {{name: demo}}
platform:
  openstack: {{apiVIPs: [10.0.0.15], ingressVIPs: [10.0.0.17]}}
"""


def write(root, name, content):
    (root / name).parent.mkdir(parents=True, exist_ok=True)
    (root / name).write_text(content if isinstance(content, str) else json.dumps(content))


@pytest.fixture(params=["text", "map", "packed"])
def archive(request, tmp_path):
    """Makes an archive of an Infrastructure's status and an install-config."""

    def make(status, config=None):
        root, config = tmp_path / "insights", config or CONFIG.format("x" * 70)
        write(root, "config/infrastructure.json", {"metadata": {}, "status": status})
        if request.param == "map":
            metadata = {"name": "cluster-config-v1", "namespace": "kube-system"}
            write(root, f"{PLACE}.json", {"metadata": metadata, "data": {"install-config": config}})
        else:
            write(root, f"{PLACE}/install-config", config)
        if request.param != "packed":
            return root
        with tarfile.open(tmp_path / "insights.tar.gz", "w:gz") as packed:
            packed.add(root / "config", "config")
        return tmp_path / "insights.tar.gz"

    return make


def test_vips_fall_back_on_it(occonfig, archive):
    path = archive({"platform": "OpenStack"})
    found = occonfig("vips", "--fallback", "-f", path, "-o", "json").json()
    assert (found["api"], found["ingress"]) == (["10.0.0.15"], ["10.0.0.17"])


def test_a_broken_one_is_not_taken_for_no_vips(occonfig, archive):
    path = archive({"platform": "OpenStack"}, "platform: [")
    assert "install-config" in occonfig("vips", "--fallback", "-f", path, status=2).stderr


def test_masks_and_what_insights_leaves_out_are_no_drift(occonfig, archive):
    def differences(status, code):
        run = occonfig("render", "--diff", "-f", archive(status), "-o", "json", status=code)
        assert any("DNS: is not in this Insights" in note for note in run.json()["notes"])
        return [difference["field"] for difference in run.json()["differences"]]

    rendered = occonfig("render", "-", "-o", "json", stdin=CONFIG.format("example.com")).stdout
    status = json.JSONDecoder().raw_decode(rendered)[0]["status"]
    status["infrastructureName"] = "xxxx-xxxxx"
    assert differences(status, 0) == []
    status["apiServerURL"] = "https://api.other.example.com:6443"
    assert differences(status, 1) == ["status.apiServerURL"]
