#include "operand/spec.h"

#include "base/text.h"
#include "formats/checks.h"
#include "operand/checksum.h"
#include "operand/inventory.h"
#include "operand/version.h"

enum {
    MAX_FIELD_MANAGER = 128,
    HASHED_NAME_DIGITS = 32,
};

/* Part of the record's format: a later release must arrive at the same name. */
static occonfig_code name_record(occ_owner *owner, occ_task *task, occonfig_error **error)
{
    size_t kind_len = strlen(owner->kind);
    char *kind = occ_task_alloc(task, 1, kind_len + 1);
    const char *checksum;

    if (!kind)
        return occ_fail_nomem(error);
    for (size_t i = 0; i < kind_len; i++)
        kind[i] = (char)occ_to_lower(owner->kind[i]);

    const char *name = occ_task_format(task, OCC_RECORD_PREFIX "%s.%s", kind, owner->name);
    if (strlen(name) > MAX_FIELD_MANAGER || occ_check_dns1123_subdomain(name, strlen(name))) {
        OCC_TRY(occ_checksum_of(&checksum, task, name, strlen(name), error));
        name = occ_task_format(task, OCC_RECORD_PREFIX "%.*s", HASHED_NAME_DIGITS,
                               occ_checksum_digits(checksum));
    }
    owner->record = name;
    return OCCONFIG_OK;
}

/* A field of the resource. */
typedef struct field {
    occ_task *task;
    const occonfig_value *value;
    occ_place place;
} field;

static field root_of(occ_task *task, const occonfig_object *resource)
{
    const char *file = occonfig_object_file(resource);
    return (field){
        task, occonfig_object_value(resource), {file ? occ_task_format(task, "%s", file) : NULL}};
}

static field child_of(field parent, const occonfig_value *value, const char *path)
{
    return (field){parent.task, value,
                   occ_place_of(parent.place.file, value ? value : parent.value, path)};
}

static field member_of(field map, const char *key)
{
    const char *path =
        map.place.field ? occ_task_format(map.task, "%s.%s", map.place.field, key) : key;
    return child_of(map, occonfig_value_get(map.value, key), path);
}

/* A copy in the task's memory; NULL if the field is not set, or empty. */
static occonfig_code read_text(const char **text, field from, occonfig_error **error)
{
    *text =
        occ_text_at(from.value, "") ? occ_task_format(from.task, "%s", from.value->string) : NULL;
    if (occ_is_nothing(from.value) || occonfig_value_string(from.value))
        return OCCONFIG_OK;

    bool is_number =
        occ_is(from.value, OCCONFIG_TYPE_FLOAT) || occ_is(from.value, OCCONFIG_TYPE_INT);
    return occ_fail_at(error, OCCONFIG_ETYPE, &from.place, "must be a string%s",
                       is_number ? ": put it in quotes" : "");
}

occonfig_code occ_owner_read(occ_owner *owner, occ_task *task, const occonfig_object *resource,
                             const char *default_namespace, occonfig_error **error)
{
    field root = root_of(task, resource);
    const char *api_version = occ_text_at(root.value, "/apiVersion");
    const char *kind = occ_text_at(root.value, "/kind"),
               *name = occ_text_at(root.value, "/metadata/name");

    if (!kind || !name)
        return occ_fail_at(error, OCCONFIG_EINVALID, &root.place,
                           "the resource needs a kind and a metadata.name");
    owner->group = occ_group_of(task, api_version ? api_version : "");
    owner->kind = occ_task_format(task, "%s", kind);
    owner->name = occ_task_format(task, "%s", name);
    OCC_TRY(
        read_text(&owner->namespace_, member_of(member_of(root, "metadata"), "namespace"), error));
    if (!owner->namespace_)
        owner->namespace_ = occ_task_format(task, "%s", default_namespace);
    OCC_TRY(name_record(owner, task, error));
    owner->mark = occ_task_format(task, "%s/%s", owner->namespace_, owner->record);
    return occ_check_memory(task, OCCONFIG_OK, error);
}

static occonfig_code read_checksum(const char **checksum, field from, occonfig_error **error)
{
    const char *text;

    OCC_TRY(read_text(&text, from, error));
    if (occ_starts_with(text, OCC_CHECKSUM_PREFIX)) {
        const char *digits = occ_checksum_digits(text);
        *checksum = occ_checksum_from_digits(from.task, digits, strlen(digits));
    }
    if (text && !*checksum)
        return occ_fail_at(error, OCCONFIG_EINVALID, &from.place,
                           "must be \"sha256:\" and 64 hexadecimal digits");
    return OCCONFIG_OK;
}

static occonfig_code read_location(occ_location *location, field entry, occonfig_error **error)
{
    const char *lower, *upper;

    if (!occ_is(entry.value, OCCONFIG_TYPE_MAP))
        return occ_fail_at(error, OCCONFIG_ETYPE, &entry.place, "must be a map with a url");

    /* A misspelled checksum would otherwise turn verification off. */
    OCC_EACH_MEMBER (member, entry.value) {
        const char *key = member->key.string;
        if (!occ_streq(key, "url") && !occ_streq(key, "URL") && !occ_streq(key, "checksum"))
            return occ_fail_at(error, OCCONFIG_EINVALID, &entry.place,
                               "unknown field \"%s\": expected url or checksum", key);
    }
    OCC_TRY(read_text(&lower, member_of(entry, "url"), error));
    OCC_TRY(read_text(&upper, member_of(entry, "URL"), error));
    if (lower && upper && !occ_streq(lower, upper))
        return occ_fail_at(error, OCCONFIG_EINVALID, &entry.place, "url and URL differ");
    *location = (occ_location){entry.place, lower ? lower : upper};
    if (!location->url)
        return occ_fail_at(error, OCCONFIG_EINVALID, &entry.place, "needs a url");
    return read_checksum(&location->checksum, member_of(entry, "checksum"), error);
}

static occonfig_code read_locations(occ_locations *locations, field list, occonfig_error **error)
{
    if (!occ_is_nothing(list.value) && !occ_is(list.value, OCCONFIG_TYPE_LIST))
        return occ_fail_at(error, OCCONFIG_ETYPE, &list.place, "must be a list");
    OCC_EACH_ITEM (entry, list.value) {
        const char *path = occ_task_format(list.task, "%s[%zu]", list.place.field, locations->len);
        occ_location location;

        OCC_TRY(read_location(&location, child_of(list, entry, path), error));
        OCC_APPEND(list.task, locations, occ_task_dup(list.task, &location, sizeof location));
    }
    return occ_check_memory(list.task, OCCONFIG_OK, error);
}

static occonfig_code read_version(occ_spec *spec, field from, occonfig_error **error)
{
    OCC_TRY(read_text(&spec->version, from, error));
    if (occ_streq_nocase(spec->version, "latest"))
        spec->version = NULL;
    if (spec->version && !occ_release_is_valid(spec->version))
        return occ_fail_at(error, OCCONFIG_EINVALID, &from.place,
                           "\"%s\" is not X.Y.Z, X.Y or \"latest\"", spec->version);
    return OCCONFIG_OK;
}

occonfig_code occ_spec_read(occ_spec *spec, occ_task *task, const occonfig_object *resource,
                            occonfig_error **error)
{
    field fields = member_of(root_of(task, resource), "spec");
    const char *file = fields.place.file, *slash = file ? strrchr(file, '/') : NULL;

    *spec = (occ_spec){0};
    if (slash)
        spec->directory = occ_task_copy(task, file, (size_t)(slash + 1 - file));
    if (!occ_is_nothing(fields.value) && !occ_is(fields.value, OCCONFIG_TYPE_MAP))
        return occ_fail_at(error, OCCONFIG_ETYPE, &fields.place, "must be a map");
    OCC_TRY(read_version(spec, member_of(fields, "version"), error));
    OCC_TRY(read_locations(&spec->manifests, member_of(fields, "manifests"), error));
    return read_locations(&spec->additional, member_of(fields, "additionalManifests"), error);
}
