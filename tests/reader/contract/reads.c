#include "contract.h"

static const occonfig_object *result;

TEST(a_typed_get)
{
    const occonfig_v1_infrastructure *infra;

    ASSERT_OK(occonfig_get_v1_infrastructure(&infra, connect_as(NULL), &test_error));
    test_keep(infra->object);
    ck_assert_str_eq(infra->status->platform_status->openstack->api_server_internal_ips->items[0],
                     "192.0.2.5");
}

static const struct {
    const char *api_version, *resource, *name, *subresource, *namespace_;
    occonfig_code code;
} targets[] = {
    {V1, "infrastructures", "cluster", "status", NULL, OCCONFIG_OK},
    {"v1", "configmaps", "cluster-config-v1", NULL, "kube-system", OCCONFIG_OK},
    {V1, "infrastructures", "other", NULL, NULL, OCCONFIG_ENOTFOUND},
    {V1, "builds", "cluster", NULL, NULL, OCCONFIG_ENOTFOUND},
    {V1, "infrastructures", "cluster", "scale", NULL, OCCONFIG_ENOTFOUND},
    {"v1", "configmaps", "cluster-config-v1", NULL, "default", OCCONFIG_ENOTFOUND},
    {V1, "gadgets", "cluster", NULL, NULL, OCCONFIG_ENOTSERVED},
    {V1 "beta9", "infrastructures", "cluster", NULL, NULL, OCCONFIG_ENOTSERVED},
    {V1, "infrastructures", "cluster", NULL, "default", OCCONFIG_ENOTSERVED},
    {V1, "infrastructures", "a/b", NULL, NULL, OCCONFIG_EARGUMENT},
};

TEST_EACH(a_get_gives_its_code, targets)
{
    const occonfig_request_options *options =
        OPTIONS(.subresource = targets[_i].subresource, .namespace_ = targets[_i].namespace_);

    ck_assert_int_eq(occonfig_reader_get(&result, connect_as(NULL), targets[_i].api_version,
                                         targets[_i].resource, targets[_i].name, options, NULL),
                     targets[_i].code);
    occonfig_object_unref(result);
}

static const struct {
    const char *labels, *fields, *names;
} lists[] = {
    {NULL, NULL, "a b c"},
    {"tier=web", NULL, "a"},
    {" tier == db ", NULL, "b"},
    {"tier!=web", NULL, "b c"},
    {"tier", NULL, "a b"},
    {"!tier", NULL, "c"},
    {"tier=", NULL, ""},
    {"tier in (web, db),example.com/rank>1", NULL, "b"},
    {"tier notin (db)", NULL, "a c"},
    {"example.com/rank<3", NULL, "a"},
    {NULL, "metadata.name=b", "b"},
    {"tier", "metadata.name!=a,metadata.name!=bb", "b"},
    {"tier in web", NULL, NULL},
    {"tier=web,", NULL, NULL},
    {"tier>web", NULL, NULL},
    {NULL, "spec.colour=red", NULL},
};

TEST_EACH(a_list_is_sorted_and_selected, lists)
{
    const occonfig_request_options *options =
        OPTIONS(.label_selector = lists[_i].labels, .field_selector = lists[_i].fields,
                .page_size = 2);

    if (lists[_i].names)
        ck_assert_str_eq(names(connect_as(NULL), "imagetagmirrorsets", options), lists[_i].names);
    else
        ASSERT_FAILS(occonfig_reader_list(&result, connect_as(NULL), V1, "imagetagmirrorsets",
                                          options, &test_error),
                     OCCONFIG_ESERVER, "400");
}

TEST(an_empty_list_is_typed)
{
    ASSERT_OK(occonfig_reader_list(&result, connect_as(NULL), V1, "builds", NULL, &test_error));
    ck_assert_str_eq(occonfig_object_kind(test_keep(result)), "BuildList");
    ASSERT_VALUE(value_at(result, "/items"), "[]");
}

TEST(kinds_are_discovered)
{
    const occonfig_resource *found;

    ASSERT_OK(occonfig_reader_resolve(&found, connect_as(NULL), "v1", "ConfigMap", &test_error));
    ASSERT_VALUE(found->raw,
                 "{apiVersion: v1, kind: ConfigMap, resource: configmaps, namespaced: true}");
    occonfig_resource_free(found);
    ASSERT_FAILS(
        occonfig_reader_resolve(&found, connect_as(NULL), "example.com/v1", "Nothing", &test_error),
        OCCONFIG_ENOTSERVED, "Nothing");
}

TEST(a_watch_starts_with_what_exists)
{
    occonfig_watch *tiers = watch(connect_as(NULL), "imagetagmirrorsets", NULL,
                                  (occonfig_watch_options){.label_selector = "tier"});

    ck_assert_str_eq(next_change(tiers, "/metadata/name"), "->a");
    ck_assert_str_eq(next_change(tiers, "/metadata/name"), "->b");
}

TEST(a_canceled_reader_reads_nothing)
{
    occonfig_reader *reader = connect_as(NULL);

    occonfig_reader_cancel(reader);
    ASSERT_FAILS(occonfig_reader_list(&result, reader, V1, "builds", NULL, &test_error),
                 OCCONFIG_ECANCELED, "");
}

TEST(the_preflight_of_reads_passes)
{
    const occonfig_need need = {"get,list,watch", "infrastructures"};
    ASSERT_OK(occonfig_rbac_preflight(connect_as(NULL), &need, 1, &test_error));
}
