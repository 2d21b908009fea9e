import occonfig as oc
import pytest
from python_support import FIXTURES

SETTINGS = FIXTURES / "admission/mirrors.yaml"
CART = "quay.example/shop/cart:2"


def test_objects_and_a_reader_give_what_the_command_gives(occonfig):
    found = oc.mirrors(oc.load_all(SETTINGS), CART)
    assert found.to_dict() == occonfig("mirrors", CART, "-f", SETTINGS, "-o", "json").json()
    assert list(found.sources) == ["near.example/shop/cart:2"]
    assert (found.decided_by.name, found.candidates[1].blocked_by.scope) == ("shop", "far.example")
    assert found.candidates[2].given_by is None
    with oc.open_archive(SETTINGS) as reader:
        assert oc.read_mirrors(reader, CART) == found


def test_refused_settings_raise():
    with pytest.raises(oc.InvalidError, match="mirrorSourcePolicy"):
        oc.mirrors(oc.load_all(FIXTURES / "admission/refused.yaml"), CART)
