/* Input: YAML documents. Those that are CRDs, or else OpenAPI documents, make the schema; with
 * neither it is a built-in one. Each is then judged, also as an update of the one before. */
#include <occonfig/validate.h>

#include "fuzz.h"

enum {
    MAX_JUDGED = 4,
};

typedef occonfig_code transform(const occonfig_object **result, const occonfig_schema *schema,
                                const occonfig_object *object, occonfig_error **error);

static void check_twice_is_once(transform *apply, const occonfig_schema *schema,
                                const occonfig_object *object)
{
    const occonfig_object *once, *twice;

    if (!fuzz_succeeds(apply(&once, schema, object, &fuzz_error)))
        return;
    CHECK_OK(apply(&twice, schema, once, &fuzz_error));
    CHECK(occonfig_object_equal(once, twice));
    occonfig_object_unref(once);
    occonfig_object_unref(twice);
}

static void check_causes(const occonfig_causes *causes)
{
    for (size_t i = 0; i < causes->len; i++) {
        CHECK(causes->items[i]->field && !occ_is_empty(causes->items[i]->reason));
        CHECK(!occ_is_empty(causes->items[i]->message));
    }
}

static void judge(const occonfig_schema *schema, const occonfig_object *object,
                  occonfig_request request, const occonfig_object *old)
{
    occonfig_validate_options options = {sizeof options, .old = old, .request = request};
    const occonfig_verdict *verdict;

    if (!fuzz_succeeds(occonfig_validate(&verdict, schema, object, &options, &fuzz_error)))
        return;
    CHECK(verdict->valid == !verdict->causes->len);
    check_causes(verdict->causes);
    check_causes(verdict->warnings);
    check_causes(verdict->not_checked);
    if (request == OCCONFIG_REQUEST_STORED && !verdict->skipped)
        fuzz_check_value(verdict->raw);
    occonfig_verdict_free(verdict);
}

static void judge_all(const occonfig_schema *schema, const occonfig_objects *objects)
{
    for (size_t i = 0; i < objects->len && i < MAX_JUDGED; i++) {
        const occonfig_object *object = objects->items[i];

        check_twice_is_once(occonfig_apply_defaults, schema, object);
        check_twice_is_once(occonfig_prune, schema, object);
        judge(schema, object, OCCONFIG_REQUEST_STORED, NULL);
        judge(schema, object, OCCONFIG_REQUEST_CREATE, NULL);
        if (i > 0) {
            judge(schema, object, OCCONFIG_REQUEST_UPDATE, objects->items[i - 1]);
            judge(schema, object, OCCONFIG_REQUEST_STATUS, objects->items[i - 1]);
        }
    }
}

static const occonfig_schema *builtin_schema(void)
{
    static const occonfig_schema *schema;
    occonfig_schema_options options = {sizeof options, .feature_set = "TechPreviewNoUpgrade"};

    if (!schema)
        CHECK_OK(occonfig_schema_builtin(&schema, &options, &fuzz_error));
    return schema;
}

void fuzz_target(fuzz_text input)
{
    const occonfig_objects *objects = fuzz_parse(input);
    const occonfig_schema *schema;
    const occonfig_object *exported;

    if (!objects)
        return;
    if (fuzz_succeeds(occonfig_schema_from_crds(&schema, objects, NULL, &fuzz_error)) ||
        fuzz_succeeds(occonfig_schema_from_openapi(&schema, objects, &fuzz_error))) {
        judge_all(schema, objects);
        if (fuzz_succeeds(occonfig_schema_crds(&exported, schema, &fuzz_error)))
            occonfig_object_unref(exported);
        occonfig_schema_unref(schema);
    } else {
        judge_all(builtin_schema(), objects);
    }
    occonfig_objects_free(objects);
}
