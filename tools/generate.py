"""Writes every generated file from schema/."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path

import api_reference
import cleanup_header
import exports
import rules
from schemagen import SchemaError, c_facts, c_headers, c_native, c_tables, go_types, py_classes
from schemagen.model import Model

ROOT = Path(__file__).resolve().parent.parent
OWNED = ("include/occonfig/*/*.h", "lib/**/generated/*")


def outputs(root: Path) -> dict[str, str]:
    """The content of each file, by its path under `root`."""
    model = Model.read(root)
    facts = c_facts.outputs(model, rules.load(root))
    return {
        **c_headers.outputs(model),
        **c_tables.outputs(model),
        **c_native.outputs(root),
        **go_types.outputs(model),
        **py_classes.outputs(model),
        **facts,
    }


def update(root: Path, files: dict[str, str], check: bool) -> list[str]:
    """Returns the files that differ, and unless `check` is set, writes them."""
    stale = [
        name
        for name, content in files.items()
        if not (root / name).exists() or (root / name).read_text() != content
    ]
    for name in [] if check else stale:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(files[name])
    return stale


def run(root: Path, check: bool) -> list[str]:
    files = outputs(root)
    stale = update(root, files, check)
    for path in (path for pattern in OWNED for path in root.glob(pattern)):
        if (name := str(path.relative_to(root))) not in files:
            stale.append(name)
            if not check:
                path.unlink()
    # These are read off the headers, so they come last.
    stale += update(root, cleanup_header.outputs(root), check)
    return stale + update(root, exports.outputs(root) | api_reference.outputs(root), check)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "--check", action="store_true", help="write nothing; fail if a file is stale"
    )
    check = parser.parse_args().check
    try:
        stale = run(ROOT, check)
    except (SchemaError, OSError) as error:
        sys.exit(f"generate.py: {error}")
    if check and stale:
        sys.exit("generate.py: run tools/generate.py to update\n  " + "\n  ".join(stale))


if __name__ == "__main__":
    main()
