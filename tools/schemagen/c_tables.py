"""The tables of lib/object/kinds.h and layout.h, and of lib/schema/builtin/tables.h."""

from __future__ import annotations

from . import SchemaError
from .c_headers import kind_header
from .c_text import StringLists, file_text, literal, long_literal, packed, strings_definition
from .facts import ITEMS, VALUES, Node
from .ledger import LIST_META
from .model import Kind, Member, Model, Struct
from .variants import FEATURE_SETS, PROFILES, Variant, preferred, releases_of

DIRECTORY = "lib/schema/builtin/generated"
OBJECT_DIRECTORY = "lib/object/generated"
DATA_INCLUDE = '#include "schema/builtin/data.h"'


def shape_name(member: Member) -> str:
    return member.shape.upper() + {"": "", ITEMS: "_LIST", VALUES: "_MAP"}[member.container]


def layouts(model: Model) -> str:
    structs = list(model.structs.values())
    index = {struct: position for position, struct in enumerate(structs)}
    pool, offsets = "", {}
    for key in sorted({member.key for struct in structs for member in struct.members}):
        offsets[key] = len(pool)
        pool += key + "\0"
    if len(pool) > 0xFFFF:
        raise SchemaError("the keys no longer fit occ_field's 16-bit offset")

    fields, rows, count = [], [], 0
    for struct in structs:
        rows += [f"    {{{count}, {len(struct.members)}, sizeof(occonfig_{struct.name})}},"]
        count += len(struct.members)
        for member in sorted(struct.members, key=lambda member: member.key):
            layout = index[member.element] if isinstance(member.element, Struct) else 0
            values = [struct.name, member.name, offsets[member.key], len(member.key)]
            values += [shape_name(member), layout, member.level]
            fields += packed("    FIELD(", [str(value) for value in values], "),")

    return file_text(
        [
            *sorted(f"#include <occonfig/{kind_header(kind)}>" for kind in model.kinds),
            "",
            '#include "object/layout.h"',
            "",
            "#define FIELD(type, member, key, len, shape, layout, level) \\",
            "    {key, len, OCC_SHAPE_##shape, offsetof(occonfig_##type, member), layout, level}",
            "",
            "const char occ_keys[] =",
            *long_literal(pool, ";"),
            "",
            *["const occ_field occ_fields[] = {", *fields, "};", ""],
            *["const occ_layout occ_layouts[] = {", *rows, "};", ""],
            *packed(
                "const uint16_t occ_kind_layouts[] = {",
                [str(index[kind.struct]) for kind in model.kinds],
                "};",
            ),
            "",
            f"const uint16_t occ_list_meta_layout = {index[model.structs[LIST_META]]};",
        ]
    )


def columns_lines(name: str, columns: list[dict[str, str]]) -> list[str]:
    lines = [f"static const occonfig_column *const {name}_items[] = {{"]
    for column in columns:
        texts = [literal(column[key]) for key in ("name", "type", "jsonPath")]
        lines += packed("    &(const occonfig_column){", texts, "},")
    return [
        *lines,
        "};",
        f"static const occonfig_columns {name} = {{{len(columns)}, {name}_items}};",
    ]


def kind_row(kind: Kind, following: str, strings: StringLists) -> list[str]:
    facts = kind.root.newest()
    members = {
        "api_version": literal(kind.api_version),
        "version": literal(kind.version),
        "kind": literal(kind.kind),
        "plural": literal(kind.plural),
        "singular": literal(facts["singular"]),
        "singleton": literal(kind.singleton),
        "namespaced": str(kind.namespaced).lower(),
        "status_subresource": str("status" in facts.get("subresources", {})).lower(),
        "short_names": strings.address(facts.get("shortNames", [])),
        "columns": f"&{kind.struct.name}_columns" if "columns" in facts else "&no_columns",
        "releases": strings.address(releases_of(kind.root.when)),
        "next_version": following,
    }
    set_members = [f".{k} = {v}," for k, v in members.items() if v not in ("NULL", "false")]
    return ["    {", *(f"        {member}" for member in set_members), "    },"]


def kinds(model: Model) -> str:
    strings, rows = StringLists(), []
    columns = ["static const occonfig_columns no_columns = {0, NULL};"]
    for position, kind in enumerate(model.kinds, 1):
        has_next = [other.kind for other in model.kinds[position : position + 1]] == [kind.kind]
        rows += kind_row(kind, f"&occ_kinds[{position}]" if has_next else "NULL", strings)
        if "columns" in (facts := kind.root.newest()):
            columns += columns_lines(f"{kind.struct.name}_columns", facts["columns"])
    renames = [
        f"    {{&occ_kinds[{index}], {literal(plural)}}},"
        for index, kind in enumerate(model.kinds)
        for plural in kind.root.ever("plural")
        if plural != kind.plural
    ]
    return file_text(
        [
            *['#include "object/kinds.h"', ""],
            *strings_definition("const occonfig_strings occ_releases", model.schema.releases.names),
            *strings_definition("const occonfig_strings occ_feature_sets", FEATURE_SETS),
            *strings_definition("const occonfig_strings occ_profiles", PROFILES),
            *["", *strings.definitions(), "", *columns, ""],
            *["const occonfig_kind occ_kinds[] = {", *rows, "};"],
            "const size_t occ_kind_count = OCC_COUNT(occ_kinds);",
            *["", "const occ_rename occ_renames[] = {", *renames, "    {NULL, NULL},", "};"],
        ]
    )


def table_rows(table: Node, variant: Variant, strings: StringLists) -> tuple[str, ...]:
    rows = []
    for name, node in table.children.items():
        if variant in node.when:
            facts = node.at(variant)
            if "capabilities" in facts:
                cells = [strings.address(facts["capabilities"])]
            else:
                cells = [literal(facts["minTLSVersion"]), strings.address(facts["ciphers"])]
                cells += [strings.address(facts.get("groups", []))]
            rows += ["    {" + ", ".join([literal(name), *cells]) + "},"]
    return tuple(rows)


def tables(model: Model) -> str:
    releases, strings = model.schema.releases, StringLists()
    arrays: dict[tuple[str, ...], str] = {}
    definitions, rows = [], []
    for release in releases.names:
        cells = []
        for table, type_ in (("tlsProfiles", "tls_profile"), ("capabilitySets", "capability_set")):
            variant = preferred(releases.variants([release]))
            entries = table_rows(model.schema.tables[table], variant, strings)
            if entries not in arrays:
                name = arrays[entries] = f"{type_}s_{release.replace('.', '_')}"
                definitions += [f"static const occ_{type_} {name}[] = {{", *entries, "};", ""]
            cells += [f"{len(entries)}, {arrays[entries]}"]
        rows += [f"    {{{', '.join(cells)}}}, /* {release} */"]
    return file_text(
        [
            *['#include "schema/builtin/tables.h"', "", *strings.definitions(), "", *definitions],
            *["const occ_release_tables occ_tables[] = {", *rows, "};"],
        ]
    )


def levels(model: Model) -> str:
    lines = ["#include <occonfig/abi.h>", ""]
    lines += ["int occonfig_abi_level(void)", "{", "    return OCCONFIG_ABI_NEWEST;", "}", ""]
    lines += [f"void occonfig_abi_level_{level}(void) {{}}" for level in range(1, model.level + 1)]
    return file_text(lines)


def outputs(model: Model) -> dict[str, str]:
    files = {
        f"{OBJECT_DIRECTORY}/{emit.__name__}.c": emit(model) for emit in (layouts, kinds, levels)
    }
    return {**files, f"{DIRECTORY}/tables.c": tables(model)}
