"""The facts in schema/kubernetes/: Kubernetes' own kinds, and the types that they are made of."""

from __future__ import annotations

from dataclasses import dataclass, field
from pathlib import Path

# In the order of occ_native_scalar.
SCALARS = ["bool", "int32", "int64", "string", "bytes", "time", "microtime", "quantity"]
SCALARS += ["int-or-string", "json"]


def lines_of(path: Path) -> list[str]:
    return [line for line in path.read_text().splitlines() if line and not line.startswith("#")]


def traits_of(words: list[str]) -> dict[str, str]:
    """From words such as `namespaced` and `short=cm`."""
    return {name: value for name, _, value in (word.partition("=") for word in words)}


def traits_text(traits: dict[str, str]) -> list[str]:
    return [f"{name}={value}" if value else name for name, value in traits.items()]


@dataclass
class Kind:
    api_version: str
    kind: str
    resource: str
    traits: dict[str, str]

    @property
    def type_name(self) -> str | None:
        """Such as apps.v1.Deployment."""
        group, _, version = self.api_version.rpartition("/")
        package = "meta" if self.kind == "DeleteOptions" else group.split(".")[0] or "core"
        return None if "untyped" in self.traits else f"{package}.{version}.{self.kind}"


@dataclass
class Field:
    name: str
    number: int  # in protobuf
    type: str  # a scalar or a type's name, after "*", "[]", "{}" or "{}[]"
    traits: dict[str, str] = field(default_factory=dict)

    @property
    def base(self) -> str:
        return self.type.lstrip("*[]{}")

    def text(self) -> str:
        return " ".join([f"  {self.name}", str(self.number), self.type, *traits_text(self.traits)])


def read_kinds(directory: Path) -> list[Kind]:
    rows = (line.split() for line in lines_of(directory / "kinds.txt"))
    return [Kind(row[0], row[1], row[2], traits_of(row[3:])) for row in rows]


def read_types(directory: Path) -> dict[str, list[Field]]:
    types: dict[str, list[Field]] = {}
    fields: list[Field] = []
    for line in lines_of(directory / "types.txt"):
        words = line.split()
        if line.startswith(" "):
            fields.append(Field(words[0], int(words[1]), words[2], traits_of(words[3:])))
        else:
            fields = types[words[0]] = []
    return types
