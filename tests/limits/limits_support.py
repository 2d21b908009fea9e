"""Every command that reads a file, each with a sample that it reads."""

from __future__ import annotations

import json
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
CLUSTER = "tests/fixtures/inputs/cluster.yaml"
IDS = "--infra-id a --cluster-id 6f1c2a3e-8d4b-4c5a-9e7f-0a1b2c3d4e5f"
CATALOG = "examples/operator/catalog"
KUBECONFIG = """\
apiVersion: v1
kind: Config
current-context: lab
clusters:
- name: lab
  cluster: {server: "%s"}
contexts:
- name: lab
  context: {cluster: lab}
"""


@dataclass
class Command:
    line: str  # FILE is the input, FOLDER its directory, and MOCK the kubeconfig of the mock
    sample: str | None  # None for that kubeconfig
    status: int = 0

    def text(self, mock):
        return (ROOT / self.sample if self.sample else mock.path).read_text()

    def arguments(self, path, mock):
        words = {"FILE": path, "FOLDER": path.parent, "MOCK": mock.path}
        words |= {name: ROOT / name for name in [CATALOG, CLUSTER]}
        return [words.get(word, word) for word in self.line.split()]


COMMANDS = [
    Command("convert FILE", CLUSTER),
    Command("get co -f FILE", CLUSTER),
    Command("get clusterversion -f FOLDER", CLUSTER),
    Command("vips -f FILE", CLUSTER),
    Command("validate FILE", CLUSTER, 1),
    Command("status -f FILE", CLUSTER, 1),
    Command("upgrade --to-latest --dry-run -f FILE", CLUSTER, 1),
    Command("updates --graph FILE --from 4.19.9", "tests/fixtures/inputs/graph.json"),
    Command("owned-apis FILE", "tests/fixtures/inputs/csv.yaml"),
    Command("can-i get proxies --as ann -f FILE", "tests/fixtures/inputs/roles.yaml"),
    Command(f"render FILE {IDS}", "tests/fixtures/render/baremetal.yaml"),
    Command(f"render FILE --diff -f {CLUSTER}", "tests/fixtures/render/openstack.yaml", 1),
    Command(
        f"operand plan FILE --catalog {CATALOG} --kubeconfig MOCK", "examples/operator/shop.yaml"
    ),
    Command("get proxy cluster --kubeconfig FILE", None),
]
every_command = pytest.mark.parametrize("command", COMMANDS, ids=lambda command: command.line)


def config(kind, name="cluster", **members):
    return {
        "apiVersion": "config.openshift.io/v1",
        "kind": kind,
        "metadata": {"name": name},
    } | members


def compact(value):
    return json.dumps(value, separators=(",", ":"))
