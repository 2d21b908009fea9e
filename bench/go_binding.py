"""The Go binding's `Parse` beside encoding/json, both into the binding's structs."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import harness
from harness import Row, Target, in_turns, report, self_timed

PEER = "encoding/json"
KINDS = ["Infrastructure", "ClusterOperatorList", "ClusterVersion"]  # of bench/peers/binding


def without_nulls(value: Any) -> Any:
    """encoding/json keeps a null in a raw field, where the binding keeps it in `Unknown`."""
    if isinstance(value, dict):
        return {key: without_nulls(child) for key, child in value.items() if child is not None}
    return list(map(without_nulls, value)) if isinstance(value, list) else value


def rows(build: Path, file: Path, is_right: Callable[[Any], bool], rounds: int) -> Iterator[Row]:
    program = build / "bench/go-binding"
    expected = without_nulls(report([program, PEER, file])["result"])
    harness.require(is_right(expected), f"{PEER} on {file.name}")
    measures = {
        side: self_timed([program, side, file], lambda got: without_nulls(got) == expected)
        for side in ("occonfig", PEER)
    }
    ours, theirs = in_turns(measures, rounds).values()
    unit = harness.throughput(file.stat().st_size)
    yield Row("Go: parse to structs", file.stem, f"`{PEER}`", ours, theirs, unit, Target(1.5))
