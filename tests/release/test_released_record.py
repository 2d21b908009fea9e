"""Today's `operand` over what a release's command installed and recorded."""

import json
import subprocess

import pytest
from operand_support import FIXTURES, config_map, kiosk, without_leftover_crds
from test_released_output import losses

__all__ = ["kiosk", "without_leftover_crds"]


@pytest.fixture
def released(kiosk, release):
    """Runs the release's command on the release's catalog."""
    catalog = release.source / FIXTURES.relative_to(FIXTURES.parents[2])
    for source in catalog.glob("catalog/*/*"):
        kiosk.write(source.relative_to(catalog), kiosk.localize(source))

    def run(action, version, *flags, **spec):
        command = [release.command, *kiosk.arguments(action, version, "-o", "json", *flags, **spec)]
        done = subprocess.run(command, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return json.loads(done.stdout)

    return run


def test_its_record_opens_whole(kiosk, released):
    released("apply", "1.1.0", "--no-wait")
    assert list(losses(released("status", ""), kiosk.status())) == []
    assert list(losses(released("plan", "1.2.0"), kiosk.plan("1.2.0"))) == []


def test_its_obsolete_resources_go(kiosk, released):
    released("apply", "1.0.0", "--no-wait")
    assert "ConfigMap/settings" in kiosk.names()
    kiosk.apply("1.1.0")
    assert kiosk.stage() == ("1.1.0", None)
    assert "ConfigMap/settings" not in kiosk.names()
    assert "Deployment/web" in kiosk.names()


def test_an_uninstall_removes_all_that_it_installed(kiosk, released):
    released("apply", "1.1.0", "--no-wait")
    kiosk.run("uninstall", "")
    assert kiosk.objects() == {}


def test_what_it_shared_goes_with_its_last_user(kiosk, released):
    kiosk.cluster.namespace(kiosk.namespace)
    shared = [{"url": str(kiosk.write("shared.yaml", config_map("shared", a="b")))}]
    released("apply", "1.0.0", "--no-wait", manifests=shared, metadata={"name": "next"})
    released("apply", "1.0.0", "--no-wait", additionalManifests=shared)
    kiosk.apply("1.1.0")
    assert "ConfigMap/shared" in kiosk.names()
    kiosk.neighbour()
    assert "ConfigMap/shared" not in kiosk.names()


def test_it_opens_todays_record_and_spares_what_was_adopted(kiosk, released):
    kiosk.seed(config_map("settings", mine="precious"))
    kiosk.apply("1.0.0")
    released("apply", "1.1.0", "--no-wait")
    assert kiosk.objects()["ConfigMap/settings"]["data"]["mine"] == "precious"
