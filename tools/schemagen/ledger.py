"""The ledger: every generated name, the order of members, and the ABI level that added each.

A type is a scalar, the name of a struct or an enum, or one of those after `[]` or `{}`.
"""

from __future__ import annotations

import json
from dataclasses import dataclass, field
from pathlib import Path

from . import SchemaError
from .facts import ITEMS, VALUES, KindId, Node, Schema, content_lines, join_path
from .names import UpstreamNames, constant_name, path_type_name

HEADING = """\
# Every generated name, the order of members, and the ABI level that added each.
# tools/import_release.py appends to this file. Edit only what is in no frozen level.
#
#   kind LEVEL VERSION KIND STRUCT [SINGLETON]
#   struct LEVEL NAME, then for each member: LEVEL NAME JSON-KEY TYPE
#   enum NAME, then for each constant: NAME VALUE
"""
SCALARS = {"string": "string", "boolean": "bool", "integer": "int"}
OBJECT_META, LIST_META, CONDITION = "meta_v1_object_meta", "meta_v1_list_meta", "meta_v1_condition"


@dataclass
class Member:
    level: int
    name: str
    key: str
    type: str


@dataclass
class Struct:
    level: int
    members: list[Member] = field(default_factory=list)

    def member(self, key: str) -> Member | None:
        return next((member for member in self.members if member.key == key), None)


@dataclass
class Root:
    level: int
    struct: str
    singleton: str | None = None


def split_type(text: str) -> tuple[str, str]:
    """The container, which is ITEMS, VALUES or "", and what it holds."""
    return (text[:2], text[2:]) if text.startswith((ITEMS, VALUES)) else ("", text)


@dataclass
class Ledger:
    level: int = 1
    kinds: dict[KindId, Root] = field(default_factory=dict)
    structs: dict[str, Struct] = field(default_factory=dict)
    enums: dict[str, dict[str, str]] = field(default_factory=dict)

    @classmethod
    def read(cls, path: Path) -> Ledger:
        ledger, members, constants = cls(), list[Member](), dict[str, str]()
        for number, line in content_lines(path):
            first, *rest = line.split()
            if first == "level" and len(rest) == 1:
                ledger.level = int(rest[0])
            elif first == "kind" and len(rest) in (4, 5):
                level, version, kind, struct, *singleton = rest
                root = Root(int(level), struct, singleton[0] if singleton else None)
                ledger.kinds[KindId(version, kind)] = root
            elif first == "struct" and len(rest) == 2:
                members = ledger.structs.setdefault(rest[1], Struct(int(rest[0]))).members
            elif first == "enum" and len(rest) == 1:
                constants = ledger.enums.setdefault(rest[0], {})
            elif rest and rest[0].startswith('"'):
                constants[first] = json.loads(line.split(None, 1)[1])
            elif first.isdigit() and len(rest) == 3:
                members.append(Member(int(first), rest[0], rest[1], rest[2]))
            else:
                raise SchemaError(f"{path}:{number}: malformed line")
        return ledger

    def text(self) -> str:
        lines = [HEADING, f"level {self.level}", ""]
        for (version, kind), root in sorted(self.kinds.items()):
            lines += [f"kind {root.level} {version} {kind} {root.struct} {root.singleton or ''}"]
        for name, struct in sorted(self.structs.items()):
            lines += ["", f"struct {struct.level} {name}"]
            lines += [f"  {m.level} {m.name} {m.key} {m.type}" for m in struct.members]
        for name, constants in sorted(self.enums.items()):
            lines += ["", f"enum {name}"]
            lines += [f"  {constant} {json.dumps(value)}" for constant, value in constants.items()]
        return "\n".join(line.rstrip(" ") for line in lines) + "\n"


@dataclass
class Extender:
    """Appends to a ledger whatever the schema has and it lacks."""

    ledger: Ledger
    names: UpstreamNames
    level: int  # of what is appended

    def extend(self, schema: Schema) -> None:
        for kind, node in sorted(schema.kinds.items()):
            if kind not in self.ledger.kinds:
                self.ledger.kinds[kind] = Root(self._use_level(), path_type_name(kind, ""))
            self._extend_struct(self.ledger.kinds[kind].struct, kind, "", node)

    def _use_level(self) -> int:
        self.ledger.level = self.level
        return self.level

    def _extend_struct(self, name: str, kind: KindId, path: str, node: Node) -> None:
        if name not in self.ledger.structs:
            self.ledger.structs[name] = Struct(self._use_level())
        struct = self.ledger.structs[name]
        for key, child in sorted(node.children.items()):
            child_path = join_path(path, key)
            member = struct.member(key)
            type_ = self._type_of(kind, child_path, child, member.type if member else None)
            if member:
                member.type = type_
                continue
            c_name = self.names.member(kind, child_path)
            while any(other.name == c_name for other in struct.members):
                c_name += "_"
            struct.members.append(Member(self._use_level(), c_name, key, type_))

    def _type_of(self, kind: KindId, path: str, node: Node, fixed: str | None) -> str:
        """The node's type, which has to be laid out like `fixed` if the ledger has one."""
        container = next((name for name in (ITEMS, VALUES) if name in node.children), "")
        element = node.children[container] if container else node
        shape = shape_of(element)
        if fixed == "value" or container + shape not in SUPPORTED:
            container, shape = "", "value"
        held = split_type(fixed)[1] if fixed else None
        if fixed and held and (split_type(fixed)[0], self._shape(held)) != (container, shape):
            raise SchemaError(f"{kind.kind} {path}: the ledger has {fixed}, and types never change")
        if shape == "struct":
            held = held or self._struct_name(kind, path + container, element)
            self._extend_struct(held, kind, path + container, element)
        elif shape == "string" and element.ever("enum"):
            held = self._extend_enum(held, kind, path + container, element)
        return container + (held or shape)

    def _shape(self, name: str) -> str:
        if name in self.ledger.structs:
            return "struct"
        return "string" if name in self.ledger.enums else name

    def _struct_name(self, kind: KindId, path: str, node: Node) -> str:
        if path.rpartition(".")[2] == "metadata" and not node.children:
            return OBJECT_META
        if named := self.names.type(kind, path):
            return named
        condition = self.ledger.structs.get(CONDITION)
        if condition and set(node.children) == {member.key for member in condition.members}:
            return CONDITION
        return path_type_name(kind, path)

    def _extend_enum(self, name: str | None, kind: KindId, path: str, node: Node) -> str:
        if name is None or name == "string":
            name = self.names.type(kind, path) or path_type_name(kind, path)
        constants = self.ledger.enums.setdefault(name, {})
        for value in (value for values in node.ever("enum") for value in values):
            if value is not None and value not in constants.values():
                constant = constant_name(value)
                while constant in constants:
                    constant += "_"
                constants[constant] = value
        return name


# Any other field is shown as a plain value.
SUPPORTED = {
    *("string", "bool", "int", "int_or_string", "struct"),
    *("[]string", "[]struct", "{}string", "{}int_or_string"),
}


def shape_of(node: Node) -> str:
    types = node.ever("type")
    if node.ever("intOrString") and not types:
        return "int_or_string"
    if len(types) != 1 or {ITEMS, VALUES} & set(node.children):
        return "value"
    if types == ["object"]:
        return "value" if node.ever("preserveUnknown") and not node.children else "struct"
    return SCALARS.get(types[0], "value")
