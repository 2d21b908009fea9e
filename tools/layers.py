"""Checks that each folder includes only what the architecture allows."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
LAYERS = [
    "base",
    "value",
    "formats",
    "codec",
    "regex",
    "cel",
    "object",
    "schema",
    "validate",
    "helper",
    "reader",
    "fake",
    "config",
    "lifecycle",
    "controller",
    "render",
    "kube",
]
PUBLIC_ONLY = ["include", "cli", "examples", "lib/operand", "bindings", "bench"]
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)', re.M)

# The one place that may know each dependency.
DEPENDENCIES = {
    "curl/": ["lib/kube"],
    "openssl/": ["lib/operand"],
    "yaml.h": ["lib/codec", "bench"],
}


def complaint(root: Path, source: Path, included: str, quoted: bool) -> str | None:
    """Why `source`, a path under `root`, may not include that file."""
    for prefix, folders in DEPENDENCIES.items():
        if included.startswith(prefix) and not any(map(source.is_relative_to, folders)):
            return f"only {' and '.join(folders)} may use it"
    if source.parts[0] == "include" and included.startswith("json-c/") and source.stem != "json-c":
        return "no dependency's type may appear in a public header"

    candidates = [root / source.parent / included] * quoted + [root / "lib" / included]
    target = next((path.resolve() for path in candidates if path.is_file()), None)
    if target is None or not target.is_relative_to(root / "lib"):
        return None
    folder = target.relative_to(root / "lib").parts[0]
    if source.is_relative_to(f"lib/{folder}"):
        return None
    if any(map(source.is_relative_to, PUBLIC_ONLY)):
        return "this folder uses public headers only"
    if folder not in LAYERS[: LAYERS.index(source.parts[1])]:
        return f"lib/{folder} comes after this folder"
    return None


def violations(root: Path) -> Iterator[str]:
    for folder in ["lib", *(name for name in PUBLIC_ONLY if not name.startswith("lib/"))]:
        for path in sorted((root / folder).rglob("*.[ch]")):
            source = path.relative_to(root)
            for bracket, included in INCLUDE.findall(path.read_text()):
                if reason := complaint(root, source, included, quoted=bracket == '"'):
                    yield f"{source}: includes {included}, but {reason}"


if __name__ == "__main__":
    sys.exit("\n".join(violations(ROOT)) or 0)
