"""The reader's contract (tests/reader/contract), through the binding, on each back end."""

import occonfig as oc
import pytest
from occonfig import Need, Resource, v1
from python_support import FIXTURES

SEEDS = FIXTURES / "reader/contract.yaml"
V1 = "config.openshift.io/v1"
CONFIG_MAPS = Resource("v1", "configmaps")
OPERATORS = v1.ClusterOperator

on_all = pytest.mark.parametrize("connect", ["archive", "fake", "live"], indirect=True)
on_writable = pytest.mark.parametrize("connect", ["fake", "live"], indirect=True)


@pytest.fixture(scope="module")
def server(cluster):
    cluster.namespace("kube-system")
    for seed in oc.load_all(SEEDS, unwrap_lists=True):
        cluster.seed(seed.to_dict())
    yield cluster
    cluster.request("DELETE", "/api/v1/namespaces/kube-system/configmaps/cluster-config-v1")


@pytest.fixture
def connect(request):
    """Opens a reader for a user, by default the administrator."""
    if request.param == "archive":
        return lambda: oc.open_archive(SEEDS)
    if request.param == "live":
        kubeconfig = request.getfixturevalue("server").kubeconfig
        return lambda user=None: oc.connect(kubeconfig, as_user=user).derive(timeout=120)
    fake = oc.FakeCluster()
    fake.load(SEEDS)
    return fake.open


@pytest.fixture
def reader(connect):
    with connect() as opened:
        yield opened


def operator(name, **metadata):
    return OPERATORS(metadata={"name": name, **metadata}, spec={})


def labeled(**labels):
    return {"metadata": {"labels": labels}}


def names(objects):
    return " ".join(each.name for each in objects)


# Reads


@on_all
def test_a_typed_get(reader):
    infra = reader.get(v1.Infrastructure)
    assert infra.status.platform_status.openstack.api_server_internal_ips == ["192.0.2.5"]
    assert reader.get(v1.Infrastructure, subresource="status") == infra
    found = reader.get(CONFIG_MAPS, "cluster-config-v1", namespace="kube-system")
    assert found.find("/data/install-config") == "baseDomain: example.com"


@on_all
@pytest.mark.parametrize(
    ("kind", "name", "options", "error"),
    [
        (v1.Infrastructure, "other", {}, oc.NotFoundError),
        (v1.Build, None, {}, oc.NotFoundError),
        (v1.Infrastructure, None, {"subresource": "scale"}, oc.NotFoundError),
        (CONFIG_MAPS, "cluster-config-v1", {"namespace": "default"}, oc.NotFoundError),
        (Resource(V1, "gadgets"), "cluster", {}, oc.NotServedError),
        (Resource(V1 + "beta9", "infrastructures"), "cluster", {}, oc.NotServedError),
        (v1.Infrastructure, None, {"namespace": "default"}, oc.NotServedError),
        (v1.Infrastructure, "a/b", {}, oc.ArgumentError),
        (OPERATORS, None, {}, oc.ArgumentError),
    ],
)
def test_a_get_raises_its_error(reader, kind, name, options, error):
    with pytest.raises(error):
        reader.get(kind, name, **options)


@on_all
def test_a_list_is_sorted_and_selected(reader):
    def listed(labels=None, fields=None):
        options = {"label_selector": labels, "field_selector": fields, "page_size": 2}
        return names(reader.list(v1.ImageTagMirrorSet, **options))

    selections = {
        None: "a b c",
        "tier=web": "a",
        " tier == db ": "b",
        "tier!=web": "b c",
        "tier": "a b",
        "!tier": "c",
        "tier=": "",
        "tier in (web, db),example.com/rank>1": "b",
        "tier notin (db)": "a c",
        "example.com/rank<3": "a",
    }
    assert {labels: listed(labels) for labels in selections} == selections
    assert listed(None, "metadata.name=b") == "b"
    assert listed("tier", "metadata.name!=a,metadata.name!=bb") == "b"
    for malformed in [["tier in web"], ["tier=web,"], ["tier>web"], [None, "spec.colour=red"]]:
        with pytest.raises(oc.ServerError) as caught:
            listed(*malformed)
        assert caught.value.http_status == 400


@on_all
def test_an_empty_list_is_typed(reader):
    builds = reader.list(v1.Build)
    assert (builds.kind, builds.items) == ("BuildList", [])


@on_all
def test_kinds_are_discovered(reader):
    assert reader.resolve("v1", "ConfigMap") == Resource("v1", "configmaps", namespaced=True)
    assert reader.get_path("/api/v1")["kind"] == "APIResourceList"
    with pytest.raises(oc.NotServedError, match="Nothing"):
        reader.resolve("example.com/v1", "Nothing")


@on_all
def test_a_watch_starts_with_what_exists(reader):
    with reader.watch(v1.ImageTagMirrorSet, label_selector="tier") as watch:
        changes = [next(watch), next(watch)]
        assert [(c.type, c.before, c.after.name) for c in changes] == [
            ("ADDED", None, "a"),
            ("ADDED", None, "b"),
        ]
        assert watch.next(timeout=0.01) is None
        assert names(watch.list()) == "a b" and watch.get("b") == changes[1].object
        with pytest.raises(TypeError, match="positional"):
            watch.get("namespace", "b")
        watch.check()


@on_all
def test_a_canceled_reader_reads_nothing(reader):
    reader.cancel()
    with pytest.raises(oc.CanceledError):
        reader.list(v1.Build)


@on_all
def test_the_preflight_of_reads_passes(reader):
    needs = [Need(["get", "list", "watch"], "infrastructures")]
    oc.preflight(reader, needs)
    assert oc.review(reader, needs).allowed


# Rights


def connect_with(connect, user, *needs):
    user = f"python-{user}"
    admin, reader = connect(), connect(user)
    for role in oc.roles(needs, user=user):
        admin.create(role)
    while not oc.review(reader, needs):  # a server takes a moment to act on a new binding
        reader.sleep(0.01)
    return reader


@on_writable
def test_a_denial_names_the_user_and_gives_the_rule(connect):
    with pytest.raises(oc.ForbiddenError, match='User "nobody" cannot get .*\nThis rule') as caught:
        connect("nobody").get(v1.Build)
    assert caught.value.http_status == 403


@on_writable
def test_a_preflight_lists_every_missing_right(connect):
    needs = [
        Need("get", "proxies", "cluster"),
        Need("get", "/partial"),
        Need("watch,get", "proxies", "cluster"),
        Need("update", "clusteroperators", "dns", subresource="status"),
        Need("list", "configmaps", group="", namespace="web"),
    ]
    reader = connect_with(connect, "partial", *needs[:2])
    with pytest.raises(oc.ForbiddenError, match='User "python-partial" lacks 3 rights'):
        oc.preflight(reader, needs)
    assert [(r.verb, r.subresource, r.namespace) for r in oc.review(reader, needs).missing] == [
        ("update", "status", None),
        ("watch", None, None),
        ("list", None, "web"),
    ]


@on_writable
def test_a_right_to_one_name_allows_a_watch_of_that_name_alone(connect):
    reader = connect_with(connect, "follower", Need("get,watch", "clusteroperators", "followed"))
    watch = reader.watch(OPERATORS, "followed")
    connect().create(operator("followed"))
    assert next(watch).after.name == "followed" and not watch.polling
    with pytest.raises(oc.ForbiddenError, match="cannot list"):
        reader.list(OPERATORS)
    with pytest.raises(oc.ForbiddenError, match="clusteroperators/status"):
        reader.get(OPERATORS, "followed", subresource="status")


@on_writable
def test_with_only_get_a_watch_polls(connect):
    reader = connect_with(connect, "poller", Need("get", "clusteroperators", "polled"))
    watch = reader.watch(OPERATORS, "polled", poll_interval=0.02)
    connect().create(operator("polled"))
    assert watch.next(timeout=20).after.name == "polled" and watch.polling


@on_writable
def test_a_create_cannot_be_granted_by_name(connect):
    creating = Need("create", "clusteroperators", "named")
    by_name = connect_with(connect, "by-name", Need("*", "clusteroperators", "named"))
    assert not oc.review(by_name, [creating])
    with pytest.raises(oc.ForbiddenError, match="cannot create"):
        by_name.create(operator("named"))
    connect_with(connect, "creator", creating).create(operator("named"))


@on_writable
def test_an_apply_of_a_new_object_needs_create(connect):
    reader = connect_with(connect, "patcher", Need("patch", "clusteroperators"))
    with pytest.raises(oc.ForbiddenError, match=r'verbs: \["create"\]'):
        reader.apply(operator("unborn"))


@on_writable
def test_a_role_holds_in_its_namespace_alone(connect):
    reader = connect_with(connect, "tenant", Need("list", "imagepolicies", namespace="default"))
    assert reader.list(v1.ImagePolicy, namespace="default").items == []
    with pytest.raises(oc.ForbiddenError, match="at the cluster scope"):
        reader.list(v1.ImagePolicy)


# Writes


@on_writable
def test_a_create_prunes_defaults_and_stamps(reader):
    wanted = v1.APIServer.from_dict({"metadata": {"name": "cluster"}, "spec": {"typo": 1}})
    made = reader.create(wanted)
    assert made.spec.to_dict() == {"audit": {"profile": "Default"}}
    assert (made.metadata.generation, len(made.metadata.uid)) == (1, 36)
    assert len(made.metadata.creation_timestamp) == 20
    assert made == reader.get(v1.APIServer)
    with pytest.raises(oc.ExistsError):
        reader.create(wanted)


@on_writable
def test_a_create_is_refused(reader):
    named = {"metadata": {"name": "cluster"}}
    one_family = {"platformSpec": {"openstack": {"ingressIPs": ["192.0.2.5", "192.0.2.6"]}}}
    for obj, error, field in [
        (v1.Scheduler(**named, spec={"profile": "Fastest"}), oc.InvalidError, "spec.profile"),
        (
            v1.Infrastructure(**named, spec=one_family),
            oc.InvalidError,
            "spec.platformSpec.openstack.ingressIPs",
        ),
        (operator(None), oc.InvalidError, "metadata.name"),
        ({"apiVersion": "v1", "kind": "ConfigMap"}, oc.InvalidError, "metadata.name"),
        (operator("versioned", resourceVersion="5"), oc.ServerError, None),
        (oc.v1alpha1.Backup(**named, spec={}), oc.NotServedError, None),
        ({"apiVersion": V1, "kind": "Gadget", **named}, oc.NotServedError, None),
    ]:
        with pytest.raises(error) as caught:
            reader.create(obj)
        assert caught.value.field == field


@on_writable
def test_a_name_is_generated(reader):
    first, second = (reader.create(operator(None, generateName="made-")).name for _ in range(2))
    assert first != second and len(first) == len("made-") + 5


@on_writable
def test_an_update_needs_the_current_version(reader):
    first = reader.create(v1.Proxy(metadata={"name": "cluster"}, spec={}))
    assert reader.update(first).metadata.resource_version == first.metadata.resource_version
    second = reader.update(first.patch(labeled(a="b")))
    assert second.metadata.resource_version != first.metadata.resource_version
    last = reader.update(second.merge(spec=v1.ProxySpec(no_proxy="a")))
    assert (second.metadata.generation, last.metadata.generation) == (1, 2)
    assert last.metadata.uid == first.metadata.uid
    for stale, error in [
        (first, oc.ConflictError),
        (last.remove("/metadata/resourceVersion"), oc.InvalidError),
        (last.set("/metadata/name", "absent"), oc.NotFoundError),
    ]:
        with pytest.raises(error):
            reader.update(stale)


@on_writable
def test_status_is_written_through_its_subresource_alone(reader):
    def at(obj, version):
        status = {"versions": [v1.OperandVersion(name="operator", version=version)]}
        return obj.merge(status=status, **labeled(a=version))

    made = reader.create(at(operator("sides"), "a"))
    assert made.status is None
    stored = reader.update_status(at(made, "b"))
    assert (stored.status.versions[0].version, stored.metadata.labels) == ("b", {"a": "a"})
    assert stored.metadata.generation == 1
    stored = reader.update(at(stored, "c"))
    assert (stored.status.versions[0].version, stored.metadata.labels) == ("b", {"a": "c"})


@on_writable
def test_a_rule_about_changes_sees_the_old_object(reader):
    spec = v1.FeatureGateSpec(feature_set="TechPreviewNoUpgrade")
    reader.create(v1.FeatureGate(metadata={"name": "cluster"}, spec=spec))
    with pytest.raises(oc.InvalidError, match="spec.featureSet"):
        reader.patch(v1.FeatureGate, patch={"spec": {"featureSet": ""}})


@on_writable
def test_a_patch_merges(reader):
    made = reader.create(operator("patched", labels={"a": "b", "c": "d"}))
    stored = reader.patch(OPERATORS, "patched", patch=labeled(a=None, e="f"))
    assert stored.metadata.labels == {"c": "d", "e": "f"}
    stale = {"resourceVersion": made.metadata.resource_version}
    for metadata, error in [(stale, oc.ConflictError), ({"name": "other"}, oc.ServerError)]:
        with pytest.raises(error):
            reader.patch(OPERATORS, "patched", patch={"metadata": metadata})


@on_writable
def test_an_apply_creates_and_then_changes(reader):
    for value in "bc":
        reader.apply(operator("applied", labels={"a": value}))
    assert reader.get(OPERATORS, "applied").metadata.labels == {"a": "c"}


@on_writable
def test_a_modify_starts_over_after_a_conflict(reader):
    reader.create(operator("raced"))
    seen = []

    def edit(current):
        seen.append(current.metadata.labels)
        reader.patch(OPERATORS, "raced", patch=labeled(rival="yes"))
        return current.patch(labeled(mine="yes"))

    stored = reader.modify(OPERATORS, "raced", edit=edit)
    assert seen == [None, {"rival": "yes"}]
    assert stored.metadata.labels == {"mine": "yes", "rival": "yes"}
    assert reader.modify(OPERATORS, "raced", edit=lambda _: None) == stored


@on_writable
def test_a_dry_run_stores_nothing(reader):
    reader.create(operator("dry"), dry_run=True)
    made = reader.create(operator("dry"))
    assert reader.update(made.patch(labeled(a="b")), dry_run=True).metadata.labels == {"a": "b"}
    reader.delete(OPERATORS, "dry", dry_run=True)
    assert reader.get(OPERATORS, "dry") == made


@on_writable
def test_a_deletion_waits_for_finalizers(reader):
    reader.create(operator("held", finalizers=["example.com/hold"]))
    for _ in range(2):
        reader.delete(OPERATORS, "held")
    held = reader.get(OPERATORS, "held").metadata
    assert held.deletion_timestamp and held.generation == 2
    reader.patch(OPERATORS, "held", patch={"metadata": {"finalizers": None}})
    with pytest.raises(oc.NotFoundError):
        reader.delete(OPERATORS, "held")


@on_writable
def test_kubernetes_own_kinds_need_no_version(reader):
    wanted = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "python"}}
    assert reader.create(wanted).namespace == reader.namespace == "default"
    assert reader.update({**wanted, "data": {"a": "c"}}).find("/data/a") == "c"
    reader.delete(CONFIG_MAPS, "python", namespace="default")


CRD = """
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata: {name: geese.python.example.com}
spec: {group: python.example.com, scope: Cluster, names: {kind: Goose, plural: geese},
  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {
    type: object, properties: {spec: {type: object, properties: {
      legs: {type: integer, maximum: 2, default: 2}}}}}}}]}
"""


@on_writable
def test_a_crd_brings_a_kind_with_its_schema(reader):
    goose = {"apiVersion": "python.example.com/v1", "kind": "Goose", "metadata": {"name": "a"}}
    reader.create(oc.parse(CRD))
    with pytest.raises(oc.InvalidError):
        while True:
            try:
                reader.create({**goose, "spec": {"legs": 3}})
            except oc.NotServedError:
                reader.sleep(0.02)
    assert reader.create({**goose, "spec": {}}).find("/spec") == {"legs": 2}


@on_writable
def test_a_watch_by_name_sees_an_objects_whole_life(reader):
    def step():
        change = next(watch)
        assert watch.current == change.after and watch.current is watch.current
        sides = change.before, change.after
        return change.type, *(side and side.metadata.labels["step"] for side in sides)

    watch = reader.watch(OPERATORS, "life")
    assert watch.current is None
    reader.create(operator("bystander"))
    reader.create(operator("life", labels={"step": "a"}))
    assert step() == ("ADDED", None, "a")
    for value in "ab":
        reader.patch(OPERATORS, "life", patch=labeled(step=value))
    assert step() == ("MODIFIED", "a", "b")
    reader.delete(OPERATORS, "life")
    assert step() == ("DELETED", "b", None)
    assert not watch.polling


@on_writable
def test_an_object_enters_and_leaves_a_selection(reader):
    watch = reader.watch(OPERATORS, label_selector="chosen")
    reader.create(operator("fickle"))
    for value in ["a", None]:
        reader.patch(OPERATORS, "fickle", patch=labeled(chosen=value))
    changes = next(watch), next(watch)
    assert [(c.type, c.object.name) for c in changes] == [
        ("ADDED", "fickle"),
        ("DELETED", "fickle"),
    ]
