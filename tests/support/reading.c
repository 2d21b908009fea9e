#include "reading.h"

static void close_reader(void *reader)
{
    occonfig_reader_close(reader);
}

occonfig_reader *keep_reader(occonfig_reader *reader)
{
    return test_defer(close_reader, reader);
}

const occonfig_object *get(occonfig_reader *reader, const char *resource, const char *name)
{
    const occonfig_object *object;

    ASSERT_OK(occonfig_reader_get(&object, reader, V1, resource, name, NULL, &test_error));
    return test_keep(object);
}

const char *names(occonfig_reader *reader, const char *resource,
                  const occonfig_request_options *options)
{
    const occonfig_object *list;
    const char *joined = "";

    ASSERT_OK(occonfig_reader_list(&list, reader, V1, resource, options, &test_error));
    test_keep(list);
    for (size_t i = 0; i < occonfig_object_item_count(list); i++)
        joined = test_format("%s%s%s", joined, i ? " " : "",
                             occonfig_object_name(occonfig_object_item(list, i)));
    return joined;
}

const occonfig_value *value_at(const occonfig_object *object, const char *pointer)
{
    return occonfig_value_find(occonfig_object_value(object), pointer);
}

const char *text_at(const occonfig_object *object, const char *pointer)
{
    const char *text = occonfig_value_string(value_at(object, pointer));
    return text ? text : "(none)";
}

static void free_objects(void *objects)
{
    occonfig_objects_free(objects);
}

const occonfig_objects *parse_all(const char *text)
{
    const occonfig_objects *objects;

    ASSERT_OK(occonfig_parse_all(&objects, text, strlen(text), NULL, &test_error));
    return test_defer(free_objects, (void *)objects);
}

static void close_watch(void *opened)
{
    occonfig_watch_close(opened);
}

occonfig_watch *watch(occonfig_reader *reader, const char *resource, const char *name,
                      occonfig_watch_options options)
{
    occonfig_watch *opened;

    options.size = sizeof options;
    ASSERT_OK(occonfig_watch_open(&opened, reader, V1, resource, name, &options, &test_error));
    return test_defer(close_watch, opened);
}

const char *next_change(occonfig_watch *watch, const char *pointer)
{
    const occonfig_object *before, *after;

    ASSERT_OK(occonfig_watch_next(&before, &after, watch, 60000, &test_error));
    return test_format("%s>%s", before ? text_at(test_keep(before), pointer) : "-",
                       after ? text_at(test_keep(after), pointer) : "-");
}
