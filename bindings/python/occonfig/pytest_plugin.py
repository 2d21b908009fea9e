"""Fixtures, which pytest finds by itself once the package is installed."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pytest

from ._fake import FakeCluster
from ._server import Server
from ._validation import Schema

VARIANT = ("release", "feature_set", "profile")


def settings_of(parameter: Any) -> dict[str, Any]:
    if isinstance(parameter, dict):
        return dict(parameter)
    if isinstance(parameter, (tuple, list)):
        return dict(zip(VARIANT, parameter))
    return {} if parameter is None else {"release": parameter}


@pytest.fixture
def fake_cluster(request: pytest.FixtureRequest) -> Iterator[FakeCluster]:
    """An empty occonfig.FakeCluster, with the newest release's schema by default.

    An indirect parameter is a release, a (release, feature set) pair, or a dict of the arguments of
    Schema and FakeCluster.
    """
    settings = settings_of(getattr(request, "param", None))
    variant = {name: settings.pop(name) for name in VARIANT if name in settings}
    if variant:
        settings["schema"] = Schema(**variant)
    with FakeCluster(**settings) as cluster:
        yield cluster


@pytest.fixture
def fake_server(fake_cluster: FakeCluster) -> Iterator[Server]:
    """`fake_cluster` behind HTTPS."""
    with Server(fake_cluster) as server:
        yield server


@pytest.fixture
def fake_kubeconfig(
    fake_server: Server, tmp_path_factory: pytest.TempPathFactory, monkeypatch: pytest.MonkeyPatch
) -> Path:
    """The administrator's kubeconfig for `fake_server`. KUBECONFIG names it during the test."""
    path = fake_server.write_kubeconfig(tmp_path_factory.mktemp("occonfig") / "kubeconfig")
    monkeypatch.setenv("KUBECONFIG", str(path))
    return path
