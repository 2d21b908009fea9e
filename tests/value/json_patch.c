/* What a patch does is held to a server in tests/fake. These are its limits. */
#include "value/json_patch.h"

#include "base/buffer.h"
#include "test.h"

static occonfig_code patch_times(const char *base, const char *operation, int times)
{
    occ_buffer text = {0};
    occ_arena arena = {0};
    const occonfig_value *result;

    occ_buffer_puts(&text, "{base: ");
    occ_buffer_printf(&text, "%s, patch: [", base);
    for (int i = 0; i < times; i++)
        occ_buffer_printf(&text, "%s, ", operation);
    occ_buffer_puts(&text, "]}");

    const occonfig_value *given = occonfig_object_value(test_parse(occ_buffer_text(&text)));
    occonfig_code code = occ_json_patch(&result, &arena, occonfig_value_get(given, "base"),
                                        occonfig_value_get(given, "patch"), &test_error);
    occ_buffer_free(&text);
    occ_arena_free(&arena);
    return code;
}

TEST(a_json_patch_has_a_server_s_number_of_operations)
{
    ASSERT_OK(patch_times("{}", "{op: add, path: /a, value: 1}", 10000));
    ASSERT_FAILS(patch_times("{}", "{op: add, path: /a, value: 1}", 10001), OCCONFIG_ELIMIT,
                 "10,000");
}

TEST(a_json_patch_cannot_double_a_document_for_ever)
{
    ASSERT_FAILS(patch_times("{a: [x]}", "{op: copy, from: /a, path: /a/-}", 64), OCCONFIG_EINVALID,
                 "3 MiB");
}

TEST(a_json_patch_cannot_pass_the_depth_limit)
{
    static const char wrap[] = "{op: add, path: /b, value: {}}, {op: move, from: /a, path: /b/a},"
                               "{op: move, from: /b, path: /a}";

    ASSERT_OK(patch_times("{a: 1}", wrap, 255));
    ASSERT_FAILS(patch_times("{a: 1}", wrap, 256), OCCONFIG_EINVALID, "depth limit");
}

TEST(a_json_patch_that_rewrites_too_much_is_given_up)
{
    ASSERT_FAILS(patch_times("{a: []}", "{op: add, path: /a/0, value: 1}", 10000), OCCONFIG_ELIMIT,
                 "64 MiB");
}
