"""`occonfig validate` beyond one manifest and its CRD: depths, parts, clusters, repositories."""

import json
import shutil
from pathlib import Path

import pytest
import yaml

FIXTURES = Path(__file__).parent.parent / "fixtures"
CLUSTER = FIXTURES / "validate-cluster"


def config(kind, spec, name="cluster", **more):
    head = {"apiVersion": "config.openshift.io/v1", "kind": kind, "metadata": {"name": name}}
    return yaml.safe_dump({**head, "spec": spec, **more}, sort_keys=False)


def mirrors(name, policy="AllowContactingSource", source="registry.example.com/release"):
    entry = {"source": source, "mirrors": ["b.example"], "mirrorSourcePolicy": policy}
    return config("ImageDigestMirrorSet", {"imageDigestMirrors": [entry]}, name)


@pytest.fixture
def judge(occonfig):
    def judge(text, *flags, status=0):
        return occonfig("validate", "-o", "json", *flags, "-", stdin=text, status=status).json()

    return judge


def found(answer, key="causes"):
    return [(cause["field"], cause["reason"].removeprefix("FieldValue")) for cause in answer[key]]


# Depths

OAUTH = config("OAuth", {"identityProviders": [{"name": "a", "type": "Github"}]})
PROXY = config("Proxy", {"httpProxy": "proxy.example:3128"})


@pytest.mark.parametrize(
    ("depth", "status", "closing"),
    [
        ("schema", 0, "OpenShift would refuse 2 objects: --fail-on operator fails on them"),
        ("admission", 1, "OpenShift would refuse 1 more object: --fail-on operator fails on it"),
        ("operator", 1, "0 valid, 2 invalid, 0 skipped"),
    ],
)
def test_the_closing_line_names_the_flag(occonfig, depth, status, closing):
    run = occonfig("validate", "--fail-on", depth, "-", stdin=f"{OAUTH}---\n{PROXY}", status=status)
    assert run.stdout.endswith(closing + "\n")


def test_a_deeper_refusal_is_a_warning_with_its_depth(judge):
    (warning,) = judge(OAUTH)["warnings"]
    assert (warning["depth"], warning["refused"], warning["line"]) == ("admission", True, 8)
    assert found(judge(OAUTH, "--fail-on=admission", status=1)) == [(warning["field"], "Invalid")]


@pytest.mark.parametrize(("release", "status"), [("4.16", 1), ("4.17", 0)])
def test_an_old_release_refuses_an_unchanged_fault(judge, tmp_path, release, status):
    (old := tmp_path / "old.yaml").write_text(text := config("Scheduler", {"profile": "Fast"}))
    assert found(judge(text, "--old", old, "--release", release), "warnings")
    judge(text, "--old", old, "--release", release, "--fail-on=admission", status=status)


def test_a_check_that_needs_the_cluster_is_listed(judge):
    node = config("Node", {"minimumKubeletVersion": "1.31.0"})
    assert "NeedsClusterState" in str(judge(node, "--feature-set=TechPreviewNoUpgrade"))
    proxy = config("Proxy", {"httpProxy": "http://a.example", "trustedCA": {"name": "a"}})
    assert not judge(proxy)["notChecked"]
    wanted = [("spec.trustedCA.name", "NeedsClusterState")]
    assert found(judge(proxy, "--fail-on=operator"), "notChecked") == wanted


def test_deletes(judge):
    flags = "--request=delete", "--fail-on=admission"
    assert found(judge(PROXY, *flags, status=1))[0][1] == "Forbidden"
    judge(mirrors("releases"), *flags, "--against", CLUSTER)
    answer = judge(mirrors("other"), *flags, "--against", CLUSTER, status=1)
    assert found(answer) == [("metadata.name", "NotFound")]


def test_files_that_conflict_with_each_other(occonfig, tmp_path):
    (tmp_path / "a.yaml").write_text(mirrors("a"))
    (tmp_path / "b.yaml").write_text(mirrors("b", "NeverContactSource"))
    occonfig("validate", "--fail-on=operator", tmp_path / "a.yaml")
    run = occonfig("validate", "--fail-on=operator", tmp_path, status=1)
    assert "\n0 valid, 2 invalid" in run.stdout


# Parts


@pytest.mark.parametrize(
    ("kind", "spec", "causes"),
    [
        ("ClusterVersion", {"channel": "fast-4.20"}, []),
        ("ClusterVersion", {"chanel": "a"}, [("spec.chanel", "UnknownField")]),
        # The item is merged by its keys, so only those must be there.
        ("Ingress", {"componentRoutes": [{"name": "a", "namespace": "b"}]}, []),
        (
            "Ingress",
            {"componentRoutes": [{"name": "a"}]},
            [("spec.componentRoutes[0].namespace", "Required")],
        ),
        # This list is replaced whole.
        (
            "ImageTagMirrorSet",
            {"imageTagMirrors": [{"mirrors": ["a"]}]},
            [("spec.imageTagMirrors[0].source", "Required")],
        ),
        # A rule fails only if nothing that is left out could make it hold.
        ("DNS", {"platform": {"type": "AWS"}}, []),
        ("DNS", {"platform": {"aws": {}}}, []),
        ("DNS", {"platform": {"type": "", "aws": {}}}, [("spec.platform", "Invalid")]),
        (
            "Infrastructure",
            {"platformSpec": {"vsphere": {"ingressIPs": ["a"]}}},
            [("spec.platformSpec.vsphere.ingressIPs[0]", "Invalid")],
        ),
    ],
)
def test_a_part(judge, kind, spec, causes):
    flags = "--request=apply", "--unknown-fields=warn"
    assert found(judge(config(kind, spec), *flags, status=int(bool(causes)))) == causes


def test_an_apply_refuses_a_null_list_and_needs_a_name(judge):
    text = config("Proxy", {"readinessEndpoints": None})
    judge(text, "--request=create")
    assert judge(text, "--request=apply", status=1)["causes"][0]["line"] == 6
    nameless = config("Network", {}, name="")
    answer = judge(nameless, "--request=apply", "--old", CLUSTER / "objects.yaml", status=1)
    assert found(answer) == [("metadata.name", "Required")]


def test_conflicts_are_warnings_unless_told_otherwise(judge, tmp_path):
    def apply(channel, *flags, status=0):
        text = config("ClusterVersion", {"channel": channel}, "version")
        return judge(text, "--request=apply", *flags, status=status)

    first = apply("fast-4.19", "--against", CLUSTER, "--field-manager=argo")
    assert first["object"]["spec"]["clusterID"] and not first["warnings"]
    (old := tmp_path / "old.json").write_text(json.dumps(first["object"]))
    conflict = [(".spec.channel", "FieldManagerConflict")]
    assert found(apply("eus-4.20", "--old", old), "warnings") == conflict
    assert found(apply("eus-4.20", "--old", old, "--conflicts=error", status=1)) == conflict
    apply("eus-4.20", "--old", old, "--conflicts=error", "--field-manager=argo")


# Against an archive


def test_takes_the_release_the_feature_set_and_the_state(judge):
    def node(version, *flags, status):
        text = config("Node", {"minimumKubeletVersion": version})
        return found(
            judge(text, "--against", CLUSTER, "--fail-on=admission", *flags, status=status)
        )

    assert node("1.31.0", status=0) == []
    assert node("1.32.0", status=1) == [("spec.minimumKubeletVersion", "Forbidden")]
    assert node("1.31.0", "--feature-set=Default", status=1)[0][1] == "UnknownField"
    assert node("1.31.0", "--release=4.17", status=1)[0][1] == "UnknownField"


def test_an_object_that_is_there_is_updated_and_any_other_created(judge):
    flags = "--against", CLUSTER, "--fail-on=operator"
    assert found(judge(config("FeatureGate", {}), *flags, status=1)) == [("spec", "Invalid")]
    judge(mirrors("releases"), *flags)
    assert "releases" in judge(mirrors("more"), *flags, status=1)["causes"][0]["message"]
    answer = judge(mirrors("releases"), *flags, "--request=create", status=1)
    assert found(answer) == [("metadata.name", "AlreadyExists")]
    answer = judge(config("ClusterVersion", {}, "new"), *flags, "--request=apply", status=1)
    assert found(answer) == [("spec.clusterID", "Required")]


def test_a_fault_that_the_old_object_brings_has_no_line_of_the_other_file(judge, tmp_path):
    (old := tmp_path / "old.yaml").write_text("\n" * 50 + PROXY)
    text = config("Proxy", {"noProxy": "a.example"})
    (cause,) = judge(text, "--request=apply", "--old", old, "--fail-on=operator", status=1)[
        "causes"
    ]
    assert cause["field"] == "spec.httpProxy" and cause["line"] <= 6


def test_a_release_that_is_not_built_in_must_be_replaced(occonfig, tmp_path):
    status = {"desired": {"version": "4.12.1"}}
    (tmp_path / "v.yaml").write_text(config("ClusterVersion", {}, "version", status=status))
    said = occonfig("validate", "--against", tmp_path, "-", stdin=PROXY, status=2).stderr
    assert "4.12.1" in said and "--release" in said
    occonfig("validate", "--against", tmp_path, "--release=4.23", "-", stdin=PROXY)


# Repositories


def assert_finds_the_marked_lines(occonfig, directory, *flags):
    marked = [
        (str(path), number)
        for path in sorted(directory.rglob("*.*"))
        for number, line in enumerate(path.read_text().splitlines(), 1)
        if line.endswith("# wrong")
    ]
    run = occonfig("validate", "--nested", *flags, "-o", "json", directory, status=1)
    assert [(a["file"], c["line"]) for a in run.json_stream() for c in a["causes"]] == marked


@pytest.mark.parametrize("newline", [b"\n", b"\r\n"])
def test_an_overlay_with_patch_files_a_chart_and_a_policy(occonfig, tmp_path, newline):
    directory = shutil.copytree(FIXTURES / "overlay", tmp_path / "overlay")
    for path in directory.rglob("*.yaml"):
        path.write_bytes(path.read_bytes().replace(b"\n", newline))
    assert_finds_the_marked_lines(occonfig, directory, "--request=apply", "--fail-on=operator")


def test_finds_each_nested_fault_on_its_line(occonfig):
    directory = FIXTURES / "manifest"
    assert_finds_the_marked_lines(occonfig, directory)
    assert occonfig("validate", directory).stdout == "1 valid, 0 invalid, 4 skipped\n"


@pytest.mark.parametrize("encode", [lambda t: t.replace("\n", "\r\n"), lambda t: "\ufeff" + t])
def test_nested_lines_hold_in_a_file_from_windows(occonfig, encode):
    text = encode((FIXTURES / "manifest/kustomization.yaml").read_text())
    answers = occonfig(
        "validate", "--nested", "-o", "json", "-", stdin=text, status=1
    ).json_stream()
    assert [(c["line"], c["column"]) for a in answers for c in a["causes"]] == [(10, 22), (23, 20)]


def test_a_misspelt_group_is_pointed_out_once(occonfig):
    inner = yaml.safe_load(PROXY.replace("openshift.io", "opneshift.io"))
    for outer in inner, {"apiVersion": "v1", "kind": "Template", "objects": [inner]}:
        printed = occonfig("validate", "--nested", "-", stdin=json.dumps(outer)).stdout
        assert printed.count('did you mean "config.openshift.io/v1"?') == 1


def test_a_patch_that_is_not_yaml_is_an_error(occonfig):
    text = "patches:\n- target: {kind: Proxy, name: cluster}\n  patch: |\n    a: b\n    c: d: e\n"
    assert "<stdin>:5:9: " in occonfig("validate", "--nested", "-", stdin=text, status=2).stderr


def test_a_chart_is_checked_but_for_its_templates(occonfig, judge):
    text = (
        "{{- if .Values.on }}\n" + config("Scheduler", {"profile": "P", "policy": 1}) + "{{- end }}"
    )
    text = text.replace(": P", ": {{ .Values.profile | quote }}")
    assert "--nested reads" in occonfig("validate", "-", stdin=text, status=2).stderr
    assert [c["line"] for c in judge(text, "--nested", status=1)["causes"]] == [8]
    tabbed = text.replace("  policy", "\tpolicy")
    assert "<stdin>:8:1: " in occonfig("validate", "--nested", "-", stdin=tabbed, status=2).stderr


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_broken_file_matters_only_if_it_mentions_the_group(occonfig, tmp_path, encoding):
    (path := tmp_path / "a.yaml").write_text("kind: Pod\n{{- end }}", encoding)
    assert occonfig("validate", tmp_path).stdout == "0 valid, 0 invalid, 1 skipped\n"
    assert "no object" in occonfig("validate", "--fail-on-empty", tmp_path, status=2).stderr
    occonfig("validate", path, status=2)
    path.write_text(PROXY + "{{- end }}", encoding)
    occonfig("validate", tmp_path, status=2)


def test_a_broken_file_of_a_loaded_group_matters(occonfig, tmp_path):
    (tmp_path / "a.yaml").write_text("apiVersion: example.com/v1\na: [")
    occonfig("validate", "--crds", FIXTURES / "validate/widgets.yaml", tmp_path, status=2)


@pytest.mark.parametrize("name", ["infrastructure.json", "infrastructure"])
def test_an_insights_archive(occonfig, tmp_path, name):
    def write(platform):
        status = {
            "controlPlaneTopology": "",
            "gated": {"mode": "", "list": None},
            "platformStatus": {"openstack": {"ingressIPs": ["xxx.x.x.x", "xxx.x.x.xx"]}},
        }
        spec = {"platformSpec": {"type": platform}}
        content = {"metadata": {"name": "cluster"}, "spec": spec, "status": status}
        (tmp_path / "config" / name).write_text(json.dumps(content))

    (tmp_path / "config").mkdir()
    write("OpenStack")
    assert "\n1 valid" in occonfig("validate", "--fail-on=operator", tmp_path).stdout
    write("Nonsense")
    answer = occonfig("validate", "-o", "json", tmp_path, status=1).json()
    assert found(answer) == [("spec.platformSpec.type", "NotSupported")]


# Messages


@pytest.mark.parametrize(
    ("text", "said"),
    [
        (mirrors("a", source="quay.io/a:v1"), "a source must have no tag or digest"),
        (mirrors("a", source="https://quay.io"), "must not start with a scheme"),
        (config("Network", {"serviceNodePortRange": "1:2"}), "such as 30000-32767"),
        (config("Console", {"authentication": {"logoutRedirect": "http://a"}}), "an https:// URL"),
    ],
)
def test_a_long_pattern_is_put_in_words(judge, text, said):
    assert said in judge(text, status=1)["causes"][0]["message"]


def test_every_long_pattern_has_words(occonfig, tmp_path):
    def patterns(value):
        if isinstance(value, dict) and isinstance(value.get("pattern"), str):
            yield value["pattern"]
        if isinstance(value, (dict, list)):
            for inner in value.values() if isinstance(value, dict) else value:
                yield from patterns(inner)

    crds = [
        occonfig("crds", "-o", "json", "--feature-set=DevPreviewNoUpgrade", *release).json_stream()
        for release in (["--release=4.16"], ["--release=4.19"], [])
    ]
    fields = {f"f{i}": {"type": "string", "pattern": p} for i, p in enumerate({*patterns(crds)})}
    fields["other"] = {"type": "string", "pattern": "^(" + "[a-z]|" * 10 + "-)+$"}
    crd = next(crd for crd in crds[-1] if crd["spec"]["names"]["kind"] == "Proxy")
    crd["spec"]["versions"][0]["schema"]["openAPIV3Schema"]["properties"]["spec"] = {
        "type": "object",
        "properties": fields,
    }
    (tmp_path / "crd.json").write_text(json.dumps(crd))
    text = config("Proxy", {**dict.fromkeys(fields, "!"), "other": "a-b:c"})
    said = occonfig("validate", "--crds", tmp_path, "-", stdin=text, status=1).stdout
    assert said.count("does not match the pattern") == 1 and 'without the final ":c"' in said


def test_a_loaded_rule_of_the_wrong_types_is_not_run(judge, tmp_path):
    text = (FIXTURES / "validate/widgets.yaml").read_text().replace("self == oldSelf", "self == 1")
    (crd := tmp_path / "crd.yaml").write_text(text)
    widget = "{apiVersion: example.com/v1, kind: Widget, metadata: {name: w}, spec: {fixed: a}}"
    (note,) = judge(widget, "--crds", crd)["notChecked"]
    assert note["reason"] == "NotCompiled" and "does not take string, int" in note["message"]


def test_sarif_text_is_no_link_and_no_argument(occonfig):
    def message(value):
        text = config("Proxy", {"readinessEndpoints": [{value: 1}], value: 1})
        log = occonfig("validate", "-o", "sarif", "-", stdin=text, status=1).json()
        return [result["message"]["text"] for result in log["runs"][0]["results"]]

    assert message("{0}")[1] == 'spec.{{0}}: unknown field "{{0}}"'
    plain, link = message("[x](y)")
    assert plain.startswith("spec.readinessEndpoints[0]: ")
    assert link == r'spec.\[x\](y): unknown field "\[x\](y)"'
