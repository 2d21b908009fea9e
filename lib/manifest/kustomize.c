/* What a kustomization says of its patches: their targets, and which files hold them. */
#include <errno.h>
#include <stdlib.h>

#include "formats/checks.h"
#include "manifest/search.h"
#include "object/object.h"

enum {
    MAX_DIRECTORIES = 3, /* kustomize takes patches only from its own directory and those below */
};

/* With no group, the kind and the name must leave no doubt. */
static bool needs_no_group(const occonfig_kind *kind, const char *name)
{
    static const char operators_too[][16] = {"Authentication", "Console", "Network"};
    for (size_t i = 0; i < OCC_COUNT(operators_too); i++) {
        if (occ_streq(kind->kind, operators_too[i]))
            return false;
    }
    return occ_streq(kind->singleton, name) || occ_ends_with(kind->kind, "MirrorSet");
}

bool occ_read_kustomize_target(occ_target *target, occ_graft *graft, const occonfig_value *given)
{
    const char *group = occ_string_at(given, "/group"), *version = occ_string_at(given, "/version");
    const char *name = occ_string_at(given, "/name");
    const occonfig_kind *kind = occonfig_kind_find(occ_string_at(given, "/kind"));
    if (!kind || !occ_streq(kind->kind, occ_string_at(given, "/kind")) ||
        !(group ? occ_streq(group, OCCONFIG_GROUP) : needs_no_group(kind, name)))
        return false;

    *target = (occ_target){kind->api_version, kind->kind};
    if (version && !occ_check_dns1123_label(version, strlen(version)))
        target->api_version = occ_graft_format(graft, OCCONFIG_GROUP "/%s", version);
    if (name && !occ_check_dns1123_subdomain(name, strlen(name))) /* else a regular expression */
        target->name = occonfig_value_get(given, "name");
    return true;
}

/* Files */

static void note_entry(occ_search *search, const occonfig_value *entry)
{
    const occonfig_value *given = occonfig_value_get(entry, "target");
    occ_graft *graft = &search->graft;
    occ_target target;

    if (occ_is_nothing(given)) {
        search->listing.lacks_target = true;
    } else if (!occ_read_kustomize_target(&target, graft, given)) {
        search->listing.has_other_target = true;
    } else {
        if (target.name) /* it must outlive the kustomization */
            target.name =
                occ_graft_string(graft, occ_graft_format(graft, "%s", target.name->string));
        occ_buffer_add(&search->listing.targets, &target, sizeof target);
    }
}

/* Notes each of the kustomization's entries for the patch at that relative path. */
static void note_entries(occ_search *search, const occonfig_value *kustomization, const char *path)
{
    static const char lists[][22] = {"patches", "patchesJson6902", "patchesStrategicMerge"};

    for (size_t i = 0; i < OCC_COUNT(lists); i++) {
        OCC_EACH_ITEM (entry, occonfig_value_get(kustomization, lists[i])) {
            const char *listed =
                occ_string_at(entry, entry->type == OCCONFIG_TYPE_MAP ? "/path" : "");
            if (occ_streq(occ_starts_with(listed, "./") ? listed + 2 : listed, path))
                note_entry(search, entry);
        }
    }
}

/* Asks the kustomization of the directory that is the first `len` bytes of the file's path. */
static occonfig_code ask_directory(occ_search *search, const char *path, size_t len)
{
    static const char names[][19] = {"kustomization.yaml", "kustomization.yml", "Kustomization"};
    const occonfig_object *kustomization = NULL;

    for (size_t i = 0; i < OCC_COUNT(names) && !kustomization; i++)
        OCC_TRY(occ_load_other_file(
            &kustomization, search,
            occ_graft_format(&search->graft, "%.*s/%s", (int)len, path, names[i])));

    note_entries(search, occonfig_object_value(kustomization), path + len + 1);
    occonfig_object_unref(kustomization);
    return search->listing.targets.failed ? occ_fail_nomem(search->error) : OCCONFIG_OK;
}

occonfig_code occ_find_listing(occ_search *search)
{
    char *path = realpath(search->file, NULL);
    if (!path)
        return errno == ENOMEM ? occ_fail_nomem(search->error) : OCCONFIG_OK;

    occonfig_code code = OCCONFIG_OK;
    size_t len = strlen(path);
    for (int i = 0; i < MAX_DIRECTORIES && len && !code; i++) {
        while (path[--len] != '/')
            continue;
        code = ask_directory(search, path, len);
    }
    free(path);
    return code;
}

occonfig_code occ_add_listed_patch(occ_search *search, const occonfig_value *patch)
{
    const occ_target *targets = (const void *)search->listing.targets.data;

    for (size_t i = 0; i < search->listing.targets.len / sizeof *targets; i++) {
        occ_target target = targets[i];
        occonfig_value name;
        if (target.name) { /* a finding can only point into this file */
            name = *target.name;
            name.position = patch->position;
            target.name = &name;
        }
        OCC_TRY(occ_add_patch(search, patch, &target, NULL));
    }
    return OCCONFIG_OK;
}
