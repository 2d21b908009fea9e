/* Loading schemas, and judging objects by them. */
#include <stdlib.h>

#include <occonfig/occonfig.h>

#include "base/file.h"
#include "cel/cel.h"
#include "trial.h"

#define WIDGET "apiVersion: example.com/v1, kind: Widget, metadata: {name: w}"
#define IDENTITY "{group: example.com, version: v1, kind: Widget}"
#define SPEC                                                                                      \
    "{type: object, x-kubernetes-validations: [{rule: 'self.name.matches(\"^a\")'}], properties:" \
    " {name: {type: string, pattern: '^[a-z\\d]+(-x){0,2}$'}, size: {type: integer, default: 1}}}"

static const occonfig_object *object, *source;
static const occonfig_schema *schema;
static occonfig_validate_options options = {sizeof options};

static void judge(void)
{
    const occonfig_verdict *verdict;

    STEP(occonfig_validate(&verdict, schema, object, &options, &test_error));
    SEE(verdict, occonfig_verdict_free);
}

static void use_builtin(void)
{
    STEP(occonfig_schema_builtin(&schema, NULL, &test_error));
    judge();
    occonfig_schema_unref(schema);
}

TEST(a_built_in_schema)
{
    object = test_parse("{apiVersion: config.openshift.io/v1, kind: Image, metadata: {name: a},"
                        " spec: {registrySorces: {}, registrySources: {allowedRegistries: [a],"
                        " blockedRegistries: [b]}}}");
    EXHAUST(use_builtin);
}

TEST(hints_repeated_keys_and_one_part)
{
    object =
        test_parse("{apiVersion: config.openshift.io/v1, kind: ImageDigestMirrorSet, metadata:"
                   " {name: a}, spec: {imageDigestMirrors: [{source: a, source: 'a.example/b/',"
                   " mirrors: [a.example/B, 'https://a.example', 'a.example/b:1']}]}}");
    ASSERT_OK(occonfig_schema_builtin(&schema, NULL, &test_error));
    EXHAUST_NEW_CHAINS(judge);
    options.part = OCCONFIG_PART_SPEC;
    EXHAUST_NEW_CHAINS(judge);
    options.part = OCCONFIG_PART_ALL;
    object =
        test_parse("{apiVersion: config.openshift.io/v1, kind: Ingress, metadata: {name: cluster},"
                   " spec: {componentRoutes: [{name: a, namespace: b, hostname: 'a.example/'}]}}");
    EXHAUST_NEW_CHAINS(judge);
    occonfig_schema_unref(schema);
}

static void use_crd(void)
{
    const occonfig_object *result;

    STEP(occonfig_schema_load(&schema, test_dir(), NULL, &test_error));
    judge();
    STEP(occonfig_prune(&result, schema, object, &test_error));
    see_object(result);
    STEP(occonfig_apply_defaults(&result, schema, object, &test_error));
    see_object(result);
    STEP(occonfig_schema_crds(&result, schema, &test_error));
    see_object(result);
    occonfig_schema_unref(schema);
}

static void use_openapi(void)
{
    STEP(occonfig_schema_from_openapi(&schema, &(occonfig_objects){1, &source}, &test_error));
    judge();
    occonfig_schema_unref(schema);
}

TEST(a_loaded_schema)
{
    object = test_parse("{" WIDGET ", spec: {name: B, other: 1}}");
    test_write("crds/widgets.yaml",
               "apiVersion: apiextensions.k8s.io/v1\nkind: CustomResourceDefinition\n"
               "spec: {group: example.com, names: {kind: Widget, plural: widgets}, scope: Cluster,"
               " versions: [{name: v1, served: true, schema: {openAPIV3Schema: {type: object,"
               " properties: {spec: " SPEC "}}}}]}");
    EXHAUST(use_crd);
    source = test_parse(
        "{paths: {/apis/example.com/v1/widgets: {post: {x-kubernetes-group-version-kind: " IDENTITY
        "}}}, components: {schemas: {Widget: {x-kubernetes-group-version-kind: [" IDENTITY "],"
        " type: object, properties: {spec: " SPEC "}}}}}");
    EXHAUST(use_openapi);
}

static const occonfig_object *widget(const occonfig_value *fields)
{
    occonfig_edit_options unchecked = {sizeof unchecked, .allow_unknown_fields = true};
    const occonfig_object *made;

    ASSERT_OK(
        occonfig_object_patch(&made, test_parse("{" WIDGET "}"), fields, &unchecked, &test_error));
    return test_keep(made);
}

TEST(every_kind_of_verdict)
{
    const occonfig_value *file = occonfig_object_value(trial_load("validate/cases.yaml"));

    ASSERT_OK(
        occonfig_schema_load(&schema, test_fixture("validate/widgets.yaml"), NULL, &test_error));
    OCC_EACH_ITEM (row, occonfig_value_get(file, "cases")) {
        const occonfig_value *old = occonfig_value_get(row, "old");
        object = widget(occonfig_value_get(row, "new"));
        options.old = old ? widget(old) : NULL;
        options.request = old ? OCCONFIG_REQUEST_UPDATE : OCCONFIG_REQUEST_CREATE;
        EXHAUST(judge);
    }
    occonfig_schema_unref(schema);
}

static const char *rule;

/* The rule's outcome and its message, or those of its refusal. */
static occonfig_code evaluate(occ_buffer *outcome, occonfig_error **error)
{
    const occonfig_value *self = occonfig_value_get(occonfig_object_value(object), "self");
    const occ_cel_program *program;
    occonfig_error *refusal = NULL;
    occ_arena arena = {0};
    int64_t budget = OCC_CEL_OBJECT_COST;

    occ_buffer_free(outcome);
    occonfig_code code = occ_cel_compile(&program, &arena, rule, NULL, false, &refusal);
    bool ran_out = code == OCCONFIG_ENOMEM || occonfig_error_code(refusal) == OCCONFIG_ENOMEM;
    if (code == OCCONFIG_OK) {
        occ_cel_outcome got = occ_cel_run(outcome, program, self, self, &budget);
        ran_out = got == OCC_CEL_NO_MEMORY;
        occ_buffer_printf(outcome, "%d", got);
    }
    occ_buffer_puts(outcome, occonfig_error_message(refusal));
    occonfig_error_free(refusal);
    occ_arena_free(&arena);
    return ran_out || outcome->failed ? occ_fail_nomem(error) : OCCONFIG_OK;
}

static void run_rule(void)
{
    occ_buffer outcome = {0};

    STEP(evaluate(&outcome, &test_error));
    see_text(occ_buffer_take(&outcome));
}

TEST(every_function_of_the_rule_language)
{
    occ_buffer file = {0};

    object = trial_load("cel/subject.yaml");
    ASSERT_OK(occ_file_read(&file, test_fixture("cel/expressions.txt"), 1 << 20, &test_error));
    char *rest = test_defer(free, occ_buffer_take(&file));
    for (char *line; (line = strsep(&rest, "\n"));) {
        char *expectation = strstr(line, " => ");
        if (expectation)
            *expectation = '\0';
        rule = line;
        if (*line && *line != '#')
            EXHAUST(run_rule);
    }
    rule = "'%s'.format([type(1)]) == 'int'";
    EXHAUST(run_rule);
}
