"""`occonfig get` beside kubectl."""

import json
import re
import time

import pytest
from reader_support import listing, replies, thing

DAY = 86400


def ago(seconds):
    return time.strftime("%FT%TZ", time.gmtime(time.time() - seconds))


def condition(kind, state, seconds=30 * DAY, **words):
    return {"type": kind, "status": state, "lastTransitionTime": ago(seconds), **words}


def operator(name, *conditions):
    versions = [{"name": "operand", "version": "9"}, {"name": "operator", "version": "4.20.1"}]
    return thing("ClusterOperator", name, status={"conditions": conditions, "versions": versions})


def cells(table):
    header, *rows = table.splitlines()
    starts = [word.start() for word in re.finditer(r"\S+", header)]
    spans = list(zip(starts, [*starts[1:], None], strict=True))
    return [[line[start:end].strip() for start, end in spans] for line in [header, *rows]]


@pytest.fixture
def get(occonfig, cluster):
    return lambda *args, **options: occonfig(
        "get", *args, "--kubeconfig", cluster.kubeconfig, **options
    )


def test_every_kind_has_the_columns_of_the_server(occonfig, cluster, mock, tmp_path):
    """kubectl prints the columns that the server names, which it does with no object, too."""
    assert len(cluster.crds) > 20
    for crd in (crd for crd in cluster.crds if crd["spec"]["group"] == "config.openshift.io"):
        names, version = crd["spec"]["names"], crd["spec"]["versions"][0]["name"]
        path = f"/apis/config.openshift.io/{version}/{names['plural']}"
        table = cluster.call("GET", path, accept="application/json;as=Table;v=v1;g=meta.k8s.io")
        wanted = [c["name"].upper() for c in table["columnDefinitions"] if not c["priority"]]
        wanted += ["MESSAGE"] if names["kind"] == "ClusterOperator" else []

        mock.handler = replies(200, listing(thing(names["kind"])))
        for name in [names["plural"], *names.get("shortNames", [])]:
            ours = occonfig("get", name, "--kubeconfig", mock.kubeconfig(tmp_path))
            assert cells(ours.stdout)[0] == wanted


def test_operators_are_as_in_kubectl_with_a_message(get, cluster):
    ages = [
        1020,
        4 * 3600 + 120,
        5 * 3600,
        9 * 3600,
        3.5 * DAY,
        9 * DAY,
        800 * DAY,
        3000 * DAY,
        -DAY,
    ]
    for index, seconds in enumerate(ages):
        cluster.seed(operator(f"age-{index}", condition("Available", "True", seconds + 1)))
    down = condition("Available", "False", message="down\nand out")
    degraded = condition("Degraded", "True", reason="NoMessage")
    moving = condition("Progressing", "True", message="moving \x1b[2J")
    for obj in [
        operator("m1", moving, degraded, down),
        operator("m2", moving, degraded),
        operator("m3", moving),
        thing("ClusterOperator", "m4"),
    ]:
        cluster.seed(obj)

    ours = cells(get("co").stdout)
    assert [row[:-1] for row in ours] == cells(cluster.kubectl("get", "co"))
    assert [row[-1] for row in ours[-4:]] == ["down...", "NoMessage", "moving \\x1b[2J", ""]
    assert get("co", "-o", "name").stdout == cluster.kubectl("get", "co", "-o", "name")
    assert get("co", "-o", "json").json() == get_json(cluster, "co")
    assert get("co/m3", "--no-headers").stdout.startswith("m3    4.20.1")


def get_json(cluster, *args):
    return json.loads(cluster.kubectl("get", *args, "-o", "json", "--show-managed-fields"))


def test_the_version_is_the_last_one_completed(get, cluster):
    def entry(state, version):
        times = {"startedTime": ago(DAY), "completionTime": None}
        return {"state": state, "version": version, "image": "", "verified": False, **times}

    status = {
        "history": [
            entry("Partial", "4.21.0"),
            entry("Completed", "4.20.1"),
            entry("Completed", "4.19.0"),
        ],
        "conditions": [
            condition("Available", "True"),
            condition("Progressing", "True", message="At it"),
        ],
        "desired": {"version": "4.21.0", "image": ""},
        "availableUpdates": None,
        "observedGeneration": 1,
        "versionHash": "",
    }
    spec = {"clusterID": "0b6c1c58-7d0e-4c1f-9c57-3f1d2a9e5b11"}
    cluster.seed(thing("ClusterVersion", "version", spec=spec, status=status))
    ours = get("clusterversion").stdout
    assert ours == cluster.kubectl("get", "clusterversion")
    assert cells(ours)[1] == ["version", "4.20.1", "True", "True", "30d", "At it"]


def test_namespaces(occonfig, mock, tmp_path):
    policy = thing(
        "ImagePolicy", "a", metadata={"namespace": "shop", "creationTimestamp": ago(200)}
    )
    mock.handler = replies(200, listing(policy))
    env = {"KUBECONFIG": mock.kubeconfig(tmp_path)}
    tables = [
        occonfig("get", "imagepolicy", *flags, env=env) for flags in [[], ["-n", "shop"], ["-A"]]
    ]
    assert [cells(table.stdout)[1][0] for table in tables] == ["a", "a", "shop"]
    assert re.fullmatch(r"3m\d+s", cells(tables[0].stdout)[1][1])
    scopes = [request.path.split("/")[4:-1] for request in mock.requests]
    assert scopes == [["namespaces", "default"], ["namespaces", "shop"], []]


def test_a_less_stable_version_will_do_unless_one_is_named(occonfig, mock, tmp_path):
    mock.handler = lambda r: r.reply(200, listing()) if "v1alpha1" in r.path else r.reply(404)
    env = {"KUBECONFIG": mock.kubeconfig(tmp_path)}
    assert "No resources found" in occonfig("get", "clusterimagepolicy", env=env).stderr
    named = occonfig("get", "clusterimagepolicies.v1.config.openshift.io", env=env, status=1)
    assert "not served" in named.stderr


def test_exit_statuses(get):
    assert 'dnses.config.openshift.io "cluster" not found' in get("dns", "cluster", status=1).stderr
    assert get("dns").stdout == ""
    assert get("dns", "-o", "json").json()["items"] == []
    for usage in [["pods"], ["co/a", "b"], ["co", "a", "-l", "a=b"], ["co", "-f", "a"]]:
        assert get(*usage, status=2).stdout == ""


def test_files_print_as_a_cluster_does(occonfig):
    text = json.dumps(operator("dns", condition("Available", "True")))
    row = ["dns", "4.20.1", "True", "", "", "30d", ""]
    assert cells(occonfig("get", "co", "-f", "-", stdin=text).stdout)[1] == row
    assert cells(occonfig("get", "co", "-f", "-", "-w", stdin=text).stdout)[1] == row
    events = occonfig("get", "co", "dns", "-f", "-", "-w", "-o", "json", stdin=text).json_stream()
    assert events == [{"type": "ADDED", "object": json.loads(text)}]
    occonfig("get", "co", "etcd", "-f", "-", stdin=text, status=1)


def test_several_names_are_as_in_kubectl(get, cluster):
    for name in ["dns", "etcd", "ingress"]:
        cluster.seed(operator(name, condition("Available", "True")))
    for names in [["co", "etcd", "dns"], ["co/etcd", "co/dns"]]:
        assert [row[:-1] for row in cells(get(*names).stdout)] == cells(
            cluster.kubectl("get", *names)
        )
        assert get(*names, "-o", "json").json() == get_json(cluster, *names)

    run = get("co", "gone", "dns", "-o", "json", status=1)
    assert len(run.json()["items"]) == 1 and '"gone" not found' in run.stderr
    assert not get("co", "gone", "dns", "--ignore-not-found").stderr
    for usage in [["co", "dns", "etcd", "-w"], ["co", "a", "co/b"]]:
        assert get(*usage, status=2).stdout == ""


def test_files_are_searched_in_every_version_and_namespace(occonfig):
    old = {**thing("ClusterImagePolicy", "old"), "apiVersion": "config.openshift.io/v1alpha1"}
    policies = [
        thing("ImagePolicy", name, metadata={"namespace": namespace})
        for name, namespace in [("once", "web"), ("twice", "web"), ("twice", "shop")]
    ]
    text = "\n".join(map(json.dumps, [old, thing("ClusterImagePolicy", "new"), *policies]))

    def get(*args, status=0):
        return occonfig("get", *args, "-f", "-", "-o", "json", stdin=text, status=status)

    assert [o["metadata"]["name"] for o in get("clusterimagepolicy").json()["items"]] == [
        "new",
        "old",
    ]
    assert get("clusterimagepolicy", "old").json() == old
    assert len(get("clusterimagepolicies.v1.config.openshift.io").json()["items"]) == 1
    assert "not found" in get("clusterimagepolicy", "other", status=1).stderr
    assert get("imagepolicy", "once").json() == policies[0]
    assert get("imagepolicy", "twice", "-n", "shop").json() == policies[2]
    assert get("imagepolicy", "twice", "once", status=1).json()["items"] == [policies[0]]
    assert get("imagepolicy", "never", "--ignore-not-found").stdout == ""


def test_habits_from_kubectl(occonfig, mock, tmp_path):
    source = ["--kubeconfig", mock.kubeconfig(tmp_path)]
    for timeout in ["0", "20", "1m"]:
        run = occonfig("get", "proxy/cluster", "-owide", f"--request-timeout={timeout}", *source)
        assert cells(run.stdout) == [["NAME", "AGE"], ["cluster", ""]]
    mock.handler = replies(403)
    occonfig("get", "proxy/cluster", "--ignore-not-found", *source, status=1)


def test_a_status_with_no_quotes_still_shows(occonfig):
    text = json.dumps(operator("dns", condition("Available", False)))
    assert cells(occonfig("get", "co", "-f", "-", stdin=text).stdout)[1][2] == "false"
