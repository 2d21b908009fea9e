#include "step.h"

#include "disk.h"
#include "document.h"

typedef struct builder {
    occ_pool *pool;
    const occ_loader *loader;
    const occ_owner *owner;
    const occ_spec *spec;
    const char *target;
    occ_lookup fixed;      /* by field: the manifests of a location that is loaded only once */
    occ_lookup known_crds; /* by kind_key(): those of this step and of the ones before it */
} builder;

/* An object of a manifest. */
typedef struct document {
    const occonfig_object *object;
    bool fixed;
} document;

/* A step in the making. */
typedef struct draft {
    occ_step *step;
    struct {
        size_t len;
        const document *const *items;
    } documents;
    occ_lookup own_crds;
    occ_inventory items;
} draft;

static const char *kind_key(occ_pool *pool, const char *group, const char *kind)
{
    return occ_pool_format(pool, "%s/%s", group ? group : "", kind ? kind : "");
}

/* Gathering documents */

static void note_crd(builder *job, draft *made, const occonfig_object *object)
{
    const occonfig_value *crd = occonfig_object_value(object);

    if (!occ_is(occonfig_object_kind(object), OCC_CRD_KIND) ||
        !occ_has_prefix(occonfig_object_api_version(object), OCC_CRD_GROUP "/"))
        return;

    const char *key =
        kind_key(job->pool, occ_text_at(crd, "/spec/group"), occ_text_at(crd, "/spec/names/kind"));
    occ_lookup_put(job->pool, &made->own_crds, key, crd);
    occ_lookup_put(job->pool, &job->known_crds, key, crd);
}

/* Fixed manifests are written for the target. What they label with its version waits for the last
 * step, and the rest, such as a changed setting, holds all the way. */
static occonfig_code add_document(builder *job, draft *made, document found, occonfig_error **error)
{
    const char *version = made->step->content.version;

    OCC_TRY(occ_document_check(found.object, found.fixed ? job->target : version, error));
    if (found.fixed && version != job->target && occ_document_is_labelled(found.object))
        return OCCONFIG_OK;
    note_crd(job, made, found.object);
    OCC_APPEND(job->pool, &made->documents, occ_pool_copy(job->pool, &found, sizeof found));
    return OCCONFIG_OK;
}

static occonfig_code add_manifests(builder *job, draft *made, const occ_manifests *manifests,
                                   bool fixed, occonfig_error **error)
{
    for (size_t i = 0; i < manifests->len; i++) {
        const occonfig_objects *objects = manifests->items[i]->objects;

        OCC_APPEND(job->pool, &made->step->content.manifests, &manifests->items[i]->source);
        for (size_t j = 0; j < objects->len; j++)
            OCC_TRY(add_document(job, made, (document){objects->items[j], fixed}, error));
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
        const char *directory = occ_disk_join(job->pool, job->loader->options->catalog, version);
        OCC_TRY(occ_load_directory(&manifests, job->pool, directory, error));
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
    occ_manifests *manifests = occ_lookup_get(&job->fixed, location->field);

    if (!manifests) {
        if (!(manifests = occ_pool_alloc(job->pool, sizeof *manifests)))
            return occ_fail_nomem(error);
        OCC_TRY(occ_load_location(manifests, job->loader, location, version, error));
        if (fixed)
            occ_lookup_put(job->pool, &job->fixed, location->field, manifests);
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
        if (occ_is(occ_text_at(version, "/name"), slash + 1))
            return occonfig_value_bool(occonfig_value_get(version, "served")).value;
    }
    return false;
}

/* A CRD of the plan counts before the cluster, which may not have it yet. */
static occonfig_code resolve(occ_item *item, bool *namespaced, builder *job,
                             const occonfig_value *crd, occonfig_error **error)
{
    const occonfig_resource *resource;

    if (crd) {
        item->plural = occ_text_at(crd, "/spec/names/plural");
        *namespaced = occ_is(occ_text_at(crd, "/spec/scope"), "Namespaced");
        if (item->plural && crd_serves(crd, item->ref.api_version))
            return OCCONFIG_OK;
        return occ_fail(error, OCCONFIG_ENOTSERVED, "the operand's CRD of %s does not serve %s",
                        item->ref.kind, item->ref.api_version);
    }
    OCC_TRY(occonfig_reader_resolve(&resource, job->loader->reader, item->ref.api_version,
                                    item->ref.kind, error));
    item->plural = occ_pool_format(job->pool, "%s", resource->resource);
    *namespaced = resource->namespaced;
    occonfig_resource_free(resource);
    return OCCONFIG_OK;
}

static bool is_the_record(const occ_item *item, const occ_owner *owner)
{
    return occ_item_is(item, "", "ConfigMap") && occ_is(item->ref.name, owner->record) &&
           occ_is(item->ref.namespace_, owner->namespace_);
}

static occonfig_code place(builder *job, draft *made, const document *found, occonfig_error **error)
{
    const occonfig_object *object = found->object;
    const char *own_namespace = occ_text_at(occonfig_object_value(object), "/metadata/namespace");
    occ_item item = {.ref = {occonfig_object_api_version(object), occonfig_object_kind(object)},
                     .fixed = found->fixed};
    const char *key =
        kind_key(job->pool, occ_group_of(job->pool, item.ref.api_version), item.ref.kind);
    bool namespaced;

    occonfig_code code =
        resolve(&item, &namespaced, job, occ_lookup_get(&job->known_crds, key), error);
    if (code != OCCONFIG_OK) /* a later step may bring the kind of a fixed document */
        return found->fixed && made->step->content.version != job->target
                   ? occ_forgive(error, code, OCCONFIG_ENOTSERVED)
                   : code;

    if (namespaced)
        item.ref.namespace_ = own_namespace ? own_namespace : job->owner->namespace_;
    OCC_TRY(
        occ_document_name(&item.ref.name, job->pool, object, made->step->content.version, error));
    occ_item_identify(&item, job->pool);
    if (occ_lookup_get(&made->own_crds, key))
        item.phase = OCC_PHASE_CUSTOM;
    if (is_the_record(&item, job->owner))
        return occ_fail(error, OCCONFIG_EINVALID, OCC_ITEM " is the name of the operand's record",
                        OCC_ITEM_PARTS(&item));
    OCC_TRY(occ_document_prepare(&item.object, job->pool, object, &item, job->owner, error));
    occ_inventory_put(&made->items, job->pool, &item);
    return OCCONFIG_OK;
}

static occonfig_code build_step(occ_step *step, builder *job, occonfig_error **error)
{
    draft made = {.step = step};

    OCC_TRY(add_main(job, &made, error));
    for (size_t i = 0; i < job->spec->additional.len; i++)
        OCC_TRY(add_additional(job, &made, job->spec->additional.items[i], error));

    for (size_t i = 0; i < made.documents.len; i++) {
        const document *found = made.documents.items[i];
        OCC_TRY(occ_document_blame(error, place(job, &made, found, error), found->object));
    }
    for (occ_phase phase = 0; phase < OCC_PHASE_COUNT; phase++)
        for (size_t i = 0; i < made.items.len; i++)
            if (made.items.items[i]->phase == phase)
                occ_inventory_put(&step->apply, job->pool, made.items.items[i]);
    return OCCONFIG_OK;
}

occonfig_code occ_steps_build(occ_steps *steps, const occ_loader *loader, const occ_owner *owner,
                              const occ_spec *spec, const occonfig_strings *route,
                              occonfig_error **error)
{
    builder job = {loader->pool, loader, owner, spec, .target = route->items[route->len - 1]};
    occ_step *all = occ_pool_alloc(job.pool, route->len * sizeof *all);

    if (!all)
        return occ_fail_nomem(error);
    for (size_t i = 0; i < route->len; i++) {
        all[i] = (occ_step){.content.version = route->items[i], .last = &all[route->len - 1]};
        OCC_TRY(build_step(&all[i], &job, error));
        OCC_APPEND(job.pool, steps, &all[i]);
    }
    return occ_pool_check(job.pool, OCCONFIG_OK, error);
}

bool occ_step_wants(const occ_step *step, const occ_item *item)
{
    const occ_item *in_the_end = occ_inventory_find(&step->last->apply, item);
    return occ_inventory_find(&step->apply, item) || (in_the_end && in_the_end->fixed);
}
