#include "operand/step.h"

#include "operand/document.h"

typedef struct builder {
    occ_task *task;
    const occ_loader *loader;
    const occ_owner *owner;
    const occ_spec *spec;
    const char *target;
    occ_index fixed;      /* by field: the manifests of a location that is loaded only once */
    occ_index known_crds; /* by kind_key(): those of this step and of the ones before it */
} builder;

/* A step in the making. */
typedef struct draft {
    occ_plan_step *step;
    struct {
        size_t len;
        const occ_document *const *items;
    } documents;
    occ_index own_crds;
    occ_inventory items;
} draft;

static const char *kind_key(occ_task *task, const char *group, const char *kind)
{
    return occ_task_format(task, "%s/%s", group ? group : "", kind ? kind : "");
}

/* Gathering documents */

static void note_crd(builder *job, draft *made, const occonfig_value *crd)
{
    if (!occ_streq(occ_text_at(crd, "/kind"), OCC_CRD_KIND) ||
        !occ_starts_with(occ_text_at(crd, "/apiVersion"), OCC_CRD_GROUP "/"))
        return;

    const char *key =
        kind_key(job->task, occ_text_at(crd, "/spec/group"), occ_text_at(crd, "/spec/names/kind"));
    occ_index_put(job->task, &made->own_crds, key, crd);
    occ_index_put(job->task, &job->known_crds, key, crd);
}

/* Fixed manifests are written for the target. What they label with its version waits for the last
 * step, and the rest, such as a changed setting, holds all the way. */
static occonfig_code add_document(builder *job, draft *made, occ_document found,
                                  occonfig_error **error)
{
    const char *version = made->step->content.version;

    OCC_TRY(occ_document_check(&found, found.fixed ? job->target : version, error));
    if (found.fixed && version != job->target && occ_document_is_labelled(&found))
        return OCCONFIG_OK;
    note_crd(job, made, found.root);
    OCC_APPEND(job->task, &made->documents, occ_task_dup(job->task, &found, sizeof found));
    return occ_check_memory(job->task, OCCONFIG_OK, error);
}

static occonfig_code add_manifests(builder *job, draft *made, const occ_manifests *manifests,
                                   bool fixed, occonfig_error **error)
{
    for (size_t i = 0; i < manifests->len; i++) {
        const occ_manifest *manifest = manifests->items[i];

        OCC_APPEND(job->task, &made->step->content.manifests, &manifest->source);
        OCC_EACH_ITEM (root, manifest->documents)
            OCC_TRY(
                add_document(job, made, (occ_document){root, manifest->source.url, fixed}, error));
    }
    return OCCONFIG_OK;
}

static occonfig_code add_main(builder *job, draft *made, occonfig_error **error)
{
    const char *version = made->step->content.version;
    const occ_locations *locations = &job->spec->manifests;
    occ_manifests manifests = {0};

    if (version == job->target && locations->len) {
        for (size_t i = 0; i < locations->len; i++)
            OCC_TRY(
                occ_load_location(&manifests, job->loader, locations->items[i], version, error));
    } else {
        const char *directory = occ_path_join(job->task, job->loader->options->catalog, version);
        OCC_TRY(occ_load_directory(&manifests, job->task, directory, error));
    }
    OCC_TRY(add_manifests(job, made, &manifests, false, error));

    /* Applying nothing would delete everything. */
    if (!made->documents.len)
        return occ_fail(error, OCCONFIG_EINVALID, "the manifests of %s have no resources", version);
    return OCCONFIG_OK;
}

static occonfig_code add_additional(builder *job, draft *made, const occ_location *location,
                                    occonfig_error **error)
{
    bool fixed = !occ_location_follows_version(location);
    const char *version = fixed ? job->target : made->step->content.version;
    occ_manifests *manifests = occ_index_get(&job->fixed, location->place.field);

    if (!manifests) {
        if (!(manifests = occ_task_alloc(job->task, 1, sizeof *manifests)))
            return occ_fail_nomem(error);
        OCC_TRY(occ_load_location(manifests, job->loader, location, version, error));
        if (fixed)
            occ_index_put(job->task, &job->fixed, location->place.field, manifests);
    }
    return add_manifests(job, made, manifests, fixed, error);
}

/* Placing them */

static bool crd_serves(const occonfig_value *crd, const char *api_version)
{
    const occonfig_value *versions = occonfig_value_find(crd, "/spec/versions");
    const char *slash = strchr(api_version, '/');

    for (size_t i = 0; slash && i < occonfig_value_len(versions); i++) {
        const occonfig_value *version = occonfig_value_at(versions, i);
        if (occ_streq(occ_text_at(version, "/name"), slash + 1))
            return occonfig_value_bool(occonfig_value_get(version, "served")).value;
    }
    return false;
}

/* A CRD of the plan counts before the cluster, which may not have it yet. */
static occonfig_code resolve(occ_asset *asset, bool *namespaced, builder *job,
                             const occonfig_value *crd, occonfig_error **error)
{
    const occonfig_resource *resource;

    if (crd) {
        asset->plural = occ_text_at(crd, "/spec/names/plural");
        *namespaced = occ_streq(occ_text_at(crd, "/spec/scope"), "Namespaced");
        if (asset->plural && crd_serves(crd, asset->ref.api_version))
            return OCCONFIG_OK;
        return occ_fail(error, OCCONFIG_ENOTSERVED, "the operand's CRD of %s does not serve %s",
                        asset->ref.kind, asset->ref.api_version);
    }
    OCC_TRY(occonfig_reader_resolve(&resource, job->loader->reader, asset->ref.api_version,
                                    asset->ref.kind, error));
    asset->plural = occ_task_format(job->task, "%s", resource->resource);
    *namespaced = resource->namespaced;
    occonfig_resource_free(resource);
    return OCCONFIG_OK;
}

static bool is_the_record(const occ_asset *asset, const occ_owner *owner)
{
    return occ_asset_is(asset, "", "ConfigMap") && occ_streq(asset->ref.name, owner->record) &&
           occ_streq(asset->ref.namespace_, owner->namespace_);
}

static occonfig_code place(builder *job, draft *made, const occ_document *found,
                           occonfig_error **error)
{
    const occonfig_value *root = found->root;
    const char *own_namespace = occ_text_at(root, "/metadata/namespace");
    occ_asset asset = {.ref = {occ_text_at(root, "/apiVersion"), occ_text_at(root, "/kind")},
                       .fixed = found->fixed};
    const char *key =
        kind_key(job->task, occ_group_of(job->task, asset.ref.api_version), asset.ref.kind);
    bool namespaced;

    occonfig_code code =
        resolve(&asset, &namespaced, job, occ_index_get(&job->known_crds, key), error);
    if (code != OCCONFIG_OK) /* a later step may bring the kind of a fixed document */
        return found->fixed && made->step->content.version != job->target
                   ? occ_forgive(error, code, OCCONFIG_ENOTSERVED)
                   : code;

    if (namespaced)
        asset.ref.namespace_ = own_namespace ? own_namespace : job->owner->namespace_;
    OCC_TRY(
        occ_document_name(&asset.ref.name, job->task, found, made->step->content.version, error));
    occ_asset_identify(&asset, job->task);
    if (occ_index_get(&made->own_crds, key))
        asset.phase = OCC_PHASE_CUSTOM;
    if (is_the_record(&asset, job->owner))
        return occ_fail(error, OCCONFIG_EINVALID, OCC_ASSET " is the name of the operand's record",
                        OCC_ASSET_PARTS(&asset));
    OCC_TRY(occ_document_prepare(&asset.object, job->task, found, &asset, error));
    occ_inventory_put(&made->items, job->task, &asset);
    return OCCONFIG_OK;
}

static occonfig_code build_step(occ_plan_step *step, builder *job, occonfig_error **error)
{
    draft made = {.step = step};

    OCC_TRY(add_main(job, &made, error));
    for (size_t i = 0; i < job->spec->additional.len; i++)
        OCC_TRY(add_additional(job, &made, job->spec->additional.items[i], error));

    for (size_t i = 0; i < made.documents.len; i++) {
        const occ_document *found = made.documents.items[i];
        OCC_TRY(occ_document_blame(error, place(job, &made, found, error), found));
    }
    for (occ_apply_phase phase = 0; phase < OCC_PHASE_COUNT; phase++)
        for (size_t i = 0; i < made.items.len; i++)
            if (made.items.items[i]->phase == phase)
                occ_inventory_put(&step->apply, job->task, made.items.items[i]);
    return OCCONFIG_OK;
}

occonfig_code occ_steps_build(occ_plan_steps *steps, const occ_loader *loader,
                              const occ_owner *owner, const occ_spec *spec,
                              const occonfig_strings *route, occonfig_error **error)
{
    builder job = {loader->task, loader, owner, spec, .target = route->items[route->len - 1]};
    occ_plan_step *all = occ_task_alloc(job.task, route->len, sizeof *all);

    if (!all)
        return occ_fail_nomem(error);
    for (size_t i = 0; i < route->len; i++) {
        all[i] = (occ_plan_step){.content.version = route->items[i], .last = &all[route->len - 1]};
        OCC_TRY(build_step(&all[i], &job, error));
        OCC_APPEND(job.task, steps, &all[i]);
    }
    return occ_check_memory(job.task, OCCONFIG_OK, error);
}

bool occ_step_wants(const occ_plan_step *step, const occ_asset *asset)
{
    const occ_asset *in_the_end = occ_inventory_find(&step->last->apply, asset);
    return occ_inventory_find(&step->apply, asset) || (in_the_end && in_the_end->fixed);
}
