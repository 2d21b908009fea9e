"""Checks that each folder includes only what the architecture allows."""

from __future__ import annotations

import re
import sys
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CHECKED = ["lib", "include", "cli", "examples", "bindings", "bench"]
INCLUDE = re.compile(r'^\s*#\s*include\s*([<"])([^>"]+)', re.M)

# The one place that may know each dependency.
DEPENDENCIES = {
    "curl/": ["lib/kube"],
    "gnutls/": ["lib/serve"],
    "microhttpd.h": ["lib/serve"],
    "openssl/": ["include/occonfig/openssl.h", "lib/operand"],
    "yaml.h": ["lib/codec", "bench"],
}


def layers(root: Path) -> list[Path]:
    """The folders of lib/, in the order in which the build lists them."""
    names = re.findall(r"subdir\('(.*)'\)", (root / "lib/meson.build").read_text())
    return [Path("lib", name) for name in names]


def layer_of(path: Path, order: list[Path]) -> Path | None:
    """A sub-folder that the build does not list is part of its parent."""
    return next((folder for folder in path.parents if folder in order), None)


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
    if source.parts[0] != "lib":
        return "this folder uses public headers only"

    order = layers(root)
    ours, theirs = layer_of(source, order), layer_of(target.relative_to(root), order)
    if ours is None or theirs is None:
        return "one of the two is in no folder that lib/meson.build lists"
    return f"{theirs} comes after {ours}" if order.index(theirs) > order.index(ours) else None


def violations(root: Path) -> Iterator[str]:
    for folder in CHECKED:
        for path in sorted((root / folder).rglob("*.[ch]")):
            source = path.relative_to(root)
            for bracket, included in INCLUDE.findall(path.read_text()):
                if reason := complaint(root, source, included, quoted=bracket == '"'):
                    yield f"{source}: includes {included}, but {reason}"


if __name__ == "__main__":
    sys.exit("\n".join(violations(ROOT)) or 0)
