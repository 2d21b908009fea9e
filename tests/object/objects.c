#include "base/common.h"
#include "test.h"

static void release(void *objects)
{
    occonfig_objects_free(objects);
}

static const occonfig_objects *parse_all(const char *text, occonfig_parse_options options)
{
    const occonfig_objects *objects;

    options.size = sizeof options;
    ASSERT_OK(occonfig_parse_all(&objects, text, strlen(text), &options, &test_error));
    return test_defer(release, (void *)objects);
}

TEST(items_of_a_typed_list_get_its_type_while_the_list_stays_as_it_was)
{
    const char *text = "{apiVersion: config.openshift.io/v1, kind: ClusterOperatorList,"
                       " items: [{kind: '', metadata: {name: dns, namespace: ns}}]}";
    const occonfig_object *list = test_parse(text), *item = occonfig_object_item(list, 0);

    ck_assert_str_eq(occonfig_object_kind(item), "ClusterOperator");
    ck_assert_str_eq(occonfig_object_api_version(item), "config.openshift.io/v1");
    ck_assert_str_eq(occonfig_object_name(item), "dns");
    ck_assert_str_eq(occonfig_object_namespace(item), "ns");
    ck_assert_ptr_null(occonfig_object_item(list, 1));
    ASSERT_VALUE(occonfig_value_find(occonfig_object_value(list), "/items/0/kind"), "''");
}

TEST(lists_unwrap_at_any_depth_and_may_be_empty)
{
    const char *text = "{kind: List, items: [{kind: A}, {kind: BList, items: [{}, {}]}]}\n---\n"
                       "{kind: List, items: []}\n---\n{kind: CList, items: null}\n---\n"
                       "{kind: AllowList, spec: {}}";
    const occonfig_objects *objects =
        parse_all(text, (occonfig_parse_options){.unwrap_lists = true});

    ck_assert_uint_eq(objects->len, 4);
    ck_assert_str_eq(occonfig_object_kind(objects->items[2]), "B");
    ck_assert(!occonfig_object_is_list(objects->items[3]));
    ck_assert_uint_eq(parse_all(text, (occonfig_parse_options){0})->len, 4);
    ck_assert(occonfig_object_is_list(parse_all(text, (occonfig_parse_options){0})->items[1]));
}

TEST(a_default_type_goes_only_to_documents_without_one)
{
    const occonfig_objects *objects =
        parse_all("{\"a\":1} null {\"kind\":\"B\"}",
                  (occonfig_parse_options){.api_version = "v1", .kind = "A", .file = "x.json"});

    ASSERT_VALUE(occonfig_object_value(objects->items[0]), "{apiVersion: v1, kind: A, a: 1}");
    ASSERT_VALUE(occonfig_object_value(objects->items[1]), "{apiVersion: v1, kind: B}");
    ck_assert_str_eq(occonfig_object_file(objects->items[1]), "x.json");
}

TEST(an_item_outlives_its_list)
{
    const char *text = "{kind: List, items: [{kind: A}]}";
    const occonfig_object *list;

    ASSERT_OK(occonfig_parse(&list, text, strlen(text), NULL, &test_error));
    const occonfig_object *item = test_keep(occonfig_object_ref(occonfig_object_item(list, 0)));
    occonfig_object_unref(list);
    ck_assert_str_eq(occonfig_object_kind(item), "A");
}

TEST(null_arguments_are_errors_or_harmless)
{
    const occonfig_object *object;
    char *text;

    ASSERT_FAILS(occonfig_parse(NULL, "{}", 2, NULL, &test_error), OCCONFIG_EARGUMENT,
                 "object is NULL");
    ASSERT_FAILS(occonfig_parse(&object, NULL, 2, NULL, &test_error), OCCONFIG_EARGUMENT,
                 "text is NULL");
    ASSERT_FAILS(occonfig_load(&object, NULL, NULL, &test_error), OCCONFIG_EARGUMENT,
                 "path is NULL");
    ASSERT_FAILS(occonfig_object_serialize(&text, NULL, test_parse("{}"), 9, &test_error),
                 OCCONFIG_EARGUMENT, "unknown format");
    ck_assert_int_eq(occonfig_parse(&object, "{", 1, NULL, NULL), OCCONFIG_ESYNTAX);
    ck_assert_ptr_null(occonfig_object_name(NULL));
    ck_assert_uint_eq(occonfig_object_item_count(NULL), 0);
    occonfig_object_unref(NULL);
}

TEST(options_of_older_and_newer_programs_are_understood)
{
    struct {
        occonfig_parse_options known;
        size_t unknown;
    } options = {{.size = sizeof(size_t), .max_bytes = 1}};
    const occonfig_object *object;

    ASSERT_OK(occonfig_parse(&object, "{}", 2, &options.known, &test_error));
    occonfig_object_unref(object);
    options.known.size = sizeof options;
    ASSERT_FAILS(occonfig_parse(&object, "{}", 2, &options.known, &test_error), OCCONFIG_ELIMIT,
                 "size");
    options.unknown = 1;
    ASSERT_FAILS(occonfig_parse(&object, "{}", 2, &options.known, &test_error), OCCONFIG_EABI,
                 "newer");
    options.known.size = 0;
    ASSERT_FAILS(occonfig_parse(&object, "{}", 2, &options.known, &test_error), OCCONFIG_EARGUMENT,
                 "`size`");
}
