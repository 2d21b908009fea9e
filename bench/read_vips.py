"""read_vips.py ours|peer FILE: times parsing an Infrastructure and reading its API VIPs."""

from __future__ import annotations

import importlib
import json
import sys
import timeit
from collections.abc import Callable
from pathlib import Path
from typing import Any

import yaml


def ours(text: bytes) -> Callable[[], Any]:
    parse = importlib.import_module("occonfig").parse
    return lambda: parse(text).status.platform_status.openstack.api_server_internal_ips


def peer(text: bytes) -> Callable[[], Any]:
    instance = importlib.import_module("kubernetes.dynamic.resource").ResourceInstance

    def load_yaml(source: bytes) -> Any:
        return yaml.load(source, yaml.CSafeLoader)

    def load_json(source: bytes) -> Any:
        return json.loads(source)

    load = load_json if text.startswith(b"{") else load_yaml
    return lambda: instance(None, load(text)).status.platformStatus.openstack.apiServerInternalIPs


if __name__ == "__main__":
    read = {"ours": ours, "peer": peer}[sys.argv[1]](Path(sys.argv[2]).read_bytes())
    runs, seconds = timeit.Timer(read, setup="import gc; gc.enable()").autorange()
    print(json.dumps({"ns": seconds / runs * 1e9, "result": list(read())}))
