"""meson.build has the version. The files that cannot read it from there must agree."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
COPIES = [
    ("packaging/rpm/occonfig.spec", r"^Version: +(\S+)"),
    ("packaging/rpm/occonfig.spec", r"^%changelog\n.* - (\S+)-\d+$"),
    ("debian/changelog", r"\Aocconfig \((.*?)\)"),
    ("lib/occonfig.map", r"^OCCONFIG_PRIVATE_(\S+)"),
    ("cli/manual/occonfig.1", r'^\.TH .* "occonfig (.*?)"'),
]


def found_in(path, pattern):
    return re.findall(pattern, (ROOT / path).read_text(), re.M)


@pytest.mark.parametrize("path, pattern", COPIES)
def test_a_copy_agrees(path, pattern):
    (version,) = found_in("meson.build", r"^  version: '(.*)'")
    assert found_in(path, pattern) == [version]
