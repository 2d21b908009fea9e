"""Tokens, limits, and clients that hang up. `./dev sanitize` runs these under TSan too."""

import contextlib
import http.client
import json
import resource
import socket
import ssl
import struct
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from cluster import wait_for

MAPS = "/api/v1/namespaces/default/configmaps"
LIMIT = 3 << 20


def with_tls(server):
    server.context = ssl.create_default_context(cafile=server.ca)
    server.context.verify_flags |= ssl.VERIFY_X509_STRICT
    return server


@pytest.fixture
def server(serve):
    return with_tls(serve())


def connect(server):
    return http.client.HTTPSConnection(
        "127.0.0.1", server.port, context=server.context, timeout=120
    )


def ask(server, method, path, body=None, **headers):
    """The response, unread, on a connection of its own."""
    connection = connect(server)
    connection.request(method, path, body, {"Authorization": f"Bearer {server.token}", **headers})
    response = connection.getresponse()
    response.connection = connection
    return response


def status_of(response):
    with contextlib.closing(response.connection):
        body = json.loads(response.read())
    assert (body["kind"], body["code"]) == ("Status", response.status)
    return response.status, body["message"]


def head(server, line, *headers):
    lines = [f"{line} HTTP/1.1", "Host: test", f"Authorization: Bearer {server.token}", *headers]
    return ("\r\n".join(lines) + "\r\n\r\n").encode()


def open_descriptors(server):
    return len(list(Path(f"/proc/{server.process.pid}/fd").iterdir()))


def test_without_the_token_every_path_but_health_is_401(server):
    paths = ["/", "/version", "/api", "/apis", "/openapi/v2", "/openapi/v3", "/metrics", MAPS]
    paths += [f"{MAPS}?watch=1", "/healthzz", "/healthz/../api", f"/readyz/..{MAPS}", "/%zz"]
    wrong = ["", "Bearer ", f"Bearer {server.token[:-1]}", f"Bearer {server.token}0", server.token]
    for path in paths:
        for authorization in wrong:
            response = ask(server, "GET", path, Authorization=authorization)
            assert status_of(response) == (401, "Unauthorized"), path
    assert status_of(ask(server, "POST", MAPS, "{}", Authorization=""))[0] == 401
    for path in ["/healthz", "/livez", "/readyz?verbose", "/readyz/ping"]:
        assert ask(server, "GET", path, Authorization="").read() == b"ok"


def test_it_listens_on_loopback_only(server):
    rows = [row.split() for row in Path("/proc/net/tcp").read_text().splitlines()]
    listening = [
        row[1] for row in rows if row[3] == "0A" and row[1].endswith(f":{server.port:04X}")
    ]
    assert listening == [f"{socket.htonl(0x7F000001):08X}:{server.port:04X}"]


def test_a_body_past_the_limit_is_refused(server):
    refusal = (413, "size limit: the body is longer than 3 MiB")
    fitting = json.dumps({"metadata": {"name": "fits"}}).ljust(LIMIT).encode()
    assert ask(server, "POST", MAPS, fitting).status < 300
    assert status_of(ask(server, "POST", MAPS, fitting + b" ")) == refusal
    assert status_of(ask(server, "POST", MAPS, fitting * 5)) == refusal
    assert status_of(ask(server, "POST", MAPS, iter([fitting, b" "]))) == refusal
    assert status_of(ask(server, "POST", MAPS, **{"Content-Length": str(1 << 40)})) == refusal


def test_headers_past_the_limit_are_refused(server):
    assert ask(server, "GET", MAPS, Padding="x" * 23_000).status == 200
    assert status_of(ask(server, "GET", MAPS, Padding="x" * 25_000))[0] == 431


def test_connections_past_the_limit_are_refused_until_some_close(server):
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (limits[1], limits[1]))
    with contextlib.ExitStack() as stack:
        stack.callback(resource.setrlimit, resource.RLIMIT_NOFILE, limits)
        for _ in range(1000):
            stack.enter_context(socket.create_connection(("127.0.0.1", server.port)))
        refused = ask(server, "GET", MAPS)
        assert refused.getheader("Retry-After") == "1"
        assert status_of(refused) == (429, "connection limit: more than 1000 are open")
    wait_for("room", lambda: ask(server, "GET", MAPS).status == 200)


def test_a_watcher_that_falls_too_far_behind_is_told_so(serve, tmp_path):
    """Its first events are more than the sockets hold, so it lags behind all of the deletions."""
    items = [{"metadata": {"name": f"m{i}"}, "data": {"a": "x" * 3000}} for i in range(4200)]
    seeds = tmp_path / "seeds.json"
    seeds.write_text(json.dumps({"apiVersion": "v1", "kind": "ConfigMapList", "items": items}))
    server = with_tls(serve("-f", seeds))
    watch = ask(server, "GET", f"{MAPS}?watch=1")
    watch.connection.sock.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1 << 16)
    server.call("DELETE", MAPS)
    last = json.loads(watch.read().splitlines()[-1])
    assert (last["type"], last["object"]["code"]) == ("ERROR", 410)


def test_clients_may_hang_up_at_any_point(server):
    server.call("POST", MAPS, {"metadata": {"name": "big"}, "data": {"a": "x" * 900_000}})
    before = open_descriptors(server)
    sendings = [
        b"",
        head(server, f"GET {MAPS}")[:20],
        head(server, f"GET {MAPS}")[:-2],
        head(server, f"GET {MAPS}"),
        head(server, f"GET {MAPS}?watch=1"),
        head(server, f"GET {MAPS}?watch=1&resourceVersion=1&fieldSelector=metadata.name%3Dnone"),
        head(server, f"POST {MAPS}", "Content-Length: 100") + b"{",
        head(server, f"POST {MAPS}", "Transfer-Encoding: chunked") + b"5\r\n{",
        head(server, f"POST {MAPS}", f"Content-Length: {LIMIT + 1}"),
        head(
            server,
            f"PATCH {MAPS}/big",
            "Content-Type: application/merge-patch+json",
            "Content-Length: 18",
        )
        + b'{"data":{"b":"c"}}',
    ]

    def hang_up(turn):
        sending, resets, waits = sendings[turn // 4 % len(sendings)], turn & 1, turn & 2
        with socket.create_connection(("127.0.0.1", server.port)) as plain:
            plain.setsockopt(socket.SOL_SOCKET, socket.SO_LINGER, struct.pack("ii", resets, 0))
            if not sending and waits:
                plain.sendall(b"\x16\x03\x01")  # the start of a handshake
                return
            with server.context.wrap_socket(plain, server_hostname="localhost") as client:
                client.sendall(sending)
                if waits and sending.startswith(b"GET") and sending.endswith(b"\r\n\r\n"):
                    assert client.recv(100).startswith(b"HTTP/1.1 200")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(hang_up, range(len(sendings) * 12)))
    wait_for("the server to let go", lambda: open_descriptors(server) <= before)
    assert server.call("GET", f"{MAPS}/big")["data"]["a"]


def test_the_server_ends_with_watches_open(server):
    watches = [ask(server, "GET", f"{MAPS}?watch=1") for _ in range(8)]
    server.call("POST", MAPS, {"metadata": {"name": "a"}})
    for watch in watches:
        assert json.loads(watch.readline())["object"]["metadata"]["name"] == "a"
    server.process.terminate()
    assert server.process.wait(60) == 0
