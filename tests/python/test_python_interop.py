"""The binding beside PyYAML, json and pickle."""

import json
import pickle

import occonfig as oc
import pytest
import yaml
from occonfig import v1

TEXT = """
apiVersion: config.openshift.io/v1
kind: Proxy
metadata:
  name: cluster
  creationTimestamp: 2025-01-02T03:04:05Z
  labels: {tier: web}
  annotations: {since: 2025-01-02, 2025-01-03: day, 1: one, true: "yes"}
spec:
  readinessEndpoints: [a]
"""


def test_fields_go_through_the_usual_writers():
    proxy = oc.parse(TEXT, v1.Proxy)
    fields = [proxy.metadata.labels, proxy.spec.readiness_endpoints]
    assert yaml.safe_dump(fields) == yaml.dump(fields) == "- tier: web\n- - a\n"
    assert json.dumps(fields) == '[{"tier": "web"}, ["a"]]'
    with pytest.raises(TypeError, match="read-only"):
        proxy.metadata.labels["more"] = "x"


def test_from_dict_takes_what_safe_load_gives():
    text = TEXT.replace(" 1: one,", "")  # to Python, 1 and True are one key
    data, parsed = yaml.safe_load(text), oc.parse(text, v1.Proxy)
    assert v1.Proxy.from_dict(data) == parsed
    assert type(parsed.metadata).from_dict(data["metadata"]) == parsed.metadata


def test_a_schema_pickles():
    wrong = v1.Scheduler.from_dict({"metadata": {"name": "cluster"}, "spec": {"profile": "Fast"}})
    builtin = oc.Schema("4.18", feature_set="TechPreviewNoUpgrade")
    for schema in [builtin, oc.Schema.from_crds(builtin.crds())]:
        copy = pickle.loads(pickle.dumps(schema))
        assert copy.crds() == schema.crds()
        assert [cause.field for cause in oc.validate(wrong, copy).causes] == ["spec.profile"]


def test_the_core_group_is_spelt_as_in_go():
    for group in [oc.CORE_GROUP, ""]:
        role = oc.roles([oc.Need("get", "configmaps", group=group)])[0]
        assert role.find("/rules/0/apiGroups") == [""]
    settings = {"apiVersion": "v1", "kind": "ConfigMap", "metadata": {"name": "settings"}}
    with oc.open_archive(objects=[settings], groups=["core"]) as reader:
        assert reader.archive_summary.objects == 1


def test_string_types_with_no_enum_have_constants():
    assert (v1.ConditionStatus.TRUE, v1.UpdateState.COMPLETED) == ("True", "Completed")
    assert (v1.IdentityProviderType.LDAP, v1.MappingMethodType.CLAIM) == ("LDAP", "claim")
