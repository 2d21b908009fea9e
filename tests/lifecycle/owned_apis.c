#include <occonfig/owned_apis.h>

#include "objects.h"

#define KEY "operators.operatorframework.io/internal-objects: "

static void release(void *apis)
{
    occonfig_owned_apis_free(apis);
}

static const occonfig_owned_apis *split(const char *annotations, const occonfig_objects *bundle)
{
    occonfig_owned_apis_options options = {.size = sizeof options, .bundle = bundle};
    const occonfig_owned_apis *apis;
    const occonfig_object *csv = test_parse(test_format(
        "{kind: ClusterServiceVersion, metadata: {name: shop, annotations: {%s}}, spec: {"
        "customresourcedefinitions: {required: [{name: tills.x.io}], owned: ["
        " {name: odd.x.io, version: next}, {name: carts.x.io, version: v1alpha1},"
        " {name: bins.x.io, version: v1beta2}, {name: aisles.x.io, version: v1beta10},"
        " {name: carts.x.io, version: v1, kind: Cart}, {name: bins.x.io, version: v2alpha1}]},"
        "apiservicedefinitions: {owned: [{name: sales, group: y.io, version: v2}]}}}",
        annotations));

    ASSERT_OK(occonfig_owned_apis_of(&apis, csv, &options, &test_error));
    return test_defer(release, (void *)apis);
}

TEST(each_api_is_listed_once_in_its_most_stable_version)
{
    const occonfig_owned_apis *apis = split("", NULL);
    const char *order = "";

    for (size_t i = 0; i < apis->apis->len; i++) {
        const occonfig_owned_api *api = apis->apis->items[i];
        order = test_format("%s%s/%s/%s ", order, api->group, api->version, api->resource);
    }
    ck_assert_str_eq(
        order, "y.io/v2/sales x.io/v1/carts x.io/v1beta10/aisles x.io/v1beta2/bins x.io/next/odd ");
    ck_assert_str_eq(joined(apis->visible), "aisles.x.io bins.x.io carts.x.io odd.x.io sales");
    ck_assert_uint_eq(apis->warnings->len, 0);
}

static const struct {
    const char *annotations, *internal, *warning;
} marks[] = {
    {KEY "'[\"sales\", \"bins.x.io\", \"sales\"]'", "bins.x.io sales", NULL},
    {KEY "'[]'", "", NULL},
    {KEY "''", "", NULL},
    {KEY "'[\"tills.x.io\", \"sales\"]'", "sales", "names \"tills.x.io\", which is not owned"},
    {KEY "'[\"Bins.x.io\"]'", "", "\"Bins.x.io\", which is not owned"},
    {KEY "'[\" bins.x.io\"]'", "", "\" bins.x.io\", which is not owned"},
    {KEY "'[bins.x.io, \"sales\"]'", "", "write '[\"bins.x.io\",\"sales\"]'"},
    {KEY "'[\"sales\",\"bins.x.io]'", "", "write '[\"sales\",\"bins.x.io\"]'"},
    {KEY "\"'[\\\"sales\\\"']\"", "", "write '[\"sales\"]'"},
    {KEY "'\"sales\"'", "", "write '[\"sales\"]'"},
    {KEY "'[\"sales\", {}]'", "", "write '[\"sales\"]'"},
    {KEY "\"- sales\\n- bins.x.io\"", "", "write '[\"sales\",\"bins.x.io\"]'"},
    {KEY "[sales]", "", "is not a string, so nothing is hidden; write '[\"sales\"]'"},
    {"apps.operatorframework.io/internal-objects: '[\"sales\"]'", "",
     "nothing reads apps.operatorframework.io/internal-objects on shop"},
};

TEST_EACH(only_a_json_array_of_exact_names_hides, marks)
{
    const occonfig_owned_apis *apis = split(marks[_i].annotations, NULL);

    ck_assert_str_eq(joined(apis->internal), marks[_i].internal);
    ck_assert_uint_eq(apis->visible->len + apis->internal->len, 5);
    ck_assert_uint_eq(apis->warnings->len, marks[_i].warning != NULL);
    if (marks[_i].warning)
        ASSERT_CONTAINS(apis->warnings->items[0], marks[_i].warning);
}

TEST(marks_on_crds_do_nothing)
{
    const occonfig_object *crd =
        test_parse("{kind: CustomResourceDefinition, metadata: {name: bins.x.io, annotations: {"
                   "apps.operatorframework.io/internal-object: 'true', other: x,"
                   "app.operatorframework.io/data-object: 'true'}}}");
    const occonfig_owned_apis *apis = split("", &(occonfig_objects){1, &crd});

    ck_assert_uint_eq(apis->internal->len, 0);
    ck_assert_uint_eq(apis->warnings->len, 2);
    ASSERT_CONTAINS(apis->warnings->items[1], "data-object on bins.x.io");
    ASSERT_FAILS(occonfig_owned_apis_of(&apis, crd, NULL, &test_error), OCCONFIG_EKIND, "expected");
}
