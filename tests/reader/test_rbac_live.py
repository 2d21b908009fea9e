"""`rbac` and `can-i` against a real server's authorizer."""

import copy
import json
import os
import random
import subprocess
from concurrent.futures import ThreadPoolExecutor

from cluster import GROUP, RBAC, program, wait_for

NEEDS = [
    "get,watch:infrastructures/cluster",
    "list,watch:proxies",
    "get,create:co/ports",
    "update:co/ports:status",
]
REQUESTS = [
    ["get", "infrastructures", "cluster"],
    ["watch", "infrastructures", "cluster"],
    ["list", "proxies"],
    ["watch", "proxies"],
    ["get", "co", "ports"],
    ["create", "co", "ports"],
    ["update", "co", "ports", "--subresource", "status"],
]


def server_allows(cluster, user, groups=(), **attributes):
    key = "nonResourceAttributes" if "path" in attributes else "resourceAttributes"
    spec = {"user": user, "groups": list(groups), key: attributes}
    reviews = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
    return cluster.call("POST", reviews, {"spec": spec})["status"]["allowed"]


def test_the_printed_role_is_enough_and_no_verb_is_spare(cluster, occonfig):
    account = cluster.service_account()
    command = ["rbac", "--service-account", f"default/{account.name}"]
    command += [f"--need={need}" for need in NEEDS]

    def answers():
        return [
            occonfig("can-i", *request, "--kubeconfig", account.kubeconfig, status=None).stdout
            for request in REQUESTS
        ]

    assert answers() == ["no\n"] * len(REQUESTS)
    cluster.kubectl("apply", "-f", "-", stdin=occonfig(*command).stdout)
    cluster.grant(account.user, [])
    assert answers() == ["yes\n"] * len(REQUESTS)

    role, _ = occonfig(*command, "-o", "json").json_stream()
    verbs = [(i, verb) for i, rule in enumerate(role["rules"]) for verb in rule["verbs"]]
    assert len(verbs) == len(REQUESTS)
    for index, verb in verbs:
        smaller = copy.deepcopy(role)
        smaller["rules"][index]["verbs"].remove(verb)
        smaller["rules"] = [rule for rule in smaller["rules"] if rule["verbs"]]
        cluster.seed(smaller)
        cluster.grant(account.user, [])
        assert answers().count("no\n") == 1, (index, verb)


def test_a_no_comes_with_the_rule(cluster, occonfig):
    run = occonfig(
        *["can-i", "get", "proxy/cluster", "--as", "tester", "-o", "json"],
        *["--kubeconfig", cluster.kubeconfig],
        status=1,
    )
    assert run.json() == {"allowed": False}
    assert 'User "tester" lacks' in run.stderr
    assert 'resourceNames: ["cluster"]' in run.stderr


def test_the_question_is_about_the_current_namespace(cluster, occonfig):
    account = cluster.service_account(namespace=cluster.namespace(NAMESPACES[0]))
    command = ["rbac", "--service-account", f"{account.namespace}/{account.name}"]
    role = occonfig(*command, "--need=get:*", "-n", account.namespace).stdout
    cluster.kubectl("apply", "-f", "-", stdin=role)
    wait_until_in_force(cluster, "current-namespace")

    def can_get(*request):
        env = cluster.pod_environment(account)
        run = occonfig("can-i", "get", *request, "-q", env=env, status=None)
        assert run.stdout + run.stderr == ""
        return run.returncode == 0

    assert can_get("cm") and can_get("imagepolicies")
    assert not any([can_get("cm", "-A"), can_get("cm", "-n", "default"), can_get("proxies")])


VERBS = ["get", "list", "create", "update"]
NAMES = ["cluster", "other"]
NAMESPACES = ["rbac-a", "rbac-b"]
RESOURCES = [(GROUP, "proxies", False), (GROUP, "imagepolicies", True), ("", "configmaps", True)]
PATTERNS = [
    "proxies",
    "imagepolicies",
    "configmaps",
    "*",
    "*/status",
    "proxies/status",
    "proxies/*",
]


def some(rng, choices, most):
    return rng.sample(choices, rng.randint(1, most))


def random_rule(rng, with_paths):
    verbs = some(rng, [*VERBS, "*"], 3)
    if with_paths and rng.random() < 0.2:
        return {"verbs": verbs, "nonResourceURLs": some(rng, ["/a", "/a/*", "/a*", "/b/c", "*"], 2)}
    return {
        "verbs": verbs,
        "apiGroups": some(rng, [GROUP, "", "*", "apps"], 3),
        "resources": some(rng, PATTERNS, 4),
        "resourceNames": some(rng, [*NAMES, "*"], 2) if rng.random() < 0.3 else [],
    }


def random_identity(rng, tag):
    """A user, the groups given and those that come with it, and subjects that may mean it."""
    if rng.random() < 0.4:
        subjects = [{"kind": kind, "name": tag} for kind in ["User", "Group"]]
        return tag, [tag] if rng.random() < 0.7 else [], [], subjects
    home = rng.choice([tag, NAMESPACES[0]])
    user = f"system:serviceaccount:{home}:{tag}"
    subjects = [
        {"kind": "User", "name": user},
        {"kind": "Group", "name": f"system:serviceaccounts:{tag}"},
        {"kind": "ServiceAccount", "name": tag, "namespace": home},
        {"kind": "ServiceAccount", "name": tag, "namespace": rng.choice([home, "elsewhere"])},
    ]
    return user, [], [f"system:serviceaccounts:{home}"], subjects


def random_manifests(rng, tag, subjects):
    namespace = rng.choice([None, None, *NAMESPACES])
    role_namespace = rng.choice([None, namespace])
    kind = "Role" if role_namespace else "ClusterRole"
    if namespace:
        subjects = [*subjects, {"kind": "ServiceAccount", "name": tag}]
    role = {
        "kind": kind,
        "metadata": {"name": tag, "namespace": role_namespace},
        "rules": [random_rule(rng, not role_namespace) for _ in range(rng.randint(2, 6))],
    }
    binding = {
        "kind": "RoleBinding" if namespace else "ClusterRoleBinding",
        "metadata": {"name": tag, "namespace": namespace},
        "roleRef": {"apiGroup": RBAC, "kind": kind, "name": tag},
        "subjects": some(rng, subjects, 2),
    }
    return [{"apiVersion": f"{RBAC}/v1", **made} for made in [role, binding]]


def random_request(rng):
    """The arguments of can-i, and the attributes that the request itself would have."""
    verb = rng.choice(VERBS)
    if rng.random() < 0.1:
        path = rng.choice(["/a", "/a/b", "/ab", "/b/c", "/b"])
        return [verb, path], {"verb": verb, "path": path}
    group, resource, namespaced = rng.choice(RESOURCES)
    name, namespace = rng.choice(["", *NAMES]), rng.choice(["", *NAMESPACES, *NAMESPACES])
    subresource = rng.choice(["", "", "status"])
    arguments = [verb, f"{resource}.{group}", *([name] if name else [])]
    arguments += ["--subresource", subresource] if subresource else []
    arguments += ["-n", namespace] if namespace else []
    return arguments, {
        "verb": verb,
        "group": group,
        "resource": resource,
        "subresource": subresource,
        "name": "" if verb == "create" and not subresource else name,
        "namespace": namespace if namespaced else "",
    }


def wait_until_in_force(cluster, tag):
    """The server follows each of the four resources in order, so the last of each tells."""
    cluster.grant(tag, [])
    common = {"apiVersion": f"{RBAC}/v1", "metadata": {"name": tag, "namespace": NAMESPACES[0]}}
    mark = {"apiGroups": [""], "resources": ["marks"], "verbs": ["get"]}
    cluster.seed({**common, "kind": "Role", "rules": [mark]})
    reference = {"apiGroup": RBAC, "kind": "Role", "name": tag}
    subjects = [{"kind": "User", "name": tag}]
    cluster.seed({**common, "kind": "RoleBinding", "roleRef": reference, "subjects": subjects})
    marked = {"verb": "get", "resource": "marks", "namespace": NAMESPACES[0]}
    wait_for(tag, lambda: server_allows(cluster, tag, **marked))


def test_offline_answers_are_the_servers_on_random_pairs(cluster, occonfig, tmp_path):
    seed = int(os.environ.get("OCCONFIG_SEED", "4"))
    count = 100 if "ASAN_OPTIONS" in os.environ else 1000  # a sanitized program starts slowly
    rng, pairs = random.Random(seed), []
    for namespace in NAMESPACES:
        cluster.namespace(namespace)
    for number in range(count // 5):
        tag = f"random-{seed}-{number}"
        user, given, implied, subjects = random_identity(rng, tag)
        manifests = random_manifests(rng, tag, subjects)
        (tmp_path / tag).write_text("\n".join(map(json.dumps, manifests)))
        for manifest in manifests:
            cluster.seed(manifest)
        source = ["-f", tmp_path / tag, "--as", user, *(f"--as-group={name}" for name in given)]
        for _ in range(5):
            arguments, attributes = random_request(rng)
            pairs.append(([*arguments, *source], user, given + implied, attributes))
    wait_until_in_force(cluster, f"random-{seed}")

    def compare(pair):
        arguments, user, groups, attributes = pair
        allowed = server_allows(cluster, user, groups, **attributes)
        run = occonfig("can-i", *arguments, "-o", "json", status=None)
        assert (run.json(), run.returncode) == ({"allowed": allowed}, int(not allowed)), arguments
        return allowed

    with ThreadPoolExecutor(2) as pool:
        verdicts = list(pool.map(compare, pairs))
    assert len(verdicts) == count
    assert count / 5 < sum(verdicts) < count * 4 / 5


def random_selector(rng, layer):
    relation = rng.choice(["In", "NotIn", "Exists", "DoesNotExist"])
    values = some(rng, ["a", "b", "c"], 2) if relation.endswith("In") else []
    return {
        "matchLabels": {"test-layer": str(layer)},
        "matchExpressions": [{"key": "colour", "operator": relation, "values": values}],
    }


def layered_roles(rng):
    """Three layers of ClusterRoles. The upper two aggregate, and each has a path of its own."""
    for layer, number in [(layer, number) for layer in range(3) for number in range(4)]:
        name = f"layered-{layer}-{number}"
        colour = {"colour": "abc"[number]} if number < 3 else {}
        role = {
            "apiVersion": f"{RBAC}/v1",
            "kind": "ClusterRole",
            "metadata": {"name": name, "labels": {"test-layer": str(layer), **colour}},
            "rules": [{"nonResourceURLs": [f"/{name}"], "verbs": ["get"]}],
        }
        if layer:
            role["aggregationRule"] = {"clusterRoleSelectors": [random_selector(rng, layer - 1)]}
        yield role
        yield {
            "apiVersion": f"{RBAC}/v1",
            "kind": "ClusterRoleBinding",
            "metadata": {"name": name},
            "roleRef": {"apiGroup": RBAC, "kind": "ClusterRole", "name": name},
            "subjects": [{"kind": "User", "name": name}],
        }


def test_aggregation_ends_where_the_controller_managers_does(cluster, occonfig):
    manifests = list(layered_roles(random.Random(1)))
    for manifest in manifests:
        cluster.seed(manifest)
    text = "\n".join(map(json.dumps, manifests))
    users = [f"layered-{layer}-{number}" for layer in [1, 2] for number in range(4)]
    pairs = [(user, f"/layered-0-{number}") for user in users for number in range(4)]
    pairs += [(user, f"/{user}") for user in users]
    offline = [
        occonfig("can-i", "get", path, "-f", "-", "--as", user, stdin=text, status=None).stdout
        == "yes\n"
        for user, path in pairs
    ]
    assert any(offline[16:32])

    def agrees():
        return offline == [server_allows(cluster, u, verb="get", path=path) for u, path in pairs]

    flags = ["--controllers=clusterrole-aggregation", "--secure-port=0", "--leader-elect=false"]
    command = [program("kube-controller-manager"), f"--kubeconfig={cluster.kubeconfig}", *flags]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as manager:
        try:
            assert wait_for("the server to agree", agrees, 60)
        finally:
            manager.kill()


def test_no_default_name_overwrites_one_of_the_servers_roles(cluster, occonfig):
    for resource in ["clusterroles", "clusterrolebindings"]:
        path = f"/apis/{RBAC}/v1/{resource}?labelSelector=kubernetes.io/bootstrapping"
        names = [item["metadata"]["name"] for item in cluster.call("GET", path)["items"]]
        assert "cluster-admin" in names
        for name in names:
            run = occonfig("rbac", "--user", name, "--need", "get:proxies", status=2)
            assert "built-in" in run.stderr


def test_none_of_the_servers_subresources_passes_for_a_name(cluster, occonfig):
    groups = cluster.call("GET", "/apis")["groups"]
    roots = ["/api/v1", *(f"/apis/{group['preferredVersion']['groupVersion']}" for group in groups)]
    names = [entry["name"] for root in roots for entry in cluster.call("GET", root)["resources"]]
    subresources = {name.partition("/")[2] for name in names} - {""}
    assert "eviction" in subresources
    for subresource in subresources:
        run = occonfig("rbac", "--user", "u", "--need", f"get:pods/{subresource}", status=2)
        assert f"pods:{subresource}" in run.stderr
