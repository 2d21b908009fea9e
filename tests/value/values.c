#include <math.h>

#include "test.h"
#include "value/builder.h"
#include "value/patch.h"

static void release(void *owner)
{
    occ_shared_unref(owner);
}

static occ_arena *new_arena(void)
{
    return occ_shared_arena(test_defer(release, occ_shared_new(0)));
}

TEST(absent_null_empty_and_zero_are_all_different)
{
    const occonfig_value *all = test_value("[null, '', 0, false, [], {}]");

    for (size_t i = 0; i <= 6; i++) {
        for (size_t k = 0; k <= 6; k++)
            ck_assert(occonfig_value_equal(occonfig_value_at(all, i), occonfig_value_at(all, k)) ==
                      (i == k));
    }
    ck_assert(occonfig_value_int(occonfig_value_at(all, 2)).present);
    ck_assert(occonfig_value_bool(occonfig_value_at(all, 3)).present);
    ck_assert(!occonfig_value_bool(occonfig_value_at(all, 2)).present);
    ck_assert(isnan(occonfig_value_float(NULL)));
    ck_assert_int_eq(occonfig_value_type(occonfig_value_at(all, 6)), OCCONFIG_TYPE_ABSENT);
}

static const struct {
    const char *a, *b;
    bool equal;
} pairs[] = {
    {"{\"a\":1,\"b\":[2.0]}", "{\"b\":[2],\"a\":1.0}", true},
    {"[9007199254740993]", "[9007199254740992.0]", false},
    {"[0.0]", "[-0.0]", true},
    {"[1,2]", "[2,1]", false},
    {"{\"a\":1,\"b\":2}", "{\"a\":2,\"b\":1}", false},
    {"{\"a\":null}", "{\"b\":null}", false},
    {"[\"a\\u0000b\"]", "[\"a\\u0000c\"]", false},
};

TEST_EACH(equality_and_hashes_go_by_meaning, pairs)
{
    const occonfig_value *a = test_value(pairs[_i].a), *b = test_value(pairs[_i].b);

    ck_assert(occonfig_value_equal(a, b) == pairs[_i].equal);
    ck_assert((occ_value_hash(a) == occ_value_hash(b)) == pairs[_i].equal);
}

TEST(a_string_with_nul_never_reads_as_its_prefix)
{
    const occonfig_value *map = test_value("{\"a\\u0000b\": \"x\\u0000y\"}");
    size_t len;

    ck_assert_ptr_null(occonfig_value_get(map, "a"));
    ck_assert_ptr_null(occonfig_value_string(occonfig_value_at(map, 0)));
    ck_assert_mem_eq(occonfig_value_bytes(occonfig_value_at(map, 0), &len), "x\0y", 4);
    ck_assert_uint_eq(len, 3);
}

TEST(pointers_follow_rfc_6901)
{
    const occonfig_value *root = test_value("{a/b: [x, z], m~n: 1, '': {'': 2}, '0': 3}");

    ck_assert_ptr_eq(occonfig_value_find(root, ""), root);
    ASSERT_VALUE(occonfig_value_find(root, "/a~1b/1"), "z");
    ASSERT_VALUE(occonfig_value_find(root, "/m~0n"), "1");
    ASSERT_VALUE(occonfig_value_find(root, "//"), "2");
    ASSERT_VALUE(occonfig_value_find(root, "/0"), "3");

    const char *const misses[] = {"0", "/a~1b/01", "/a~1b/-", "/a~1b/2", "/m~n", "/m~0", "/0/0"};
    for (size_t i = 0; i < OCC_COUNT(misses); i++)
        ck_assert_msg(!occonfig_value_find(root, misses[i]), "%s", misses[i]);
}

static const struct {
    const char *pointer, *value; /* no value removes */
    occonfig_code code;
    const char *result;
} edits[] = {
    {"/a", "2", OCCONFIG_OK, "{\"a\":2,\"l\":[1],\"z\":null}"},
    {"/z/b~1c/-", "2", OCCONFIG_OK, "{\"a\":1,\"l\":[1],\"z\":{\"b/c\":[2]}}"},
    {"/l/1", "null", OCCONFIG_OK, "{\"a\":1,\"l\":[1,null],\"z\":null}"},
    {"", "[]", OCCONFIG_OK, "[]"},
    {"/l/0", NULL, OCCONFIG_OK, "{\"a\":1,\"l\":[],\"z\":null}"},
    {"/a", NULL, OCCONFIG_OK, "{\"l\":[1],\"z\":null}"},
    {"/b", NULL, OCCONFIG_EABSENT, "nothing to remove"},
    {"", NULL, OCCONFIG_EARGUMENT, "whole object"},
    {"a", "2", OCCONFIG_EARGUMENT, "not a JSON Pointer"},
    {"/a/b", "2", OCCONFIG_ETYPE, "\"/a\" holds an integer"},
    {"/l/2", "2", OCCONFIG_EABSENT, "\"/l\" is a list of 1"},
};

TEST_EACH(pointer_edits_keep_the_rest_in_order, edits)
{
    const occonfig_value *base = test_value("{a: 1, l: [1], z: null}"), *result;
    const char *pointer = edits[_i].pointer, *value = edits[_i].value;
    occonfig_code code =
        value ? occ_value_set(&result, new_arena(), base, pointer, test_value(value), &test_error)
              : occ_value_remove(&result, new_arena(), base, pointer, &test_error);

    ASSERT_FAILS(code, edits[_i].code, edits[_i].code ? edits[_i].result : "");
    if (code == OCCONFIG_OK)
        ck_assert_str_eq(test_serialize(result, OCCONFIG_FORMAT_JSON), edits[_i].result);
}

TEST(an_edit_cannot_pass_the_depth_limit)
{
    char *pointer = memset(test_format("%100000s", ""), '/', 100000);
    const occonfig_value *result;

    ASSERT_FAILS(occ_value_set(&result, new_arena(), test_value("{}"), pointer, test_value("1"),
                               &test_error),
                 OCCONFIG_ELIMIT, "depth limit");
}

static const char *const patches[][3] = {
    {"{a: 1, b: 2}", "{a: null, c: 3}", "{b: 2, c: 3}"},
    {"{a: {b: 1, c: null}}", "{a: {b: [null]}}", "{a: {b: [null], c: null}}"},
    {"{a: [1]}", "{a: {b: {c: null}}}", "{a: {b: {}}}"},
    {"{a: 1}", "[2]", "[2]"},
};

TEST_EACH(merge_patches_follow_rfc_7386, patches)
{
    const occonfig_value *result;

    ASSERT_OK(occ_value_patch(&result, new_arena(), test_value(patches[_i][0]),
                              test_value(patches[_i][1]), &test_error));
    ASSERT_VALUE(result, patches[_i][2]);
}

TEST(the_builder_skips_absent_values_and_reports_misuse)
{
    occ_builder builder = {.arena = new_arena()};
    const occonfig_value *root;

    occ_open_map(&builder, NULL);
    occ_put_string(&builder, "absent", NULL);
    occ_put_strings(&builder, "a", &(occonfig_strings){1, (const char *[]){"x"}});
    occ_put_int(&builder, "b", 1);
    occ_put_format(&builder, "b", "%d%%", 5);
    occ_close(&builder);
    ASSERT_OK(occ_builder_finish(&root, &builder, &test_error));
    ASSERT_VALUE(root, "{a: [x], b: 5%}");

    occ_open_map(&builder, NULL);
    occ_put_int(&builder, NULL, 1);
    occ_close(&builder);
    ASSERT_FAILS(occ_builder_finish(&root, &builder, &test_error), OCCONFIG_EARGUMENT,
                 "lacks its key");
    occ_open_list(&builder, NULL);
    ASSERT_FAILS(occ_builder_finish(&root, &builder, &test_error), OCCONFIG_EARGUMENT,
                 "finished root");
}
