"""Subresources, patches, preconditions, warnings and namespaces, on a real server."""

import pytest
from cluster import rule
from reader_support import thing

PROXY = {"resource": "proxies", "name": "cluster"}
MAPS = {"version": "v1", "resource": "configmaps"}
JSON, STRATEGIC = 1, 2
FOREGROUND, ORPHAN = 1, 2


def core(kind, name, **members):
    metadata = {"name": name, "namespace": "writes", **members.pop("metadata", {})}
    return {"apiVersion": "v1", "kind": kind, "metadata": metadata, **members}


@pytest.fixture
def admin(driver, cluster):
    config = cluster.kubeconfig_for({"token": cluster.token}, namespace=cluster.namespace("writes"))
    driver.open(kubeconfig=config, log=1)
    return driver


def test_a_create_never_ignores_its_subresource(admin, cluster):
    account = core("ServiceAccount", "oops")
    assert "post" in admin.create(object=account, subresource="token", expect="EARGUMENT").message
    assert cluster.request("GET", cluster.path(account))[0] == 404
    admin.update_status(object=account, subresource="scale", expect="EARGUMENT")


def test_a_token_is_requested(driver, cluster):
    account = cluster.service_account(namespace="writes")
    driver.open(kubeconfig=account.kubeconfig)
    request = {"apiVersion": "authentication.k8s.io/v1", "kind": "TokenRequest", "spec": {}}
    call = {"version": "v1", "resource": "serviceaccounts", "name": account.name}
    call |= {"subresource": "token", "object": request}
    message = driver.post(**call, expect="EFORBIDDEN").message
    assert f'["serviceaccounts/token"]\n  resourceNames: ["{account.name}"]' in message

    cluster.grant(account.user, [rule("create", "serviceaccounts/token", account.name, "")])
    token = driver.post(**call).value["status"]["token"]
    assert cluster.request("GET", "/api", token=token)[0] == 200


def test_an_eviction_is_blocked_at_once_by_a_budget(admin, cluster):
    cluster.seed(core("ServiceAccount", "default"))
    spec = {"containers": [{"name": "a", "image": "a"}]}
    pod = cluster.seed(core("Pod", "web", metadata={"labels": {"a": "b"}}, spec=spec))
    ready = {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}
    cluster.call("PATCH", f"{cluster.path(pod)}/status", {"status": ready})
    budget = core("PodDisruptionBudget", "web", apiVersion="policy/v1")
    budget["spec"] = {"minAvailable": 1, "selector": {"matchLabels": {"a": "b"}}}
    cluster.seed(budget)
    evict = {"version": "v1", "resource": "pods", "name": "web", "subresource": "eviction"}
    evict["object"] = core("Eviction", "web", apiVersion="policy/v1")

    # With no controller to count its pods, the budget's refusal asks for a retry in 10 s.
    answer = admin.post(**evict, deadline_ms=9000, expect="EBLOCKED")
    assert answer.status == 429 and "disruption budget web" in answer.message
    cluster.call("DELETE", cluster.path(budget))
    admin.post(**evict, dry_run=True)
    assert cluster.request("GET", cluster.path(pod))[0] == 200
    admin.post(**evict)
    assert cluster.request("GET", cluster.path(pod))[0] == 404


def test_the_three_kinds_of_patch(admin, cluster):
    cluster.seed(core("ConfigMap", "patched", metadata={"finalizers": ["a/a"]}, data={"a": "1"}))
    patch = {**MAPS, "name": "patched"}
    steps = [{"op": "test", "path": "/data/a", "value": "1"}, {"op": "remove", "path": "/data"}]
    assert "data" not in admin.patch(**patch, object=steps, patch_type=JSON).value
    admin.patch(**patch, object=steps, patch_type=JSON, expect="EINVALID")
    admin.patch(**patch, object={}, patch_type=JSON, expect="EARGUMENT")
    admin.patch(**patch, object={}, patch_type=3, expect="EARGUMENT")

    more = {"metadata": {"finalizers": ["b/b"]}}
    merged = admin.patch(**patch, object=more, patch_type=STRATEGIC).value
    assert sorted(merged["metadata"]["finalizers"]) == ["a/a", "b/b"]
    assert admin.patch(**patch, object=more).value["metadata"]["finalizers"] == ["b/b"]


def test_a_delete_keeps_to_its_preconditions(admin, cluster):
    stored = cluster.seed(core("ConfigMap", "guarded"))
    uid, version = stored["metadata"]["uid"], stored["metadata"]["resourceVersion"]
    delete = {**MAPS, "name": "guarded"}
    for wrong in [{"if_uid": "other"}, {"if_uid": ""}, {"if_uid": uid, "if_resource_version": "1"}]:
        admin.delete(**delete, **wrong, expect="ECONFLICT")
    admin.delete(**delete, if_uid=uid, dry_run=True)
    admin.delete(**delete, if_uid=uid, if_resource_version=version)
    admin.get(**delete, expect="ENOTFOUND")


@pytest.mark.parametrize(
    ("propagation", "finalizer"), [(FOREGROUND, "foregroundDeletion"), (ORPHAN, "orphan")]
)
def test_a_delete_has_its_propagation(admin, cluster, propagation, finalizer):
    where = {**MAPS, "name": f"owner-{propagation}"}
    cluster.seed(core("ConfigMap", where["name"]))
    admin.delete(**where, propagation=propagation)
    assert admin.get(**where).value["metadata"]["finalizers"] == [finalizer]


def test_an_unknown_field_is_a_warning_or_if_strict_an_error(admin, cluster):
    stored = cluster.seed(thing("Proxy"))
    typo = {"spec": {"httpsProxi": "http://proxy.test"}}
    assert admin.patch(**PROXY, object=typo).log == [["warning", 'unknown field "spec.httpsProxi"']]
    for call, arguments in [
        (admin.patch, {**PROXY, "object": typo}),
        (admin.update, {"object": {**stored, **typo}}),
        (admin.apply, {"object": thing("Proxy", **typo)}),
        (admin.create, {"object": core("ConfigMap", "strict", httpsProxi=1)}),
    ]:
        assert "httpsProxi" in call(**arguments, strict=True, expect="EINVALID").message


@pytest.mark.parametrize("call", ["get", "patch", "modify", "watch", "delete"])
def test_a_name_is_looked_for_in_the_reader_s_namespace(new_driver, admin, cluster, call):
    """An administrator is first told 404, and one with rights in a single namespace 403."""
    account = cluster.service_account(namespace="writes")
    rbac = {"apiVersion": "rbac.authorization.k8s.io/v1"}
    cluster.seed(core("Role", account.name, **rbac, rules=[rule("*", "configmaps", group="")]))
    subjects = [{"kind": "User", "name": account.user}]
    role = {"kind": "Role", "name": account.name}
    cluster.seed(core("RoleBinding", account.name, **rbac, roleRef=role, subjects=subjects))
    cluster.grant(account.user, [])
    limited = new_driver()
    limited.open(kubeconfig=account.kubeconfig)

    for driver in [admin, limited]:
        cluster.seed(core("ConfigMap", "mine"))
        getattr(driver, call)(**MAPS, name="mine", object={}, edit=lambda current: current)
        if call == "watch":
            assert driver.cached(name="mine").value["metadata"]["namespace"] == "writes"
        driver.get(**MAPS, name="mine", expect="ENOTFOUND" if call == "delete" else "OK")


def test_a_cluster_scoped_name_is_still_one_request(driver, cluster):
    driver.open(kubeconfig=cluster.kubeconfig, log=3)
    answer = driver.get(version="v1", resource="namespaces", name="default")
    assert answer.log == [["debug", 'get namespaces "default": 200']]
    assert len(driver.get(version="v1", resource="nodes", name="a", expect="ENOTFOUND").log) == 1
