"""vips, status, updates, upgrade and owned-apis: on files, and on a real server."""

import http.server
import json
import ssl
import threading

import pytest
from cluster import Authority, rule
from operand_support import QuietHandler, serving

TIME = "2025-01-01T00:00:00Z"
MARK = "operators.operatorframework.io/internal-objects"


def config(kind, name, spec=None, **status):
    header = {"apiVersion": "config.openshift.io/v1", "kind": kind, "metadata": {"name": name}}
    return {**header, "spec": spec or {}, "status": status}


def conditions(message="", **statuses):
    common = {"reason": "Because", "message": message, "lastTransitionTime": TIME}
    return [{"type": name, "status": str(status), **common} for name, status in statuses.items()]


def operator(name, version="4.18.5", message="", **statuses):
    return config(
        "ClusterOperator",
        name,
        conditions=conditions(message, **{"Available": True, "Degraded": False, **statuses}),
        versions=[{"name": "operator", "version": version}],
    )


def release(version):
    return {
        "version": version,
        "image": f"registry.example/release@sha256:{version.encode().hex()}",
    }


def cluster_version(history=(("Completed", "4.18.5"),), **statuses):
    times = {"startedTime": TIME, "completionTime": None, "verified": True}
    return config(
        "ClusterVersion",
        "version",
        {"clusterID": "00000000-0000-4000-8000-000000000000", "channel": "stable-4.19"},
        desired=release(history[0][1]),
        history=[{"state": state, **release(version), **times} for state, version in history],
        availableUpdates=[release("4.19.1"), release("4.18.6")],
        conditions=conditions("It says so", **statuses),
        observedGeneration=1,
        versionHash="",
    )


def stream(*objects):
    return "\n".join(map(json.dumps, objects))


def openstack(**member):
    status = {"type": "OpenStack", "openstack": member}
    return stream(config("Infrastructure", "cluster", platformStatus=status))


def test_vips(occonfig):
    text = openstack(apiServerInternalIPs=["2001:db8::5", "192.0.2.5"], ingressIP="192.0.2.7")
    assert occonfig("vips", "-f", "-", "-o", "json", stdin=text).json() == {
        "platform": "OpenStack",
        "api": ["2001:db8::5", "192.0.2.5"],
        "ingress": ["192.0.2.7"],
        "userManaged": False,
        "addressPairs": ["2001:db8::5", "192.0.2.5", "192.0.2.7"],
        "warnings": [],
    }
    assert "2001:db8::5, 192.0.2.5\n" in occonfig("vips", "-f", "-", stdin=text).stdout


def test_no_vips_is_an_answer_and_a_wrong_type_is_not(occonfig):
    assert "none" in occonfig("vips", "-f", "-", stdin=openstack()).stdout
    run = occonfig("vips", "-f", "-", stdin=openstack(ingressIPs="192.0.2.7"), status=2)
    assert "openstack.ingressIPs" in run.stderr and not run.stdout


def test_vips_falls_back_on_the_install_config_when_asked(occonfig):
    text = "{apiVersion: v1, baseDomain: a.example, metadata: {name: b}, platform: {openstack: {}}}"
    metadata = {"name": "cluster-config-v1", "namespace": "kube-system"}
    record = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata}
    record["data"] = {"install-config": text}

    def vips(infrastructure, *flags):
        run = occonfig("vips", "-f", "-", "-o", "json", *flags, stdin=infrastructure)
        return run.json()["api"], "cluster-config-v1" in run.stderr

    old = stream(config("Infrastructure", "cluster", platform="OpenStack"), record)
    assert vips(old) == ([], False)
    assert vips(old, "--fallback") == (["10.0.0.5"], True)
    assert vips(openstack(apiServerInternalIP="192.0.2.5"), "--fallback") == (["192.0.2.5"], False)


def test_status_prints_the_worst_first(occonfig):
    text = stream(
        cluster_version([("Partial", "4.18.5"), ("Completed", "4.17.9")], Progressing=True),
        operator("dns", "4.17.9"),
        operator("etcd", Degraded=True, message="First \x1b[2J\nSecond"),
        operator("ingress", Available=False, message="é" * 300),
    )
    brief = occonfig("status", "-f", "-", stdin=text, status=1).stdout
    assert "4.17.9, updating to 4.18.5" in brief
    labels = ["Unavailable: ingress", "Degraded: etcd", "Behind: dns"]
    assert sorted(labels, key=brief.index) == labels
    assert "\x1b" not in brief and "Second" not in brief and "é ...\n" in brief
    assert (
        "    Second\n" in occonfig("status", "-f", "-", "-o", "wide", stdin=text, status=1).stdout
    )


@pytest.mark.parametrize(
    ("half", "missing", "status"),
    [
        (cluster_version(Upgradeable=False), "ClusterOperators", 0),
        (cluster_version(Failing=True), "ClusterOperators", 1),
        (operator("dns", Upgradeable=False), "ClusterVersion", 0),
        (operator("dns", Degraded=True), "ClusterVersion", 1),
    ],
)
def test_status_reports_a_missing_half(occonfig, half, missing, status):
    run = occonfig("status", "-f", "-", "-o", "json", stdin=stream(half), status=status)
    assert run.json()["missing"] == [missing] and missing in run.stderr


def test_status_shows_a_refused_update_a_slow_operator_and_a_busy_one(occonfig):
    def status(version, *flags, status=0):
        text = stream(version, operator("dns", Progressing=True, message="Rolling out"))
        return occonfig("status", "-f", "-", *flags, stdin=text, status=status)

    said = status(cluster_version(ReleaseAccepted=False), status=1).stdout
    assert "unhealthy" in said and "UpdateRefused: the cluster version" in said
    said = status(cluster_version(Failing="Unknown")).stdout
    assert "as far as is known" in said and "FailingUnknown: the cluster version" in said
    assert "1 progressing" in said and "Progressing: dns" in said and "Rolling out" in said
    found = status(cluster_version(Failing="Unknown"), "-o", "json").json()
    assert [problem["state"] for problem in found["problems"]] == ["FailingUnknown", "Progressing"]
    assert found["operators"]["progressing"] == ["dns"]


def test_status_of_a_real_server(occonfig, cluster):
    for obj in [cluster_version(), operator("dns"), operator("etcd", Degraded=True)]:
        cluster.seed(obj)
    rules = [rule("get", "clusterversions", "version"), rule("list", "clusteroperators")]
    account = cluster.service_account(rules)
    status = occonfig("status", "--kubeconfig", account.kubeconfig, "-o", "json", status=1).json()
    assert (status["version"], status["updating"]) == ("4.18.5", False)
    assert status["operators"]["degraded"] == ["etcd"]


GRAPH = {
    "nodes": [{"version": v, "payload": f"image-{v}"} for v in ["4.1.0", "4.1.1", "4.2.0"]],
    "edges": [[0, 1], [1, 2]],
    "conditionalEdges": [
        {
            "edges": [{"from": "4.1.0", "to": "4.2.0"}],
            "risks": [{"name": "Leak", "message": "Drips", "matchingRules": [{"type": "Always"}]}],
        }
    ],
}


def test_updates(occonfig):
    def updates(*args, graph=GRAPH, status=0):
        return occonfig("updates", "--graph", "-", *args, stdin=json.dumps(graph), status=status)

    found = updates("--from", "4.1.0", "-o", "json").json()
    assert (found["available"], found["conditional"]) == (["4.1.1"], ["4.2.0"])
    assert "Leak (applies): Drips" in updates("--from", "4.1.0").stdout
    path = updates("--from", "4.1.0", "--to", "4.2.0", "-o", "json").json()
    steps = path.pop("path")
    assert [step["version"] for step in steps] == ["4.1.1", "4.2.0"]
    assert path == found and steps[0] in found["updates"]
    assert updates("--from", "4.1.0", "--to", "4.1.0", "-o", "json").json()["path"] == []
    for flags in [["--from", "v4.1.0"], ["--from", "4.1"], ["--from", "4.1.0", "--to", "4.x.y"]]:
        assert f'"{flags[-1]}" is not a version such as' in updates(*flags, status=2).stderr
    assert not updates("--from", "4.2.0").stdout
    assert "not in the graph" in updates("--from", "4.9.0", status=1).stderr
    assert "no recommended" in updates("--from", "4.2.0", "--to", "4.1.0", status=1).stderr
    broken = {**GRAPH, "edges": [[1, 3]]}
    assert "out of range" in updates("--from", "4.1.0", graph=broken, status=2).stderr
    assert "--from" in updates(status=2).stderr


def test_updates_from_a_url(occonfig):
    class Service(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            wanted = (self.path, self.headers["Accept"]) == ("/graph?channel=a", "application/json")
            self.send_response(200 if wanted else 404)
            self.end_headers()
            self.wfile.write(json.dumps(GRAPH).encode())

    with http.server.HTTPServer(("127.0.0.1", 0), Service) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}/graph"
        try:
            found = occonfig("updates", "--graph", f"{url}?channel=a", "--from", "4.1.1", "-ojson")
            occonfig("updates", "--graph", url, "--from", "4.1.1", status=2)
        finally:
            server.shutdown()
    assert found.json()["available"] == ["4.2.0"]


def test_updates_asks_a_service_for_a_channel_and_an_architecture(occonfig, tmp_path):
    authority, tls, asked = Authority(tmp_path), ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), []
    tls.load_cert_chain(*authority.issue("/CN=updates", "IP:127.0.0.1"))

    class Service(QuietHandler):
        def do_GET(self):
            asked.append(self.path)
            self.answer(200 if "channel" in self.path else 400, json.dumps(GRAPH).encode())

    def updates(url, *flags, status=0):
        return occonfig("updates", "--graph", url, "--from", "4.1.1", *flags, status=status)

    with serving(Service, tls) as address:
        url, trust = f"https://{address}/graph", ["--ca-file", authority.certificate]
        assert "4.2.0" in updates(url, "--channel", "fast-4.2", "--arch", "s390x", *trust).stdout
        updates(f"{url}?id=1#top", "--channel", "a", *trust)
        assert "needs --channel" in updates(url, *trust, status=2).stderr
        assert "certificate" in updates(url, "--channel", "a", status=2).stderr
        updates(url, "--channel", "a&b", *trust, status=2)
    assert asked == ["/graph?arch=s390x&channel=fast-4.2", "/graph?id=1&channel=a", "/graph"]
    assert "need a URL" in updates("graph.json", "--channel", "a", status=2).stderr


def test_upgrade_with_no_target_lists_the_updates(occonfig):
    def upgrade(*flags, status=0):
        text = stream(cluster_version(Upgradeable=False, RetrievedUpdates=False))
        return occonfig("upgrade", "-f", "-", *flags, stdin=text, status=status)

    run = upgrade()
    parts = ["Version:    4.18.5", "NotUpgradeable", "\n4.19.1 ", "\n4.18.6 "]
    assert sorted(parts, key=run.stdout.index) == parts
    assert "cannot refresh" in run.stderr
    assert upgrade("-o", "json").json()["available"] == ["4.19.1", "4.18.6"]
    assert "give one of" in upgrade("--force", status=2).stderr


def test_upgrade_on_a_real_server(occonfig, cluster):
    seeded = cluster.seed(cluster_version(Upgradeable=False))
    account = cluster.service_account([rule("get patch", "clusterversions", "version")])

    def upgrade(*args, status=0):
        run = occonfig("upgrade", "--kubeconfig", account.kubeconfig, *args, status=status)
        return run, cluster.call("GET", cluster.path(seeded))

    run, stored = upgrade("--to", "4.19.1", "-o", "json", status=1)
    assert not run.json()["allowed"] and stored == seeded
    assert run.json()["blockers"] == ["Because: Upgradeable is False: It says so"]
    for args, said in [(["4.18.6", "--dry-run"], "dry run"), (["4.18.5"], "is at 4.18.5")]:
        run, stored = upgrade("--to", *args)
        assert said in run.stdout and stored == seeded

    run, stored = upgrade("--to-latest", "--force")
    assert "Upgradeable is False" in run.stderr and "Server: https://127.0.0.1:" in run.stderr
    assert stored["spec"]["desiredUpdate"] == {**release("4.19.1"), "force": True}
    run, stored = upgrade("--to", "4.18.6")
    assert stored["spec"] == {**seeded["spec"], "desiredUpdate": release("4.18.6")}
    run, stored = upgrade("--to-image", "mirror.example/r@sha256:00", "--allow-explicit-upgrade")
    assert stored["spec"]["desiredUpdate"] == {"image": "mirror.example/r@sha256:00"}

    cluster.grant(account.user, [rule("get", "clusterversions", "version")])
    run, _ = upgrade("--to", "4.18.6", status=1)
    assert "patch" in run.stderr and not run.stdout


def test_upgrade_on_files(occonfig):
    def upgrade(*args, status):
        return occonfig("upgrade", "-f", "-", *args, stdin=stream(cluster_version()), status=status)

    blocked = upgrade("--to", "4.21.0", status=1).stdout
    assert "UnknownUpdate" in blocked and "MultipleMinorVersionsUpdate" in blocked
    assert "--dry-run" in upgrade("--to", "4.18.6", status=2).stderr
    assert "not a version" in upgrade("--to", "4.19", status=2).stderr
    upgrade("--to", "4.18.6", "--to-latest", status=2)
    upgrade("--to-image", "4.18.6", status=2)
    assert "(dry run)" in upgrade("--to", "4.18.6", "--dry-run=client", status=0).stdout
    assert "read-only" in upgrade("--to", "4.18.6", "--dry-run=none", status=2).stderr
    assert 'not "server"' in upgrade("--to-latest", "--dry-run=server", status=2).stderr
    assert "--to-latest" in upgrade("--to", "latest", "--dry-run", status=2).stderr


def csv(mark):
    owned = [
        {"name": f"{name}.shop.example", "version": "v1"} for name in ["tills", "carts", "bins"]
    ]
    return {
        "apiVersion": "operators.coreos.com/v1alpha1",
        "kind": "ClusterServiceVersion",
        "metadata": {"name": "shop.v1", "namespace": "shop", "annotations": {MARK: mark}},
        "spec": {"customresourcedefinitions": {"owned": owned}},
    }


def test_owned_apis_is_strict_on_request(occonfig):
    good, bad = stream(csv('["bins.shop.example"]')), stream(csv("[bins.shop.example]"))
    table = occonfig("owned-apis", "-", "--strict", stdin=good).stdout
    assert table.splitlines()[-1].split() == ["bins.shop.example", "v1", "Internal"]
    assert occonfig("owned-apis", "-", "-o", "json", stdin=bad).json()["internal"] == []
    run = occonfig("owned-apis", "-", "--strict", stdin=bad, status=1)
    assert '["bins.shop.example"]' in run.stderr
    assert "no ClusterServiceVersion" in occonfig("owned-apis", "-", stdin="a: 1", status=2).stderr


def test_owned_apis_for_a_user_who_cannot_list_crds(occonfig, cluster):
    group, plural = "operators.coreos.com", "clusterserviceversions"
    schema = {"openAPIV3Schema": {"type": "object", "x-kubernetes-preserve-unknown-fields": True}}
    crd = {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": f"{plural}.{group}"},
        "spec": {
            "group": group,
            "scope": "Namespaced",
            "names": {"plural": plural, "kind": "ClusterServiceVersion"},
            "versions": [{"name": "v1alpha1", "served": True, "storage": True, "schema": schema}],
        },
    }
    cluster.install([crd])
    cluster.namespace("shop")
    cluster.seed(csv('["bins.shop.example"]'))
    account = cluster.service_account(
        [rule("list", plural, group=group), rule("create", "carts", group="shop.example")]
    )
    assert cluster.request("GET", cluster.collection(crd), token=account.token)[0] == 403

    command = ["owned-apis", "--kubeconfig", account.kubeconfig, "-o", "json"]
    apis = occonfig(*command, "-n", "shop").json()
    assert apis["visible"] == ["carts.shop.example", "tills.shop.example"]
    assert apis["internal"] == ["bins.shop.example"]
    apis = occonfig(*command, "-n", "shop", "--creatable").json()
    assert (apis["visible"], apis["forbidden"]) == (["carts.shop.example"], ["tills.shop.example"])
    assert "in namespace default" in occonfig(*command).stderr


CUT_OPERATOR = "apiVersion: config.openshift.io/v1\nkind: ClusterOperator\nmetadata:\n  labels: {"


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("clusteroperators/etcd.yaml", ""),
        ("config/clusteroperator/etcd.json", "{"),
        ("etcd.yaml", CUT_OPERATOR),
        ("etcd.yaml", CUT_OPERATOR + "}"),
        ("operators/ingress.yaml", CUT_OPERATOR),
        ("all.yaml", "apiVersion: config.openshift.io/v1\nitems:\n- kind: ClusterOperator"),
    ],
)
def test_a_bad_operator_file_leaves_the_health_unknown(occonfig, tmp_path, path, text):
    (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / path).write_text(text)
    for known in [[cluster_version()], [cluster_version(), operator("dns")]]:
        (tmp_path / "good.json").write_text(stream(*known))
        run = occonfig("status", "-f", tmp_path, status=2)
        assert "4.18.5" in run.stdout and "healthy, as far as is known" in run.stdout
        assert path in run.stderr and "the health is not known" in run.stderr
    (tmp_path / "good.json").write_text(stream(operator("dns", Degraded=True)))
    assert "Degraded: dns" in occonfig("status", "-f", tmp_path, status=1).stdout


def test_status_minds_only_the_bad_files_that_it_may_need(occonfig, tmp_path):
    (tmp_path / "good.json").write_text(stream(operator("dns")))
    (tmp_path / "oauths.yaml").write_text(CUT_OPERATOR.replace("ClusterOperator", "OAuth"))
    assert "oauths.yaml" in occonfig("status", "-f", tmp_path).stderr
    (tmp_path / "clusterversions.yaml").write_text("{")
    assert "Operators:  1" in occonfig("status", "-f", tmp_path, status=2).stdout


def test_status_of_nothing_is_not_unhealthy(occonfig):
    run = occonfig("status", "-f", "-", stdin=openstack(), status=2)
    assert "no ClusterOperators" in run.stderr and not run.stdout
