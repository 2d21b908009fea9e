/* One object of a manifest: its checks, its name, and the form in which it is applied. */
#ifndef OCC_OPERAND_DOCUMENT_H
#define OCC_OPERAND_DOCUMENT_H

#include "inventory.h"
#include "spec.h"

/* It must have an apiVersion, a kind and a name, and any version label must fit `version`. */
occonfig_code occ_document_check(const occonfig_object *document, const char *version,
                                 occonfig_error **error);
bool occ_document_is_labelled(const occonfig_object *document);

/* Its name, or one made from its generateName that changes only with the version or the content.
 * The server's random names could be neither recorded ahead nor applied twice. */
occonfig_code occ_document_name(const char **name, occ_pool *pool, const occonfig_object *document,
                                const char *version, occonfig_error **error);

/* A copy with the item's name and namespace, and the owner's mark. */
occonfig_code occ_document_prepare(const occonfig_object **prepared, occ_pool *pool,
                                   const occonfig_object *document, const occ_item *item,
                                   const occ_owner *owner, occonfig_error **error);

/* Puts the document's file and line before the message of a failure. */
occonfig_code occ_document_blame(occonfig_error **error, occonfig_code code,
                                 const occonfig_object *document);

#endif
