"""An operand in a namespace of its own, and a proxy that can step in after any write."""

import itertools
import json
import subprocess
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from cluster import CRDS, wait_for, write_kubeconfig

FIXTURES = Path(__file__).resolve().parent.parent / "fixtures/operand"
RECORD = "operand.kiosk.main"
COLLECTIONS = {
    "ConfigMap": "/api/v1/namespaces/{}/configmaps",
    "Deployment": "/apis/apps/v1/namespaces/{}/deployments",
    "Job": "/apis/batch/v1/namespaces/{}/jobs",
    "Role": "/apis/rbac.authorization.k8s.io/v1/namespaces/{}/roles",
    "RoleBinding": "/apis/rbac.authorization.k8s.io/v1/namespaces/{}/rolebindings",
    "Shelf": "/apis/operand.example.com/v1/namespaces/{}/shelves",
}
serial = itertools.count()


def config_map(name, version=None, **data):
    labels = {"app.kubernetes.io/version": version} if version else {}
    metadata = {"name": name, "labels": labels}
    return {"apiVersion": "v1", "kind": "ConfigMap", "metadata": metadata, "data": data}


def names(resources):
    return [f"{resource['kind']}/{resource['name']}" for resource in resources]


class Kiosk:
    """The four-version fixture, moved to a new namespace that does not exist yet."""

    def __init__(self, cluster, occonfig, program, directory):
        self.cluster, self._occonfig, self._program = cluster, occonfig, program
        self.namespace = f"kiosk-{next(serial)}"
        self.directory, self.catalog = directory, directory / "catalog"
        self.record_path = self.path("ConfigMap", RECORD)
        for source in FIXTURES.glob("catalog/*/*"):
            self.write(source.relative_to(FIXTURES), self.localize(source))

    def localize(self, source):
        text = source.read_text().replace(": kiosk\n", f": {self.namespace}\n")
        return text.replace(": kiosk}", f": {self.namespace}}}").replace(
            '"kiosk"', f'"{self.namespace}"'
        )

    def write(self, name, *documents):
        path = self.directory / name
        path.parent.mkdir(parents=True, exist_ok=True)
        texts = [d if isinstance(d, str) else json.dumps(d) for d in documents]
        path.write_text("# documents\n---\n" * (len(texts) > 1) + "\n---\n".join(texts))
        return path

    def resource(self, version, metadata=None, **spec):
        return {
            "apiVersion": "operator.example.com/v1",
            "kind": "Kiosk",
            "metadata": {"name": "main", "namespace": self.namespace, **(metadata or {})},
            "spec": {"version": version, **spec},
        }

    def arguments(self, action, version, *flags, kubeconfig=None, **spec):
        file = self.write(f"resource-{next(serial)}.json", self.resource(version, **spec))
        kubeconfig = kubeconfig or self.cluster.kubeconfig
        catalog = ["--catalog", self.catalog] if self.catalog else []
        return ["operand", action, file, *catalog, "--kubeconfig", kubeconfig, *flags]

    def run(self, action, version, *flags, status=0, env=None, **spec):
        arguments = self.arguments(action, version, *flags, **spec)
        return self._occonfig(*arguments, status=status, env=env)

    def start(self, version, *flags, action="apply", **spec):
        command = [self._program, *self.arguments(action, version, *flags, **spec)]
        return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)

    def apply(self, version, *flags, **options):
        return self.run("apply", version, "--no-wait", *flags, **options)

    def plan(self, version, **spec):
        return self.run("plan", version, "-o", "json", **spec).json()

    def status(self):
        return self.run("status", "", "-o", "json").json()

    def stage(self):
        """The installed version and the pending one."""
        status = self.status()
        return status["version"], status["pending"]

    def path(self, kind, name):
        return f"{COLLECTIONS[kind].format(self.namespace)}/{name}"

    def objects(self):
        """All that is in the namespace, the record included, by "Kind/name"."""
        found = {}
        for kind, collection in COLLECTIONS.items():
            status, reply = self.cluster.request("GET", collection.format(self.namespace))
            for item in reply["items"] if status == 200 else []:
                found[f"{kind}/{item['metadata']['name']}"] = item
        return found

    def names(self):
        return set(self.objects()) - {f"ConfigMap/{RECORD}"}

    def state(self):
        """The objects without what differs each time that one is created."""
        state = self.objects()
        for name, item in state.items():
            item["metadata"] = [item["metadata"].get(key) for key in ["labels", "annotations"]]
            if name.startswith("Job/"):
                item["spec"] = item["spec"]["template"]["spec"]
        return state

    def seed(self, resource):
        """Makes a resource as a user would, and the namespace if need be."""
        self.cluster.namespace(self.namespace)
        return self.cluster.call("POST", self.path(resource["kind"], "")[:-1], resource)

    def neighbour(self, *documents, action="apply", metadata=None, **options):
        """Runs another operand, whose one version has these resources."""
        self.cluster.namespace(self.namespace)
        manifest = self.write("neighbour.yaml", config_map("neighbour"), *documents)
        spec = {"manifests": [{"url": str(manifest)}], "metadata": metadata or {"name": "next"}}
        return self.run(action, "1.0.0", "--no-wait", **spec, **options)

    def exists(self):
        return self.cluster.request("GET", f"/api/v1/namespaces/{self.namespace}")[0] == 200


@pytest.fixture
def kiosk(cluster, occonfig, build_dir, tmp_path):
    return Kiosk(cluster, occonfig, build_dir / "cli/occonfig", tmp_path)


@pytest.fixture(scope="module", autouse=True)
def without_leftover_crds(cluster):
    yield
    for crd in cluster.call("GET", CRDS)["items"]:
        if crd["spec"]["group"] in ("operand.example.com", "operator.example.com"):
            cluster.request("DELETE", f"{CRDS}/{crd['metadata']['name']}")
            gone = f"{CRDS}/{crd['metadata']['name']}"
            wait_for(gone, lambda gone=gone: cluster.request("GET", gone)[0] == 404)


class QuietHandler(BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def log_message(self, *_):
        pass

    def answer(self, status, body):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)


@contextmanager
def serving(handler, tls=None):
    """Yields the host and port of a server on loopback."""
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        server.handle_error = lambda *_: None  # clients are killed on purpose
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        thread = threading.Thread(target=server.serve_forever, args=[0.01])
        thread.start()
        try:
            yield f"127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
            thread.join()


class Proxy:
    """Passes requests on as the administrator. `writes` lists those that changed something, and
    `before` and `after` are called with the number of each, from 1, while the client waits.
    `step` is the version that the record was last written for, and `bytes_read` the size of
    all answers."""

    def __init__(self):
        self.kubeconfig = self.step = None
        self.reset()

    def reset(self, before=None, after=None):
        self.writes, self.before, self.after = [], before, after
        self.bytes_read = 0


@pytest.fixture
def proxy(cluster, tmp_path):
    made = Proxy()

    class Handler(QuietHandler):
        def relay(self):
            text = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            writes = self.command != "GET" and "accessreviews" not in self.path
            if writes and made.before:
                made.before(len(made.writes) + 1)
            body, kind = json.loads(text) if text else None, self.headers["Content-Type"]
            status, reply = cluster.request(self.command, self.path, body, content_type=kind)
            if writes and status < 300:
                made.writes.append((self.command, self.path.partition("?")[0]))
                if "record.json" in reply.get("data", {}):
                    record = json.loads(reply["data"]["record.json"])
                    made.step = (record.get("pending") or record["installed"])["version"]
                if made.after:
                    made.after(len(made.writes))
            answer = (reply if isinstance(reply, str) else json.dumps(reply)).encode()
            made.bytes_read += len(answer)
            self.answer(status, answer)

        do_GET = do_POST = do_PATCH = do_DELETE = relay

    with serving(Handler) as address:
        made.kubeconfig = write_kubeconfig(tmp_path / "proxy", {"server": f"http://{address}"}, {})
        yield made
