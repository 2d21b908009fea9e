"""Finding manifests, and the deeper verdicts on them."""

from pathlib import Path

import occonfig
import pytest

FIXTURES = Path(__file__).parent.parent / "fixtures"


def config(kind, spec, name="cluster"):
    return {
        "apiVersion": "config.openshift.io/v1",
        "kind": kind,
        "metadata": {"name": name},
        "spec": spec,
    }


def test_nested_objects_have_their_lines():
    found = occonfig.find_manifests(FIXTURES / "manifest", nested=True, exclude=["[gks]*"])
    verdicts = [
        occonfig.validate(m.object, request="nested", item=m.item, allow_templates=True)
        for m in found.items
        if m.nested
    ]
    assert [cause.line for verdict in verdicts for cause in verdict.causes] == [17, 33]
    with pytest.raises(occonfig.FileError, match="absent"):
        occonfig.find_manifests(FIXTURES / "absent")


def test_deeper_checks_are_an_option():
    proxy = config("Proxy", {"httpProxy": "a:1"})
    assert not occonfig.validate(proxy).warnings and occonfig.validate(proxy, depth="admission")
    assert occonfig.validate(proxy, depth="operator").causes[0].depth == "operator"
    (warning,) = occonfig.validate(proxy, warn_deeper=True).warnings
    assert warning.refused


def test_objects_that_go_in_together():
    def mirrors(name, policy):
        entry = {"source": "a.example", "mirrors": ["b.example"], "mirrorSourcePolicy": policy}
        return config("ImageTagMirrorSet", {"imageTagMirrors": [entry]}, name)

    first, second = mirrors("a", "NeverContactSource"), mirrors("b", "AllowContactingSource")
    assert occonfig.validate(first, depth="operator")
    assert not occonfig.validate(first, depth="operator", together=[first, second])


def test_a_change_against_an_archive():
    change = config("Node", {"minimumKubeletVersion": "1.32.0"})
    with occonfig.open_archive(FIXTURES / "validate-cluster", groups=[""]) as archive:
        schema = occonfig.Schema.detect(archive)
        verdict = occonfig.validate(
            change, schema, request="update", depth="admission", against=archive
        )
    assert [cause.reason for cause in verdict.causes] == ["FieldValueForbidden"]


def test_what_is_past_a_thousand_is_counted():
    proxy = occonfig.Object.from_dict(config("Proxy", {"readinessEndpoints": [1] * 1200}))
    assert (len(proxy.mismatches), proxy.unlisted_mismatches) == (1000, 200)
    verdict = occonfig.validate(proxy)
    assert (len(verdict.causes), verdict.unlisted["causes"]) == (1000, 200)
