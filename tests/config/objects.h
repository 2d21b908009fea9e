/* Shorthands for the objects that the helpers' tests read. */
#ifndef TEST_CONFIG_OBJECTS_H
#define TEST_CONFIG_OBJECTS_H

#include "test.h"

/* An object of config.openshift.io/v1 whose other members are YAML in flow style. */
static inline const occonfig_object *config_object(const char *kind, const char *members)
{
    return test_parse(
        test_format("{apiVersion: config.openshift.io/v1, kind: %s, %s}", kind, members));
}

static inline const char *joined(const occonfig_strings *list)
{
    const char *text = "";

    for (size_t i = 0; i < list->len; i++)
        text = test_format("%s%s%s", text, i ? " " : "", list->items[i]);
    return text;
}

#endif
