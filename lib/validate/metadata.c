/* The rules for names, labels and the rest of ObjectMeta, which are the same for every kind. */
#include "base/text.h"
#include "formats/checks.h"
#include "validate/run.h"

enum {
    MAX_ANNOTATION_BYTES = 256 << 10,
    MAX_QUALIFIED_NAME = 253 + 1 + 63,
};

static bool is_text(const occonfig_value *value)
{
    return occ_is(value, OCCONFIG_TYPE_STRING) && value->len;
}

/* The server names the field `holder` for a fault anywhere in it; `place` gives the position. */
static void refuse_in(occ_run *run, const occ_step *holder, const occ_step *place,
                      const char *message)
{
    occ_refuse_as(run, place, occ_path(run, holder), REASON_INVALID, NULL, "%s", message);
}

static void check_text(occ_run *run, const occ_step *holder, const occ_step *place,
                       occ_format_check *check)
{
    const occonfig_value *text = place->value ? place->value : place->key;
    const char *fault = text->type == OCCONFIG_TYPE_STRING ? check(text->string, text->len) : NULL;
    if (fault && !occ_is_placeholder(run, text))
        occ_refuse_as(run, place, occ_path(run, holder), REASON_INVALID, NULL, "%s %s",
                      occ_show(run, text), fault);
}

static void check_field(occ_run *run, occ_step *metadata, const char *name, occ_format_check *check)
{
    occonfig_value key;
    occ_step field = occ_step_to_name(metadata, name, &key);
    if (is_text(field.value))
        check_text(run, &field, &field, check);
}

static const char *check_annotation_key(const char *text, size_t len)
{
    char lower[MAX_QUALIFIED_NAME + 1];
    if (len > MAX_QUALIFIED_NAME)
        return "is too long for a key";
    for (size_t i = 0; i <= len; i++)
        lower[i] = (char)occ_to_lower(text[i]);
    return occ_check_qualified_name(lower, len);
}

static const char *check_path_segment_prefix(const char *text, size_t len)
{
    return memchr(text, '/', len) || memchr(text, '%', len) ? "must have no / or %" : NULL;
}

static const char *check_path_segment(const char *text, size_t len)
{
    if (len <= 2 && strspn(text, ".") == len)
        return "must not be . or ..";
    return check_path_segment_prefix(text, len);
}

static void check_labels(occ_run *run, occ_step *metadata)
{
    occonfig_value key;
    occ_step labels = occ_step_to_name(metadata, "labels", &key);
    OCC_EACH_MEMBER (label, labels.value) {
        occ_step place = {.parent = &labels, .key = &label->key};
        check_text(run, &labels, &place, occ_check_qualified_name);
        place.value = &label->value;
        check_text(run, &labels, &place, occ_check_label_value);
    }
}

static void check_annotations(occ_run *run, occ_step *metadata)
{
    occonfig_value key;
    occ_step annotations = occ_step_to_name(metadata, "annotations", &key);
    size_t bytes = 0;
    OCC_EACH_MEMBER (annotation, annotations.value) {
        occ_step place = {.parent = &annotations, .key = &annotation->key};
        check_text(run, &annotations, &place, check_annotation_key);
        bytes += annotation->key.len + (is_text(&annotation->value) ? annotation->value.len : 0);
    }
    if (bytes > MAX_ANNOTATION_BYTES)
        occ_refuse(run, &annotations, REASON_TOO_LONG, "hold %zu bytes, but may hold at most %d",
                   bytes, MAX_ANNOTATION_BYTES);
}

static bool lists(const occonfig_value *list, const char *text)
{
    OCC_EACH_ITEM (item, list) {
        if (occ_streq(occonfig_value_string(item), text))
            return true;
    }
    return false;
}

static void check_finalizers(occ_run *run, occ_step *metadata)
{
    occonfig_value key;
    occ_step finalizers = occ_step_to_name(metadata, "finalizers", &key);
    OCC_EACH_ITEM (finalizer, finalizers.value) {
        occ_step place = {.parent = &finalizers, .value = finalizer};
        check_text(run, &finalizers, &place, occ_check_qualified_name);
    }
    if (lists(finalizers.value, "orphan") && lists(finalizers.value, "foregroundDeletion"))
        occ_refuse(run, &finalizers, REASON_INVALID,
                   "cannot have both orphan and foregroundDeletion");
}

/* "v1" or "group/v1". */
static bool names_a_version(const char *api_version)
{
    const char *slash = api_version ? strchr(api_version, '/') : NULL;
    return slash ? slash[1] && !strchr(slash + 1, '/') : !occ_is_empty(api_version);
}

static void check_owner(occ_run *run, occ_step *owners, const occonfig_value *owner)
{
    static const char fields[][12] = {"apiVersion", "kind", "name", "uid"};
    const char *api_version = occ_string_at(owner, "/apiVersion");
    occ_step place = {.parent = owners, .value = owner};
    for (size_t i = 0; i < OCC_COUNT(fields); i++) {
        if (i == 0 ? names_a_version(api_version) : is_text(occonfig_value_get(owner, fields[i])))
            continue;
        occonfig_value key;
        occ_step field = occ_step_to_name(owners, fields[i], &key);
        refuse_in(run, &field, &place, i == 0 ? "must name a version" : "must not be empty");
    }
    if (occ_streq(api_version, "v1") && occ_streq(occ_string_at(owner, "/kind"), "Event"))
        refuse_in(run, owners, &place, "an Event cannot be an owner");
}

static void check_owners(occ_run *run, occ_step *metadata)
{
    occonfig_value key;
    occ_step owners = occ_step_to_name(metadata, "ownerReferences", &key);
    size_t controllers = 0;
    OCC_EACH_ITEM (owner, owners.value) {
        check_owner(run, &owners, owner);
        controllers += occonfig_value_bool(occonfig_value_get(owner, "controller")).value;
    }
    if (controllers > 1)
        occ_refuse(run, &owners, REASON_INVALID, "name %zu controllers, but may name one",
                   controllers);
}

static void check_generation(occ_run *run, occ_step *metadata)
{
    occonfig_value key;
    occ_step generation = occ_step_to_name(metadata, "generation", &key);
    if (occonfig_value_int(generation.value).value < 0)
        occ_refuse(run, &generation, REASON_INVALID, "must not be negative");
}

static void check_content(occ_run *run, occ_step *metadata)
{
    occ_step typed = *metadata;
    typed.node = run->model->metadata;
    typed.old = NULL;
    occ_check_values(run, &typed);
    check_labels(run, &typed);
    check_annotations(run, &typed);
    check_finalizers(run, &typed);
    check_owners(run, &typed);
}

static void check_name(occ_run *run, occ_step *metadata)
{
    occonfig_value key;
    occ_step name = occ_step_to_name(metadata, "name", &key);
    bool lacks = !name.value || (name.value->type == OCCONFIG_TYPE_STRING && !name.value->len);
    if (lacks && run->options.request != OCCONFIG_REQUEST_NESTED)
        occ_refuse(run, &name, REASON_REQUIRED, "is required");
    check_field(run, metadata, "name", occ_check_dns1123_subdomain);
    check_field(run, metadata, "generateName", occ_check_dns1123_subdomain_prefix);
}

/* What an update leaves out is taken to match, but for the name. */
static void check_same(occ_run *run, occ_step *metadata, const char *name)
{
    occonfig_value key;
    occ_step field = occ_step_to_name(metadata, name, &key);
    const occonfig_value *old = occonfig_value_get(metadata->old, name);
    if (!is_text(field.value) && strcmp(name, "name") == 0)
        occ_refuse(run, &field, REASON_REQUIRED, "is required");
    else if (is_text(field.value) && is_text(old) && !occonfig_value_equal(field.value, old))
        occ_refuse(run, &field, REASON_INVALID, "is %s, but the old object has %s",
                   occ_show(run, field.value), occ_show(run, old));
}

static void check_deletion(occ_run *run, occ_step *metadata)
{
    occonfig_value keys[2];
    occ_step timestamp = occ_step_to_name(metadata, "deletionTimestamp", &keys[0]);
    occ_step finalizers = occ_step_to_name(metadata, "finalizers", &keys[1]);
    if (!occonfig_value_get(metadata->old, "deletionTimestamp")) {
        if (timestamp.value)
            occ_refuse(run, &timestamp, REASON_INVALID, "cannot be set by an update");
        return;
    }
    const occ_node set = {.cel.shape = OCC_CEL_SET};
    occ_index old = occ_index_items(run, &set, finalizers.old);
    OCC_EACH_ITEM (finalizer, finalizers.value) {
        if (!occ_index_find(&old, finalizer))
            occ_refuse(run, &finalizers, REASON_FORBIDDEN, "cannot gain %s during a deletion",
                       occ_show(run, finalizer));
    }
    occ_index_free(&old);
}

void occ_check_metadata(occ_run *run, occ_step *root)
{
    occonfig_value key;
    occ_step metadata = occ_step_to_name(root, "metadata", &key);
    occonfig_request request = run->options.request;
    if (request == OCCONFIG_REQUEST_STORED)
        check_generation(run, &metadata);
    if (!root->old) {
        check_name(run, &metadata);
    } else {
        check_same(run, &metadata, "name");
        check_same(run, &metadata, "namespace");
        check_same(run, &metadata, "uid");
        check_same(run, &metadata, "resourceVersion");
    }
    if (request == OCCONFIG_REQUEST_STATUS) { /* the rest is decoded, and then ignored */
        metadata.node = run->model->metadata;
        metadata.old = NULL;
        occ_check_values(run, &metadata);
        return;
    }
    if (request == OCCONFIG_REQUEST_UPDATE)
        check_deletion(run, &metadata);
    check_field(run, &metadata, "namespace", occ_check_dns1123_label);
    check_content(run, &metadata);
}

static const char *check_api_version(const char *text, size_t len)
{
    const char *slash = memchr(text, '/', len);
    return !len || (slash && strchr(slash + 1, '/')) ? "must be VERSION or GROUP/VERSION" : NULL;
}

static const char *check_kind(const char *text, size_t len)
{
    char lower[64];
    if (len >= sizeof(lower))
        return "is too long for a kind";
    for (size_t i = 0; i <= len; i++)
        lower[i] = (char)occ_to_lower(text[i]);
    return occ_check_dns1035_label(lower, len) ? "must be letters, digits and hyphens" : NULL;
}

static void check_type_field(occ_run *run, occ_step *resource, const char *name,
                             occ_format_check *check)
{
    occonfig_value key;
    occ_step field = occ_step_to_name(resource, name, &key);
    if (!field.value)
        occ_refuse(run, &field, REASON_REQUIRED, "is required");
    else if (field.value->type != OCCONFIG_TYPE_STRING)
        occ_refuse(run, &field, REASON_INVALID, "must be a string");
    else
        check_text(run, &field, &field, check);
}

static void check_embedded(occ_run *run, occ_step *resource)
{
    occonfig_value key;
    occ_step metadata = occ_step_to_name(resource, "metadata", &key);
    check_type_field(run, resource, "apiVersion", check_api_version);
    check_type_field(run, resource, "kind", check_kind);
    check_field(run, &metadata, "name", check_path_segment);
    check_field(run, &metadata, "generateName", check_path_segment_prefix);
    check_field(run, &metadata, "namespace", occ_check_dns1123_label);
    check_generation(run, &metadata);
    check_content(run, &metadata);
}

void occ_check_embedded_resources(occ_run *run, occ_step *step)
{
    if (!step->node || !step->node->reaches_resources || !step->value)
        return;
    if (step->parent && step->node->is_resource && step->value->type == OCCONFIG_TYPE_MAP)
        check_embedded(run, step);
    OCC_EACH_MEMBER (member, step->value) {
        occ_step child = occ_step_to_member(step, member);
        occ_check_embedded_resources(run, &child);
    }
    for (size_t i = 0; step->value->type == OCCONFIG_TYPE_LIST && i < step->value->len; i++) {
        occ_step item = occ_step_to_item(step, i);
        occ_check_embedded_resources(run, &item);
    }
}
