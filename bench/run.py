"""Measures occonfig and its peers side by side, and prints the tables of docs/performance.md."""

from __future__ import annotations

import argparse
import importlib
import json
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import chart
import controllers
import go_binding
import harness
import inputs
import manifests
import packed
import serving
import yaml
from harness import Command, Row, Target, in_turns, output, process_time, report, self_timed

HERE = Path(__file__).resolve().parent
VIP = "192.0.2.5"


@dataclass(frozen=True)
class Sample:
    name: str
    value: inputs.Object
    json: Path
    yaml: Path


def leaves(value: Any, path: tuple[Any, ...] = ()) -> Iterator[tuple[Any, ...]]:
    if isinstance(value, (dict, list)):
        for key, child in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(child, (*path, key))
    else:
        yield *path, value


def count_scalars(value: Any) -> int:
    if isinstance(value, dict):
        return len(value) + count_scalars(list(value.values()))
    return sum(map(count_scalars, value)) if isinstance(value, list) else 1


def mostly_holds(copy: Any, original: Any) -> bool:
    """Go's structs drop nulls and unknown fields, but must have taken in the bulk of an object."""
    kept, whole = set(leaves(copy)), {leaf for leaf in leaves(original) if leaf[-1] is not None}
    return len(kept & whole) >= 0.9 * len(whole)


@dataclass(frozen=True)
class Bench:
    build: Path
    scratch: Path
    rounds: int

    def occonfig(self, *args: str | Path) -> Command:
        return [self.build / "cli/occonfig", *args]

    def program(self, name: str, *args: str | Path) -> Command:
        return [self.build / "bench" / name, *args]

    def write(self, name: str, value: inputs.Object) -> Sample:
        sample = Sample(name, value, self.scratch / f"{name}.json", self.scratch / f"{name}.yaml")
        sample.json.write_text(json.dumps(value, separators=(",", ":"), ensure_ascii=False))
        sample.yaml.write_text(output(self.occonfig("convert", sample.json)))
        return sample

    def crd(self, sample: Sample) -> Any:
        kind = sample.value["kind"].removesuffix("List")
        crds = yaml.load_all(output(self.occonfig("crds")), yaml.CSafeLoader)
        return next(crd for crd in crds if crd["spec"]["names"]["kind"] == kind)

    def codecs(self, sample: Sample) -> Iterator[Row]:
        def ours(task: str, file: Path) -> harness.Measure:
            return self_timed(self.program("speed", task, file), lambda got: got == sample.value)

        def go(task: str, file: Path) -> harness.Measure:
            command = self.program("go-peer", task, file)
            return self_timed(command, lambda got: mostly_holds(got, sample.value))

        def bare(library: str, file: Path, count: int) -> harness.Measure:
            return self_timed(self.program("speed", library, file), lambda got: got == count)

        times = in_turns(
            {
                "json": ours("decode", sample.json),
                "go json": go("decode", sample.json),
                "json-c": bare("json-c", sample.json, len(sample.value)),
                "simdjson": self_timed(
                    self.program("simdjson", sample.json), lambda got: got == sample.value
                ),
                "out": ours("encode", sample.json),
                "go out": go("encode", sample.json),
                "yaml": ours("decode", sample.yaml),
                "go yaml": go("decode", sample.yaml),
                "libyaml": bare("libyaml", sample.yaml, count_scalars(sample.value)),
            },
            self.rounds,
        )
        for work, file, mine, peer, theirs, target in [
            ("JSON to typed", sample.json, "json", "Go", "go json", Target(10)),
            ("JSON to typed", sample.json, "json", "bare json-c", "json-c", None),
            ("JSON to typed", sample.json, "json", "bare simdjson", "simdjson", Target(1.3, True)),
            ("typed to JSON", sample.json, "out", "Go", "go out", Target(5)),
            ("YAML to typed", sample.yaml, "yaml", "Go", "go yaml", Target(20)),
            ("YAML to typed", sample.yaml, "yaml", "bare libyaml", "libyaml", Target(4)),
        ]:
            unit = harness.throughput(file.stat().st_size)
            yield Row(work, sample.name, peer, times[mine], times[theirs], unit, target)

    def validation(self, sample: Sample) -> Iterator[Row]:
        crd = self.scratch / "crd.json"
        crd.write_text(json.dumps(self.crd(sample)))
        ours = self.program("speed", "validate", sample.json)
        go = self.program("go-peer", "validate", sample.json, crd)
        invalid = report(go)["result"]
        measures = {
            side: self_timed(command, lambda got: got == invalid)
            for side, command in [("ours", ours), ("go", go)]
        }
        times = in_turns(measures, self.rounds)
        yield Row(
            "validation",
            sample.name,
            "Go",
            times["ours"],
            times["go"],
            harness.duration,
            Target(10),
        )

    def memory(self, sample: Sample) -> Iterator[Row]:
        held = report(self.program("footprint", "memory", sample.json))
        yield Row(
            "memory held",
            f"{sample.name}, in {held['blocks']} blocks",
            "its JSON",
            [held["bytes"]],
            [sample.json.stat().st_size],
            harness.size,
            Target(3, True),
        )

    def live(self, sample: Sample) -> Iterator[Row]:
        sys.path.append(str(HERE.parent / "tests/support"))
        cluster = importlib.import_module("cluster")
        with cluster.ApiServer() as server:
            server.install([self.crd(sample)])
            server.seed(sample.value)
            config, url = (
                f"--kubeconfig={server.kubeconfig}",
                server.url + server.path(sample.value),
            )
            token = f"Authorization: Bearer {server.token}"
            commands: dict[str, Command] = {
                "ours": self.occonfig("vips", config),
                "curl": ["curl", "-sSf", "--cacert", server.ca, "-H", token, url],
                "kubectl": [
                    cluster.program("kubectl"),
                    config,
                    "get",
                    "infrastructure",
                    "cluster",
                    "-ojson",
                ],
            }
            times = in_turns(
                {name: process_time(command, VIP, 7) for name, command in commands.items()},
                self.rounds,
            )
            peaks = in_turns(
                {name: harness.peak_memory(command) for name, command in commands.items()},
                self.rounds,
            )
        for subject, samples, unit in [
            ("time", times, harness.duration),
            ("peak memory", peaks, harness.size),
        ]:
            for peer, target in [("curl", Target(1.2, True)), ("kubectl", None)]:
                yield Row(
                    "start and read the VIPs, live",
                    subject,
                    peer,
                    samples["ours"],
                    samples[peer],
                    unit,
                    target,
                )

    def start_up(self, sample: Sample) -> Iterator[Row]:
        validate = process_time(self.occonfig("validate", sample.yaml), "valid", 21)
        version = process_time(self.occonfig("--version"), "occonfig", 21)
        ours, theirs = in_turns({"ours": validate, "version": version}, self.rounds).values()
        yield Row(
            "start and validate",
            sample.name,
            "`--version`",
            ours,
            theirs,
            harness.duration,
            Target(2, True),
        )

    def python(self, sample: Sample) -> Iterator[Row]:
        for subject, file, factor in [("JSON", sample.json, 3), ("YAML", sample.yaml, 5)]:
            measures = {
                side: self_timed(
                    [sys.executable, HERE / "read_vips.py", side, file], lambda got: got[0] == VIP
                )
                for side in ("ours", "peer")
            }
            ours, theirs = in_turns(measures, self.rounds).values()
            yield Row(
                "Python: parse and read the VIPs",
                subject,
                "`kubernetes`",
                ours,
                theirs,
                harness.duration,
                Target(factor),
            )

    def go(self, sample: Sample) -> Iterator[Row]:
        if sample.value["kind"] in go_binding.KINDS:
            yield from go_binding.rows(
                self.build, sample.json, lambda got: mostly_holds(got, sample.value), self.rounds
            )

    def size(self) -> Iterator[Row]:
        sizes = []
        for binary in ("lib/libocconfig.so.1", "bench/go-types"):
            subprocess.run(
                ["strip", "-o", self.scratch / "stripped", self.build / binary], check=True
            )
            sizes.append([float((self.scratch / "stripped").stat().st_size)])
        work, subject = "size, stripped", "libocconfig"
        yield Row(work, subject, "limit", sizes[0], [1.25 * 2**20], harness.size, Target(1, True))
        yield Row(work, subject, "Go, types alone", sizes[0], sizes[1], harness.size)

    def cache(self, sample: Sample) -> str:
        runs = [report(self.program("footprint", "cache", sample.json)) for _ in range(self.rounds)]
        time = harness.duration(statistics.median(run["ns"] for run in runs))
        scaling = [run["twoThreads"] for run in runs]
        low, high = min(scaling), max(scaling)
        return (
            f"A read from the cache takes {time}, with"
            f" {max(run['allocations'] for run in runs)} allocations and"
            f" {max(run['systemCalls'] for run in runs)} system calls.\nTwo threads read"
            f" {statistics.median(scaling):.2f}× ({low:.2f}–{high:.2f}) as much as one."
        )

    def growth(self) -> str:
        """The cost of one byte or file at each scale, relative to the smallest."""
        costs: dict[str, list[float]] = {}

        def note(what: str, measure: harness.Measure, amount: int) -> None:
            costs.setdefault(what, []).append(min(measure() for _ in range(3)) / amount)

        for scale in (1, 10, 100):
            maker = inputs.Maker(scale)
            for name, value in [
                ("items of a list", maker.operators()),
                ("items in an object", maker.long_history()),
                ("keys of a map", maker.labelled()),
            ]:
                sample = self.write("scaled", value)
                amount = sample.json.stat().st_size
                for work, task, file in [
                    ("JSON to typed", "decode", sample.json),
                    ("typed to JSON", "encode", sample.json),
                    ("YAML to typed", "decode", sample.yaml),
                    ("validation", "validate", sample.json),
                ]:
                    wanted = 0 if task == "validate" else value
                    note(
                        f"{name}: {work}",
                        self_timed(self.program("speed", task, file), wanted.__eq__),
                        amount,
                    )
                held = report(self.program("footprint", "memory", sample.json))["bytes"]
                costs.setdefault(f"{name}: memory", []).append(held / amount)

            directory, count = Path(tempfile.mkdtemp(dir=self.scratch)), 100 * scale
            for index in range(count):
                (directory / f"{index}.json").write_text(json.dumps(maker.operator(f"op-{index}")))
            command = self.occonfig("validate", directory)
            note("files: `occonfig validate`", process_time(command, str(count), 1), count)
            note("files: its peak memory", harness.peak_memory(command), count)
        rows = [
            [what, *(f"{cost / each[0]:.2f}" for cost in each[1:])] for what, each in costs.items()
        ]
        return harness.table(["cost per byte or file, where 1× is 1.00", "10×", "100×"], rows)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "files", nargs="*", type=Path, help="measure these, of one object or typed list each"
    )
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--chart", type=Path, help="write the ratios against Go here, as SVG")
    args = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch:
        harness.isolate(Path(scratch))
        bench = Bench(args.build.resolve(), Path(scratch), args.rounds)
        given = {
            file.stem: report(bench.occonfig("convert", "-ojson", file)) for file in args.files
        }
        samples = [bench.write(*entry) for entry in (given or inputs.standard()).items()]

        rows = [
            row
            for measure in (bench.codecs, bench.validation, bench.memory, bench.go)
            for sample in samples
            for row in measure(sample)
        ]
        order = [(row.work, row.peer) for row in rows]
        rows.sort(key=lambda row: order.index((row.work, row.peer)))
        if not given:
            first = samples[0]
            rows += [
                *bench.live(first),
                *bench.start_up(first),
                *bench.python(first),
                *manifests.rows(bench.build, bench.scratch, bench.rounds),
                *packed.rows(bench.build / "cli/occonfig", bench.scratch, bench.rounds),
                *controllers.rows(bench.build, bench.rounds),
                *bench.size(),
                *serving.rows(bench.build, first.value, bench.rounds),
            ]
        titles = ["work", "input", "occonfig", "peer", "ratio (lowest–highest)", "target"]
        print(harness.table(titles, [row.cells() for row in rows]), flush=True)
        if not given:
            print(f"\n{bench.cache(samples[0])}\n\n{bench.growth()}")
        if args.chart:
            args.chart.write_text(chart.draw([row for row in rows if row.peer == "Go"]))


if __name__ == "__main__":
    main()
