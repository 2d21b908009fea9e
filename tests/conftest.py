"""What every pytest file shares: an environment that reaches no real cluster, and the command."""

import json
import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent
sys.path[:0] = [str(ROOT / "tests/support"), str(ROOT / "tools")]

pytest_plugins = ["cluster", "reader_fixtures", "served"]


@dataclass
class Run:
    returncode: int
    stdout: str
    stderr: str

    def json(self):
        return json.loads(self.stdout)

    def json_stream(self):
        text, values = self.stdout.strip(), []
        while text:
            value, end = json.JSONDecoder().raw_decode(text)
            values.append(value)
            text = text[end:].lstrip()
        return values


@pytest.fixture(scope="session", autouse=True)
def isolated_environment(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    with pytest.MonkeyPatch.context() as patch:
        for name in list(os.environ):
            if name.startswith("KUBERNETES_SERVICE_") or name.lower().endswith("_proxy"):
                patch.delenv(name)
        # Compilers keep their caches where they were.
        patch.setenv("XDG_CACHE_HOME", os.environ.get("XDG_CACHE_HOME", f"{Path.home()}/.cache"))
        patch.setenv("HOME", str(home))
        patch.setenv("KUBECONFIG", str(home / "no-kubeconfig"))
        patch.setenv("OCCONFIG_SERVICE_ACCOUNT_DIR", str(home / "no-account"))
        yield


@pytest.fixture(scope="session")
def build_dir():
    return (ROOT / os.environ.get("OCCONFIG_BUILD", "build")).resolve()


@pytest.fixture(scope="session")
def occonfig(build_dir):
    """Runs the command and checks its exit status, unless `status` is None."""

    def run(*args, stdin=b"", env=None, status=0):
        done = subprocess.run(
            [build_dir / "cli/occonfig", *map(str, args)],
            input=stdin.encode() if isinstance(stdin, str) else stdin,
            env={**os.environ, **{name: str(value) for name, value in (env or {}).items()}},
            capture_output=True,
            timeout=120,
        )
        result = Run(done.returncode, done.stdout.decode(), done.stderr.decode(errors="replace"))
        assert status is None or result.returncode == status, result.stderr or result.stdout
        return result

    return run


@pytest.hookimpl(hookwrapper=True)
def pytest_runtest_makereport():
    """In CI a test that skips has failed."""
    report = (yield).get_result()
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"skipped in CI: {report.longrepr[-1]}"
