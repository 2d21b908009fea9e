"""The type checker: on OIDC expressions by a table, and on random rules beside a real server."""

import os
import random
import re

import pytest
import random_cel
from cel import evaluate
from cluster import CRDS

# True and False say whether the result is a boolean. Text is a piece of the refusal.
CLAIMS = {
    "claims.email": False,
    "!!claims.verified": False,
    "claims.verified == true": True,
    "claims.name.startsWith('a')": True,
    "claims.a + 1": False,
    "claims.?email.orValue('')": False,
    "dyn(claims.groups).exists(g, g == 'a')": True,
    "claims.exists(k, k == 'a')": True,
    "claims.when.getHours('Europe/Oslo') < 9": True,
    "'%d %s'.format([1, dyn(claims.a)])": False,
    "[,]": False,
    "claims.groups.map(g, g)": "put dyn() around it",
    "user.username": "unknown name",
    "claims[1]": "'[]' does not take map(string, any), int",
    "claims.a.lower()": "unknown function 'lower'",
    "['a', claims.b]": "mixes string and any",
    "claims.a.matches('(')": "regular expression",
    "duration('1d')": "cannot convert",
    "'%s'.format([claims.a])": "%s does not format any",
    "'%s'.format(['a', 'b'])": "more arguments",
    "claims.a[null]": "an index must be",
    "claims.in": "unexpected",
    "-!true": "unexpected",
    "dyn(claims.a).all(x, x, true)": "unexpected",
    "claims.a\0": "unexpected",
}
USER = {
    "!user.username.startsWith('system:')": True,
    "user.groups.all(g, g in user.extra['allowed'])": True,
    "user.groups + []": False,
    "user.name": "unknown field 'name'",
    "user.uid > 1": "'>' does not take string, int",
    "user.username.a": "string has no field",
    "user.uid ? 1 : 2": "does not take",
}


@pytest.mark.parametrize(("subject", "table"), [("claims", CLAIMS), ("user", USER)])
def test_table(build_dir, subject, table):
    questions = [{"rule": rule, "check": subject} for rule in table]
    for (rule, wanted), got in zip(table.items(), evaluate(build_dir, questions)):
        assert wanted in str(got) if isinstance(wanted, str) else got is wanted, (rule, got)


def test_types_that_double_at_each_step_end_at_a_limit(build_dir):
    rule = "[1]" + ".map(a, {a: a})" * 60
    assert "size limit" in evaluate(build_dir, [{"rule": rule, "check": "user"}])[0]


STRING = {"type": "string", "maxLength": 8}
SCHEMA = {
    "type": "object",
    "properties": {
        "name": STRING,
        "count": {"type": "integer"},
        "ratio": {"type": "number"},
        "since": {"type": "string", "format": "date-time"},
        "names": {"type": "array", "maxItems": 2, "items": STRING},
        "labels": {"type": "object", "maxProperties": 2, "additionalProperties": STRING},
        "port": {"x-kubernetes-int-or-string": True},
    },
}
FIELDS = {
    "s": ["self.name"],
    "i": ["self.count"],
    "f": ["self.ratio"],
    "t": ["self.since"],
    "L": ["self.names", "oldSelf.names"],
    "M": ["self.labels"],
    "o": ["self.?name"],
    "d": ["self.port", "self.port", "self.port", "self"],
}


def test_the_server_compiles_the_same_rules(build_dir, cluster):
    rng = random.Random(int(os.environ.get("OCCONFIG_SEED", 1)))
    rules = [random_cel.expression(rng, FIELDS, depth=2) for _ in range(500)]
    # cel-go panics on a dynamic value after the ? of a list or a map.
    rules = [rule for rule in rules if not re.search(r"(, |\{)\?", rule)]
    spec = {**SCHEMA, "x-kubernetes-validations": [{"rule": rule} for rule in rules]}
    schema = {"openAPIV3Schema": {"type": "object", "properties": {"spec": spec}}}
    crd = {
        "metadata": {"name": "typeds.example.com"},
        "spec": {
            "group": "example.com",
            "scope": "Cluster",
            "names": {"kind": "Typed", "plural": "typeds"},
            "versions": [{"name": "v1", "served": True, "storage": True, "schema": schema}],
        },
    }
    _, reply = cluster.request("POST", f"{CRDS}?dryRun=All", crd)
    refused = {
        int(re.search(r"validations\[(\d+)\]", cause["field"])[1])
        for cause in reply["details"]["causes"]
        if cause["reason"] == "FieldValueInvalid"
    }
    answers = evaluate(build_dir, [{"rule": r, "check": "rule", "schema": SCHEMA} for r in rules])
    assert 50 < len(refused) < len(rules) - 50
    assert [(rules[i], a) for i, a in enumerate(answers) if (a is not True) != (i in refused)] == []
