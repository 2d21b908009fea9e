/* Our objects inside other documents. One is known by its own shape, wherever it stands. */
#include "base/suggest.h"
#include "manifest/search.h"
#include "object/object.h"
#include "value/builder.h"

enum {
    MAX_LEVELS = 4,
};

bool occ_is_ours(const char *api_version)
{
    return occ_starts_with(api_version, OCCONFIG_GROUP "/");
}

/* A slip in the group's name must not hide an object, whose verdict can point it out. */
static bool is_meant_to_be_ours(const char *api_version, const char *kind)
{
    if (occ_is_ours(api_version) || occ_streq(api_version, OCCONFIG_GROUP))
        return true;
    const occonfig_kind *known = api_version ? occonfig_kind_find(kind) : NULL;
    occ_suggestion suggestion = {.word = api_version};
    if (known)
        occ_suggest(&suggestion, known->api_version);
    return suggestion.best && suggestion.distance <= 2;
}

/* A reference to an object, such as an owner's, has a type too, but none of these. */
bool occ_is_object(const occonfig_value *map)
{
    const occonfig_value *kind = occonfig_value_get(map, "kind");
    return kind &&
           is_meant_to_be_ours(occonfig_value_string(occonfig_value_get(map, "apiVersion")),
                               occonfig_value_string(kind)) &&
           (occonfig_value_get(map, "metadata") || occonfig_value_get(map, "spec") ||
            occonfig_value_get(map, "status"));
}

static void put_as_written(occ_builder *builder, const occonfig_value *value,
                           const occonfig_value *written)
{
    if (!written || builder->code != OCCONFIG_OK ||
        (value->type != OCCONFIG_TYPE_MAP && value->type != OCCONFIG_TYPE_LIST)) {
        occ_put_value(builder, NULL, value);
        return;
    }
    (value->type == OCCONFIG_TYPE_MAP ? occ_open_map : occ_open_list)(builder, NULL);

    /* The last stands in for the first of its key, which is never listed as a duplicate. */
    const occonfig_value *duplicates = occ_map_duplicates(written);
    for (size_t i = occonfig_value_len(duplicates); i-- > 0;) {
        if (occ_map_at(value, &duplicates->items[i])) {
            occ_put_key(builder, &(occ_member){duplicates->items[i]});
            occ_put_value(builder, NULL, &occ_null);
        }
    }
    OCC_EACH_MEMBER (member, value) {
        occ_put_key(builder, member);
        put_as_written(builder, &member->value, occ_map_at(written, &member->key));
    }
    OCC_EACH_ITEM (item, value)
        put_as_written(builder, item, item);
    occ_close(builder);
    occ_set_position(builder, value->position);
}

occonfig_code occ_copy_as_written(const occonfig_value **copy, occ_search *search,
                                  const occonfig_value *value, const occonfig_value *written)
{
    occ_builder builder = {.arena = search->arena};
    put_as_written(&builder, value, written);
    return occ_builder_finish(copy, &builder, search->error);
}

occonfig_code occ_add_nested(occ_search *search, const occonfig_value *root,
                             const occonfig_value *written, const occ_trail *trail)
{
    occonfig_manifest manifest = {.nested = true};
    /* A template may have one key under two conditions. */
    OCC_TRY(occ_copy_as_written(&root, search, root, search->templated ? NULL : written));
    OCC_TRY(occ_object_wrap(&manifest.object, search->owner, root, search->file, search->error));
    if (!occonfig_object_is_list(manifest.object))
        return occ_add_manifest(search, manifest, trail);

    const occonfig_object *list = manifest.object;
    occ_trail items = {trail, "items", strlen("items")};
    for (occ_trail at = {&items}; at.number < list->item_count; at.number++) {
        manifest.object = &list->items[at.number];
        if (!occonfig_object_is_list(manifest.object))
            OCC_TRY(occ_add_manifest(search, manifest, &at));
    }
    return OCCONFIG_OK;
}

/* Whether the text has `apiVersion: config.openshift.io/`, in YAML or in JSON. */
static bool declares_our_type(const occonfig_value *string)
{
    for (const char *at = string->string; (at = strstr(at, "apiVersion"));) {
        at += strlen("apiVersion");
        at += strspn(at, "\\\"': \t");
        if (occ_is_ours(at))
            return true;
    }
    return false;
}

static occonfig_code search_string(occ_search *search, const occonfig_value *string,
                                   const occ_trail *trail)
{
    const occonfig_value *documents;
    OCC_TRY(occ_count_read(search, string->len / 16));
    if (search->levels == MAX_LEVELS || !declares_our_type(string))
        return OCCONFIG_OK;
    bool is_patch = trail && trail->key && occ_streq(trail->key, "patch");
    OCC_TRY(occ_read_inline(&documents, search, string, is_patch));

    occonfig_code code = OCCONFIG_OK;
    search->levels++;
    OCC_EACH_ITEM (document, documents) {
        if (code == OCCONFIG_OK && document->type != OCCONFIG_TYPE_STRING)
            code = occ_search_value(search, document, trail);
    }
    search->levels--;
    return code;
}

occonfig_code occ_search_members(occ_search *search, const occonfig_value *map,
                                 const occ_trail *trail)
{
    OCC_EACH_MEMBER (member, map) {
        occ_trail at = {trail, member->key.string, member->key.len};
        /* These hold copies and examples, which nothing applies. */
        if (!occ_streq(at.key, "annotations") && !occ_streq(at.key, "description"))
            OCC_TRY(occ_search_value(search, &member->value, &at));
    }
    return OCCONFIG_OK;
}

/* ACM looks for such a spec and never writes it, so it may well be one that a cluster refuses. */
static bool is_unwanted_spec(const occonfig_value *map)
{
    const char *type = occ_string_at(map, "/complianceType");
    return type && occ_streq_nocase(type, "mustnothave") &&
           occonfig_value_find(map, "/objectDefinition/spec");
}

static occonfig_code search_map(occ_search *search, const occonfig_value *map,
                                const occ_trail *trail)
{
    bool is_patch;
    OCC_TRY(occ_search_patches(&is_patch, search, map, trail));
    if (is_patch || is_unwanted_spec(map))
        return OCCONFIG_OK;
    if (occ_is_object(map))
        return occ_add_nested(search, map, map, trail);
    return occ_search_members(search, map, trail);
}

occonfig_code occ_search_value(occ_search *search, const occonfig_value *value,
                               const occ_trail *trail)
{
    if (value->type == OCCONFIG_TYPE_STRING)
        return search_string(search, value, trail);
    if (value->type == OCCONFIG_TYPE_MAP)
        return search_map(search, value, trail);
    OCC_EACH_ITEM (item, value)
        OCC_TRY(occ_search_value(search, item,
                                 &(occ_trail){trail, NULL, (size_t)(item - value->items)}));
    return OCCONFIG_OK;
}
