"""Adds releases of OpenShift's CRDs to schema/, or replaces them. See docs/schema.md."""

from __future__ import annotations

import argparse
import re
import sys
from pathlib import Path

import rules
from schemagen import SchemaError
from schemagen.crds import import_release
from schemagen.facts import Schema, check_rules
from schemagen.ledger import Extender, Ledger
from schemagen.names import UpstreamNames

ROOT = Path(__file__).resolve().parent.parent


def run(root: Path, directories: list[Path], type_names: Path | None) -> None:
    schema = Schema.read(root / "schema")
    for directory in directories:
        if not re.fullmatch(r"\d+\.\d+", directory.name):
            raise SchemaError(f"{directory} is not named after a release, such as 4.18")
        import_release(schema, directory.name, directory)
    check_rules(schema, rules.load(root))

    ledger = Ledger.read(root / "schema/ledger.txt")
    frozen = (root / f"abi/level-{ledger.level}.c").exists()
    names = UpstreamNames.read(type_names) if type_names else UpstreamNames()
    Extender(ledger, names, ledger.level + frozen).extend(schema)

    for name, content in {**schema.files(), "ledger.txt": ledger.text()}.items():
        path = root / "schema" / name
        path.parent.mkdir(exist_ok=True)
        path.write_text(content)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "directories",
        nargs="+",
        type=Path,
        metavar="RELEASE",
        help="a directory, named after its release, that holds crds/ and tables.json",
    )
    parser.add_argument("--type-names", type=Path, metavar="TSV", help="Go's names of new fields")
    arguments = parser.parse_args()
    try:
        run(ROOT, arguments.directories, arguments.type_names)
    except (SchemaError, OSError) as error:
        sys.exit(f"import_release.py: {error}")


if __name__ == "__main__":
    main()
