/* The columns that servers compute in code, where no CRD describes them. */
#ifndef OCC_TABLE_COLUMNS_H
#define OCC_TABLE_COLUMNS_H

#include "base/buffer.h"
#include "value/value.h"

/* Adds a cell's text, given what the column's path found, which may be NULL. */
typedef void occ_cell_fn(occ_buffer *out, const occonfig_value *value, int64_t now);

typedef struct occ_column {
    const char *name, *type;
    const char *path;      /* a JSONPath; "" for the whole object */
    occ_cell_fn *describe; /* NULL to show the value as it is */
    const char *otherwise; /* in place of an empty cell */
    int64_t priority;
} occ_column;

/* columns.c: all the columns of one of Kubernetes' kinds, ending with a zeroed one; or NULL. */
const occ_column *occ_native_columns(const char *api_version, const char *kind);

/* cells.c */

/* How long ago, as kubectl says it: the longer, the coarser. */
void occ_cell_age(occ_buffer *out, const occonfig_value *timestamp, int64_t now);

occ_cell_fn occ_cell_count, occ_cell_data_count, occ_cell_labels, occ_cell_names, occ_cell_images,
    occ_cell_replicas, occ_cell_role, occ_cell_node_status, occ_cell_node_roles,
    occ_cell_external_ips, occ_cell_ports, occ_cell_last_seen, occ_cell_event_object,
    occ_cell_operator_message;

/* pod.c */

occ_cell_fn occ_cell_pod_ready, occ_cell_pod_status, occ_cell_pod_restarts;

/* For cells: an absent string is "", an absent number 0. */

static inline const char *occ_text_at(const occonfig_value *value, const char *pointer)
{
    const char *text = occ_string_at(value, pointer);
    return text ? text : "";
}

static inline long long occ_number_at(const occonfig_value *value, const char *pointer)
{
    return occonfig_value_int(occonfig_value_find(value, pointer)).value;
}

#endif
