/* Discovery, in the plain form that every client falls back on. */
#include <occonfig/kind.h>

#include "base/text.h"
#include "fake/wire/wire.h"

/* Puts the words between commas as a list, unless there are none. */
static void put_words(occ_builder *builder, const char *key, const char *words)
{
    if (!*words)
        return;
    occ_open_list(builder, key);
    for (size_t len; (len = strcspn(words, ",")); words += len + (words[len] == ','))
        occ_put_bytes(builder, NULL, words, len);
    occ_close(builder);
}

/* For a kind that no CRD describes. */
static void put_aliases(occ_builder *builder, const occ_shelf *shelf)
{
    /* Common in archives, and otherwise unknown to the fake. */
    static const struct {
        char kind[26], short_name[4];
    } others[] = {
        {"CertificateSigningRequest", "csr"}, {"ImageStream", "is"},  {"PersistentVolume", "pv"},
        {"ReplicationController", "rc"},      {"StorageClass", "sc"},
    };
    const occonfig_kind *built_in = occonfig_kind_get(shelf->api_version, shelf->kind);

    if (built_in)
        occ_put_strings(builder, "shortNames", built_in->short_names);
    if (shelf->native) {
        put_words(builder, "shortNames", shelf->native->short_names);
        put_words(builder, "categories", shelf->native->categories);
    }
    for (size_t i = 0; i < OCC_COUNT(others); i++)
        if (occ_streq(others[i].kind, shelf->kind))
            put_words(builder, "shortNames", others[i].short_name);
}

static void put_names(occ_builder *builder, const occ_shelf *shelf, const occonfig_value *names)
{
    char singular[64] = "";

    for (size_t i = 0; shelf->kind[i] && i + 1 < sizeof singular; i++)
        singular[i] = (char)(shelf->kind[i] & 0x80 ? '?' : occ_to_lower(shelf->kind[i]));
    occ_put_string(builder, "singularName", singular);
    occ_put_string(builder, "singularName", occ_string_at(names, "/singular"));
    occ_put_value(builder, "shortNames", occonfig_value_get(names, "shortNames"));
    occ_put_value(builder, "categories", occonfig_value_get(names, "categories"));
    if (!names)
        put_aliases(builder, shelf);
}

/* Leaves the entry open. */
static void open_entry(occ_builder *builder, const occ_shelf *shelf, const char *subresource,
                       const char *verbs)
{
    occ_open_map(builder, NULL);
    occ_put_format(builder, "name", "%s%s", shelf->resource, subresource);
    occ_put_string(builder, "singularName", "");
    occ_put_bool(builder, "namespaced", shelf->namespaced);
    occ_put_string(builder, "kind", shelf->kind);
    put_words(builder, "verbs", verbs);
}

/* A subresource that takes an object of another kind. */
static void put_subresource(occ_builder *builder, const occ_shelf *shelf, const char *subresource,
                            const char *verbs, const char *group, const char *kind)
{
    open_entry(builder, shelf, subresource, verbs);
    occ_put_string(builder, "group", group);
    occ_put_string(builder, "version", "v1");
    occ_put_string(builder, "kind", kind);
    occ_close(builder);
}

static occonfig_code put_resource(occ_builder *builder, const occ_http *http,
                                  const occ_served *served, occonfig_error **error)
{
    const occ_shelf *shelf = served->shelf;
    bool read_only = http->given->read_only;
    const char *part_verbs = read_only ? "get" : "get,patch,update";
    occ_described described;

    OCC_TRY(occ_describe(&described, http->fake, shelf, error));
    open_entry(builder, shelf, "",
               occ_shelf_is(shelf, OCC_KIND_VIRTUAL) ? "create"
               : read_only                           ? "get,list,watch"
                           : "create,delete,deletecollection,get,list,patch,update,watch");
    put_names(builder, shelf, described.names);
    occ_close(builder);
    if (shelf->has_status) {
        open_entry(builder, shelf, "/status", part_verbs);
        occ_close(builder);
    }
    if (occ_shelf_is(shelf, OCC_KIND_SCALE))
        put_subresource(builder, shelf, "/scale", part_verbs, "autoscaling", "Scale");
    if (!read_only && !served->group_len && occ_streq(shelf->kind, "Pod"))
        put_subresource(builder, shelf, "/eviction", "create", "policy", "Eviction");
    if (!read_only && !served->group_len && occ_streq(shelf->kind, "ServiceAccount"))
        put_subresource(builder, shelf, "/token", "create", "authentication.k8s.io",
                        "TokenRequest");
    return OCCONFIG_OK;
}

static void open_document(occ_builder *builder, const char *kind)
{
    occ_open_map(builder, NULL);
    occ_put_string(builder, "apiVersion", "v1");
    occ_put_string(builder, "kind", kind);
}

static occonfig_code put_resources(occ_builder *builder, const occ_catalog *catalog,
                                   const occ_served *first, occonfig_error **error)
{
    const occ_served *served = first;

    open_document(builder, "APIResourceList");
    occ_put_string(builder, "groupVersion", first->shelf->api_version);
    occ_open_list(builder, "resources");
    do {
        OCC_TRY(put_resource(builder, catalog->http, served++, error));
    } while (served < catalog->items + catalog->len && !occ_starts_version(catalog, served));
    occ_close(builder);
    occ_close(builder);
    return OCCONFIG_OK;
}

static bool is_in_group(const occ_served *served, const char *group, size_t len)
{
    return served->group_len == len && memcmp(served->shelf->api_version, group, len) == 0;
}

static void put_version(occ_builder *builder, const char *key, const occ_served *served)
{
    occ_open_map(builder, key);
    occ_put_string(builder, "groupVersion", served->shelf->api_version);
    occ_put_string(builder, "version", occ_version_of(served));
    occ_close(builder);
}

/* Puts the members of the group that `first` starts, and returns what follows that group. */
static const occ_served *put_group(occ_builder *builder, const occ_catalog *catalog,
                                   const occ_served *first)
{
    const occ_served *served = first, *end = catalog->items + catalog->len;

    occ_put_bytes(builder, "name", first->shelf->api_version, first->group_len);
    occ_open_list(builder, "versions");
    for (; served < end && is_in_group(served, first->shelf->api_version, first->group_len);
         served++)
        if (occ_starts_version(catalog, served))
            put_version(builder, NULL, served);
    occ_close(builder);
    put_version(builder, "preferredVersion", first);
    return served;
}

static void put_groups(occ_builder *builder, const occ_catalog *catalog)
{
    const occ_served *served = catalog->items, *end = served + catalog->len;

    while (served < end && !served->group_len)
        served++;
    open_document(builder, "APIGroupList");
    occ_open_list(builder, "groups");
    while (served < end) {
        occ_open_map(builder, NULL);
        served = put_group(builder, catalog, served);
        occ_close(builder);
    }
    occ_close(builder);
    occ_close(builder);
}

static void put_core_versions(occ_builder *builder)
{
    open_document(builder, "APIVersions");
    occ_put_strings(builder, "versions", &(occonfig_strings){1, (const char *[]){"v1"}});
    occ_put_strings(builder, "serverAddressByClientCIDRs", &(occonfig_strings){0});
    occ_close(builder);
}

occonfig_code occ_put_discovery(occ_builder *builder, const occ_catalog *catalog, const char *path,
                                occonfig_error **error)
{
    const char *group = occ_starts_with(path, "/apis/") ? path + strlen("/apis/") : NULL;

    if (occ_streq(path, "/api")) {
        put_core_versions(builder);
        return OCCONFIG_OK;
    }
    if (occ_streq(path, "/apis")) {
        put_groups(builder, catalog);
        return OCCONFIG_OK;
    }
    for (const occ_served *served = catalog->items; served < catalog->items + catalog->len;
         served++) {
        if (occ_is_path_of(path, served))
            return put_resources(builder, catalog, served, error);
        if (group && is_in_group(served, group, strlen(group))) {
            open_document(builder, "APIGroup");
            put_group(builder, catalog, served);
            occ_close(builder);
            return OCCONFIG_OK;
        }
    }
    return occ_refuse(error, 404, OCC_NO_SUCH_PATH);
}
