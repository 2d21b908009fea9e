#include <occonfig/kind.h>

#include "registries/registries.h"

#define OPERATOR_GROUP "operator.openshift.io"

/* Nothing reads ImageContentPolicy, so it is not here. */
static const struct entry_list {
    char group[22], kind[25], path[42], pointer[42];
    occ_entry_sort sort;
} lists[] = {
#define IN_SPEC(key) "spec." key, "/spec/" key
#define IN_SOURCES(key) "spec.registrySources." key, "/spec/registrySources/" key
    {OCCONFIG_GROUP, "ImageDigestMirrorSet", IN_SPEC("imageDigestMirrors"), OCC_DIGEST_MIRRORS},
    {OCCONFIG_GROUP, "ImageTagMirrorSet", IN_SPEC("imageTagMirrors"), OCC_TAG_MIRRORS},
    {OPERATOR_GROUP, "ImageContentSourcePolicy", IN_SPEC("repositoryDigestMirrors"),
     OCC_DIGEST_MIRRORS},
    {OCCONFIG_GROUP, "Image", IN_SOURCES("blockedRegistries"), OCC_BLOCKED_SCOPE},
    {OCCONFIG_GROUP, "Image", IN_SOURCES("insecureRegistries"), OCC_INSECURE_SCOPE},
    {OCCONFIG_GROUP, "Image", IN_SOURCES("allowedRegistries"), OCC_ALLOWED_SCOPE},
    {OCCONFIG_GROUP, "ClusterImagePolicy", IN_SPEC("scopes"), OCC_SIGNED_SCOPE},
    {OCCONFIG_GROUP, "ImagePolicy", IN_SPEC("scopes"), OCC_SIGNED_SCOPE},
};

static bool is_in(const struct entry_list *list, const char *api_version, const char *kind)
{
    return occ_streq(kind, list->kind) && occ_starts_with(api_version, list->group) &&
           api_version[strlen(list->group)] == '/';
}

bool occ_registries_reads(const occonfig_object *object)
{
    const char *api_version = occonfig_object_api_version(object);
    const char *kind = occonfig_object_kind(object);

    for (size_t i = 0; i < OCC_COUNT(lists); i++) {
        if (is_in(&lists[i], api_version, kind))
            return true;
    }
    return false;
}

const char *occ_registries_misplaced(occ_task *task, const occonfig_object *object)
{
    const char *api_version = occonfig_object_api_version(object);
    const char *kind = occonfig_object_kind(object), *name = occonfig_object_name(object);

    for (const struct entry_list *list = lists; list < lists + OCC_COUNT(lists); list++) {
        if (list->sort != OCC_SIGNED_SCOPE && !is_in(list, api_version, kind) &&
            occonfig_value_find(occonfig_object_value(object), list->pointer))
            return occ_task_format(
                task, "%.80s/%.253s %s has no effect: it is read only from an %s of %s",
                kind ? kind : "", name ? name : "", list->path, list->kind, list->group);
    }
    return NULL;
}

size_t occ_registries_count(const occonfig_object *object)
{
    const char *kind = occonfig_object_kind(object);
    size_t count = 0;

    for (size_t i = 0; i < OCC_COUNT(lists); i++) {
        if (occ_streq(kind, lists[i].kind))
            count += occonfig_value_len(
                occonfig_value_find(occonfig_object_value(object), lists[i].pointer));
    }
    return count;
}

static void add_entry(occ_task *task, occ_registries *entries, occ_registry_entry entry)
{
    const occonfig_value *item = entry.item;

    if (occ_entry_is_mirror_set(&entry)) {
        entry.scope = occ_string_at(item, "/source");
        entry.mirrors = occonfig_value_get(item, "mirrors");
        entry.never_contact =
            occ_streq(occ_string_at(item, "/mirrorSourcePolicy"), "NeverContactSource");
    } else {
        entry.scope = occonfig_value_string(item);
    }
    const occ_registry_entry *copy = entry.scope ? occ_task_dup(task, &entry, sizeof entry) : NULL;
    if (copy)
        OCC_APPEND(task, entries, copy);
}

void occ_registries_add(occ_task *task, occ_registries *entries, const occonfig_value *object)
{
    const char *api_version = occ_string_at(object, "/apiVersion");
    const char *kind = occ_string_at(object, "/kind");
    const char *name = occ_string_at(object, "/metadata/name");

    if (occ_streq(kind, "Image") && name && !occ_streq(name, "cluster"))
        return;
    for (const struct entry_list *list = lists; list < lists + OCC_COUNT(lists); list++) {
        if (!is_in(list, api_version, kind))
            continue;
        const occonfig_value *items = occonfig_value_find(object, list->pointer);
        OCC_EACH_ITEM (item, items) {
            add_entry(task, entries,
                      (occ_registry_entry){
                          .sort = list->sort,
                          .object = object,
                          .item = item,
                          .list = list->path,
                          .index = (size_t)(item - items->items),
                      });
        }
    }
}

const char *occ_registries_key(occ_task *task, const occonfig_value *object)
{
    const char *kind = occ_string_at(object, "/kind");
    const char *name = occ_string_at(object, "/metadata/name");
    /* The one kind that has namespaces. The server drops the namespace of any other. */
    const char *home =
        occ_streq(kind, "ImagePolicy") ? occ_string_at(object, "/metadata/namespace") : NULL;

    if (!name)
        return occ_task_format(task, "%s/%s %p", kind, home ? home : "", (const void *)object);
    return occ_task_format(task, "%s/%s/%s", kind, home ? home : "", name);
}

const char *occ_entry_describe(occ_task *task, const occ_registry_entry *entry)
{
    const char *name = occ_string_at(entry->object, "/metadata/name");

    return occ_task_format(task, "%s/%s %s[%zu]", occ_string_at(entry->object, "/kind"),
                           name ? name : "", entry->list, entry->index);
}

bool occ_entry_has_mirror(const occ_registry_entry *entry)
{
    OCC_EACH_ITEM (mirror, entry->mirrors) {
        const char *text = occonfig_value_string(mirror);
        if (text && !occ_streq(text, entry->scope))
            return true;
    }
    return false;
}
