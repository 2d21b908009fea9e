"""Runs CEL through tests/cel/driver.c."""

import json
import subprocess
import tempfile


def evaluate(build_dir, questions):
    """For each question, why its rule is refused, or each case's [outcome, text, cost]."""
    with tempfile.NamedTemporaryFile("w", suffix=".json") as file:
        json.dump(questions, file)
        file.flush()
        output = subprocess.check_output([build_dir / "tests/cel/cel-driver", file.name])
    return [json.loads(line) for line in output.splitlines()]
