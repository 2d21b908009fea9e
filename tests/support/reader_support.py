"""The library behind a pipe, and servers that misbehave as a real one cannot be made to."""

import contextlib
import http.server
import json
import os
import select
import shutil
import socket
import ssl
import subprocess
import sys
import threading
import urllib.parse
from types import SimpleNamespace

from cluster import write_kubeconfig

VERSION = "config.openshift.io/v1"
EXEC = "client.authentication.k8s.io/v1"
TOKEN = "dummy-token-for-the-mock"


def thing(kind, name="cluster", version=None, **members):
    metadata = {"name": name, **members.pop("metadata", {})}
    if version:
        metadata = {"uid": f"uid-of-{name}", "resourceVersion": str(version), **metadata}
    return {"apiVersion": VERSION, "kind": kind, "metadata": metadata, "spec": {}, **members}


def listing(*items, version=1, **metadata):
    metadata = {"resourceVersion": str(version), **metadata}
    return {"apiVersion": VERSION, "kind": "ProxyList", "metadata": metadata, "items": items}


def status(code, message="refused", **members):
    return {"apiVersion": "v1", "kind": "Status", "code": code, "message": message, **members}


def pod(directory, mock, host="127.0.0.1"):
    directory.mkdir()
    (directory / "token").write_text("from-the-pod\n")
    (directory / "namespace").write_text("shop")
    shutil.copy(mock.ca, directory / "ca.crt")
    return {
        "KUBECONFIG": "",
        "KUBERNETES_SERVICE_HOST": host,
        "KUBERNETES_SERVICE_PORT": str(mock.port),
        "OCCONFIG_SERVICE_ACCOUNT_DIR": str(directory),
    }


def plugin(directory, body, **settings):
    """A user whose plugin runs `body`, in which answer() prints a credential's status."""
    path = directory / "plugin"
    path.write_text(
        f"#!{sys.executable} -SI\nimport json, os, sys, time\n"
        "def answer(**status):\n"
        f"    print(json.dumps(dict(apiVersion='{EXEC}', kind='ExecCredential', status=status)))\n"
        f"with open('{directory}/runs', 'a') as log:\n"
        "    print(json.dumps([sys.argv[1:], dict(os.environ)]), file=log)\n"
        f"runs = len(open('{directory}/runs').readlines())\n{body}\n"
    )
    path.chmod(0o755)
    return {"exec": {"apiVersion": EXEC, "command": "./plugin", **settings}}


class Driver:
    """Calls are methods: driver.get(resource="proxies", name="cluster", expect="ENOTFOUND")."""

    def __init__(self, program, env):
        self.process = subprocess.Popen(
            [program], stdin=subprocess.PIPE, stdout=subprocess.PIPE, env={**os.environ, **env}
        )

    def _exchange(self, value):
        self.process.stdin.write(json.dumps(value, default=str).encode() + b"\n")
        self.process.stdin.flush()
        assert select.select([self.process.stdout], [], [], 120)[0], "the driver hangs"
        return json.loads(self.process.stdout.readline())

    def __getattr__(self, name):
        def call(expect="OK", edit=None, **arguments):
            answer = self._exchange({"call": name, **arguments})
            while "edit" in answer:
                answer = self._exchange(edit(answer["edit"]))
            assert answer["error_code"] == answer["code"] or answer["allocation_failed"]
            assert expect in (None, answer["code"]), (answer["code"], answer["message"])
            assert TOKEN not in answer["message"] + str(answer["log"])
            return SimpleNamespace(**answer)

        return call

    def change(self):
        """The next change: its name, and the resourceVersions before and after."""
        answer = self.next(timeout_ms=60_000)
        sides = [answer.before, answer.value]
        assert any(sides), f"no change came: {self.check(expect=None).message}"
        versions = [side and int(side["metadata"]["resourceVersion"]) for side in sides]
        return (answer.value or answer.before)["metadata"]["name"], *versions

    def finish(self):
        """Under a sanitizer, a leak or a race shows in the exit status."""
        self.process.stdin.close()
        try:
            assert self.process.wait(30) == 0
        finally:
            self.process.kill()
            self.process.stdout.close()


class Request(http.server.BaseHTTPRequestHandler):
    protocol_version = "HTTP/1.1"
    disable_nagle_algorithm = True

    def setup(self):
        self.server.connections += 1
        if self.server.context:
            self.request = self.server.context.wrap_socket(self.request, server_side=True)
        super().setup()

    def finish(self):
        super().finish()
        self.request.close()

    def answer(self):
        parts = urllib.parse.urlsplit(self.path)
        self.query = dict(urllib.parse.parse_qsl(parts.query))
        self.body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        self.token = self.headers.get("Authorization", "").removeprefix("Bearer ")
        self.verb = self.command.lower()
        if self.verb == "get" and parts.path.endswith("ies"):
            self.verb = "watch" if "watch" in self.query else "list"
        self.server.requests.append(SimpleNamespace(**vars(self)))
        self.server.handler(self)

    do_GET = do_POST = do_PUT = do_PATCH = do_DELETE = answer

    def log_message(self, *_):
        pass

    def reply(self, code, body=b"", **headers):
        body = body if isinstance(body, bytes) else json.dumps(body).encode()
        self.send_response(code)
        for name, value in {"Content_Length": len(body), **headers}.items():
            self.send_header(name.replace("_", "-"), value)
        self.end_headers()
        self.wfile.write(body)

    def begin(self):
        self.send_response(200)
        self.send_header("Transfer-Encoding", "chunked")
        self.end_headers()

    def chunk(self, data):
        """An empty one ends the body."""
        self.wfile.write(b"%x\r\n%s\r\n" % (len(data), data))

    def event(self, kind, obj):
        self.chunk(json.dumps({"type": kind, "object": obj}).encode() + b"\n")

    def hang(self):
        """Says nothing more until the client leaves."""
        self.close_connection = True
        self.rfile.read(1)


class Mock(http.server.ThreadingHTTPServer):
    """Passes each request to `handler`, which at first answers with a Proxy."""

    request_queue_size = 64

    def __init__(self, authority, certificate, host="127.0.0.1"):
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, 0), Request)
        self.ca = authority.certificate
        self.context = certificate and ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        if certificate:
            self.context.load_cert_chain(*certificate)
        self.port = self.server_address[1]
        self.url = f"{'https' if certificate else 'http'}://{host}:{self.port}"
        self.requests, self.connections = [], 0
        self.handler = lambda request: request.reply(200, thing("Proxy", version=1))
        threading.Thread(target=self.serve_forever, args=[0.01], daemon=True).start()

    def server_bind(self):
        """Without the base class's look-up of the host's name."""
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()

    def handle_error(self, *arguments):
        with contextlib.suppress(OSError):  # clients leave, and refuse certificates
            raise

    def script(self, *handlers):
        """One handler for each request, and the last for all the rest."""
        rest = list(handlers)
        self.handler = lambda request: (rest.pop(0) if len(rest) > 1 else rest[0])(request)

    def verbs(self):
        return [request.verb for request in self.requests]

    def kubeconfig(self, directory, user=None, **cluster):
        """Members of the cluster are spelt with underscores, and None leaves one out."""
        members = {"server": self.url, "certificate_authority": self.ca, **cluster}
        cluster = {key.replace("_", "-"): value for key, value in members.items() if value}
        return write_kubeconfig(directory / "kubeconfig", cluster, user or {"token": TOKEN})

    def finish(self):
        self.shutdown()
        self.server_close()


def replies(code, body=b"", **headers):
    return lambda request: request.reply(code, body, **headers)


def streams(*events, then="hang"):
    """A watch that sends its events and then hangs, ends, or is cut."""

    def handle(request):
        request.begin()
        for event in events:
            request.event(*event)
        if then == "hang":
            request.hang()
        elif then == "end":
            request.chunk(b"")
        else:
            request.close_connection = True

    return handle


class Relay:
    """Forwards connections to a loopback port, directly or as an HTTP proxy's tunnels.

    With a TLS `context`, it is an https:// proxy.
    """

    def __init__(self, port, tunnels=False, context=None):
        self._target, self._tunnels, self._context = port, tunnels, context
        self._listener = socket.create_server(("127.0.0.1", 0))
        self._links, self.greetings = [], []
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with contextlib.suppress(OSError):
            while True:
                client = self._listener.accept()[0]
                threading.Thread(target=self._forward, args=[client], daemon=True).start()

    def _forward(self, client):
        with contextlib.suppress(OSError), contextlib.ExitStack() as stack:
            server = stack.enter_context(socket.socket())
            stack.enter_context(client)
            if self._context:
                client = stack.enter_context(self._context.wrap_socket(client, server_side=True))
            if self._tunnels:
                self.greetings.append(client.recv(65536).decode())
                client.sendall(b"HTTP/1.1 200 OK\r\n\r\n")
            server.connect(("127.0.0.1", self._target))
            link = SimpleNamespace(dead=False)
            self._links.append(link)
            peers = {client: server, server: client}
            for end in peers:
                end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            while True:
                for end in select.select(list(peers), [], [])[0]:
                    data = end.recv(65536)
                    if not data and (end is client or not link.dead):
                        return
                    if not data:
                        del peers[server]
                    elif not link.dead:
                        peers[end].sendall(data)

    def go_dead(self):
        """The connections made so far stay open and carry nothing more."""
        for link in self._links:
            link.dead = True

    def finish(self):
        self._listener.shutdown(socket.SHUT_RDWR)
        self._listener.close()
