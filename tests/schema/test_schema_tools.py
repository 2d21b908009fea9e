"""The importer and the generator."""

import random
import subprocess

import generate
import pytest
from schema_tree import ROOT, Tree, crd
from schemagen.facts import Schema
from schemagen.ledger import Ledger
from schemagen.names import constant_name, member_name

pytestmark = pytest.mark.toolchain

STRING = {"type": "string"}


@pytest.fixture
def tree(tmp_path):
    return Tree(tmp_path)


def test_generated_files_are_current():
    assert generate.run(ROOT, check=True) == []


def test_a_stale_or_stray_file_is_named(tree):
    (tree.root / "include/occonfig/v1/proxy.h").write_text("")
    (tree.root / "include/occonfig/v1/gone.h").write_text("")
    message = tree.tool("generate.py", "--check", status=1)
    assert "v1/proxy.h" in message and "v1/gone.h" in message
    tree.tool("generate.py")
    assert generate.run(tree.root, check=True) == []


def test_the_record_is_written_as_it_is_read():
    files = Schema.read(ROOT / "schema").files()
    files["ledger.txt"] = Ledger.read(ROOT / "schema/ledger.txt").text()
    assert files == {name: (ROOT / "schema" / name).read_text() for name in files}


def test_any_set_of_variants_survives_its_text():
    releases, chance = Schema.read(ROOT / "schema").releases, random.Random(1)
    everything = sorted(releases.variants())
    for size in range(len(everything) + 1):
        variants = frozenset(chance.sample(everything, size))
        assert releases.parse(releases.format(variants)) == variants


@pytest.mark.parametrize(
    ("key", "name"),
    [
        ("APIServerInternalIPs", "api_server_internal_ips"),
        ("nodeDNSIP", "node_dns_ip"),
        ("integratedOAuthMetadata", "integrated_oauth_metadata"),
        ("sizeInGiB", "size_in_gib"),
        ("namespace", "namespace_"),
        ("raw", "raw_"),
    ],
)
def test_member_names(key, name):
    assert member_name(key) == name


def test_constant_names():
    assert list(map(constant_name, ["", "v4.11", "oVirt"])) == ["EMPTY", "V4_11", "OVIRT"]


def test_a_release_is_added_without_the_older_ones(tree):
    before = Schema.read(tree.root / "schema")
    mode = {"type": "string", "enum": ["Fast"], "description": "Prose that must not be copied."}
    tree.import_release(
        crd("Proxy", "proxies", {"noProxy": STRING}, "Default"),
        crd("Proxy", "proxies", {"noProxy": STRING, "aMode": mode}, "TechPreviewNoUpgrade"),
        crd("Gadget", "gadgets", {"sizes": {"type": "array", "items": {"type": "integer"}}}),
    )
    record = tree.text("schema/v1/Proxy.txt")
    assert 'aMode: string enum=["Fast"] @ 99.0-/TechPreviewNoUpgrade\n' in record
    assert "Prose" not in record

    after = Schema.read(tree.root / "schema")
    for root in after.kinds.values():
        root.forget(after.releases.variants(["99.0"]))
    assert {kind: after.kinds[kind] for kind in before.kinds} == before.kinds

    old, new = Ledger.read(ROOT / "schema/ledger.txt"), Ledger.read(tree.root / "schema/ledger.txt")
    *kept, added = new.structs["v1_proxy_spec"].members
    assert kept == old.structs["v1_proxy_spec"].members
    assert (added.name, added.level) == ("a_mode", new.level)

    tree.tool("generate.py")
    assert "const occonfig_value *sizes;" in tree.text("include/occonfig/v1/gadget.h")
    assert 'OCCONFIG_V1_PROXY_SPEC_A_MODE_FAST "Fast"' in tree.text("include/occonfig/v1/common.h")
    compiler = ["cc", "-fsyntax-only", "-Werror", "-Iinclude", "-Ilib"]
    subprocess.run([*compiler, *tree.root.glob("lib/*/*/generated/*.c")], cwd=tree.root, check=True)

    # Importing it again replaces its facts, and the member keeps its slot.
    tree.import_release(crd("Proxy", "proxies", {}), crd("Gadget", "gadgets", {}))
    assert "aMode" not in tree.text("schema/v1/Proxy.txt")
    assert "aMode" in tree.text("schema/ledger.txt")


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ({"noProxy": {"type": "integer"}}, "Proxy spec.noProxy: the ledger has string"),
        ({"a": {"type": "string", "x-new": 1}}, "Proxy.spec.a: the importer does not know"),
        (
            {"a": {"type": "string", "x-kubernetes-validations": [{"rule": "self  != 'new'"}]}},
            "at v1 Proxy.spec.a",
        ),
    ],
)
def test_an_import_that_needs_a_decision_stops_and_writes_nothing(tree, spec, message):
    assert message in tree.import_release(crd("Proxy", "proxies", spec), status=1)
    for path in (ROOT / "schema").rglob("*.txt"):
        assert tree.text(path.relative_to(ROOT)) == path.read_text()
