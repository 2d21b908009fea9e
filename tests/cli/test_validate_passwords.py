"""`occonfig validate` keeps passwords out of the logs of a CI job."""

import pytest

PROXY = "apiVersion: config.openshift.io/v1\nkind: Proxy\nmetadata: {name: cluster}\nspec:\n"


@pytest.mark.parametrize(
    "value, is_quoted",
    [("http://ann:s3cret@proxy", False), ("ann:s3cret@proxy", False), ("a/b@sha256:s3cret", True)],
)
def test_a_line_with_a_password_is_not_quoted(occonfig, value, is_quoted):
    run = occonfig("validate", "-", stdin=f"{PROXY}  readinessEndpoints: {value}\n", status=1)
    assert "spec.readinessEndpoints" in run.stdout
    assert ("s3cret" in run.stdout + run.stderr) == is_quoted
