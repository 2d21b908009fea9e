/* Shorthands for the objects that the helpers' tests read. */
#ifndef TEST_OBJECTS_H
#define TEST_OBJECTS_H

#include "test.h"

/* An object of config.openshift.io/v1 whose other members are YAML in flow style. */
static inline const occonfig_object *config_object(const char *kind, const char *members)
{
    return test_parse(
        test_format("{apiVersion: config.openshift.io/v1, kind: %s, %s}", kind, members));
}

/* 2025-01-01T00:00:00Z. */
enum {
    NEW_YEAR = 1735689600,
    MINUTE = 60,
};

static inline const occonfig_value *value_at(const occonfig_object *object, const char *pointer)
{
    return occonfig_value_find(occonfig_object_value(object), pointer);
}

/* The `member` of the object's condition of that type, or NULL. */
static inline const char *condition_member(const occonfig_object *object, const char *type,
                                           const char *member)
{
    const occonfig_value *conditions = value_at(object, "/status/conditions");

    for (size_t i = 0; i < occonfig_value_len(conditions); i++) {
        const occonfig_value *condition = occonfig_value_at(conditions, i);
        if (strcmp(occonfig_value_string(occonfig_value_get(condition, "type")), type) == 0)
            return occonfig_value_string(occonfig_value_get(condition, member));
    }
    return NULL;
}

/* "STATUS/REASON", or "absent". */
static inline const char *condition_brief(const occonfig_object *object, const char *type)
{
    const char *status = condition_member(object, type, "status");
    const char *reason = condition_member(object, type, "reason");

    return status ? test_format("%s/%s", status, reason ? reason : "") : "absent";
}

static inline const char *joined(const occonfig_strings *list)
{
    const char *text = "";

    for (size_t i = 0; i < list->len; i++)
        text = test_format("%s%s%s", text, i ? " " : "", list->items[i]);
    return text;
}

#endif
