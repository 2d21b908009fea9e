"""What has been released, and which of its tests expect a result that was wrong."""

RELEASES = {
    "1.0.0": "af083491157d2ea9b1a07c5cd9860f6fb7e56b60",
}

# By release: the name of a pytest function (with its parameters, for just those) or of a Go test,
# and what was corrected.
CORRECTED = {
    "1.0.0": {
        "test_a_webhook_with_no_pod_is_an_error_that_a_later_run_resumes": (
            "a dead webhook no longer blocks the version that removes it"
        ),
        "test_a_packed_archive_is_known_by_its_content": "it is read, where it was refused",
    },
}
