#include "apply/kubectl.h"
#include "apply/managers.h"

/* A write in progress. Its objects are without their managedFields. */
typedef struct change {
    occ_merger merger;
    const occ_node *root;
    const occonfig_value *live;
    occ_managers managers;
} change;

static const occonfig_value *without_managers(occ_graft *graft, const occonfig_value *object)
{
    return occ_graft_set_in(graft, object, "metadata", "managedFields", NULL);
}

static const occonfig_value *blank_of(const occ_writer *writer)
{
    return writer->blank ? writer->blank : &occ_empty_map;
}

static change begin(occ_arena *arena, const occ_writer *writer, const occonfig_value *live)
{
    change job = {.merger = {.graft.arena = arena, .writer = writer}, .root = writer->model->root};

    job.live = live ? without_managers(&job.merger.graft, live) : blank_of(writer);
    return job;
}

static occonfig_code end(change *job, occonfig_error **error)
{
    occ_buffer_free(&job->merger.faults);
    return occ_graft_finish(&job->merger.graft, error);
}

static occ_manager *entry_of(change *job, const char *name, bool applies)
{
    const occ_writer *writer = job->merger.writer;
    const occ_model *model = writer->model;
    const char *api_version = occ_graft_format(&job->merger.graft, "%s%s%s", model->group,
                                               *model->group ? "/" : "", model->version);
    occ_manager *entry = occ_manager_entry(
        &job->managers,
        (occ_manager){name, api_version, writer->subresource ? writer->subresource : "", NULL,
                      applies});

    entry->api_version = api_version;
    return entry;
}

/* Without the side of the object that the request cannot write. */
static const occ_fields *writable(change *job, const occ_fields *fields)
{
    const occ_writer *writer = job->merger.writer;

    if (!writer->model->has_status)
        return fields;
    return occ_fields_without(&job->merger.graft, fields,
                              occ_streq(writer->subresource, "status") ? "f:spec" : "f:status");
}

/* Without what names an object or belongs to the server. */
static const occ_fields *ownable(occ_graft *graft, const occ_fields *fields)
{
    static const char kept_back[][20] = {
        ".",     "f:name",     "f:namespace",  "f:creationTimestamp",
        "f:uid", "f:selfLink", "f:generation", "f:resourceVersion",
    };
    const occ_fields *metadata = occonfig_value_get(fields, "f:metadata");

    for (size_t i = 0; i < OCC_COUNT(kept_back); i++)
        metadata = occ_fields_without(graft, metadata, kept_back[i]);
    fields = occonfig_value_len(metadata) ? occ_graft_set(graft, fields, "f:metadata", metadata)
                                          : occ_fields_without(graft, fields, "f:metadata");
    return occ_fields_without(graft, occ_fields_without(graft, fields, "f:apiVersion"), "f:kind");
}

/* Takes what `to` changes or removes from every manager but `spared`, and returns the changes. */
static const occ_fields *dispossess(change *job, const occonfig_value *from,
                                    const occonfig_value *to, const occ_manager *spared)
{
    occ_merger *merger = &job->merger;
    const occ_fields *changed = writable(job, occ_fields_gained(merger, job->root, from, to, true));
    const occ_fields *removed =
        writable(job, occ_fields_gained(merger, job->root, to, from, false));
    const occ_fields *lost = occ_fields_union(&merger->graft, changed, removed);

    for (size_t i = 0; i < job->managers.len; i++) {
        occ_manager *other = &job->managers.items[i];
        if (other != spared)
            other->fields = occ_fields_minus(&merger->graft, other->fields, lost);
    }
    return changed;
}

static void record_update(change *job, const char *name, const occonfig_value *from,
                          const occonfig_value *to)
{
    occ_graft *graft = &job->merger.graft;
    const occ_fields *changed = ownable(graft, dispossess(job, from, to, NULL));

    if (changed) {
        occ_manager *own = entry_of(job, name, false);
        own->fields = occ_fields_union(graft, own->fields, changed);
        own->time = job->merger.writer->time;
    }
    occ_managers_cap(&job->merger, &job->managers);
}

/* An empty list, or one empty entry, asks for the record to be dropped. */
static bool resets_managers(const occonfig_value *sent)
{
    const occonfig_value *entries = occonfig_value_find(sent, "/metadata/managedFields");
    return occ_is(entries, OCCONFIG_TYPE_LIST) &&
           (!entries->len || (entries->len == 1 && !occonfig_value_len(entries->items)));
}

occonfig_code occ_track_update(const occonfig_value **result, occ_arena *arena,
                               const occ_writer *writer, const occonfig_value *live,
                               const occonfig_value *sent, occonfig_error **error)
{
    change job = begin(arena, writer, live);
    occ_merger *merger = &job.merger;
    const occonfig_value *object = without_managers(&merger->graft, sent);

    job.managers = occ_managers_read(merger, writer->subresource ? NULL : sent);
    if (!job.managers.len && (writer->subresource || !resets_managers(sent)))
        job.managers = occ_managers_read(merger, live);

    /* An object with no record gets none until it is applied to, and one that the field manager
     * cannot read loses its record. */
    occ_check_types(merger, object, true);
    if (merger->faults.len || merger->graft.failed || (live && !job.managers.len))
        job.managers.len = 0;
    else
        record_update(&job, writer->manager, job.live, object);
    *result = occ_managers_write(merger, object, job.managers);
    return end(&job, error);
}

static const occ_fields *all_fields_of(change *job, const occonfig_value *object)
{
    return occ_fields_with_parents(&job->merger, job->root,
                                   occ_fields_of(&job->merger, job->root, object));
}

/* Removes what the writer applied last time and nobody owns now. A field goes with all that it
 * holds, unless some of that is owned. */
static const occonfig_value *prune(change *job, const occonfig_value *merged,
                                   const occ_fields *applied_last)
{
    occ_merger *merger = &job->merger;
    occ_graft *graft = &merger->graft;
    const occ_fields *last = occ_fields_with_parents(merger, job->root, applied_last);
    const occ_fields *all = all_fields_of(job, merged), *owned = NULL;

    for (size_t i = 0; i < job->managers.len; i++)
        owned = occ_fields_union(graft, owned, job->managers.items[i].fields);

    const occ_fields *kept =
        occ_fields_union(graft, occ_fields_with_parents(merger, job->root, owned),
                         all_fields_of(job, occ_remove_fields(merger, job->root, merged, last)));
    const occonfig_value *rest =
        occ_remove_fields(merger, job->root, merged, occ_fields_minus(graft, all, kept));
    const occ_fields *dropped = occ_fields_minus(graft, all, all_fields_of(job, rest));
    return occ_remove_fields(merger, job->root, merged, occ_fields_common(graft, dropped, last));
}

static void find_conflicts(change *job, const occonfig_value *object, const occ_manager *own)
{
    occ_merger *merger = &job->merger;
    const occ_fields *contested = occ_fields_minus(
        &merger->graft,
        writable(job, occ_fields_gained(merger, job->root, job->live, object, true)),
        occ_kubectl_fields(merger, job->live));

    for (size_t i = 0; i < job->managers.len; i++) {
        const occ_manager *other = &job->managers.items[i];
        if (other != own)
            occ_add_conflicts(merger, other,
                              occ_fields_common(&merger->graft, other->fields, contested));
    }
}

/* Metadata is stored with no member that is null or empty. */
static const occonfig_value *with_tidy_metadata(occ_graft *graft, const occonfig_value *object)
{
    const occonfig_value *metadata = occonfig_value_get(object, "metadata");

    OCC_EACH_MEMBER (member, metadata) {
        const occonfig_value *value = &member->value;
        if (value->type == OCCONFIG_TYPE_NULL || (value->type >= OCCONFIG_TYPE_LIST && !value->len))
            object = occ_graft_set_in(graft, object, "metadata", member->key.string, NULL);
    }
    return object;
}

/* Returns the refusal's status, or 0. */
static int apply(const occonfig_value **result, change *job, const occonfig_value *config)
{
    occ_merger *merger = &job->merger;
    const occ_writer *writer = merger->writer;

    occ_check_types(merger, config, false);
    if (merger->faults.len || merger->graft.failed)
        return 500;
    if (!job->managers.len)
        record_update(job, "before-first-apply", blank_of(writer), job->live);

    occ_manager *own = entry_of(job, writer->manager, true);
    const occ_fields *applied_last = own->fields;
    const occonfig_value *object = occ_merge(merger, job->root, job->live, config);

    own->fields = writable(job, occ_fields_of(merger, job->root, config));
    if (applied_last)
        object = prune(job, object, applied_last);
    if (!writer->force)
        find_conflicts(job, object, own);
    if (merger->faults.len)
        return 409;

    dispossess(job, job->live, object, own);
    own->fields = ownable(&merger->graft, own->fields);
    if (!occonfig_value_equal(object, job->live))
        own->time = writer->time;
    object = occ_kubectl_annotate(merger, with_tidy_metadata(&merger->graft, object), config);
    *result = occ_managers_write(merger, object, job->managers);

    /* A null status is as good as the one that is missing, and so counts as unchanged. */
    if (occ_is_nothing(occonfig_value_get(object, "status")) &&
        !occonfig_value_get(job->live, "status") && writer->subresource)
        return 0;
    if (!writer->blank)
        occ_check_nulls(merger, object);
    return merger->faults.len ? 422 : 0;
}

occonfig_code occ_apply(occ_applied *result, occ_arena *arena, const occ_writer *writer,
                        const occonfig_value *live, const occonfig_value *config,
                        occonfig_error **error)
{
    change job = begin(arena, writer, live);
    occ_merger *merger = &job.merger;
    const occonfig_value *entries = occonfig_value_find(config, "/metadata/managedFields");

    *result = (occ_applied){0};
    job.managers = occ_managers_read(merger, live);
    if (occ_is(entries, OCCONFIG_TYPE_LIST)) {
        result->status = 400;
        occ_add_fault(merger, (occ_apply_fault){"FieldValueForbidden", "metadata.managedFields",
                                                "must be left out of an apply", entries});
    } else {
        result->status = apply(&result->object, &job, config);
    }
    if (merger->faults.len) {
        result->fault_count = merger->faults.len / sizeof *result->faults;
        result->faults = occ_memdup(arena, merger->faults.data, merger->faults.len);
        merger->graft.failed |= !result->faults;
    }
    return end(&job, error);
}
