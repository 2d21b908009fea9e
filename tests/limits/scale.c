/* The widest and the deepest objects, through the calls that no command makes. A quadratic step
 * would not finish. */
#include <stdlib.h>

#include <occonfig/json-c.h>
#include <occonfig/occonfig.h>

#include "base/buffer.h"
#include "test.h"

#define HEAD "{\"apiVersion\":\"config.openshift.io/v1\",\"kind\":\"Proxy\","

enum {
    MANY = 100 * 1000,
};

static occonfig_fake *fake;
static occonfig_reader *reader;

static void release_fake(void *unused)
{
    (void)unused;
    occonfig_reader_close(reader);
    occonfig_fake_free(fake);
}

static void open_fake(void)
{
    ASSERT_OK(occonfig_fake_new(&fake, NULL, &test_error));
    ASSERT_OK(occonfig_fake_open(&reader, fake, NULL, NULL, &test_error));
    test_defer(release_fake, fake);
}

/* The keys have one length and one middle, which is all that the parser's quick filter looks at. */
static const occonfig_object *labelled(int first, int step)
{
    occ_buffer text = {0};

    occ_buffer_puts(&text, HEAD "\"spec\":{},\"metadata\":{\"name\":\"cluster\",\"labels\":{");
    for (int i = 0; i < MANY; i++)
        occ_buffer_printf(&text, "%s\"same-start%07d\":\"v\"", i ? "," : "", first + i * step);
    occ_buffer_puts(&text, "}}}");
    return test_parse(test_defer(free, occ_buffer_take(&text)));
}

static size_t label_count(const occonfig_object *object)
{
    return occonfig_value_len(
        occonfig_value_find(occonfig_object_value(test_keep(object)), "/metadata/labels"));
}

TEST(very_many_keys_are_edited_and_compared)
{
    const occonfig_object *from = labelled(0, 1), *to = labelled(2 * MANY, -2), *patch, *made;
    const occonfig_v1_proxy *base, *over, *merged;

    ASSERT_OK(occonfig_object_set_string(&made, from, "/metadata/labels/a", "", NULL, &test_error));
    ck_assert_uint_eq(label_count(made), MANY + 1);
    ASSERT_OK(occonfig_object_diff(&patch, from, to, &test_error));
    ck_assert_uint_eq(label_count(patch), MANY + 2);
    ASSERT_OK(occonfig_object_patch(&made, from, occonfig_object_value(patch), NULL, &test_error));
    ck_assert(occonfig_object_equal(test_keep(made), to));

    ASSERT_OK(occonfig_as_v1_proxy(&base, from, &test_error));
    ASSERT_OK(occonfig_as_v1_proxy(&over, to, &test_error));
    test_keep(base->object);
    test_keep(over->object);
    ASSERT_OK(occonfig_merge_v1_proxy(&merged, base, over, &test_error));
    ck_assert_uint_eq(label_count(merged->object), MANY + MANY / 2 + 1);
}

TEST(the_fake_takes_very_many_keys)
{
    const occonfig_object *stored;

    open_fake();
    ASSERT_OK(occonfig_fake_put(fake, labelled(0, 1), &test_error));
    ASSERT_OK(occonfig_reader_apply(&stored, reader, labelled(2 * MANY, -1), NULL, &test_error));
    ck_assert_uint_eq(label_count(stored), 2 * (size_t)MANY);
}

TEST(the_fake_and_a_watch_take_very_many_objects)
{
    const occonfig_object *list;
    occonfig_watch *watch;
    occ_buffer text = {0};

    occ_buffer_puts(&text, "{\"apiVersion\":\"v1\",\"kind\":\"NodeList\",\"items\":[");
    for (int i = 1; i <= MANY; i++)
        occ_buffer_printf(&text, "{\"metadata\":{\"name\":\"n%06d\"}}%s", MANY - i,
                          i < MANY ? "," : "]}");
    open_fake();
    ASSERT_OK(
        occonfig_fake_put(fake, test_parse(test_defer(free, occ_buffer_take(&text))), &test_error));
    ASSERT_OK(occonfig_watch_open(&watch, reader, "v1", "nodes", NULL, NULL, &test_error));
    ASSERT_OK(occonfig_watch_dispatch(watch, NULL, NULL, &test_error));
    ASSERT_OK(occonfig_watch_list(&list, watch, &test_error));
    ck_assert_uint_eq(occonfig_object_item_count(test_keep(list)), MANY);
    occonfig_watch_close(watch);
    for (size_t i = 0; i < MANY; i++)
        ASSERT_OK(occonfig_reader_delete(reader, "v1", "nodes",
                                         occonfig_object_name(occonfig_object_item(list, i)), NULL,
                                         &test_error));
}

static const occonfig_object *deepest(const char *leaf)
{
    const char *text = leaf;

    for (int level = 1; level < 256; level++)
        text = test_format("{\"a\":%s}", text);
    return test_parse(test_format(
        "{\"apiVersion\":\"a.test/v1\",\"kind\":\"A\",\"metadata\":{\"name\":\"n\"},\"a\":%s}",
        text));
}

static void *change_the_deepest(void *unused)
{
    const occonfig_object *from = deepest("1"), *to = deepest("2"), *patch, *made;
    const occonfig_request_options forced = {sizeof forced, .force = true};
    const char *pointer = "";
    json_object *json;

    for (int level = 0; level < 256; level++)
        pointer = test_format("%s/a", pointer);
    ASSERT_OK(occonfig_object_set_int(&made, from, pointer, 2, NULL, &test_error));
    ck_assert(occonfig_object_equal(test_keep(made), to));
    ASSERT_OK(occonfig_object_diff(&patch, from, to, &test_error));
    ASSERT_OK(occonfig_object_patch(&made, from, occonfig_object_value(test_keep(patch)), NULL,
                                    &test_error));
    ck_assert(occonfig_object_equal(test_keep(made), to));

    ASSERT_OK(occonfig_value_to_json_c(&json, occonfig_object_value(to), &test_error));
    ASSERT_OK(occonfig_object_from_json_c(&made, json, &test_error));
    json_object_put(json);
    ck_assert(occonfig_object_equal(test_keep(made), to));

    open_fake();
    ASSERT_OK(occonfig_fake_put(fake, from, &test_error));
    ASSERT_OK(occonfig_reader_apply(&made, reader, to, &forced, &test_error));
    ASSERT_VALUE(occonfig_value_find(occonfig_object_value(test_keep(made)), pointer), "2");
    return unused;
}

TEST(the_deepest_object_is_changed_on_a_small_stack)
{
    test_on_small_stack(change_the_deepest, NULL);
}
