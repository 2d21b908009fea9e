"""tools/rules.py expands shapes, and names what is wrong with a rules file."""

import pytest
import rules

HASH = "0123456789ab"


@pytest.fixture
def load(tmp_path):
    def load(shape):
        directory = tmp_path / "schema/rules"
        directory.mkdir(parents=True)
        (directory / "fragments.toml").write_text('field = "self.<name>"\nloop = "<loop>"')
        (directory / "some.toml").write_text(f'[shape]\nmessage = "no"\n{shape}')
        return rules.load(tmp_path)

    return load


def test_arguments_reach_into_fragments(load):
    shape = f'parameters = ["name"]\nrule = """<field>\n  < 3"""\nupstream.{HASH} = ["size"]'
    assert load(shape) == {HASH: {"rule": "self.size < 3", "message": "no"}}


@pytest.mark.parametrize(
    ("shape", "cause"),
    [
        (f'upstream = ["{HASH}"]', "shape: rule is missing"),
        (f'rule = "<field>"\nupstream = ["{HASH}"]', "<name> is unknown"),
        (f'rule = "<loop>"\nupstream = ["{HASH}"]', "defined by itself"),
        ('rule = "true"\nupstream = ["123"]', "123 is not a hash"),
        (f'rule = "true"\nupstream.{HASH} = ["extra"]', "needs 0 arguments, not 1"),
        ('rule = "true"\nmesage = "typo"', "unknown key mesage"),
        ("rule = ", "some.toml"),
        (
            f'rule = "true"\nupstream = ["{HASH}"]\n'
            f'[second]\nrule = "true"\nmessage = "no"\nupstream = ["{HASH}"]',
            f"second: shape stands for {HASH} already",
        ),
    ],
)
def test_a_malformed_file_is_explained(load, shape, cause):
    with pytest.raises(rules.RuleError, match=cause):
        load(shape)


def test_the_hash_ignores_layout():
    assert rules.rule_hash(" abc\n") == "ba7816bf8f01"  # SHA-256's published test vector
    assert rules.rule_hash("a  ==\n b") == rules.rule_hash("a == b") != rules.rule_hash("a==b")
