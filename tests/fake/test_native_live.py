"""Kubernetes' own kinds: the fake gives a real kube-apiserver's statuses, objects and managers."""

import os
import random

import pytest
from cluster import wait_for
from twins import APPLY, JSON_PATCH, MERGE, STRATEGIC, Twins

SEED = int(os.environ.get("OCCONFIG_SEED", "1"))
SPACE = "twins"
CORE, APPS = f"/api/v1/namespaces/{SPACE}", f"/apis/apps/v1/namespaces/{SPACE}"
RBAC = "/apis/rbac.authorization.k8s.io/v1"
LEASES = f"/apis/coordination.k8s.io/v1/namespaces/{SPACE}/leases"
EVENTS = f"/apis/events.k8s.io/v1/namespaces/{SPACE}/events"
BUDGETS = f"/apis/policy/v1/namespaces/{SPACE}/poddisruptionbudgets"
MICRO = "2024-01-02T03:04:05.000006Z"
CONTAINER = {"name": "c", "image": "example.com/c:1"}
ROLE = {"kind": "ClusterRole", "name": "twins"}

# With these, a server's admission plugins add nothing to a pod.
SETTLED = {
    "serviceAccountName": "default",
    "automountServiceAccountToken": False,
    "priority": 0,
    "preemptionPolicy": "PreemptLowerPriority",
    "tolerations": [{"operator": "Exists"}],
}


def named(name, **fields):
    return {**fields, "metadata": {"name": name, **fields.get("metadata", {})}}


def pod(name, **spec):
    spec = {**SETTLED, "containers": [CONTAINER], **spec}
    return named(name, metadata={"labels": {"app": name}}, spec=spec)


def deployment(name, **spec):
    template = {"metadata": {"labels": {"a": "b"}}, "spec": {"containers": [CONTAINER], **spec}}
    spec = {"selector": {"matchLabels": {"a": "b"}}, "template": template}
    return named(name, apiVersion="apps/v1", kind="Deployment", spec=spec)


def sized(*amounts):
    limits = [{"resources": {"limits": {"memory": amount}}} for amount in amounts]
    return [{**CONTAINER, "name": f"c{i}", **limit} for i, limit in enumerate(limits)]


@pytest.fixture(scope="module")
def real(cluster):
    cluster.namespace(SPACE)
    cluster.call("POST", f"{CORE}/serviceaccounts", named("default"))
    return cluster


@pytest.fixture
def twins(real, serve):
    fake = serve("--no-admission")
    fake.namespace(SPACE)
    return Twins(real, fake)


def event(name, about=SPACE, **fields):
    return named(name, involvedObject={"kind": "Pod", "name": name, "namespace": about}, **fields)


NEW_EVENT = {"eventTime": MICRO, "type": "Normal", "reason": "R", "action": "A", "note": "n"}
NEW_EVENT |= {"reportingController": "a.test/c", "reportingInstance": "i"}
NEW_EVENT |= {"regarding": {"kind": "Pod", "name": "p", "namespace": SPACE}}
PROBE = {"httpGet": {"port": "http"}}
VOLUMES = [{"name": "a"}, {"name": "b", "secret": {"secretName": "s"}}]

CREATIONS = [
    (201, f"{CORE}/configmaps", named("a", data={"a": None, "b": "c"}, binaryData={}, extra=1)),
    (400, f"{CORE}/configmaps", named("b", data={"a": 1})),
    (400, f"{CORE}/configmaps", named("b", binaryData={"a": "not base64"})),
    (400, f"{CORE}/configmaps", named("b", metadata={"labels": {"a": True}})),
    (400, f"{CORE}/configmaps", named("b", metadata={"namespace": "other"})),
    (400, f"{CORE}/configmaps", named("b", kind="Secret")),
    (400, f"{CORE}/configmaps?fieldValidation=Strict", named("b", extra=1)),
    (422, f"{CORE}/configmaps", named("Not_A_Name")),
    (422, f"{CORE}/configmaps", named("b", data={"a/b": ""})),
    (422, f"{CORE}/configmaps", named("b", metadata={"labels": {"a": "b c"}})),
    (500, f"{CORE}/configmaps", named("b", metadata={"resourceVersion": "1"})),
    (404, "/api/v1/namespaces/missing/configmaps", named("b")),
    (201, f"{CORE}/secrets", named("a", data={"a": "YQ==", "b": "Yg=="}, stringData={"b": "é"})),
    (422, f"{CORE}/secrets", named("b", type="kubernetes.io/tls")),
    (201, "/api/v1/namespaces?dryRun=All", named("twins-too")),
    (422, "/api/v1/namespaces", named("a.b")),
    (201, f"{CORE}/serviceaccounts", named("a", secrets=[{"name": "a"}])),
    (201, f"{CORE}/services", named("a", spec={"ports": [{"port": 80}], "selector": {"a": "b"}})),
    (201, f"{CORE}/services", named("b", spec={"type": "ExternalName", "externalName": "a.test"})),
    (422, f"{CORE}/services", named("1c", spec={"ports": [{"port": 80}]})),
    (422, f"{CORE}/services", named("c", spec={})),
    (422, f"{CORE}/services", named("c", spec={"ports": [{"port": 80}, {"port": 81}]})),
    (201, f"{CORE}/pods", {**pod("a", volumes=VOLUMES), "status": {"phase": "Running"}}),
    (
        201,
        f"{CORE}/pods",
        pod("b", containers=sized("0.5", 2048, "1024Mi", "1.5Gi", "12e3", "0Ki")),
    ),
    (
        201,
        f"{CORE}/pods",
        pod("c", containers=[{"name": "c", "image": "c", "startupProbe": PROBE}]),
    ),
    (400, f"{CORE}/pods", pod("d", containers=sized("lots"))),
    (400, f"{CORE}/pods", pod("d", priority=2**31)),
    (422, f"{CORE}/pods", pod("d", containers=[])),
    (422, f"{CORE}/pods", pod("d", containers=[{"name": "C"}])),
    (201, f"{APPS}/deployments", deployment("a")),
    (201, f"{APPS}/statefulsets", {**deployment("a"), "kind": "StatefulSet"}),
    (422, f"{APPS}/deployments", deployment("b", restartPolicy="Never")),
    (422, f"{APPS}/deployments", named("b", spec={"replicas": 1})),
    (201, LEASES, named("a", spec={"renewTime": MICRO, "leaseTransitions": 0})),
    (400, LEASES, named("b", spec={"renewTime": "2024-01-02T03:04:05Z"})),
    (422, LEASES, named("b", spec={"leaseDurationSeconds": 0})),
    (201, f"{CORE}/events", event("a:b", lastTimestamp="2024-01-02T04:04:05.5+01:00")),
    (422, f"{CORE}/events", event("b", about="other")),
    (201, EVENTS, named("c", **NEW_EVENT)),
    (422, EVENTS, named("d", **{**NEW_EVENT, "type": "Bad", "action": ""})),
    (201, f"{RBAC}/namespaces/{SPACE}/roles", named("a:b")),
    (422, f"{RBAC}/namespaces/{SPACE}/roles", named("b", rules=[{"verbs": ["get"]}])),
    (
        201,
        f"{RBAC}/namespaces/{SPACE}/rolebindings",
        named("a", roleRef=ROLE, subjects=[{"kind": "User", "name": "u"}]),
    ),
    (
        422,
        f"{RBAC}/clusterrolebindings",
        named("twins", roleRef=ROLE, subjects=[{"kind": "ServiceAccount", "name": "u"}]),
    ),
]


def test_creations(twins):
    for status, path, body in CREATIONS:
        twins.send("POST", path, body, status=status, with_fields=True)


def test_updates(twins):
    send, config = twins.send, f"{CORE}/configmaps/frozen"
    send("PUT", config, named("frozen"), status=404)
    send("POST", f"{CORE}/configmaps", named("frozen"), status=201)
    send("POST", f"{CORE}/configmaps", named("frozen"), status=409)
    send("PUT", config, named("other"), status=400)
    send("PUT", config, named("frozen", metadata={"resourceVersion": "1"}), status=409)
    send("PUT", config, named("frozen", metadata={"uid": "another"}), status=409)
    send("PATCH", config, {"metadata": {"uid": "another"}}, MERGE, status=422)
    send("PATCH", config, {"data": 1}, MERGE, status=422)
    send("PATCH", f"{config}?fieldValidation=Strict", {"extra": 1}, MERGE, status=422)
    for number in range(12):  # more than a server keeps apart
        send("PATCH", f"{config}?fieldManager=m{number:02}", {"data": {f"k{number}": ""}}, MERGE)
    send("PUT", config, named("frozen", immutable=True, metadata={"resourceVersion": ""}))
    send("PATCH", config, {"data": {"a": "b"}}, MERGE, status=422, with_fields=True)

    send("PUT", f"{LEASES}/made", named("made", spec={"holderIdentity": "a"}), status=201)
    send("PUT", f"{LEASES}/made", named("made", metadata={"resourceVersion": ""}), status=422)

    path = f"{APPS}/deployments/updated"
    send("POST", f"{APPS}/deployments", deployment("updated"), status=201)
    send("PATCH", path, {"spec": {"selector": {"matchLabels": {"c": "d"}}}}, MERGE, status=422)
    send("PATCH", path, {"metadata": {"annotations": {"a": "b"}}}, MERGE, status=200)
    send("PATCH", f"{path}/status", {"status": {"replicas": 2}, "spec": {"paused": True}}, MERGE)
    send("PATCH", f"{path}/scale", {"spec": {"replicas": 3}}, MERGE, status=200)
    send("PUT", f"{path}/scale", named("updated", spec={"replicas": 2}), status=200)
    send("GET", path, status=200)

    path = f"{CORE}/pods/updated"
    send("POST", f"{CORE}/pods", pod("updated"), status=201)
    send("PATCH", path, {"spec": {"containers": [{"name": "c", "image": "d"}]}}, STRATEGIC, 200)
    send("PATCH", path, {"spec": {"hostname": "a"}}, STRATEGIC, status=422)


def test_moving_from_kubectls_own_apply(twins):
    path, key = f"{CORE}/configmaps/moved", "kubectl.kubernetes.io/last-applied-configuration"
    body = named("moved", apiVersion="v1", kind="ConfigMap", data={"a": "1"})
    last = '{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"moved"},"data":{"a":"1"}}'
    first = named("moved", data={"a": "1", "b": "1"}, metadata={"annotations": {key: last}})
    twins.send("POST", f"{CORE}/configmaps", first, status=201)
    for manager, data, status in [("a", "a", 409), ("kubectl", "b", 409), ("kubectl", "a", 200)]:
        changed = {**body, "data": {data: "2"}}
        twins.send("PATCH", f"{path}?fieldManager={manager}", changed, APPLY, status)


def test_json_patches(twins):
    path = f"{APPS}/deployments/json"
    at = "/spec/template/spec/containers/0/args"
    twins.send("POST", f"{APPS}/deployments", deployment("json"), status=201)
    for status, *patch in [
        (
            200,
            {"op": "add", "path": at, "value": ["a"]},
            {"op": "add", "path": f"{at}/-", "value": "b"},
        ),
        (200, {"op": "copy", "from": f"{at}/-1", "path": f"{at}/0"}),
        (200, {"op": "move", "from": f"{at}/0", "path": f"{at}/2"}),
        (200, {"op": "replace", "path": "/metadata/labels", "value": {"a/b": "c"}}),
        (200, {"op": "test", "path": "/metadata/labels/a~1b", "value": "c"}),
        (200, {"op": "test", "path": "/metadata/labels/none", "value": None}),
        (422, {"op": "remove", "path": f"{at}/0"}, {"op": "test", "path": f"{at}/0", "value": "a"}),
        (422, {"op": "remove", "path": "/metadata/labels/none"}),
        (422, {"op": "add", "path": f"{at}/4", "value": "a"}),
        (422, {"op": "add", "path": "/none/a", "value": "a"}),
        (422, {"op": "other", "path": at}),
        (400, "text"),
    ]:
        twins.send("PATCH", path, patch, JSON_PATCH, status)


def some(rng, make):
    return [make(name) for name in rng.sample("abcd", rng.randrange(1, 4))]


def invent_containers(rng):
    def container(name):
        made = {"name": name, "image": rng.choice(["i:1", "i"])}
        if rng.random() < 0.5:
            made["env"] = some(rng, lambda key: {"name": key, "value": rng.choice("xy")})
        if rng.random() < 0.3:
            made["ports"] = some(rng, lambda key: {"containerPort": ord(key)})
        if rng.random() < 0.3:
            made["args"] = some(rng, str)
        return made

    return some(rng, container)


def invent_patch(rng):
    containers = invent_containers(rng)
    spec = {"containers": containers}
    order = [{"name": container["name"]} for container in containers]
    if rng.random() < 0.4:
        spec["$setElementOrder/containers"] = order
        containers.pop()
    elif rng.random() < 0.4:
        containers[-1] = {**order[-1], "$patch": "delete"}
    elif rng.random() < 0.2:
        containers.append({"$patch": "replace"})
    names = some(rng, "a.test/{}".format)
    metadata = {rng.choice(["finalizers", "$deleteFromPrimitiveList/finalizers"]): names}
    strategy = {"$retainKeys": ["type"], "type": rng.choice(["Recreate", "RollingUpdate"])}
    return {"metadata": metadata, "spec": {"template": {"spec": spec}, "strategy": strategy}}


def test_random_writes_of_a_deployment(twins):
    rng, accepted = random.Random(SEED), 0
    for story in range(12):
        path = f"{APPS}/deployments/story-{story}"
        for _ in range(12):
            body, roll = (
                deployment(f"story-{story}", containers=invent_containers(rng)),
                rng.random(),
            )
            if roll < 0.5:
                query = f"?fieldManager={rng.choice('ab')}" + "&force=true" * (roll < 0.25)
                status, _ = twins.send("PATCH", path + query, body, APPLY)
            elif roll < 0.9:
                status, _ = twins.send("PATCH", path, invent_patch(rng), STRATEGIC)
            else:
                status, _ = twins.send("PUT", path, body)
            accepted += status < 300
    assert accepted > 60


def test_deletes(twins):
    send, path = twins.send, f"{CORE}/configmaps/deleted"
    held = named("deleted", metadata={"finalizers": ["a.test/a"]})
    send("POST", f"{CORE}/configmaps", held, status=201)
    send("DELETE", path, {"preconditions": {"uid": "another"}}, status=409)
    send("DELETE", path, {"preconditions": {"resourceVersion": "1"}}, status=409)
    send("DELETE", path, {"propagationPolicy": "Sideways"}, status=422)
    send("DELETE", path, {"propagationPolicy": "Foreground"}, status=200)
    send("PATCH", path, {"metadata": {"finalizers": ["a.test/b"]}}, MERGE, status=422)
    send("PATCH", path, {"metadata": {"finalizers": None}}, MERGE, status=200)
    send("DELETE", path, status=404)

    for name in "xyz":
        send("POST", f"{CORE}/secrets", named(name, metadata={"labels": {"gone": name}}))
    send("DELETE", f"{CORE}/secrets/x", status=200)
    send("DELETE", f"{CORE}/secrets?labelSelector=gone=y", status=200)
    assert len(send("GET", f"{CORE}/secrets?labelSelector=gone")[1]["items"]) == 1

    send("POST", f"{CORE}/pods", pod("slow", nodeName="far"), status=201)
    for options in None, {"gracePeriodSeconds": 60}, {"gracePeriodSeconds": 0}:
        send("DELETE", f"{CORE}/pods/slow", options, status=200)
    send("GET", f"{CORE}/pods/slow", status=404)


def test_field_selectors_and_both_event_apis(twins):
    send = twins.send
    for name in "near", "nowhere":
        send("POST", f"{CORE}/pods", pod(name, nodeName="near" * (name == "near")), status=201)
    send("POST", f"{CORE}/events", event("old", source={"component": "s"}, message="m"), status=201)
    send("POST", EVENTS, named("new", **{**NEW_EVENT, "reason": "Selected"}), status=201)
    for path, selector, name in [
        (f"{CORE}/pods", "spec.nodeName=near,spec.hostNetwork=false", "near"),
        (f"{CORE}/pods", "spec.nodeName=,metadata.name=nowhere,status.phase!=Running", "nowhere"),
        (f"{CORE}/events", "involvedObject.name=old,involvedObject.kind=Pod,source=s", "old"),
        (f"{CORE}/events", "reason=Selected,involvedObject.name=p", "new"),
        (EVENTS, "regarding.name=old", "old"),
    ]:
        _, found = send("GET", f"{path}?fieldSelector={selector}", status=200)
        assert [item["metadata"]["name"] for item in found["items"]] == [name]
    send("GET", f"{CORE}/pods?fieldSelector=spec.hostname=a", status=400)
    send("DELETE", f"{EVENTS}/old", status=200)
    send("GET", f"{CORE}/events/old", status=404)


def test_evictions(twins):
    send, eviction = twins.send, named("guarded", apiVersion="policy/v1", kind="Eviction")
    path = f"{CORE}/pods/guarded"
    ready = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
    send("POST", f"{path}/eviction", eviction, status=404)
    send("POST", f"{CORE}/pods", pod("guarded"), status=201)
    send("PATCH", f"{path}/status", {"status": ready}, MERGE, status=200)
    send("POST", BUDGETS, named("b", spec={"selector": {"matchLabels": {"app": "guarded"}}}))
    send("PATCH", f"{BUDGETS}/b/status", {"status": {"observedGeneration": 1}}, MERGE, status=200)
    send("POST", f"{path}/eviction", {**eviction, "metadata": {"name": "other"}}, status=400)
    send("POST", f"{path}/eviction", eviction, status=429)
    send("PATCH", f"{BUDGETS}/b/status", {"status": {"disruptionsAllowed": 2}}, MERGE, status=200)
    send("POST", f"{path}/eviction", eviction, status=201)
    send("GET", path, status=404)
    for _, budget in twins.answers("GET", f"{BUDGETS}/b"):
        assert budget["status"]["disruptionsAllowed"] == 1
        assert list(budget["status"]["disruptedPods"]) == ["guarded"]


def test_tokens_and_reviews(twins):
    user = f"system:serviceaccount:{SPACE}:asker"
    rule = {"verbs": ["get"], "apiGroups": [""], "resources": ["pods"]}
    subjects = [{"kind": "ServiceAccount", "name": "asker"}]
    binding = named("asker", roleRef={"kind": "Role", "name": "asker"}, subjects=subjects)
    twins.send("POST", f"{CORE}/serviceaccounts/asker/token", {"spec": {}}, status=404)
    twins.send("POST", f"{CORE}/serviceaccounts", named("asker"), status=201)
    twins.send("POST", f"{CORE}/serviceaccounts/asker/token", {"spec": {"expirationSeconds": 1}})
    twins.send("POST", f"{RBAC}/namespaces/{SPACE}/roles", named("asker", rules=[rule]))
    twins.send("POST", f"{RBAC}/namespaces/{SPACE}/rolebindings", binding)

    for server in twins.real, twins.fake:
        token = server.new_token(SPACE, "asker")

        def review(kind, spec, server=server, **options):
            group = "authentication" if kind in ("token", "selfsubject") else "authorization"
            path = f"/apis/{group}.k8s.io/v1/{kind}reviews"
            return server.call("POST", path, {"spec": spec}, **options)["status"]

        def may(verb, review=review):
            asked = {"verb": verb, "resource": "pods", "namespace": SPACE}
            return review("subjectaccess", {"user": user, "resourceAttributes": asked})["allowed"]

        wait_for("the binding", lambda may=may: may("get"))
        assert not may("list")
        groups = {
            "system:serviceaccounts",
            f"system:serviceaccounts:{SPACE}",
            "system:authenticated",
        }
        own = review("selfsubject", None, token=token)["userInfo"]
        for info in own, review("token", {"token": token})["user"]:
            assert (info["username"], set(info["groups"])) == (user, groups)
        assert "authenticated" not in review("token", {"token": "another"})
        assert (
            rule in review("selfsubjectrules", {"namespace": SPACE}, token=token)["resourceRules"]
        )
