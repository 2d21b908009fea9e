"""What has been released, and which of its tests expect a result that was wrong."""

RELEASES = {
    "1.0.0": "af083491157d2ea9b1a07c5cd9860f6fb7e56b60",
}

SKIPS_OTHER_FILES = "a file in a directory that does not parse and never names the group is skipped"

REMOVED_NETWORK_TYPE = "an install-config with OpenShiftSDN is refused, as by the installer"

# By release: the name of a pytest function (with its parameters, for just those), and what was
# corrected.
CORRECTED = {
    "1.0.0": {
        "test_output_is_valid_and_has_no_secret[vsphere-flat]": REMOVED_NETWORK_TYPE,
        "test_render[vsphere-flat]": REMOVED_NETWORK_TYPE,
        "test_a_directory_is_reported_in_order_and_past_a_broken_file": SKIPS_OTHER_FILES,
        "test_passes_over_what_is_excluded": SKIPS_OTHER_FILES,
        "test_writes_sarif": SKIPS_OTHER_FILES,
        "test_unknown_and_duplicate_keys_are_errors_unless_told_otherwise": (
            "a noProxy with no proxy, which the network operator refuses, gains a warning"
        ),
        "test_a_packed_archive_is_known_by_its_content": "it is read, where it was refused",
        "test_a_webhook_with_no_pod_is_an_error_that_a_later_run_resumes": (
            "a dead webhook no longer blocks the version that removes it"
        ),
    },
}

# A Go test has no parameters. So, by release: the start of a statement in a loop of its Go tests,
# the condition on which that statement is skipped, and what was corrected.
CORRECTED_IN_GO = {
    "1.0.0": [
        (
            "sameObjects(t, must(oc.Render(",
            'filepath.Base(path) == "vsphere-flat.yaml"',
            REMOVED_NETWORK_TYPE,
        ),
    ],
}
