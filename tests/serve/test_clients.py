"""Real clients on `occonfig serve`, and for kubectl and controller-runtime on a real server too."""

import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from cluster import SEARCH_PATH, program
from peers import build_peer

ROOT = Path(__file__).parents[2]

# What differs between two runs on one server.
CHANCE = [
    (r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", "UID"),
    (r'(resourceVersion"?: ")\d+', r"\1N"),
    (r"\d{4}-\d\d-\d\dT[\d:]{8}Z", "TIME"),
    (r"\b(\d+m)?\d+[sm]\b", "AGE"),
    (r"(?<=\S) {2,}", "  "),
]


def output_of(command, server, **env):
    done = subprocess.run(
        command,
        env={**os.environ, "KUBECONFIG": str(server.kubeconfig), "PATH": SEARCH_PATH, **env},
        capture_output=True,
        text=True,
        timeout=600,
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def on_both(command, servers, **env):
    with ThreadPoolExecutor() as pool:
        return pool.map(lambda server: output_of(command, server, **env), servers)


def without_chance(text):
    for pattern, replacement in CHANCE:
        text = re.sub(pattern, replacement, text)
    return text


def test_kubectl_prints_what_it_prints_for_a_real_server(serve, cluster):
    script = ROOT / "tests/fixtures/serve/kubectl.sh"
    program("kubectl")
    ours, real = map(without_chance, on_both([script], [serve("--no-admission"), cluster]))
    assert real.count("exit 0") > 40
    assert ours.splitlines() == real.splitlines()


@pytest.mark.toolchain
def test_a_controller_runtime_manager_passes_its_test_on_both(serve, cluster, tmp_path):
    manager = build_peer("manager", tmp_path)
    plain = "--no-admission"  # OpenShift lets nobody delete the Proxy
    ours, real = on_both([manager], [serve(plain), cluster])
    assert ours == real
    assert real.endswith("the finalizer cleans up\n")
    assert output_of([manager], serve(plain), KUBE_FEATURE_WatchListClient="true") == real


def test_oc_reads_an_archive_and_asks_for_an_upgrade(serve, occonfig):
    sample = ROOT / "examples/cluster"
    viewer, oc = serve("--read-only", "-f", sample), program("oc")
    table = output_of([oc, "get", "co"], viewer)
    assert table.split() == occonfig("get", "co", "-f", sample).stdout.split()
    assert output_of([oc, "whoami"], viewer) == "system:admin\n"
    assert "Server Version: 4.20.3" in output_of([oc, "version"], viewer)
    assert "4.20.4" in output_of([oc, "adm", "upgrade"], viewer)

    server = serve("-f", sample)
    output_of([oc, "adm", "upgrade", "--to", "4.20.4"], server)
    stored = server.call("GET", "/apis/config.openshift.io/v1/clusterversions/version")
    assert stored["spec"]["desiredUpdate"]["version"] == "4.20.4"
