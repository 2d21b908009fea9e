/* The resources that a fake serves, and what describes each. */
#include <stdlib.h>

#include "fake/wire/wire.h"
#include "schema/model/schema.h"

static size_t group_len(const occ_shelf *shelf)
{
    const char *slash = strchr(shelf->api_version, '/');
    return slash ? (size_t)(slash - shelf->api_version) : 0;
}

/* kubectl takes the first of two resources with one name, such as Node or Ingress. */
static bool is_kubernetes(const occ_served *served)
{
    const char *api_version = served->shelf->api_version;
    return !memchr(api_version, '.', served->group_len) || strstr(api_version, ".k8s.io/");
}

static int compare_versions(const char *a, const char *b)
{
    uint64_t left = occ_version_stability(a), right = occ_version_stability(b);
    return left == right ? strcmp(a, b) : left > right ? -1 : 1;
}

static int compare(const void *left, const void *right)
{
    const occ_served *a = left, *b = right;
    size_t shorter = a->group_len < b->group_len ? a->group_len : b->group_len;
    int order = is_kubernetes(b) - is_kubernetes(a);

    if (!order)
        order = memcmp(a->shelf->api_version, b->shelf->api_version, shorter);
    if (!order)
        order = (a->group_len > shorter) - (b->group_len > shorter);
    if (!order)
        order = compare_versions(occ_version_of(a), occ_version_of(b));
    return order ? order : strcmp(a->shelf->resource, b->shelf->resource);
}

occonfig_code occ_list_served(occ_buffer *served, occonfig_fake *fake, occonfig_error **error)
{
    for (const occ_shelf *shelf = fake->store.shelves; shelf; shelf = shelf->next) {
        bool is_served;

        OCC_TRY(occ_fake_serves(&is_served, fake, shelf, error));
        if (is_served)
            occ_buffer_add(served, &(occ_served){shelf, group_len(shelf)}, sizeof(occ_served));
    }
    if (served->failed)
        return occ_fail_nomem(error);
    qsort(served->data, served->len / sizeof(occ_served), sizeof(occ_served), compare);
    return OCCONFIG_OK;
}

bool occ_is_path_of(const char *path, const occ_served *served)
{
    const char *prefix = served->group_len ? "/apis/" : "/api/";
    return occ_starts_with(path, prefix) &&
           occ_streq(path + strlen(prefix), served->shelf->api_version);
}

occonfig_code occ_describe(occ_described *described, occonfig_fake *fake, const occ_shelf *shelf,
                           occonfig_error **error)
{
    const occ_model *model;

    *described = (occ_described){0};
    OCC_TRY(occ_schema_find(&model, fake->options.schema, shelf->api_version, shelf->kind, error));
    described->holder = model ? NULL : occ_fake_crd_of(fake, shelf);

    const occonfig_value *crd = model ? model->crd : occonfig_object_value(described->holder);
    const occonfig_value *versions = occonfig_value_find(crd, "/spec/versions");
    described->names = occonfig_value_find(crd, "/spec/names");
    OCC_EACH_ITEM (version, versions) {
        if (occ_streq(occ_string_at(version, "/name"), shelf->api_version + group_len(shelf) + 1))
            described->version = version;
    }
    return OCCONFIG_OK;
}
