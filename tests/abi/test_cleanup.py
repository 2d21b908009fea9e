"""<occonfig/cleanup.h> has every type that a program can own, and releases it."""

import re
import subprocess
from pathlib import Path

import pytest

pytestmark = pytest.mark.toolchain

ROOT = Path(__file__).resolve().parents[2]
HEADERS = sorted(ROOT.glob("include/occonfig/**/*.h"))


def compiles(body, compiler, tmp_path):
    includes = [f"#include <{header.relative_to(ROOT / 'include')}>" for header in HEADERS]
    source = tmp_path / "use.c"
    source.write_text("\n".join([*includes, "void use(void);", "void use(void) {", *body, "}", ""]))
    flags = ["-Wall", "-Wextra", "-Wno-unused-variable", "-Werror", f"-I{ROOT}/include"]
    command = [*compiler.split(), *flags, "-fsyntax-only", source]
    done = subprocess.run(command, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr


@pytest.mark.parametrize("compiler", ["gcc -std=c11", "clang++ -std=c++17 -xc++"])
def test_every_owned_type_has_a_cleanup(compiler, tmp_path):
    """By the exports, and by what calls hand out, neither of which the generator goes by."""
    exports = " ".join(path.read_text() for path in ROOT.glob("lib/**/*.map"))
    text = re.sub(r"/\*.*?\*/", "", " ".join(path.read_text() for path in HEADERS), flags=re.S)
    released = set(re.findall(r"occonfig_(\w+)_(?:free|close|unref);", exports))
    handed_out = set(re.findall(r"OCCONFIG_API[^;]*?\(\s*(?:const )?occonfig_(\w+) \*\*", text))
    views = set(re.findall(r"occonfig_unref_(\w+)\(const", text))
    assert {"object", "loop", "text", "operand_plan"} <= released
    assert {"vips", "reader"} <= handed_out and "v1_proxy_list" in views

    body = [f"{{ OCCONFIG_AUTO({name}) it = NULL; }}" for name in released | handed_out]
    for name in views:
        body.append(f"{{ OCCONFIG_AUTO_VIEW({name}) it = NULL; }}")
        same = f"offsetof(occonfig_{name}, object) == offsetof(occonfig_v1_proxy, object)"
        body.append(f"{{ char in_its_place[{same} ? 1 : -1]; }}")
    compiles(body, compiler, tmp_path)
