"""The live reader against a real kube-apiserver."""

import json
import os
import subprocess
import time

import pytest
from cluster import ApiServer, crd_collection, rule, wait_for, write_kubeconfig
from reader_support import Relay, thing

OPERATORS = {"resource": "clusteroperators"}
PROXY = {"resource": "proxies", "name": "cluster"}


@pytest.fixture(autouse=True)
def empty(cluster):
    yield
    cluster.clear()


@pytest.fixture
def admin(driver, cluster):
    driver.open(kubeconfig=cluster.kubeconfig)
    return driver


def version_of(obj):
    return int(obj["metadata"]["resourceVersion"])


def set_proxy(cluster, text):
    return cluster.call("PATCH", cluster.path(thing("Proxy")), {"spec": {"noProxy": text}})


def test_refusals_differ_and_the_rule_given_is_enough(driver, cluster, occonfig):
    cluster.seed(thing("Proxy"))
    account = cluster.service_account()
    driver.open(kubeconfig=account.kubeconfig)
    message = driver.get(**PROXY, expect="EFORBIDDEN").message
    assert f'"{account.user}" cannot get resource "proxies"' in message

    rules = occonfig("convert", "-", "-o", "json", stdin="rules:\n" + message.split(":\n", 1)[1])
    assert rules.json()["rules"] == [rule("get", "proxies", "cluster")]
    cluster.grant(account.user, [*rules.json()["rules"], rule("get", "dnses widgets")])
    driver.get(**PROXY)
    driver.get(resource="dnses", name="cluster", expect="ENOTFOUND")
    driver.get(resource="widgets", name="cluster", expect="ENOTSERVED")
    assert "resourceNames" not in driver.create(object=thing("DNS"), expect="EFORBIDDEN").message
    message = driver.update_status(object=thing("DNS"), expect="EFORBIDDEN").message
    assert 'resources: ["dnses/status"]' in message

    driver.open(kubeconfig=cluster.kubeconfig_for({"token": "not-a-token"}))
    assert "not-a-token" not in driver.get(**PROXY, expect="EUNAUTHORIZED").message


def test_certificates_pods_and_impersonation(cluster, occonfig):
    cluster.seed(thing("Proxy"))
    get = ["get", "proxy", "cluster"]
    certificate, key = cluster.client_certificate("carol")
    config = cluster.kubeconfig_for({"client-certificate": certificate, "client-key": key})
    assert 'User "carol"' in occonfig(*get, "--kubeconfig", config, status=1).stderr

    account = cluster.service_account([rule("get", "proxies", "cluster")])
    occonfig(*get, env=cluster.pod_environment(account))
    occonfig(*get, "--kubeconfig", cluster.kubeconfig, "--as", account.user)
    assert (
        "dave" in occonfig(*get, "--kubeconfig", cluster.kubeconfig, "--as=dave", status=1).stderr
    )


def test_lists_are_paged_and_selected(admin, cluster):
    for index in range(7):
        labels = {"odd": str(index % 2)}
        cluster.seed(thing("ClusterOperator", f"o{index}", metadata={"labels": labels}))

    def names(**options):
        items = admin.list(**OPERATORS, **options).value["items"]
        return [item["metadata"]["name"] for item in items]

    assert names(page_size=2) == names() == [f"o{index}" for index in range(7)]
    assert names(page_size=1, labels="odd in (1)") == ["o1", "o3", "o5"]
    assert names(fields="metadata.name=o4") == ["o4"]
    admin.watch(**OPERATORS, labels="odd=1")
    assert [admin.change()[0] for _ in range(3)] == ["o1", "o3", "o5"]


def test_writes(admin):
    admin.create(object=thing("Proxy"), dry_run=True)
    first = admin.create(object=thing("Proxy")).value
    admin.create(object=thing("Proxy"), expect="EEXISTS")

    second = admin.update(object={**first, "spec": {"noProxy": "a"}}).value
    admin.update(object={**first, "spec": {"noProxy": "b"}}, expect="ECONFLICT")
    third = admin.update_status(object={**second, "spec": {}, "status": {"noProxy": "c"}}).value
    assert (third["spec"], third["status"]) == ({"noProxy": "a"}, {"noProxy": "c"})

    assert admin.patch(**PROXY, object={"spec": {"noProxy": None}}).value["spec"] == {}
    invalid = admin.patch(**PROXY, object={"spec": {"noProxy": 1}}, expect="EINVALID")
    assert (invalid.field, invalid.status) == ("spec.noProxy", 422)

    admin.delete(**PROXY, dry_run=True)
    admin.delete(**PROXY)
    admin.delete(**PROXY, expect="ENOTFOUND")


def test_other_kinds_are_found_by_discovery(driver, cluster):
    namespace = cluster.namespace("reader-discovery")
    driver.open(kubeconfig=cluster.kubeconfig_for({"token": cluster.token}, namespace=namespace))
    assert driver.resolve(version="apps/v1", kind="Deployment").value["resource"] == "deployments"
    assert driver.resolve(version="v1", kind="Namespace").value["namespaced"] is False
    for version in ["apps/v1", "none.test/v1", "a?b/v1"]:
        driver.resolve(version=version, kind="Scale", expect="ENOTSERVED")
    assert driver.get_path(path="/version").value["major"] == "1"

    def config_map(value):
        return {
            "apiVersion": "v1",
            "kind": "ConfigMap",
            "metadata": {"name": "a"},
            "data": {"k": value},
        }

    assert driver.apply(object=config_map("1")).value["metadata"]["namespace"] == namespace
    driver.apply(object=config_map("2"), manager="rival", expect="ECONFLICT")
    driver.apply(object=config_map("2"), manager="rival", force=True)
    driver.create(object=config_map("1"), namespace="no-such-namespace", expect="ENOTFOUND")

    driver.watch(version="v1", resource="configmaps", namespace=namespace)
    assert driver.cached(name="a").value["data"] == {"k": "2"}
    driver.delete(version="v1", resource="configmaps", namespace=namespace, name="a")


def test_modify_starts_over_and_keeps_what_it_does_not_know(admin, cluster):
    cluster.seed(thing("Proxy"))
    seen = []

    def edit(current):
        seen.append(current["spec"].get("noProxy"))
        if len(seen) < 3:
            set_proxy(cluster, f"rival-{len(seen)}")
        del current["metadata"]["resourceVersion"]
        return {**current, "spec": {**current["spec"], "httpProxy": "http://p.test"}}

    stored = admin.modify(**PROXY, edit=edit).value
    assert seen == [None, "rival-1", "rival-2"]
    assert stored["spec"] == {"noProxy": "rival-2", "httpProxy": "http://p.test"}

    def with_status(current):
        return {**current, "status": {"noProxy": "a"}}

    stored = admin.modify(**PROXY, subresource="status", edit=with_status).value
    assert stored["status"] == {"noProxy": "a"}

    # An edit that changes nothing takes no right to write.
    admin.open(kubeconfig=cluster.service_account([rule("get", "proxies")]).kubeconfig)
    for no_change in [lambda _: None, lambda current: current]:
        assert admin.modify(**PROXY, edit=no_change).value == stored


@pytest.mark.parametrize(
    ("verbs", "polls"), [("get watch", False), ("list watch", False), ("get", True), ("list", True)]
)
def test_a_name_is_followed_with_the_least_rights(driver, cluster, verbs, polls):
    driver.open(kubeconfig=cluster.service_account([rule(verbs, "proxies", "cluster")]).kubeconfig)
    assert driver.watch(**PROXY, poll_interval_ms=20).polling == polls
    created = version_of(cluster.seed(thing("Proxy")))
    assert driver.change() == ("cluster", None, created)
    changed = version_of(set_proxy(cluster, "a"))
    assert driver.change() == ("cluster", created, changed)
    cluster.call("DELETE", cluster.path(thing("Proxy")))
    assert driver.change() == ("cluster", changed, None)


def test_the_command_prints_each_change(cluster, build_dir):
    cluster.seed(thing("Proxy"))
    command = [build_dir / "cli/occonfig", "get", "proxy/cluster", "--watch", "-o", "json"]
    env = {**os.environ, "KUBECONFIG": str(cluster.kubeconfig)}
    with subprocess.Popen(command, env=env, stdout=subprocess.PIPE) as process:
        try:
            events = [json.loads(process.stdout.readline())]
            changed = set_proxy(cluster, "a")
            cluster.clear()
            events += [json.loads(process.stdout.readline()) for _ in range(2)]
        finally:
            process.terminate()
    assert [event["type"] for event in events] == ["ADDED", "MODIFIED", "DELETED"]
    assert events[1]["object"] == changed


def test_watches_outlive_every_outage_in_flat_memory(new_driver, config_crds, own, tmp_path):
    [crd] = [crd for crd in config_crds if crd["spec"]["names"]["kind"] == "Proxy"]
    rules, token = [rule("get list watch", "proxies")], tmp_path / "token"

    with ApiServer(watch_cache=False) as server:
        server.install([crd])
        server.seed(thing("Proxy"))
        token.write_text(server.service_account(rules, "first").token)
        relay = own(Relay(server.port))
        cluster = {"server": f"https://127.0.0.1:{relay.port}", "certificate-authority": server.ca}
        config = write_kubeconfig(tmp_path / "config", cluster, {"tokenFile": token})
        drivers = [new_driver(), new_driver()]
        for driver, name in zip(drivers, ["cluster", None], strict=True):
            driver.open(kubeconfig=config)
            driver.watch(resource="proxies", name=name, silence_ms=1500)
        last = {driver: None for driver in drivers}
        updates = iter(range(1000))

        def update(count):
            for _ in range(count):
                set_proxy(server, f"update-{next(updates)}")

        def catch_up():
            """Returns the number of changes that the watches report, all told."""
            stored, changes = server.call("GET", server.path(thing("Proxy"))), 0
            for driver in drivers:
                while last[driver] != version_of(stored):
                    _, before, after = driver.change()
                    assert before == last[driver]
                    assert after > (before or 0)
                    last[driver], changes = after, changes + 1
                assert driver.cached(name="cluster").value == stored
            return changes

        def memory():
            return [driver.check(expect=None).bytes for driver in drivers]

        update(200)
        catch_up()
        early = memory()

        relay.go_dead()
        update(200)
        catch_up()

        time.sleep(1.2)  # the server ends both watches, which then resume from a lost version
        update(100)
        server.compact()
        assert catch_up() < 100

        # The restart also empties the server's memory of tokens that it has accepted.
        old = token.read_text()
        token.write_text(server.service_account(rules, "second").token)
        server.call("DELETE", "/api/v1/namespaces/default/serviceaccounts/first")
        server.stop()
        for driver in drivers:
            wait_for(
                "a fault", lambda d=driver: d.next(timeout_ms=20) and d.check(expect=None).message
            )
        server.start()
        wait_for("the CRD", lambda: server.request("GET", crd_collection(crd))[0] == 200)
        assert server.request("GET", "/api", token=old)[0] == 401
        update(1)
        catch_up()

        update(499)
        catch_up()
        # A connection more or less makes some 200 KB, and a leak of each event 3 MB.
        assert all(late < soon + 600_000 for soon, late in zip(early, memory(), strict=True))
