"""Changes that a plain server-side apply cannot make: past webhooks, defaults and other owners."""

import json

import pytest
from cluster import wait_for
from operand_support import config_map


def ship(kiosk, version, *documents, **options):
    kiosk.cluster.namespace(kiosk.namespace)
    manifests = [{"url": str(kiosk.write(f"{version}.yaml", *documents))}]
    return kiosk.apply(version, manifests=manifests, **options)


def guarded(name, **data):
    made = config_map(name, **data)
    made["metadata"]["labels"] = {"guarded": "yes"}
    return made


def web(*env, kind="Deployment", **spec):
    container = {
        "name": "main",
        "image": "web",
        "env": [{"name": name, "value": "1"} for name in env],
        "ports": [{"containerPort": 80}],
    }
    labels = {"app": "web"}
    template = {"metadata": {"labels": labels}, "spec": {"containers": [container]}}
    return {
        "apiVersion": "apps/v1",
        "kind": kind,
        "metadata": {"name": "web", "labels": {"guarded": "yes"}},
        "spec": {"selector": {"matchLabels": labels}, "template": template, **spec},
    }


def env_of_web(kiosk):
    pod = kiosk.objects()["Deployment/web"]["spec"]["template"]["spec"]
    return [variable["name"] for variable in pod["containers"][0].get("env", [])]


@pytest.fixture
def guard(kiosk):
    """Makes the configuration of a webhook that has no service."""
    name = kiosk.namespace

    def make(selector="yes", **changes):
        everything = {"apiGroups": ["*"], "apiVersions": ["*"], "resources": ["*"]}
        webhook = {
            "name": "guard.example.com",
            "clientConfig": {"service": {"namespace": name, "name": "absent"}},
            "rules": [{**everything, "operations": ["*"], "scope": "Namespaced"}],
            "namespaceSelector": {"matchLabels": {"kubernetes.io/metadata.name": name}},
            "objectSelector": {"matchLabels": {"guarded": selector} if selector else {}},
            "sideEffects": "None",
            "admissionReviewVersions": ["v1"],
            **changes,
        }
        return {
            "apiVersion": "admissionregistration.k8s.io/v1",
            "kind": "ValidatingWebhookConfiguration",
            "metadata": {"name": name},
            "webhooks": [webhook],
        }

    yield make
    kiosk.cluster.request("DELETE", kiosk.cluster.path(make()))


def install_guarded(kiosk, *documents):
    """A dead webhook that guards the record may keep this run from finishing."""
    ship(kiosk, "1.0.0", *documents, status=None)
    await_webhook(kiosk)


def await_webhook(kiosk):
    path = kiosk.path("ConfigMap", "a")
    wait_for("the webhook", lambda: kiosk.cluster.request("PATCH", path, {})[0] == 500)


@pytest.mark.parametrize("selector", ["yes", None], ids=["some", "the record too"])
@pytest.mark.parametrize("fate", ["relaxed", "removed"])
def test_a_dead_webhook_does_not_block_the_version_that_mends_it(kiosk, guard, selector, fate):
    install_guarded(kiosk, guarded("a", k="1"), guarded("old"), guard(selector))
    relaxed = [guard(selector, failurePolicy="Ignore")] if fate == "relaxed" else []
    ship(kiosk, "1.1.0", guarded("a", k="2"), *relaxed)
    assert kiosk.names() == {"ConfigMap/a"}
    assert kiosk.objects()["ConfigMap/a"]["data"] == {"k": "2"}


def test_a_dead_webhook_does_not_block_an_uninstall(kiosk, guard):
    install_guarded(kiosk, guarded("a"), guard(None))
    kiosk.run("uninstall", "")
    assert kiosk.objects() == {}


def test_a_dead_webhook_blocks_only_what_changes(kiosk, guard):
    install_guarded(kiosk, guarded("a", k="1"), web("A", "B"), guard())
    ship(kiosk, "1.1.0", guarded("a", k="1"), web("A", "B"), config_map("new"), guard())
    assert "ConfigMap/new" in kiosk.names()

    for changed in [
        [guarded("a", k="2"), web("A", "B")],
        [guarded("a"), web("A", "B")],
        [guarded("a", k="1"), web("A")],
        [guarded("a", k="1"), web("B", "A")],
    ]:
        said = ship(kiosk, "1.1.1", *changed, guard(), status=2).stderr
        assert 'failed calling webhook "guard.example.com"' in said
    assert kiosk.stage() == ("1.1.0", "1.1.1")


def test_a_write_waits_for_a_webhook_that_is_not_ours(kiosk, guard):
    ship(kiosk, "1.0.0", guarded("a", k="1"))
    kiosk.cluster.seed(guard())
    await_webhook(kiosk)
    manifests = [{"url": str(kiosk.write("new.yaml", guarded("a", k="2")))}]
    with kiosk.start("1.1.0", manifests=manifests) as process:
        assert any("failed calling webhook" in line for line in process.stderr)
        kiosk.cluster.call("DELETE", kiosk.cluster.path(guard()))
        process.communicate()
    assert (process.returncode, kiosk.stage()) == (0, ("1.1.0", None))


@pytest.mark.parametrize(
    ("kind", "member", "other"),
    [("Deployment", "strategy", "Recreate"), ("StatefulSet", "updateStrategy", "OnDelete")],
)
def test_a_workload_leaves_the_default_strategy_and_returns(kiosk, kind, member, other):
    def strategy():
        path = f"/apis/apps/v1/namespaces/{kiosk.namespace}/{kind.lower()}s/web"
        return kiosk.cluster.call("GET", path)["spec"][member]

    ship(kiosk, "1.0.0", web(kind=kind))
    ship(kiosk, "1.1.0", web(kind=kind, **{member: {"type": other}}))
    assert strategy() == {"type": other}
    ship(kiosk, "1.0.0", web(kind=kind))
    assert strategy()["type"] == "RollingUpdate"


def kubectl(kiosk, *arguments):
    kiosk.cluster.kubectl(*arguments, "-n", kiosk.cluster.namespace(kiosk.namespace))


@pytest.mark.parametrize("how", [["apply"], ["apply", "--server-side"], ["create"]], ids=" ".join)
def test_what_a_version_drops_goes_from_an_adopted_install(kiosk, how):
    theirs = [web("A", "B", replicas=3), config_map("a", old="1", mine="precious")]
    kubectl(kiosk, *how, "-f", kiosk.write("theirs.yaml", *theirs))
    kubectl(kiosk, "set", "env", "deployment/web", "MINE=1")
    generation = kiosk.objects()["Deployment/web"]["metadata"]["generation"]

    ship(kiosk, "1.0.0", web("A", "B"), config_map("a", old="1"))
    assert kiosk.objects()["Deployment/web"]["metadata"]["generation"] <= generation + 1
    ship(kiosk, "1.1.0", web("A"), config_map("a", new="1"))
    assert env_of_web(kiosk) == ["A", "MINE"]
    assert kiosk.objects()["Deployment/web"]["spec"]["replicas"] == 3
    assert kiosk.objects()["ConfigMap/a"]["data"] == {"new": "1", "mine": "precious"}


def test_a_newer_version_replaces_the_pods_that_kubectl_applied(kiosk):
    kubectl(kiosk, "apply", "-f", kiosk.write("theirs.json", json.dumps(web("A", "B"))))
    ship(kiosk, "1.1.0", web("A", strategy={"type": "Recreate"}))
    assert env_of_web(kiosk) == ["A"]
