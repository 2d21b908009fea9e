"""Freezes the ABI of the newest level into abi/, or checks today's against what is there."""

from __future__ import annotations

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

from schemagen.ledger import Ledger

ROOT = Path(__file__).resolve().parent.parent
LIBRARIES = ("libocconfig", "libocconfig-kube", "libocconfig-operand", "libocconfig-serve")
INLINE_HEADERS = {"cleanup.h", "openssl.h"}
FIXED_STRUCTS = ("occonfig_bool", "occonfig_int", "occonfig_int_or_string", "occonfig_need")
NOTICE = "/* Frozen by tools/abi.py: what level {} promises. It must compile for ever. */"

# Nothing of the machine that built the library.
ABIDW = """
    abidw --no-architecture --no-comp-dir-path --no-corpus-path --no-elf-needed --no-show-locs
    --short-locs --no-parameter-names --type-id-style hash
    --drop-undefined-syms --exported-interfaces-only
"""

Declaration = dict[str, Any]


class AbiError(Exception):
    pass


def run(*command: str | Path, source: str = "") -> str:
    done = subprocess.run(command, input=source, capture_output=True, text=True)
    if done.returncode:
        raise AbiError(done.stdout + done.stderr)
    return done.stdout


def includes(root: Path) -> list[str]:
    """All but the headers that are only inline code, which a program compiles for itself."""
    headers = sorted(path.relative_to(root / "include") for path in root.glob("include/**/*.h"))
    return [f"#include <{header}>" for header in headers if header.name not in INLINE_HEADERS]


def type_of(declaration: Declaration) -> str:
    return str(declaration["type"]["qualType"]).replace("_Bool", "bool")


def children(declaration: Declaration, kind: str) -> list[Declaration]:
    return [child for child in declaration.get("inner", []) if child.get("kind") == kind]


def struct_asserts(name: str, fields: list[Declaration], by_value: set[str]) -> Iterator[str]:
    names = [field["name"] for field in fields]
    for previous, field in zip([None, *names], fields):
        place = f"NEXT({name}, {previous}" if previous else f"FIRST({name}"
        yield f"{place}, {field['name']}, {type_of(field)});"
    if name in by_value or names[0] in ("len", "key"):  # lists, maps and their entries
        members = " ".join(f"{type_of(field)} {field['name']};" for field in fields)
        yield f"SEALED({name}, {members});"


def enumerator_value(declaration: Declaration) -> str:
    if "value" in declaration:
        return str(declaration["value"])
    if "inner" not in declaration:
        raise AbiError(f"{declaration['name']} needs an explicit number")
    return enumerator_value(declaration["inner"][0])


def declaration_asserts(declarations: list[Declaration]) -> Iterator[str]:
    fields = [field for record in declarations for field in children(record, "FieldDecl")]
    by_value = {type_of(field) for field in fields}
    for declaration in declarations:
        name, kind = declaration["name"], declaration["kind"]
        if members := children(declaration, "FieldDecl"):
            yield from struct_asserts(name, members, by_value)
        elif kind == "FunctionDecl" or kind == "TypedefDecl" and "(" in type_of(declaration):
            yield f"SIGNATURE({name}, {type_of(declaration)});"
        for constant in children(declaration, "EnumConstantDecl"):
            yield f"NUMBER({constant['name']}, {enumerator_value(constant)});"


def asserts(root: Path) -> list[str]:
    """A line for each member, function and constant of today's headers."""
    clang = ["clang", "-std=c11", "-xc", "-", f"-I{root}/include"]
    source = "\n".join(includes(root))
    dump = "-Xclang -ast-dump=json -fsyntax-only"
    unit = json.loads(run(*clang, *dump.split(), source=source))
    ours = [entry for entry in unit["inner"] if entry.get("name", "").startswith("occonfig_")]
    texts = re.findall(
        r'^#define (OCCONFIG_\w+) (".*")$', run(*clang, "-E", "-dM", source=source), re.M
    )
    lines = [
        *declaration_asserts(ours),
        *(f"TEXT({name}, {text});" for name, text in sorted(texts)),
    ]
    return list(dict.fromkeys(lines))


def level_file(root: Path, level: int) -> Path:
    return root / f"abi/level-{level}.c"


def compile_level(root: Path, level: int) -> None:
    """Against today's headers, whole and as a program that targets the level sees them."""
    compiler = [os.environ.get("CC", "cc"), "-std=gnu11", "-fsyntax-only", f"-I{root}/include"]
    run(*compiler, level_file(root, level))
    if level < newest_level(root):
        run(*compiler, f"-DOCCONFIG_ABI_LEVEL={level}", level_file(root, level))


def newest_level(root: Path) -> int:
    return Ledger.read(root / "schema/ledger.txt").level


def check_headers(root: Path) -> None:
    newest = newest_level(root)
    for level in range(1, newest + 1):
        if level < newest or level == 1 or level_file(root, level).exists():
            compile_level(root, level)


def padding_asserts(added: list[str]) -> Iterator[str]:
    """One for the first member that each older options struct gains."""
    text = "\n".join(added)
    seen = set(re.findall(r"^FIRST\((\w+)", text, re.M))
    for name, member in re.findall(r"^NEXT\((\w+_options), \w+, (\w+)", text, re.M):
        if name not in seen:
            seen.add(name)
            yield f"PAST_PADDING({name}, {member});"


def freeze_headers(root: Path) -> None:
    newest, promised = newest_level(root), set()
    for level in range(1, newest):
        compile_level(root, level)
        promised |= set(level_file(root, level).read_text().splitlines())
    lines = [NOTICE.format(newest), "/* clang-format off */", *includes(root), ""]
    added = [line for line in asserts(root) if line not in promised]
    lines += ['#include "frozen.h"', "", *added, *padding_asserts(added)]
    level_file(root, newest).write_text("\n".join(lines) + "\n")
    compile_level(root, newest)


def hide_private_types(corpus: ElementTree.Element, root: Path) -> None:
    """abidw tells private from public by a header's base name, which lib/ shares with include/."""
    headers = "".join(path.read_text() for path in root.glob("include/**/*.h"))
    public = set(re.findall(r"\b(?:struct|enum) (occonfig_\w+) {", headers))
    for struct in corpus.iter("class-decl"):
        if struct.get("name") not in public:
            del struct[:]
            struct.attrib.pop("size-in-bits", None)
            struct.set("is-declaration-only", "yes")


def drop_unused_types(corpus: ElementTree.Element) -> None:
    units = list(corpus.iter("abi-instr"))
    while True:
        used: set[str | None] = {
            value
            for element in corpus.iter()
            for key, value in element.items()
            if key in ("type-id", "naming-typedef-id", "def-of-decl-id")
        }
        used.add(None)
        unused = [(unit, e) for unit in units for e in unit if e.get("id") not in used]
        if not unused:
            return
        for unit, element in unused:
            unit.remove(element)


def hide_appended_members(corpus: ElementTree.Element, baseline: ElementTree.Element) -> None:
    """Shows each struct that may grow as the baseline's level has it."""
    frozen = {struct.get("name"): struct for struct in baseline.iter("class-decl") if len(struct)}
    for struct in corpus.iter("class-decl"):
        old = frozen.get(struct.get("name"))
        if old is None or len(struct) <= len(old):
            continue
        if struct.get("name") not in FIXED_STRUCTS and old[0][0].get("name") != "len":
            del struct[len(old) :]
            struct.set("size-in-bits", old.attrib["size-in-bits"])


def describe_library(root: Path, library: Path, seen_as: Path | None = None) -> str:
    dump = run(*ABIDW.split(), "--suppr", root / "abi/private.suppr", library)
    if "<function-decl" not in dump:
        raise AbiError(f"{library} has no debug information: build it with -Ddebug=true")
    corpus = ElementTree.fromstring(dump)
    hide_private_types(corpus, root)
    if seen_as:
        hide_appended_members(corpus, ElementTree.parse(seen_as).getroot())
    drop_unused_types(corpus)
    ElementTree.indent(corpus)
    return ElementTree.tostring(corpus, "unicode") + "\n"


def check_library(root: Path, library: Path, baseline: Path) -> None:
    is_open = not level_file(root, newest_level(root)).exists()
    with tempfile.NamedTemporaryFile("w", suffix=".abi") as current:
        current.write(describe_library(root, library, baseline if is_open else None))
        current.flush()
        run("abidiff", "--no-default-suppression", "--no-added-syms", baseline, current.name)


def built_libraries(root: Path, build: Path) -> Iterator[tuple[Path, Path]]:
    """Each library of a build, with the place of its baseline."""
    for name in LIBRARIES:
        library = next(build.glob(f"lib/**/{name}.so"), None)
        if not library:
            raise AbiError(f"{build} has no {name}.so")
        yield library, root / f"abi/{name}.abi"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("action", choices=["check", "freeze"])
    parser.add_argument("build", type=Path, nargs="?", help="a build; without one, headers only")
    arguments = parser.parse_args()
    try:
        libraries = list(built_libraries(ROOT, arguments.build)) if arguments.build else []
        if arguments.action == "freeze":
            freeze_headers(ROOT)
            for library, baseline in libraries:
                baseline.write_text(describe_library(ROOT, library))
        else:
            check_headers(ROOT)
            for library, baseline in libraries:
                if baseline.exists():  # a new library has none until its level is frozen
                    check_library(ROOT, library, baseline)
    except (AbiError, OSError) as error:
        sys.exit(f"abi.py: {error}")


if __name__ == "__main__":
    main()
