"""Every field of Kubernetes' own kinds reads from protobuf as Go's own types write it in JSON."""

import json
import os
import subprocess
from pathlib import Path

from peers import build_peer

SEED = os.environ.get("OCCONFIG_SEED", "1")
KINDS = Path(__file__).parents[2] / "schema/kubernetes/kinds.txt"
EACH = 12


def test_random_objects_of_every_kind(build_dir, tmp_path):
    rows = [line.split() for line in KINDS.read_text().splitlines() if line[:1] not in "#"]
    kinds = [word for row in rows if "untyped" not in row for word in row[:2]]
    command = [build_peer("bodies", tmp_path), SEED, str(EACH), *kinds]
    lines = subprocess.check_output(command, text=True).split("\n")[:-1]
    bodies, wanted = zip(*(line.split(" ", 1) for line in lines))
    assert len(bodies) == EACH * len(kinds) // 2

    driver = build_dir / "tests/native/native-driver"
    got = subprocess.check_output([driver], input="\n".join(bodies), text=True).split("\n")[:-1]
    assert len(got) == len(wanted)
    for ours, theirs in zip(got, wanted):
        assert json.loads(ours) == json.loads(theirs)
