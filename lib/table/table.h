/* Objects as the rows of a meta.k8s.io Table. */
#ifndef OCC_TABLE_TABLE_H
#define OCC_TABLE_TABLE_H

#include "object/object.h"

typedef enum occ_row_object {
    OCC_ROW_BARE,
    OCC_ROW_WITH_METADATA,
    OCC_ROW_WITH_OBJECT,
} occ_row_object;

typedef struct occ_table {
    const char *api_version, *kind;    /* of the objects */
    const occonfig_value *crd_columns; /* additionalPrinterColumns, in place of a built-in kind's */
    occ_row_object include;
    int64_t now; /* in Unix seconds */
} occ_table;

/* Puts the members "columnDefinitions" and "rows". What a row includes is borrowed. */
void occ_put_table(occ_builder *builder, const occ_table *table, const occonfig_object *objects,
                   size_t count);

/* Puts an object's PartialObjectMetadata, which borrows from it. */
void occ_put_partial(occ_builder *builder, const char *key, const occonfig_object *object);

#endif
