"""Memory stays flat. Each test has an interpreter of its own, with the cycle collector off."""

import pytest
from python_support import SAMPLE, run_script

pytestmark = pytest.mark.toolchain  # a sanitizer holds on to what is freed

MEASURE = """
import gc, resource, sys
from occonfig import v1

def growth(cycle, count):
    def peak(count):
        for _ in range(count):
            cycle()
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss

    gc.disable()
    before = peak(count // 10)
    print(peak(count) - before)
"""


def test_a_million_parses():
    script = """
text = v1.Proxy(spec={"readinessEndpoints": ["a"]}).to_json().encode()
growth(lambda: oc.parse(text).spec.readiness_endpoints, 1_000_000)
"""
    assert int(run_script(MEASURE + script)) < 512  # KiB: a byte a cycle would be twice that


def test_results_errors_readers_and_callbacks():
    script = """
import contextlib
infra = oc.load(sys.argv[1])
wrong = oc.parse("status: 7", default_kind=v1.Infrastructure)

def cycle():
    with oc.FakeCluster(schema) as fake, fake.open() as reader:
        fake.put(infra)
        with reader.watch(v1.Infrastructure) as watch:
            oc.vips(next(watch).after), watch.current.to_yaml(), fake.calls
        reader.modify(v1.Infrastructure, edit=lambda found: found.set("/metadata/labels/a", "b"))
        oc.validate(infra, schema).object, oc.roles([oc.Need("get", "builds")]).items
        for failing in [
            lambda: oc.parse("["),
            lambda: wrong.status,
            lambda: reader.get(v1.Build),
            lambda: reader.modify(v1.Infrastructure, edit=lambda _: 1 / 0),
        ]:
            with contextlib.suppress(oc.Error, ZeroDivisionError):
                failing()

schema = oc.Schema()
growth(cycle, 600)
"""
    assert int(run_script(MEASURE + script, SAMPLE / "infrastructure.yaml")) < 300
