"""`occonfig validate` and `occonfig crds`, with no server."""

import json
import os
import pty
import subprocess

import pytest

HEAD = "apiVersion: config.openshift.io/v1\nkind: {}\nmetadata:\n  name: cluster\n"
PROXY = HEAD.format("Proxy")
GOOD = PROXY + "spec: {}\n"
BAD = PROXY + "spec:\n  httpsproxy: http://p.example:3128\n"
OPENSTACK = HEAD.format("Infrastructure") + (
    "spec:\n  platformSpec:\n    type: OpenStack\n"
    "    openstack:\n      apiServerInternalIPs: [{}]\n"
)


def places(answer, key="causes"):
    return [(cause["field"], cause["line"], cause["column"]) for cause in answer[key]]


def test_prints_the_place_the_line_and_a_count(occonfig, tmp_path):
    (path := tmp_path / "proxy.yaml").write_text(BAD)
    assert occonfig("validate", path, status=1).stdout == (
        f"{path}:6:3: error: Proxy/cluster: spec.httpsproxy: "
        'unknown field "httpsproxy"; did you mean "httpsProxy"?\n'
        "    6 |   httpsproxy: http://p.example:3128\n"
        "      |   ^\n"
        "0 valid, 1 invalid, 0 skipped\n"
    )


def test_runs_rules_offline_and_lists_those_that_need_the_old_object(occonfig):
    text = OPENSTACK.format("192.0.2.5, 192.0.2.6")
    answer = occonfig("validate", "-o", "json", "-", stdin=text, status=1).json()
    (cause,) = answer["causes"]
    assert cause["field"] == "spec.platformSpec.openstack.apiServerInternalIPs"
    assert "IPv6" in cause["message"]
    assert {note["reason"] for note in answer["notChecked"]} == {"NeedsOldObject"}
    assert "not checked without --old" in occonfig("validate", "-", stdin=text, status=1).stdout
    occonfig("validate", "-", stdin=OPENSTACK.format('192.0.2.5, "2001:db8::5"'))


def test_unknown_and_duplicate_keys_are_errors_unless_told_otherwise(occonfig):
    text = BAD + "  noProxy: a\n  noProxy: b\n  httpProxy: http://p.example\n"
    want = [("spec.httpsproxy", 6, 3), ("spec.noProxy", 8, 3)]
    assert places(occonfig("validate", "-o", "json", "-", stdin=text, status=1).json()) == want

    answer = occonfig("validate", "-o", "json", "--unknown-fields", "warn", "-", stdin=text).json()
    assert places(answer, "warnings") == want
    assert answer["object"]["spec"] == {"noProxy": "b", "httpProxy": "http://p.example"}


def test_unwraps_lists(occonfig):
    text = """apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: ConfigMap, metadata: {name: a}}
- {apiVersion: config.openshift.io/v1, kind: OAuth, metadata: {name: cluster}, spec: {a: 1}}
---
apiVersion: config.openshift.io/v1
kind: ClusterOperatorList
items: [{metadata: {name: dns}, spec: {}}]
"""
    printed = occonfig("validate", "-", stdin=text, status=1).stdout
    assert "OAuth/cluster: items[1].spec.a: unknown field" in printed
    assert printed.endswith("1 valid, 1 invalid, 1 skipped\n")

    answers = occonfig("validate", "-o", "json", "-", stdin=text, status=1).json_stream()
    assert [(a["item"], a["kind"], a["valid"]) for a in answers] == [
        ("items[1]", "OAuth", False),
        ("items[0]", "ClusterOperator", True),
    ]
    empty = occonfig("validate", "-", stdin="{apiVersion: v1, kind: List, items: []}")
    assert empty.stdout == "0 valid, 0 invalid, 0 skipped\n"


def test_a_directory_is_reported_in_order_and_past_a_broken_file(occonfig, tmp_path):
    names = [f"{i // 100}/{i:03}.yaml" for i in range(300)]
    others = {
        "0/050-broken.yml": PROXY + "a: [",
        "values.json": '{"a": 1}',
        "a.txt": BAD,
        ".git/a.yaml": BAD,
    }
    for name, text in ({n: BAD if "7" in n else GOOD for n in names} | others).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_text(text)
    (tmp_path / "loop").symlink_to(tmp_path)

    run = occonfig("validate", "-o", "json", tmp_path, status=2)
    assert [(a["file"], a["valid"]) for a in run.json_stream()] == [
        (f"{tmp_path}/{name}", "7" not in name) for name in names
    ]
    assert "050-broken.yml:" in run.stderr
    assert run.stderr.endswith("243 valid, 57 invalid, 1 skipped; 1 file could not be checked\n")


def test_reads_the_linked_directories_that_get_reads(occonfig, tmp_path):
    for name in ("base", "overlay"):
        (tmp_path / name).mkdir()
    (tmp_path / "base/proxy.yaml").write_text(BAD)
    (tmp_path / "overlay/oauth.yaml").write_text(HEAD.format("OAuth") + "spec: {}\n")
    for name in ("again", "base"):
        (tmp_path / "overlay" / name).symlink_to("../base")

    occonfig("get", "proxy", "cluster", "-f", tmp_path / "overlay")
    answers = occonfig("validate", "-o", "json", tmp_path / "overlay", status=1).json_stream()
    assert [(a["file"], a["valid"]) for a in answers] == [
        (f"{tmp_path}/overlay/again/proxy.yaml", False),
        (f"{tmp_path}/overlay/oauth.yaml", True),
    ]


def test_passes_over_what_is_excluded(occonfig, tmp_path):
    files = {
        "a/good.yaml": GOOD,
        "a/b.patch.yaml": BAD,
    }
    files["chart/templates/c.yaml"] = PROXY + "{{- end }}"
    for name, text in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text)

    def validate(*patterns, path=tmp_path, status):
        return occonfig("validate", path, *(f"--exclude={p}" for p in patterns), status=status)

    assert validate("templates", "*.patch.yaml", status=0).stdout.startswith("1 valid, 0 invalid")
    assert validate("chart/*", status=1).stdout.endswith("1 valid, 1 invalid, 0 skipped\n")
    assert "not rendered" in validate("plates", "a/templates", status=2).stderr
    assert "that is not excluded" in validate("*", status=2).stderr
    validate("*.patch.yaml", path=tmp_path / "a/b.patch.yaml", status=1)


def test_pairs_each_object_with_its_old_one(occonfig, tmp_path):
    gate = HEAD.format("FeatureGate") + "spec: {featureSet: TechPreviewNoUpgrade}\n"
    (old := tmp_path / "old.yaml").write_text(f"{GOOD}---\n{gate}")
    foreign = "---\n{apiVersion: v1, kind: Pod}\n"
    occonfig("validate", "--old", old, "-", stdin=gate + foreign)

    undone = gate.replace("TechPreviewNoUpgrade", '""')
    answer = occonfig("validate", "--old", old, "-o", "json", "-", stdin=undone, status=1).json()
    assert places(answer) == [("spec.featureSet", 5, 20)]

    run = occonfig("validate", "--old", old, "-", stdin=HEAD.format("DNS"), status=2)
    assert '--old has no DNS named "cluster"' in run.stderr


def test_pairs_many_objects_by_name_and_namespace(occonfig, tmp_path):
    def proxy(i):
        metadata = {"name": f"p{i // 2}", "namespace": f"n{i % 2}", "uid": str(i)}
        head = {"apiVersion": "config.openshift.io/v1", "kind": "Proxy"}
        return json.dumps({**head, "metadata": metadata, "spec": {}})

    (old := tmp_path / "old.json").write_text("\n".join(map(proxy, range(2000))))
    text = "\n".join(map(proxy, reversed(range(2000))))
    assert "\n2000 valid" in occonfig("validate", "--old", old, "-", stdin=text).stdout


def test_loads_a_field_and_a_kind_that_the_library_does_not_know(occonfig, tmp_path):
    (crd,) = [
        crd
        for crd in occonfig("crds", "-o", "json").json_stream()
        if crd["spec"]["names"]["kind"] == "Proxy"
    ]
    spec = crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"]
    spec["properties"]["future"] = {"type": "integer", "maximum": 1}
    (tmp_path / "a.json").write_text(json.dumps(crd))
    crd["spec"]["names"] = {"kind": "Tunnel", "plural": "tunnels"}
    (tmp_path / "b.json").write_text(json.dumps(crd))

    for kind in "Proxy", "Tunnel":
        text = HEAD.format(kind) + "spec: {future: 1}"
        occonfig("validate", "-", stdin=text, status=1)
        occonfig("validate", "--crds", tmp_path, "-", stdin=text)
        occonfig("validate", "--crds", tmp_path, "-", stdin=text.replace(": 1", ": 2"), status=1)


def test_writes_sarif(occonfig, tmp_path):
    (tmp_path / "a b.yaml").write_text(BAD)
    (tmp_path / "c.yaml").write_text("# config.openshift.io\na: b: c")
    log = occonfig("validate", "-o", "sarif", tmp_path, status=2).json()
    assert log["version"] == "2.1.0"
    unknown, broken = log["runs"][0]["results"]
    assert (unknown["ruleId"], unknown["level"]) == ("UnknownField", "error")
    assert unknown["message"]["text"].startswith('spec.httpsproxy: unknown field "httpsproxy"')
    assert unknown["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": (tmp_path / "a b.yaml").as_uri()},
        "region": {"startLine": 6, "startColumn": 3},
    }
    assert broken["locations"][0]["physicalLocation"]["region"]["startLine"] == 2
    assert occonfig("validate", "-o", "sarif", "-", stdin=GOOD).json()["runs"][0]["results"] == []


def test_sarif_takes_a_file_name_that_is_not_utf8(occonfig, tmp_path):
    (tmp_path / os.fsdecode(b"caf\xe9.yaml")).write_text(PROXY + "a: b: c")
    (result,) = occonfig("validate", "-o", "sarif", tmp_path, status=2).json()["runs"][0]["results"]
    location = result["locations"][0]["physicalLocation"]
    assert location["artifactLocation"]["uri"].endswith("/caf%E9.yaml")


@pytest.mark.parametrize("prefix, newline", [("", "\n"), ("\ufeff", "\r\n")])
def test_the_caret_is_under_the_value_in_a_long_line(occonfig, prefix, newline):
    text = PROXY + f"spec: {{noProxy: {'é' * 200}, httpProxy: 12345, httpsProxy: {'a' * 200}}}\n"
    run = occonfig("validate", "-", stdin=prefix + text.replace("\n", newline), status=1)
    _, line, caret, _ = run.stdout.split("\n")[:4]
    assert line.index("12345") == caret.index("^")
    assert len(line) < 140


def test_text_from_the_file_cannot_drive_the_terminal(occonfig):
    text = PROXY.replace("cluster", '"a\\e[2J"') + 'spec: {"\\e[2J": 1}\n'
    assert "\x1b" not in occonfig("validate", "-", stdin=text, status=1).stdout


def test_colours_only_on_a_terminal(build_dir):
    ours, theirs = pty.openpty()
    env = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    command = [build_dir / "cli/occonfig", "validate", "-"]
    subprocess.run(command, input=BAD.encode(), stdout=theirs, env=env | {"TERM": "xterm"})
    assert b"\x1b[" in os.read(ours, 4096)
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize(
    "args, message",
    [
        (["--release", "3.11", "-"], "3.11"),
        (["--feature-set", "Preview", "-"], "TechPreviewNoUpgrade"),
        (["--release", "4.18", "--crds", ".", "-"], "not both"),
        (["--from-cluster", "--release", "4.18", "-"], "one schema"),
        (["--context", "a", "-"], "needs --from-cluster"),
        (["--request", "update", "-"], "needs --old"),
        (["--request", "create", "--old", "a", "-"], "takes no --old"),
        (["--old", "-", "-"], "only once"),
        (["--crds", "absent", "-"], "absent"),
        (["absent.yaml"], "absent.yaml"),
    ],
)
def test_what_cannot_be_answered_exits_2(occonfig, args, message):
    assert message in occonfig("validate", *args, stdin=GOOD, status=2).stderr


def test_no_input_at_all_is_no_success(occonfig, tmp_path):
    assert "nothing to validate" in occonfig("validate", "-", stdin="# a\n", status=2).stderr
    assert "holds no .yaml" in occonfig("validate", tmp_path, status=2).stderr


def test_crds_has_one_for_each_resource_in_its_most_stable_version(occonfig):
    def versions(*args):
        crds = occonfig("crds", "-o", "json", *args).json_stream()
        found = {
            c["spec"]["names"]["kind"]: [v["name"] for v in c["spec"]["versions"]] for c in crds
        }
        assert len(found) == len(crds)
        for crd in crds:
            assert crd["metadata"]["name"].split(".")[0] == crd["spec"]["names"]["plural"]
        return found

    preview = ["--feature-set", "TechPreviewNoUpgrade"]
    assert "ImagePolicy" not in versions("--release", "4.16")
    assert versions("--release", "4.16", *preview)["ImagePolicy"] == ["v1alpha1"]
    assert versions("--release", "4.20", *preview)["ImagePolicy"] == ["v1"]

    as_yaml = occonfig("convert", "-o", "json", "-", stdin=occonfig("crds").stdout)
    assert as_yaml.json_stream() == occonfig("crds", "-o", "json").json_stream()
