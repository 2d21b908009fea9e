"""Builds the Go programs of bench/peers, for tests that compare with Kubernetes' own libraries."""

import os
import subprocess
from pathlib import Path

PEERS = Path(__file__).resolve().parents[2] / "bench/peers"

# Taken on import, before the tests replace HOME, so that Go finds its modules and its proxy.
ENVIRONMENT = dict(os.environ)


def build_peer(name, directory):
    program = Path(directory) / name
    subprocess.run(
        ["go", "build", "-o", program, f"./{name}"], cwd=PEERS, env=ENVIRONMENT, check=True
    )
    return program
