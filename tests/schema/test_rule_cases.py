"""Every rule of schema/rules passes and fails what fixtures/rules/cases.yaml says it does."""

import json
import re
from pathlib import Path

import pytest
import rules
import yaml
from cel import evaluate

ROOT = Path(__file__).parents[2]
RULES = rules.read(ROOT)
CASES = yaml.safe_load((ROOT / "tests/fixtures/rules/cases.yaml").read_text())
OUTCOMES = {"pass": "true", "fail": "false", "error": "error"}


def key_of(rule):
    own = f"{rule.shape} {rule.upstream}"
    return own if own in CASES else rule.shape


def cases_of(rule, verdict):
    text = rules.expand(json.dumps(CASES.get(key_of(rule), {}).get(verdict, [])), rule.arguments)
    values = json.loads(re.sub(r"<a\*(\d+)>", lambda match: "a" * int(match[1]), text))
    if "oldSelf" in rule.entry["rule"]:
        return [{"old": old, "self": new} for old, new in values]
    return [{"self": value} for value in values]


def answers(build_dir, expression, verdict):
    """Yields (rule, case, outcome, text) for each rule that has the expression."""
    asked = [rule for rule in RULES if expression in rule.entry]
    questions = [{"rule": r.entry[expression], "cases": cases_of(r, verdict)} for r in asked]
    for rule, question, answer in zip(
        asked, questions, evaluate(build_dir, questions), strict=True
    ):
        assert isinstance(answer, list), f"{rule.shape} does not compile: {answer}"
        for case, (outcome, text, _) in zip(question["cases"], answer, strict=True):
            yield rule, case, outcome, text


@pytest.mark.parametrize("verdict", ["pass", "fail"])
def test_every_rule_has_a_case(verdict):
    assert [key_of(rule) for rule in RULES if not cases_of(rule, verdict)] == []


def test_every_case_has_a_rule():
    assert set(CASES) == {key_of(rule) for rule in RULES}
    assert {verdict for cases in CASES.values() for verdict in cases} == set(OUTCOMES)


@pytest.mark.parametrize("verdict", OUTCOMES)
def test_verdicts(build_dir, verdict):
    for rule, case, outcome, text in answers(build_dir, "rule", verdict):
        assert outcome == OUTCOMES[verdict], (rule.shape, rule.upstream, case, text)


def test_each_message_expression_gives_a_line_for_a_failure(build_dir):
    for rule, case, outcome, text in answers(build_dir, "messageExpression", "fail"):
        assert outcome == "text" and re.fullmatch(r"\S.*", text), (rule.shape, case, text)


def test_messages_say_what_was_found(build_dir):
    messages = {text for *_, text in answers(build_dir, "messageExpression", "fail")}
    assert messages >= {
        "type is KMS, so kms must be set",
        "kms is set while type is Other, but belongs only with KMS",
        "has the server a more than once, and each item must have its own",
        "limit is 1k, but must be at least the request of 1Ki",
    }


@pytest.mark.parametrize(
    ("shape", "outcome"), [("kept-member", "true"), ("strictly-kept-member", "error")]
)
def test_repairing_a_member_of_the_wrong_type(build_dir, shape, outcome):
    rule = next(rule for rule in RULES if rule.shape == shape)
    member = rule.arguments["member"]
    schema = {"type": "object", "properties": {member: {"type": "string"}}}
    case = {"old": {member: 7}, "self": {member: "repaired"}}
    question = {"rule": rule.entry["rule"], "schema": schema, "cases": [case]}
    assert evaluate(build_dir, [question])[0][0][0] == outcome
