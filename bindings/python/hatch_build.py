"""Adds cffi's declarations and the C libraries to a wheel.

OCCONFIG_SYSTEM_LIBRARIES=1 leaves the libraries out; OCCONFIG_MESON_ARGS goes to `meson setup`.
"""

from __future__ import annotations

import os
import runpy
import shlex
import shutil
import subprocess
import sysconfig
import tempfile
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

MESON_OPTIONS = ["-Dbuildtype=release", "-Ddefault_library=shared", "-Dcli=false"]
MESON_OPTIONS += ["-Dtests=disabled", "-Dstrip=true", "--prefix=/", "--libdir=lib"]


def is_bundling() -> bool:
    return os.environ.get("OCCONFIG_SYSTEM_LIBRARIES", "") in ("", "0")


def build_libraries(source: str, scratch: Path) -> Path:
    """Returns the prefix that they are installed under."""
    build, prefix = str(scratch / "build"), scratch / "prefix"
    options = MESON_OPTIONS + shlex.split(os.environ.get("OCCONFIG_MESON_ARGS", ""))
    subprocess.run(["meson", "setup", build, source, *options], check=True)
    subprocess.run(["meson", "install", "-C", build, "--quiet", f"--destdir={prefix}"], check=True)
    return prefix


class Hook(BuildHookInterface):  # type: ignore[type-arg]
    def dependencies(self) -> list[str]:
        return [tool for tool in ("meson", "ninja") if is_bundling() and not shutil.which(tool)]

    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        if version == "editable":
            raise RuntimeError("to work on the binding in place, use bindings/python/assemble.py")
        assemble = runpy.run_path(f"{self.root}/bindings/python/assemble.py")
        self._scratch = tempfile.TemporaryDirectory()
        scratch = Path(self._scratch.name)

        files = {"_ffi.py": scratch / "_ffi.py"}
        assemble["write_ffi"](files["_ffi.py"])
        if is_bundling():
            files |= assemble["libraries"](build_libraries(self.root, scratch))
            # Nothing is compiled against Python, so one wheel serves all of its versions.
            platform = sysconfig.get_platform().replace("-", "_").replace(".", "_")
            build_data.update(pure_python=False, tag=f"py3-none-{platform}")
        for name, path in files.items():
            build_data["force_include"][str(path)] = f"occonfig/{name}"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
