"""The language and its libraries, by the table in fixtures/cel/expressions.txt."""

import re
from pathlib import Path
from typing import NamedTuple

import pytest
import yaml
from cel import evaluate
from cluster import CRDS

FIXTURES = Path(__file__).parent.parent / "fixtures/cel"
SUBJECT = yaml.safe_load((FIXTURES / "subject.yaml").read_text())


class Row(NamedTuple):
    section: str
    rule: str
    outcome: str
    fragment: str


def read_rows():
    for line in filter(None, (FIXTURES / "expressions.txt").read_text().splitlines()):
        if line.startswith("#"):
            section = line[2:]
            continue
        rule, _, expected = line.partition(" => ")
        outcome, _, fragment = expected.partition(" ")
        yield Row(section, rule, outcome or "true", fragment)


ROWS = list(read_rows())


@pytest.fixture(scope="module")
def run(build_dir):
    def run(rule, *cases, **options):
        return evaluate(build_dir, [{"rule": rule, "cases": cases, **options}])[0]

    return run


@pytest.mark.parametrize("section", sorted({row.section for row in ROWS}))
def test_table(build_dir, section):
    rows = [row for row in ROWS if row.section == section]
    subject = {"schema": SUBJECT["schema"], "cases": [{"self": SUBJECT["self"]}]}
    answers = evaluate(build_dir, [{"rule": row.rule, **subject} for row in rows])
    for row, answer in zip(rows, answers, strict=True):
        outcome, text = ("refused", answer) if isinstance(answer, str) else answer[0][:2]
        assert outcome == row.outcome and row.fragment in text, (row.rule, outcome, text)


def test_a_transition_rule_needs_an_old_value(run):
    answers = run("self > oldSelf", {"self": 2, "old": 1}, {"self": 1, "old": 1}, {"self": 1})
    assert [answer[0] for answer in answers] == ["true", "false", "skipped"]


def test_a_shadowed_old_self_makes_no_transition_rule(run):
    assert run("[1].all(oldSelf, oldSelf == self)", {"self": 1})[0][0] == "true"


def test_an_optional_old_value(run):
    cases = {"self": 1, "old": 1}, {"self": 1}, {"self": 0}
    answers = run("self == oldSelf.orValue(0)", *cases, optionalOldSelf=True)
    assert [answer[0] for answer in answers] == ["true", "false", "true"]


def test_a_message_is_text_and_any_other_result_is_an_error(run):
    answers = run("self", {"self": "a message"}, {"self": 1})
    assert answers[0][:2] == ["text", "a message"] and answers[1][0] == "error"


def test_a_value_of_the_wrong_type_is_an_error(run):
    cases = [{"self": value} for value in ["1", 1.5, 1.0, True, [], {}]]
    answers = run("self == self", *cases, schema={"type": "integer"})
    assert {answer[0] for answer in answers} == {"error"}


@pytest.mark.parametrize(
    ("list_type", "outcomes"), [("atomic", ["false", "error"]), ("set", ["false", "false"])]
)
def test_lists_with_an_item_of_the_wrong_type(run, list_type, outcomes):
    schema = {"type": "array", "items": {"type": "string"}, "x-kubernetes-list-type": list_type}
    cases = {"self": ["a"], "old": [7]}, {"self": [7], "old": [7]}
    assert [answer[0] for answer in run("self == oldSelf", *cases, schema=schema)] == outcomes


def test_a_long_value_is_cut_short_in_an_error(run):
    assert run("int(self) == 0", {"self": "x" + "é" * 99})[0][1].endswith("x" + "é" * 39 + "...")


def test_what_the_server_has_and_the_engine_lacks_is_refused(run):
    assert "time zone" in run("timestamp(0).getHours('Europe/Oslo') == 1")
    assert "format" in run("'%e'.format([1.0]) != ''")


def test_the_server_agrees_with_the_table(cluster):
    """It runs a new CRD's rules on the defaults, and takes only the previous release's CEL."""
    rows = [row for row in ROWS if row.outcome != "refused" and "1.34" not in row.section]
    rules = [{"rule": row.rule, "message": f"row {i}."} for i, row in enumerate(rows)]
    subject = {**SUBJECT["schema"], "default": SUBJECT["self"], "x-kubernetes-validations": rules}
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"subject": subject}}}
    crd = {
        "metadata": {"name": "subjects.example.com"},
        "spec": {
            "group": "example.com",
            "scope": "Cluster",
            "names": {"kind": "Subject", "plural": "subjects"},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }
    _, reply = cluster.request("POST", f"{CRDS}?dryRun=All", crd)
    outcomes = ["true"] * len(rows)
    for cause in reply["details"]["causes"]:
        match = re.search(r"row (\d+)\.", cause["message"])
        assert match, cause
        outcomes[int(match[1])] = (
            "false" if cause["message"].endswith(f'": {match[0]}') else "error"
        )
    assert [row for row, got in zip(rows, outcomes, strict=True) if row.outcome != got] == []
