"""`occonfig seed`, on a real API server."""

import json
from pathlib import Path

SAMPLE = Path(__file__).parents[2] / "examples/cluster"
CONFIG = "/apis/config.openshift.io/v1"
CRD = {
    "apiVersion": "apiextensions.k8s.io/v1",
    "kind": "CustomResourceDefinition",
    "metadata": {"name": "sprouts.seed.test"},
    "spec": {
        "group": "seed.test",
        "scope": "Namespaced",
        "names": {"kind": "Sprout", "plural": "sprouts"},
        "versions": [
            {
                "name": "v1",
                "served": True,
                "storage": True,
                "schema": {
                    "openAPIV3Schema": {
                        "type": "object",
                        "x-kubernetes-preserve-unknown-fields": True,
                    }
                },
            }
        ],
    },
}


def stream(*objects):
    return "\n---\n".join(map(json.dumps, objects))


def test_objects_arrive_with_their_status_and_again_a_second_time(occonfig, cluster):
    for _ in range(2):
        run = occonfig("seed", "-f", SAMPLE, "--kubeconfig", cluster.kubeconfig)
        assert "ClusterOperator dns seeded\n" in run.stdout
        for kind in ["infrastructure", "clusterversion"]:
            [ours] = occonfig("get", kind, "-f", SAMPLE, "-o", "json").json()["items"]
            stored = cluster.call("GET", cluster.path(ours))
            assert stored["status"].keys() >= ours["status"].keys()
        assert stored["status"]["desired"] == ours["status"]["desired"]
        cluster.call(
            "PATCH",
            f"{CONFIG}/clusterversions/version/status",
            {"status": {"desired": {"version": "1"}}},
        )


def test_crds_and_namespaces_come_first_and_old_metadata_is_left_out(occonfig, cluster):
    owner = {"apiVersion": "v1", "kind": "Pod", "name": "gone", "uid": "1"}
    metadata = {
        "name": "a",
        "namespace": "seeded",
        "resourceVersion": "9",
        "ownerReferences": [owner],
    }
    sprout = {
        "apiVersion": "seed.test/v1",
        "kind": "Sprout",
        "metadata": metadata,
        "status": {"up": 1},
    }
    occonfig("seed", "-f", "-", "--kubeconfig", cluster.kubeconfig, stdin=stream(sprout, CRD))
    stored = cluster.call("GET", cluster.path(sprout))
    assert stored["status"] == {"up": 1}
    assert "ownerReferences" not in stored["metadata"]


def test_an_object_that_is_refused_does_not_keep_the_others_out(occonfig, cluster):
    def named(kind, spec):
        head = {"apiVersion": "config.openshift.io/v1", "kind": kind}
        return {**head, "metadata": {"name": "seeded"}, "spec": spec}

    objects = [
        named("Console", {}),
        named("Network", {"serviceNodePortRange": "x"}),
        named("Proxy", {}),
    ]
    run = occonfig(
        "seed", "-f", "-", "--kubeconfig", cluster.kubeconfig, stdin=stream(*objects), status=1
    )
    assert "spec.serviceNodePortRange" in run.stderr
    assert sorted(run.stdout.splitlines()) == ["Console seeded seeded", "Proxy seeded seeded"]


def test_the_default_cluster_is_never_taken(occonfig, serve):
    server = serve()
    for flags in [[], ["--kubeconfig", ""], ["--context", "occonfig"]]:
        run = occonfig(
            "seed", "-f", SAMPLE, *flags, env={"KUBECONFIG": server.kubeconfig}, status=2
        )
        assert "name the server with --kubeconfig" in run.stderr
    assert server.call("GET", f"{CONFIG}/proxies")["items"] == []
