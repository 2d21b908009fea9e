/* The objects in one file. */
#include <errno.h>
#include <stdlib.h>

#include "admission/admission.h"
#include "manifest/search.h"
#include "reader/archive/layout.h"
#include "schema/model/schema.h"

typedef struct manifest_list {
    occonfig_manifests manifests;
    occonfig_strings warnings;
    const occonfig_objects *documents;
    bool masked;
} manifest_list;

bool occ_keep_strings(occonfig_strings *strings, occ_arena *arena, occ_buffer *array)
{
    strings->len = array->len / sizeof(char *);
    strings->items = array->len ? occ_memdup(arena, array->data, array->len) : NULL;
    bool kept = !array->failed && (strings->items || !strings->len);
    occ_buffer_free(array);
    return kept;
}

occonfig_code occ_kind_at_insights_path(const occonfig_kind **kind, const char *path,
                                        occonfig_error **error)
{
    /* The directories that tell may lie above the current one. */
    char *real = realpath(path, NULL);
    if (!real && errno == ENOMEM)
        return occ_fail_nomem(error);
    *kind = occ_insights_kind(real ? real : path);
    free(real);
    return OCCONFIG_OK;
}

occonfig_code occ_add_manifest(occ_search *search, occonfig_manifest manifest,
                               const occ_trail *trail)
{
    OCC_TRY(occ_count_read(search, 0));
    if (trail) {
        occ_add_trail(&search->graft.text, trail);
        manifest.item = occonfig_value_string(occ_graft_text(&search->graft));
    }
    manifest.bears_on_others = occ_review_reads(occonfig_object_value(manifest.object));
    occ_buffer_add(&search->found, &manifest, sizeof manifest);
    return OCCONFIG_OK;
}

/* Parsing */

/* In UTF-8, or in UTF-16 of either order. */
static bool mentions(occ_span text, const char *group)
{
    char wide[2 * 253] = {0};
    size_t len = strnlen(group, sizeof wide / 2);
    for (size_t i = 0; i < len; i++)
        wide[2 * i] = group[i];
    return len && text.len &&
           (memmem(text.text, text.len, group, len) ||
            memmem(text.text, text.len, wide, 2 * len - 1));
}

static occonfig_code may_be_ours(bool *answer, const occ_search *search)
{
    const occonfig_schema *schema = search->options.schema;
    const occonfig_kind *kind = NULL;
    const char *group = OCCONFIG_GROUP, *next;

    *answer = search->listing.targets.len || search->source.len > OCC_MAX_BYTES ||
              mentions(search->source, group);
    for (size_t i = 0; schema && !*answer && (next = occ_schema_group_at(schema, i)); i++) {
        *answer = !occ_streq(next, group) && mentions(search->source, next);
        group = next;
    }
    if (!*answer && search->file)
        OCC_TRY(occ_kind_at_insights_path(&kind, search->file, search->error));
    *answer |= kind != NULL;
    return OCCONFIG_OK;
}

/* Replaces `*fault`, which is about some action, by what is wrong apart from the actions. */
static occonfig_code parse_as_template(manifest_list *list, occ_search *search,
                                       occonfig_error **fault)
{
    occonfig_parse_options options = {.size = sizeof options, .file = search->file};
    occ_buffer text = {0};

    occonfig_error_free(*fault);
    *fault = NULL;
    size_t left_out = occ_add_without_actions(&text, search->source);
    occonfig_code code =
        text.failed ? occ_fail_nomem(fault)
                    : occonfig_parse_all(&list->documents, text.data, text.len, &options, fault);
    occ_buffer_free(&text);
    search->templated = code == OCCONFIG_OK;
    if (search->templated && left_out)
        occ_warn_at(search, occ_position(left_out, 1), OCC_BRANCH_LEFT_OUT);
    return code;
}

/* Leaves the documents NULL if the file is skipped. */
static occonfig_code parse(manifest_list *list, occ_search *search)
{
    occonfig_parse_options options = {.size = sizeof options, .file = search->file};
    occ_span text = search->source;
    occonfig_error *fault = NULL;
    occonfig_code failed =
        occonfig_parse_all(&list->documents, text.text, text.len, &options, &fault);
    if (failed == OCCONFIG_ESYNTAX && search->options.nested &&
        memmem(text.text, text.len, "{{", 2))
        failed = parse_as_template(list, search, &fault);
    if (failed == OCCONFIG_OK)
        return OCCONFIG_OK;

    bool matters = true;
    occonfig_code code = OCCONFIG_OK;
    if (failed != OCCONFIG_ENOMEM && search->options.found)
        code = may_be_ours(&matters, search);
    if (code == OCCONFIG_OK)
        return occ_error_hand_over(search->error, matters ? failed : OCCONFIG_OK, fault);
    occonfig_error_free(fault);
    return code;
}

/* Insights writes one object to a file, as the server had it but often without its type. */
static occonfig_code recognize_insights(manifest_list *list, const occ_search *search)
{
    const occonfig_object *object = list->documents->len == 1 ? list->documents->items[0] : NULL;
    const occonfig_value *metadata = occonfig_value_get(occonfig_object_value(object), "metadata");
    bool has_type = occonfig_object_api_version(object) && occonfig_object_kind(object);
    bool was_stored =
        occonfig_value_get(metadata, "uid") || occonfig_value_get(metadata, "resourceVersion");
    const occonfig_kind *kind = NULL;

    if (!metadata || !search->file ||
        (has_type && !(was_stored && occ_insights_kind(search->file))))
        return OCCONFIG_OK;
    OCC_TRY(occ_kind_at_insights_path(&kind, search->file, search->error));
    if (!kind && !search->options.found && was_stored)
        kind = occ_insights_kind_by_name(search->file);
    list->masked = kind != NULL;
    if (!kind || has_type)
        return OCCONFIG_OK;

    occonfig_parse_options options = {.size = sizeof options,
                                      .file = search->file,
                                      .api_version = kind->api_version,
                                      .kind = kind->kind};
    occonfig_objects_free(list->documents);
    return occonfig_parse_all(&list->documents, search->source.text, search->source.len, &options,
                              search->error);
}

/* Documents */

static occonfig_code add_object(const manifest_list *list, occ_search *search,
                                const occonfig_object *object, const occ_trail *trail)
{
    const occonfig_value *root = occonfig_object_value(object);
    occonfig_manifest manifest = {.object = object, .masked = list->masked};

    if (occonfig_object_is_list(object)) {
        occ_trail items = {trail, "items", strlen("items")};
        for (occ_trail at = {&items}; at.number < occonfig_object_item_count(object); at.number++)
            OCC_TRY(add_object(list, search, occonfig_object_item(object, at.number), &at));
        return OCCONFIG_OK;
    }
    if (!search->options.nested)
        return occ_add_manifest(search, manifest, trail);

    if (!occ_is_ours(occonfig_object_api_version(object))) {
        OCC_TRY(occ_add_manifest(search, manifest, trail));
        return occ_search_members(search, root, trail);
    }
    /* With no metadata it is a patch or a pattern, which another document takes in. */
    const occ_listing *listing = &search->listing;
    bool is_part = search->templated || listing->lacks_target || listing->has_other_target ||
                   !occonfig_value_get(root, "metadata");
    if (!is_part)
        return occ_add_manifest(search, manifest, trail);
    if (!occ_is_object(root)) { /* it may be a patch beside its type, as Hive writes them */
        size_t before = search->found.len;
        OCC_TRY(occ_search_value(search, root, trail));
        return search->found.len > before ? OCCONFIG_OK : occ_add_manifest(search, manifest, trail);
    }

    /* Beside any target, a patch's own name means nothing. */
    const occonfig_value *part = root;
    if (listing->has_other_target && !listing->lacks_target &&
        occonfig_value_find(root, "/metadata/name"))
        part = occ_graft_set_in(&search->graft, root, "metadata", "name", NULL);
    return occ_add_nested(search, part, root, trail);
}

/* A patch for targets of ours counts by itself too only if some entry leaves it to say its type. */
static bool speaks_for_itself(const occ_listing *listing, const occonfig_object *object)
{
    return !listing->targets.len || ((listing->lacks_target || listing->has_other_target) &&
                                     occ_is_ours(occonfig_object_api_version(object)));
}

static occonfig_code add_document(manifest_list *list, occ_search *search,
                                  const occonfig_object *object)
{
    const occonfig_value *root = occonfig_object_value(object);
    size_t before = search->found.len;

    OCC_TRY(occ_add_listed_patch(search, root));
    if (!speaks_for_itself(&search->listing, object)) {
        list->manifests.skipped += search->found.len == before;
        return OCCONFIG_OK;
    }
    search->in_generator = occ_streq(occonfig_object_kind(object), "PolicyGenerator");
    if (occonfig_object_api_version(object) || occonfig_object_kind(object))
        return add_object(list, search, object, NULL);
    if (search->options.nested)
        OCC_TRY(occ_search_value(search, root, NULL));
    if (!search->options.found && search->found.len == before)
        return occ_add_manifest(search, (occonfig_manifest){object}, NULL);
    list->manifests.skipped++;
    return OCCONFIG_OK;
}

static occonfig_code add_documents(manifest_list *list, occ_search *search)
{
    /* Nothing in a patch need tell what it is for. */
    if (search->options.nested && search->file)
        OCC_TRY(occ_find_listing(search));
    OCC_TRY(parse(list, search));
    if (!list->documents) {
        list->manifests.documents = list->manifests.skipped = 1;
        return OCCONFIG_OK;
    }
    OCC_TRY(recognize_insights(list, search));
    list->manifests.documents = list->documents->len;

    for (size_t i = 0; i < list->documents->len; i++)
        OCC_TRY(add_document(list, search, list->documents->items[i]));
    return OCCONFIG_OK;
}

static bool keep_manifests(manifest_list *list, const occ_search *search)
{
    size_t len = search->found.len / sizeof(occonfig_manifest);
    if (!len || search->found.failed)
        return !search->found.failed;
    const occonfig_manifest *kept =
        occ_memdup(search->arena, search->found.data, search->found.len);
    const occonfig_manifest **items = occ_calloc(search->arena, len, sizeof *items);
    if (!kept || !items)
        return false;
    for (size_t i = 0; i < len; i++)
        items[i] = &kept[i];
    list->manifests.len = len;
    list->manifests.items = items;
    return true;
}

static occonfig_code fill(manifest_list *list, occ_search *search)
{
    search->owner = list;
    search->graft.arena = search->arena = occ_shared_arena(list);
    list->manifests.warnings = &list->warnings;
    if (search->options.file && !(search->file = occ_strdup(search->arena, search->options.file)))
        return occ_fail_nomem(search->error);

    occonfig_code code = add_documents(list, search);
    bool kept = occ_graft_finish(&search->graft, NULL) == OCCONFIG_OK;
    kept &= occ_keep_strings(&list->warnings, search->arena, &search->warnings);
    if (code == OCCONFIG_OK && (!kept || !keep_manifests(list, search)))
        code = occ_fail_nomem(search->error);
    occ_buffer_free(&search->found);
    occ_buffer_free(&search->lines);
    occ_buffer_free(&search->listing.targets);
    return code;
}

occonfig_code occonfig_manifests_parse(const occonfig_manifests **manifests, const char *text,
                                       size_t len, const occonfig_manifest_options *options,
                                       occonfig_error **error)
{
    OCC_RESULT(manifests, error);
    OCC_REQUIRE(text, error);
    occ_search search = {.source = {text, len}, .error = error};
    OCC_TRY(occ_options_read(&search.options, sizeof search.options, options, error));
    manifest_list *list = occ_shared_new(sizeof *list);
    if (!list)
        return occ_fail_nomem(error);

    occonfig_code code = fill(list, &search);
    if (code == OCCONFIG_OK)
        *manifests = &list->manifests;
    else
        occonfig_manifests_free(&list->manifests);
    return code;
}

void occonfig_manifests_free(const occonfig_manifests *manifests)
{
    if (manifests)
        occonfig_objects_free(((const manifest_list *)manifests)->documents);
    occ_shared_unref(manifests);
}
