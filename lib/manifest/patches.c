/* Patches whose target is named beside them: Hive's, kustomize's and PolicyGenerator's. */
#include <sys/stat.h>

#include "manifest/search.h"
#include "object/object.h"
#include "value/pointer.h"

static const char *text_at(const occonfig_value *map, const char *key)
{
    return occonfig_value_string(occonfig_value_get(map, key));
}

/* The target says which object is patched, whatever the patch calls itself. */
static occonfig_code add_merge_patch(occ_search *search, const occonfig_value *written,
                                     const occ_target *target, const occ_trail *trail)
{
    occ_graft *graft = &search->graft;
    const occonfig_value *patch =
        occ_graft_set(graft, written, "apiVersion", occ_graft_string(graft, target->api_version));
    patch = occ_graft_set(graft, patch, "kind", occ_graft_string(graft, target->kind));
    if (target->name || occonfig_value_find(patch, "/metadata/name"))
        patch = occ_graft_set_in(graft, patch, "metadata", "name", target->name);
    return occ_add_nested(search, patch, written, trail);
}

static bool names_an_item(occ_step step)
{
    return occ_step_index(step) != SIZE_MAX || (step.len == 1 && *step.text == '-');
}

/* The smallest tree that has `value` at `pointer`. NULL if the pointer leads into a list's item,
 * of which too little would be known. */
static const occonfig_value *tree_around(occ_graft *graft, const char *pointer,
                                         const occonfig_value *value, const occonfig_value *place,
                                         unsigned depth)
{
    if (!*pointer)
        return value;
    occ_step step = occ_pointer_step(pointer);
    const char *rest = step.text + step.len;
    if (depth == OCC_MAX_DEPTH || (names_an_item(step) && *rest))
        return NULL;
    const occonfig_value *inner = tree_around(graft, rest, value, place, depth + 1);
    size_t mark = occ_graft_mark(graft);
    if (!inner)
        return NULL;
    if (names_an_item(step)) {
        occ_push_item(graft, inner);
        return occ_pop_list(graft, mark, place);
    }
    occ_step_add_key(&graft->text, step);
    occonfig_value key = *occ_graft_text(graft);
    key.position = place->position;
    occ_push_member(graft, &key, inner);
    return occ_pop_map(graft, mark, place);
}

static bool writes_nothing_new(const char *verb)
{
    return occ_streq(verb, "remove") || occ_streq(verb, "move") || occ_streq(verb, "copy") ||
           occ_streq(verb, "test");
}

/* Each operation of a JSON patch that writes a value is a part of its own. */
static occonfig_code add_json_patch(occ_search *search, const occonfig_value *operations,
                                    const occ_target *target, const occ_trail *trail)
{
    OCC_EACH_ITEM (operation, operations) {
        const char *verb = text_at(operation, "op"), *pointer = text_at(operation, "path");
        const occonfig_value *value = occonfig_value_get(operation, "value");
        if (writes_nothing_new(verb))
            continue;
        if (!(occ_streq(verb, "add") || occ_streq(verb, "replace")) || !value || !pointer ||
            !occ_pointer_is_valid(pointer)) {
            occ_warn_at(search, operation->position,
                        "the operation is not checked: its op, path or value is missing or wrong");
            continue;
        }
        const occonfig_value *part =
            tree_around(&search->graft, pointer, value, occonfig_value_get(operation, "path"), 0);
        occ_trail at = {trail, NULL, (size_t)(operation - operations->items)};
        if (occ_is(part, OCCONFIG_TYPE_MAP))
            OCC_TRY(add_merge_patch(search, part, target, &at));
    }
    return OCCONFIG_OK;
}

occonfig_code occ_add_patch(occ_search *search, const occonfig_value *patch,
                            const occ_target *target, const occ_trail *trail)
{
    if (patch->type == OCCONFIG_TYPE_MAP)
        return add_merge_patch(search, patch, target, trail);
    return add_json_patch(search, patch, target, trail);
}

occonfig_code occ_load_other_file(const occonfig_object **object, occ_search *search,
                                  const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) || status.st_size > OCC_MAX_BYTES)
        return OCCONFIG_OK;
    OCC_TRY(occ_count_read(search, (size_t)status.st_size));
    return occonfig_load(object, path, NULL, NULL) == OCCONFIG_ENOMEM
               ? occ_fail_nomem(search->error)
               : OCCONFIG_OK;
}

static const char *path_from_generator(occ_search *search, const char *path)
{
    const char *slash = *path != '/' ? strrchr(search->file, '/') : NULL;
    return slash ? occ_graft_format(&search->graft, "%.*s/%s", (int)(slash - search->file),
                                    search->file, path)
                 : path;
}

static occonfig_code search_generator_entry(bool *is_patch, occ_search *search,
                                            const occonfig_value *entry, const occ_trail *trail)
{
    const occonfig_value *patches = occonfig_value_get(entry, "patches");
    const occonfig_object *patched = NULL;
    if (!occ_is(patches, OCCONFIG_TYPE_LIST) || !text_at(entry, "path") || !search->file)
        return OCCONFIG_OK;
    OCC_TRY(
        occ_load_other_file(&patched, search, path_from_generator(search, text_at(entry, "path"))));

    occ_target target = {occonfig_object_api_version(patched), occonfig_object_kind(patched)};
    occ_trail list = {trail, "patches", strlen("patches")};
    occonfig_code code = OCCONFIG_OK;
    *is_patch = occ_is_ours(target.api_version) && target.kind;
    for (occ_trail at = {&list}; *is_patch && at.number < patches->len && !code; at.number++) {
        const occonfig_value *patch = &patches->items[at.number];
        target.name = occonfig_value_find(patch, "/metadata/name");
        if (patch->type == OCCONFIG_TYPE_MAP)
            code = add_merge_patch(search, patch, &target, &at);
    }
    occonfig_object_unref(patched);
    return code;
}

occonfig_code occ_search_patches(bool *is_patch, occ_search *search, const occonfig_value *map,
                                 const occ_trail *trail)
{
    const occonfig_value *text = occonfig_value_get(map, "patch");
    *is_patch = false;
    if (!occ_is(text, OCCONFIG_TYPE_STRING))
        return search->in_generator ? search_generator_entry(is_patch, search, map, trail)
                                    : OCCONFIG_OK;

    occ_target target = {text_at(map, "apiVersion"), text_at(map, "kind"),
                         occonfig_value_get(map, "name")};
    *is_patch =
        (occ_is_ours(target.api_version) && target.kind) ||
        occ_read_kustomize_target(&target, &search->graft, occonfig_value_get(map, "target"));
    if (!*is_patch)
        return OCCONFIG_OK;

    const occonfig_value *patches;
    OCC_TRY(occ_read_inline(&patches, search, text, true));
    OCC_EACH_ITEM (patch, patches)
        OCC_TRY(
            occ_add_patch(search, patch, &target, &(occ_trail){trail, "patch", strlen("patch")}));
    return OCCONFIG_OK;
}
