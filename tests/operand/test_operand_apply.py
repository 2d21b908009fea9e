"""Installing, moving between versions, waiting, and rights."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml
from cluster import CRDS, RBAC, rule, wait_for
from operand_support import FIXTURES, RECORD, config_map, names

EXAMPLE = Path(__file__).resolve().parents[2] / "examples/operator"
FIRST = {"Deployment/web", "ConfigMap/settings"}
LAST = FIRST | {"Role/web", "RoleBinding/web"}


def set_status(kiosk, behind=0, **status):
    path = kiosk.path("Deployment", "web")
    deployment = kiosk.cluster.call("GET", path)
    deployment["status"] = {
        "observedGeneration": deployment["metadata"]["generation"] - behind,
        "conditions": [{"type": "Available", "status": "True"}],
        **status,
    }
    kiosk.cluster.call("PUT", f"{path}/status", deployment)


def read_until(process, fragment):
    assert any(fragment in line for line in process.stderr), f"never said {fragment!r}"


def test_first_to_last_and_back(kiosk):
    kiosk.apply("1.0.0")
    first = kiosk.state()
    assert kiosk.names() == FIRST

    done = kiosk.apply("latest", "-o", "json")
    plan = done.json()
    job = names(plan["steps"][1]["apply"])[-1]
    assert (plan["from"], plan["to"]) == ("1.0.0", "1.3.0")
    assert [(step["version"], names(step["delete"])) for step in plan["steps"]] == [
        ("1.1.0", ["ConfigMap/settings"]),
        ("1.2.0", ["Shelf/front"]),
        ("1.3.0", [job]),
    ]
    assert job.startswith("Job/migrate-")
    assert done.stderr.startswith("Server: https://127.0.0.1:")
    assert f"  deleted  Shelf {kiosk.namespace}/front\n" in done.stderr
    assert names(plan["steps"][1]["keep"]) == [f"Namespace/{kiosk.namespace}"]
    assert kiosk.names() == LAST
    assert kiosk.exists()
    kiosk.cluster.call("GET", f"{CRDS}/shelves.operand.example.com")
    assert set(names(kiosk.status()["resources"])) == LAST
    assert "Version:    1.3.0\n" in kiosk.run("status", "").stdout

    plan = kiosk.apply("1.0", "-o", "json").json()
    assert [step["version"] for step in plan["steps"]] == ["1.2.0", "1.1.0", "1.0.0"]
    assert kiosk.state() == first


def test_each_step_waits_for_its_deployments(kiosk):
    kiosk.apply("1.0.0")
    with kiosk.start("1.3.0") as process:
        read_until(process, "web: not available")
        assert kiosk.names() == FIRST  # no Shelf yet, and nothing deleted
        assert kiosk.stage() == ("1.0.0", "1.1.0")
        set_status(kiosk)

        read_until(process, "has not seen the update")
        set_status(kiosk, replicas=2, updatedReplicas=1)
        read_until(process, "not rolled out")
        assert "Shelf/front" in kiosk.names()
        set_status(kiosk, replicas=1, updatedReplicas=1)

        read_until(process, "has not seen the update")
        assert kiosk.status()["version"] == "1.2.0"
        set_status(kiosk)
        assert process.communicate()[0] == "Kiosk main is at 1.3.0\n"
    assert process.returncode == 0


def test_a_wait_that_runs_out_says_why_and_resumes(kiosk):
    def wait(status):
        return kiosk.run("apply", "1.0.0", "--timeout", "50ms", status=status).stderr

    assert f"timed out waiting for Deployment {kiosk.namespace}/web: not available" in wait(1)
    assert kiosk.stage() == (None, "1.0.0")
    for status, reason in [("True", "ReplicaSetUpdated"), ("False", "ProgressDeadlineExceeded")]:
        progress = {"type": "Progressing", "status": status, "reason": reason, "message": "slow"}
        set_status(kiosk, conditions=[{"type": "Available", "status": "True"}, progress])
        assert "not rolled out: slow" in wait(1)
    set_status(kiosk)
    wait(0)
    assert kiosk.stage() == ("1.0.0", None)


def test_a_second_apply_only_undoes_drift(kiosk):
    kiosk.apply("1.0.0")
    kiosk.apply("1.2.0")
    before = kiosk.objects()
    kiosk.apply("1.2.0")
    assert kiosk.objects() == before

    (job,) = (name for name in before if name.startswith("Job/"))
    kiosk.cluster.call("DELETE", kiosk.path(*job.split("/")) + "?propagationPolicy=Background")
    kiosk.cluster.call("DELETE", kiosk.path("Deployment", "web"))
    kiosk.apply("1.2.0")
    assert kiosk.names() == {"Deployment/web"}  # a Job that deleted itself does not run again


def test_a_named_job_is_replaced_when_it_changes(kiosk):
    def job(image):
        pod = {"restartPolicy": "Never", "containers": [{"name": "main", "image": image}]}
        common = {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "setup"}}
        return {**common, "spec": {"template": {"spec": pod}}}

    for version in ["1.0.0", "1.1.0"]:
        kiosk.write(f"catalog/{version}/job.yaml", job(f"setup:{version}"))
        kiosk.apply(version)
    assert kiosk.state()["Job/setup"]["spec"]["containers"][0]["image"] == "setup:1.1.0"


def test_additional_manifests_hold_through_every_step(kiosk):
    for version in ["1.0.0", "1.1.0", "1.2.0", "1.3.0"]:
        kiosk.write(f"follows-{version}.yaml", config_map("follows", version))
    kiosk.write("override.yaml", config_map("settings", theme="mine"))
    kiosk.write("pinned-1.0.0.yaml", config_map("pinned", "1.0.0"))
    kiosk.write("pinned-1.3.0.yaml", config_map("pinned", "1.3.0"))

    def extras(version):
        urls = ["follows-${VERSION}.yaml", "override.yaml", f"pinned-{version}.yaml"]
        return {"additionalManifests": [{"url": url} for url in urls]}

    kiosk.apply("1.0.0", **extras("1.0.0"))
    before = kiosk.objects()
    assert before["ConfigMap/settings"]["data"] == {"theme": "mine"}
    steps = kiosk.apply("1.3.0", "-o", "json", **extras("1.3.0")).json()["steps"]
    assert ["ConfigMap/pinned" in names(step["apply"]) for step in steps] == [False, False, True]
    assert steps[0]["manifests"][1]["url"].endswith("follows-1.1.0.yaml")
    for name, item in kiosk.objects().items():
        assert name not in before or item["metadata"]["uid"] == before[name]["metadata"]["uid"]
    assert kiosk.names() == LAST | {"ConfigMap/follows", "ConfigMap/pinned"}


def test_old_manifests_need_not_be_reachable(kiosk):
    kiosk.apply("1.0.0")
    shutil.rmtree(kiosk.catalog)
    kiosk.catalog = None
    assert "no catalogue was given" in kiosk.apply("1.1.0", status=1).stderr
    kiosk.apply("1.1.0", manifests=[{"url": str(kiosk.write("new.yaml", config_map("new")))}])
    assert kiosk.names() == {"ConfigMap/new"}


def test_what_another_operand_took_over_is_kept(kiosk):
    kiosk.apply("1.0.0")
    other = {"metadata": {"name": "Not a DNS name"}}
    kiosk.write("other.yaml", config_map("settings"))
    kiosk.apply("1.0.0", manifests=[{"url": "other.yaml"}], **other)
    assert "is not the last that applied it" in kiosk.apply("1.1.0").stderr
    assert {
        "ConfigMap/settings",
        "ConfigMap/operand.f63e8220067823b30dfea21367e16887",
    } <= kiosk.names()


def test_a_namespace_that_nothing_makes_is_an_error(kiosk):
    assert f'namespaces "{kiosk.namespace}" not found' in kiosk.apply("1.3.0", status=1).stderr


def test_all_missing_rights_are_listed_first_and_are_enough(kiosk):
    kiosk.apply("1.2.0", manifests=[{"url": "catalog/1.2.0"}, {"url": str(namespace_file(kiosk))}])
    before = kiosk.objects()
    reading = [rule("get", "configmaps", RECORD, group="")]
    account = kiosk.cluster.service_account(reading)

    said = kiosk.run("apply", "1.3.0", kubeconfig=account.kubeconfig, status=1).stderr
    assert kiosk.objects() == before
    rules = [r for block in said.split("\n- ")[1:] for r in read_rules(block)]
    granted = {
        (verb, resource) for r in rules for verb in r["verbs"] for resource in r["resources"]
    }
    assert granted == {
        *[(verb, kind) for verb in ["create", "patch"] for kind in KINDS_OF_LAST],
        *[("get", "deployments"), ("get", "jobs"), ("delete", "jobs")],
        *[("get", "pods"), ("get", "pods/log")],  # which the Role grants
    }
    kiosk.cluster.grant(account.user, reading + rules)
    kiosk.apply("1.3.0", kubeconfig=account.kubeconfig)
    assert kiosk.names() == LAST


KINDS_OF_LAST = ["configmaps", "deployments", "roles", "rolebindings"]


def namespace_file(kiosk):
    namespace = {"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": kiosk.namespace}}
    return kiosk.write("namespace.yaml", namespace)


def read_rules(block):
    """The YAML rule at the start of a part of the preflight's message."""
    first, *rest = block.splitlines()
    text = "\n".join([f"- {first}", *(line for line in rest if line.startswith("  "))])
    return yaml.safe_load(text) if first.startswith("apiGroups") else []


def test_the_rights_to_grant_rights_are_checked(kiosk):
    def cluster_role(name, **body):
        metadata = {"name": f"{kiosk.namespace}-{name}"}
        return {"apiVersion": f"{RBAC}/v1", "kind": "ClusterRole", "metadata": metadata, **body}

    outside = kiosk.cluster.seed(cluster_role("outside", rules=[rule("get", "secrets", "key", "")]))
    reference = {"apiGroup": RBAC, "kind": "ClusterRole", "name": outside["metadata"]["name"]}
    kiosk.write(
        "rbac.yaml",
        cluster_role("sum", aggregationRule={"clusterRoleSelectors": [{}]}, rules=[]),
        cluster_role("paths", rules=[{"nonResourceURLs": ["/metrics"], "verbs": ["get"]}]),
        {**cluster_role("binding", roleRef=reference), "kind": "ClusterRoleBinding"},
    )
    rules = [rule("get create patch", "*", group=RBAC), rule("*", "configmaps", group="")]
    account = kiosk.cluster.service_account(rules)
    said = kiosk.apply(
        "1.0.0", manifests=[{"url": "rbac.yaml"}], kubeconfig=account.kubeconfig, status=1
    ).stderr
    assert all(word in said for word in ["escalate", "/metrics", "secrets", '"key"'])


def seed_record(kiosk, **changes):
    record = yaml.safe_load(kiosk.localize(FIXTURES / "record-format-1.yaml"))
    record["metadata"].update(namespace=kiosk.cluster.namespace(kiosk.namespace))
    record["data"].update(changes)
    return kiosk.cluster.seed(record)


def test_a_record_of_format_1_opens_whole(kiosk):
    seed_record(kiosk)
    kiosk.cluster.call("PATCH", kiosk.record_path, {"metadata": {"labels": {"backup": "yes"}}})
    mark = {"occonfig/operand": f"{kiosk.namespace}/{RECORD}"}
    for api_version, kind, name in [
        ("v1", "ConfigMap", "retired"),
        ("policy/v1", "PodDisruptionBudget", "web"),  # recorded in a version that is gone
    ]:
        metadata = {"name": name, "namespace": kiosk.namespace, "annotations": mark}
        last = kiosk.cluster.seed({"apiVersion": api_version, "kind": kind, "metadata": metadata})

    status = kiosk.status()
    assert (status["version"], status["pending"], len(status["resources"])) == ("1.0.0", "1.1.0", 4)
    assert status["manifests"] == [
        {"url": "https://releases.example.com/1.0.0/all.yaml", "checksum": "sha256:" + "1" * 64}
    ]
    kiosk.apply("1.0.0")
    assert kiosk.names() == FIRST
    assert kiosk.cluster.request("GET", kiosk.cluster.path(last))[0] == 404
    assert kiosk.cluster.call("GET", kiosk.record_path)["metadata"]["labels"] == {"backup": "yes"}


@pytest.mark.parametrize(
    ("change", "fragment"),
    [
        ({"owner": {"group": "x", "kind": "Kiosk", "name": "main"}}, "belongs to another"),
        ({"resources": [{"kind": "Secret"}]}, 'damaged in "resources"'),
        ({"installed": {"version": "new", "manifests": []}}, 'damaged in "installed"'),
        ({"pending": {"version": "1.1.0", "manifests": []}}, 'damaged in "pending"'),
    ],
)
def test_a_damaged_record_is_left_alone(kiosk, change, fragment):
    content = json.loads(seed_record(kiosk)["data"]["record.json"])
    seed_record(kiosk, **{"record.json": json.dumps({**content, **change})})
    assert fragment in kiosk.apply("1.0.0", status=1).stderr
    assert not kiosk.names()


def test_a_newer_or_foreign_record_is_refused(kiosk):
    seed_record(kiosk, format="2")
    assert "it has format 2" in kiosk.apply("1.0.0", status=2).stderr
    seed_record(kiosk, format="")
    assert "it has no format" in kiosk.apply("1.0.0", status=1).stderr
    seed_record(kiosk, **{"record.json": '{"owner": ['})
    assert "not JSON" in kiosk.run("status", "", status=1).stderr


def test_the_example_operator_follows_its_resource(kiosk, cluster, build_dir):
    def reach(spec, field, fragment):
        cluster.call("PATCH", cluster.path(shop), {"spec": spec})

        def said():
            return cluster.call("GET", cluster.path(shop)).get("status", {}).get(field, "")

        wait_for(fragment, lambda: fragment in said(), 60)

    cluster.seed(yaml.safe_load((EXAMPLE / "crd.yaml").read_text()))
    shop = yaml.safe_load((EXAMPLE / "shop.yaml").read_text())
    shop["metadata"]["namespace"] = cluster.namespace(kiosk.namespace)
    cluster.seed(shop)
    kubeconfig = cluster.kubeconfig_for({"token": cluster.token}, namespace=kiosk.namespace)
    command = [build_dir / "examples/operator/shop-operator", EXAMPLE / "catalog"]
    with subprocess.Popen(command, env={**os.environ, "KUBECONFIG": str(kubeconfig)}) as operator:
        try:
            reach({}, "version", "1.1.0")
            reach({"version": "1.0"}, "version", "1.0.0")
            assert kiosk.names() == {"ConfigMap/shop-prices", "ConfigMap/operand.shop.corner"}
            local = [{"url": str(EXAMPLE / "catalog/1.0.0/shop.yaml")}]
            reach({"manifests": local}, "problem", "not a local file")
        finally:
            operator.terminate()
    assert operator.returncode == 0
