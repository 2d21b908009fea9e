"""What a served fake refuses, where a quiet success would mislead a test."""

import json

import pytest
from test_connection import MAPS, ask, server

__all__ = ["server"]

CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
ACCOUNTS = "/api/v1/namespaces/default/serviceaccounts"


@pytest.fixture
def call(server):
    def call(method, path, body=None):
        headers = {"Content-Type": "application/json"}
        response = ask(server, method, path, body and json.dumps(body), **headers)
        response.read()
        response.connection.close()
        return response.status

    return call


def crd(scope, *versions):
    schema = {"openAPIV3Schema": {"type": "object"}}
    entries = [
        {"name": v, "served": True, "storage": v == versions[0], "schema": schema} for v in versions
    ]
    names = {"kind": "Shelf", "plural": "shelves"}
    return {
        "apiVersion": "apiextensions.k8s.io/v1",
        "kind": "CustomResourceDefinition",
        "metadata": {"name": "shelves.example.com"},
        "spec": {"group": "example.com", "scope": scope, "names": names, "versions": entries},
    }


def create_shelf(call, version):
    shelf = {"apiVersion": f"example.com/{version}", "kind": "Shelf", "metadata": {"name": "a"}}
    return call("POST", f"/apis/example.com/{version}/shelves", shelf)


def test_another_version_is_not_shown_as_empty(call):
    assert call("POST", CRDS, crd("Cluster", "v1", "v2")) == 201
    assert create_shelf(call, "v1") == 201
    assert call("GET", "/apis/example.com/v2/shelves") == create_shelf(call, "v2") == 400


def test_a_new_crd_brings_its_own_scope_and_versions(call):
    assert call("POST", CRDS, crd("Namespaced", "v1", "v2")) == 201
    assert call("DELETE", f"{CRDS}/shelves.example.com") == 200
    assert call("POST", CRDS, crd("Cluster", "v1")) == 201
    assert (create_shelf(call, "v1"), create_shelf(call, "v2")) == (201, 404)


def test_the_systems_namespaces_stay(call):
    assert call("DELETE", "/api/v1/namespaces/default") == 403
    assert call("DELETE", "/api/v1/namespaces") == 405


def test_a_bound_token_and_an_unknown_dry_run(call):
    assert call("POST", ACCOUNTS, {"metadata": {"name": "a"}}) == 201
    bound = {"spec": {"boundObjectRef": {"apiVersion": "v1", "kind": "Pod", "name": "none"}}}
    assert call("POST", f"{ACCOUNTS}/a/token", bound) == 400
    assert call("DELETE", MAPS, {"dryRun": ["Some"]}) == 422
