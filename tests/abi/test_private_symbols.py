"""What the core shares with the optional libraries, and what it takes from json-c."""

import re
import subprocess


def symbols(which, *libraries):
    listing = subprocess.check_output(["nm", "-D", f"--{which}-only", *libraries], text=True)
    return set(re.findall(r" [A-Za-z] (\w+)", listing))


def test_the_private_node_has_only_what_is_imported(build_dir):
    exported = symbols("defined", build_dir / "lib/libocconfig.so.1")
    imported = symbols("undefined", *build_dir.glob("lib/*/libocconfig-*.so.1"))
    private = {name for name in exported if name.startswith("occ_")}
    assert private
    assert private - imported == set()


def test_no_private_symbol_of_json_c_is_imported(build_dir):
    imported = symbols("undefined", *build_dir.glob("lib/**/libocconfig*.so.1"))
    assert "json_object_put" in imported
    assert [name for name in imported if name.startswith("lh_")] == []
