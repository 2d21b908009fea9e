"""`occonfig diff`."""

import json
from pathlib import Path

import pytest
import yaml
from cluster import rule

SAMPLE = Path(__file__).resolve().parents[2] / "examples/cluster"


@pytest.fixture
def diff(occonfig, tmp_path):
    """The (field, from, to) of each difference between two objects of a kind, given in YAML."""

    def compare(kind, before, after, *flags):
        for name, text in [("a", before), ("b", after)]:
            body = yaml.safe_load(f"{{{text}}}")
            body["metadata"] = {"name": "cluster", **body.get("metadata", {})}
            head = {"apiVersion": "config.openshift.io/v1", "kind": kind}
            (tmp_path / f"{name}.json").write_text(json.dumps({**head, **body}))
        paths = [tmp_path / "a.json", tmp_path / "b.json"]
        run = occonfig("diff", *paths, "-ojson", *flags, status=None)
        found = run.json_stream()
        assert run.returncode == (1 if found else 0), run.stderr
        assert all(
            (difference["kind"], difference["name"]) == (kind, "cluster") for difference in found
        )
        return [(difference["field"], difference["from"], difference["to"]) for difference in found]

    return compare


@pytest.mark.parametrize(
    "kind, before, after",
    [
        ("APIServer", "spec: {}", "spec: {audit: {profile: Default}}"),
        ("Proxy", "", "spec: {trustedCA: {name: ''}, readinessEndpoints: [], noProxy: null}"),
        ("Scheduler", "spec: {}", "spec: {mastersSchedulable: false}"),
        ("Proxy", "metadata: {uid: a, generation: 1}", "metadata: {uid: b, resourceVersion: '9'}"),
        (
            "Proxy",
            "",
            "metadata: {annotations: {kubectl.kubernetes.io/last-applied-configuration: x}}",
        ),
        ("Proxy", "status: {noProxy: a}", "status: {noProxy: b}"),
        (
            "Ingress",
            "spec: {componentRoutes: [{namespace: m, name: a}, {namespace: m, name: b}]}",
            "spec: {componentRoutes: [{namespace: m, name: b}, {namespace: m, name: a}]}",
        ),
    ],
)
def test_what_does_not_count(diff, kind, before, after):
    assert diff(kind, before, after) == diff(kind, after, before) == []


def test_fields_labels_and_defaults(diff):
    after = "metadata: {labels: {tier: ''}}, spec: {audit: {profile: None}, future: false}"
    assert diff("APIServer", "spec: {additionalCORSAllowedOrigins: [a, b]}", after) == [
        ("metadata.labels.tier", None, ""),
        ("spec.additionalCORSAllowedOrigins", ["a", "b"], None),
        ("spec.audit.profile", "Default", "None"),
        ("spec.future", None, False),
    ]


def test_items_are_matched_by_their_keys(diff):
    before = "spec: {identityProviders: [{name: a, type: LDAP}, {name: b}, {name: gone}]}"
    after = "spec: {identityProviders: [{name: new}, {name: a, type: OpenID}, {name: b}]}"
    assert diff("OAuth", before, after) == [
        ("spec.identityProviders[name=a].type", "LDAP", "OpenID"),
        ("spec.identityProviders[name=gone]", {"name": "gone"}, None),
        ("spec.identityProviders[name=new]", None, {"name": "new"}),
    ]


def test_order_counts_where_the_schema_has_one(diff):
    lists = [
        f"spec: {{identityProviders: [{{name: {a}}}, {{name: {b}}}]}}" for a, b in ["ab", "ba"]
    ]
    assert diff("OAuth", *lists) == [
        ("spec.identityProviders", ["name=a", "name=b"], ["name=b", "name=a"])
    ]


def test_status_on_request(diff):
    before = "status: {conditions: [{type: A, status: 'True'}, {type: B, status: 'True'}]}"
    after = "status: {conditions: [{type: B, status: 'False'}, {type: A, status: 'True'}]}"
    assert diff("ClusterOperator", before, after, "--status") == [
        ("status.conditions[type=B].status", "True", "False")
    ]


def test_credentials_are_hidden(diff):
    sides = [f"spec: {{httpProxy: 'ann:{word}@proxy.test:3128'}}" for word in ["old", "new"]]
    assert diff("Proxy", *sides) == [
        ("spec.httpProxy", "***@proxy.test:3128", "***@proxy.test:3128")
    ]


def test_a_bad_file_is_not_taken_for_a_missing_object(occonfig, tmp_path):
    for path in SAMPLE.iterdir():
        (tmp_path / path.name).write_text(path.read_text() + "\n[" * (path.name == "proxy.yaml"))
    run = occonfig("diff", SAMPLE, tmp_path, status=2)
    assert not run.stdout and "did not compare Proxy" in run.stderr


def test_a_folder_and_a_cluster(occonfig, cluster):
    for document in occonfig("convert", *SAMPLE.iterdir(), "-ojson").json_stream():
        cluster.seed(document)
    source = ["--kubeconfig", cluster.kubeconfig]
    assert occonfig("diff", SAMPLE, "--status", *source).stdout == ""

    account = cluster.service_account([rule("list", "proxies")])
    run = occonfig("diff", SAMPLE, "--kubeconfig", account.kubeconfig, status=2)
    assert "did not compare Network" in run.stderr and "compare Proxy" not in run.stderr

    group = "/apis/config.openshift.io/v1"
    cluster.call("DELETE", f"{group}/networks/cluster")
    cluster.call("PATCH", f"{group}/proxies/cluster", {"spec": {"readinessEndpoints": ["a"]}})
    assert occonfig("diff", SAMPLE, *source, status=1).stdout == (
        f"Network/cluster is only in {SAMPLE}\n"
        'Proxy/cluster spec.readinessEndpoints\n  - (not set)\n  + ["a"]\n'
    )


def test_what_insights_hides_is_no_difference(occonfig, tmp_path):
    def save(path, kind, **members):
        head = {"apiVersion": "config.openshift.io/v1", "kind": kind}
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(
            json.dumps({**head, "metadata": {"name": "cluster"}, **members})
        )

    for side, proxy, exempt in [
        ("plain", "http://proxy.example.com", "a.example.com"),
        ("insights/config", "xxxx://xxxxx.xxxxxxx.xxx", "b.example.com"),
    ]:
        network = "10.0.0.0/16" if side == "plain" else "xx.x.x.x/xx"
        save(f"{side}/network.json", "Network", spec={"serviceNetwork": [network]})
        save(f"{side}/infrastructure.json", "Infrastructure", spec={})
        save(f"{side}/proxy.json", "Proxy", spec={"httpProxy": proxy, "noProxy": exempt})
    save("plain/console.json", "Console", spec={})
    run = occonfig("diff", tmp_path / "plain", tmp_path / "insights", "-ojson", status=None)
    assert [(difference["kind"], difference["field"]) for difference in run.json_stream()] == [
        ("Proxy", "spec.noProxy")
    ]
    assert "Console: Insights may not collect" in run.stderr
