"""Makes a wheel manylinux: adds the libraries that it needs, with their licences.

Run by the Python of the conda environment that those libraries are from.
"""

from __future__ import annotations

import argparse
import json
import re
import shutil
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

PREFIX = Path(sys.prefix)
PLATFORM = "manylinux_2_34_x86_64"


def run(module: str, *arguments: str | Path) -> None:
    subprocess.run([sys.executable, "-m", module, *arguments], check=True)


def bundled_packages(wheel: Path) -> list[dict[str, Any]]:
    """conda's record of each package that auditwheel took a library from."""
    records = [json.loads(path.read_text()) for path in PREFIX.glob("conda-meta/*.json")]
    owners = {file: record for record in records for file in record["files"]}
    found = {}
    with zipfile.ZipFile(wheel) as archive:
        for name in archive.namelist():
            if match := re.fullmatch(r"occonfig\.libs/(.+?)-[0-9a-f]{8}(\..+)", name):
                owner = owners.get(f"lib/{match[1]}{match[2]}")
                if not owner:
                    sys.exit(f"{name} is not from {PREFIX}, so its licence is unknown")
                found[owner["name"]] = owner
    return [found[name] for name in sorted(found)]


def add_licences(packages: list[dict[str, Any]], directory: Path) -> None:
    lines = ["The libraries in occonfig.libs are from these packages of conda-forge.", ""]
    for package in packages:
        texts = Path(package["link"]["source"]) / "info/licenses"
        if not texts.is_dir():
            sys.exit(f"{texts} is missing, so {package['name']} cannot be bundled")
        shutil.copytree(texts, directory / package["name"])
        lines.append(f"{package['name']} {package['version']}: {package['license']}")
    (directory / "BUNDLED.txt").write_text("\n".join(lines) + "\n")


def repair(wheel: Path, destination: Path, scratch: Path) -> None:
    run("auditwheel", "repair", "--plat", PLATFORM, "--only-plat", "-z", "0", "-w", scratch, wheel)
    (repaired,) = scratch.glob("*.whl")
    run("wheel", "unpack", "--dest", scratch, repaired)
    (metadata,) = scratch.glob("*/*.dist-info")
    add_licences(bundled_packages(repaired), metadata / "licenses")
    destination.mkdir(parents=True, exist_ok=True)
    run("wheel", "pack", "--dest-dir", destination, metadata.parent)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("wheel", type=Path)
    parser.add_argument("destination", type=Path)
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        repair(given.wheel, given.destination, Path(temporary))
