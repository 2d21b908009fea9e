/* Defaulting and pruning over random schemas and objects that roughly fit, and at their limit. */
#include "value/builder.h"
#include "verdicts.h"

enum {
    DEEPEST = 4,
};

static const char *const keys[] = {"a", "b", "c"};

/* Few keys and many nulls, so that values often meet the schema and often leave gaps in it. */
static void put_value(occ_builder *builder, const char *key, unsigned depth)
{
    uint32_t choice = test_random(depth < DEEPEST ? 6 : 2);

    if (choice == 0) {
        occ_put_null(builder, key);
    } else if (choice == 1) {
        occ_put_int(builder, key, test_random(9));
    } else {
        bool is_list = choice == 2;
        (is_list ? occ_open_list : occ_open_map)(builder, key);
        for (size_t i = 0; i < OCC_COUNT(keys); i++)
            if (test_random(2))
                put_value(builder, is_list ? NULL : keys[i], depth + 1);
        occ_close(builder);
    }
}

static void put_schema(occ_builder *builder, const char *key, unsigned depth)
{
    static const char *const types[] = {"integer", "array", "object", "object", "object"};
    uint32_t choice = test_random(depth < DEEPEST ? OCC_COUNT(types) : 1);

    occ_open_map(builder, key);
    occ_put_string(builder, "type", types[choice]);
    occ_put_bool(builder, "nullable", !test_random(4));
    if (test_random(2))
        put_value(builder, "default", depth);

    if (choice == 1 || choice == 2) {
        put_schema(builder, choice == 1 ? "items" : "additionalProperties", depth + 1);
    } else if (choice > 2) {
        occ_open_map(builder, "properties");
        for (size_t i = test_random(2); i < OCC_COUNT(keys); i++)
            put_schema(builder, keys[i], depth + 1);
        occ_close(builder);
    }
    occ_close(builder);
}

static const char *random_text(void (*put)(occ_builder *, const char *, unsigned))
{
    const occonfig_value *value;
    occ_arena arena = {0};
    occ_builder builder = {.arena = &arena};

    put(&builder, NULL, 0);
    ASSERT_OK(occ_builder_finish(&value, &builder, &test_error));
    const char *text = test_serialize(value, OCCONFIG_FORMAT_JSON);
    occ_arena_free(&arena);
    return text;
}

static occonfig_code (*const transforms[])(const occonfig_object **, const occonfig_schema *,
                                           const occonfig_object *, occonfig_error **) = {
    occonfig_apply_defaults,
    occonfig_prune,
};

TEST_EACH(defaulting_or_pruning_twice_changes_nothing, transforms)
{
    int changed = 0;

    for (int run = 0; run < 500; run++) {
        const occonfig_schema *schema = test_schema_of(random_text(put_schema));
        const occonfig_object *given =
            test_parse(test_format(WIDGET "spec: %s", random_text(put_value)));
        const occonfig_object *once, *twice;

        ASSERT_OK(transforms[_i](&once, schema, given, &test_error));
        ASSERT_OK(transforms[_i](&twice, schema, test_keep(once), &test_error));
        ASSERT_VALUE(occonfig_object_value(test_keep(twice)),
                     test_serialize(occonfig_object_value(once), OCCONFIG_FORMAT_JSON));
        changed += !occonfig_object_equal(once, given);
    }
    ck_assert_int_gt(changed, 100);
}

TEST(defaults_that_multiply_meet_a_limit)
{
    const char *spec = test_format("{type: string, default: '%1000s'}", "");
    const occonfig_object *object = test_parse(WIDGET), *result;
    const occonfig_verdict *verdict;

    for (int level = 0; level < 40; level++)
        spec = test_format("{type: array, default: [null, null], items: %s}", spec);
    const occonfig_schema *schema = test_schema_of(spec);
    ASSERT_FAILS(occonfig_apply_defaults(&result, schema, object, &test_error), OCCONFIG_ELIMIT,
                 "defaults add more than 8 MiB");
    ASSERT_FAILS(occonfig_validate(&verdict, schema, object, NULL, &test_error), OCCONFIG_ELIMIT,
                 "defaults add more than 8 MiB");
}
