"""Warnings, and what a reader logs."""

import pytest
from reader_support import TOKEN, listing, replies, status, streams, thing

PROXY = {"resource": "proxies", "name": "cluster"}
GET = 'get proxies.config.openshift.io "cluster"'
WARNING, INFO, DEBUG = 1, 2, 3


def warns(*headers, code=200):
    def handle(request):
        request.send_response(code)
        for header in headers:
            request.send_header("Warning", header)
        request.send_header("Content-Length", 17)
        request.end_headers()
        request.wfile.write(b'{"kind": "Proxy"}')

    return handle


@pytest.mark.parametrize(
    ("headers", "expected"),
    [
        ([r'299 - "unknown field \"a\\b\""', '299 - "two"'], [r'unknown field "a\b"', "two"]),
        (['299 a:1 "x, y" "Sat, 25 Aug 2012 23:34:45 GMT" , 299 - "z"'], ["x, y", "z"]),
        (['110 - "stale", 299 - "", 2990 - "long", 299 - "kept"'], ["kept"]),
        (['299 - "open', "299 - bare", "299", '"', '299 - "\\', '299 - "kept"'], ["kept"]),
        ([f'299 - "sent {TOKEN}"'], ["sent " + "*" * len(TOKEN)]),
        (['299 - "\x1b[2J\xff"'], [r"\x1b[2J\xff"]),
    ],
)
def test_warning_headers(driver, mock, tmp_path, headers, expected):
    driver.open(kubeconfig=mock.kubeconfig(tmp_path), log=WARNING)
    mock.script(warns(*headers), warns(*headers, code=422), warns())
    logs = [driver.get(**PROXY, expect=None).log for _ in range(3)]
    assert logs == [[["warning", text] for text in expected]] * 2 + [[]]


def test_requests_and_retries_are_logged(driver, mock, tmp_path):
    def drops(request):
        request.close_connection = True

    def renews(request):
        (tmp_path / "token").write_text(f"{TOKEN}-2")
        request.reply(401)

    (tmp_path / "token").write_text(TOKEN)
    driver.open(kubeconfig=mock.kubeconfig(tmp_path, {"tokenFile": "token"}), log=DEBUG)
    mock.script(drops, renews, replies(429, Retry_After=0), replies(200, thing("Proxy")))
    dropped, *rest = driver.get(**PROXY, deadline_ms=60_000).log
    assert dropped[1].startswith(f"trying again: no answer from {mock.url}")
    assert rest == [
        ["info", f"trying {mock.url} again with the new credentials"],
        ["debug", f"{GET}: 429"],
        ["info", f"{GET}: 429, trying again in 1 ms"],
        ["debug", f"{GET}: 200"],
    ]


def test_a_watch_logs_its_recovery(driver, mock, tmp_path):
    empty, found = replies(200, listing()), replies(200, listing(thing("Proxy", version=2)))
    mock.script(empty, streams(("ERROR", status(410, f"old\nfor {TOKEN}"))), found, streams())
    driver.open(kubeconfig=mock.kubeconfig(tmp_path), log=INFO)
    log = driver.watch(resource="proxies").log + driver.next(timeout_ms=60_000).log
    [[_, failed], [_, recovered]] = log
    assert failed.startswith("the watch of proxies has failed: ") and "410: old for ***" in failed
    assert recovered == "the watch of proxies is current again"


def test_the_command_prints_each_warning_once_and_requests_when_asked(occonfig, mock, tmp_path):
    mock.handler = warns('299 - "deprecated"')
    get = ["get", "proxy", "a", "b", "-o", "json", "--kubeconfig", mock.kubeconfig(tmp_path)]
    assert occonfig(*get).stderr == "warning: deprecated\n"
    verbose = occonfig(*get, "-v").stderr
    assert verbose.count(": 200\n") == 2 and TOKEN not in verbose
