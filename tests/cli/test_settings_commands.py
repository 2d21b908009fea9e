"""tls, feature-gates and proxy."""

import json
from pathlib import Path

SAMPLE = Path(__file__).resolve().parents[2] / "examples/cluster"


def config(kind, name="cluster", **members):
    head = {"apiVersion": "config.openshift.io/v1", "kind": kind, "metadata": {"name": name}}
    return json.dumps({**head, **members})


def test_the_tls_profile_is_that_of_the_clusters_release(occonfig):
    text = config("APIServer", spec={"tlsSecurityProfile": {"type": "Old"}})
    text += config("ClusterVersion", "version", status={"desired": {"version": "4.16.3"}})
    shown = occonfig("tls", "-f", "-", stdin=text).stdout
    assert "VersionTLS10" in shown and "  DHE-RSA-AES128-SHA256\n" in shown
    newer = occonfig("tls", "-f", "-", "--release", "5.0", "-ojson", stdin=text).json()
    assert newer["profile"] == "Old" and "DHE-RSA-AES128-SHA256" not in newer["ciphers"]


def test_a_default_is_said_to_be_one(occonfig):
    run = occonfig("tls", "-f", "-", stdin=config("Proxy"))
    assert "Intermediate" in run.stdout and "found no APIServer" in run.stderr


def test_feature_gates(occonfig):
    assert "NewOLM" in occonfig("feature-gates", "-f", SAMPLE, "-ojson").json()["enabled"]
    on, off = occonfig("feature-gates", "-f", SAMPLE).stdout.split("Disabled:")
    assert "NewOLM" in on and "MachineAPIMigration" in off
    assert (
        "4.1.0" in occonfig("feature-gates", "-f", SAMPLE, "--for-version=4.1.0", status=1).stderr
    )


def test_the_proxys_password_is_shown_only_on_request(occonfig):
    text = config("Proxy", status={"httpProxy": "http://ann:secret@proxy.test", "noProxy": ".svc"})
    shown = occonfig("proxy", "-f", "-", stdin=text).stdout
    assert shown == "HTTP_PROXY=http://***@proxy.test\nNO_PROXY=.svc\n"
    assert "secret" not in occonfig("proxy", "-f", "-", "-ojson", stdin=text).stdout
    assert "secret" in occonfig("proxy", "-f", "-", "--show-credentials", stdin=text).stdout
    assert "No proxy" in occonfig("proxy", "-f", "-", stdin=config("Proxy")).stdout
