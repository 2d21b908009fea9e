/* One object of a manifest: its checks, its name, and the form in which it is applied. */
#ifndef OCC_OPERAND_DOCUMENT_H
#define OCC_OPERAND_DOCUMENT_H

#include "operand/inventory.h"

typedef struct occ_document {
    const occonfig_value *root;
    const char *file;
    bool fixed; /* from an additional manifest that only the target has */
} occ_document;

/* It must have an apiVersion, a kind and a name, and any version label must fit `version`. */
occonfig_code occ_document_check(const occ_document *document, const char *version,
                                 occonfig_error **error);
bool occ_document_is_labelled(const occ_document *document);

/* Its name, or one made from its generateName that changes only with the version or the content.
 * The server's random names could be neither recorded ahead nor applied twice. */
occonfig_code occ_document_name(const char **name, occ_task *task, const occ_document *document,
                                const char *version, occonfig_error **error);

/* A copy with the asset's name and namespace, in the task's result. */
occonfig_code occ_document_prepare(const occonfig_object **prepared, occ_task *task,
                                   const occ_document *document, const occ_asset *asset,
                                   occonfig_error **error);

/* Gives a failure the document's file and line. */
occonfig_code occ_document_blame(occonfig_error **error, occonfig_code code,
                                 const occ_document *document);

#endif
