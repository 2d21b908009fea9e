"""mirrors: on files, and on a real server."""

import json
import re
from pathlib import Path

import pytest
from cluster import rule

ROOT = Path(__file__).resolve().parents[2]
SETTINGS = ROOT / "tests/fixtures/admission/mirrors.yaml"
CART = "quay.example/shop/cart:2"
DIGEST = "@sha256:" + "0123456789abcdef" * 4


def test_the_text_is_as_the_manual_shows_it(occonfig):
    page = (ROOT / "docs/mirrors.md").read_text()
    image, shown = re.search(
        r"^\$ occonfig mirrors (\S+) .*?\n(.*?)^```", page, re.M | re.S
    ).groups()
    assert occonfig("mirrors", image, "-f", SETTINGS).stdout == shown


def test_files_serve_the_older_policies_too(occonfig):
    image = f"quay.example/tools/lint{DIGEST}"
    answer = occonfig("mirrors", image, "-f", SETTINGS, "-o", "json").json()
    assert answer["sources"] == [f"near.example/tools/lint{DIGEST}", image]
    assert answer["decidedBy"]["kind"] == "ImageContentSourcePolicy"


def test_exit_status(occonfig):
    assert "No mirror set" in occonfig("mirrors", "other.example/a", "-f", SETTINGS).stdout
    blocked = occonfig("mirrors", "far.example/a", "-f", SETTINGS, "-o", "json", status=1)
    assert blocked.json()["sources"] == []
    assert "registry's host" in occonfig("mirrors", "cart", "-f", SETTINGS, status=2).stderr
    refused = occonfig("mirrors", CART, "-f", SETTINGS.with_name("refused.yaml"), status=2)
    assert re.search(r"refused.yaml:\d+:\d+: .*mirrorSourcePolicy", refused.stderr)


@pytest.mark.parametrize(
    ("api_version", "kind", "key"),
    [
        ("config.openshift.io/v1", "ImageTagMirorSet", "imageTagMirrors"),
        ("operator.openshift.io/v1alpha1", "ImageTagMirrorSet", "imageTagMirrors"),
        ("config.openshift.io/v1", "ImageDigestMirrorSet", "repositoryDigestMirrors"),
        ("config.openshift.io/v1", "ImageContentPolicy", "repositoryDigestMirrors"),
    ],
)
def test_mirrors_under_a_wrong_kind_get_a_warning(occonfig, api_version, kind, key):
    spec = {key: [{"source": "quay.example", "mirrors": ["near.example"]}]}
    text = json.dumps(dict(apiVersion=api_version, kind=kind, metadata={"name": "a"}, spec=spec))
    run = occonfig("mirrors", CART, "-f", "-", stdin=text)
    assert "near.example" not in run.stdout
    assert run.stderr.count(f"{kind}/a spec.{key} has no effect") == 1


def test_an_insights_archive_cannot_rule_mirrors_out(occonfig, tmp_path):
    (tmp_path / "config").mkdir()
    (tmp_path / "config/proxy.json").write_text('{"metadata": {"name": "cluster"}}')
    assert "Insights collects no mirror" in occonfig("mirrors", CART, "-f", tmp_path).stderr
    assert "Insights" not in occonfig("mirrors", CART, "-f", tmp_path, "-f", SETTINGS).stderr


def test_a_live_cluster_needs_only_the_stated_rights(occonfig, cluster):
    for document in occonfig("convert", SETTINGS, "-o", "json").json_stream():
        if document["apiVersion"].startswith("config."):
            cluster.seed(document)
    rules = [
        rule("list", "imagedigestmirrorsets imagetagmirrorsets"),
        rule("get", "images", "cluster"),
        rule("get", "clusterversions", "version"),
        rule("list", "imagecontentsourcepolicies", group="operator.openshift.io"),
    ]
    source = "--kubeconfig", cluster.service_account(rules).kubeconfig
    answer = json.loads(occonfig("mirrors", CART, *source, "-o", "json").stdout)
    assert answer["sources"] == ["near.example/shop/cart:2"]

    source = "--kubeconfig", cluster.service_account(rules[1:]).kubeconfig
    assert "imagedigestmirrorsets" in occonfig("mirrors", CART, *source, status=2).stderr
