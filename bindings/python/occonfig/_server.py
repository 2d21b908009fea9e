"""A fake cluster behind HTTPS."""

from __future__ import annotations

from collections.abc import Iterable
from pathlib import Path

from ._fake import FakeCluster
from ._native import Closing, StrPath, c_path, call, library, options, own, result, string


class Server(Closing, ctype="occonfig_server"):
    """Serves a fake on 127.0.0.1, for the `kubernetes` client, kubectl and other programs.

    Its threads need no interpreter lock. UnsupportedError if libocconfig-serve is missing.
    """

    def __init__(self, cluster: FakeCluster, *, port: int = 0, read_only: bool = False) -> None:
        self._lib = library("occonfig-serve")
        settings = options("server", port=port, read_only=read_only)
        started = result(self._lib.occonfig_server_open, cluster, settings)
        self._pointer = own(started, self._lib.occonfig_server_close)

    @property
    def url(self) -> str:
        pointer = self._use()
        return string(self._lib.occonfig_server_url(pointer)) or ""

    def write_kubeconfig(
        self,
        path: StrPath,
        user: str | None = None,
        *,
        groups: Iterable[str] | None = None,
        namespace: str | None = None,
    ) -> Path:
        """Writes a kubeconfig with a new token for a user of FakeCluster.open(); returns `path`."""
        settings = options("fake_open", groups=groups, namespace_=namespace)
        call(self._lib.occonfig_server_write_kubeconfig, self, c_path(path), user, settings)
        return Path(path)
