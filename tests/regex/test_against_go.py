"""The matcher accepts the patterns that Go's regexp accepts, and finds the same matches."""

# ruff: noqa: SIM905 - pieces of patterns are easier to read without quotes

import json
import os
import random
import re
import shutil
import subprocess
from pathlib import Path

import pytest

SEED = int(os.environ.get("OCCONFIG_SEED", "1"))

# Only what means the same in every Go from 1.19 on.
CHARACTERS = "aaabbbcAB kKsS019_-.]\n\t\véÉßſ\u212aσςΣ中€😀"
ATOMS = r"""
    a a a b b c A k s 0 - _ é σ 中 ] } . . \. \n \x41 \x{e9} \101 \0 \Qa.\E
    \d \D \s \S \w \W \pL \PL \p{Lu} \p{^Ll} \P{^S} \p{Greek} \p{Han} \p{Any}
    [ab] [^a] [a-c] [^a-z] []a] [a-] [\d-a] [\w.-] [^\W] [\pN\s] [^\PL] [à-ÿ] [K-S] [\x{212a}]
    [[:alpha:]] [[:^lower:]] [[:punct:][:space:]] [^[:xdigit:]] [[:word:]] [[:print:]]
    ^ $ \A \z \b \B ()
""".split()
REPEATS = "* + ? *? +? ?? {2} {0} {0,2} {1,3} {2,} {0,} {1,2}?".split()
GROUPS = "( ( (?: (?: (?i: (?s: (?m: (?U: (?i-s: ((?i) (?P<n>".split()
SCRAPS = r"""
    ( ) (? (?: (?i) (?-) (?i-) (?= (?P< (?P<> [ [^ ] [: :] [[:nope:]] - ^ | * + ? { } , 0 1 01 1001
    {2} {3,2} {100} \ \1 \8 \x \x{ \x{110000} \p \p{ \p{Nope} \Q \E \C \Z \e \_ \é \d a y é
""".split()

# Matches none of the texts, but has too many forks for the depth-first search.
BALLAST = "|#" + "#{0,1000}" * 3


def pattern(rng, depth=0):
    choice = rng.random()
    if depth > 3 or choice < 0.3:
        return rng.choice(ATOMS)
    if choice < 0.55:
        return "".join(pattern(rng, depth + 1) for _ in range(rng.randint(2, 3)))
    if choice < 0.65:
        return rng.choice(ATOMS) + rng.choice(REPEATS)
    choices = [pattern(rng, depth + 1) if rng.random() < 0.9 else "" for _ in range(3)]
    group = rng.choice(GROUPS).replace("<n>", f"<n{rng.getrandbits(48)}>")
    return f"{group}{'|'.join(choices[: rng.randint(1, 3)])}){rng.choice(['', *REPEATS])}"


def texts(rng, shortest, longest):
    alphabets = [CHARACTERS, CHARACTERS, "ab", "aab\n "]
    return ["".join(rng.choices(a, k=rng.randint(shortest, longest))) for a in alphabets * 2]


@pytest.fixture(scope="module")
def compare(build_dir, tmp_path_factory):
    if not shutil.which("go"):
        pytest.skip("Go is not installed")
    directory = tmp_path_factory.mktemp("regex")
    oracle, path = directory / "oracle", directory / "questions.json"
    subprocess.run(["go", "build", "-o", oracle, Path(__file__).with_name("oracle.go")], check=True)

    def run(questions):
        path.write_text(json.dumps(questions))
        ours = subprocess.check_output([build_dir / "tests/regex/regex-driver", path], text=True)
        theirs = subprocess.check_output([oracle], input=path.read_text(), text=True)
        answers = zip(questions, ours.splitlines(), theirs.splitlines(), strict=True)
        assert [answer for answer in answers if answer[1] != answer[2]][:3] == []
        return ours

    return run


def test_short_texts(compare):
    rng = random.Random(SEED)
    answers = compare([[pattern(rng), *texts(rng, 0, 8)] for _ in range(8000)])
    assert answers.count("[]") > 5000 and answers.count(" ") > 5000


def test_breadth_first_search(compare):
    rng = random.Random(SEED)
    compare([[pattern(rng) + BALLAST, *texts(rng, 22, 30)] for _ in range(200)])


def test_long_texts(compare):
    rng = random.Random(SEED)
    compare([[f"(?:{pattern(rng)}|a|b)*b$", *texts(rng, 2000, 3000)[2:4]] for _ in range(100)])


def test_syntax(compare):
    rng = random.Random(SEED)
    patterns = ["".join(rng.choices(SCRAPS, k=rng.randint(1, 5))) for _ in range(20000)]
    answers = compare([[p, "", "a{2}y", "1,0-:é\\d"] for p in patterns])
    assert 2000 < answers.count("refused") < 19000


def test_unicode_classes_by_their_long_names(compare):
    """Go takes these from 1.25 on."""
    tables = (Path(__file__).parents[2] / "lib/regex/unicode.inc").read_text()
    names = re.findall(r'\{"(\w+)", "', tables)
    names += ["Cased_Letter", "decimal-number", "LC", "Cn", "C", "Assigned", "ASCII", "Letters"]
    text = CHARACTERS + "ǅʰ\u0301\u0903\u20ddⅣ²«»(+^©\u2028\u2029\u00ad\ue000\u0378"
    forms = [r"\p{%s}", r"\P{%s}", r"(?i)\p{%s}"]
    answers = compare([[form % name, text] for name in names for form in forms])
    assert len(names) > 40 and answers.count("refused") == len(forms)
