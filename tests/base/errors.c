#include "base/error.h"
#include "test.h"

TEST(an_error_keeps_its_place_when_context_is_added)
{
    occ_place place = {"a.yaml", 3, 7, "spec.x", 422};
    occonfig_code code = occ_fail_at(&test_error, OCCONFIG_ETYPE, &place, "bad %d", 1);

    code = occ_error_wrap(&test_error, code, OCCONFIG_ECONFIG, "reading");
    ck_assert_str_eq(occonfig_error_file(test_error), "a.yaml");
    ck_assert_str_eq(occonfig_error_field(test_error), "spec.x");
    ck_assert_uint_eq(occonfig_error_line(test_error), 3);
    ck_assert_uint_eq(occonfig_error_column(test_error), 7);
    ck_assert_int_eq(occonfig_error_http_status(test_error), 422);
    ASSERT_FAILS(code, OCCONFIG_ECONFIG, "reading: a.yaml:3:7: spec.x: bad 1");
}

TEST(a_message_cannot_command_a_terminal)
{
    ASSERT_FAILS(occonfig_error_set(&test_error, OCCONFIG_ESERVER, "%s", "\033[2J\xC2\x9B\xFF\né"),
                 OCCONFIG_ESERVER, "\\x1b[2J\\xc2\\x9b\\xff\né");
}

TEST(codes_have_names)
{
    ck_assert_str_eq(occonfig_code_name(OCCONFIG_EFORBIDDEN), "EFORBIDDEN");
    ck_assert_str_eq(occonfig_code_name((occonfig_code)999), "EUNKNOWN");
}
