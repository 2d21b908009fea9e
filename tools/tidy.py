"""Runs clang-tidy once on each source of a build, or on those named: tidy.py BUILD [FILE...]"""

from __future__ import annotations

import json
import os
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path


def main(build: Path, wanted: list[Path]) -> int:
    # A file that several targets compile would otherwise be analysed once for each.
    commands = {
        (build / entry["file"]).resolve(): entry
        for entry in json.loads((build / "compile_commands.json").read_text())
    }
    sources = wanted or [path for path in commands if not path.is_relative_to(build)]

    with tempfile.TemporaryDirectory() as database, ThreadPoolExecutor(os.cpu_count()) as pool:
        Path(database, "compile_commands.json").write_text(json.dumps(list(commands.values())))

        def is_clean(source: Path) -> bool:
            command = ["clang-tidy", "--quiet", "-p", database, str(source)]
            done = subprocess.run(command, capture_output=True, text=True)
            print(done.stdout, end="", flush=True)
            return done.returncode == 0

        return 0 if all(list(pool.map(is_clean, sources))) else 1


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1]).resolve(), [Path(name).resolve() for name in sys.argv[2:]]))
