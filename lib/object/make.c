/* From a tree to an object, and to its items if it is a list. */
#include <occonfig/parse.h>

#include "object/object.h"
#include "object/view.h"

static bool lacks(const occonfig_value *root, const char *key)
{
    const occonfig_value *value = occonfig_value_get(root, key);
    return occ_is_nothing(value) || (value->type == OCCONFIG_TYPE_STRING && !value->len);
}

const occonfig_value *occ_with_type(occ_arena *arena, const occonfig_value *root,
                                    const char *api_version, const char *kind)
{
    api_version = api_version && lacks(root, "apiVersion") ? api_version : NULL;
    kind = kind && lacks(root, "kind") ? kind : NULL;
    if (root->type != OCCONFIG_TYPE_MAP || (!api_version && !kind))
        return root;

    occ_builder builder = {.arena = arena};
    occ_open_map(&builder, NULL);
    occ_put_string(&builder, "apiVersion", api_version);
    occ_put_string(&builder, "kind", kind);
    OCC_EACH_MEMBER (member, root) {
        const char *key = occonfig_value_string(&member->key);
        if ((api_version && occ_streq(key, "apiVersion")) || (kind && occ_streq(key, "kind")))
            continue;
        occ_put_borrowed(&builder, NULL, &member->key);
        occ_put_borrowed(&builder, NULL, &member->value);
    }
    /* Repeating a duplicate key keeps it on record. */
    OCC_EACH_ITEM (key, occ_map_duplicates(root)) {
        occ_put_borrowed(&builder, NULL, key);
        occ_put_borrowed(&builder, NULL, &occ_map_find(root, key->string, key->len)->value);
    }
    occ_close(&builder);
    occ_set_position(&builder, root->position);
    occ_builder_finish(&root, &builder, NULL);
    return root;
}

/* A kind may end in "List" and be none; what decides is `items`, which Go writes as null when
 * there are none. */
static bool is_list(const char *kind, const occonfig_value *items)
{
    if (!occ_ends_with(kind, "List"))
        return false;
    return occ_is(items, OCCONFIG_TYPE_LIST) || occ_is(items, OCCONFIG_TYPE_NULL) ||
           (!items && occ_streq(kind, "List"));
}

static bool fill(occonfig_object *object, void *owner, const occonfig_value *root,
                 const char *file);

static bool fill_items(occonfig_object *list, const occonfig_value *values)
{
    occ_arena *arena = occ_shared_arena(list->owner);
    size_t count = occonfig_value_len(values), kind_len = strlen(list->kind) - strlen("List");
    occonfig_object *items = occ_calloc(arena, count, sizeof *items);
    const char *kind = kind_len ? occ_strndup(arena, list->kind, kind_len) : NULL;

    if (!items || (kind_len && !kind))
        return false;
    for (size_t i = 0; i < count; i++) {
        const occonfig_value *root = &values->items[i];
        if (kind && !(root = occ_with_type(arena, root, list->api_version, kind)))
            return false;
        if (!fill(&items[i], list->owner, root, list->file))
            return false;
    }
    list->items = items;
    list->item_count = count;
    return true;
}

static bool fill(occonfig_object *object, void *owner, const occonfig_value *root, const char *file)
{
    *object = (occonfig_object){
        .owner = owner,
        .root = root,
        .api_version = occonfig_value_string(occonfig_value_get(root, "apiVersion")),
        .kind = occonfig_value_string(occonfig_value_get(root, "kind")),
        .file = file,
    };
    const occonfig_value *items = occonfig_value_get(root, "items");
    if (is_list(object->kind, items) && !fill_items(object, items))
        return false;
    return occ_view_bind(object, occ_shared_arena(owner));
}

occonfig_code occ_object_wrap(const occonfig_object **object, void *owner,
                              const occonfig_value *root, const char *file, occonfig_error **error)
{
    occonfig_object *made = occ_alloc(occ_shared_arena(owner), sizeof *made);

    *object = made && fill(made, owner, root, file) ? made : NULL;
    return *object ? OCCONFIG_OK : occ_fail_nomem(error);
}

occ_builder *occ_draft_begin(occ_draft *draft)
{
    *draft = (occ_draft){.owner = occ_shared_new(0)};
    if (draft->owner)
        draft->builder.arena = occ_shared_arena(draft->owner);
    else
        draft->builder.code = OCCONFIG_ENOMEM;
    return &draft->builder;
}

void occ_draft_discard(occ_draft *draft)
{
    occ_builder_free(&draft->builder);
    occ_shared_unref(draft->owner);
    draft->owner = NULL;
}

occonfig_code occ_draft_finish(const occonfig_object **object, occ_draft *draft,
                               occonfig_error **error)
{
    const occonfig_value *root;
    occonfig_code code = occ_builder_finish(&root, &draft->builder, error);

    *object = NULL;
    if (code == OCCONFIG_OK)
        code = occ_object_wrap(object, draft->owner, root, NULL, error);
    if (code == OCCONFIG_OK)
        draft->owner = NULL;
    occ_draft_discard(draft);
    return code;
}

occonfig_code occonfig_object_from_value(const occonfig_object **object,
                                         const occonfig_value *value, occonfig_error **error)
{
    occ_draft draft;

    OCC_RESULT(object, error);
    OCC_REQUIRE(value, error);
    occ_put_value(occ_draft_begin(&draft), NULL, value);
    return occ_draft_finish(object, &draft, error);
}

occonfig_code occonfig_objects_to_list(const occonfig_object **list,
                                       const occonfig_objects *objects, occonfig_error **error)
{
    occ_draft draft;

    OCC_RESULT(list, error);
    OCC_REQUIRE(objects, error);
    occ_builder *out = occ_draft_begin(&draft);
    occ_open_map(out, NULL);
    occ_put_string(out, "apiVersion", "v1");
    occ_open_list(out, "items");
    for (size_t i = 0; i < objects->len; i++)
        occ_put_value(out, NULL, occonfig_object_value(objects->items[i]));
    occ_close(out);
    occ_put_string(out, "kind", "List");
    occ_open_map(out, "metadata");
    occ_put_string(out, "resourceVersion", "");
    occ_close(out);
    occ_close(out);
    return occ_draft_finish(list, &draft, error);
}
