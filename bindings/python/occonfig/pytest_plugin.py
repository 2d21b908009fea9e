"""The `fake_cluster` fixture, which pytest finds by itself once the package is installed."""

from __future__ import annotations

from collections.abc import Iterator

import pytest

from ._fake import FakeCluster


@pytest.fixture
def fake_cluster() -> Iterator[FakeCluster]:
    """An empty occonfig.FakeCluster with the newest release's schema."""
    with FakeCluster() as cluster:
        yield cluster
