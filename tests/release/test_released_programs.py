"""Programs that were written against a release, on today's libraries and bindings."""

import re
import sys
from pathlib import Path

from release_support import ROOT, run


def test_its_binaries_load_todays_libraries(transplant, build_dir):
    for program in ["cli/occonfig", "examples/openstack-vips", "examples/operator/shop-operator"]:
        needed = run("ldd", transplant.build / program).decode()
        loaded = {Path(path).resolve() for path in re.findall(r"libocconfig\S* => (\S+)", needed)}
        assert loaded
        assert all(path.is_relative_to(build_dir / "lib") for path in loaded)


def test_its_command_and_examples(transplant):
    run(transplant.build / "examples/machine-controller-test", transplant.root / "examples/cluster")
    transplant.pytest(
        "test_*command*.py",
        "test_contract.py",
        "test_examples.py",
        "test_get.py",
        "test_operand_apply.py",
        "test_operand_plan.py",
        keywords="not installed_prefix",  # which needs a build directory, not binaries
    )


def test_its_python_tests(transplant):
    parts = ["contract", "objects", "results", "safety"]
    transplant.pytest(*(f"test_python_{part}.py" for part in parts))


def test_its_python_names_and_parameters(release, build_dir):
    def surface(source, build):
        package = run(sys.executable, source / "bindings/python/assemble.py", build).decode()
        script = Path(__file__).with_name("python_surface.py")
        return set(run(sys.executable, script, PYTHONPATH=package.strip()).decode().splitlines())

    released = surface(release.source, release.build)
    assert {"connect", "Reader.get", "v1.Proxy.spec"} <= released
    assert released - surface(ROOT, build_dir) == set()


def test_its_go_tests(transplant):
    transplant.pytest("test_go.py", keywords="on_the_fake or test_contract_on")
