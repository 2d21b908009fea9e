"""A must-gather of 1 GB, nearly all logs, read packed beside `tar -tzf`."""

from __future__ import annotations

import io
import random
import tarfile
from collections.abc import Iterator
from pathlib import Path

import harness
from harness import Command, Row, Target, in_turns, process_time

SAMPLE = Path(__file__).resolve().parent.parent / "examples/cluster"
PODS, LOGS, LOG_BYTES = 4000, 1000, 920_000
MEMORY_LIMIT = 64 * 2**20


def log(seed: int) -> bytes:
    """Lines that compress about as well as real ones."""
    rng = random.Random(seed)
    lines = (
        f"2026-01-05T10:{rng.randrange(60):02}:{rng.random() * 60:012.9f}Z I0105 1"
        f" controller.go:{rng.randrange(900)}] synced openshift-{rng.randrange(70)}/pod-"
        f"{rng.getrandbits(24):x} after {rng.randrange(500)}ms, nothing to change\n"
        for _ in range(LOG_BYTES // 100)
    )
    return "".join(lines).encode()[:LOG_BYTES]


def files() -> Iterator[tuple[str, bytes]]:
    """The worst order: only the last files show that this is a must-gather."""
    logs = [log(seed) for seed in range(8)]
    variables = "".join(f"    - {{name: SETTING_{i}, value: '{i * 7919}'}}\n" for i in range(500))
    for index in range(PODS):
        place = f"namespaces/openshift-{index // 60}/pods/pod-{index}"
        pod = f"apiVersion: v1\nkind: Pod\nmetadata: {{name: pod-{index}}}\n"
        yield f"{place}/pod.yaml", f"{pod}spec:\n  containers:\n  - env:\n{variables}".encode()
        if index % (PODS // LOGS) == 0:
            yield f"{place}/main/logs/current.log", logs[index // 4 % len(logs)]
    for path in sorted(SAMPLE.iterdir()):
        yield f"cluster-scoped-resources/config.openshift.io/{path.name}", path.read_bytes()


def write(path: Path) -> int:
    """Returns the unpacked size."""
    total = 0
    with tarfile.open(path, "w:gz", compresslevel=1) as archive:
        for name, content in files():
            header = tarfile.TarInfo(f"must-gather/image/{name}")
            header.size = len(content)
            archive.addfile(header, io.BytesIO(content))
            total += len(content)
    return total


def rows(occonfig: Path, scratch: Path, rounds: int) -> Iterator[Row]:
    path = scratch / "must-gather.tar.gz"
    work = f"read the VIPs of a packed must-gather of {write(path) / 1e9:.1f} GB"
    ours: Command = [occonfig, "vips", "-f", path]
    measures = {
        "ours": process_time(ours, "192.0.2.5", 1),
        "tar": process_time(["tar", "-tzf", path], "infrastructure.yaml", 1),
    }
    times, theirs = in_turns(measures, min(rounds, 3)).values()
    peak = harness.peak_memory(ours)()
    path.unlink()
    yield Row(work, "time", "`tar -tzf`", times, theirs, harness.duration, Target(1.3, True))
    yield Row(work, "peak memory", "limit", [peak], [MEMORY_LIMIT], harness.size, Target(1, True))
