#include <stdlib.h>

#include "base/buffer.h"
#include "test.h"

static char *finish(occ_buffer *text)
{
    return test_defer(free, occ_buffer_take(text));
}

static occonfig_code parse(const char *text)
{
    const occonfig_object *object;
    occonfig_code code = occonfig_parse(&object, text, strlen(text), NULL, &test_error);
    occonfig_object_unref(object);
    return code;
}

static const char *nested(const char *open, const char *close, int depth)
{
    occ_buffer text = {0};
    for (int i = 0; i < 2 * depth; i++)
        occ_buffer_printf(&text, "%s%s", i == depth ? "1" : "", i < depth ? open : close);
    return finish(&text);
}

static const char *const brackets[][2] = {{"[", "]"}, {"{\"a\":", "}"}, {"{a: ", "}"}, {"- ", ""}};

static void *use_the_deepest_tree(void *text)
{
    const occonfig_value *value = occonfig_object_value(test_parse(text));
    const occonfig_object *copy;

    ASSERT_OK(occonfig_object_from_value(&copy, value, &test_error));
    ASSERT_VALUE(occonfig_object_value(test_keep(copy)),
                 test_serialize(value, OCCONFIG_FORMAT_YAML));
    ASSERT_VALUE(value, test_serialize(value, OCCONFIG_FORMAT_JSON_INDENTED));
    return NULL;
}

TEST_EACH(the_depth_limit_is_exact_and_fits_a_small_stack, brackets)
{
    test_on_small_stack(use_the_deepest_tree,
                        (void *)nested(brackets[_i][0], brackets[_i][1], 256));
    ASSERT_FAILS(parse(nested(brackets[_i][0], brackets[_i][1], 257)), OCCONFIG_ELIMIT,
                 "depth limit");
    ASSERT_FAILS(parse(nested(brackets[_i][0], brackets[_i][1], 100000)), OCCONFIG_ELIMIT,
                 "depth limit");
}

TEST(an_alias_cannot_pass_the_depth_limit)
{
    ASSERT_FAILS(parse(test_format("a: &a %s\nb: [*a]", nested("[", "]", 255))), OCCONFIG_ELIMIT,
                 "depth limit");
}

static const struct {
    int leaf_bytes, doublings;
} bombs[] = {{1, 30}, {1000000, 8}};

TEST_EACH(aliases_cannot_multiply_nodes_or_bytes, bombs)
{
    occ_buffer text = {0};

    occ_buffer_printf(&text, "a0: &a0 x%0*d\n", bombs[_i].leaf_bytes, 0);
    for (int i = 1; i < bombs[_i].doublings; i++)
        occ_buffer_printf(&text, "a%d: &a%d [*a%d, *a%d]\n", i, i, i - 1, i - 1);
    ASSERT_FAILS(parse(finish(&text)), OCCONFIG_ELIMIT, "alias limit");
}

TEST(the_size_limit_holds_and_can_be_moved)
{
    size_t len = (64 << 20) + 1;
    char *text = memset(test_defer(free, malloc(len)), ' ', len);
    occonfig_parse_options options = {.size = sizeof options, .max_bytes = len};
    const occonfig_object *object;

    text[0] = '[';
    text[len - 1] = ']';
    ASSERT_FAILS(occonfig_parse(&object, text, len, NULL, &test_error), OCCONFIG_ELIMIT,
                 "size limit: the input is larger than 64 MiB");
    ASSERT_OK(occonfig_parse(&object, text, len, &options, &test_error));
    occonfig_object_unref(object);

    options.max_bytes = 10;
    ASSERT_FAILS(occonfig_load(&object, "/dev/zero", &options, &test_error), OCCONFIG_ELIMIT,
                 "/dev/zero: size limit: the input is larger than 10 bytes");
    ASSERT_FAILS(parse("[1e999]"), OCCONFIG_ELIMIT, "overflows");
}

TEST(very_many_keys_and_anchors_are_all_found)
{
    enum {
        COUNT = 100000
    };
    occ_buffer forward = {0}, backward = {0};

    for (int i = 0; i < COUNT; i++) {
        occ_buffer_printf(&forward, "k%06d: [&a%d %d, *a%d]\n", i, i, i, i / 2);
        int back = COUNT - 1 - i;
        occ_buffer_printf(&backward, "%c\"k%06d\":0,\"k%06d\":[%d,%d]", i ? ',' : '{', back, back,
                          back, back / 2);
    }
    occ_buffer_putc(&backward, '}');
    ck_assert(occonfig_object_equal(test_parse(finish(&forward)), test_parse(finish(&backward))));
}
