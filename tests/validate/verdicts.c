#include "verdicts.h"

static void release_schema(void *schema)
{
    occonfig_schema_unref(schema);
}

static void release_verdict(void *verdict)
{
    occonfig_verdict_free(verdict);
}

const occonfig_schema *test_keep_schema(const occonfig_schema *schema)
{
    return test_defer(release_schema, (void *)schema);
}

const occonfig_schema *test_builtin(const char *release, const char *feature_set)
{
    const occonfig_schema *schema;
    occonfig_schema_options options = {sizeof(options), release, feature_set};
    ASSERT_OK(occonfig_schema_builtin(&schema, &options, &test_error));
    return test_keep_schema(schema);
}

const occonfig_schema *test_widgets(void)
{
    const occonfig_schema *schema;
    ASSERT_OK(occonfig_schema_load(&schema, test_fixture("validate/widgets.yaml"), 0, &test_error));
    return test_keep_schema(schema);
}

const char *test_crd(const char *annotations, const char *version, const char *spec)
{
    return test_format("apiVersion: apiextensions.k8s.io/v1\n"
                       "kind: CustomResourceDefinition\n"
                       "metadata: {annotations: {%s}}\n"
                       "spec:\n"
                       "  group: example.com\n"
                       "  names: {kind: Widget, plural: widgets}\n"
                       "  versions:\n"
                       "  - name: %s\n"
                       "    schema: {openAPIV3Schema: {type: object, properties: {spec: %s}}}\n",
                       annotations, version, spec);
}

const occonfig_schema *test_schema_of(const char *spec)
{
    const occonfig_schema *schema;
    const occonfig_object *crd = test_parse(test_crd("", "v1", spec));
    ASSERT_OK(occonfig_schema_from_crds(&schema, &(occonfig_objects){1, &crd}, NULL, &test_error));
    return test_keep_schema(schema);
}

const occonfig_verdict *test_judge(const occonfig_schema *schema, const occonfig_object *object,
                                   occonfig_validate_options options)
{
    const occonfig_verdict *verdict;
    options.size = sizeof(options);
    ASSERT_OK(occonfig_validate(&verdict, schema, object, &options, &test_error));
    ck_assert(verdict->valid == (verdict->causes->len == 0));
    return test_defer(release_verdict, (void *)verdict);
}

const occonfig_verdict *test_verdict(const occonfig_schema *schema, const char *text)
{
    return test_judge(schema, test_parse(text), (occonfig_validate_options){0});
}

const char *test_list(const occonfig_causes *causes)
{
    const char *list = "";
    for (size_t i = 0; i < causes->len; i++) {
        const char *reason = causes->items[i]->reason;
        list = test_format("%s%s%s %s", list, i ? ", " : "", causes->items[i]->field,
                           strncmp(reason, "FieldValue", 10) == 0 ? reason + 10 : reason);
    }
    return list;
}
