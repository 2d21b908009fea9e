"""The binding gives what the command gives, and its classes show all of each result."""

import copy
import http.server
import json
import re
import threading
from datetime import datetime, timezone

import occonfig as oc
import pytest
from occonfig import Need, v1
from python_support import FIXTURES, ROOT, SAMPLE

INSTALL_CONFIGS = sorted(FIXTURES.glob("render/*.yaml"))
TEMPLATE = FIXTURES / "overlay/chart.yaml"
IDS = {"infra_id": "demo-abcde", "cluster_id": "6f1c2a3e-8d4b-4c5a-9e7f-0a1b2c3d4e5f"}


def whole(result):
    """A result's data, once its fields are seen to cover all of it and to keep their types."""
    if isinstance(result, list):
        return [whole(item) for item in result]
    if isinstance(result, oc.Object) or not isinstance(result, oc.Struct):
        return result
    data = result.to_dict()
    assert data.keys() <= {field.key for field in result._fields.values()}
    for name, field in result._fields.items():
        value = getattr(result, name)
        assert value is not None or field.hint == "Any" or "None" in field.hint, name
        whole(value)
    return data


def sample(name):
    return oc.load(SAMPLE / f"{name}.yaml")


@pytest.fixture
def archive():
    with oc.open_archive(SAMPLE) as reader:
        yield reader


@pytest.fixture
def fake():
    with oc.FakeCluster() as cluster:
        cluster.load(SAMPLE)
        yield cluster


def test_every_function_of_the_library_is_used():
    declared = {
        name
        for script in ROOT.glob("lib/**/*.map")
        for name in re.findall(r"^    (occonfig_\w+);", script.read_text(), re.M)
    }
    source = "".join(path.read_text() for path in ROOT.glob("bindings/python/occonfig/*.py"))
    has_python_form = re.compile(
        r".*_(free|unref|close|ref|json_c|map_get)|occonfig_(abi_level|typed|value|json_c)_.*"
        r"|occonfig_(code_name|error_(code|set)|watch_(run|dispatch)|features_(get|format))"
        r"|occonfig_(fake_respond|http_response_next)"  # Server speaks HTTP for Python
        r"|occonfig_object_(from_value|patch|set|set_(bool|int|string))"
        r"|occonfig_(loop_run|object_(format|has)|time_format(_micro)?)"
        r"|occonfig_(manifest_files_match|kube_is_in_pod|objects_to_list)"  # for the command
    )
    unused = declared - set(re.findall(r"occonfig_\w+", source))
    assert [name for name in unused if not has_python_form.fullmatch(name)] == []


def test_every_code_has_an_exception():
    header = (ROOT / "include/occonfig/error.h").read_text()
    codes = {int(code) for code in re.findall(r"OCCONFIG_E\w+ = (\d+)", header)}
    assert codes == oc._errors.BY_CODE.keys()


def test_convert(occonfig):
    for path in {*SAMPLE.iterdir(), *FIXTURES.rglob("*.yaml")} - {TEMPLATE}:
        documents = oc.load_all(path)
        expected = occonfig("convert", path, "-o", "json").json_stream()
        assert [document.find("") for document in documents] == expected
        if len(documents) == 1:
            assert documents[0].to_yaml() == occonfig("convert", path, "-o", "yaml").stdout


def test_a_template_is_refused_in_the_same_words(occonfig):
    with pytest.raises(oc.ParseError, match="a template that was not rendered") as raised:
        oc.load_all(TEMPLATE)
    assert str(raised.value) in occonfig("convert", TEMPLATE, status=2).stderr


def test_validate(occonfig, tmp_path):
    bad = tmp_path / "bad.yaml"
    sample("proxy").set("/spec/httpProxi", 1, allow_unknown_fields=True).save(bad)
    for path in [SAMPLE / "infrastructure.yaml", SAMPLE / "clusterversion.yaml", bad]:
        expected = occonfig("validate", path, "--release", "4.18", "-o", "json", status=None)
        verdict = oc.validate(oc.load(path), oc.Schema("4.18"))
        assert whole(verdict) == expected.json()
        assert bool(verdict) == (expected.returncode == 0)
    assert not verdict and "httpProxy" in verdict.causes[0].hint
    assert verdict.object == oc.Schema().prune(oc.load(bad)) == sample("proxy")
    assert oc.validate(oc.load(bad), allow_unknown_fields=True).warnings


def test_validate_the_items_of_a_list(occonfig, tmp_path):
    path, proxy = tmp_path / "list.yaml", sample("proxy")
    items = [proxy, proxy.set("/spec/httpProxi", 1, allow_unknown_fields=True)]
    oc.Object.from_dict({"apiVersion": "v1", "kind": "List", "items": items}).save(path)
    verdicts = [oc.validate(item, item=f"items[{i}]") for i, item in enumerate(oc.load(path))]
    assert [(v.item, v.valid) for v in verdicts] == [("items[0]", True), ("items[1]", False)]
    assert whole(verdicts) == occonfig("validate", path, "-o", "json", status=1).json_stream()


def test_validate_an_update():
    old = v1.FeatureGate(metadata={"name": "cluster"}, spec={"featureSet": "TechPreviewNoUpgrade"})
    new = old.set("/spec/featureSet", "")
    assert oc.validate(new) and oc.validate(new.evolve(metadata=None), part="spec")
    assert oc.validate(new, request="update", old=old).causes[0].field == "spec.featureSet"
    with pytest.raises(oc.ArgumentError, match="stored, create"):
        oc.validate(new, request="upsert")


def test_schemas(occonfig):
    crds = oc.Schema("4.17").crds()
    printed = occonfig("crds", "--release", "4.17", "-o", "json").json_stream()
    assert [crd.to_dict() for crd in crds] == [c for v in printed for c in v.get("items", [v])]
    server = oc.Schema.from_crds(crds).apply_defaults(v1.APIServer(spec={}))
    assert server.spec.audit.profile == "Default"

    widgets = FIXTURES / "validate/widgets.yaml"
    assert oc.Schema.load(widgets).crds() == oc.Schema.from_crds(oc.load_all(widgets)).crds()


def test_schemas_of_a_live_server(cluster):
    reader = oc.connect(cluster.kubeconfig)
    scheduler = v1.Scheduler(metadata={"name": "cluster"}, spec={"profile": "Fastest"})
    document = reader.get_path("/openapi/v3/apis/config.openshift.io/v1")
    for schema in [oc.Schema.from_reader(reader), oc.Schema.from_openapi([document])]:
        assert [cause.field for cause in oc.validate(scheduler, schema).causes] == ["spec.profile"]


def test_kinds(occonfig):
    field = oc.explain(v1.ClusterVersion, "status", recursive=True)
    printed = occonfig("explain", "clusterversion.status", "--recursive", "-o", "json").json()
    assert whole(field) == printed
    assert oc.find_kind("co") == oc.find_kind(v1.ClusterOperator) in oc.all_kinds()
    assert whole(oc.find_kind("co"))["columns"][0]["name"] == "Version"
    assert "4.18" in oc.releases()
    assert (oc.feature_sets()[0], oc.profiles()[0]) == ("Default", "SelfManagedHA")


def test_get_vips_and_status(occonfig, archive):
    def printed(*args):
        return occonfig(*args, "-f", SAMPLE, "-o", "json").json()

    assert archive.get(v1.Network).to_dict() == printed("get", "network", "cluster")
    assert whole(oc.vips(archive.get(v1.Infrastructure))).items() >= printed("vips").items()
    assert whole(oc.read_status(archive)) == printed("status")
    operators = archive.list(v1.ClusterOperator)
    assert oc.status(sample("clusterversion"), operators.items) == oc.read_status(archive)
    down = oc.set_condition(operators[0], "Available", "False", "Broken")
    assert whole(oc.status(None, [down]))["problems"][0]["reason"] == "Broken"


def test_an_archives_summary(tmp_path, fake):
    (tmp_path / "bad.yaml").write_text("kind: Proxy\napiVersion: config.openshift.io/v1\na: [")
    reader = oc.open_archive(SAMPLE, tmp_path, objects=[v1.DNS(metadata={"name": "cluster"})])
    assert whole(reader.archive_summary)["faults"][0]["file"] == str(tmp_path / "bad.yaml")
    assert reader.get(v1.DNS).name == "cluster"
    assert fake.open().archive_summary is None


@pytest.mark.parametrize("path", INSTALL_CONFIGS, ids=lambda path: path.stem)
def test_render(occonfig, path):
    flags = ["--infra-id", IDS["infra_id"], "--cluster-id", IDS["cluster_id"], "-o", "json"]
    printed = occonfig("render", path, *flags).json_stream()
    rendering = oc.render(oc.load(path), **IDS)
    assert whole(rendering)["objects"] == [o for v in printed for o in v.get("items", [v])]
    assert type(rendering.objects[0]) is v1.Infrastructure
    assert oc.drift(oc.open_archive(objects=rendering.objects), oc.load(path)).differences == []


def test_render_for_a_release():
    network = oc.render(oc.load(FIXTURES / "render/none.yaml"), release="4.11").objects[1]
    assert network.spec.network_type == "OpenShiftSDN"


def test_drift_and_fallback():
    path = FIXTURES / "render/aws.yaml"
    rendering = oc.render(oc.load(path), lookups=oc.Lookups(public_zone="Z1"), **IDS)
    infra, *others = rendering.objects
    assert next(o for o in others if isinstance(o, v1.DNS)).spec.public_zone.id == "Z1"
    legacy = {
        "apiVersion": "v1",
        "kind": "ConfigMap",
        "metadata": {"name": "cluster-config-v1", "namespace": "kube-system"},
        "data": {"install-config": path.read_text()},
    }
    reader = oc.open_archive(objects=[infra.remove("/status/platformStatus"), *others, legacy])
    assert whole(oc.drift(reader))["differences"][0]["field"].startswith("status.platformStatus")
    completed = reader.with_fallback().get(v1.Infrastructure)
    assert oc.platform(completed) == oc.platform(infra)
    assert oc.fallback_used(completed) and not oc.fallback_used(infra)

    proxy = sample("proxy")
    computed = oc.compute_proxy_settings(proxy, infra, sample("network"), legacy)
    assert "172.30.0.0/16" in computed.no_proxy.split(",")


def test_helpers(archive):
    infra = sample("infrastructure")
    assert whole(oc.platform(infra))["type"] == "OpenStack"
    assert oc.vips(infra).address_pairs == [*oc.vips(infra).api, *oc.vips(infra).ingress]
    assert whole(oc.topology(infra))["replicas"] == 2
    assert whole(oc.tls_settings(None, release="4.18"))["minVersion"] == "VersionTLS12"
    assert oc.ip_families(sample("network")) == ["IPv4", "IPv6"]
    proxy = oc.proxy_settings(sample("proxy"))
    assert proxy.environ["HTTP_PROXY"] == whole(proxy)["httpProxy"] not in repr(proxy)
    with pytest.raises(oc.KindError):
        oc.vips(sample("proxy"))

    gates = oc.read_feature_gates(archive)
    assert whole(gates) == whole(oc.feature_gates(sample("featuregate"), "4.20.3"))
    assert [gates.get(g) for g in ["NewOLM", "MachineAPIMigration", "X"]] == [True, False, None]
    assert gates.format(["NewOLM"]) == "NewOLM=true"
    assert oc.capabilities(sample("clusterversion")).disabled == ["Build"]


def test_features_are_plain_data(archive):
    gates = oc.read_feature_gates(archive)
    in_c = oc._native.text_result(oc._native.lib.occonfig_features_format, gates._origin, None)
    assert copy.copy(gates) == gates and copy.copy(gates).format() == in_c

    mine = oc.Features(enabled=["B", "A"]).evolve(disabled=["A1"])
    assert [mine.get(name) for name in ["A", "A1", "C"]] == [True, False, None]
    assert (mine.format(), mine.format(["B", "B"])) == ("A1=false,A=true,B=true", "B=true")
    assert {mine} == {oc.Features(enabled=["A", "B"], disabled=["A1"])} != {gates}
    assert oc.Features(disabled=[]) == oc.Features()
    with pytest.raises(oc.AbsentError, match="Typo"):
        mine.format(["Typo"])


def test_printing_proxy_settings_hides_the_password():
    url = "http://me:secret@proxy.example.com"
    settings = oc.proxy_settings(v1.Proxy(status=v1.ProxyStatus(http_proxy=url)))
    assert settings.http_proxy == url
    assert "secret" not in f"{settings} {settings!r} {[settings]}"


def test_conditions(fake):
    before = v1.ClusterOperator(metadata={"name": "python"})
    noon = datetime(2026, 1, 1, 12, tzinfo=timezone.utc)
    after = oc.set_condition(before, "CertsDegraded", "True", "Expired", "It has", now=noon)
    condition = oc.get_condition(after, "CertsDegraded")
    assert oc.parse_time(whole(condition)["lastTransitionTime"]) == noon
    assert oc.condition_is(after, "CertsDegraded") and "CertsDegraded" in oc.diff_conditions(
        before, after
    )
    assert oc.roll_up_conditions(after, "Degraded", now=noon).status == "False"
    assert (
        oc.roll_up_conditions(after, "Degraded", now=noon.timestamp() + 1, inertia=0).status
        == "True"
    )
    assert oc.get_condition(oc.remove_condition(after, "CertsDegraded"), "CertsDegraded") is None
    assert oc.condition_is(oc.report_operator(fake.open(), before, "done"), "Available")


def test_folding():
    version, operators = sample("clusterversion"), oc.load_all(SAMPLE / "clusteroperators.yaml")
    assert not oc.condition_is(oc.fold_status(version, operators), "Failing")
    down = oc.set_condition(operators[0], "Available", "False")
    assert oc.condition_is(oc.fold_status(version, [down]), "Failing")

    asked = []
    updating = version.set("/status/history/0/state", "Partial")
    degraded = oc.set_condition(operators[0], "Degraded", "True")
    folded = oc.fold_status(updating, [degraded], waiting_since=lambda n: asked.append(n) or 0)
    assert set(asked) == {degraded.name} and oc.condition_is(folded, "Failing")


RISK = {"name": "Leak", "matchingRules": [{"type": "PromQL", "promql": {"promql": "up"}}]}
GRAPH = {
    "nodes": [{"version": v, "payload": f"image-{v}"} for v in ["4.1.0", "4.1.1", "4.2.0"]],
    "edges": [[0, 1], [1, 2]],
    "conditionalEdges": [{"edges": [{"from": "4.1.0", "to": "4.2.0"}], "risks": [RISK]}],
}


def test_updates(occonfig):
    flags = ["updates", "--graph", "-", "--from", "4.1.0", "-o", "json"]
    assert whole(oc.updates(GRAPH, "4.1.0")) == occonfig(*flags, stdin=json.dumps(GRAPH)).json()
    for answer, path in [
        (False, ["4.2.0"]),
        (True, ["4.1.1", "4.2.0"]),
        (None, ["4.1.1", "4.2.0"]),
    ]:
        found = oc.update_path(GRAPH, "4.1.0", "4.2.0", evaluate={"up": answer}.__getitem__)
        assert [update.version for update in found.updates] == path
    with pytest.raises(ZeroDivisionError):
        oc.updates(GRAPH, "4.1.0", evaluate=lambda _: 1 / 0)
    version = oc.v1.ClusterVersion(status={"availableUpdates": [{"version": "4.2.0"}]})
    assert whole(oc.offered_updates(version))["available"] == ["4.2.0"]


def test_fetch():
    class Service(http.server.BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200 if self.path == "/graph" else 404)
            self.end_headers()
            self.wfile.write(b"a\0" + self.headers["Accept"].encode())

    with http.server.HTTPServer(("127.0.0.1", 0), Service) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        url = f"http://127.0.0.1:{server.server_port}"
        try:
            assert oc.fetch(f"{url}/graph", accept="b/c") == b"a\0b/c"
            with pytest.raises(oc.NotFoundError):
                oc.fetch(url)
        finally:
            server.shutdown()


def test_upgrade(occonfig, fake):
    for target, status in [("4.20.4", 0), ("4.23.0", 1)]:
        flags = ["--to", target, "--dry-run", "-f", SAMPLE, "-o", "json"]
        checked = oc.check_upgrade(sample("clusterversion"), target)
        assert whole(checked) == occonfig("upgrade", *flags, status=status).json()
        assert bool(checked) == (status == 0)
    assert oc.request_upgrade(fake.open(), "latest")
    assert fake.open().get(v1.ClusterVersion).spec.desired_update.version == "4.20.4"


def test_owned_apis(occonfig, fake):
    mark = {"operators.operatorframework.io/internal-objects": '["bins.shop.example"]'}
    owned = [{"name": f"{name}.shop.example", "version": "v1"} for name in ["tills", "bins"]]
    csv = {
        "apiVersion": "operators.coreos.com/v1alpha1",
        "kind": "ClusterServiceVersion",
        "metadata": {"name": "shop.v1", "annotations": mark},
        "spec": {"customresourcedefinitions": {"owned": owned}},
    }
    printed = occonfig("owned-apis", "-", "-o", "json", stdin=json.dumps(csv)).json()
    assert whole(oc.owned_apis(csv)) == printed
    assert oc.owned_apis(csv, reader=fake.open("nobody")).forbidden == ["tills.shop.example"]


def test_rbac(occonfig, fake):
    needs = [Need("get,watch", "infrastructures", "cluster")]
    flags = ["--service-account", "a/b", "--need", "get,watch:infrastructures/cluster"]
    printed = occonfig("rbac", *flags, "-o", "json").json_stream()
    roles = oc.roles(needs, service_account="a/b")
    assert [role.to_dict() for role in roles] == [o for v in printed for o in v.get("items", [v])]
    fake.put(roles)
    for policy in [oc.Policy(roles), oc.Policy.from_reader(fake.open())]:
        assert policy.review("system:serviceaccount:a:b", needs)
        assert len(whole(policy.review("other", needs, groups=["g"]))["missing"]) == 2


def test_a_fakes_admission_and_aimed_faults():
    with oc.FakeCluster(admission=True) as fake:
        fake.put(
            {
                "apiVersion": "config.openshift.io/v1",
                "kind": "Proxy",
                "metadata": {"name": "cluster"},
                "spec": {},
            }
        )
        for elsewhere in {"group": ""}, {"namespace": "a"}, {"user": "a"}, {"user_group": "a"}:
            fake.inject(oc.ServerError, **elsewhere)
        fake.inject(oc.ConflictError, user="system:admin", user_group="system:masters")
        with pytest.raises(oc.ConflictError):
            fake.open().get(v1.Proxy)
        with pytest.raises(oc.ForbiddenError, match="is forbidden"):
            fake.open().delete(v1.Proxy, "cluster")


def test_a_fakes_faults_and_log(fake):
    needs = [Need("get", "proxies", "cluster")]
    fake.grant("me", [*needs, Need("list", "builds")])
    fake.inject(oc.ServerError, verb="get", skip=1, message="it is on fire")
    reader = fake.open("me")
    reader.get(v1.Proxy)
    with pytest.raises(oc.ServerError, match="it is on fire"):
        reader.get(v1.Proxy)
    assert [call["code"] for call in whole(fake.calls)] == ["OK", "ESERVER"]
    assert fake.used_roles("me") == oc.roles(needs)
    assert fake.used_roles("me", user="you") == oc.roles(needs, user="you")
    fake.open().list(v1.Build)
    assert fake.used_roles(None) == oc.roles([Need("list", "builds")])
    fake.inject(oc.ConnectError, times=None)
    fake.reset()
    assert fake.calls == [] and reader.get(v1.Proxy)

    watch = fake.open().watch(v1.Proxy)
    first = next(watch).after
    fake.restart()
    fake.put(first.set("/spec/noProxy", "b"))
    assert next(watch).after.spec.no_proxy == "b"


def test_an_operand_on_a_live_server(occonfig, cluster, tmp_path):
    namespace = cluster.namespace("python-operand")
    for version in ["1.0.0", "1.1.0"]:
        (tmp_path / version).mkdir()
        metadata = {"name": f"at-{version}", "namespace": namespace}
        oc.Object(api_version="v1", kind="ConfigMap", metadata=metadata).save(
            tmp_path / version / "all.yaml"
        )
    resource = oc.parse(
        f"{{apiVersion: a.example/v1, kind: K, metadata: {{name: a, namespace: {namespace}}}}}"
    )
    resource.save(tmp_path / "resource.yaml")
    flags = [tmp_path / "resource.yaml", "--kubeconfig", cluster.kubeconfig, "-o", "json"]
    reader, events = oc.connect(cluster.kubeconfig), []

    first = oc.plan_operand(reader, resource.set("/spec/version", "1.0.0"), catalog=tmp_path)
    with pytest.raises(ZeroDivisionError):
        oc.apply_operand(reader, first, progress=lambda _: 1 / 0)
    oc.apply_operand(
        reader, oc.plan_operand(reader, resource.set("/spec/version", "1.0"), catalog=tmp_path)
    )

    plan = oc.plan_operand(reader, resource, catalog=tmp_path)
    assert whole(plan) == occonfig("operand", "plan", *flags, "--catalog", tmp_path).json()
    assert (plan.from_, plan.to) == ("1.0.0", "1.1.0")
    oc.apply_operand(reader, plan, no_wait=True, progress=events.append)
    changes = [(e["event"], e["resource"]["name"]) for e in whole(events) if "resource" in e]
    assert changes == [("Applied", "at-1.1.0"), ("Deleted", "at-1.0.0")]
    printed = occonfig("operand", "status", *flags).json()
    assert whole(oc.operand_status(reader, resource)) == printed

    plan = oc.plan_operand_uninstall(reader, resource)
    assert whole(plan) == occonfig("operand", "plan", "--uninstall", *flags).json()
    oc.apply_operand(reader, plan)
    assert not oc.plan_operand_uninstall(reader, resource).steps
