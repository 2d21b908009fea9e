#include "document.h"

#include "checksum.h"
#include "version.h"

#define VERSION_LABEL "app.kubernetes.io/version"

enum {
    NAME_DIGITS = 10,
    MAX_NAME_PREFIX = 63 - NAME_DIGITS, /* a Job's name becomes the value of a label */
};

static const occonfig_value *version_label(const occonfig_object *document)
{
    const occonfig_value *labels =
        occonfig_value_find(occonfig_object_value(document), "/metadata/labels");
    return occonfig_value_get(labels, VERSION_LABEL);
}

bool occ_document_is_labelled(const occonfig_object *document)
{
    return occ_text_at(version_label(document), "");
}

static occonfig_code check_label(const occonfig_object *document, const char *name,
                                 const char *version, occonfig_error **error)
{
    const char *kind = occonfig_object_kind(document);
    const char *label = occonfig_value_string(version_label(document));

    if (!label && !occ_is_unset(version_label(document)))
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
    return occ_is_unset(value) || occonfig_value_type(value) == type;
}

static occonfig_code check(const occonfig_object *document, const char *version,
                           occonfig_error **error)
{
    const occonfig_value *root = occonfig_object_value(document);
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

occonfig_code occ_document_check(const occonfig_object *document, const char *version,
                                 occonfig_error **error)
{
    return occ_document_blame(error, check(document, version, error), document);
}

occonfig_code occ_document_name(const char **name, occ_pool *pool, const occonfig_object *document,
                                const char *version, occonfig_error **error)
{
    const occonfig_value *root = occonfig_object_value(document);
    const char *checksum;
    char *json;

    *name = occ_text_at(root, "/metadata/name");
    if (*name)
        return OCCONFIG_OK;
    OCC_TRY(occonfig_value_serialize(&json, NULL, root, OCCONFIG_FORMAT_JSON, error));
    const char *identity = occ_pool_format(pool, "%s %s", version, json);
    occonfig_text_free(json);

    OCC_TRY(occ_checksum_of(&checksum, pool, identity, strlen(identity), error));
    *name = occ_pool_format(pool, "%.*s%.*s", MAX_NAME_PREFIX,
                            occ_text_at(root, "/metadata/generateName"), NAME_DIGITS,
                            occ_checksum_digits(checksum));
    return OCCONFIG_OK;
}

occonfig_code occ_document_prepare(const occonfig_object **prepared, occ_pool *pool,
                                   const occonfig_object *document, const occ_item *item,
                                   const occ_owner *owner, occonfig_error **error)
{
    /* A manifest that was exported from a cluster has the server's own fields. */
    static const char *const dropped[] = {"generateName",    "namespace",     "uid",
                                          "resourceVersion", "managedFields", "creationTimestamp"};
    json_object *root;

    OCC_TRY(occonfig_value_to_json_c(&root, occonfig_object_value(document), error));
    json_object *metadata = json_object_object_get(root, "metadata");
    for (size_t i = 0; i < sizeof dropped / sizeof dropped[0]; i++)
        json_object_object_del(metadata, dropped[i]);
    occ_tree_text(pool, metadata, "name", item->ref.name);
    occ_tree_text(pool, metadata, "namespace", item->ref.namespace_);
    if (item->phase != OCC_PHASE_FOUNDATION)
        occ_tree_text(pool, occ_tree_enter(pool, metadata, "annotations"), OCC_OWNER_ANNOTATION,
                      owner->mark);

    /* The cluster fills these in, and each apply would empty them again. */
    if (item->phase == OCC_PHASE_ROLES && json_object_object_get(root, "aggregationRule"))
        json_object_object_del(root, "rules");
    return occ_tree_finish(prepared, pool, root, error);
}

occonfig_code occ_document_blame(occonfig_error **error, occonfig_code code,
                                 const occonfig_object *document)
{
    const char *file = occonfig_object_file(document);

    return occ_prefix_failure(error, code, "%s:%zu", file ? file : "manifest",
                              occonfig_value_line(occonfig_object_value(document)));
}
