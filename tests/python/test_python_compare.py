import occonfig as oc
import pytest
from occonfig import v1
from python_support import SAMPLE


def test_two_folders_are_compared(tmp_path):
    proxy = oc.load(SAMPLE / "proxy.yaml", v1.Proxy)
    proxy.set("/spec/readinessEndpoints", ["a"]).save(tmp_path / "proxy.yaml")
    (tmp_path / "network.yaml").write_text("kind: Network\n[")
    with oc.open_archive(SAMPLE / "proxy.yaml") as before, oc.open_archive(tmp_path) as after:
        comparison = oc.compare(before, after)
        after.check_archive("config.openshift.io/v1", "proxies")
        with pytest.raises(oc.ParseError, match="network.yaml"):
            after.check_archive("config.openshift.io/v1", "networks")
    differences = [
        (difference.kind, difference.field, difference.from_, difference.to)
        for difference in comparison.differences
    ]
    assert differences == [("Proxy", "spec.readinessEndpoints", None, ["a"])]
    assert [note.split(":")[0] for note in comparison.not_compared] == ["Network"]


def test_jsonpath_and_redaction():
    proxy = v1.Proxy.from_dict({"spec": {"httpProxy": "http://ann:secret@proxy.test"}})
    assert proxy.redacted().spec.http_proxy == "http://***@proxy.test"
    assert proxy.jsonpath("{.kind}!") == "Proxy!"
    assert proxy.jsonpath_values("{.kind}{.nothing}{1}") == ["Proxy", 1]
    with pytest.raises(oc.ParseError, match="not closed"):
        proxy.jsonpath("{")
