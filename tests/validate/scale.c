/* Inputs that would take hours if any step were quadratic, or would overflow a small stack. */
#include <stdlib.h>

#include "base/buffer.h"
#include "verdicts.h"

enum {
    MANY = 100 * 1000,
};

/* The head, then for each number the item's two halves around it, then the tail. */
static const occonfig_object *repeat(const char *head, const char *before, const char *after,
                                     const char *tail)
{
    occ_buffer text = {0};
    occ_buffer_printf(&text,
                      "{\"apiVersion\":\"example.com/v1\",\"kind\":\"Widget\","
                      "\"metadata\":{\"name\":\"w\"},\"spec\":%s",
                      head);
    for (int i = 0; i < MANY; i++)
        occ_buffer_printf(&text, "%s%d%s,", before, i, after);
    occ_buffer_printf(&text, "%s}", tail);
    return test_parse(test_defer(free, occ_buffer_take(&text)));
}

TEST(a_long_image_name_that_fails_at_its_end)
{
    const occonfig_verdict *verdict = test_verdict(
        test_builtin(NULL, NULL),
        test_format(CONFIG("ImageDigestMirrorSet") "spec: {imageDigestMirrors: [{source: "
                                                   "example.com/a%0100000d!}]}",
                    0));
    ck_assert_str_eq(test_list(verdict->causes), "spec.imageDigestMirrors[0].source Invalid");
}

TEST(a_large_set)
{
    const occonfig_schema *schema =
        test_schema_of("{type: array, x-kubernetes-list-type: set, items: {type: string}}");
    const occonfig_verdict *verdict =
        test_judge(schema, repeat("[", "\"", "\"", "\"7\"]"), (occonfig_validate_options){0});
    ck_assert_str_eq(test_list(verdict->causes), "spec[100000] Duplicate");
}

TEST(an_update_of_a_large_keyed_list)
{
    const occonfig_schema *schema = test_schema_of(
        "{type: array, x-kubernetes-list-type: map, x-kubernetes-list-map-keys: [id], maxItems: 1,"
        " items: {type: object, properties: {id: {type: integer}}}}");
    occonfig_validate_options options = {
        .request = OCCONFIG_REQUEST_UPDATE,
        .old = repeat("[{\"id\":-1},", "{\"id\":", "}", "{\"id\":-2}]")};
    const occonfig_verdict *verdict =
        test_judge(schema, repeat("[{\"id\":-2},", "{\"id\":", "}", "{\"id\":-1}]"), options);
    ck_assert_str_eq(test_list(verdict->warnings), "spec TooMany");
    ck_assert(verdict->valid);
}

TEST(a_large_list_whose_every_item_is_excused)
{
    const occonfig_schema *schema = test_schema_of(
        "{type: array, items: {type: integer, x-kubernetes-validations: [{rule: self < 0}]}}");
    const occonfig_object *object = repeat("[", "", "", "-1]");
    occonfig_validate_options options = {.request = OCCONFIG_REQUEST_UPDATE, .old = object};
    const occonfig_verdict *verdict = test_judge(schema, object, options);
    ck_assert(verdict->valid);
    ck_assert_uint_eq(verdict->warnings->len, 1000);
    ck_assert_uint_eq(verdict->unlisted_warnings, MANY - 1000);
}

TEST(a_rule_past_the_cost_limit_ends_the_rules)
{
    const occonfig_schema *schema =
        test_schema_of("{type: array, items: {type: integer}, x-kubernetes-validations: ["
                       "{rule: 'self.all(a, self.exists_one(b, a == b))'}, {rule: 'false'}]}");
    const occonfig_verdict *verdict =
        test_judge(schema, repeat("[", "", "", "-1]"), (occonfig_validate_options){0});
    ck_assert_str_eq(test_list(verdict->causes), "spec Invalid");
    ASSERT_CONTAINS(verdict->causes->items[0]->message, "cost limit");
    ck_assert_str_eq(test_list(verdict->not_checked), "spec CostLimit");
}

static const char *nest(int depth, const char *open, const char *core, const char *close)
{
    const char *text = core;
    while (depth--)
        text = test_format("%s%s%s", open, text, close);
    return text;
}

typedef struct deep_work {
    const occonfig_schema *schema;
    const occonfig_object *object;
    occonfig_code code;
    size_t causes;
} deep_work;

static void *judge(void *data)
{
    deep_work *work = data;
    const occonfig_verdict *verdict;
    work->code = occonfig_validate(&verdict, work->schema, work->object, NULL, NULL);
    work->causes = verdict ? verdict->causes->len : 0;
    occonfig_verdict_free(verdict);
    return NULL;
}

static deep_work on_a_small_stack(const char *schema, const char *spec)
{
    deep_work work = {test_schema_of(schema), test_parse(test_format(WIDGET "spec: %s", spec))};
    test_on_small_stack(judge, &work);
    return work;
}

TEST(the_deepest_schemas_and_objects)
{
    static const char leaf[] = "{type: integer, x-kubernetes-validations: [{rule: self > 1}]}";
    deep_work work = on_a_small_stack(nest(240, "{type: object, additionalProperties: ", leaf, "}"),
                                      nest(240, "{a: ", "1", "}"));
    ck_assert(work.code == OCCONFIG_OK && work.causes == 1);

    static const char free_form[] = "{x-kubernetes-preserve-unknown-fields: true}";
    ck_assert_int_eq(on_a_small_stack(free_form, nest(254, "{a: ", "1", "}")).code, OCCONFIG_OK);
    ck_assert_int_eq(on_a_small_stack(free_form, nest(255, "[", "1", "]")).code, OCCONFIG_ELIMIT);
}
