"""The tables of Kubernetes' own kinds, for lib/native/. They hold offsets and no pointers, so
that they cost no relocations."""

from __future__ import annotations

from pathlib import Path

from . import SchemaError
from .c_text import file_text, literal
from .native import SCALARS, Field, Kind, lines_of, read_kinds, read_types

VALUES = ("keys", "merge-key", "default", "if")
KIND_VALUES = ("short", "categories", "select")


class Texts:
    """Terminated texts, end to end."""

    def __init__(self) -> None:
        self.offsets = {"": 0}
        self.size = 1

    def add(self, text: str) -> int:
        if text not in self.offsets:
            self.offsets[text] = self.size
            self.size += len(text.encode()) + 1
        if self.size > 0xFFFF:
            raise SchemaError("the names of Kubernetes' fields no longer fit 16-bit offsets")
        return self.offsets[text]


def constants(prefix: str, names: list[str]) -> str:
    return " | ".join(prefix + name.upper().replace("-", "_") for name in names) or "0"


def add_defaults(types: dict[str, list[Field]], directory: Path) -> None:
    fields = {f"{name}.{field.name}": field for name in types for field in types[name]}
    for line in lines_of(directory / "defaults.txt"):
        path, value, *condition = line.split()
        if path not in fields:
            raise SchemaError(f"defaults.txt: there is no field {path}")
        fields[path].traits |= {"default": value, "if": "".join(condition[1:])}


def field_row(field: Field, numbers: dict[str, int], texts: Texts) -> str:
    forms = {"*": "pointer", "[]": "list", "{}": "map"}
    flags = [flag for mark, flag in forms.items() if mark in field.type]
    flags += [trait for trait in field.traits if trait not in VALUES]
    values = [texts.add(field.traits.get(trait, "")) for trait in VALUES]
    cells = [
        texts.add(field.name),
        numbers[field.base],
        field.number,
        constants("OCC_FIELD_", flags),
    ]
    cells += values if any(values) else []
    return f"    {{{', '.join(map(str, cells))}}}, /* {field.name} */"


def kind_row(kind: Kind, numbers: dict[str, int]) -> str:
    flags = [trait for trait, value in kind.traits.items() if not value]
    flags += [f"name-{kind.traits['name']}"] if "name" in kind.traits else []
    cells = [literal(text) for text in (kind.api_version, kind.kind, kind.resource)]
    cells += [literal(kind.traits.get(trait, "")) for trait in KIND_VALUES]
    cells += [str(numbers[kind.type_name or "json"]), constants("OCC_KIND_", flags)]
    return f"    {{{', '.join(cells)}}},"


def outputs(root: Path) -> dict[str, str]:
    directory = root / "schema/kubernetes"
    kinds, types, texts = read_kinds(directory), read_types(directory), Texts()
    add_defaults(types, directory)
    numbers = {name: number for number, name in enumerate([*SCALARS, *types])}

    fields: list[str] = []
    starts, count = [], 0
    for name, members in types.items():
        starts.append(f"    {count}, /* {name} */")
        fields += [f"    /* {name} */", *(field_row(field, numbers, texts) for field in members)]
        count += len(members)
    source = [
        '#include "native/native.h"',
        "",
        "const occ_native_kind occ_native_kinds[] = {",
        *(kind_row(kind, numbers) for kind in kinds),
        "};",
        "const size_t occ_native_kind_count = OCC_COUNT(occ_native_kinds);",
        "",
        "const occ_native_field occ_native_fields[] = {",
        *fields,
        "};",
        "",
        "const uint16_t occ_native_starts[] = {",
        *starts,
        f"    {count},",
        "};",
        "",
        '#pragma GCC diagnostic ignored "-Woverlength-strings"',
        "const char occ_native_texts[] =",
        *(f'    {literal(text)[:-1]}\\0"' for text in texts.offsets),
        "    ;",
    ]
    header = [
        "#ifndef OCC_NATIVE_GENERATED_TYPES_H",
        "#define OCC_NATIVE_GENERATED_TYPES_H",
        "",
        "enum {",
        *(f"    OCC_TYPE_{name.replace('.', '_')} = {numbers[name]}," for name in types),
        "};",
        "",
        "#endif",
    ]
    return {
        "lib/native/generated/tables.c": file_text(source),
        "lib/native/generated/types.h": file_text(header),
    }
