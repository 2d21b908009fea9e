#include <occonfig/semver.h>

#include "test.h"

static const char *const ascending[] = {
    "0.0.1-snapshot",
    "4.9.59",
    "4.18.0-0",
    "4.18.0-0.nightly-2025-01-01",
    "4.18.0-9",
    "4.18.0-10",
    "4.18.0-99999999999999999999",
    "4.18.0-1a",
    "4.18.0-ec",
    "4.18.0-ec.3",
    "4.18.0-ec.10",
    "4.18.0-ec.x",
    "4.18.0-okd-scos.16",
    "4.18.0-rc.1+zz",
    "4.18.0-rc.1.1",
    "4.18.0+001",
    "4.18.9",
    "4.18.10",
    "5.0.0",
};

TEST_EACH(versions_are_ordered_by_precedence, ascending)
{
    int order;

    for (int i = 0; i < (int)(sizeof ascending / sizeof *ascending); i++) {
        ASSERT_OK(occonfig_semver_compare(&order, ascending[_i], ascending[i], &test_error));
        ck_assert_msg(order == (_i > i) - (_i < i), "%s and %s", ascending[_i], ascending[i]);
    }
}

TEST(build_metadata_does_not_count)
{
    int order;

    ASSERT_OK(occonfig_semver_compare(&order, "4.1.0-a+amd64", "4.1.0-a+s390x.1", &test_error));
    ck_assert_int_eq(order, 0);
}

static const char *const malformed[] = {
    "",          "4",
    "4.18",      "4.18.",
    "v4.18.0",   "4.018.0",
    "4.18.0.1",  "4.18.0-",
    "4.18.0-01", "4.18.0-a..b",
    "4.18.0+",   "4.18.0 ",
    "4.-1.0",    "4.18.99999999999999999999",
    "4.18.0-é",
};

TEST_EACH(malformed_versions_are_refused, malformed)
{
    int order;

    ASSERT_FAILS(occonfig_semver_compare(&order, malformed[_i], "1.0.0", &test_error),
                 OCCONFIG_ESYNTAX, "is not a version");
    ASSERT_FAILS(occonfig_semver_compare(&order, "1.0.0", malformed[_i], &test_error),
                 OCCONFIG_ESYNTAX, "is not a version");
}
