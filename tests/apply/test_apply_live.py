"""Seeded random writes by several managers, on a real kube-apiserver, on the fake, and through
`validate --request apply`."""

import json
import os
import random
from collections import Counter
from pathlib import Path

import pytest
import yaml
from cluster import CRDS, crd_collection
from random_objects import invent
from twins import APPLY, JSON_PATCH, MERGE, Twins, comparable

SEED = int(os.environ.get("OCCONFIG_SEED", "1"))
GADGETS = yaml.safe_load((Path(__file__).parent.parent / "fixtures/apply/gadgets.yaml").read_text())
OWNER = {"apiVersion": "v1", "kind": "ConfigMap", "name": "a"}


@pytest.fixture(scope="module")
def gadgets(cluster):
    cluster.install([GADGETS])
    yield
    cluster.crds.remove(GADGETS)
    cluster.call("DELETE", f"{CRDS}/{GADGETS['metadata']['name']}")


def invent_write(rng, crd):
    spec = crd["spec"]
    (version,) = spec["versions"]
    properties = version["schema"]["openAPIV3Schema"]["properties"]
    metadata = {"name": "cluster"}
    if rng.random() < 0.5:
        metadata["labels"] = {key: rng.choice("xy") for key in rng.sample("abc", rng.randrange(3))}
    if rng.random() < 0.2:
        metadata["finalizers"] = [f"a.test/{key}" for key in rng.sample("abc", rng.randrange(3))]
    if rng.random() < 0.2:
        metadata["ownerReferences"] = [{**OWNER, "uid": rng.choice("12"), "name": rng.choice("ab")}]
    faults = rng.choice([0, 0, 0, 0.1])
    parts = {p: invent(rng, properties[p], faults) for p in ("spec", "status") if p in properties}
    head = {"apiVersion": f"{spec['group']}/{version['name']}", "kind": spec["names"]["kind"]}
    return {**head, "metadata": metadata, **parts}


def other_write(rng, twins, path, body):
    roll = rng.random()
    if roll < 0.3:
        twins.send("PATCH", path, {"metadata": {"managedFields": [{}]}}, MERGE)
    elif roll < 0.55:
        twins.send("PATCH", f"{path}?fieldManager=patcher", body, MERGE)
    elif roll < 0.65:
        operation = rng.choice(["add", "remove", "replace", "test"])
        patch = [{"op": operation, "path": "/metadata/labels/a", "value": "x"}]
        twins.send("PATCH", f"{path}?fieldManager=patcher", patch, JSON_PATCH)
    elif roll < 0.8:
        twins.send("PUT", f"{path}?fieldManager=updater", body)
    else:
        twins.send("PATCH", f"{path}/status?fieldManager={rng.choice('ab')}", body, APPLY)


def tell_story(rng, twins, crd):
    """Yields the old object, the manager, force, the body and the answer of each apply."""
    path = f"{crd_collection(crd)}/cluster"
    for _ in range(14):
        body = invent_write(rng, crd)
        found, old = twins.real.request("GET", path)
        if found == 200 and rng.random() < 0.4:
            other_write(rng, twins, path, body)
            continue
        manager, force = rng.choice("ab"), rng.random() < 0.4
        query = f"?fieldManager={manager}" + "&force=true" * force
        answer = twins.send("PATCH", path + query, body, APPLY)
        if found == 200:
            yield old, manager, force, body, answer
    twins.send("PATCH", path, {"metadata": {"finalizers": None}}, MERGE)
    twins.send("DELETE", path)


def stored(obj):
    """Without what a verdict leaves to the server."""
    _, made = comparable(200, obj)
    made["metadata"].pop("generation")
    for entry in made["metadata"].get("managedFields", []):
        entry.pop("time", None)
    return made


def test_random_applies(occonfig, cluster, config_crds, gadgets, serve, tmp_path):
    rng = random.Random(SEED)
    twins = Twins(cluster, serve("--no-admission"))
    twins.fake.call("POST", CRDS, GADGETS)
    ours = [crd for crd in config_crds if crd["spec"]["scope"] == "Cluster"]
    (tmp_path / "crd.json").write_text(json.dumps(GADGETS))
    seen = Counter()
    for crd in [*rng.sample(ours, 12), *[GADGETS] * 24]:
        for old, manager, force, body, (status, reply) in tell_story(rng, twins, crd):
            (tmp_path / "old.json").write_text(json.dumps(old))
            flags = ["--request", "apply", "--old", tmp_path / "old.json", "-o", "json"]
            flags += ["--field-manager", manager, "--conflicts", "warn" if force else "error"]
            flags += ["--crds", tmp_path / "crd.json"] * (crd is GADGETS)
            verdict = occonfig("validate", *flags, "-", stdin=json.dumps(body), status=None).json()
            story = json.dumps([old, manager, force, body, reply, verdict], indent=1)
            assert verdict["valid"] == (status == 200), story
            assert status != 200 or stored(verdict["object"]) == stored(reply), story
            seen[status, "managedFields" in old["metadata"]] += 1
    assert {(status, tracked) for status in (200, 409) for tracked in (True, False)} <= set(seen)
    assert {422, 500} <= {status for status, _ in seen}
