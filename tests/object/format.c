#include <math.h>

#include <occonfig/cleanup.h>

#include "test.h"

#define ASSERT_MAKES(wanted, ...)                                           \
    do {                                                                    \
        OCCONFIG_AUTO(object) made = NULL;                                  \
        ASSERT_OK(occonfig_object_format(&made, &test_error, __VA_ARGS__)); \
        ASSERT_VALUE(occonfig_object_value(made), wanted);                  \
    } while (0)

static const char *const awkward[] = {
    "",    "true", "007", "null",    "a, b: c}", "x\n  admin: true", "\"}, {\"", "'", "*a", "&a b",
    "# c", "<<",   "%s",  "\\u0000", "---",      "\xF4\x80\x80\x80", "  é  ",
};

TEST_EACH(an_argument_stays_text_wherever_it_stands, awkward)
{
    const char *text = awkward[_i];
    OCCONFIG_AUTO(object) flow = NULL;
    OCCONFIG_AUTO(object) block = NULL;

    ASSERT_OK(occonfig_object_format(
        &flow, &test_error, "{\"a\": %s, \"b\": \"<%s>\", \"c\": {%s: 1}}", text, text, text));
    ASSERT_OK(occonfig_object_format(&block, &test_error, "a: '%s'\nb: |-\n  <%s>\nc:\n  %s: 1\n",
                                     text, text, text));
    ck_assert(occonfig_object_equal(flow, block));
    ck_assert(occonfig_object_has(flow, "/a", text) &&
              occonfig_object_has(flow, "/b", test_format("<%s>", text)));

    const occonfig_value *root = occonfig_object_value(flow),
                         *inner = occonfig_value_get(root, "c");
    ck_assert(occonfig_value_len(root) == 3 && occonfig_value_len(inner) == 1 &&
              occonfig_value_get(inner, text));
}

TEST(a_whole_value_has_its_arguments_type)
{
    const char *volatile none = NULL;

    ASSERT_MAKES("{a: [-1, 2, -3, 4, 9007199254740993, 6, 1.5, true, false, null, ab]}",
                 "{a: [%d, %u, %ld, %zu, %lld, %llu, %g, %hhu, %hhu, %s, %.*s]}", -1, 2U, -3L,
                 (size_t)4, 9007199254740993LL, 6ULL, 1.5, true, false, none, 2, "abc");
    ASSERT_MAKES("{a: '1', b: 'true', c: n-2, '3': 50%}",
                 "{a: '%d', b: \"%hhu\", c: n-%d, %d: %d%%}", 1, true, 2, 3, 50);
    ASSERT_MAKES("{a: {b: [1]}, c: null}", "{a: %p, c: %p}", (const void *)test_value("{b: [1]}"),
                 NULL);
}

TEST(a_formatted_object_has_its_view)
{
    OCCONFIG_AUTO(object) made = NULL;
    OCCONFIG_AUTO_VIEW(v1_proxy) proxy = NULL;

    ASSERT_OK(occonfig_object_format(
        &made, &test_error, "{apiVersion: config.openshift.io/v1, kind: %s, spec: {noProxy: %s}}",
        "Proxy", "a,b"));
    ASSERT_OK(occonfig_as_v1_proxy(&proxy, made, &test_error));
    ck_assert_str_eq(proxy->spec->no_proxy, "a,b");
    ck_assert(occonfig_object_has(made, "/spec", NULL) &&
              !occonfig_object_has(made, "/status", NULL));
    ck_assert(!occonfig_object_has(made, "/spec/noProxy", "a") &&
              !occonfig_object_has(NULL, "", NULL));
}

TEST(what_cannot_be_put_in_is_refused)
{
    const char *volatile none = NULL;
    const occonfig_object *made;

    ASSERT_FAILS(occonfig_object_format(&made, &test_error, "a: %5d", 1), OCCONFIG_EARGUMENT,
                 "no flags");
    ASSERT_FAILS(occonfig_object_format(&made, &test_error, "a: x%s", none), OCCONFIG_EARGUMENT,
                 "NULL");
    ASSERT_FAILS(occonfig_object_format(&made, &test_error, "a: %s", "\xff"), OCCONFIG_EARGUMENT,
                 "UTF-8");
    ASSERT_FAILS(occonfig_object_format(&made, &test_error, "a: %g", NAN), OCCONFIG_EARGUMENT,
                 "finite");
    ASSERT_FAILS(occonfig_object_format(&made, &test_error, "a: %llu", ~0ULL), OCCONFIG_EARGUMENT,
                 "63 bits");
    ASSERT_FAILS(occonfig_object_format(&made, &test_error, "a: \xF4\x80\x80\x80 %d", 1),
                 OCCONFIG_EARGUMENT, "U+100000");
    ASSERT_FAILS(occonfig_object_format(&made, &test_error, "a: 1\nb: [%d", 1), OCCONFIG_ESYNTAX,
                 "format:");
    ck_assert_ptr_null(made);
}

TEST(times_are_written_as_objects_have_them)
{
    occonfig_time_text room;

    ck_assert_str_eq(occonfig_time_format(&room, 1704164645), "2024-01-02T03:04:05Z");
    ck_assert_str_eq(occonfig_time_format_micro(&room, 1704164645000006),
                     "2024-01-02T03:04:05.000006Z");
    ck_assert_str_eq(occonfig_time_format_micro(&room, -1), "1969-12-31T23:59:59.999999Z");
    ck_assert_str_eq(occonfig_time_format(&room, 253402300799), "9999-12-31T23:59:59Z");
    ck_assert(!occonfig_time_format(&room, 253402300800) &&
              !occonfig_time_format_micro(&room, INT64_MIN));
}
