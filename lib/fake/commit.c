/* The metadata that a server owns, and the commit. */
#include <inttypes.h>

#include "fake/write.h"

static bool is_content(const occ_write *write, const occonfig_value *key)
{
    return !occ_streq(key->string, "metadata") &&
           !(write->shelf->has_status && occ_streq(key->string, "status"));
}

static bool content_is_in(const occ_write *write, const occonfig_value *a, const occonfig_value *b)
{
    OCC_EACH_MEMBER (member, a) {
        if (is_content(write, &member->key) &&
            !occonfig_value_equal(&member->value, occ_map_at(b, &member->key)))
            return false;
    }
    return true;
}

static const occonfig_value *next_generation(occ_write *write, const occonfig_value *origin,
                                             const occonfig_value *root)
{
    const occonfig_value *old = occonfig_object_value(write->old);
    const occonfig_value *present = occonfig_value_get(origin, "generation");
    const occ_native_kind *native = write->shelf->native;
    int64_t generation = occonfig_value_int(present).value;

    if (native && !(native->traits & OCC_KIND_GENERATION))
        return present;
    if (!old || generation == INT64_MAX)
        return occ_graft_int(&write->graft, generation > 0 ? generation : 1);

    /* A Deployment hands its annotations down. */
    bool changed =
        write->is_changed || !content_is_in(write, old, root) || !content_is_in(write, root, old) ||
        (occ_type_of(write->shelf) == OCC_TYPE_apps_v1_Deployment && !occ_writes_status(write) &&
         !occonfig_value_equal(occonfig_value_find(root, "/metadata/annotations"),
                               occonfig_value_get(origin, "annotations")));
    return occ_graft_int(&write->graft, generation + changed);
}

static const occonfig_value *stamp(occ_write *write, const occonfig_value *root)
{
    static const char kept[][28] = {"resourceVersion", "deletionTimestamp",
                                    "deletionGracePeriodSeconds"};
    occ_graft *graft = &write->graft;
    const occonfig_value *metadata = occonfig_value_get(root, "metadata");

    /* What a server would have set: a seed may bring its own. */
    const occonfig_value *origin = write->old    ? occ_old_at(write, "/metadata")
                                   : write->seed ? metadata
                                                 : NULL;
    const char *uid = occ_string_at(origin, "/uid"),
               *created = occ_string_at(origin, "/creationTimestamp");

    if (!uid)
        uid = occ_graft_format(graft, "00000000-0000-4000-8000-%012" PRIx64,
                               write->fake->version + 1);
    metadata = occ_graft_set(graft, metadata, "namespace",
                             occ_graft_string(graft, write->request->namespace_));
    metadata = occ_graft_set(graft, metadata, "uid", occ_graft_string(graft, uid));
    metadata = occ_graft_set(graft, metadata, "generation", next_generation(write, origin, root));
    metadata = occ_graft_set(graft, metadata, "creationTimestamp",
                             occ_graft_string(graft, created ? created : write->now));
    for (size_t i = 0; i < OCC_COUNT(kept); i++)
        metadata = occ_graft_set(graft, metadata, kept[i], occonfig_value_get(origin, kept[i]));
    return occ_graft_set(graft, root, "metadata", metadata);
}

static const occonfig_value *without_times(occ_graft *graft, const occonfig_value *root)
{
    const occonfig_value *entries = occonfig_value_find(root, "/metadata/managedFields");
    size_t mark = occ_graft_mark(graft);

    OCC_EACH_ITEM (entry, entries)
        occ_push_item(graft, occ_graft_set(graft, entry, "time", NULL));
    return occ_graft_set_in(graft, root, "metadata", "managedFields",
                            occ_pop_list(graft, mark, NULL));
}

static bool is_gone(const occonfig_value *root)
{
    return occ_string_at(root, "/metadata/deletionTimestamp") &&
           !occonfig_value_len(occonfig_value_find(root, "/metadata/finalizers")) &&
           !occonfig_value_int(occonfig_value_find(root, "/metadata/deletionGracePeriodSeconds"))
                .value;
}

occonfig_code occ_write_save(occ_write *write, const occonfig_value *root)
{
    root = stamp(write, root);
    if (!write->old || !occonfig_value_equal(without_times(&write->graft, root),
                                             without_times(&write->graft, write->old->root)))
        return occ_write_commit(write, root, write->old && is_gone(root));
    write->stored = occonfig_object_ref(write->old);
    return OCCONFIG_OK;
}

static occonfig_code empty_shelf(occonfig_fake *fake, occ_shelf *shelf, const char *namespace_,
                                 occonfig_error **error)
{
    for (size_t i = occ_shelf_seek(shelf, namespace_, ""); i < occ_shelf_len(shelf);) {
        const occ_entry *entry = occ_shelf_at(shelf, i);
        size_t len = occ_shelf_len(shelf);

        if (namespace_ && !occ_streq(entry->namespace_, namespace_))
            break;
        OCC_TRY(occ_fake_delete(fake, shelf, entry->object, error));
        i += occ_shelf_len(shelf) == len; /* it waits for its finalizers */
    }
    return OCCONFIG_OK;
}

/* A CRD brings the versions that it lists, and takes them away with their objects. */
static occonfig_code follow_crd(occ_write *write, bool deleted)
{
    const char *group = occ_string_at(write->stored->root, "/spec/group");
    const char *plural = occ_string_at(write->stored->root, "/spec/names/plural");

    for (occ_shelf *shelf = write->fake->store.shelves; shelf && group; shelf = shelf->next) {
        if (shelf->native || !occ_streq(shelf->resource, plural) ||
            !occ_in_group(shelf->api_version, group))
            continue;
        if (deleted)
            OCC_TRY(empty_shelf(write->fake, shelf, NULL, write->error));
        occ_shelf_forget_kind(shelf);
        shelf->hidden = true;
    }
    return deleted ? OCCONFIG_OK
                   : occ_store_add_crd(&write->fake->store, write->stored->root, write->error);
}

/* Where namespaces must exist, one takes its objects with it. */
static occonfig_code follow_namespace(occ_write *write)
{
    for (occ_shelf *shelf = write->fake->store.shelves; shelf; shelf = shelf->next)
        if (shelf->namespaced)
            OCC_TRY(
                empty_shelf(write->fake, shelf, occonfig_object_name(write->stored), write->error));
    return OCCONFIG_OK;
}

/* With its type and its metadata first, and its status last. */
static occonfig_code assemble(occ_write *write, const occonfig_value *root)
{
    static const char edges[] = "apiVersion,kind,metadata,status";
    occ_draft draft;

    if (write->graft.failed)
        return occ_fail_nomem(write->error);

    occ_builder *builder = occ_draft_begin(&draft);
    occ_open_map(builder, NULL);
    occ_put_string(builder, "apiVersion", write->shelf->api_version);
    occ_put_string(builder, "kind", write->shelf->kind);
    occ_put_value(builder, "metadata", occonfig_value_get(root, "metadata"));
    OCC_EACH_MEMBER (member, root) {
        if (!occ_words_have(edges, member->key.string, member->key.len)) {
            occ_put_key(builder, member);
            occ_put_value(builder, NULL, &member->value);
        }
    }
    occ_put_value(builder, "status", occonfig_value_get(root, "status"));
    occ_close(builder);
    occonfig_object_unref(write->stored);
    return occ_draft_finish(&write->stored, &draft, write->error);
}

occonfig_code occ_write_commit(occ_write *write, const occonfig_value *root, bool deleted)
{
    occ_graft *graft = &write->graft;
    const char *version = occ_graft_format(graft, "%" PRIu64, write->fake->version + 1);

    if (write->request->dry_run)
        return assemble(write, root);
    OCC_TRY(assemble(write, occ_graft_set_in(graft, root, "metadata", "resourceVersion",
                                             occ_graft_string(graft, version))));
    /* Once it is stored, the same write would change nothing, so it could not repair this. */
    if (occ_is_crd(write->stored) && !deleted)
        OCC_TRY(follow_crd(write, false));
    OCC_TRY(occ_fake_commit(write->fake, write->shelf,
                            (occ_change){write->shelf, write->old, write->stored, deleted},
                            write->error));
    if (occ_is_crd(write->stored))
        return deleted ? follow_crd(write, true) : OCCONFIG_OK;
    if (deleted && write->fake->is_served &&
        occ_type_of(write->shelf) == OCC_TYPE_core_v1_Namespace)
        return follow_namespace(write);
    return write->is_own ? OCCONFIG_OK : occ_write_twin(write, deleted);
}
