#include <occonfig/mirrors.h>

#include <occonfig/archive.h>

#include "codec/show.h"
#include "config/mirror_table.h"
#include "formats/image.h"
#include "helper/cursor.h"
#include "reader/archive/layout.h"
#include "reader/base/optional.h"

#define DOCKER_HUB "docker.io"

enum {
    MAX_MIRRORS = 1000,
};

typedef struct candidate {
    const char *reference;
    const occ_registry_entry *given_by, *blocked_by;
} candidate;

typedef struct pull {
    occ_task *task;
    occ_mirror_table table;
    const char *reference; /* in full */
    occ_image image;
    const occ_registry_entry *row;
    struct {
        size_t len;
        const candidate *const *items;
    } candidates;
    bool fails; /* before any candidate is tried */
} pull;

/* Docker Hub has a second host name, and keeps images with no account under "library". */
static bool is_short_for_hub(const occ_image *image)
{
    return occ_span_is(image->host, "index." DOCKER_HUB) ||
           (occ_span_is(image->host, DOCKER_HUB) &&
            !memchr(image->path.text, '/', image->path.len));
}

static void read_image(pull *p, const char *text)
{
    const char *fault = occ_image_parse(&p->image, text, strlen(text));

    if (!fault && is_short_for_hub(&p->image)) {
        bool has_account = memchr(p->image.path.text, '/', p->image.path.len);
        text = occ_task_format(p->task, DOCKER_HUB "/%s%s", has_account ? "" : "library/",
                               p->image.path.text);
    }
    p->reference = occ_task_format(p->task, "%s%s", text,
                                   p->image.tag.len || p->image.digest.len ? "" : ":latest");
    if (fault || (fault = occ_image_parse(&p->image, p->reference, strlen(p->reference)))) {
        occ_buffer shown = {0};
        occ_add_shown(&shown, text, strlen(text));
        occ_task_fail(p->task, OCCONFIG_EARGUMENT, NULL, "the image %s %s",
                      occ_task_take(p->task, &shown), fault);
    }
}

/* A candidate's own row may block it. That row's mirrors are not followed. */
static void add_candidate(pull *p, const char *reference, const occ_registry_entry *given_by)
{
    candidate made = {reference, given_by};
    occ_image image;
    const char *fault = occ_image_parse(&image, reference, strlen(reference));

    if (!fault && is_short_for_hub(&image))
        fault = "must be spelled as in " DOCKER_HUB "/library/redis";
    if (fault && given_by) {
        p->fails = true;
        OCC_APPEND(p->task, &p->table.warnings,
                   occ_task_format(p->task,
                                   "the whole pull fails: %s turns the image into %s, which %s",
                                   occ_entry_describe(p->task, given_by), reference, fault));
    } else if (!fault) {
        const occ_registry_entry *row = occ_registries_row(&p->table.entries, image.name);
        made.blocked_by = row ? occ_registries_blocker(&p->table.entries, row->scope) : NULL;
    }
    const candidate *copy = occ_task_dup(p->task, &made, sizeof made);
    if (copy)
        OCC_APPEND(p->task, &p->candidates, copy);
}

/* The first set that lists the mirror. The source can be a mirror that none lists, if the sets'
 * orders do not let it come last. */
static const occ_registry_entry *set_with(const pull *p, occ_entry_sort sort,
                                          const occ_registry_entry *source, const char *mirror)
{
    for (size_t i = 0; i < p->table.entries.len; i++) {
        const occ_registry_entry *set = p->table.entries.items[i];
        if (set->sort != sort || !occ_streq(set->scope, source->scope))
            continue;
        OCC_EACH_ITEM (item, set->mirrors) {
            if (occ_streq(occonfig_value_string(item), mirror))
                return set;
        }
    }
    return source;
}

static void add_mirrors(pull *p)
{
    const occ_registries *entries = &p->table.entries;
    occ_entry_sort sort = p->image.digest.len ? OCC_DIGEST_MIRRORS : OCC_TAG_MIRRORS;
    const occ_registry_entry *source = occ_registries_mirrored(entries, p->row->scope);

    if (!source)
        return;
    const char *rest = p->reference + occ_scope_match(source->scope, p->image.name);
    occonfig_strings mirrors = occ_registries_merge(entries, sort, source->scope, p->task);
    if (mirrors.len > MAX_MIRRORS) {
        occ_task_fail(p->task, OCCONFIG_ELIMIT, NULL, "size limit: %s has more than 1,000 mirrors",
                      source->scope);
        return;
    }
    for (size_t i = 0; i < mirrors.len; i++) {
        const occ_registry_entry *set = set_with(p, sort, source, mirrors.items[i]);
        add_candidate(p, occ_task_format(p->task, "%s%s", mirrors.items[i], rest), set);
        /* Of the entries that share a row, the one to name is one that gives a mirror. */
        if (p->row->sort != sort && occ_streq(p->row->scope, set->scope))
            p->row = set;
    }
    if (!mirrors.len && sort == OCC_TAG_MIRRORS)
        OCC_APPEND(p->task, &p->table.warnings,
                   occ_task_format(p->task, "%s has mirrors only for pulls by digest",
                                   occ_entry_describe(p->task, source)));
}

/* The signature policy judges the name that was asked for, wherever the image comes from. */
static void check_signature_policy(pull *p)
{
    const occ_registries *entries = &p->table.entries;
    const char *name = occ_task_copy(p->task, p->image.name.text, p->image.name.len);
    const char *release = p->table.release_image;
    const occ_registry_entry *blocked = occ_registries_around(entries, OCC_BLOCKED_SCOPE, name);

    if (blocked && !(occ_starts_with(release, name) && strchr("@:", release[p->image.name.len])))
        OCC_APPEND(p->task, &p->table.warnings,
                   occ_task_format(p->task, "nodes reject the image from any source, by %s",
                                   occ_entry_describe(p->task, blocked)));
    if (occ_registries_first(entries, OCC_ALLOWED_SCOPE) &&
        !occ_registries_around(entries, OCC_ALLOWED_SCOPE, name))
        OCC_APPEND(p->task, &p->table.warnings,
                   "nodes reject the image from any source, since it is outside the Image's "
                   "spec.registrySources.allowedRegistries");
}

static const occonfig_mirror_entry *emit_entry(occ_task *task, const char *key,
                                               const occ_registry_entry *entry)
{
    occonfig_mirror_entry made;

    if (!entry) {
        occ_put_null(&task->json, key);
        return NULL;
    }
    occ_open_map(&task->json, key);
    made.kind = occ_emit_string(task, "kind", occ_string_at(entry->object, "/kind"));
    made.name = occ_emit_string(task, "name", occ_string_at(entry->object, "/metadata/name"));
    made.field =
        occ_emit_string(task, "field", occ_task_format(task, "%s[%zu]", entry->list, entry->index));
    made.scope = occ_emit_string(task, "scope", entry->scope);
    occ_close(&task->json);
    return occ_task_dup(task, &made, sizeof made);
}

static const occonfig_mirror_candidates *emit_candidates(const pull *p)
{
    occ_task *task = p->task;
    occonfig_mirror_candidates list = {0};

    occ_open_list(&task->json, "candidates");
    for (size_t i = 0; i < p->candidates.len; i++) {
        const candidate *ours = p->candidates.items[i];
        occonfig_mirror_candidate made;
        occ_open_map(&task->json, NULL);
        made.reference = occ_emit_string(task, "reference", ours->reference);
        made.given_by = emit_entry(task, "givenBy", ours->given_by);
        made.blocked_by = emit_entry(task, "blockedBy", ours->blocked_by);
        occ_close(&task->json);
        OCC_APPEND(task, &list, occ_task_dup(task, &made, sizeof made));
    }
    occ_close(&task->json);
    return occ_task_dup(task, &list, sizeof list);
}

static void resolve(pull *p)
{
    occonfig_mirrors *result = p->task->result;
    occonfig_strings sources = {0};

    p->row = occ_registries_row(&p->table.entries, p->image.name);
    if (p->row)
        add_mirrors(p);
    add_candidate(p, p->reference, NULL);
    for (size_t i = 0; i < p->candidates.len && !p->fails; i++) {
        if (!p->candidates.items[i]->blocked_by)
            OCC_APPEND(p->task, &sources, p->candidates.items[i]->reference);
    }
    if (sources.len)
        check_signature_policy(p);

    result->image = occ_emit_string(p->task, "image", p->reference);
    result->sources = occ_emit_strings(p->task, "sources", &sources);
    result->decided_by = emit_entry(p->task, "decidedBy", p->row);
    result->candidates = emit_candidates(p);
    result->warnings = occ_emit_strings(p->task, "warnings", &p->table.warnings);
}

/* Insights collects no mirror sets, but the user may have added some. */
static bool lacks_sets_for_insights(const occonfig_objects *objects)
{
    bool is_insights = false;

    for (size_t i = 0; i < objects->len; i++) {
        const char *kind = occonfig_object_kind(objects->items[i]);
        if (kind && (strstr(kind, "MirrorSet") || strstr(kind, "ImageContentSourcePolicy")))
            return false;
        is_insights |= occ_is_from_insights(objects->items[i]);
    }
    return is_insights;
}

occonfig_code occonfig_mirrors_of(const occonfig_mirrors **mirrors, const occonfig_objects *objects,
                                  const char *image, occonfig_error **error)
{
    occ_task task;
    pull p = {&task};

    OCC_RESULT(mirrors, error);
    OCC_REQUIRE(objects, error);
    OCC_REQUIRE(image, error);
    OCC_TRY(occ_task_begin(&task, sizeof **mirrors, error));
    read_image(&p, image);
    p.table = occ_mirror_table_of(&task, objects);
    if (lacks_sets_for_insights(objects))
        OCC_APPEND(
            &task, &p.table.warnings,
            "Insights collects no mirror sets, so the cluster may have mirrors for the image");
    if (task.code == OCCONFIG_OK)
        resolve(&p);
    return occ_task_finish(mirrors, &task);
}

occonfig_code occonfig_mirrors_read(const occonfig_mirrors **mirrors, occonfig_reader *reader,
                                    const char *image, occonfig_error **error)
{
    static const struct {
        char api_version[31], resource[27], name[8];
    } inputs[] = {
        {OCC_CONFIG_V1, "imagedigestmirrorsets", ""},
        {OCC_CONFIG_V1, "imagetagmirrorsets", ""},
        {"operator.openshift.io/v1alpha1", "imagecontentsourcepolicies", ""},
        {OCC_CONFIG_V1, "images", "cluster"},
        {OCC_CONFIG_V1, "clusterversions", "version"},
    };
    const occonfig_object *found[OCC_COUNT(inputs)] = {0};
    occonfig_code code = OCCONFIG_OK;
    size_t count = 0;

    OCC_RESULT(mirrors, error);
    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(image, error);
    for (size_t i = 0; i < OCC_COUNT(inputs) && code == OCCONFIG_OK; i++) {
        code = occ_read_if_there(&found[count], reader, inputs[i].api_version, inputs[i].resource,
                                 *inputs[i].name ? inputs[i].name : NULL, error);
        count += found[count] != NULL;
    }

    /* Files may also hold what was meant to be a mirror set, under a wrong kind. */
    const occonfig_archive_summary *files = occonfig_archive_describe(reader);
    if (code == OCCONFIG_OK)
        code = occonfig_mirrors_of(
            mirrors, files ? files->contents : &(occonfig_objects){count, found}, image, error);
    while (count)
        occonfig_object_unref(found[--count]);
    return code;
}

void occonfig_mirrors_free(const occonfig_mirrors *mirrors)
{
    occ_shared_unref(mirrors);
}
