"""Writes schema/kubernetes/types.txt from Kubernetes' Go modules. See docs/schema.md."""

from __future__ import annotations

import argparse
import re
import sys
from dataclasses import dataclass
from pathlib import Path

from schemagen import SchemaError
from schemagen.native import SCALARS, Field, read_kinds

DIRECTORY = Path(__file__).resolve().parent.parent / "schema/kubernetes"
HEADING = """\
# The types of the kinds in kinds.txt, by tools/import_kubernetes.py from k8s.io/api {version}.
# A field has its name in JSON, its number in protobuf, its type and its traits."""

# Types with a JSON form of their own.
SPECIAL = {
    "meta.v1.Time": "time",
    "meta.v1.MicroTime": "microtime",
    "meta.v1.FieldsV1": "json",
    "resource.Quantity": "quantity",
    "intstr.IntOrString": "int-or-string",
    "types.UID": "string",
}


@dataclass
class Declaration:
    markers: list[tuple[str, str]]  # the +name=value comments before it
    text: str


def markers_of(comment: str) -> list[tuple[str, str]]:
    return re.findall(r"^\s*// \+(\w+)=?(.*)$", comment, re.MULTILINE)


class Package:
    """The declarations in one directory of Go."""

    def __init__(self, name: str, directory: Path) -> None:
        self.name = name
        self.source = "\n".join(path.read_text() for path in sorted(directory.glob("types*.go")))
        self.proto = (directory / "generated.proto").read_text()
        imports = re.findall(r'^(?:import|\t) ?(\w+) "k8s\.io/(\S+)"$', self.source, re.MULTILINE)
        self.imports = {
            alias: ".".join(path.split("/")[-2:]) for alias, path in imports if "/v" in path
        }
        pattern = r"((?:^//.*\n)*)^type (\w+) (struct \{\n(?s:.*?)^\}|.*)"
        self.types = {
            name: Declaration(markers_of(comment), text)
            for comment, name, text in re.findall(pattern, self.source, re.MULTILINE)
        }

    def qualify(self, name: str) -> str:
        alias, _, bare = name.rpartition(".")
        return f"{self.imports.get(alias, alias) if alias else self.name}.{bare}"

    def numbers(self, message: str) -> set[int]:
        body = re.search(rf"^message {message} \{{\n(.*?)^\}}", self.proto, re.M | re.S)
        return {int(n) for n in re.findall(r"^  [^/].* = (\d+);$", body[1] if body else "", re.M)}

    def default(self, text: str) -> str:
        """A +default as JSON. It may name a constant."""
        constant = re.fullmatch(r"ref\((\w+)\)", text)
        value = constant and re.search(rf'\b{constant[1]} +\w+ += ("[^"]*")', self.source)
        return value[1] if value else text


class Importer:
    def __init__(self, api: Path, apimachinery: Path) -> None:
        self.api = api
        self.packages = {"meta.v1": Package("meta.v1", apimachinery / "pkg/apis/meta/v1")}
        self.types: dict[str, list[Field]] = {}
        self.open: set[str] = set()

    def find(self, name: str) -> tuple[Package, Declaration]:
        home, _, bare = name.rpartition(".")
        if home not in self.packages:
            self.packages[home] = Package(home, self.api / home.replace(".", "/"))
        return self.packages[home], self.packages[home].types[bare]

    def type_of(self, package: Package, text: str) -> str:
        if text == "[]byte":
            return "bytes"
        if outer := re.match(r"\*|\[\]|map\[[\w.]+\]", text):
            prefix = "{}" if outer[0].startswith("map") else outer[0]
            return prefix + self.type_of(package, text[outer.end() :])
        if text in SCALARS:
            return text
        if (name := package.qualify(text)) in SPECIAL:
            return SPECIAL[name]
        home, declaration = self.find(name)
        if not declaration.text.startswith("struct"):
            return self.type_of(home, declaration.text.split()[0])
        self.add(name)
        return name

    def is_atomic(self, field: Field, markers: dict[str, str]) -> bool:
        if field.base not in SCALARS:
            markers = {**dict(self.find(field.base)[1].markers), **markers}
        return "atomic" in (markers.get("structType"), markers.get("mapType"))

    def field_of(self, package: Package, go_type: str, tags: str, comment: str) -> Field:
        tag = dict(re.findall(r'(\w+):"([^"]*)"', tags))
        name, *options = tag["json"].split(",")
        marks = markers_of(comment)
        markers = dict(marks)
        strategies = tag.get("patchStrategy", "").split(",")
        number = int(tag["protobuf"].split(",")[1])
        field = Field(name or "-", number, self.type_of(package, go_type))
        flags = {
            "inline": not name,
            "omitempty": "omitempty" in options,
            "omitzero": "omitzero" in options,
            "required": bool(name) and "omitempty" not in options and "optional" not in markers,
            "atomic": self.is_atomic(field, markers),
            "set": markers.get("listType") == "set",
            "merge": "merge" in strategies,
            "retain-keys": "retainKeys" in strategies,
            "replace": "replace" in strategies,
        }
        values = {
            "keys": ",".join(value for marker, value in marks if marker == "listMapKey"),
            "merge-key": tag.get("patchMergeKey", ""),
            "default": package.default(markers.get("default", "")),
        }
        field.traits = {flag: "" for flag, holds in flags.items() if holds}
        field.traits |= {trait: value for trait, value in values.items() if value}
        return field

    def add(self, name: str) -> None:
        if name in self.open:
            raise SchemaError(f"{name} holds itself, which the tables cannot say")
        if name in self.types:
            return
        self.open.add(name)
        package, declaration = self.find(name)
        pattern = r"((?:^\t//.*\n)*)^\t(?:\w+ +)?([^/\s]\S*) +`(.*)`"
        fields = [
            self.field_of(package, go_type, tags, comment)
            for comment, go_type, tags in re.findall(pattern, declaration.text, re.MULTILINE)
            if not go_type.endswith("TypeMeta")
        ]
        if {field.number for field in fields} != package.numbers(name.rpartition(".")[2]):
            raise SchemaError(f"{name}: the Go type and generated.proto number different fields")
        self.types[name] = fields
        self.open.remove(name)


def run(api: Path, apimachinery: Path) -> None:
    importer = Importer(api, apimachinery)
    for kind in read_kinds(DIRECTORY):
        if kind.type_name:
            importer.add(kind.type_name)
    lines = [HEADING.format(version=api.name.partition("@")[2])]
    for name, fields in sorted(importer.types.items()):
        lines += [name, *(field.text() for field in fields)]
    (DIRECTORY / "types.txt").write_text("\n".join(lines) + "\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("api", type=Path, help="k8s.io/api in Go's module cache")
    parser.add_argument("apimachinery", type=Path, help="k8s.io/apimachinery, likewise")
    arguments = parser.parse_args()
    try:
        run(arguments.api, arguments.apimachinery)
    except (SchemaError, OSError) as error:
        sys.exit(f"import_kubernetes.py: {error}")


if __name__ == "__main__":
    main()
