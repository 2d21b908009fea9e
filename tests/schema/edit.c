/* Edits by pointer and by merge patch. */
#include <occonfig/occonfig.h>

#include "test.h"

#define V1 "apiVersion: config.openshift.io/v1"

/* It has an unknown field, a wrong type, and an item with each. */
static const char network[] =
    "{" V1 ", kind: Network, spec: {futureKnob: {a: [1, null]}, serviceNodePortRange: 7,"
    " clusterNetwork: [{cidr: a}, {cidr: 5, later: true}]}}";

static const char widget_crd[] =
    "{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition,"
    " metadata: {name: widgets.example.com}, spec: {group: example.com, scope: Cluster,"
    " names: {kind: Widget, plural: widgets}, versions: [{name: v1, served: true, storage: true,"
    " schema: {openAPIV3Schema: {type: object, properties: {ratio: {type: number},"
    " free: {type: object, x-kubernetes-preserve-unknown-fields: true},"
    " sizes: {type: object, additionalProperties: {type: integer}},"
    " tags: {type: array, items: {type: string, nullable: true}}}}}}]}}";

static const occonfig_value *at(const occonfig_object *object, const char *pointer)
{
    return occonfig_value_find(occonfig_object_value(object), pointer);
}

static void release_schema(void *schema)
{
    occonfig_schema_unref(schema);
}

typedef struct setting {
    const char *pointer, *json;
    occonfig_code code;
    const char *message;
} setting;

static void check_setting(const char *text, const setting *row,
                          const occonfig_edit_options *options)
{
    const occonfig_object *base = test_parse(text), *edited;
    ASSERT_FAILS(
        occonfig_object_set_json(&edited, base, row->pointer, row->json, options, &test_error),
        row->code, row->message ? row->message : "");
    if (row->code == OCCONFIG_OK)
        ASSERT_VALUE(at(test_keep(edited), row->pointer), row->json);
    else
        ck_assert_ptr_null(edited);
    ASSERT_VALUE(occonfig_object_value(base), text);
}

static const setting network_settings[] = {
    {"/spec/networkType", "\"Future\""},
    {"/spec/networkType", "null"},
    {"/spec/externalIP/policy/allowedCIDRs", "[\"a\"]"},
    {"/spec/futureKnob/b", "2"},
    {"/spec/clusterNetwork/1/hostPrefix", "23"},
    {"/spec/clusterNetwork", "[{\"cidr\": 5, \"later\": true}, {\"cidr\": \"b\"}]"},
    {"/metadata/labels/a~1b", "\"c\""},
    {"/spec/networkType", "true", OCCONFIG_ETYPE, "spec.networkType: expected a string"},
    {"/spec/serviceNodePortRange", "8", OCCONFIG_ETYPE, "quote it"},
    {"/spec/serviceNetwork", "[null]", OCCONFIG_ETYPE, "spec.serviceNetwork[0]"},
    {"/spec/serviceNetwork/0", "\"a\"", OCCONFIG_ETYPE, "expected a list"},
    {"/spec/clusterNetwork/-", "{\"cidr\": 6}", OCCONFIG_ETYPE, "spec.clusterNetwork[2].cidr"},
    {"/metadata/labels/a", "1", OCCONFIG_ETYPE, "metadata.labels.a"},
    {"/kind", "1", OCCONFIG_ETYPE, "kind: expected a string"},
    {"", "1", OCCONFIG_ETYPE, "expected an object"},
    {"/kind", "\"Proxy\"", OCCONFIG_EINVALID, "spec.futureKnob: unknown field"},
    {"/spec/networktype", "\"a\"", OCCONFIG_EINVALID, "did you mean \"networkType\"?"},
    {"/spec/clusterNetwork/0/later", "true", OCCONFIG_EINVALID, "spec.clusterNetwork[0].later"},
    {"/spec/clusterNetwork/7", "{}", OCCONFIG_EABSENT},
    {"spec", "{}", OCCONFIG_EARGUMENT},
    {"/spec/networkType", "bare", OCCONFIG_ESYNTAX},
};

TEST_EACH(only_what_an_edit_brings_in_is_checked, network_settings)
{
    check_setting(network, &network_settings[_i], NULL);
}

static const setting widget_settings[] = {
    {"/ratio", "0.5"},
    {"/free/anything", "[1]"},
    {"/sizes/a", "1"},
    {"/tags", "[\"a\", null]"},
    {"/metadata/name", "\"a\""},
    {"/ratio", "\"half\"", OCCONFIG_ETYPE, "ratio: expected a number, found a string"},
    {"/sizes/a", "0.5", OCCONFIG_ETYPE, "sizes.a: expected an integer"},
    {"/tags", "[1]", OCCONFIG_ETYPE, "tags[0]"},
    {"/metadata/name", "1", OCCONFIG_ETYPE, "metadata.name"},
    {"/ration", "1", OCCONFIG_EINVALID, "did you mean \"ratio\"?"},
    {"/kind", "\"Gadget\"", OCCONFIG_ENOTSERVED, "Gadget"},
};

TEST_EACH(a_loaded_schema_checks_its_own_kinds, widget_settings)
{
    const occonfig_object *crd = test_parse(widget_crd);
    occonfig_edit_options options = {sizeof options};
    ASSERT_OK(occonfig_schema_from_crds(&options.schema, &(occonfig_objects){1, &crd}, NULL,
                                        &test_error));
    test_defer(release_schema, (void *)options.schema);
    check_setting("{apiVersion: example.com/v1, kind: Widget}", &widget_settings[_i], &options);
}

TEST(a_release_narrows_the_fields)
{
    const char *text = "{" V1 ", kind: Infrastructure}";
    setting row = {"/status/platformStatus/openstack/dnsRecordsType", "\"External\""};
    check_setting(text, &row, NULL);

    occonfig_schema_options old = {sizeof old, .release = "4.16"};
    occonfig_edit_options options = {sizeof options};
    ASSERT_OK(occonfig_schema_builtin(&options.schema, &old, &test_error));
    test_defer(release_schema, (void *)options.schema);
    row.code = OCCONFIG_EINVALID;
    check_setting(text, &row, &options);
}

TEST(unknown_fields_can_be_allowed_but_wrong_types_cannot)
{
    occonfig_edit_options options = {sizeof options, .allow_unknown_fields = true};
    check_setting(network, &(setting){"/spec/newKnob", "1"}, &options);
    check_setting(network, &(setting){"/spec/networkType", "1", OCCONFIG_ETYPE}, &options);
}

TEST(foreign_kinds_are_not_checked_but_a_list_s_items_are)
{
    const char *list = "{apiVersion: v1, kind: List, items: [{apiVersion: v1, kind: ConfigMap},"
                       " {" V1 ", kind: Proxy}]}";
    check_setting(list, &(setting){"/items/0/anything", "1"}, NULL);
    check_setting(list, &(setting){"/items/1/spec", "1", OCCONFIG_ETYPE, "items[1].spec"}, NULL);
}

TEST(edits_keep_all_else_and_fill_the_view)
{
    const occonfig_object *a, *b, *c, *d;
    ASSERT_OK(occonfig_object_set_string(&a, test_parse(network), "/spec/serviceNetwork/-", "\"é\"",
                                         NULL, &test_error));
    ASSERT_OK(occonfig_object_set_int(&b, test_keep(a), "/metadata/generation", INT64_MAX, NULL,
                                      &test_error));
    ASSERT_OK(occonfig_object_set_bool(&c, test_keep(b), "/spec/futureKnob/a/0", false, NULL,
                                       &test_error));
    ASSERT_OK(occonfig_object_remove(&d, test_keep(c), "/spec/clusterNetwork/0", &test_error));
    ASSERT_VALUE(at(test_keep(d), "/spec"),
                 "{futureKnob: {a: [false, null]}, serviceNodePortRange: 7,"
                 " clusterNetwork: [{cidr: 5, later: true}], serviceNetwork: ['\"é\"']}");

    const occonfig_v1_network *view;
    ASSERT_OK(occonfig_as_v1_network(&view, d, &test_error));
    ck_assert_int_eq(view->metadata->generation.value, INT64_MAX);
    occonfig_unref_v1_network(view);
    ASSERT_FAILS(occonfig_object_remove(&a, d, "/status", &test_error), OCCONFIG_EABSENT,
                 "/status");
    ASSERT_FAILS(occonfig_object_set_string(&a, d, "/spec/networkType", "\xff", NULL, &test_error),
                 OCCONFIG_EARGUMENT, "UTF-8");
}

TEST(a_merge_patch_is_checked_too)
{
    const occonfig_object *base = test_parse(network), *patched;
    ASSERT_OK(occonfig_object_patch_json(
        &patched, base,
        "{\"spec\": {\"clusterNetwork\": null, \"networkType\": \"a\", \"x\": null}}", NULL,
        &test_error));
    ASSERT_VALUE(at(test_keep(patched), "/spec"),
                 "{futureKnob: {a: [1, null]}, serviceNodePortRange: 7, networkType: a}");
    ASSERT_FAILS(occonfig_object_patch(&patched, base, test_value("{spek: {}}"), NULL, &test_error),
                 OCCONFIG_EINVALID, "spek: unknown field");
    ASSERT_FAILS(occonfig_object_patch(&patched, base, test_value("[]"), NULL, &test_error),
                 OCCONFIG_EARGUMENT, "a list");
}

static const char *const diffs[][3] = {
    {"{a: 1, b: {c: 2}}", "{b: {c: 2.0}, a: 1}", "{}"},
    {"{a: 1, b: {c: 2, d: 3}}", "{b: {c: 2, d: 4}, e: {}}", "{a: null, b: {d: 4}, e: {}}"},
    {"{a: [1, 2]}", "{a: [1, null]}", "{a: [1, null]}"},
    {"{a: 1}", "{a: {b: 1}}", "{a: {b: 1}}"},
    {"{a: {b: 1}}", "{a: {}}", "{a: {b: null}}"},
    {"{a: {b: null}, c: 1}", "{a: {d: null}, c: null}", "{c: null}"},
};

TEST_EACH(a_diff_is_the_least_patch, diffs)
{
    const occonfig_object *from = test_parse(diffs[_i][0]), *to = test_parse(diffs[_i][1]);
    const occonfig_object *patch, *patched, *rest;
    ASSERT_OK(occonfig_object_diff(&patch, from, to, &test_error));
    ASSERT_VALUE(at(test_keep(patch), ""), diffs[_i][2]);
    ASSERT_OK(occonfig_object_patch(&patched, from, at(patch, ""), NULL, &test_error));
    ASSERT_OK(occonfig_object_diff(&rest, test_keep(patched), to, &test_error));
    ASSERT_VALUE(at(test_keep(rest), ""), "{}");
}
