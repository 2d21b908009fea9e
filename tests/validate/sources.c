/* Schemas from directories, from objects and from OpenAPI, and as CRDs again. */
#include <unistd.h>

#include "verdicts.h"

#define FEATURE_SET "release.openshift.io/feature-set: "
#define HOSTED "include.release.openshift.io/ibm-cloud-managed: 'true'"
#define SELF_MANAGED "include.release.openshift.io/self-managed-high-availability: 'true'"

static const char *crd_of_choice(const char *annotations, const char *version, const char *choice)
{
    return test_crd(annotations, version, test_format("{type: string, enum: [%s]}", choice));
}

static const occonfig_schema *load(const char *feature_set, const char *profile)
{
    const occonfig_schema *schema;
    occonfig_schema_options options = {sizeof(options), NULL, feature_set, profile};
    ASSERT_OK(occonfig_schema_load(&schema, test_dir(), &options, &test_error));
    return test_keep_schema(schema);
}

static bool takes(const occonfig_schema *schema, const char *choice)
{
    const occonfig_verdict *verdict = test_verdict(schema, test_format(WIDGET "spec: %s", choice));
    return verdict->valid && !verdict->skipped;
}

static occonfig_code attempt(const occonfig_schema *schema)
{
    const occonfig_verdict *verdict;
    return occonfig_validate(&verdict, schema, test_parse(WIDGET), NULL, &test_error);
}

TEST(picks_files_by_feature_set_profile_and_version)
{
    test_write("a.yaml", crd_of_choice(FEATURE_SET "Default, " SELF_MANAGED, "v1", "a"));
    test_write("b/b.yml", crd_of_choice(FEATURE_SET "Default, " HOSTED, "v1", "b"));
    test_write("c.yaml", crd_of_choice(FEATURE_SET "'OKD,TechPreviewNoUpgrade'", "v1", "c"));
    test_write("d.yaml", crd_of_choice("", "v1alpha1", "d"));
    test_write("notes.txt", crd_of_choice("", "v1", "e"));
    test_write("broken.yaml", "a: [");
    ck_assert(takes(load(NULL, NULL), "a") && !takes(load(NULL, NULL), "d"));
    ck_assert(takes(load(NULL, "Hypershift"), "b"));
    ck_assert(takes(load("TechPreviewNoUpgrade", "Hypershift"), "c"));
}

TEST(finds_crds_however_a_file_is_laid_out)
{
    const char *crd = crd_of_choice("", "v1", "a");
    const char *json = test_serialize(test_value(crd), OCCONFIG_FORMAT_JSON);
    const char *layouts[] = {
        json,
        test_format("# a comment\n---\n%s", crd),
        test_format("%s---\n%s", crd_of_choice("", "v2", "b"), crd),
        test_format("kind: Other\n---\n%s", crd),
        test_format("{apiVersion: v1, kind: List, items: [%s]}", json),
        test_format("note: 'a\n  versions: b'\n%s", crd),
    };
    for (size_t i = 0; i < sizeof(layouts) / sizeof(layouts[0]); i++) {
        const char *path = test_write("crd.yaml", layouts[i]);
        const occonfig_schema *schema = load(NULL, NULL);
        ck_assert_int_eq(unlink(path), 0);
        ck_assert_msg(takes(schema, "a"), "layout %zu", i);
    }
}

TEST(two_forms_of_one_version_are_a_fault)
{
    test_write("a.yaml", crd_of_choice("", "v1", "a"));
    test_write("b.yaml", crd_of_choice("", "v1", "a"));
    ck_assert(takes(load(NULL, NULL), "a"));
    test_write("c.yaml", crd_of_choice("", "v1", "c"));
    ASSERT_FAILS(attempt(load(NULL, NULL)), OCCONFIG_EMISMATCH, "c.yaml define Widget v1");
}

static const char *const malformed[][2] = {
    {"{type: text}", "type: malformed schema: there is no such type"},
    {"{maxLength: many}", "maxLength: malformed schema"},
    {"{required: [1]}", "must list names"},
    {"{properties: {a: b}}", "must be a map"},
    {"{not: {x-kubernetes-validations: [{rule: 'true'}]}}", "cannot hold rules"},
};

TEST_EACH(a_malformed_schema_fails_each_use_of_its_kind, malformed)
{
    const occonfig_schema *schema = test_schema_of(malformed[_i][0]);
    ASSERT_FAILS(attempt(schema), OCCONFIG_EINVALID, malformed[_i][1]);
    ASSERT_FAILS(attempt(schema), OCCONFIG_EINVALID, malformed[_i][1]);
}

TEST(says_what_is_wrong_with_a_source)
{
    const occonfig_schema *schema;
    occonfig_schema_options release = {sizeof(release), "3.11"};
    ASSERT_FAILS(occonfig_schema_builtin(&schema, &release, &test_error), OCCONFIG_EARGUMENT,
                 "3.11");
    ASSERT_FAILS(occonfig_schema_load(&schema, test_dir(), &release, &test_error),
                 OCCONFIG_EARGUMENT, "one release");
    ASSERT_FAILS(occonfig_schema_load(&schema, test_dir(), NULL, &test_error), OCCONFIG_EABSENT,
                 "no custom resource");
    ASSERT_FAILS(occonfig_schema_load(&schema, test_format("%s/a", test_dir()), NULL, &test_error),
                 OCCONFIG_EIO, "/a");

    test_write("a.yaml", "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition}");
    ASSERT_FAILS(occonfig_schema_load(&schema, test_dir(), NULL, &test_error), OCCONFIG_EINVALID,
                 "needs spec.group");
    test_write("a.yaml", test_crd("", "v1", "["));
    ASSERT_FAILS(attempt(load(NULL, NULL)), OCCONFIG_ESYNTAX, "a.yaml:9:");
}

TEST(exports_the_most_stable_version)
{
    static const char *const versions[] = {"v1alpha2", "v3alpha1", "v1beta1", "v1beta2", "latest"};
    const occonfig_object *list;
    for (size_t i = 0; i < sizeof(versions) / sizeof(versions[0]); i++)
        test_write(test_format("%zu.yaml", i), crd_of_choice("", versions[i], "a"));
    ASSERT_OK(occonfig_schema_crds(&list, load(NULL, NULL), &test_error));
    ck_assert_uint_eq(occonfig_object_item_count(test_keep(list)), 1);
    ASSERT_VALUE(occonfig_value_find(occonfig_object_value(list), "/items/0/spec/versions"),
                 "[{name: v1beta2, served: true, storage: true, schema: {openAPIV3Schema:"
                 " {type: object, properties: {spec: {type: string, enum: [a]}}}}}]");
}

TEST(exported_crds_load_again)
{
    const occonfig_object *list;
    const occonfig_schema *schema;
    ASSERT_OK(occonfig_schema_crds(&list, test_builtin("4.18", NULL), &test_error));
    test_keep(list);
    ASSERT_OK(occonfig_schema_from_crds(&schema, &(occonfig_objects){1, &list}, NULL, &test_error));
    ck_assert_str_eq(
        test_list(test_verdict(test_keep_schema(schema), CONFIG("Scheduler") "spec: {profile: a}")
                      ->causes),
        "spec.profile NotSupported");
}

static const occonfig_object *openapi(const char *spec)
{
    static const char identity[] = "{group: example.com, version: v1, kind: Widget}";
    return test_parse(test_format(
        "paths:\n"
        "  /apis/example.com/v1/widgets: {post: {x-kubernetes-group-version-kind: %s}}\n"
        "  /apis/example.com/v1/widgets/{name}/status: {}\n"
        "components:\n"
        "  schemas:\n"
        "    com.example.v1.Widget:\n"
        "      type: object\n"
        "      x-kubernetes-group-version-kind: [%s]\n"
        "      properties:\n"
        "        metadata: {allOf: [{$ref: '#/components/schemas/meta.v1.ObjectMeta'}]}\n"
        "        status: {type: object, additionalProperties: true}\n"
        "        spec: %s\n",
        identity, identity, spec));
}

TEST(reads_an_openapi_document)
{
    const occonfig_schema *schema;
    const occonfig_object *document = openapi("{type: string, enum: [a]}");
    ASSERT_OK(
        occonfig_schema_from_openapi(&schema, &(occonfig_objects){1, &document}, &test_error));
    ck_assert(takes(test_keep_schema(schema), "a") && !takes(schema, "b"));
    const occonfig_verdict *created =
        test_judge(schema, test_parse(WIDGET "status: {a: 1}"),
                   (occonfig_validate_options){.request = OCCONFIG_REQUEST_CREATE});
    ASSERT_VALUE(created->object, WIDGET);

    document = openapi("{type: array, items: {$ref: '#/components/schemas/PodSpec'}}");
    ASSERT_FAILS(
        occonfig_schema_from_openapi(&schema, &(occonfig_objects){1, &document}, &test_error),
        OCCONFIG_EINVALID, "Widget is no custom resource");
    document = test_parse("paths: {}");
    ASSERT_FAILS(
        occonfig_schema_from_openapi(&schema, &(occonfig_objects){1, &document}, &test_error),
        OCCONFIG_EABSENT, "no resource");
}
