"""Running measurements in turns, and summing them up."""

from __future__ import annotations

import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Union

Command = Sequence[Union[str, Path]]
Measure = Callable[[], float]


def require(condition: bool, what: str) -> None:
    if not condition:
        raise SystemExit(f"benchmark: wrong result: {what}")


def output(command: Command) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, text=True).stdout


def report(command: Command) -> Any:
    return json.loads(output(command))


def self_timed(command: Command, is_right: Callable[[Any], object]) -> Measure:
    """For the programs that print {"ns", "result"}."""

    def measure() -> float:
        answer = report(command)
        require(bool(is_right(answer["result"])), " ".join(map(str, command)))
        return float(answer["ns"])

    return measure


def process_time(command: Command, expected: str, runs: int) -> Measure:
    """Nanoseconds from start to exit: the median of some runs, whose output holds `expected`."""

    def once() -> float:
        start = time.perf_counter_ns()
        done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
        elapsed = time.perf_counter_ns() - start
        require(done.returncode == 0 and expected in done.stdout.decode(), str(command[0]))
        return elapsed

    return lambda: statistics.median(once() for _ in range(runs))


def peak_memory(command: Command) -> Measure:
    """Bytes. GNU time starts the command, as a child of this process would inherit its peak."""

    def measure() -> float:
        timed: Command = ["time", "-f", "%M", *command]
        done = subprocess.run(timed, check=True, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        return 1024 * float(done.stderr.split()[-1])

    return measure


def in_turns(measures: Mapping[str, Measure], rounds: int) -> dict[str, list[float]]:
    """Taking turns lets a slow spell of the machine fall on all sides of a ratio."""
    samples: dict[str, list[float]] = {name: [] for name in measures}
    for _ in range(rounds):
        for name, measure in measures.items():
            samples[name].append(measure())
    return samples


@dataclass(frozen=True)
class Target:
    """Either at least `factor` times better than the peer, or at most that many times its cost."""

    factor: float
    at_most: bool = False

    def __str__(self) -> str:
        return f"{'≤' if self.at_most else '≥'} {self.factor:g}×"


@dataclass(frozen=True)
class Row:
    """Samples are costs, one for each round."""

    work: str
    subject: str
    peer: str
    ours: list[float]
    theirs: list[float]
    unit: Callable[[float], str]
    target: Target | None = None

    @property
    def ratios(self) -> list[float]:
        at_most = self.target is not None and self.target.at_most
        return [a / b if at_most else b / a for a, b in zip(self.ours, self.theirs)]

    @property
    def ratio(self) -> float:
        return statistics.median(self.ratios)

    def verdict(self) -> str:
        if not self.target:
            return ""
        factor = self.target.factor
        met = self.ratio <= factor if self.target.at_most else self.ratio >= factor
        return f"{self.target} {'met' if met else '**missed**'}"

    def cells(self) -> list[str]:
        ours, theirs = (self.unit(statistics.median(side)) for side in (self.ours, self.theirs))
        low, high = min(self.ratios), max(self.ratios)
        spread = f" ({low:.3g}–{high:.3g})" if low != high else ""
        ratio = f"{self.ratio:.3g}×{spread}"
        return [self.work, self.subject, ours, f"{self.peer} {theirs}", ratio, self.verdict()]


def duration(nanoseconds: float) -> str:
    if nanoseconds >= 1e9:
        return f"{nanoseconds / 1e9:.3g} s"
    if nanoseconds >= 1e6:
        return f"{nanoseconds / 1e6:.3g} ms"
    return f"{nanoseconds / 1e3:.3g} µs" if nanoseconds >= 1e3 else f"{nanoseconds:.3g} ns"


def size(count: float) -> str:
    return f"{count / 2**20:.3g} MiB" if count >= 1000 * 2**10 else f"{count / 2**10:.3g} KiB"


def throughput(count: int) -> Callable[[float], str]:
    return lambda nanoseconds: f"{count * 1e3 / nanoseconds:,.0f} MB/s"


def table(titles: list[str], rows: list[list[str]]) -> str:
    lines = [titles, ["---"] * len(titles), *rows]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in lines)


def isolate(home: Path) -> None:
    """No default may lead to a real cluster."""
    for name in list(os.environ):
        if name.startswith("KUBERNETES_SERVICE_") or name.lower().endswith("_proxy"):
            del os.environ[name]
    os.environ.update(
        HOME=str(home),
        KUBECONFIG=str(home / "no-kubeconfig"),
        OCCONFIG_SERVICE_ACCOUNT_DIR=str(home / "no-account"),
    )
