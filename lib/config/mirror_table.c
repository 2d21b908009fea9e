#include "config/mirror_table.h"

#include "admission/admission.h"
#include "formats/image.h"
#include "helper/cursor.h"
#include "helper/index.h"
#include "object/object.h"

static bool is_cluster_version(const occonfig_object *object)
{
    return occ_streq(occonfig_object_kind(object), "ClusterVersion") &&
           occ_streq(occonfig_object_api_version(object), OCC_CONFIG_V1) &&
           occ_streq(occonfig_object_name(object), "version");
}

/* Image policies have entries too, but none that says where to pull from. */
static bool bears_on_pulls(const occonfig_object *object)
{
    return is_cluster_version(object) ||
           (occ_registries_reads(object) &&
            !occ_ends_with(occonfig_object_kind(object), "ImagePolicy"));
}

static void collect(occ_task *task, occonfig_objects *found, occonfig_strings *warnings,
                    const occonfig_object *object)
{
    const char *misplaced = occ_registries_misplaced(task, object);

    if (misplaced)
        OCC_APPEND(task, warnings, misplaced);
    for (size_t i = 0; i < occonfig_object_item_count(object); i++)
        collect(task, found, warnings, occonfig_object_item(object, i));
    if (bears_on_pulls(object))
        OCC_APPEND(task, found, object);
}

/* Those that bear on pulls, and of two with one kind and name the later. */
static occonfig_objects choose(occ_task *task, occonfig_strings *warnings,
                               const occonfig_objects *objects)
{
    occonfig_objects found = {0}, chosen = {0};
    occ_index last = {0};

    for (size_t i = 0; i < objects->len; i++)
        collect(task, &found, warnings, objects->items[i]);
    for (size_t i = 0; i < found.len; i++)
        occ_index_put(task, &last, occ_registries_key(task, found.items[i]->root), &found.items[i]);
    for (size_t i = 0; i < found.len; i++) {
        if (occ_index_get(&last, occ_registries_key(task, found.items[i]->root)) == &found.items[i])
            OCC_APPEND(task, &chosen, found.items[i]);
    }
    return chosen;
}

static void check_reference(occ_cursor at, const char *path, occ_format_check *check)
{
    const char *text = occ_text_or(at, path, ""), *fault = check(text, strlen(text));

    if (fault)
        occ_reject(at, path, OCCONFIG_EINVALID, "%s", fault);
}

/* Files need not have passed a CRD, and ImageContentSourcePolicy's checks no reference. */
static void check_shape(occ_cursor spec)
{
    static const char sets[][24] = {"imageDigestMirrors", "imageTagMirrors",
                                    "repositoryDigestMirrors"};

    for (size_t i = 0; i < OCC_COUNT(sets); i++) {
        OCC_EACH_AT (set, spec, sets[i]) {
            const char *policy = occ_text(set, "mirrorSourcePolicy");
            check_reference(set, "source", occ_check_image_source);
            OCC_EACH_AT (mirror, set, "mirrors")
                check_reference(mirror, "", occ_check_image_mirror);
            if (policy && !occ_streq(policy, "AllowContactingSource") &&
                !occ_streq(policy, "NeverContactSource"))
                occ_reject(set, "mirrorSourcePolicy", OCCONFIG_EINVALID,
                           "must be AllowContactingSource or NeverContactSource");
        }
    }
    occ_texts(spec, "registrySources.blockedRegistries");
    occ_texts(spec, "registrySources.insecureRegistries");
    occ_texts(spec, "registrySources.allowedRegistries");
}

static void ask_operator(occ_task *task, occ_mirror_table *table, const occonfig_object *object,
                         const occonfig_objects *all)
{
    occ_review review = {
        .object = occonfig_object_value(object), .siblings = all, .operators = true};
    const char *kind = occonfig_object_kind(object), *name = occonfig_object_name(object);
    occ_buffer found = {0};

    if (occ_review_run(&found, task->json.arena, &review) != OCCONFIG_OK)
        occ_task_nomem(task);
    for (size_t i = 0; i < found.len / sizeof(occ_objection); i++) {
        const occ_objection *objection = (const occ_objection *)found.data + i;
        occ_place place = {occonfig_object_file(object), objection->line, objection->column,
                           objection->field};
        if (objection->unlisted)
            continue;
        if (objection->outcome == OCC_OUTCOME_REFUSED)
            occ_task_fail(task, OCCONFIG_EINVALID, &place, "%s", objection->message);
        else if (occ_streq(objection->reason, "TooMany"))
            table->too_many = true;
        else if (objection->outcome == OCC_OUTCOME_WARNING)
            OCC_APPEND(task, &table->warnings,
                       occ_task_format(task, "%s/%s %s: %s", kind, name ? name : "",
                                       objection->field, objection->message));
    }
    occ_buffer_free(&found);
}

static void add_object(occ_task *task, occ_mirror_table *table, const occonfig_object *object,
                       const occonfig_objects *all)
{
    occ_cursor root = occ_read_any(task, object);
    const char *name = occonfig_object_name(object);

    if (is_cluster_version(object)) {
        table->release_image = occ_text(root, "status.desired.image");
    } else if (occ_streq(occonfig_object_kind(object), "Image") && name &&
               !occ_streq(name, "cluster")) {
        OCC_APPEND(task, &table->warnings,
                   occ_task_format(task, "Image/%s has no effect: only \"cluster\" is read", name));
    } else {
        check_shape(occ_at(root, "spec"));
        ask_operator(task, table, object, all);
        occ_registries_add(task, &table->entries, occonfig_object_value(object));
    }
}

occ_mirror_table occ_mirror_table_of(occ_task *task, const occonfig_objects *objects)
{
    occ_mirror_table table = {0};
    occonfig_objects chosen = choose(task, &table.warnings, objects);

    for (size_t i = 0; i < chosen.len && task->code == OCCONFIG_OK; i++)
        add_object(task, &table, chosen.items[i], &chosen);

    if (table.too_many)
        OCC_APPEND(task, &table.warnings,
                   "there are too many objects to check that the operator accepts them together");

    occ_registries all = table.entries;
    table.entries = (occ_registries){0};
    for (size_t i = 0; i < all.len; i++) {
        if (!occ_registries_spare_release(&all, all.items[i], table.release_image, task))
            OCC_APPEND(task, &table.entries, all.items[i]);
    }
    return table;
}
