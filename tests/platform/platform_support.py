import subprocess
from pathlib import Path

SAMPLE = Path(__file__).resolve().parents[2] / "examples/cluster/infrastructure.yaml"
VIPS = ["192.0.2.5", "2001:db8::5", "192.0.2.7", "2001:db8::7"]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout
