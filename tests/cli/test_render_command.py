"""`occonfig render` on files."""

import json
import stat
from pathlib import Path

import pytest
import yaml

FIXTURES = Path(__file__).parent.parent / "fixtures/render"
EACH_FIXTURE = pytest.mark.parametrize(
    "fixture", sorted(FIXTURES.glob("*.yaml")), ids=lambda path: path.stem
)
IDS = ["--infra-id", "demo-x7k2p", "--cluster-id", "0a1b2c3d-0000-4000-8000-00000000000f"]
KINDS = [
    "Infrastructure",
    "Network",
    "Proxy",
    "DNS",
    "Ingress",
    "Scheduler",
    "FeatureGate",
    "ClusterVersion",
]
PLAIN = "apiVersion: v1\nbaseDomain: example.com\nmetadata: {name: demo}\nplatform: {none: {}}\n"


def config_map(text, name="cluster-config-v1"):
    metadata = {"name": name, "namespace": "kube-system"}
    data = {"install-config": text}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data}


def test_yaml_and_json_are_streams_of_the_same_objects(occonfig):
    as_json = occonfig("render", "-", *IDS, "-o", "json", stdin=PLAIN)
    as_yaml = occonfig("render", "-", *IDS, stdin=PLAIN)
    assert [obj["kind"] for obj in as_json.json_stream()] == KINDS
    assert list(yaml.safe_load_all(as_yaml.stdout)) == as_json.json_stream()
    assert as_yaml.stderr == ""


def test_a_capability_added_to_a_given_baseline_is_drift(occonfig, tmp_path):
    config = tmp_path / "install-config.yaml"
    config.write_text(PLAIN + "capabilities: {baselineCapabilitySet: v4.16}\n")
    objects = occonfig("render", config, "-o", "json").json_stream()
    objects[-1]["spec"]["capabilities"]["additionalEnabledCapabilities"] = ["Build"]
    run = occonfig(
        "render", config, "--diff", "-f", "-", "-o", "json", stdin=yaml.dump_all(objects), status=1
    )
    assert [(d["field"], d["expected"], d["actual"]) for d in run.json()["differences"]] == [
        ("spec.capabilities.additionalEnabledCapabilities", None, ["Build"])
    ]


@EACH_FIXTURE
def test_output_is_valid_and_has_no_secret(occonfig, fixture, tmp_path):
    assert "PLANTED" in fixture.read_text()
    printed = occonfig("render", fixture)
    feature_set = yaml.safe_load(fixture.read_text()).get("featureSet", "Default")
    occonfig("validate", "-", "--feature-set", feature_set, stdin=printed.stdout)

    saved = occonfig("render", fixture, "--out-dir", tmp_path)
    (tmp_path / "proxy.yaml").unlink()
    compared = occonfig("render", fixture, "--diff", "-f", tmp_path, "-o", "json", status=1)
    texts = [text for run in (printed, saved, compared) for text in (run.stdout, run.stderr)]
    assert "PLANTED" not in "".join(texts + [path.read_text() for path in tmp_path.iterdir()])


@pytest.mark.parametrize(
    "text",
    [
        'pullSecret: \'{"auths": PLANTED',
        'pullSecret: {"auths": "PLANTED"',
        "sshKey: ssh-rsa PLANTED: x",
        "sshKey: |\n  ssh-rsa\nPLANTED",
        "password: *PLANTED",
        "password: !!int PLANTED",
        "password: !PLANTED!x",
        'password: "\\qPLANTED"',
        "password: @PLANTED",
        "password: |PLANTED",
    ],
)
def test_syntax_errors_show_no_secret(occonfig, text):
    run = occonfig("render", "-", stdin=PLAIN + text + "\n", status=2)
    assert "PLANTED" not in run.stdout + run.stderr


def test_proxy_credentials_reach_only_the_proxy(occonfig, tmp_path):
    text = PLAIN + "proxy: {httpProxy: 'http://me:PLANTED@proxy.example.com'}\n"
    run = occonfig("render", "-", "--out-dir", tmp_path, stdin=text)
    holders = [path for path in tmp_path.iterdir() if "PLANTED" in path.read_text()]
    assert [path.name for path in holders] == ["proxy.yaml"]
    assert stat.S_IMODE(holders[0].stat().st_mode) == 0o600
    assert "has credentials" in run.stderr and "PLANTED" not in run.stdout + run.stderr

    changed = text.replace("PLANTED", "PLANTED2")
    run = occonfig("render", "-", "--diff", "-f", tmp_path, stdin=changed, status=1)
    assert run.stdout == "Proxy/cluster spec.httpProxy\n  the credentials differ\n"


def test_each_fault_is_an_error_and_nothing_is_written(occonfig, tmp_path):
    path = tmp_path / "ic.yaml"
    path.write_text(PLAIN + "publish: Internal\ncontrolPlane:\n  replicas: 0\n")
    run = occonfig("render", path, "--out-dir", tmp_path / "out", status=1)
    assert run.stderr.splitlines() == [
        f"error: {path}:5:10: publish: Internal is not possible on platform none",
        f"error: {path}:7:13: controlPlane.replicas: must be at least 1",
    ]
    assert run.stdout == "" and not (tmp_path / "out").exists()


def test_each_lookup_flag_reaches_the_objects(occonfig):
    flags = {
        "aws": ["public-zone", "channel"],
        "azure": ["subscription-id"],
        "nutanix": ["prism-element-name"],
        "powervs": ["private-zone", "instance-crn", "vpc-region", "cos-region"],
    }
    for name, names in flags.items():
        warnings = occonfig("render", FIXTURES / f"{name}.yaml").stderr
        run = occonfig("render", FIXTURES / f"{name}.yaml", *(f"--{n}=given-{n}" for n in names))
        assert run.stderr == ""
        for flag in names:
            assert f"given-{flag}" in run.stdout
            assert flag == "channel" or f"look-up {flag}" in warnings
    metal = PLAIN.replace("none", "baremetal")
    run = occonfig("render", "-", "--api-vip=10.0.0.2", "--ingress-vip=10.0.0.3", stdin=metal)
    assert "apiServerInternalIP: 10.0.0.2" in run.stdout and "ingressIP: 10.0.0.3" in run.stdout


def test_the_config_map_is_found_in_a_list(occonfig):
    items = [config_map("", name="other"), config_map(PLAIN)]
    text = json.dumps({"apiVersion": "v1", "kind": "List", "items": items})
    expected = occonfig("render", "-", *IDS, stdin=PLAIN).stdout
    assert occonfig("render", "-", *IDS, stdin=text).stdout == expected


def test_out_dir_is_made_and_rewritten(occonfig, tmp_path):
    out = tmp_path / "a/b"
    occonfig("render", FIXTURES / "baremetal.yaml", "--out-dir", out)
    run = occonfig("render", "-", "--out-dir", f"{out}/", stdin=PLAIN)
    names = {f"{kind.lower()}.yaml" for kind in [*KINDS, "ImageDigestMirrorSet"]}
    assert {path.name for path in out.iterdir()} == names
    assert "demo.example.com" in (out / "dns.yaml").read_text()
    assert "imagedigestmirrorset.yaml: left as it was" in run.stderr

    occonfig("render", "-", "--out-dir", out, "-o", "json", stdin=PLAIN)
    assert json.loads((out / "dns.json").read_text())["kind"] == "DNS"


def test_nothing_leads_out_of_out_dir(occonfig, tmp_path):
    out, outside = tmp_path / "out", tmp_path / "outside"
    text = PLAIN.replace("name: demo", "name: ../outside")
    occonfig("render", "-", "--out-dir", out, stdin=text, status=1)
    occonfig("render", "-", "--out-dir", out, "--infra-id", "../outside", stdin=PLAIN, status=2)
    assert list(tmp_path.iterdir()) == []

    out.mkdir()
    outside.write_text("mine")
    (out / "dns.yaml").symlink_to(outside)
    assert (
        "symbolic link" in occonfig("render", "-", "--out-dir", out, stdin=PLAIN, status=2).stderr
    )
    assert outside.read_text() == "mine"
    assert "cannot" in occonfig("render", "-", "--out-dir", outside, stdin=PLAIN, status=2).stderr


def test_diff_of_files(occonfig, tmp_path):
    occonfig("render", "-", "--out-dir", tmp_path, stdin=PLAIN)
    assert "give one as FILE" in occonfig("render", "--diff", "-f", tmp_path, status=2).stderr
    (tmp_path / "config.json").write_text(json.dumps(config_map(PLAIN)))
    assert "as its install-config says" in occonfig("render", "--diff", "-f", tmp_path).stdout

    (tmp_path / "dns.yaml").unlink()
    changed = PLAIN + "featureSet: TechPreviewNoUpgrade\n"
    run = occonfig("render", "-", "--diff", "-f", tmp_path, stdin=changed, status=1)
    assert run.stdout.splitlines() == [
        "DNS/cluster does not exist",
        "FeatureGate/cluster spec.featureSet",
        '  install-config: "TechPreviewNoUpgrade"',
        "  cluster:        (not set)",
    ]


@pytest.mark.parametrize(
    ("args", "stdin", "message"),
    [
        ([], "", "FILE is needed"),
        (["-", "-f", "x"], PLAIN, "needs --diff"),
        (["-", "--diff", "--out-dir", "x"], PLAIN, "cannot go with"),
        (["-", "--diff", "-f", "-"], PLAIN, "standard input can be read only once"),
        (["-", "--cluster-id", "7"], PLAIN, "must be a UUID"),
        (["-", "--out-dir", ""], PLAIN, "cannot make the directory"),
        (["-"], "", "has 0 documents"),
        (["-"], PLAIN + "---\n" + PLAIN, "has 2 documents"),
        (["-"], "kind: Pod", "not an install-config"),
    ],
)
def test_trouble(occonfig, args, stdin, message):
    assert message in occonfig("render", *args, stdin=stdin, status=2).stderr


def test_release_chooses_the_installer(occonfig):
    text = PLAIN + "networking: {networkType: OpenShiftSDN}\n"
    assert "use OVNKubernetes" in occonfig("render", "-", stdin=text, status=1).stderr
    assert "OpenShiftSDN" in occonfig("render", "-", "--release", "4.14", stdin=text).stdout
    assert "not a release" in occonfig("render", "-", "--release=new", stdin=text, status=2).stderr
