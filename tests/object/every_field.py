"""Writes a C test that gives every field of every kind a value of its own.

Usage: every_field.py ROOT OUTPUT

The expected JSON follows the schema's own tree and the C follows the ledger, so a field that one
of them lacks, or that the view tables misplace, fails the test.
"""

import itertools
import json
import sys
from pathlib import Path

ROOT, OUTPUT = map(Path, sys.argv[1:])
sys.dont_write_bytecode = True
sys.path.insert(0, str(ROOT / "tools"))

from schemagen.c_headers import kind_header  # noqa: E402
from schemagen.c_text import literal, long_literal  # noqa: E402
from schemagen.facts import ITEMS, VALUES  # noqa: E402
from schemagen.model import Model  # noqa: E402

MODEL = Model.read(ROOT)
SERIAL = itertools.count()
# Each would change type if it were written bare in YAML.
AWKWARD = ["{}", "0{}", "{}.10", "{}e3", "{}: no", "é\n{}"]


def sample(node, name=""):
    """A value for a schema node, with every field below it."""
    if name == "metadata" and not node.children:
        node = MODEL.schema.metadata["ObjectMeta"]
    facts, number = node.newest(), next(SERIAL)
    if ITEMS in node.children:
        item = node.children[ITEMS]
        return [sample(item) for _ in range(1 if item.children else 2)]
    if VALUES in node.children:
        return {f"key-{number}-{i}": sample(node.children[VALUES]) for i in range(2)}
    if facts.get("intOrString"):
        return number if number % 2 else f"{number}Mi"
    if facts.get("preserveUnknown"):
        return {"free": [number, None]}
    if facts["type"] == "object":
        return {key: sample(child, key) for key, child in node.children.items()}
    if facts["type"] == "string":
        return AWKWARD[number % len(AWKWARD)].format(number)
    return number % 2 == 0 if facts["type"] == "boolean" else 2**53 + number


def initializer(member, value):
    """C that gives a member of a struct that value."""
    if member.container == ITEMS:
        items = ", ".join(element_initializer(member, item) for item in value)
        if member.shape == "struct":
            return f"OCCONFIG_LIST(occonfig_{member.element.name}, {items})"
        return f"OCCONFIG_STRINGS({items})"
    if member.container == VALUES:
        pairs = (f"{{{literal(k)}, {element_initializer(member, v)}}}" for k, v in value.items())
        return f"OCCONFIG_{member.shape.upper()}_MAP({', '.join(pairs)})"
    return element_initializer(member, value)


def element_initializer(member, value):
    if member.shape == "struct":
        return struct_initializer(member.element, value)
    if member.shape == "int_or_string":
        return f"{{{literal(str(value))}, {json.dumps(isinstance(value, int))}}}"
    if member.shape == "value":
        return f"test_value({literal(json.dumps(value))})"
    if member.shape == "string":
        return literal(value)
    return f"OCCONFIG_{member.shape.upper()}({json.dumps(value)})"


def struct_initializer(struct, value):
    members = [m for m in struct.members if m.key in value]
    set_members = "".join(f"\n.{m.name} = {initializer(m, value[m.key])}," for m in members)
    return f"&(occonfig_{struct.name}){{{set_members or 0}}}"


def checks(member, place, value):
    """C statements that read a member at `place` and compare it with the value."""
    if not member.container:
        yield from element_checks(member, place, value)
        return
    yield f"CHECK(len, {place}->len, {len(value)});"
    for i, item in enumerate(value):
        if member.container == ITEMS:
            yield from element_checks(member, f"{place}->items[{i}]", item)
        else:
            yield f"CHECK(string, {place}->entries[{i}].key, {literal(item)});"
            yield from element_checks(member, f"{place}->entries[{i}].value", value[item])


def element_checks(member, place, value):
    if member.shape == "struct":
        yield from struct_checks(member.element, place, value)
    elif member.shape == "int_or_string":
        yield f"CHECK(string, {place}.text, {literal(str(value))});"
        yield f"CHECK(len, {place}.is_integer, {int(isinstance(value, int))});"
    elif member.shape == "value":
        yield f"ASSERT_VALUE({place}, {literal(json.dumps(value))});"
    else:
        wanted = literal(value) if member.shape == "string" else json.dumps(value)
        yield f"CHECK({member.shape}, {place}, {wanted});"


def struct_checks(struct, place, value):
    yield f"CHECK(len, occonfig_value_len({place}->raw), {len(value)});"
    members = {member.key: member for member in struct.members}
    for key, item in value.items():
        yield from checks(members[key], f"{place}->{members[key].name}", item)


def kind_test(kind):
    name = kind.struct.name
    value = {**sample(kind.root), "apiVersion": kind.api_version, "kind": kind.kind}
    reads = "\n    ".join(struct_checks(kind.struct, "view", value))
    expected = "\n".join(long_literal(json.dumps(value), ";"))
    return f"""
static void read_{name}(const occonfig_{name} *view)
{{
    {reads}
}}

TEST(every_field_of_{name})
{{
    const char *expected = {expected}
    const occonfig_{name} *fields = {struct_initializer(kind.struct, value)};
    EVERY_FIELD({name}, fields, expected);
}}
"""


includes = [f"#include <occonfig/{kind_header(kind)}>" for kind in MODEL.kinds]
tests = [kind_test(kind) for kind in MODEL.kinds]
OUTPUT.write_text("\n".join([*includes, '#include "object/every_field.h"', *tests]))
