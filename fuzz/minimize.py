"""Picks the few inputs that reach the most code: minimize.py FUZZER CORPUS FOUND

Files in CORPUS that are named `seed-*` or `finding-*` stay. The others are chosen anew, from
themselves and from the directory FOUND.
"""

from __future__ import annotations

import hashlib
import subprocess
import sys
import tempfile
from pathlib import Path

MAX_FILES = 36
MAX_BYTES = 40_000
FILE_COST = (
    MAX_BYTES // MAX_FILES
)  # in bytes, so that neither limit is reached long before the other


def measure(fuzzer: str, directories: list[Path]) -> dict[Path, set[str]]:
    """The edges that each input reaches, from the control file of a libFuzzer merge."""
    with tempfile.TemporaryDirectory() as scratch:
        control, merged = Path(scratch, "control"), Path(scratch, "merged")
        merged.mkdir()
        flags = ["-set_cover_merge=1", "-use_counters=0", f"-merge_control_file={control}"]
        subprocess.run([fuzzer, *flags, merged, *directories], check=True, capture_output=True)
        lines = control.read_text().splitlines()

    inputs = lines[2 : 2 + int(lines[0])]
    rows = [line.split() for line in lines if line.startswith("FT ")]
    return {Path(inputs[int(row[1])]): set(row[2:]) for row in rows}


def choose(edges: dict[Path, set[str]], reached: set[str]) -> list[bytes]:
    contents = {path: path.read_bytes() for path in edges}
    chosen: list[bytes] = []
    room = MAX_BYTES

    while len(chosen) < MAX_FILES:
        worth = {
            path: len(edges[path] - reached) / (FILE_COST + len(content))
            for path, content in contents.items()
            if len(content) <= room
        }
        if not any(worth.values()):
            break
        best = max(worth, key=worth.__getitem__)
        chosen.append(contents[best])
        reached |= edges[best]
        room -= len(contents[best])
    return chosen


def main(fuzzer: str, corpus: Path, found: Path) -> None:
    edges = measure(fuzzer, [corpus, found])
    named = {*corpus.glob("seed-*"), *corpus.glob("finding-*")}
    reached = {edge for path in named for edge in edges.get(path, ())}
    chosen = choose(edges, reached)

    for path in set(corpus.iterdir()) - named:
        path.unlink()
    for content in chosen:
        (corpus / hashlib.sha1(content).hexdigest()[:12]).write_bytes(content)
    total = len(set().union(*edges.values()))
    print(f"{corpus}: {len(named) + len(chosen)} files reach {len(reached)} of {total} edges")


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), Path(sys.argv[3]))
