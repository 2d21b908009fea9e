"""`occonfig serve` with the calls of `ApiServer`, so that one test can run against both."""

import base64
import contextlib
import itertools
import shutil
import subprocess
import tempfile
import threading
import time
from pathlib import Path
from urllib.parse import urlsplit

import pytest
import yaml
from cluster import ApiServer


class Served(ApiServer):
    """A context manager, which fails unless the server ends well: a sanitizer's report does not."""

    def __init__(self, command, *flags):
        self._command = [command, "serve", *map(str, flags)]
        self._local = threading.local()
        self._serial = itertools.count()
        self._resources = {}
        self.crds = []

    def __enter__(self):
        self.dir = Path(tempfile.mkdtemp(prefix="occonfig-served-"))
        self.kubeconfig, self.ca = self.dir / "kubeconfig", self.dir / "ca.crt"
        with open(self.dir / "log", "wb") as log:
            self.process = subprocess.Popen(
                [*self._command, "--write-kubeconfig", self.kubeconfig], stdout=log, stderr=log
            )
        while not self.kubeconfig.exists():  # in short steps, since the benchmark times this
            assert self.process.poll() is None, (self.dir / "log").read_text()
            time.sleep(0.001)
        config = yaml.safe_load(self.kubeconfig.read_text())
        cluster = config["clusters"][0]["cluster"]
        self.url, self.token = cluster["server"], config["users"][0]["user"]["token"]
        self.port = urlsplit(self.url).port
        self.ca.write_bytes(base64.b64decode(cluster["certificate-authority-data"]))
        return self

    def pids(self):
        return [self.process.pid]

    def __exit__(self, *_):
        self.process.terminate()
        try:
            assert self.process.wait(60) == 0, (self.dir / "log").read_text()
        finally:
            self.process.kill()
            shutil.rmtree(self.dir, ignore_errors=True)


@pytest.fixture
def serve(build_dir):
    """Starts `occonfig serve` with some flags, until the test ends."""
    with contextlib.ExitStack() as stack:
        yield lambda *flags: stack.enter_context(Served(build_dir / "cli/occonfig", *flags))
