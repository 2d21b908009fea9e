"""Holds `occonfig validate` to the answers of a real kube-apiserver."""

import json
import os
import random
from pathlib import Path

import pytest
import yaml
from cluster import CRDS, rule, wait_for
from random_objects import invent

FIXTURES = Path(__file__).parent.parent / "fixtures/validate"
CASES = yaml.safe_load((FIXTURES / "cases.yaml").read_text())["cases"]
SEED = int(os.environ.get("OCCONFIG_SEED", "1"))
DRY_RUN = "?dryRun=All&fieldValidation=Ignore"


def ask(cluster, request, new, old=None):
    """The server's causes, whether it may have left some out, and what it would store."""
    if old is None:
        status, reply = cluster.request("POST", cluster.collection(new) + DRY_RUN, new)
    else:
        metadata = {**new["metadata"], "resourceVersion": old["metadata"]["resourceVersion"]}
        path = cluster.path(new) + ("/status" if request == "status" else "") + DRY_RUN
        status, reply = cluster.request("PUT", path, {**new, "metadata": metadata})
    if status < 300:
        return set(), False, content(reply)
    assert status == 422, reply
    causes = reply["details"]["causes"]
    found = [cause for cause in causes if "rules were not checked" not in cause["message"]]
    return places(found), len(found) < len(causes), None


def places(causes):
    return {
        f"{c.get('field', '').replace('<nil>', '')} {c['reason'].removeprefix('FieldValue')}"
        for c in causes
    }


def content(obj):
    return {k: v for k, v in obj.items() if k not in ("apiVersion", "kind", "metadata")}


def widget(fields, version="v1"):
    metadata = {"name": "w", **fields.get("metadata", {})}
    return {
        **fields,
        "apiVersion": f"example.com/{version}",
        "kind": "Widget",
        "metadata": metadata,
    }


@pytest.fixture(scope="module")
def widgets(cluster):
    """Installs Widget with a second version that checks nothing, to store invalid objects."""
    crd = yaml.safe_load((FIXTURES / "widgets.yaml").read_text())
    lax = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    crd["spec"]["versions"].append({"name": "v0", "served": True, "storage": False, "schema": lax})
    cluster.install([crd])
    yield
    cluster.crds.remove(crd)
    cluster.call("DELETE", f"{CRDS}/widgets.example.com")


@pytest.mark.parametrize("case", CASES, ids=lambda case: json.dumps(case["new"])[:50])
def test_the_server_gives_the_recorded_answer(cluster, widgets, case):
    old = cluster.seed(widget(case["old"], "v0")) if "old" in case else None
    try:
        causes, _, stored = ask(cluster, case.get("request"), widget(case["new"]), old)
    finally:
        if old:
            cluster.call("DELETE", cluster.path(old))
    assert causes == set(case.get("causes", []))
    if "stored" in case:
        assert stored == case["stored"]


def invent_object(rng, crd, faults):
    (version,) = crd["spec"]["versions"]
    properties = version["schema"]["openAPIV3Schema"]["properties"]
    parts = {p: invent(rng, properties[p], faults) for p in ("spec", "status") if p in properties}
    return {
        "apiVersion": f"config.openshift.io/{version['name']}",
        "kind": crd["spec"]["names"]["kind"],
        "metadata": {"name": "cluster"},
        **parts,
    }


def store_one(cluster, rng, crd):
    for _ in range(50):
        obj = invent_object(rng, crd, 0)
        status, stored = cluster.request("POST", cluster.collection(obj), obj)
        if status == 201:
            update = {**obj, "metadata": stored["metadata"]}
            status, reply = cluster.request("PUT", cluster.path(obj) + "/status", update)
            return reply if status == 200 else stored
    return None


@pytest.fixture(scope="module")
def plain_user(cluster):
    """The kubeconfig of a user with no rights, once the server has published every schema."""

    def is_published():
        status, document = cluster.request("GET", "/openapi/v3/apis/config.openshift.io/v1")
        posted = [p for p in document["paths"].values() if "post" in p] if status == 200 else []
        ours = [crd for crd in cluster.crds if crd["spec"]["group"] == "config.openshift.io"]
        return len(posted) == sum(crd["spec"]["versions"][0]["name"] == "v1" for crd in ours)

    wait_for("the OpenAPI document", is_published)
    return cluster.service_account().kubeconfig


@pytest.mark.parametrize("verb", ["create", "update", "status"])
def test_random_objects(occonfig, cluster, config_crds, plain_user, tmp_path, verb):
    rng = random.Random(f"{SEED} {verb}")
    cluster.clear()
    olds, news, wanted = [], [], []
    for crd in config_crds:
        if verb == "status" and "subresources" not in crd["spec"]["versions"][0]:
            continue
        old = None
        if verb != "create" and not (old := store_one(cluster, rng, crd)):
            continue  # chance does not meet the rules of a few kinds
        olds.append(old)
        for _ in range(8 + len(json.dumps(crd)) // 1000):
            news.append(invent_object(rng, crd, rng.choice([0, 0.05, 0.2])))
            wanted.append(ask(cluster, verb, news[-1], old))
    assert len(olds) >= 20
    assert 0.2 < sum(not causes for causes, _, _ in wanted) / len(wanted) < 0.9

    (tmp_path / "old.json").write_text("\n".join(map(json.dumps, olds)))
    flags = ["--request", verb, "--unknown-fields", "warn", "-o", "json", "-"]
    flags += ["--old", tmp_path / "old.json"] if verb != "create" else []
    for schema in [], ["--from-cluster", "--kubeconfig", plain_user]:
        run = occonfig(
            "validate", *schema, *flags, stdin="\n".join(map(json.dumps, news)), status=1
        )
        for new, answer, (causes, partial, stored) in zip(
            news, run.json_stream(), wanted, strict=True
        ):
            got = places(answer["causes"])
            assert got >= causes if partial else got == causes, (json.dumps(new), got, causes)
            assert causes or content(answer["object"]) == stored


def owners(obj):
    entries = obj["metadata"].get("managedFields", [])
    return {(e["manager"], e["operation"], e.get("subresource")): e["fieldsV1"] for e in entries}


def apply(cluster, obj, query):
    path = f"{cluster.path(obj)}?fieldManager=occonfig{query}"
    return cluster.request("PATCH", path, obj, content_type="application/apply-patch+yaml")


@pytest.mark.parametrize("has_owners", [True, False])
def test_random_applies(occonfig, cluster, config_crds, tmp_path, has_owners):
    rng = random.Random(f"{SEED} apply {has_owners}")
    cluster.clear()
    olds, news = [], []
    for crd in config_crds:
        if not (old := store_one(cluster, rng, crd)):
            continue
        apply(cluster, invent_object(rng, crd, 0), "&force=true")  # what it drops must then go
        if not has_owners:
            cluster.call("PATCH", cluster.path(old), {"metadata": {"managedFields": [{}]}})
        olds.append(cluster.call("GET", cluster.path(old)))
        news += [invent_object(rng, crd, rng.choice([0, 0, 0.1])) for _ in range(6)]
    assert all(bool(owners(old)) == has_owners for old in olds if old["spec"])
    (tmp_path / "old.json").write_text("\n".join(map(json.dumps, olds)))

    for conflicts, query in [("warn", "&force=true"), ("error", "")]:
        flags = ["--request=apply", "--old", tmp_path / "old.json", "--conflicts", conflicts]
        text = "\n".join(map(json.dumps, news))
        answers = occonfig(
            "validate", *flags, "-o", "json", "-", stdin=text, status=1
        ).json_stream()
        assert len(answers) == len(news) and sum(a["valid"] for a in answers) > len(news) / 5
        for new, answer in zip(news, answers):
            status, reply = apply(cluster, new, query + "&dryRun=All")
            assert answer["valid"] == (status < 300), (json.dumps(new), reply, answer["causes"])
            if status == 409:
                assert places(reply["details"]["causes"]) <= places(answer["causes"])
            if answer["valid"]:
                assert content(answer["object"]) == content(reply), json.dumps(new)
                assert owners(answer["object"]) == owners(reply), json.dumps(new)


def test_against_a_cluster_that_may_only_be_read(occonfig, cluster):
    cluster.clear()
    for obj in yaml.safe_load_all((FIXTURES.parent / "validate-cluster/objects.yaml").read_text()):
        if obj["kind"] in ("ClusterVersion", "Network"):
            cluster.seed(obj)
    reader = cluster.service_account([rule("get list", "*")])
    flags = ["--against-cluster", "--kubeconfig", reader.kubeconfig, "--fail-on=operator"]

    def change(kind, spec, status):
        head = {"apiVersion": "config.openshift.io/v1", "metadata": {"name": "cluster"}}
        text = json.dumps({**head, "kind": kind, "spec": spec})
        run = occonfig("validate", *flags, "--request=apply", "-", stdin=text, status=status)
        return run.stdout

    change("Network", {"serviceNodePortRange": "20000-32767"}, 0)
    change("Network", {"serviceNodePortRange": "30000-31000"}, 1)
    assert "needs release 4.2" in change("Image", {"imageStreamImportMode": "Legacy"}, 1)
    # It may not list ConfigMaps.
    spec = {"httpProxy": "http://proxy.example", "trustedCA": {"name": "bundle"}}
    assert "not checked without the cluster: spec.trustedCA.name" in change("Proxy", spec, 0)
