"""The public headers: one for each kind, one for what a package's kinds share, and abi.h."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Iterator

from . import SchemaError
from .c_text import WIDTH, comment, file_text, literal, packed
from .facts import ITEMS, VALUES, join_path
from .ledger import LIST_META
from .model import Enum, Kind, Member, Model, Struct, describe, package_of, reachable
from .names import snake
from .variants import releases_of

SCALAR_TYPES = {
    "string": "const char *",
    "bool": "occonfig_bool ",
    "int": "occonfig_int ",
    "int_or_string": "occonfig_int_or_string ",
    "value": "const occonfig_value *",
    ITEMS + "string": "const occonfig_strings *",
    VALUES + "string": "const occonfig_string_map *",
    VALUES + "int_or_string": "const occonfig_int_or_string_map *",
}
ERROR = "occonfig_error **error"
META_HEADER = "kubernetes/meta_v1.h"


def kind_header(kind: Kind) -> str:
    return f"{kind.version}/{snake(kind.kind)}.h"


def member_type(member: Member) -> str:
    if isinstance(member.element, Struct):
        return f"const occonfig_{member.element.name}{'_list' if member.container else ''} *"
    return SCALAR_TYPES[member.container + member.shape]


def since(level: int, lines: list[str], outer_level: int = 1) -> list[str]:
    """Hides the lines from a program that is built for an older library."""
    if level <= outer_level:
        return lines
    return [f"#if OCCONFIG_ABI_LEVEL >= {level}", *lines, "#endif"]


def member_lines(member: Member) -> list[str]:
    phrases = describe(member)
    if isinstance(member.element, Enum):
        phrases = [f"OCCONFIG_{member.element.name.upper()}_...", *phrases]
    declaration = f"    {member_type(member)}{member.name};"
    key = "" if member.key == member.name else member.key
    note = ": ".join(filter(None, [key, ", ".join(phrases)]))
    if not note:
        return [declaration]
    if len(one_line := f"{declaration} /* {note} */") <= WIDTH:
        return [one_line]
    return [*comment(note, "    "), declaration]


def typedef(name: str, body: list[str]) -> list[str]:
    return [f"typedef struct occonfig_{name} {{", *body, f"}} occonfig_{name};"]


def items_lines(name: str) -> list[str]:
    return ["    size_t len;", f"    const occonfig_{name} *const *items;"]


def enum_lines(enum: Enum) -> list[str]:
    lines = []
    for name, value in enum.constants.items():
        head = f"#define OCCONFIG_{enum.name.upper()}_{name}"
        fits = len(f"{head} {literal(value)}") <= WIDTH
        lines += [f"{head} {literal(value)}"] if fits else [f"{head} \\", f"    {literal(value)}"]
    return lines


def wrapper(name: str, parameters: list[str], callee: str, arguments: list[str]) -> list[str]:
    return [
        "static inline occonfig_code",
        *packed(f"occonfig_{name}(", [*parameters, ERROR], ")"),
        "{",
        *packed(f"    return occonfig_typed_{callee}(", [*arguments, "error"], ");"),
        "}",
        "",
    ]


def view_wrappers(name: str, identity: list[str], writable: bool) -> list[str]:
    """The calls that make or release a view without a reader."""
    result, fields = f"const occonfig_{name} **view", f"const occonfig_{name} *fields"
    options = "const occonfig_parse_options *options"
    calls = {
        "as": ["const occonfig_object *object"],
        "parse": ["const char *text", "size_t len", options],
        "load": ["const char *path", options],
    }
    if writable:
        calls |= {"build": [fields], "merge": [f"const occonfig_{name} *base", fields]}
    lines = []
    for verb, parameters in calls.items():
        passed = [re.split(r"[ *]", parameter)[-1] for parameter in parameters]
        passed = ["base ? base->object : NULL" if word == "base" else word for word in passed]
        arguments = ["view", *passed, *identity, "OCCONFIG_ABI_LEVEL"]
        lines += wrapper(f"{verb}_{name}", [result, *parameters], verb, arguments)
    return [
        *lines,
        "static inline void",
        *packed(f"occonfig_unref_{name}(", [f"const occonfig_{name} *view"], ")"),
        "{",
        "    occonfig_object_unref(view ? view->object : NULL);",
        "}",
        "",
    ]


def reader_wrappers(kind: Kind) -> list[str]:
    name, api_version, plural = kind.struct.name, literal(kind.api_version), literal(kind.plural)
    reader = "occonfig_reader *reader"
    address = ["const char *namespace_"] * kind.namespaced
    address += ["const char *name"] * (not kind.singleton)
    where = ["namespace_" if kind.namespaced else "NULL"]
    where += [literal(kind.singleton) if kind.singleton else "name"]
    return [
        *wrapper(
            f"get_{name}",
            [f"const occonfig_{name} **view", reader, *address],
            "get",
            ["view", "reader", plural, *where, api_version, literal(kind.kind)],
        ),
        *wrapper(
            f"list_{name}",
            [
                f"const occonfig_{name}_list **view",
                reader,
                "const occonfig_request_options *options",
            ],
            "list",
            ["view", "reader", plural, "options", api_version, literal(kind.kind + "List")],
        ),
    ]


def kind_lines(kind: Kind) -> list[str]:
    """What follows the kind's own struct: its list, and the calls."""
    name, api_version = kind.struct.name, literal(kind.api_version)
    head = [
        "    const occonfig_value *raw;",
        "    const occonfig_object *object;",
        "    const char *api_version;",
        "    const char *kind;",
        f"    const occonfig_{LIST_META} *metadata;",
    ]
    return [
        *comment(f"{kind.kind}List, or a List of nothing else."),
        *typedef(f"{name}_list", [*head, *items_lines(name)]),
        "",
        "/* <occonfig/typed.h> says what these calls do, who owns what and how they fail. */",
        "",
        *reader_wrappers(kind),
        *view_wrappers(name, [api_version, literal(kind.kind)], writable=True),
        *view_wrappers(f"{name}_list", [api_version, literal(kind.kind + "List")], writable=False),
    ][:-1]


def kind_summary(kind: Kind) -> str:
    first, *later = releases_of(kind.root.when)
    span = f"releases {first} to {later[-1]}" if later else f"release {first}"
    scope = "namespaced" if kind.namespaced else "cluster-scoped"
    name = f' The only object is named "{kind.singleton}".' if kind.singleton else ""
    return f"{kind.kind} of {kind.api_version}: {scope}, in {span}.{name}"


def paths_below(struct: Struct, path: str) -> Iterator[tuple[Struct, str]]:
    yield struct, path
    for member in struct.members:
        if isinstance(member.element, Struct):
            yield from paths_below(member.element, join_path(path, member.key) + member.container)


class Headers:
    def __init__(self, model: Model) -> None:
        self.kinds = {kind.struct: kind for kind in model.kinds}
        self.listed = model.listed()
        self.paths: dict[Struct, list[str]] = defaultdict(list)
        users: dict[Struct | Enum, set[Kind]] = {model.structs[LIST_META]: set()}
        for kind in model.kinds:
            for type_ in reachable(kind.struct):
                users.setdefault(type_, set()).add(kind)
            for struct, path in paths_below(kind.struct, kind.kind):
                self.paths[struct].append(path)
        self.homes = {type_: home_of(type_, kinds) for type_, kinds in users.items()}

    def files(self) -> dict[str, str]:
        texts = {path: self._header(path) for path in sorted(set(self.homes.values()))}
        defined = re.findall(r"^(?:} |#define )(\w+)", "".join(texts.values()), re.M)
        if repeated := [name for name in set(defined) if defined.count(name) > 1]:
            raise SchemaError(f"{min(repeated)} would be defined twice: rename one in the ledger")
        return texts

    def _header(self, path: str) -> str:
        types = [type_ for type_, home in self.homes.items() if home == path]
        structs = [type_ for type_ in types if isinstance(type_, Struct)]
        kind = next((self.kinds[struct] for struct in structs if struct in self.kinds), None)
        held = [member.element for struct in structs for member in struct.members]
        includes = {self.homes[type_] for type_ in held if not isinstance(type_, str)} - {path}
        includes |= {"typed.h", META_HEADER} if kind else {"typed.h"}

        guard = "OCCONFIG_" + re.sub(r"\W", "_", path).upper()
        lines = comment(kind_summary(kind) if kind else shared_summary(package_of(types[0])))
        lines += [f"#ifndef {guard}", f"#define {guard}", ""]
        lines += [*(f"#include <occonfig/{include}>" for include in sorted(includes)), ""]
        for enum in (type_ for type_ in types if isinstance(type_, Enum)):
            lines += [*enum_lines(enum), ""]
        for struct in structs:
            lines += [*since(struct.level, self._struct_lines(struct)), ""]
        return file_text([*lines, "#endif"])

    def _struct_lines(self, struct: Struct) -> list[str]:
        body = ["    const occonfig_value *raw;"]
        if struct in self.kinds:
            body += ["    const occonfig_object *object; /* the owner; NULL in your own struct */"]
        for member in struct.members:
            body += since(member.level, member_lines(member), struct.level)
        lines = typedef(struct.name, body)
        if struct in self.kinds:
            return [*lines, "", *kind_lines(self.kinds[struct])]
        if struct in self.listed:
            lines += ["", *typedef(f"{struct.name}_list", items_lines(struct.name))]
        first, *others = self.paths[struct] or ["The metadata of a list."]
        places = f"{len(others)} other places" if len(others) > 1 else "".join(others)
        return [*comment(f"{first} and {places}" if others else first), *lines]


def home_of(type_: Struct | Enum, users: set[Kind]) -> str:
    package = package_of(type_)
    if not package.startswith("v"):
        return f"kubernetes/{package}.h"
    if len(users) == 1 and (kind := next(iter(users))).version == package:
        return kind_header(kind)
    return f"{package}/common.h"


def shared_summary(package: str) -> str:
    if package.startswith("v"):
        return f"Types that several kinds of {package} share."
    return f"The types of Kubernetes' {package.replace('_', '/')} that the kinds hold."


ABI_HEADER = """\
/* The ABI level that a program is built for, and the guard that keeps it off older libraries.
 *
 * A release that appends to a struct raises the level. A program runs on every library of its
 * level or above; on one below, it fails to load. To target an older library, define
 * OCCONFIG_ABI_LEVEL lower. A program that finds the library with dlopen() and does not link it
 * defines OCCONFIG_NO_ABI_GUARD, and learns of an older library through OCCONFIG_EABI.
 */
#ifndef OCCONFIG_ABI_H
#define OCCONFIG_ABI_H

#define OCCONFIG_ABI_NEWEST {newest}

#ifndef OCCONFIG_ABI_LEVEL
#define OCCONFIG_ABI_LEVEL OCCONFIG_ABI_NEWEST
#elif OCCONFIG_ABI_LEVEL < 1 || OCCONFIG_ABI_LEVEL > OCCONFIG_ABI_NEWEST
#error "these headers do not have that OCCONFIG_ABI_LEVEL"
#endif

#define OCCONFIG_API __attribute__((visibility("default")))
#define OCCONFIG_API_SINCE(level) OCCONFIG_API

#define OCCONFIG_PASTE_(a, b) a##b
#define OCCONFIG_JOIN_(a, b) OCCONFIG_PASTE_(a, b)

#ifdef __cplusplus
extern "C" {{
#endif

/* The newest level of the library that is running. */
OCCONFIG_API int occonfig_abi_level(void);

/* These do nothing: a library has one for each of its levels. */
{symbols}

#ifndef OCCONFIG_NO_ABI_GUARD
/* An address in data is resolved at load, even where calls are bound lazily. */
#if defined(__has_attribute)
#if __has_attribute(retain)
__attribute__((retain))
#endif
#endif
__attribute__((used)) static void (*const occonfig_abi_guard_)(void) =
    OCCONFIG_JOIN_(occonfig_abi_level_, OCCONFIG_ABI_LEVEL);
#endif

#ifdef __cplusplus
}}
#endif

#endif
"""


def outputs(model: Model) -> dict[str, str]:
    symbols = "\n".join(
        f"OCCONFIG_API_SINCE({level}) void occonfig_abi_level_{level}(void);"
        for level in range(1, model.level + 1)
    )
    abi = file_text([ABI_HEADER.format(newest=model.level, symbols=symbols)])
    files = {**Headers(model).files(), "abi.h": abi}
    return {f"include/occonfig/{path}": text for path, text in files.items()}
