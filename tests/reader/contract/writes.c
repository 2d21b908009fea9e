#include "contract.h"

#define OPERATOR(metadata, more) \
    "{" H ", kind: ClusterOperator, metadata: {" metadata "}, spec: {}" more "}"
#define VERSION(text) ", status: {versions: [{name: operator, version: " text "}]}"
#define CONFIG_MAP(a) \
    "{apiVersion: v1, kind: ConfigMap, metadata: {name: contract}, data: {a: " a "}}"
#define GOOSE(spec) \
    "{apiVersion: contract.example.com/v1, kind: Goose, metadata: {name: a}, spec: {" spec "}}"

static const occonfig_object *stored;

static const occonfig_object *edited(const occonfig_object *object, const char *patch)
{
    const occonfig_edit_options lenient = {.size = sizeof lenient, .allow_unknown_fields = true};
    const occonfig_object *result;

    ASSERT_OK(occonfig_object_patch(&result, object, test_value(patch), &lenient, &test_error));
    return test_keep(result);
}

static const occonfig_object *update(occonfig_reader *reader, const occonfig_object *object)
{
    ASSERT_OK(occonfig_reader_update(&stored, reader, object, NULL, &test_error));
    return test_keep(stored);
}

static const occonfig_object *patch(occonfig_reader *reader, const char *resource, const char *name,
                                    const char *text)
{
    ASSERT_OK(occonfig_reader_patch(&stored, reader, V1, resource, name, test_parse(text), NULL,
                                    &test_error));
    return test_keep(stored);
}

static const char *version_of(const occonfig_object *object)
{
    return text_at(object, "/metadata/resourceVersion");
}

TEST(a_create_prunes_defaults_and_stamps)
{
    static const char text[] =
        "{" H ", kind: APIServer, metadata: {name: cluster}, spec: {typo: 1}}";
    occonfig_reader *reader = connect_as(NULL);
    const occonfig_object *made = create(reader, text);

    ASSERT_VALUE(value_at(made, "/spec"), "{audit: {profile: Default}}");
    ASSERT_VALUE(value_at(made, "/metadata/generation"), "1");
    ck_assert_uint_eq(strlen(text_at(made, "/metadata/uid")), 36);
    ck_assert_uint_eq(strlen(text_at(made, "/metadata/creationTimestamp")), 20);
    ck_assert(occonfig_object_equal(made, get(reader, "apiservers", "cluster")));
    ASSERT_FAILS(occonfig_reader_create(NULL, reader, test_parse(text), NULL, &test_error),
                 OCCONFIG_EEXISTS, "already exists");
}

static const struct {
    const char *text;
    occonfig_code code;
    const char *field;
} refused[] = {
    {"{" H ", kind: Scheduler, metadata: {name: cluster}, spec: {profile: Fastest}}",
     OCCONFIG_EINVALID, "spec.profile"},
    {"{" H ", kind: Infrastructure, metadata: {name: cluster}, spec: {platformSpec: {openstack: "
     "{ingressIPs: [192.0.2.5, 192.0.2.6]}}}}",
     OCCONFIG_EINVALID, "spec.platformSpec.openstack.ingressIPs"},
    {OPERATOR("", ""), OCCONFIG_EINVALID, "metadata.name"},
    {"{apiVersion: v1, kind: ConfigMap, metadata: {}}", OCCONFIG_EINVALID, "metadata.name"},
    {OPERATOR("name: versioned, resourceVersion: '5'", ""), OCCONFIG_ESERVER},
    {"{" H "alpha1, kind: Backup, metadata: {name: gated}, spec: {}}", OCCONFIG_ENOTSERVED},
    {"{" H ", kind: Gadget, metadata: {name: unknown}}", OCCONFIG_ENOTSERVED},
};

TEST_EACH(a_create_is_refused, refused)
{
    occonfig_error *error;

    ck_assert_int_eq(
        occonfig_reader_create(NULL, connect_as(NULL), test_parse(refused[_i].text), NULL, &error),
        refused[_i].code);
    ck_assert_pstr_eq(occonfig_error_field(error), refused[_i].field);
    occonfig_error_free(error);
}

TEST(a_name_is_generated)
{
    occonfig_reader *reader = connect_as(NULL);
    const char *first = occonfig_object_name(create(reader, OPERATOR("generateName: made-", "")));

    ck_assert_uint_eq(strlen(first), strlen("made-") + 5);
    ck_assert_str_ne(first,
                     occonfig_object_name(create(reader, OPERATOR("generateName: made-", ""))));
}

TEST(an_update_needs_the_current_version)
{
    occonfig_reader *reader = connect_as(NULL);
    const occonfig_object *first =
        create(reader, "{" H ", kind: Proxy, metadata: {name: cluster}, spec: {}}");

    ck_assert_str_eq(version_of(update(reader, first)), version_of(first));
    const occonfig_object *labeled = update(reader, edited(first, "{metadata: {labels: {a: b}}}"));
    ck_assert_str_ne(version_of(labeled), version_of(first));
    ASSERT_VALUE(value_at(labeled, "/metadata/generation"), "1");

    const occonfig_object *last = update(reader, edited(labeled, "{spec: {noProxy: a}}"));
    ASSERT_VALUE(value_at(last, "/metadata/generation"), "2");
    ck_assert_str_eq(text_at(last, "/metadata/uid"), text_at(first, "/metadata/uid"));

    ASSERT_FAILS(occonfig_reader_update(NULL, reader, first, NULL, &test_error), OCCONFIG_ECONFLICT,
                 "has been modified");
    ASSERT_FAILS(occonfig_reader_update(NULL, reader,
                                        edited(last, "{metadata: {resourceVersion: null}}"), NULL,
                                        &test_error),
                 OCCONFIG_EINVALID, "metadata.resourceVersion");
    ASSERT_FAILS(occonfig_reader_update(NULL, reader, edited(last, "{metadata: {name: absent}}"),
                                        NULL, &test_error),
                 OCCONFIG_ENOTFOUND, "absent");
}

TEST(status_is_written_through_its_subresource_alone)
{
    occonfig_reader *reader = connect_as(NULL);
    const occonfig_object *made = create(reader, OPERATOR("name: sides", VERSION("a")));
    const occonfig_object *both = edited(made, "{metadata: {labels: {a: b}}" VERSION("b") "}");

    ck_assert_ptr_null(value_at(made, "/status"));
    ASSERT_OK(occonfig_reader_update_status(&stored, reader, both, NULL, &test_error));
    ck_assert_str_eq(text_at(test_keep(stored), "/status/versions/0/version"), "b");
    ck_assert_ptr_null(value_at(stored, "/metadata/labels"));
    ASSERT_VALUE(value_at(stored, "/metadata/generation"), "1");

    update(reader, edited(stored, "{metadata: {labels: {a: b}}" VERSION("c") "}"));
    ck_assert_str_eq(text_at(stored, "/status/versions/0/version"), "b");
    ck_assert_str_eq(text_at(stored, "/metadata/labels/a"), "b");
}

TEST(a_rule_about_changes_sees_the_old_object)
{
    occonfig_reader *reader = connect_as(NULL);

    create(reader, "{" H ", kind: FeatureGate, metadata: {name: cluster}, spec: {featureSet: "
                   "TechPreviewNoUpgrade}}");
    ASSERT_FAILS(occonfig_reader_patch(NULL, reader, V1, "featuregates", "cluster",
                                       test_parse("{spec: {featureSet: ''}}"), NULL, &test_error),
                 OCCONFIG_EINVALID, "spec.featureSet");
}

TEST(a_patch_merges)
{
    occonfig_reader *reader = connect_as(NULL);
    const occonfig_object *made =
        create(reader, OPERATOR("name: patched, labels: {a: b, c: d}", ""));
    const char *stale = test_format("{metadata: {resourceVersion: '%s'}}", version_of(made));

    patch(reader, "clusteroperators", "patched", "{metadata: {labels: {a: null, e: f}}}");
    ASSERT_VALUE(value_at(stored, "/metadata/labels"), "{c: d, e: f}");
    ASSERT_FAILS(occonfig_reader_patch(NULL, reader, V1, "clusteroperators", "patched",
                                       test_parse(stale), NULL, &test_error),
                 OCCONFIG_ECONFLICT, "");
    ASSERT_FAILS(occonfig_reader_patch(NULL, reader, V1, "clusteroperators", "patched",
                                       test_parse("{metadata: {name: other}}"), NULL, &test_error),
                 OCCONFIG_ESERVER, "400");
}

TEST(an_apply_creates_and_then_changes)
{
    occonfig_reader *reader = connect_as(NULL);

    ASSERT_OK(occonfig_reader_apply(NULL, reader,
                                    test_parse(OPERATOR("name: applied, labels: {a: b}", "")), NULL,
                                    &test_error));
    ASSERT_OK(occonfig_reader_apply(NULL, reader,
                                    test_parse(OPERATOR("name: applied, labels: {a: c}", "")), NULL,
                                    &test_error));
    ck_assert_str_eq(text_at(get(reader, "clusteroperators", "applied"), "/metadata/labels/a"),
                     "c");
}

TEST(a_dry_run_stores_nothing)
{
    occonfig_reader *reader = connect_as(NULL);
    const occonfig_request_options *dry = OPTIONS(.dry_run = true);
    const occonfig_object *wanted = test_parse(OPERATOR("name: dry", ""));

    ASSERT_OK(occonfig_reader_create(NULL, reader, wanted, dry, &test_error));
    const occonfig_object *made = create(reader, OPERATOR("name: dry", ""));
    ASSERT_OK(occonfig_reader_update(&stored, reader, edited(made, "{metadata: {labels: {a: b}}}"),
                                     dry, &test_error));
    ck_assert_str_eq(text_at(test_keep(stored), "/metadata/labels/a"), "b");
    ASSERT_OK(occonfig_reader_delete(reader, V1, "clusteroperators", "dry", dry, &test_error));
    ck_assert(occonfig_object_equal(made, get(reader, "clusteroperators", "dry")));
}

TEST(a_deletion_waits_for_finalizers)
{
    occonfig_reader *reader = connect_as(NULL);

    create(reader, OPERATOR("name: held, finalizers: [example.com/hold]", ""));
    for (int i = 0; i < 2; i++)
        ASSERT_OK(
            occonfig_reader_delete(reader, V1, "clusteroperators", "held", NULL, &test_error));
    const occonfig_object *held = get(reader, "clusteroperators", "held");
    ck_assert_ptr_nonnull(value_at(held, "/metadata/deletionTimestamp"));
    ASSERT_VALUE(value_at(held, "/metadata/generation"), "2");

    patch(reader, "clusteroperators", "held", "{metadata: {finalizers: null}}");
    ASSERT_FAILS(occonfig_reader_delete(reader, V1, "clusteroperators", "held", NULL, &test_error),
                 OCCONFIG_ENOTFOUND, "held");
}

TEST(kubernetes_own_kinds_need_no_version)
{
    occonfig_reader *reader = connect_as(NULL);

    ck_assert_str_eq(occonfig_object_namespace(create(reader, CONFIG_MAP("b"))), "default");
    ck_assert_str_eq(text_at(update(reader, test_parse(CONFIG_MAP("c"))), "/data/a"), "c");
    ASSERT_OK(occonfig_reader_delete(reader, "v1", "configmaps", "contract",
                                     OPTIONS(.namespace_ = "default"), &test_error));
}

TEST(a_crd_brings_a_kind_with_its_schema)
{
    occonfig_reader *reader = connect_as(NULL);
    const occonfig_object *too_many = test_parse(GOOSE("legs: 3"));
    occonfig_code code;

    create(
        reader,
        "apiVersion: apiextensions.k8s.io/v1\n"
        "kind: CustomResourceDefinition\n"
        "metadata: {name: geese.contract.example.com}\n"
        "spec: {group: contract.example.com, scope: Cluster, names: {kind: Goose, plural: geese},\n"
        "  versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {\n"
        "    type: object, properties: {spec: {type: object, properties: {\n"
        "      legs: {type: integer, maximum: 2, default: 2}}}}}}}]}");
    while ((code = occonfig_reader_create(NULL, reader, too_many, NULL, NULL)) ==
           OCCONFIG_ENOTSERVED)
        ASSERT_OK(occonfig_reader_sleep(reader, 20, &test_error));
    ck_assert_int_eq(code, OCCONFIG_EINVALID);
    ASSERT_VALUE(value_at(create(reader, GOOSE("")), "/spec"), "{legs: 2}");
}

TEST(a_watch_by_name_sees_an_objects_whole_life)
{
    static const char step[] = "/metadata/labels/step";
    occonfig_reader *reader = connect_as(NULL);
    occonfig_watch *life = watch(reader, "clusteroperators", "life", (occonfig_watch_options){0});

    create(reader, OPERATOR("name: bystander, labels: {step: none}", ""));
    create(reader, OPERATOR("name: life, labels: {step: a}", ""));
    ck_assert_str_eq(next_change(life, step), "->a");
    patch(reader, "clusteroperators", "life", "{metadata: {labels: {step: a}}}");
    patch(reader, "clusteroperators", "life", "{metadata: {labels: {step: b}}}");
    ck_assert_str_eq(next_change(life, step), "a>b");
    ASSERT_OK(occonfig_reader_delete(reader, V1, "clusteroperators", "life", NULL, &test_error));
    ck_assert_str_eq(next_change(life, step), "b>-");
    ck_assert(!occonfig_watch_is_polling(life));
}

TEST(an_object_enters_and_leaves_a_selection)
{
    occonfig_reader *reader = connect_as(NULL);
    occonfig_watch *chosen = watch(reader, "clusteroperators", NULL,
                                   (occonfig_watch_options){.label_selector = "chosen"});

    create(reader, OPERATOR("name: fickle", ""));
    patch(reader, "clusteroperators", "fickle", "{metadata: {labels: {chosen: a}}}");
    patch(reader, "clusteroperators", "fickle", "{metadata: {labels: {chosen: null}}}");
    ck_assert_str_eq(next_change(chosen, "/metadata/name"), "->fickle");
    ck_assert_str_eq(next_change(chosen, "/metadata/name"), "fickle>-");
}
