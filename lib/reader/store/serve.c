/* Reads, answered from a store as a server would answer them. */
#include "reader/store/selector.h"

occonfig_code occ_reply_draft(occ_reply *reply, occ_draft *draft, occonfig_error **error)
{
    const occonfig_object *object;

    OCC_TRY(occ_draft_finish(&object, draft, error));
    return occ_reply_object(reply, object);
}

occ_shelf *occ_store_route(const occ_store *store, const occ_request *request)
{
    occ_shelf *shelf = occ_store_find(store, request->api_version, request->resource);
    bool may_span = request->verb == OCC_LIST || request->verb == OCC_WATCH;

    if (!shelf || (request->namespace_ ? !shelf->namespaced : shelf->namespaced && !may_span))
        return NULL;
    return shelf;
}

static bool is_discovery_of(const char *path, const occ_shelf *shelf)
{
    const char *prefix = occ_in_group(shelf->api_version, "") ? "/api/" : "/apis/";
    return !shelf->hidden && occ_starts_with(path, prefix) &&
           occ_streq(path + strlen(prefix), shelf->api_version);
}

static occonfig_code serve_discovery(occ_reply *reply, const occ_store *store, const char *path,
                                     occonfig_error **error)
{
    const char *api_version = NULL;
    occ_draft draft;
    occ_builder *builder = occ_draft_begin(&draft);

    occ_open_map(builder, NULL);
    occ_put_string(builder, "apiVersion", "v1");
    occ_put_string(builder, "kind", "APIResourceList");
    occ_open_list(builder, "resources");
    for (occ_shelf *shelf = store->shelves; shelf; shelf = shelf->next) {
        if (!is_discovery_of(path, shelf))
            continue;
        api_version = shelf->api_version;
        occ_open_map(builder, NULL);
        occ_put_string(builder, "name", shelf->resource);
        occ_put_string(builder, "kind", shelf->kind);
        occ_put_bool(builder, "namespaced", shelf->namespaced);
        occ_close(builder);
    }
    occ_close(builder);
    occ_put_string(builder, "groupVersion", api_version);
    occ_close(builder);

    if (api_version)
        return occ_reply_draft(reply, &draft, error);
    occ_draft_discard(&draft);
    return occ_reply_not_served(reply, error);
}

/* So that an error about an item names the file that its lines belong to. */
static bool name_files(const occonfig_object *list, const occ_shelf *shelf,
                       const occ_request *request)
{
    occonfig_object *item = (occonfig_object *)list->items;

    for (size_t i = 0; i < occ_shelf_len(shelf); i++) {
        const occ_entry *entry = occ_shelf_at(shelf, i);
        const char *file = entry->object->file;

        if (!occ_selects(request, entry))
            continue;
        if (file && !(item->file = occ_strdup(occ_shared_arena(list->owner), file)))
            return false;
        item++;
    }
    return true;
}

static occonfig_code serve_list(occ_reply *reply, const occ_shelf *shelf,
                                const occ_request *request, const char *version,
                                occonfig_error **error)
{
    const occonfig_object *list;
    occ_draft draft;
    occ_builder *builder = occ_draft_begin(&draft);

    occ_open_map(builder, NULL);
    occ_put_string(builder, "apiVersion", shelf->api_version);
    occ_put_format(builder, "kind", "%sList", shelf->kind);
    occ_open_map(builder, "metadata");
    occ_put_string(builder, "resourceVersion", version);
    occ_close(builder);
    occ_open_list(builder, "items");
    for (size_t i = 0; i < occ_shelf_len(shelf); i++)
        if (occ_selects(request, occ_shelf_at(shelf, i)))
            occ_put_value(builder, NULL, occ_shelf_at(shelf, i)->object->root);
    occ_close(builder);
    occ_close(builder);

    OCC_TRY(occ_draft_finish(&list, &draft, error));
    if (name_files(list, shelf, request))
        return occ_reply_object(reply, list);
    occonfig_object_unref(list);
    return occ_fail_nomem(error);
}

static occonfig_code serve_object(occ_reply *reply, const occ_shelf *shelf,
                                  const occ_request *request, occonfig_error **error)
{
    const occonfig_object *object = occ_shelf_get(shelf, request->namespace_, request->name);

    if (!object || !occ_shelf_has_subresource(shelf, request->subresource))
        return occ_reply_not_found(reply, request, error);
    return occ_reply_object(reply, occonfig_object_ref(object));
}

occonfig_code occ_store_serve(occ_reply *reply, const occ_store *store, const occ_request *request,
                              const char *version, occonfig_error **error)
{
    if (request->path)
        return serve_discovery(reply, store, request->path, error);

    const occ_shelf *shelf = occ_store_route(store, request);
    if (!shelf)
        return occ_reply_not_served(reply, error);
    if (request->verb == OCC_GET)
        return serve_object(reply, shelf, request, error);

    OCC_TRY(occ_selectors_check(reply, shelf, request, error));
    return reply->status ? OCCONFIG_OK : serve_list(reply, shelf, request, version, error);
}
