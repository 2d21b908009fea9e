"""A release built from git, and a copy of it that runs on today's libraries and bindings."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from releases import CORRECTED, CORRECTED_IN_GO, RELEASES

ROOT = Path(__file__).resolve().parents[2]
PROGRAMS = [
    "cli/occonfig",
    "examples/*",
    "examples/operator/*",
    "tests/*/contract",
    "tests/*/follow",
]
TARGETS = [
    "occonfig:executable",
    "contract",
    "follow",
    "demo",
    "machine-controller",
    "machine-controller-test",
    "openstack-vips",
    "shop-operator",
]
# The contract suite links helpers of other tests, which call private functions of their release.
# It uses none of them, so the linker can drop them.
OPTIONS = ["-Dtests=enabled", "--buildtype=plain", "-Dc_link_args=-Wl,--gc-sections"]


def run(*command, cwd=None, stdin=None, **env):
    done = subprocess.run(
        command, cwd=cwd, input=stdin, env={**os.environ, **env}, capture_output=True
    )
    assert done.returncode == 0, (done.stdout + done.stderr).decode()[-20000:]
    return done.stdout


class Release:
    """`source` and `build` are the release as it was. Both are kept between runs."""

    def __init__(self, version, build_dir):
        self.corrected = CORRECTED.get(version, {})
        self.corrected_in_go = CORRECTED_IN_GO.get(version, [])
        self.todays_build = build_dir
        self.source = build_dir / "releases" / RELEASES[version]
        self.build = self.source / "build"
        self.command = self.build / "cli/occonfig"
        if not (self.build / "build.ninja").exists():
            self.source.mkdir(parents=True, exist_ok=True)
            archive = run("git", "archive", RELEASES[version], cwd=ROOT)
            run("tar", "-x", cwd=self.source, stdin=archive)
            run("meson", "setup", "build", *OPTIONS, cwd=self.source)
        run("meson", "compile", "-C", self.build, *TARGETS)


class Transplant:
    """The release's tests and binaries, in a tree whose libraries and bindings are today's."""

    def __init__(self, release):
        self.release = release
        self.root = release.source.with_name(f"{release.source.name}-today")
        self.build = self.root / "build"
        shutil.rmtree(self.root, ignore_errors=True)
        replaced = shutil.ignore_patterns("build", "bindings", "include", "corpus")
        shutil.copytree(release.source, self.root, ignore=replaced)
        shutil.copytree(ROOT / "include", self.root / "include")
        self._take_bindings()
        self._take_programs()

    def _take_bindings(self):
        without_tests = shutil.ignore_patterns("*_test.go", "__pycache__")
        shutil.copytree(ROOT / "bindings", self.root / "bindings", ignore=without_tests)
        for path in self.release.source.glob("bindings/go/*_test.go"):
            text = path.read_text()
            for statement, condition, _ in self.release.corrected_in_go:
                text = text.replace(statement, f"if {condition} {{ continue }}; {statement}")
            (self.root / "bindings/go" / path.name).write_text(text)

    def _take_programs(self):
        for path in (path for pattern in PROGRAMS for path in self.release.build.glob(pattern)):
            if path.is_file():
                copy = self.build / path.relative_to(self.release.build)
                copy.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy(path, copy)
        # The programs look for their libraries at $ORIGIN/../lib.
        for name in ["lib", "meson-info", "meson-uninstalled"]:
            (self.build / name).symlink_to(self.release.todays_build / name)

    def pytest(self, *patterns, keywords="test"):
        """Runs the release's test files whose names match, wherever in tests/ it keeps them."""
        files = [sorted(self.root.glob(f"tests/*/{pattern}")) for pattern in patterns]
        assert all(files), f"a pattern of {patterns} matches no file"
        selection = " and not ".join([f"({keywords})", *self.release.corrected])
        command = [sys.executable, "-m", "pytest", "-k", selection, *sum(files, [])]
        output = run(*command, cwd=self.root, OCCONFIG_BUILD="build", CI="true")
        print(output.decode().splitlines()[-1])
