"""Controllers on a real server: what a loop's watches cost, and the example beside its twin in
controller-runtime. Run by itself, it prints only these rows."""

from __future__ import annotations

import argparse
import contextlib
import importlib
import itertools
import os
import queue
import re
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import harness
import yaml
from harness import Command, Row, Target, output

ROOT = Path(__file__).resolve().parent.parent
WATCHES = 500
CHANGES = 21  # in each round
INFRASTRUCTURE = "/apis/config.openshift.io/v1/infrastructures/cluster"


class Program:
    """A running program, and its lines with the times at which they came."""

    def __init__(self, command: Command, server: Any) -> None:
        environment = {**os.environ, "KUBECONFIG": str(server.kubeconfig)}
        self.process = subprocess.Popen(command, env=environment, stdout=subprocess.PIPE, text=True)
        self.lines: queue.SimpleQueue[tuple[int, str]] = queue.SimpleQueue()
        threading.Thread(target=self._listen, daemon=True).start()

    def _listen(self) -> None:
        for line in self.process.stdout or []:
            self.lines.put((time.perf_counter_ns(), line.strip()))

    def close(self) -> None:
        self.process.terminate()
        self.process.wait()

    def await_ending(self, text: str) -> int:
        while not (line := self.lines.get(timeout=180))[1].endswith(text):
            pass
        return line[0]

    def await_all(self, keys: set[str]) -> None:
        while keys:
            keys = keys - {self.lines.get(timeout=180)[1]}

    def memory(self) -> float:
        status = Path(f"/proc/{self.process.pid}/status").read_text()
        return 1024 * float(re.findall(r"VmRSS:\s*(\d+)", status)[0])

    def descriptors(self) -> int:
        return len(os.listdir(f"/proc/{self.process.pid}/fd"))


def write_maps(server: Any, count: int, value: str) -> set[str]:
    """Returns their keys."""
    for index in range(count):
        metadata = {"name": f"watched-{index}", "namespace": "default"}
        server.seed(
            {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": {"k": value}}
        )
    return {f"default/watched-{index}" for index in range(count)}


def settle(program: Program, server: Any, count: int) -> None:
    """Each watch has reported a change, so all of them are open."""
    program.await_all({f"default/watched-{index}" for index in range(count)})
    program.await_all(write_maps(server, count, f"seen by {count}"))


def many_watches(build: Path, server: Any) -> Iterator[Row]:
    write_maps(server, WATCHES, "first")
    with contextlib.closing(Program([build / "bench/watches", "1"], server)) as one:
        settle(one, server, 1)
        base = one.memory()
    with contextlib.closing(Program([build / "bench/watches", str(WATCHES)], server)) as many:
        settle(many, server, WATCHES)
        costs = {"": (many.descriptors(), many.memory())}
        server.restart()
        many.await_all(write_maps(server, WATCHES, "after the restart"))
        many.await_all(write_maps(server, WATCHES, "and again"))
        costs[", recovered from a server restart"] = many.descriptors(), many.memory()

    for when, (descriptors, memory) in costs.items():
        work, each = f"{WATCHES} watches in one loop{when}", (memory - base) / (WATCHES - 1)
        yield Row(
            work, "descriptors", "limit", [descriptors], [40], "{:.0f}".format, Target(1, True)
        )
        yield Row(work, "memory for each", "limit", [each], [30_000], harness.size, Target(1, True))


def reactions(programs: list[Program], server: Any, serial: Iterator[int]) -> list[float]:
    """For each program, the median time from sending a change to its line. All see the same one."""
    times: list[list[int]] = [[] for _ in programs]
    for number in itertools.islice(serial, CHANGES):
        address = f"198.18.{number // 250}.{number % 250 + 1}"
        vips = {"ingressIPs": [address], "ingressIP": address}
        sent = time.perf_counter_ns()
        server.call(
            "PATCH", f"{INFRASTRUCTURE}/status", {"status": {"platformStatus": {"openstack": vips}}}
        )
        for own, program in zip(times, programs):
            own.append(program.await_ending(address) - sent)
        time.sleep(0.05)  # so that each is idle when the next comes
    return [statistics.median(own) for own in times]


def example(build: Path, server: Any, rounds: int) -> Iterator[Row]:
    command, serial = build / "cli/occonfig", itertools.count()
    server.install(list(yaml.load_all(output([command, "crds"]), yaml.CSafeLoader)))
    for file in sorted(ROOT.glob("examples/cluster/*")):
        for document in yaml.load_all(output([command, "convert", file]), yaml.CSafeLoader):
            server.seed(document)

    memories, delays = [], []
    for _ in range(rounds):
        with contextlib.ExitStack() as stack:
            both = [
                stack.enter_context(contextlib.closing(Program([build / path], server)))
                for path in ("examples/machine-controller", "bench/go-controller")
            ]
            for program in both:
                program.await_ending("")
            time.sleep(2)
            memories.append([program.memory() for program in both])
            delays.append(reactions(both, server, serial))

    for subject, samples, unit, target in [
        ("idle memory", memories, harness.size, Target(0.5, True)),
        ("time to react", delays, harness.duration, Target(1, True)),
    ]:
        ours, theirs = [pair[0] for pair in samples], [pair[1] for pair in samples]
        yield Row(
            "the machine controller", subject, "controller-runtime", ours, theirs, unit, target
        )


def rows(build: Path, rounds: int) -> Iterator[Row]:
    sys.path.append(str(ROOT / "tests/support"))
    with importlib.import_module("cluster").ApiServer() as server:
        yield from many_watches(build, server)
        yield from example(build, server, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--rounds", type=int, default=7)
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        harness.isolate(Path(scratch))
        titles = ["work", "input", "occonfig", "peer", "ratio (lowest–highest)", "target"]
        print(
            harness.table(titles, [row.cells() for row in rows(args.build.resolve(), args.rounds)])
        )


if __name__ == "__main__":
    main()
