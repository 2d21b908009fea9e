import json
import os
from types import SimpleNamespace

import pytest
from limits_support import KUBECONFIG, ROOT, config
from reader_support import Mock


def is_sanitized():
    path = ROOT / os.environ.get("OCCONFIG_BUILD", "build") / "meson-info/intro-buildoptions.json"
    options = {option["name"]: option["value"] for option in json.loads(path.read_text())}
    return options["b_sanitize"] not in ("none", [])


# A sanitizer needs terabytes of address space, and a larger stack.
collect_ignore = ["test_confined.py"] if is_sanitized() else []


def small_cluster(request):
    if request.path == "/api/v1":
        kinds = ["ConfigMap", "ServiceAccount"]
        resources = [{"name": f"{k.lower()}s", "kind": k, "namespaced": True} for k in kinds]
        request.reply(200, {"resources": resources})
    elif "/proxies/" in request.path:
        request.reply(200, config("Proxy"))
    else:
        request.reply(404, {"kind": "Status", "reason": "NotFound", "details": {"name": "any"}})


@pytest.fixture
def mock(tmp_path_factory):
    """A server on loopback, with its kubeconfig at `path`."""
    server = Mock(SimpleNamespace(certificate=None), None)
    server.handler = small_cluster
    server.path = tmp_path_factory.mktemp("mock") / "kubeconfig"
    server.path.write_text(KUBECONFIG % server.url)
    yield server
    server.finish()
