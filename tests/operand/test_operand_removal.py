"""What is deleted and what is only released: adopted and shared resources, and uninstalling."""

import pytest
from cluster import CRDS, rule
from operand_support import RECORD, config_map, names


def annotations(kiosk, name):
    return kiosk.objects()[f"ConfigMap/{name}"]["metadata"].get("annotations", {})


def test_what_was_there_before_is_adopted_and_released(kiosk):
    kiosk.seed(config_map("settings", mine="precious"))
    assert names(kiosk.plan("1.0.0")["steps"][0]["adopt"]) == ["ConfigMap/settings"]
    assert f"adopt    ConfigMap {kiosk.namespace}/settings" in kiosk.apply("1.0.0").stderr
    before = kiosk.objects()
    kiosk.apply("1.0.0")
    assert kiosk.objects() == before

    done = kiosk.apply("1.1.0", "-o", "json")
    (step,) = done.json()["steps"]
    assert (step["delete"], names(step["keep"])) == ([], ["ConfigMap/settings"])
    assert "settings: it was adopted, and is now released" in done.stderr
    released = kiosk.objects()["ConfigMap/settings"]
    assert released["data"]["mine"] == "precious"
    assert "operand" not in str(released["metadata"])
    assert "ConfigMap/settings" not in names(kiosk.status()["resources"])


def test_adoption_needs_no_right_to_get(kiosk):
    kiosk.seed(config_map("theirs", mine="precious"))
    rules = [rule("get", "configmaps", RECORD, ""), rule("create patch", "configmaps", group="")]
    kubeconfig = kiosk.cluster.service_account(rules).kubeconfig
    manifest = kiosk.write("both.yaml", config_map("theirs"), config_map("ours"))
    kiosk.apply("1.0.0", manifests=[{"url": str(manifest)}], kubeconfig=kubeconfig)
    kiosk.run("uninstall", "")
    assert kiosk.names() == {"ConfigMap/theirs"}


def test_an_adopted_job_is_not_replaced(kiosk):
    def job(image):
        pod = {"restartPolicy": "Never", "containers": [{"name": "main", "image": image}]}
        common = {"apiVersion": "batch/v1", "kind": "Job", "metadata": {"name": "setup"}}
        return {**common, "spec": {"template": {"spec": pod}}}

    uid = kiosk.seed(job("theirs"))["metadata"]["uid"]
    kiosk.write("catalog/1.0.0/job.yaml", job("ours"))
    assert "cannot replace a Job that is adopted" in kiosk.apply("1.0.0", status=1).stderr
    assert kiosk.objects()["Job/setup"]["metadata"]["uid"] == uid


@pytest.mark.parametrize("first_to_drop", ["the last applier", "the first applier"])
@pytest.mark.parametrize("has_our_name", [False, True])
def test_what_is_shared_goes_with_its_last_user(kiosk, first_to_drop, has_our_name):
    """The two share no field's value, and with one name they are one field manager."""
    home = kiosk.cluster.namespace(f"{kiosk.namespace}-next")
    who = {"namespace": home} if has_our_name else {"name": "next"}
    theirs = config_map("settings", theme="theirs")
    theirs["metadata"]["namespace"] = kiosk.namespace
    kiosk.neighbour(theirs, metadata=who)
    assert kiosk.apply("1.0.0", "-o", "json").json()["steps"][0]["adopt"] == []
    assert len(annotations(kiosk, "settings")["occonfig/used-by"].split(",")) == 2

    drops = [
        lambda: kiosk.apply("1.1.0", "-o", "json"),
        lambda: kiosk.neighbour(metadata=who, action="uninstall"),
    ]
    first, last = drops if first_to_drop == "the last applier" else reversed(drops)
    assert "uses it" in first().stderr
    assert list(annotations(kiosk, "settings")) == ["occonfig/operand"]
    last()
    assert "ConfigMap/settings" not in kiosk.names()


def test_what_is_adopted_and_shared_outlives_all_its_users(kiosk):
    kiosk.seed(config_map("settings", mine="precious"))
    kiosk.apply("1.0.0")
    kiosk.neighbour(config_map("settings"))
    kiosk.run("uninstall", "")
    kiosk.neighbour(action="uninstall")
    assert list(kiosk.objects()) == ["ConfigMap/settings"]
    assert annotations(kiosk, "settings") == {}


def test_uninstall_keeps_crds_and_namespaces(kiosk):
    kiosk.apply("1.1.0")
    before = kiosk.objects()
    plan = kiosk.run("plan", "", "--uninstall", "-o", "json").json()
    assert (plan["from"], plan["to"], kiosk.objects()) == ("1.1.0", "", before)
    assert names(plan["steps"][0]["delete"]) == ["Shelf/front", "Deployment/web"]

    kiosk.catalog = None
    assert kiosk.run("uninstall", "").stdout == "Kiosk main is uninstalled\n"
    assert kiosk.objects() == {}
    assert kiosk.exists()
    kiosk.cluster.call("GET", f"{CRDS}/shelves.operand.example.com")
    assert kiosk.run("uninstall", "").stdout == "Kiosk main is not installed\n"


def test_uninstall_keeps_the_controller_until_finalizers_are_done(kiosk):
    def set_finalizers(*finalizers):
        patch = {"metadata": {"finalizers": finalizers}}
        kiosk.cluster.call("PATCH", kiosk.path("Shelf", "front"), patch)

    kiosk.apply("1.1.0")
    set_finalizers("operand.example.com/empty")
    assert "still has finalizers" in kiosk.run("uninstall", "", "--timeout=50ms", status=1).stderr
    assert "Deployment/web" in kiosk.names()
    assert "Unfinished: uninstall 1.1.0" in kiosk.run("status", "").stdout
    set_finalizers()
    kiosk.apply("1.1.0")
    assert (kiosk.names(), kiosk.stage()) == ({"Deployment/web", "Shelf/front"}, ("1.1.0", None))


def test_uninstall_lists_the_missing_rights_first(kiosk):
    kiosk.apply("1.0.0")
    before = kiosk.objects()
    account = kiosk.cluster.service_account([rule("get patch", "configmaps", group="")])
    said = kiosk.run("uninstall", "", kubeconfig=account.kubeconfig, status=1).stderr
    assert all(word in said for word in ["deployments", RECORD, "settings"])
    assert kiosk.objects() == before
