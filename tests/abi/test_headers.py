"""Every public header stands alone, in C and in C++."""

import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.toolchain

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parents[1] / "include"
WARNINGS = ["-Wall", "-Wextra", "-pedantic", "-Wshadow", "-Werror"]


@pytest.mark.parametrize(
    "compiler",
    ["gcc -std=c11", "clang -std=c11", "g++ -std=c++17 -xc++", "clang++ -std=c++17 -xc++"],
)
def test_each_header_compiles_alone(compiler, tmp_path):
    sources = [HERE / "macros.c"]
    for number, header in enumerate(sorted(INCLUDE.rglob("*.h"))):
        sources.append(tmp_path / f"{number}.c")
        sources[-1].write_text(f"#include <{header.relative_to(INCLUDE)}>\n" * 2)
    command = [*compiler.split(), *WARNINGS, "-fsyntax-only", f"-I{INCLUDE}", *sources]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
