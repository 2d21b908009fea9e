"""Makes BUILD/python/occonfig, the package on the libraries of an existing meson build.

Put BUILD/python on PYTHONPATH to use it. Its files are links, so edits and rebuilds show at once;
run this again after adding a module or changing a header.
"""

from __future__ import annotations

import argparse
import contextlib
import graphlib
import io
import re
from pathlib import Path
from typing import Any

import cffi

HERE = Path(__file__).resolve().parent
HEADERS = HERE.parent.parent / "include/occonfig"
LEFT_OUT = {"cleanup.h", "json-c.h", "openssl.h"}

# What a header holds that cffi cannot read, in the order in which to remove it.
NOT_DECLARATIONS = [
    r"/\*.*?\*/",
    r"\\\n",
    r"^#ifdef __cplusplus\n.*?^#endif",
    r"^#ifndef OCCONFIG_NO_ABI_GUARD\n.*?;\n#endif",
    r"^#[^\n]*",
    r"^static inline .*?^}",
    r"OCCONFIG_(API_SINCE|PRINTF)\(.*?\)|OCCONFIG_(API|BEGIN_DECLS|END_DECLS)",
]


def declarations() -> str:
    """The library's functions and types, except the generated structs."""
    texts = {h.name: h.read_text() for h in sorted(HEADERS.glob("*.h")) if h.name not in LEFT_OUT}
    includes = {
        name: re.findall(r"^#include <occonfig/([^/]*)>$", text, re.M)
        for name, text in texts.items()
    }
    text = "".join(texts[name] for name in graphlib.TopologicalSorter(includes).static_order())
    for pattern in NOT_DECLARATIONS:
        text = re.sub(pattern, "", text, flags=re.M | re.S)
    return text


def write_ffi(path: Path) -> None:
    """The declarations in cffi's table form, which loads with no parser and needs no compiler."""
    ffi: Any = cffi.FFI()
    ffi.cdef(declarations())
    ffi.set_source("occonfig._ffi", None)
    with contextlib.redirect_stdout(io.StringIO()):
        ffi.emit_python_code(str(path))


def libraries(build: Path) -> dict[str, Path]:
    """The libraries in a build directory, by their path in the package."""
    links = build.glob("lib/**/libocconfig*.so.1")
    found = {f"_lib/{link.name}": link.resolve() for link in links if link.exists()}
    if not found:
        raise FileNotFoundError(f"{build} has no shared libocconfig: build it first")
    return found


def assemble(build: Path) -> Path:
    """Returns the directory to put on the module search path."""
    package = build / "python/occonfig"
    sources = {path.name: path for path in (HERE / "occonfig").iterdir() if path.is_file()}
    links = {package / name: target for name, target in (sources | libraries(build)).items()}
    (package / "_lib").mkdir(parents=True, exist_ok=True)
    for path in list(package.rglob("*")):
        if path.is_symlink() and path.readlink() != links.get(path):
            path.unlink()
    for path, target in links.items():
        if not path.is_symlink():
            path.symlink_to(target)
    write_ffi(package / "_ffi.py")
    return package.parent


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", metavar="BUILD", type=Path)
    print(assemble(parser.parse_args().build.resolve()))
