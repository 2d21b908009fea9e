"""`-f`, `rbac` and offline `can-i`, with no server."""

import json
from pathlib import Path

import pytest

SAMPLE = Path(__file__).parents[2] / "examples/cluster"
ACCOUNT = ["--service-account", "infra/ports"]
AS_ACCOUNT = ["--as", "system:serviceaccount:infra:ports"]


def test_a_bad_file_is_a_warning_until_it_is_needed(occonfig, tmp_path):
    (tmp_path / "dnses.yaml").write_text('items: ["cut')
    source = ["-f", SAMPLE, "-f", tmp_path]
    run = occonfig("get", "proxy", *source, "-o", "name")
    assert run.stdout == "proxy.config.openshift.io/cluster\n"
    assert "dnses.yaml" in run.stderr
    assert "partial" in run.stderr
    occonfig("get", "dns", "cluster", *source, status=2)
    occonfig("get", "oauth", "cluster", *source, status=1)


def test_an_insights_file_may_be_utf_16(occonfig, tmp_path):
    (tmp_path / "proxy.json").write_text('{"metadata": {"name": "cluster"}}', encoding="utf-16")
    run = occonfig("get", "proxy", "-f", tmp_path / "proxy.json", "-o", "name")
    assert run.stdout == "proxy.config.openshift.io/cluster\n"


def test_standard_input_overrides_files(occonfig):
    text = "{apiVersion: config.openshift.io/v1, kind: Proxy, metadata: {name: cluster}, spec: {}}"
    run = occonfig("get", "proxy", "cluster", "-f", "-", "-f", SAMPLE, "-o", "json", stdin=text)
    assert run.json()["spec"] == {}


@pytest.mark.parametrize(
    ("need", "group", "resource", "name"),
    [
        ("get:Infrastructure/cluster", "config.openshift.io", "infrastructures", "cluster"),
        ("get:co/dns:status", "config.openshift.io", "clusteroperators/status", "dns"),
        ("get:co:status", "config.openshift.io", "clusteroperators/status", None),
        ("create:co/dns", "config.openshift.io", "clusteroperators", None),
        ("get:nodes", "config.openshift.io", "nodes", None),
        ("get:nodes.", "", "nodes", None),
        ("get:ConfigMap/a", "", "configmaps", "a"),
        ("get:deploy.apps", "apps", "deployments", None),
        ("get:deployments.v1.apps", "apps", "deployments", None),
        ("get:machines.v1beta1.machine.openshift.io", "machine.openshift.io", "machines", None),
        ("get:nodes.v1.", "", "nodes", None),
        ("get:pods.v1", "", "pods", None),
        ("get:Proxy.v2.config.openshift.io", "config.openshift.io", "proxies", None),
        ("get:things.v1x.example", "v1x.example", "things", None),
        ("get:things.v1.v2.example", "v2.example", "things", None),
        ("get:ing", "networking.k8s.io", "ingresses", None),
        ("create:pods:exec", "", "pods/exec", None),
        ("get:secrets/token:", "", "secrets", "token"),
        ("get:leases", "coordination.k8s.io", "leases", None),
        ("get:networks.operator.openshift.io", "operator.openshift.io", "networks", None),
        ("get:clusterroles/system:a:", "rbac.authorization.k8s.io", "clusterroles", "system:a"),
    ],
)
def test_needs_as_people_write_them(occonfig, need, group, resource, name):
    role, binding = occonfig("rbac", *ACCOUNT, "--need", need, "-o", "json").json_stream()
    (rule,) = role["rules"]
    assert (rule["apiGroups"], rule["resources"]) == ([group], [resource])
    assert rule.get("resourceNames") == (name and [name])
    assert binding["roleRef"]["name"] == role["metadata"]["name"]


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        (["rbac", *ACCOUNT], "--need"),
        (["rbac", "--need", "get:proxies"], "--service-account"),
        (["rbac", "--service-account", "ports", "--need", "get:proxies"], "NAMESPACE/NAME"),
        (["rbac", *ACCOUNT, "--need", "proxies"], "VERBS:RESOURCE"),
        (["rbac", *ACCOUNT, "--need", "get,wacth:proxies"], '"wacth" is no verb'),
        (["rbac", *ACCOUNT, "--need", "get:proxys"], '"proxys"'),
        (["rbac", *ACCOUNT, "--need", "get:proxies/"], "is no name"),
        (["rbac", *ACCOUNT, "--need", "get:proxies/*"], "no wildcard for names"),
        (["rbac", *ACCOUNT, "--need", "create:pods/exec"], "write pods:exec "),
        (["rbac", *ACCOUNT, "--need", "update:co/status"], "write co:status "),
        (["rbac", *ACCOUNT, "--need", "get:deploy.apps/scale"], "write deploy.apps:scale "),
        (["rbac", *ACCOUNT, *ACCOUNT, "--need", "get:proxies"], "--service-account can be given"),
        (["rbac", "--user=a", "--user=b", "--need", "get:proxies"], "--user can be given only"),
        (["rbac", *ACCOUNT, "-na", "--need=get:cm", "-nb", "--need=get:sa"], "--namespace can be"),
        (["can-i", "get", "deployments.apps:scale"], "--subresource"),
        (["can-i", "get", "proxies", "-f", SAMPLE], "--as"),
        (["can-i", "get", "proxies/a", "b"], "twice"),
    ],
)
def test_mistakes_are_named(occonfig, arguments, says):
    run = occonfig(*arguments, status=2)
    assert says in run.stderr
    assert not run.stdout


def test_can_i_reads_what_rbac_prints(occonfig):
    needs = ["--need", "get:proxies/cluster", "--need", "list:configmaps", "-n", "web"]
    roles = occonfig("rbac", *ACCOUNT, *needs).stdout

    def can(*request):
        return occonfig("can-i", *request, "-f", "-", *AS_ACCOUNT, stdin=roles, status=None).stdout

    assert can("get", "proxy", "cluster") == can("list", "configmaps", "-n", "web") == "yes\n"
    assert can("get", "proxy") == can("list", "configmaps") == "no\n"


@pytest.fixture
def can_i(occonfig):
    """Asks about an account that may get proxies, and nothing else."""
    roles = occonfig("rbac", *ACCOUNT, "--need", "get:proxies").stdout
    return lambda *request, status=1: occonfig(
        "can-i", *request, "-f", "-", *AS_ACCOUNT, stdin=roles, status=status
    )


def test_can_i_warns_of_a_subresource_in_the_place_of_a_name(can_i):
    assert "use --subresource exec" in can_i("create", "pods/exec").stderr
    assert "warning" not in can_i("create", "pods", "--subresource", "exec").stderr
    assert "warning" not in can_i("get", "pods", "exec").stderr


@pytest.mark.parametrize(
    ("resource", "other"),
    [
        ("nodes", "nodes."),
        ("Ingress", "ingresses.networking.k8s.io"),
        ("projects", "projects.project.openshift.io"),
    ],
)
def test_a_bare_name_that_two_groups_have_gets_a_warning(occonfig, can_i, resource, other):
    def warnings(text):
        runs = [can_i("get", text), occonfig("rbac", *ACCOUNT, "--need", f"get:{text}")]
        return [line for run in runs for line in run.stderr.splitlines() if "warning" in line]

    assert [line.split("write ")[1] for line in warnings(resource)] == [f'"{other}"'] * 2
    for clear in [other, f"{resource}.config.openshift.io", f"{resource}/cluster"]:
        assert warnings(clear) == []


@pytest.mark.parametrize(
    "subject",
    ["--user=admin", "--user=view", "--user=system:node", "--service-account=cluster/admin"],
)
def test_a_default_name_never_overwrites_a_built_in_role(occonfig, subject):
    command = ["rbac", subject, "--need", "get:proxies", "-o", "json"]
    run = occonfig(*command, status=2)
    assert "give the role a name" in run.stderr and not run.stdout
    assert occonfig(*command, "--name", "edit").json_stream()[0]["metadata"]["name"] == "edit"


def test_the_user_of_a_service_account_names_its_role(occonfig):
    role, _ = occonfig("rbac", "--user", AS_ACCOUNT[1], "--need=get:co", "-ojson").json_stream()
    assert role["metadata"]["name"] == AS_ACCOUNT[1]


def test_a_bad_manifest_leaves_a_no_in_doubt(occonfig, tmp_path):
    (tmp_path / "good.yaml").write_text(occonfig("rbac", *ACCOUNT, "--need", "get:co").stdout)
    (tmp_path / "pattern.yaml").write_text("apiVersion: config.openshift.io/v1\nkind: ImagePolicy")
    source = ["-f", tmp_path, *AS_ACCOUNT]
    occonfig("can-i", "list", "co", *source, status=1)

    (tmp_path / "bad.yaml").write_text("rules: [")
    run = occonfig("can-i", "list", "co", *source, status=2)
    assert run.stdout == "no\n" and "bad.yaml" in run.stderr and "not known" in run.stderr
    occonfig("can-i", "list", "co", "-q", *source, status=2)
    assert occonfig("can-i", "get", "co", *source).stdout == "yes\n"


def test_can_i_warns_of_files_with_no_roles(occonfig):
    run = occonfig("can-i", "get", "co", "-f", SAMPLE, *AS_ACCOUNT, status=1)
    assert "warning: the files hold no Role or ClusterRole" in run.stderr


@pytest.mark.parametrize("in_list", [False, True])
def test_can_i_warns_of_a_missing_role_that_would_count(occonfig, in_list):
    rbac = {"apiVersion": "rbac.authorization.k8s.io/v1"}

    def binding(name, role, user="ann", role_kind="ClusterRole", **scope):
        kind = "RoleBinding" if scope else "ClusterRoleBinding"
        members = {
            "metadata": {"name": name, **scope},
            "roleRef": {"kind": role_kind, "name": role},
            "subjects": [{"kind": "User", "name": user}],
        }
        wrapped = {"kind": f"{kind}List", "items": [members]}
        return rbac | (wrapped if in_list else {"kind": kind, **members})

    manifests = [
        rbac | {"kind": "ClusterRole", "metadata": {"name": "idle"}},
        binding("whole", "idle"),
        binding("wide", "view"),
        binding("local", "idle", role_kind="Role", namespace="web"),
        binding("elsewhere", "view", namespace="shop"),
        binding("foreign", "view", user="bob"),
    ]
    command = ["can-i", "get", "pods", "-n", "web", "-f", "-", "--as", "ann"]
    text = "\n".join(map(json.dumps, manifests))
    lines = occonfig(*command, stdin=text, status=1).stderr.splitlines()
    assert [line.split(",")[0] for line in lines if "warning" in line] == [
        'warning: ClusterRoleBinding "wide" gives the user the ClusterRole "view"',
        'warning: RoleBinding "local" gives the user the Role "idle"',
    ]
    assert not occonfig(*command, "--as-group", "system:masters", stdin=text).stderr


READERS = ["get co", "status", "vips", "upgrade --to-latest --dry-run", "render --diff"]


@pytest.mark.parametrize("line", [*READERS, "can-i get co --as ann"])
def test_empty_standard_input_is_not_an_empty_cluster(occonfig, line):
    for text, more in [("", []), ("# a\n---\n", []), ("", ["-f", SAMPLE])]:
        run = occonfig(*line.split(), "-f", "-", *more, stdin=text, status=2)
        assert (run.stdout, run.stderr) == ("", "error: standard input is empty\n")


@pytest.mark.parametrize("line", [*(f"{line} -f" for line in READERS), "owned-apis"])
@pytest.mark.parametrize("flag", ["--as", "--as-group"])
def test_files_have_no_users(occonfig, line, flag):
    run = occonfig(*line.split(), SAMPLE, flag, "ann", status=2)
    assert flag in run.stderr and not run.stdout
