"""Requests and downloads against servers that are slow, overloaded or wrong."""

import gzip
import itertools
import json
import time

import pytest
from cluster import reserve_port
from reader_support import TOKEN, listing, replies, status, streams, thing

PROXY = {"resource": "proxies", "name": "cluster"}
FOUND = replies(200, thing("Proxy", version=1))


def endless(request):
    request.begin()
    while True:
        request.chunk(b" " * 65536)


def hangs(request):
    request.hang()


def test_each_read_is_one_request_on_one_connection(client, mock):
    for _ in range(5):
        assert client.get(**PROXY).value == thing("Proxy", version=1)
    assert (mock.verbs(), mock.connections) == (["get"] * 5, 1)


def test_a_connection_that_the_server_closed_is_replaced(client, mock):
    def answer_and_close(request):
        FOUND(request)
        request.close_connection = True

    mock.handler = answer_and_close
    for _ in range(3):
        client.get(**PROXY)


def test_a_read_that_is_dropped_is_sent_again_and_a_write_is_not(client, mock):
    def drops(request):
        request.close_connection = True

    mock.handler = drops
    client.create(object=thing("Proxy"), expect="ECONNECT")
    client.get(**PROXY, expect="ECONNECT")
    mock.script(drops, FOUND)
    client.get(**PROXY)
    assert mock.verbs() == ["post"] + ["get"] * 6


@pytest.mark.parametrize("served", ["clustermonitoring", "clustermonitorings"])
def test_a_renamed_resource_goes_by_the_name_that_is_served(
    occonfig, client, mock, tmp_path, served
):
    version = "config.openshift.io/v1alpha1"
    monitoring = {**thing("ClusterMonitoring", version=1), "apiVersion": version}
    subject = {"version": version, "resource": "clustermonitorings"}

    def handle(request):
        if request.path == f"/apis/{version}":
            request.reply(200, {"resources": [{"name": served}]})
        elif request.path.endswith("reviews"):
            verdict = {"allowed": f'"{served}"' in request.body.decode()}
            request.reply(201, {"kind": "SelfSubjectAccessReview", "status": verdict})
        elif request.path.split("?")[0].split("/")[4] != served:
            request.reply(403)
        elif "watch" in request.query:
            streams()(request)
        else:
            request.reply(200, listing(monitoring) if "limit" in request.query else monitoring)

    mock.handler = handle
    client.get(**subject, name="cluster")
    client.list(**subject)
    client.update(object=monitoring)
    assert not client.watch(**subject).polling
    assert client.resolve(version=version, kind="ClusterMonitoring").value["resource"] == served
    occonfig("can-i", "get", "clustermonitorings", "--kubeconfig", mock.kubeconfig(tmp_path))


def test_names_and_selectors_are_escaped(client, mock):
    client.get(resource="proxies", name="a b?c#d\r\né")
    assert mock.requests[0].path.endswith("/proxies/a%20b%3Fc%23d%0D%0A%C3%A9")
    mock.handler = replies(200, listing())
    client.list(resource="proxies", labels="a in (b,c)&watch=true", fields="x!=+")
    query = {"labelSelector": "a in (b,c)&watch=true", "fieldSelector": "x!=+", "limit": "500"}
    assert mock.requests[1].query == query


@pytest.mark.parametrize(
    ("code", "body", "expected", "words"),
    [
        (401, b"", "EUNAUTHORIZED", "does not accept the credentials"),
        (
            403,
            status(403, "unknown"),
            "EFORBIDDEN",
            'get proxies.config.openshift.io "cluster": unk',
        ),
        (403, b"<html>", "EFORBIDDEN", 'verbs: ["get"]'),
        (404, status(404, details={"name": "cluster"}), "ENOTFOUND", "refused"),
        (404, b"404 page not found", "ENOTSERVED", "is not served"),
        (502, b"<html>", "ESERVER", "answered 502"),
        (500, status(500, "\x1b[2J"), "ESERVER", "\\x1"),
        (200, b"<html>", "ESERVER", "is not JSON"),
        (200, b"", "ESERVER", "is not a Kubernetes object"),
        (200, b"[]", "ESERVER", "is not a Kubernetes object"),
        (200, b"[" * 1000, "ELIMIT", "depth limit"),
    ],
)
def test_answers_become_errors(client, mock, code, body, expected, words):
    mock.handler = replies(code, body)
    answer = client.get(**PROXY, expect=expected)
    assert words in answer.message
    assert code == 200 or answer.status == code
    assert len(mock.requests) == 1


def test_a_refusal_by_admission_gets_no_rule(client, mock):
    mock.handler = replies(403, status(403, 'proxies "cluster" is forbidden: exceeded quota'))
    assert "rule" not in client.create(object=thing("Proxy"), expect="EFORBIDDEN").message


def test_a_redirect_is_not_followed(client, mock, new_mock):
    other = new_mock()
    mock.handler = replies(307, Location=f"{other.url}/")
    assert "redirect" in client.get(**PROXY, expect="ESERVER").message
    client.watch(**PROXY, expect="ESERVER")
    assert other.connections == 0


def test_retry_after_is_honoured_within_bounds(client, mock):
    mock.script(replies(429, Retry_After=1), replies(503, Retry_After=0), FOUND)
    start = time.monotonic()
    client.get(**PROXY)
    assert time.monotonic() - start >= 0.99

    for seconds, tries in [(0, 6), (3600, 1)]:
        mock.requests.clear()
        mock.handler = replies(429, Retry_After=seconds)
        assert client.get(**PROXY, expect="ESERVER").status == 429
        assert len(mock.requests) == tries

    mock.handler = replies(429, Retry_After=20)
    client.get(**PROXY, deadline_ms=50, expect="ETIMEOUT")


def test_a_call_can_be_ended_without_harm_to_the_reader(driver, mock, tmp_path):
    mock.handler = hangs
    driver.open(kubeconfig=mock.kubeconfig(tmp_path), timeout_ms=50)
    driver.get(**PROXY, expect="ETIMEOUT")

    driver.open(kubeconfig=mock.kubeconfig(tmp_path))
    driver.get(**PROXY, cancel_after_ms=50, expect="ECANCELED")
    driver.get(**PROXY, deadline_ms=50, expect="ETIMEOUT")
    mock.handler = FOUND
    driver.get(**PROXY)


def test_no_server_and_half_an_answer(client, mock, tmp_path):
    mock.handler = streams(("ADDED", {}), then="cut")
    assert "lost the connection" in client.get(**PROXY, expect="ECONNECT").message

    url = f"https://127.0.0.1:{reserve_port()}"
    client.open(kubeconfig=mock.kubeconfig(tmp_path, server=url.replace("//", f"//me:{TOKEN}@")))
    assert url in client.get(**PROXY, expect="ECONNECT").message


def test_the_size_limit(driver, mock, tmp_path):
    driver.open(kubeconfig=mock.kubeconfig(tmp_path), max_bytes=100_000)
    small = gzip.compress(json.dumps(thing("Proxy")).encode())
    bomb = gzip.compress(b" " * 10_000_000)
    mock.script(*(replies(200, body, Content_Encoding="gzip") for body in [small, bomb]), endless)
    assert driver.get(**PROXY).value == thing("Proxy")
    for _ in range(2):
        assert "size limit" in driver.get(**PROXY, expect="ELIMIT").message


def test_a_list_starts_over_when_its_pages_expire(client, mock):
    a, b = thing("Proxy", "a"), thing("Proxy", "b")
    more = replies(200, listing(a, **{"continue": "next"}))
    mock.script(more, replies(410, status(410)), replies(200, listing(a, b)))
    assert client.list(resource="proxies").value["items"] == [a, b]
    queries = [request.query for request in mock.requests]
    assert queries == [{"limit": "500"}, {"limit": "500", "continue": "next"}, {}]

    mock.handler = more
    assert "repeats a page" in client.list(resource="proxies", expect="ESERVER").message


def test_eight_threads(driver, mock, tmp_path):
    """A race shows when this runs in a build with -Db_sanitize=thread."""
    versions, token = itertools.count(2), tmp_path / "token"
    discovery = {"resources": [{"name": "configmaps", "kind": "ConfigMap", "namespaced": True}]}

    def handle(request):
        if request.verb == "watch":
            request.begin()
            while True:
                request.event("MODIFIED", thing("Proxy", version=next(versions)))
                time.sleep(0.002)
        if len(mock.requests) > 40 and request.token == "first":
            (tmp_path / f"new-{id(request)}").write_text("second")
            (tmp_path / f"new-{id(request)}").rename(token)
            return request.reply(401)
        return request.reply(200, discovery) if request.path == "/api/v1" else FOUND(request)

    mock.handler = handle
    token.write_text("first")
    config = mock.kubeconfig(tmp_path, {"tokenFile": token})
    driver.open(kubeconfig=config)
    driver.stress(kubeconfig=config)
    assert mock.requests[-1].token == "second"


def test_every_allocation_may_fail(driver, mock, tmp_path):
    def handle(request):
        if request.verb == "watch":
            streams(("MODIFIED", thing("Proxy", version=2)))(request)
        elif request.verb == "list":
            more = {} if "continue" in request.query else {"continue": "next"}
            request.reply(200, listing(thing("Proxy", f"p{len(more)}", 1), **more))
        elif request.path == "/api/v1":
            request.reply(200, {"resources": [{"name": "nodes", "kind": "Node"}]})
        elif request.verb == "delete":
            request.reply(403, status(403))
        else:
            request.reply(200, thing("Proxy", version=1), Warning='299 - "deprecated"')

    def exhaust(call, expect="OK", before=lambda: None, **arguments):
        for nth in itertools.count(1):
            before()
            answer = call(fail_allocation=nth, expect=None, **arguments)
            assert answer.code in (expect, "ENOMEM"), (nth, answer.message)
            if not answer.allocation_failed:
                assert nth > 1 and answer.code == expect
                return

    mock.handler = handle
    (tmp_path / "token").write_text(TOKEN)
    user = {"tokenFile": "token", "as": "ann", "as-user-extra": {"a": ["b"]}}
    config = mock.kubeconfig(tmp_path, user, tls_server_name="127.0.0.1")
    exhaust(driver.open, server=mock.url, token=TOKEN, ca_file=mock.ca)
    exhaust(driver.open, kubeconfig=config, log=3)
    exhaust(driver.get, **PROXY)
    exhaust(driver.list, resource="proxies")
    exhaust(driver.create, object={**thing("Node"), "apiVersion": "v1"})
    exhaust(driver.modify, **PROXY, edit=lambda _: thing("Proxy", spec={"noProxy": "a"}))
    exhaust(driver.delete, **PROXY, expect="EFORBIDDEN")
    exhaust(driver.delete, **PROXY, if_uid="a", dry_run=True, expect="EFORBIDDEN")
    exhaust(driver.post, **PROXY, subresource="token", object=thing("Proxy"))
    exhaust(driver.group, resource="proxies", count=2)
    exhaust(driver.fetch, url=mock.url, ca_file=mock.ca, accept="text/plain")
    exhaust(driver.watch, resource="proxies")
    exhaust(driver.cached)
    exhaust(driver.watch, **PROXY)

    def reopen():
        driver.watch(**PROXY)
        driver.change()

    exhaust(driver.next, before=reopen, timeout_ms=60_000)


# Downloads


def test_a_download_follows_redirects_with_no_credentials(client, mock):
    mock.script(replies(302, Location="/moved"), replies(200, b"a\0b"))
    answer = client.fetch(url=f"{mock.url}/graph?channel=a", ca_file=mock.ca, accept="text/plain")
    assert answer.len == 3
    assert [request.path for request in mock.requests] == ["/graph?channel=a", "/moved"]
    assert all(r.headers["Accept"] == "text/plain" and not r.token for r in mock.requests)


def test_a_download_may_be_plain_or_empty(driver, new_mock):
    mock = new_mock(certificate=None)
    mock.handler = replies(200)
    assert driver.fetch(url=mock.url).text == ""


def test_a_download_never_leaves_https(driver, mock, new_mock):
    plain = new_mock(certificate=None)
    for location in [plain.url, f"file://{mock.ca}"]:
        mock.handler = replies(302, Location=location)
        driver.fetch(url=mock.url, ca_file=mock.ca, expect="ESERVER")
    assert plain.connections == 0
    for url in [f"file://{mock.ca}", "127.0.0.1", ""]:
        driver.fetch(url=url, expect="EARGUMENT")


@pytest.mark.parametrize(
    ("handler", "options", "code"),
    [
        (replies(404), {}, "ENOTFOUND"),
        (replies(500), {}, "ESERVER"),
        (replies(302, Location="/again"), {}, "ESERVER"),
        (endless, {"max_bytes": 100_000}, "ELIMIT"),
        (hangs, {"timeout_ms": 50}, "ETIMEOUT"),
        (hangs, {"cancel_after_ms": 50}, "ECANCELED"),
        (FOUND, {"ca_file": None}, "ETLS"),
    ],
)
def test_a_download_that_fails(client, mock, handler, options, code):
    mock.handler = handler
    url = mock.url.replace("//", f"//me:{TOKEN}@") + f"/a?signature={TOKEN}"
    assert client.fetch(**{"url": url, "ca_file": mock.ca, **options}, expect=code).text is None


@pytest.mark.parametrize(
    ("variables", "proxied"),
    [
        ({"HTTP_PROXY": "{}"}, True),
        ({"HTTP_PROXY": "http://127.0.0.1:1", "http_proxy": "{}"}, True),
        ({"ALL_PROXY": "{}"}, True),
        ({"HTTP_PROXY": "{}", "NO_PROXY": "::ffff:7f00:0/120"}, False),
        ({"HTTP_PROXY": "{}", "REQUEST_METHOD": "GET"}, False),
    ],
)
def test_a_download_s_proxy_is_chosen_for_each_host(new_driver, new_mock, variables, proxied):
    """The second host leads to loopback with no look-up, and is not spelt as loopback."""
    first, second, proxy = (new_mock(certificate=None) for _ in range(3))
    first.handler = replies(302, Location=f"http://[::ffff:7f00:1]:{second.port}/")
    driver = new_driver(**{name: text.format(proxy.url) for name, text in variables.items()})
    driver.fetch(url=first.url)
    assert [len(mock.requests) for mock in [first, second, proxy]] == [1, not proxied, proxied]
