/* Which resource holds a kind, with no server to ask. */
#include <occonfig/kind.h>

#include "base/text.h"
#include "reader/store/store.h"

bool occ_in_group(const char *api_version, const char *group)
{
    const char *slash = api_version ? strchr(api_version, '/') : NULL;
    size_t len = slash ? (size_t)(slash - api_version) : 0;

    return api_version && strlen(group) == len && strncmp(api_version, group, len) == 0;
}

/* The lower-case English plural, which nearly every resource is. NULL if out of memory. */
static const char *guess_resource(occ_arena *arena, const char *kind)
{
    size_t len = strlen(kind);
    const char *ending = "s";

    if (occ_streq(kind, "Endpoints")) {
        ending = "";
    } else if (len > 1 && kind[len - 1] == 'y' && !strchr("aeiou", kind[len - 2])) {
        ending = "ies";
        len--;
    } else if (len && (strchr("sSx", kind[len - 1]) || occ_ends_with(kind, "ch") ||
                       occ_ends_with(kind, "sh"))) {
        ending = "es";
    }
    char *resource = occ_sprintf(arena, "%.*s%s", (int)len, kind, ending);
    for (char *letter = resource; letter && *letter; letter++)
        *letter = (char)occ_to_lower(*letter);
    return resource;
}

/* Takes a model whose text is NULL where there was no memory for it. */
static occonfig_code add(occ_shelf **shelf, occ_store *store, const occ_shelf *model,
                         occonfig_error **error)
{
    if (!model->api_version || !model->kind || !model->resource)
        return occ_fail_nomem(error);
    return occ_store_add(shelf, store, model, error);
}

static occonfig_code add_native(occ_store *store, unsigned wanted, occonfig_error **error)
{
    for (size_t i = 0; i < occ_native_kind_count; i++) {
        const occ_native_kind *kind = &occ_native_kinds[i];
        occ_shelf *shelf, model = {
                              .api_version = kind->api_version,
                              .kind = kind->kind,
                              .resource = kind->resource,
                              .namespaced = kind->traits & OCC_KIND_NAMESPACED,
                              .has_status = kind->traits & OCC_KIND_STATUS,
                              .native = kind,
                              .selectable = kind->selectable,
                          };

        if ((kind->traits & (OCC_KIND_VIRTUAL | OCC_KIND_BODY)) == wanted)
            OCC_TRY(add(&shelf, store, &model, error));
    }
    return OCCONFIG_OK;
}

occonfig_code occ_store_add_reviews(occ_store *store, occonfig_error **error)
{
    return add_native(store, OCC_KIND_VIRTUAL, error);
}

occonfig_code occ_store_add_known(occ_store *store, occonfig_error **error)
{
    occ_shelf *shelf;

    OCC_TRY(add_native(store, 0, error));
    for (size_t i = 0; i < occonfig_kind_count(); i++) {
        const occonfig_kind *kind = occonfig_kind_at(i);
        occ_shelf model = {
            .api_version = kind->api_version,
            .kind = kind->kind,
            .resource = kind->plural,
            .namespaced = kind->namespaced,
            .has_status = kind->status_subresource,
        };
        OCC_TRY(add(&shelf, store, &model, error));
    }
    return OCCONFIG_OK;
}

/* NULL if out of memory. */
static const char *selectable_in(occ_arena *arena, const occonfig_value *version)
{
    const occonfig_value *fields = occonfig_value_get(version, "selectableFields");
    occ_buffer words = {0};

    OCC_EACH_ITEM (field, fields) {
        const char *path = occ_string_at(field, "/jsonPath");
        if (occ_starts_with(path, "."))
            occ_buffer_printf(&words, "%s%s", words.len ? "," : "", path + 1);
    }
    const char *all = words.failed ? NULL : occ_strdup(arena, occ_buffer_text(&words));
    occ_buffer_free(&words);
    return all;
}

occonfig_code occ_store_add_crd(occ_store *store, const occonfig_value *crd, occonfig_error **error)
{
    const char *group = occ_string_at(crd, "/spec/group");
    const char *kind = occ_string_at(crd, "/spec/names/kind");
    const char *plural = occ_string_at(crd, "/spec/names/plural");
    const occonfig_value *versions = occonfig_value_find(crd, "/spec/versions");

    OCC_EACH_ITEM (version, versions) {
        const char *name = occ_string_at(version, "/name");
        if (!group || !kind || !plural || !name)
            continue;

        occ_shelf model = {
            .api_version = occ_sprintf(&store->arena, "%s/%s", group, name),
            .kind = occ_strdup(&store->arena, kind),
            .resource = occ_strdup(&store->arena, plural),
            .namespaced = occ_streq(occ_string_at(crd, "/spec/scope"), "Namespaced"),
        };
        occ_shelf *shelf = occ_store_find_kind(store, model.api_version, kind);
        if (shelf ? shelf->native != NULL
                  : occ_store_find(store, model.api_version, plural) != NULL)
            continue;
        if (!shelf)
            OCC_TRY(add(&shelf, store, &model, error));
        if (!(shelf->selectable = selectable_in(&store->arena, version)))
            return occ_fail_nomem(error);
        occ_shelf_forget_kind(shelf);
        if (!occ_shelf_len(shelf))
            shelf->namespaced = model.namespaced;
        shelf->has_status = !occ_is_nothing(occonfig_value_find(version, "/subresources/status"));
        shelf->hidden = !occonfig_value_bool(occonfig_value_get(version, "served")).value;
    }
    return OCCONFIG_OK;
}

occonfig_code occ_store_shelf_for(occ_shelf **shelf, occ_store *store,
                                  const occonfig_object *object, occonfig_error **error)
{
    if ((*shelf = occ_store_find_kind(store, object->api_version, object->kind)))
        return OCCONFIG_OK;

    occ_shelf model = {
        .api_version = occ_strdup(&store->arena, object->api_version),
        .kind = occ_strdup(&store->arena, object->kind),
        .resource = guess_resource(&store->arena, object->kind),
        .namespaced = !occ_is_empty(occonfig_object_namespace(object)),
        .has_status = true,
    };
    const occ_shelf *taken = occ_store_find(store, model.api_version, model.resource);
    if (taken) {
        occ_place place = occ_place_of(object->file, object->root, "kind");
        return occ_fail_at(error, OCCONFIG_EKIND, &place, "there is no kind %s: did you mean %s?",
                           object->kind, taken->kind);
    }
    return add(shelf, store, &model, error);
}
