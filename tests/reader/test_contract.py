"""The C contract suite, which meson runs on the fake, on the other back ends."""

import os
import subprocess
from pathlib import Path

SEEDS = Path(__file__).parent.parent / "fixtures/reader/contract.yaml"


def run_contract(build_dir, **env):
    done = subprocess.run(
        [build_dir / "tests/reader/contract"],
        env={**os.environ, **env},
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout + done.stderr


def test_an_archive_keeps_the_read_only_part(build_dir):
    run_contract(build_dir, CONTRACT_ARCHIVE="yes", CK_RUN_CASE="reads")


def test_a_real_server_keeps_all_of_it(build_dir, cluster, occonfig):
    cluster.namespace("kube-system")
    for document in occonfig("convert", SEEDS, "-o", "json").json_stream():
        types = {
            "apiVersion": document["apiVersion"],
            "kind": document["kind"].removesuffix("List"),
        }
        for item in document.get("items", [document]):
            cluster.seed({**types, **item})
    try:
        run_contract(build_dir, CONTRACT_KUBECONFIG=str(cluster.kubeconfig))
    finally:
        cluster.request("DELETE", "/api/v1/namespaces/kube-system/configmaps/cluster-config-v1")


def test_the_fake_keeps_all_of_it_over_http(build_dir, serve):
    run_contract(
        build_dir, CONTRACT_KUBECONFIG=str(serve("--no-admission", "-f", SEEDS).kubeconfig)
    )
