#include "spec.h"

#include "checksum.h"
#include "inventory.h"
#include "version.h"

enum {
    MAX_FIELD_MANAGER = 128,
    HASHED_NAME_DIGITS = 32,
};

/* Part of the record's format: a later release must arrive at the same name. */
static occonfig_code name_record(occ_owner *owner, occ_pool *pool, occonfig_error **error)
{
    size_t kind_len = strlen(owner->kind);
    char *kind = occ_pool_alloc(pool, kind_len + 1);
    const char *checksum;

    if (!kind)
        return occ_fail_nomem(error);
    for (size_t i = 0; i < kind_len; i++)
        kind[i] = occ_to_lower(owner->kind[i]);

    const char *name = occ_pool_format(pool, "operand.%s.%s", kind, owner->name);
    if (strlen(name) > MAX_FIELD_MANAGER || !occ_is_subdomain(name)) {
        OCC_TRY(occ_checksum_of(&checksum, pool, name, strlen(name), error));
        name = occ_pool_format(pool, "operand.%.*s", HASHED_NAME_DIGITS,
                               occ_checksum_digits(checksum));
    }
    owner->record = name;
    return OCCONFIG_OK;
}

static occonfig_code read_text(const char **text, const occonfig_value *value, const char *field,
                               const char *member, occonfig_error **error)
{
    *text = occ_text_at(value, "");
    if (occ_is_unset(value) || occonfig_value_string(value))
        return OCCONFIG_OK;

    bool is_number = occonfig_value_type(value) == OCCONFIG_TYPE_FLOAT ||
                     occonfig_value_type(value) == OCCONFIG_TYPE_INT;
    return occ_fail(error, OCCONFIG_ETYPE, "%s.%s: must be a string%s", field, member,
                    is_number ? ": put it in quotes" : "");
}

occonfig_code occ_owner_read(occ_owner *owner, occ_pool *pool, const occonfig_object *resource,
                             const char *default_namespace, occonfig_error **error)
{
    const occonfig_value *root = occonfig_object_value(resource);
    const char *api_version = occ_text_at(root, "/apiVersion");

    owner->group = occ_group_of(pool, api_version ? api_version : "");
    owner->kind = occ_text_at(root, "/kind");
    owner->name = occ_text_at(root, "/metadata/name");
    if (!owner->kind || !owner->name)
        return occ_fail(error, OCCONFIG_EINVALID, "the resource needs a kind and a metadata.name");
    OCC_TRY(read_text(&owner->namespace_, occonfig_value_find(root, "/metadata/namespace"),
                      "metadata", "namespace", error));
    if (!owner->namespace_)
        owner->namespace_ = occ_pool_format(pool, "%s", default_namespace);
    OCC_TRY(name_record(owner, pool, error));
    owner->mark = occ_pool_format(pool, "%s/%s", owner->namespace_, owner->record);
    return occ_pool_check(pool, OCCONFIG_OK, error);
}

bool occ_owner_has_marked(const occ_owner *owner, const occonfig_object *object)
{
    const occonfig_value *annotations =
        occonfig_value_find(occonfig_object_value(object), "/metadata/annotations");

    return occ_is(occonfig_value_string(occonfig_value_get(annotations, OCC_OWNER_ANNOTATION)),
                  owner->mark);
}

static occonfig_code read_checksum(occ_location *location, occ_pool *pool,
                                   const occonfig_value *value, occonfig_error **error)
{
    const char *text;

    OCC_TRY(read_text(&text, value, location->field, "checksum", error));
    if (!text)
        return OCCONFIG_OK;
    if (occ_has_prefix(text, OCC_CHECKSUM_PREFIX)) {
        const char *digits = occ_checksum_digits(text);
        location->checksum = occ_checksum_from_digits(pool, digits, strlen(digits));
    }
    if (!location->checksum)
        return occ_fail(error, OCCONFIG_EINVALID,
                        "%s.checksum: must be \"sha256:\" and 64 hexadecimal digits",
                        location->field);
    return OCCONFIG_OK;
}

static occonfig_code read_location(occ_location *location, occ_pool *pool,
                                   const occonfig_value *entry, occonfig_error **error)
{
    const char *field = location->field, *lower, *upper;

    if (occonfig_value_type(entry) != OCCONFIG_TYPE_MAP)
        return occ_fail(error, OCCONFIG_ETYPE, "%s: must be a map with a url", field);

    /* A misspelled checksum would otherwise turn verification off. */
    for (size_t i = 0; i < occonfig_value_len(entry); i++) {
        const char *key = occonfig_value_string(occonfig_value_key(entry, i));
        if (!occ_is(key, "url") && !occ_is(key, "URL") && !occ_is(key, "checksum"))
            return occ_fail(error, OCCONFIG_EINVALID,
                            "%s: unknown field \"%s\": expected url or checksum", field,
                            key ? key : "");
    }
    OCC_TRY(read_text(&lower, occonfig_value_get(entry, "url"), field, "url", error));
    OCC_TRY(read_text(&upper, occonfig_value_get(entry, "URL"), field, "URL", error));
    if (lower && upper && !occ_is(lower, upper))
        return occ_fail(error, OCCONFIG_EINVALID, "%s: url and URL differ", field);
    location->url = lower ? lower : upper;
    if (!location->url)
        return occ_fail(error, OCCONFIG_EINVALID, "%s: needs a url", field);
    return read_checksum(location, pool, occonfig_value_get(entry, "checksum"), error);
}

static occonfig_code read_locations(occ_locations *locations, occ_pool *pool,
                                    const occonfig_value *spec, const char *key,
                                    occonfig_error **error)
{
    const occonfig_value *list = occonfig_value_get(spec, key);

    if (!occ_is_unset(list) && occonfig_value_type(list) != OCCONFIG_TYPE_LIST)
        return occ_fail(error, OCCONFIG_ETYPE, "spec.%s: must be a list", key);
    for (size_t i = 0; i < occonfig_value_len(list); i++) {
        occ_location location = {.field = occ_pool_format(pool, "spec.%s[%zu]", key, i)};
        OCC_TRY(read_location(&location, pool, occonfig_value_at(list, i), error));
        OCC_APPEND(pool, locations, occ_pool_copy(pool, &location, sizeof location));
    }
    return OCCONFIG_OK;
}

static occonfig_code read_version(occ_spec *spec, const occonfig_value *value,
                                  occonfig_error **error)
{
    OCC_TRY(read_text(&spec->version, value, "spec", "version", error));
    if (spec->version && occ_spells(spec->version, strlen(spec->version), "latest"))
        spec->version = NULL;
    if (spec->version && !occ_release_is_valid(spec->version))
        return occ_fail(error, OCCONFIG_EINVALID,
                        "spec.version: \"%s\" is not X.Y.Z, X.Y or \"latest\"", spec->version);
    return OCCONFIG_OK;
}

occonfig_code occ_spec_read(occ_spec *spec, occ_pool *pool, const occonfig_object *resource,
                            occonfig_error **error)
{
    const occonfig_value *fields = occonfig_value_get(occonfig_object_value(resource), "spec");
    const char *file = occonfig_object_file(resource), *slash = file ? strrchr(file, '/') : NULL;

    *spec = (occ_spec){0};
    if (slash)
        spec->directory = occ_pool_format(pool, "%.*s", (int)(slash + 1 - file), file);
    if (!occ_is_unset(fields) && occonfig_value_type(fields) != OCCONFIG_TYPE_MAP)
        return occ_fail(error, OCCONFIG_ETYPE, "spec: must be a map");
    OCC_TRY(read_version(spec, occonfig_value_get(fields, "version"), error));
    OCC_TRY(read_locations(&spec->manifests, pool, fields, "manifests", error));
    return read_locations(&spec->additional, pool, fields, "additionalManifests", error);
}
