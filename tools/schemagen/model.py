"""The ledger and the schema together, as types for an emitter of any language to walk."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from . import GROUP, SchemaError
from .facts import ITEMS, Node, Schema, content_lines
from .ledger import LIST_META, OBJECT_META, Ledger, split_type
from .names import constant_name
from .variants import Variants, releases_of


@dataclass(eq=False)
class Enum:
    name: str
    constants: dict[str, str]  # values by name
    is_open: bool = False  # no CRD enumerates it, so its members are plain strings


@dataclass(eq=False)
class Struct:
    name: str
    level: int
    members: list[Member] = field(default_factory=list)


@dataclass(eq=False)
class Member:
    name: str
    key: str
    level: int
    container: str  # ITEMS, VALUES or ""
    element: Struct | Enum | str  # a str is string, bool, int, int_or_string or value
    uses: list[tuple[Node, Node]] = field(default_factory=list)  # its node and that one's parent

    @property
    def shape(self) -> str:
        if isinstance(self.element, str):
            return self.element
        return "struct" if isinstance(self.element, Struct) else "string"


@dataclass(eq=False)
class Kind:
    version: str
    kind: str
    level: int
    singleton: str | None
    struct: Struct
    root: Node

    @property
    def api_version(self) -> str:
        return f"{GROUP}/{self.version}"

    @property
    def namespaced(self) -> bool:
        return bool(self.root.newest()["scope"] == "Namespaced")

    @property
    def plural(self) -> str:
        return str(self.root.newest()["plural"])


def stability(version: str) -> tuple[int, int, int]:
    """Sorts versions as Kubernetes prefers them: v2, v1, v1beta1, v1alpha2, v1alpha1."""
    major, stage, minor = re.findall(r"v(\d+)(alpha|beta|)(\d*)", version)[0]
    return ["", "beta", "alpha"].index(stage), -int(major), -int(minor or 0)


def package_of(type_: Struct | Enum) -> str:
    """The start of its name, such as v1alpha1 or core_v1."""
    return str(re.findall(r"^(?:[a-z]+_)?v\d[a-z\d]*", type_.name)[0])


def reachable(struct: Struct) -> Iterator[Struct | Enum]:
    """The struct after all that it holds, with repeats."""
    for member in struct.members:
        if isinstance(member.element, Struct):
            yield from reachable(member.element)
        elif isinstance(member.element, Enum):
            yield member.element
    yield struct


class Model:
    def __init__(self, schema: Schema, ledger: Ledger) -> None:
        self.schema = schema
        self.level = ledger.level
        self.enums = {name: Enum(name, constants) for name, constants in ledger.enums.items()}
        self.structs = {name: Struct(name, entry.level) for name, entry in ledger.structs.items()}
        for name, entry in ledger.structs.items():
            for member in entry.members:
                container, held = split_type(member.type)
                element = self.structs.get(held) or self.enums.get(held) or held
                self.structs[name].members.append(
                    Member(member.name, member.key, member.level, container, element)
                )

        if differing := set(schema.kinds) ^ set(ledger.kinds):
            raise SchemaError(f"the ledger and the schema differ on {' '.join(min(differing))}")
        self.kinds = [
            Kind(*id_, root.level, root.singleton, self.structs[root.struct], schema.kinds[id_])
            for id_, root in ledger.kinds.items()
        ]
        self.kinds.sort(key=lambda kind: (kind.kind, stability(kind.version)))
        for kind in self.kinds:
            attach(kind.struct, kind.root)
        attach(self.structs[OBJECT_META], schema.metadata["ObjectMeta"])
        attach(self.structs[LIST_META], schema.metadata["ListMeta"])

    @classmethod
    def read(cls, root: Path) -> Model:
        model = cls(Schema.read(root / "schema"), Ledger.read(root / "schema/ledger.txt"))
        lines = [line.split() for _, line in content_lines(root / "schema/constants.txt")]
        for (name, place), values in zip(lines[::2], lines[1::2]):
            model.add_open_enum(name, place, values)
        return model

    def add_open_enum(self, name: str, place: str, values: list[str]) -> None:
        """If a CRD comes to enumerate the type, it keeps these constants and its plain strings."""
        struct, key = place.split(".")
        constants = {constant_name(value): value for value in values}
        enum = self.enums.setdefault(name, Enum(name, {}))
        enum.constants, enum.is_open = {**enum.constants, **constants}, True
        next(member for member in self.structs[struct].members if member.key == key).element = enum

    def listed(self) -> set[Struct]:
        """The structs that some field is a list of."""
        members = (member for struct in self.structs.values() for member in struct.members)
        return {
            m.element for m in members if m.container == ITEMS and isinstance(m.element, Struct)
        }


def attach(struct: Struct, node: Node) -> None:
    """Gives each member the schema nodes that it stands for."""
    members = {member.key: member for member in struct.members}
    for key, child in node.children.items():
        if key not in members:
            raise SchemaError(f"the ledger's {struct.name} lacks {key}: import the release again")
        member = members[key]
        member.uses.append((child, node))
        if isinstance(member.element, Struct):
            attach(member.element, child.children[member.container] if member.container else child)


def describe(member: Member) -> list[str]:
    """Short phrases for the facts that hold wherever the member is used."""
    phrases = [
        [*fact_phrases(node.newest()), *availability_phrases(node.when, parent.when)]
        for node, parent in member.uses
    ]
    if not phrases:
        return ["in no release that is built in"]
    return [phrase for phrase in phrases[0] if all(phrase in others for others in phrases)]


def fact_phrases(facts: dict[str, Any]) -> Iterator[str]:
    if facts.get("required"):
        yield "required"
    if facts.get("format") not in (None, "int64"):
        yield facts["format"]
    bounds = [("minimum", "maximum", ""), ("minLength", "maxLength", " character")]
    bounds += [("minItems", "maxItems", " item"), ("minProperties", "maxProperties", " member")]
    for low_keyword, high_keyword, unit in bounds:
        low, high = facts.get(low_keyword), facts.get(high_keyword)
        unit += "s" if unit and (low if high is None else high) != 1 else ""
        if low is not None and high is not None:
            yield f"{low}{unit}" if low == high else f"{low} to {high}{unit}"
        elif low is not None or high is not None:
            yield f"at least {low}{unit}" if high is None else f"at most {high}{unit}"
    if isinstance(default := facts.get("default"), (str, int)):
        yield f'default "{default}"' if isinstance(default, str) else f"default {default}".lower()


def availability_phrases(when: Variants, parent: Variants) -> Iterator[str]:
    """Where a field is, as far as that differs from where its parent is."""
    held, outer = releases_of(when), releases_of(parent)
    if held[0] != outer[0]:
        yield f"since {held[0]}"
    if held[-1] != outer[-1]:
        yield f"until {held[-1]}"
    default = releases_of(variant for variant in when if variant.feature_set == "Default")
    outer_default = [v for v in parent if v.feature_set == "Default" and v.release in held]
    if default != releases_of(outer_default):
        yield f"feature-gated before {default[0]}" if default else "feature-gated"
