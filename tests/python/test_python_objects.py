"""Typed objects: reading, making, editing and writing them."""

import copy
import importlib
import io
import json
import pickle
from datetime import datetime, timedelta, timezone

import occonfig as oc
import pytest
from occonfig import meta_v1, v1, v1alpha1
from python_support import API_VIPS, ROOT, SAMPLE
from schemagen.facts import ITEMS, VALUES
from schemagen.model import Model, Struct
from schemagen.py_classes import attribute_name

V1 = "apiVersion: config.openshift.io/v1\n"


@pytest.fixture
def infra():
    return oc.load(SAMPLE / "infrastructure.yaml")


def test_a_file_gives_its_kinds_class(infra):
    assert type(infra) is v1.Infrastructure
    assert infra.status.platform_status.openstack.api_server_internal_ips == API_VIPS
    assert infra.status.platform_status.type == v1.PlatformType.OPENSTACK
    assert infra.status.platform_status.aws is None
    assert (infra.name, infra.metadata.name, infra.namespace) == ("cluster", "cluster", None)
    assert infra.file == str(SAMPLE / "infrastructure.yaml")
    with pytest.raises(AttributeError, match="platform_stats"):
        _ = infra.status.platform_stats


SCALARS = {"string": "é\n", "bool": False, "int": 2**62, "int_or_string": 7, "value": {"a": [None]}}


def filled(struct):
    data = {}
    for member in struct.members:
        is_struct = isinstance(member.element, Struct)
        one = filled(member.element) if is_struct else SCALARS[member.shape]
        data[member.key] = {"": one, ITEMS: [one], VALUES: {"k": one}}[member.container]
    return data


def rebuilt(view, struct):
    """Reads every field, and passes them all back as keywords."""
    fields = {}
    for member in struct.members:
        value = getattr(view, name := attribute_name(member))
        if isinstance(member.element, Struct) and member.container:
            value = [rebuilt(item, member.element) for item in value]
        elif isinstance(member.element, Struct):
            value = rebuilt(value, member.element)
        fields[name] = value
    return type(view)(**fields)


@pytest.mark.parametrize("kind", Model.read(ROOT).kinds, ids=lambda kind: kind.struct.name)
def test_every_field_is_read_and_written(kind):
    data = filled(kind.struct) | {"apiVersion": kind.api_version, "kind": kind.kind}
    parsed = oc.parse(json.dumps(data))
    assert type(parsed) is getattr(importlib.import_module(f"occonfig.{kind.version}"), kind.kind)
    assert parsed.mismatches == []
    assert rebuilt(parsed, kind.struct).to_dict() == data


def test_other_kinds_are_plain_objects():
    found = oc.parse("{apiVersion: v1, kind: ConfigMap, metadata: {name: a}, data: {b/c: d}}")
    assert type(found) is oc.Object
    assert (found.kind, found.metadata.name) == ("ConfigMap", "a")
    assert (found.find("/data/b~1c"), found.find("/absent")) == ("d", None)
    assert repr(found) == "Object(kind='ConfigMap', name='a')"


@pytest.mark.parametrize("text", ["[1]", "7", "{kind: 5, metadata: []}"])
def test_any_document_can_be_shown(text):
    found = oc.parse(text)
    assert repr(found) == "Object()"
    assert pickle.loads(pickle.dumps(found)) == found


def test_lists_are_sequences_of_typed_objects():
    text = V1 + "kind: ProxyList\nmetadata: {continue: t}\nitems: [{metadata: {name: a}}, {}]"
    listed = oc.parse(text, oc.ObjectList)
    assert [type(item) for item in listed] == [v1.Proxy, v1.Proxy]
    assert (len(listed), listed[-2].name, listed.metadata.continue_) == (2, "a", "t")
    assert listed[:1] == listed.items[:1]
    assert oc.parse_all(text) == [listed]
    assert oc.parse_all(text + "\n---\n", unwrap_lists=True) == listed.items
    with pytest.raises(IndexError):
        listed[2]


def test_asking_for_a_kind(infra):
    assert oc.load(infra.file, v1.Infrastructure) == infra
    with pytest.raises(oc.KindError, match="Proxy"):
        oc.load(infra.file, v1.Proxy)
    with pytest.raises(oc.KindError):
        oc.load(infra.file, oc.ObjectList)
    with pytest.raises(TypeError, match="class"):
        oc.load(infra.file, "Proxy")


def test_a_missing_kind_is_filled_in_only_on_request(infra, tmp_path):
    text, path = "spec: {noProxy: a}", tmp_path / "kindless.yaml"
    path.write_text(text)
    for read, read_all, source in [(oc.parse, oc.parse_all, text), (oc.load, oc.load_all, path)]:
        with pytest.raises(oc.KindError, match="found no kind"):
            read(source, v1.Proxy)
        proxy = read(source, v1.Proxy, default_kind=v1.Proxy)
        assert proxy == v1.Proxy(spec=v1.ProxySpec(no_proxy="a"))
        assert read_all(source, default_kind=v1.Proxy) == [proxy]
        for wrong in ["Proxy", oc.Object]:
            with pytest.raises(TypeError, match="class"):
                read(source, default_kind=wrong)
    assert oc.load(infra.file, default_kind=v1.Proxy) == infra


@pytest.mark.parametrize("mode", ["r", "rb"])
def test_loading_an_open_file(infra, mode):
    with open(infra.file, mode) as file:
        loaded = oc.load(file, v1.Infrastructure)
        assert (loaded, loaded.file, file.closed) == (infra, infra.file, False)
        file.seek(0)
        assert oc.load_all(file) == [infra]
        file.seek(0)
        with pytest.raises(oc.KindError, match="infrastructure.yaml"):
            oc.load(file, v1.Proxy)


def test_a_stream_is_read_to_its_end_or_to_the_limit():
    class Dribble(io.BytesIO):
        def read(self, size):
            return super().read(1)

    class Endless:
        def read(self, size):
            return b" " * size

    assert oc.load(Dribble(b"a: bc"), max_bytes=5).to_dict() == {"a": "bc"}
    for stream, limit in [(Dribble(b"a: bc"), 4), (io.StringIO("a: é"), 4), (Endless(), None)]:
        with pytest.raises(oc.LimitError):
            oc.load(stream, max_bytes=limit)
    with pytest.raises(TypeError, match="a path or an open file"):
        oc.load(0)


def test_errors_have_a_class_and_a_place(tmp_path):
    with pytest.raises(oc.ParseError) as caught:
        oc.parse('{"a": 1,\n "b" 2}', file="in.json")
    error = pickle.loads(pickle.dumps(caught.value))
    assert (error.file, error.line, error.http_status) == ("in.json", 2, None)
    assert isinstance(error, ValueError) and str(error).startswith("in.json:2:")
    with pytest.raises(OSError, match="absent"):
        oc.load(tmp_path / "absent")
    with pytest.raises(oc.LimitError):
        oc.parse("a: bcdef", max_bytes=4)


WRONG = [
    ("ingressIPs: 10.0.0.7", "ingress_ips", "ingressIPs"),
    ("ingressIPs: [a, 7]", "ingress_ips", "ingressIPs[1]"),
    ("ingressIPs: [null]", "ingress_ips", "ingressIPs[0]"),
    ("ingressIP: true", "ingress_ip", "ingressIP"),
    ("loadBalancer: [a]", "load_balancer", "loadBalancer"),
]


@pytest.mark.parametrize(("member", "name", "path"), WRONG)
def test_a_wrong_type_is_never_silent(member, name, path):
    text = "status:\n  platformStatus:\n    openstack:\n      cloudName: a\n      " + member
    infra = oc.parse(text, default_kind=v1.Infrastructure)
    openstack, field = (
        infra.status.platform_status.openstack,
        f"status.platformStatus.openstack.{path}",
    )
    assert openstack.cloud_name == "a"
    assert [(found.field, found.line) for found in infra.mismatches] == [(field, 5)]
    assert f"{name}=<wrong type" in repr(infra)
    for read in [lambda: getattr(openstack, name), infra.check_types]:
        with pytest.raises(oc.FieldTypeError) as caught:
            read()
        assert (caught.value.field, caught.value.line) == (field, 5)
    with pytest.raises(oc.FieldTypeError, match="expected"):
        getattr(copy.copy(openstack), name)


def test_numbers_and_strings_are_read_as_in_c():
    def metadata(text):
        return oc.parse(f"metadata: {text}", default_kind=v1.Proxy).metadata

    assert repr(metadata("{generation: 3.0}").generation) == "3"
    assert metadata("{labels: {a: null, b: c}, uid: null}").labels == {"b": "c"}
    assert metadata(r'{name: "a\0b"}').name == "a\0b"
    for wrong in ["true", "1.5", "'1'", "1.0e+30"]:
        with pytest.raises(oc.FieldTypeError):
            _ = metadata(f"{{generation: {wrong}}}").generation


def test_keyword_construction():
    proxy = v1.Proxy(
        metadata=meta_v1.ObjectMeta(name="cluster", labels={"a": "b"}),
        spec=v1.ProxySpec(no_proxy="x", readiness_endpoints=("y",), trusted_ca={"name": "z"}),
        status=None,
    )
    assert proxy.to_dict() == {
        "apiVersion": "config.openshift.io/v1",
        "kind": "Proxy",
        "metadata": {"name": "cluster", "labels": {"a": "b"}},
        "spec": {"noProxy": "x", "readinessEndpoints": ["y"], "trustedCA": {"name": "z"}},
    }
    assert eval(repr(proxy.spec), vars(v1)) == proxy.spec
    assert repr(proxy) == f"Proxy(name='cluster', spec={proxy.spec!r})"
    assert v1alpha1.Backup().api_version == "config.openshift.io/v1alpha1"


@pytest.mark.parametrize(
    "fields",
    [
        {"no_proxi": "a"},
        {"no_proxy": 5},
        {"readiness_endpoints": "abc"},
        {"readiness_endpoints": [None]},
        {"trusted_ca": v1.SecretNameReference(name="a")},
        {"trusted_ca": {"nmae": "a"}},
    ],
)
def test_construction_refuses_mistakes(fields):
    with pytest.raises(TypeError):
        v1.ProxySpec(**fields)


def test_nothing_can_be_changed_in_place(infra):
    before = infra.to_json()
    openstack = infra.status.platform_status.openstack
    with pytest.raises(AttributeError, match="read-only"):
        openstack.cloud_name = "a"
    with pytest.raises(AttributeError):
        openstack.misspelt = "a"
    with pytest.raises(TypeError, match="read-only"):
        openstack.ingress_ips.append("a")
    openstack.to_dict()["ingressIPs"].clear()
    assert len(openstack.ingress_ips) == 2 and infra.to_json() == before

    labels = {"a": "b"}
    metadata = meta_v1.ObjectMeta(labels=labels)
    labels.clear()
    with pytest.raises(TypeError, match="read-only"):
        metadata.labels["c"] = "d"
    assert metadata.labels == {"a": "b"}


def test_edits_keep_what_they_do_not_touch():
    proxy = oc.parse("spec: {noProxy: a, httpProxy: b, future: 1}", default_kind=v1.Proxy)
    kept = {"httpProxy": "b", "future": 1}
    for edited in [
        proxy.set("/spec/noProxy", "c"),
        proxy.patch({"spec": {"noProxy": "c"}}),
        proxy.merge(spec=v1.ProxySpec(no_proxy="c")),
        proxy.evolve(spec=proxy.spec.evolve(no_proxy="c")),
    ]:
        assert edited.spec.to_dict() == {"noProxy": "c", **kept}
        assert proxy.diff(edited) == {"spec": {"noProxy": "c"}}
    assert proxy.remove("/spec/noProxy").spec == proxy.spec.evolve(no_proxy=None)
    assert proxy.set("/status", v1.ProxyStatus(no_proxy="d")).status.no_proxy == "d"
    assert proxy.set("/spec/x", 1, allow_unknown_fields=True).find("/spec/x") == 1
    with pytest.raises(oc.InvalidError, match="noProxi"):
        proxy.set("/spec/noProxi", "c")
    with pytest.raises(oc.FieldTypeError):
        proxy.patch({"spec": {"noProxy": 5}})


def test_round_trips(infra, tmp_path):
    infra.save(tmp_path / "a.json")
    infra.save(tmp_path / "a.yaml")
    assert json.loads((tmp_path / "a.json").read_text()) == infra.to_dict()
    assert (tmp_path / "a.yaml").read_text() == infra.to_yaml()
    copies = [
        oc.parse(bytearray(infra.to_json(indent=True).encode())),
        oc.parse(infra.to_yaml()),
        oc.Object.from_dict(infra.to_dict()),
        pickle.loads(pickle.dumps(infra)),
        copy.deepcopy(infra),
    ]
    assert {infra, *copies} == {infra} and {type(each) for each in copies} == {v1.Infrastructure}
    assert {infra.status, pickle.loads(pickle.dumps(infra.status))} == {infra.status}
    assert infra != infra.remove("/spec") and infra != infra.to_dict()


def test_scalars():
    assert oc.parse_time("2024-01-02T04:04:05+01:00") == datetime(
        2024, 1, 2, 3, 4, 5, tzinfo=timezone.utc
    )
    assert oc.parse_duration("1h0.5s") == timedelta(hours=1, milliseconds=500)
    assert (oc.parse_quantity("2Ki"), oc.parse_quantity(2, -3)) == (2048, 2000)
    assert oc.compare_versions("4.18.0-rc.1", "4.18.0") == -1
    with pytest.raises(oc.AbsentError):
        oc.parse_time(None)
