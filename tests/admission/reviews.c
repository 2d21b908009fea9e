#include "reviews.h"

#include <stdlib.h>

static void free_arena(void *arena)
{
    occ_arena_free(arena);
    free(arena);
}

static const char *verdict_word(const occ_objection *objection)
{
    if (objection->outcome != OCC_OUTCOME_REFUSED)
        return objection->outcome == OCC_OUTCOME_WARNING ? " warning" : " unchecked";
    if (!occ_starts_with(objection->reason, "FieldValue"))
        return test_format(" %s", objection->reason);
    const char *reason = objection->reason + strlen("FieldValue");
    return occ_streq(reason, "Invalid") ? "" : test_format(" %s", reason);
}

const occ_objection *test_review(const char **brief, const occ_review *review)
{
    occ_arena *arena = test_defer(free_arena, calloc(1, sizeof *arena));
    occ_buffer list = {0};

    ck_assert_int_eq(occ_review_run(&list, arena, review), OCCONFIG_OK);
    occ_buffer_add(&list, &(occ_objection){0}, sizeof(occ_objection));
    const occ_objection *all = test_defer(free, list.data);
    *brief = "";
    for (const occ_objection *one = all; one->field; one++)
        *brief =
            test_format("%s%s%s%s", *brief, one == all ? "" : "; ", one->field, verdict_word(one));
    return all;
}

static const occonfig_value *object_with(const char *kind, const char *spec)
{
    return spec ? test_value(test_format(OBJECT("%s", "cluster", "spec: {%s}"), kind, spec)) : NULL;
}

static const occonfig_objects *objects_in(const char *text)
{
    if (!text)
        return NULL;
    const occonfig_object *list =
        test_parse(test_format("{apiVersion: v1, kind: List, items: [%s]}", text));
    size_t len = occonfig_object_item_count(list);
    const occonfig_object **items = test_defer(free, calloc(len + 1, sizeof *items));
    occonfig_objects *objects = test_defer(free, malloc(sizeof *objects));

    for (size_t i = 0; i < len; i++)
        items[i] = occonfig_object_item(list, i);
    *objects = (occonfig_objects){len, items};
    return objects;
}

static bool is_template(const occonfig_value *string)
{
    return strstr(string->string, "{{");
}

void check_review(const char *kind, const review_case *wanted)
{
    occ_variant variant;
    const char *brief;

    ASSERT_OK(occ_variant_find(&variant, wanted->release, wanted->feature_set, NULL, &test_error));
    occ_review review = {
        .operation = wanted->old ? OCC_OPERATION_UPDATE : OCC_OPERATION_CREATE,
        .object = object_with(kind, wanted->spec),
        .old = object_with(kind, wanted->old),
        .variant = &variant,
        .state = objects_in(wanted->state),
        .siblings = objects_in(wanted->siblings),
        .operators = true,
        .partial = wanted->partial,
        .is_placeholder = wanted->partial ? is_template : NULL,
    };
    const occ_objection *first = test_review(&brief, &review);
    ck_assert_msg(occ_streq(brief, wanted->found), "%s\n  found: %s\n  wanted: %s", wanted->spec,
                  brief, wanted->found);
    if (wanted->says)
        ASSERT_CONTAINS(test_format("%s; %s", first->message, first->hint ? first->hint : ""),
                        wanted->says);
}
