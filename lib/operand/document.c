#include "operand/document.h"

#include "object/object.h"
#include "operand/checksum.h"
#include "operand/version.h"

#define VERSION_LABEL "app.kubernetes.io/version"

enum {
    NAME_DIGITS = 10,
    MAX_NAME_PREFIX = 63 - NAME_DIGITS, /* a Job's name becomes the value of a label */
};

static const occonfig_value *version_label(const occ_document *document)
{
    const occonfig_value *labels = occonfig_value_find(document->root, "/metadata/labels");
    return occonfig_value_get(labels, VERSION_LABEL);
}

bool occ_document_is_labelled(const occ_document *document)
{
    return occ_text_at(version_label(document), "");
}

static occonfig_code check_label(const occ_document *document, const char *name,
                                 const char *version, occonfig_error **error)
{
    const char *kind = occ_text_at(document->root, "/kind");
    const char *label = occonfig_value_string(version_label(document));

    if (!label && !occ_is_nothing(version_label(document)))
        return occ_fail(error, OCCONFIG_ETYPE,
                        "%s %s: the label " VERSION_LABEL " must be a string: put it in quotes",
                        kind, name);
    if (label && *label && occ_minor_of(label) != occ_minor_of(version))
        return occ_fail(error, OCCONFIG_EMISMATCH,
                        "%s %s has the label " VERSION_LABEL "=%s, which does not fit version %s",
                        kind, name, label, version);
    return OCCONFIG_OK;
}

static bool is_unset_or(const occonfig_value *root, const char *pointer, occonfig_type type)
{
    const occonfig_value *value = occonfig_value_find(root, pointer);
    return occ_is_nothing(value) || occonfig_value_type(value) == type;
}

static occonfig_code check(const occ_document *document, const char *version,
                           occonfig_error **error)
{
    const occonfig_value *root = document->root;
    const char *kind = occ_text_at(root, "/kind"), *name = occ_text_at(root, "/metadata/name");

    if (!kind || !occ_text_at(root, "/apiVersion"))
        return occ_fail(error, OCCONFIG_EINVALID, "a resource needs an apiVersion and a kind");
    if (!name && !(name = occ_text_at(root, "/metadata/generateName")))
        return occ_fail(error, OCCONFIG_EINVALID, "the %s needs a name or a generateName", kind);
    if (!is_unset_or(root, "/metadata/namespace", OCCONFIG_TYPE_STRING))
        return occ_fail(error, OCCONFIG_ETYPE, "%s %s: the namespace must be a string", kind, name);
    if (!is_unset_or(root, "/metadata/annotations", OCCONFIG_TYPE_MAP))
        return occ_fail(error, OCCONFIG_ETYPE, "%s %s: the annotations must be a map", kind, name);
    return check_label(document, name, version, error);
}

occonfig_code occ_document_check(const occ_document *document, const char *version,
                                 occonfig_error **error)
{
    return occ_document_blame(error, check(document, version, error), document);
}

occonfig_code occ_document_name(const char **name, occ_task *task, const occ_document *document,
                                const char *version, occonfig_error **error)
{
    const occonfig_value *root = document->root;
    const char *checksum;
    char *json;

    *name = occ_text_at(root, "/metadata/name");
    if (*name)
        return OCCONFIG_OK;
    OCC_TRY(occonfig_value_serialize(&json, NULL, root, OCCONFIG_FORMAT_JSON, error));
    const char *identity = occ_task_format(task, "%s %s", version, json);
    occonfig_text_free(json);

    OCC_TRY(occ_checksum_of(&checksum, task, identity, strlen(identity), error));
    *name = occ_task_format(task, "%.*s%.*s", MAX_NAME_PREFIX,
                            occ_text_at(root, "/metadata/generateName"), NAME_DIGITS,
                            occ_checksum_digits(checksum));
    return OCCONFIG_OK;
}

static void put_members_but(occ_builder *out, const occonfig_value *map, const char *const *dropped)
{
    OCC_EACH_MEMBER (member, map) {
        const char *const *key = dropped;
        while (*key && !occ_streq(*key, member->key.string))
            key++;
        if (!*key) {
            occ_put_key(out, member);
            occ_put_borrowed(out, NULL, &member->value);
        }
    }
}

static void put_metadata(occ_builder *out, const occonfig_value *metadata, const occ_asset *asset)
{
    /* A manifest that was exported from a cluster has the server's own fields. */
    static const char *const dropped[] = {
        "generateName",  "namespace",         "uid", "resourceVersion",
        "managedFields", "creationTimestamp", NULL};

    occ_open_map(out, "metadata");
    put_members_but(out, metadata, dropped);
    occ_put_string(out, "name", asset->ref.name);
    occ_put_string(out, "namespace", asset->ref.namespace_);
    occ_close(out);
}

occonfig_code occ_document_prepare(const occonfig_object **prepared, occ_task *task,
                                   const occ_document *document, const occ_asset *asset,
                                   occonfig_error **error)
{
    const occonfig_value *root = document->root;
    occ_builder out = {.arena = task->json.arena};

    /* The cluster fills in an aggregated role's rules, and each apply would empty them again. */
    bool is_aggregated = asset->phase == OCC_PHASE_ROLES &&
                         !occ_is_nothing(occonfig_value_get(root, "aggregationRule"));

    occ_open_map(&out, NULL);
    put_members_but(&out, root, (const char *[]){is_aggregated ? "rules" : NULL, NULL});
    put_metadata(&out, occonfig_value_get(root, "metadata"), asset);
    occ_close(&out);
    OCC_TRY(occ_builder_finish(&root, &out, error));
    return occ_object_wrap(prepared, task->result, root, NULL, error);
}

occonfig_code occ_document_blame(occonfig_error **error, occonfig_code code,
                                 const occ_document *document)
{
    if (code == OCCONFIG_OK || code == OCCONFIG_ENOMEM)
        return code;

    occonfig_error *cause = *error;
    occ_place place = {document->file, occonfig_value_line(document->root),
                       .http_status = occonfig_error_http_status(cause)};
    occ_error_store(error, code, &place, "%s", occonfig_error_message(cause));
    occonfig_error_free(cause);
    return occonfig_error_code(*error);
}
