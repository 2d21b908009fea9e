"""`occonfig serve` beside kube-apiserver with etcd, both with the same CRDs."""

from __future__ import annotations

import importlib
import re
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import harness
import inputs
import yaml
from harness import Row, Target

PEER = "kube-apiserver"
WATCHERS, UPDATES = 200, 1000
LOADS = [  # what bench/peers/load does, how often, how many must succeed, and the row
    ("get", 4000, 4000, "a get, by 4 clients", Target(1)),
    ("write", 1000, 1000, "a write", Target(1)),
    ("watch", UPDATES, WATCHERS, f"each of {UPDATES:,} writes, to {WATCHERS} watchers", None),
]


def resident(pids: list[int]) -> float:
    statuses = [Path(f"/proc/{pid}/status").read_text() for pid in pids]
    return sum(1024 * int(re.findall(r"VmRSS:\s*(\d+)", status)[0]) for status in statuses)


def measure(server: Any, crds: list[Any], subject: inputs.Object, build: Path) -> dict[str, float]:
    """A server is ready once it lists each kind."""
    cluster = importlib.import_module("cluster")
    start = time.perf_counter_ns()
    with server:
        if type(server) is cluster.ApiServer:
            server.install(crds)
        for crd in crds:
            server.call("GET", cluster.crd_collection(crd))
        costs = {"ready": float(time.perf_counter_ns() - start), "memory": resident(server.pids())}

        server.seed(subject)
        token = server.dir / "token"
        token.write_text(server.token)
        for work, count, good, _, _ in LOADS:
            load = [build / "bench/go-load", server.url, server.ca, token, work]
            load += [server.path(subject), str(count)]
            costs[work] = harness.self_timed(load, good.__eq__)()
    return costs


def rows(build: Path, subject: inputs.Object, rounds: int) -> Iterator[Row]:
    sys.path.append(str(Path(__file__).resolve().parents[1] / "tests/support"))
    cluster, served = (importlib.import_module(name) for name in ["cluster", "served"])
    command = build / "cli/occonfig"
    crds = list(yaml.load_all(harness.output([command, "crds"]), yaml.CSafeLoader))
    ours, theirs = [], []
    for _ in range(min(rounds, 3)):  # a round takes half a minute
        ours.append(measure(served.Served(command), crds, subject, build))
        theirs.append(measure(cluster.ApiServer(), crds, subject, build))

    for key, what, unit, target in [
        ("ready", "until ready", harness.duration, Target(100)),
        ("memory", "memory when ready", harness.size, Target(20)),
        *((work, what, harness.duration, target) for work, _, _, what, target in LOADS),
    ]:
        samples = ([costs[key] for costs in side] for side in (ours, theirs))
        yield Row("serve", what, PEER, next(samples), next(samples), unit, target)
