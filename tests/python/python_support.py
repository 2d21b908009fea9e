import json
import os
import subprocess
import sys
import textwrap
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = (ROOT / os.environ.get("OCCONFIG_BUILD", "build")).resolve()
SAMPLE = ROOT / "examples/cluster"
FIXTURES = ROOT / "tests/fixtures"
API_VIPS = ["192.0.2.5", "2001:db8::5"]

OPTIONS = json.loads((BUILD / "meson-info/intro-buildoptions.json").read_text())
SANITIZED = any(o["name"] == "b_sanitize" and "address" in o["value"] for o in OPTIONS)
NEEDS_PRELOAD = SANITIZED and "libasan" not in os.environ.get("LD_PRELOAD", "")


def run_python(*args, cwd=ROOT, status=0):
    """The output of a new interpreter that has the binding, and poisons the memory it frees."""
    environment = {**os.environ, "PYTHONPATH": str(BUILD / "python"), "MALLOC_PERTURB_": "165"}
    command = [sys.executable, *map(str, args)]
    done = subprocess.run(
        command, cwd=cwd, env=environment, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == status, done.stdout + done.stderr
    return done.stdout + done.stderr


def run_script(source, *args):
    return run_python("-c", "import occonfig as oc\n" + textwrap.dedent(source), *args)
