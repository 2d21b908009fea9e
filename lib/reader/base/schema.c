/* A cluster's own schema, from the OpenAPI documents that it publishes. */
#include <stdio.h>

#include <occonfig/kind.h>
#include <occonfig/reader.h>
#include <occonfig/schema.h>

#include "value/value.h"

#define INDEX_PATH "/openapi/v3"
#define GROUP_PATH "apis/" OCCONFIG_GROUP "/"

enum {
    MAX_VERSIONS = 16,
    MAX_VERSION_LEN = 63,
};

static bool is_version_of_group(const char *path)
{
    if (!occ_starts_with(path, GROUP_PATH))
        return false;
    const char *version = path + strlen(GROUP_PATH);
    size_t len = strspn(version, "abcdefghijklmnopqrstuvwxyz0123456789-");
    return len && len <= MAX_VERSION_LEN && !version[len];
}

static occonfig_code fetch(const occonfig_object *documents[MAX_VERSIONS], size_t *count,
                           occonfig_reader *reader, const occonfig_object *index,
                           occonfig_error **error)
{
    const occonfig_value *paths = occonfig_value_get(occonfig_object_value(index), "paths");
    OCC_EACH_MEMBER (entry, paths) {
        if (!is_version_of_group(entry->key.string))
            continue;
        if (*count == MAX_VERSIONS)
            return occ_fail(error, OCCONFIG_ELIMIT, "%s is past the limit of %d versions",
                            OCCONFIG_GROUP, MAX_VERSIONS);
        char path[sizeof(INDEX_PATH "/" GROUP_PATH) + MAX_VERSION_LEN];
        snprintf(path, sizeof(path), INDEX_PATH "/%s", entry->key.string);
        OCC_TRY(occonfig_reader_get_path(&documents[*count], reader, path, error));
        ++*count;
    }
    if (!*count)
        return occ_fail(error, OCCONFIG_ENOTSERVED, "the cluster does not serve %s",
                        OCCONFIG_GROUP);
    return OCCONFIG_OK;
}

occonfig_code occonfig_schema_from_reader(const occonfig_schema **schema, occonfig_reader *reader,
                                          occonfig_error **error)
{
    OCC_RESULT(schema, error);
    OCC_REQUIRE(reader, error);
    const occonfig_object *index, *documents[MAX_VERSIONS];
    size_t count = 0;
    OCC_TRY(occonfig_reader_get_path(&index, reader, INDEX_PATH, error));
    occonfig_code code = fetch(documents, &count, reader, index, error);
    if (code == OCCONFIG_OK)
        code = occonfig_schema_from_openapi(schema, &(occonfig_objects){count, documents}, error);
    while (count)
        occonfig_object_unref(documents[--count]);
    occonfig_object_unref(index);
    return code;
}
