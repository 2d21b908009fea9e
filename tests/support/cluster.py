"""A real kube-apiserver with RBAC, on loopback: the `cluster` fixture, and `ApiServer` for tests
that need one of their own.

All test modules share `cluster`. Each starts with no config.openshift.io objects in it; a module
that makes anything else gives it a name or a namespace of its own.
"""

import base64
import http.client
import itertools
import json
import os
import secrets
import shutil
import socket
import ssl
import subprocess
import tempfile
import threading
import time
from dataclasses import dataclass
from pathlib import Path

import pytest

GROUP = "config.openshift.io"
CRDS = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions"
RBAC = "rbac.authorization.k8s.io"

# Worked out on import, before the tests replace HOME.
BINARIES = os.environ.get("K8S_BIN") or str(Path.home() / ".cache/occonfig/k8s/bin")
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "occonfig"
SEARCH_PATH = os.pathsep.join([BINARIES, str(CACHE / "oc/bin"), os.environ["PATH"]])


def program(name):
    """The path of a program that live tests need. Without it they skip, which fails in CI."""
    path = shutil.which(name, path=SEARCH_PATH)
    if not path:
        reason = f"{name} is neither in {BINARIES} nor on PATH: ./dev test installs it"
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)
    return path


_reservations = []


def reserve_port():
    """A port that refuses connections until a server is told to listen on it.

    A socket stays bound to it, or the kernel could give it to any other program meanwhile.
    """
    holder = socket.socket()
    holder.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
    holder.bind(("127.0.0.1", 0))
    _reservations.append(holder)
    return holder.getsockname()[1]


def wait_for(what, ready, seconds=180):
    """Returns the first true result of `ready`."""
    deadline = time.monotonic() + seconds
    while time.monotonic() < deadline:
        try:
            if result := ready():
                return result
        except (OSError, http.client.HTTPException):
            pass
        time.sleep(0.02)
    raise TimeoutError(f"waited {seconds} s for {what}")


def openssl(*args):
    subprocess.run([program("openssl"), *map(str, args)], check=True, capture_output=True)


def rule(verbs, resources, names=None, group=GROUP):
    """An RBAC rule from words: rule("get watch", "infrastructures", "cluster")."""
    made = {"apiGroups": [group], "resources": resources.split(), "verbs": verbs.split()}
    return {**made, "resourceNames": names.split()} if names else made


def write_kubeconfig(path, cluster, user, **context):
    """Writes a kubeconfig with one context, from the bodies of its entries."""
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "test",
        "clusters": [{"name": "test", "cluster": cluster}],
        "users": [{"name": "test", "user": user}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test", **context}}],
    }
    path.write_text(json.dumps(config, default=str))
    return path


class Authority:
    """A certificate authority in a directory. Its certificate is at `certificate`."""

    NEW = ("req", "-x509", "-days", "2", "-nodes", "-newkey", "ec")
    CURVE = ("-pkeyopt", "ec_paramgen_curve:P-256")

    def __init__(self, directory):
        self.directory = Path(tempfile.mkdtemp(prefix="ca-", dir=directory))
        self.certificate, self.key = self._make(f"/CN={self.directory.name}")

    def _make(self, subject, *flags):
        stem = self.directory / secrets.token_hex(4)
        certificate, key = stem.with_suffix(".crt"), stem.with_suffix(".key")
        files = ["-out", certificate, "-keyout", key]
        openssl(*self.NEW, *self.CURVE, "-subj", subject, *files, *flags)
        return certificate, key

    def issue(self, subject, names=None):
        """The paths of a new certificate and its key. `names` is like "IP:127.0.0.1,DNS:api"."""
        flags = ["-CA", self.certificate, "-CAkey", self.key]
        flags += ["-addext", "basicConstraints=critical,CA:FALSE"]
        flags += ["-addext", f"subjectAltName={names}"] if names else []
        return self._make(subject, *flags)


@dataclass
class Account:
    namespace: str
    name: str
    user: str  # as the server knows it
    token: str
    kubeconfig: Path


class ApiServer:
    """A context manager. `kubeconfig` is an administrator's; `ca` and `url` are for making others.

    With `watch_cache` off, watches read etcd, and so feel compact() at once.
    """

    def __init__(self, watch_cache=True):
        self._programs = {name: program(name) for name in ["etcd", "kube-apiserver"]}
        self._watch_cache = watch_cache
        self._processes = {}
        self._local = threading.local()
        self._serial = itertools.count()
        self._resources = {}
        self.port, self._etcd_port, self._peer_port = (reserve_port() for _ in range(3))
        self.url = f"https://127.0.0.1:{self.port}"
        self.token = secrets.token_hex(16)
        self.crds = []

    def __enter__(self):
        self.dir = Path(tempfile.mkdtemp(prefix="occonfig-cluster-"))
        try:
            self._authority = Authority(self.dir)
            self.ca = self._authority.certificate
            self._serving = self._authority.issue("/CN=apiserver", "IP:127.0.0.1,DNS:api.test")
            openssl("ecparam", "-genkey", "-name", "P-256", "-noout", "-out", self.dir / "sa.key")
            (self.dir / "tokens.csv").write_text(f"{self.token},admin,admin,system:masters\n")
            self.kubeconfig = self.kubeconfig_for({"token": self.token})
            self._start_etcd()
            self.start()
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *_):
        for name in reversed(list(self._processes)):
            self._kill(name)
        shutil.rmtree(self.dir, ignore_errors=True)

    # Processes

    def _spawn(self, name, flags):
        arguments = [f"--{flag}={value}" for flag, value in flags.items()]
        with open(self.dir / f"{name}.log", "ab") as log:
            self._processes[name] = subprocess.Popen(
                [self._programs[name], *arguments], stdin=subprocess.DEVNULL, stdout=log, stderr=log
            )

    def pids(self):
        return [process.pid for process in self._processes.values()]

    def _kill(self, name):
        process = self._processes.pop(name)
        process.kill()
        process.wait()

    def _start_etcd(self):
        clients, peers = (f"http://127.0.0.1:{p}" for p in [self._etcd_port, self._peer_port])
        flags = {
            "data-dir": self.dir / "etcd",
            "listen-client-urls": clients,
            "advertise-client-urls": clients,
            "listen-peer-urls": peers,
            "initial-advertise-peer-urls": peers,
            "initial-cluster": f"default={peers}",
            "unsafe-no-fsync": "true",
        }
        self._spawn("etcd", flags)

    def _is_ready(self):
        for name, process in self._processes.items():
            if process.poll() is not None:
                raise RuntimeError(
                    f"{name} ended:\n{(self.dir / f'{name}.log').read_text()[-2000:]}"
                )
        return self.request("GET", "/readyz")[0] == 200

    def start(self):
        """Starts the API server, on the same port and with the same data after stop()."""
        flags = {
            "etcd-servers": f"http://127.0.0.1:{self._etcd_port}",
            "bind-address": "127.0.0.1",
            "advertise-address": "127.0.0.1",
            "secure-port": self.port,
            "endpoint-reconciler-type": "none",
            # The server dials webhooks at their Services' addresses.
            "service-cluster-ip-range": "127.1.0.0/24",
            "tls-cert-file": self._serving[0],
            "tls-private-key-file": self._serving[1],
            "client-ca-file": self.ca,
            "token-auth-file": self.dir / "tokens.csv",
            "authorization-mode": "RBAC",
            "service-account-key-file": self.dir / "sa.key",
            "service-account-signing-key-file": self.dir / "sa.key",
            "service-account-issuer": "https://127.0.0.1",
            "enable-priority-and-fairness": "false",
            "watch-cache": str(self._watch_cache).lower(),
        }
        self._spawn("kube-apiserver", flags)
        wait_for("kube-apiserver", self._is_ready)

    def stop(self):
        """Kills the API server and leaves etcd running."""
        self._kill("kube-apiserver")

    def restart(self):
        self.stop()
        self.start()

    def _etcd(self, call, body):
        connection = http.client.HTTPConnection("127.0.0.1", self._etcd_port)
        connection.request("POST", f"/v3/kv/{call}", json.dumps(body))
        reply = connection.getresponse()
        text = reply.read()
        connection.close()
        assert reply.status == 200, text
        return json.loads(text)

    def compact(self):
        """Makes etcd forget all history."""
        now = self._etcd("range", {"key": base64.b64encode(b"/").decode()})["header"]["revision"]
        self._etcd("compaction", {"revision": now, "physical": True})

    # Requests

    def request(self, method, path, body=None, token=None, content_type=None, accept="*/*"):
        """The status and the decoded body of a request by the administrator, or with `token`."""
        default = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {
            "Authorization": f"Bearer {token or self.token}",
            "Content-Type": content_type or default,
            "Accept": accept,
        }
        if not getattr(self._local, "connection", None):
            context = ssl.create_default_context(cafile=self.ca)
            self._local.connection = http.client.HTTPSConnection(
                "127.0.0.1", self.port, context=context, timeout=120
            )
        connection = self._local.connection
        # The server hangs up on a connection that is idle for long. A closed one reopens by itself.
        if time.monotonic() - getattr(self._local, "last_used", 0) > 30:
            connection.close()
        self._local.last_used = time.monotonic()
        try:
            connection.request(method, path, None if body is None else json.dumps(body), headers)
            reply = connection.getresponse()
            text = reply.read()
        except (OSError, http.client.HTTPException):
            connection.close()
            self._local.connection = None
            raise
        return reply.status, json.loads(text) if text.startswith(b"{") else text.decode()

    def call(self, method, path, body=None, **options):
        """The decoded body of a request that must succeed."""
        status, reply = self.request(method, path, body, **options)
        assert status < 300, f"{method} {path}: {status} {reply}"
        return reply

    def kubectl(self, *args, stdin=None, kubeconfig=None):
        """The standard output of kubectl, which must succeed."""
        command = [program("kubectl"), f"--kubeconfig={kubeconfig or self.kubeconfig}"]
        command += [f"--cache-dir={self.dir}/kubectl", *map(str, args)]
        done = subprocess.run(command, input=stdin or "", capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    # Objects

    def collection(self, obj):
        """The path that an object is created at."""
        version, kind = obj["apiVersion"], obj["kind"]
        root = f"/apis/{version}" if "/" in version else f"/api/{version}"

        def discover():
            status, reply = self.request("GET", root)
            entries = reply["resources"] if status == 200 else []
            return next((e for e in entries if e["kind"] == kind and "/" not in e["name"]), None)

        if (version, kind) not in self._resources:
            self._resources[version, kind] = wait_for(f"{kind} in {version}", discover, 30)
        resource = self._resources[version, kind]
        if resource["namespaced"]:
            root += f"/namespaces/{obj.get('metadata', {}).get('namespace', 'default')}"
        return f"{root}/{resource['name']}"

    def path(self, obj):
        return f"{self.collection(obj)}/{obj['metadata']['name']}"

    def seed(self, obj):
        """Creates or replaces an object, status included, and returns it as stored."""
        owned = {"resourceVersion", "uid", "creationTimestamp", "generation", "managedFields"}
        metadata = {key: value for key, value in obj["metadata"].items() if key not in owned}
        obj = {**obj, "metadata": metadata}
        status, stored = self.request("POST", self.collection(obj), obj)
        if status == 409:
            current = self.call("GET", self.path(obj))
            metadata["resourceVersion"] = current["metadata"]["resourceVersion"]
            status, stored = self.request("PUT", self.path(obj), obj)
        assert status < 300, stored
        if "status" in obj and stored.get("status") != obj["status"]:
            status, reply = self.request(
                "PUT", f"{self.path(obj)}/status", {**stored, "status": obj["status"]}
            )
            assert status in (200, 404), reply  # 404 for a kind with no such subresource
            stored = reply if status == 200 else stored
        return stored

    def namespace(self, name):
        """Makes sure that a namespace exists."""
        status, reply = self.request("POST", "/api/v1/namespaces", {"metadata": {"name": name}})
        assert status in (201, 409), reply
        return name

    def install(self, crds):
        """Creates CRDs and waits until they are served."""
        for crd in crds:
            self.call("POST", CRDS, crd)
        for crd in crds:
            path = crd_collection(crd)
            wait_for(path, lambda path=path: self.request("GET", path)[0] == 200)
        self.crds += crds

    def clear(self):
        """Deletes every config.openshift.io object."""
        for crd in self.crds:
            if crd["spec"]["group"] == GROUP:
                for item in self.call("GET", crd_collection(crd))["items"]:
                    if item["metadata"].get("finalizers"):
                        self.call("PATCH", self.path(item), {"metadata": {"finalizers": None}})
                    self.request("DELETE", self.path(item))

    # Users

    def kubeconfig_for(self, user, **context):
        """A new kubeconfig for this server, from the body of its user entry."""
        cluster = {"server": self.url, "certificate-authority": self.ca}
        path = self.dir / f"kubeconfig-{next(self._serial)}"
        return write_kubeconfig(path, cluster, user, **context)

    def client_certificate(self, user, groups=()):
        """The paths of a certificate that the server accepts, and of its key."""
        return self._authority.issue("".join(f"/O={group}" for group in groups) + f"/CN={user}")

    def new_token(self, namespace, name):
        path = f"/api/v1/namespaces/{namespace}/serviceaccounts/{name}/token"
        return self.call("POST", path, {"spec": {}})["status"]["token"]

    def service_account(self, rules=(), name=None, namespace="default"):
        """An account with just these rules, cluster-wide. Its name is new unless one is given."""
        name = name or f"account-{next(self._serial)}"
        metadata = {"name": name, "namespace": self.namespace(namespace)}
        self.seed({"apiVersion": "v1", "kind": "ServiceAccount", "metadata": metadata})
        user, token = f"system:serviceaccount:{namespace}:{name}", self.new_token(namespace, name)
        self.grant(user, rules)
        kubeconfig = self.kubeconfig_for({"token": token}, namespace=namespace)
        return Account(namespace, name, user, token, kubeconfig)

    def grant(self, user, rules):
        """Replaces what grant() gave a user before, and waits until the server acts on it."""
        # The right to a path that nobody asks for shows when this version of the role is in force.
        mark = f"/granted/{next(self._serial)}"
        name = f"granted-to-{user}"
        common = {"apiVersion": f"{RBAC}/v1", "metadata": {"name": name}}
        marked = [*rules, {"nonResourceURLs": [mark], "verbs": ["get"]}]
        self.seed({**common, "kind": "ClusterRole", "rules": marked})
        self.seed(
            {
                **common,
                "kind": "ClusterRoleBinding",
                "roleRef": {"apiGroup": RBAC, "kind": "ClusterRole", "name": name},
                "subjects": [{"apiGroup": RBAC, "kind": "User", "name": user}],
            }
        )
        review = {"spec": {"user": user, "nonResourceAttributes": {"path": mark, "verb": "get"}}}
        reviews = "/apis/authorization.k8s.io/v1/subjectaccessreviews"
        wait_for(name, lambda: self.call("POST", reviews, review)["status"]["allowed"])

    def pod_environment(self, account):
        """The variables with which a program finds this server as a pod of that account would."""
        directory = Path(tempfile.mkdtemp(prefix="account-", dir=self.dir))
        (directory / "token").write_text(account.token)
        (directory / "namespace").write_text(account.namespace)
        shutil.copy(self.ca, directory / "ca.crt")
        return {
            "KUBECONFIG": "",
            "KUBERNETES_SERVICE_HOST": "127.0.0.1",
            "KUBERNETES_SERVICE_PORT": str(self.port),
            "OCCONFIG_SERVICE_ACCOUNT_DIR": str(directory),
        }


def crd_collection(crd):
    spec = crd["spec"]
    return f"/apis/{spec['group']}/{spec['versions'][0]['name']}/{spec['names']['plural']}"


@pytest.fixture(scope="session")
def config_crds(occonfig):
    """The CRDs of the newest release's default feature set."""
    values = occonfig("crds", "-o", "json").json_stream()
    return [crd for value in values for crd in value.get("items", [value])]


@pytest.fixture(scope="session")
def shared_server(config_crds):
    with ApiServer() as server:
        server.install(config_crds)
        yield server


@pytest.fixture(scope="module")
def cluster(shared_server):
    """The session's server, with the config.openshift.io CRDs and none of their objects."""
    shared_server.clear()
    return shared_server
