/* One place in a kind's schema: its OpenAPI keywords, read once. Values point into the CRD. */
#ifndef OCC_SCHEMA_MODEL_NODE_H
#define OCC_SCHEMA_MODEL_NODE_H

#include "cel/cel.h"

typedef struct occ_node occ_node;

typedef enum occ_node_type {
    OCC_NODE_ANY,
    OCC_NODE_BOOLEAN,
    OCC_NODE_INTEGER,
    OCC_NODE_NUMBER,
    OCC_NODE_STRING,
    OCC_NODE_ARRAY,
    OCC_NODE_OBJECT,
    OCC_NODE_INT_OR_STRING,
} occ_node_type;

typedef struct occ_nodes {
    size_t len;
    const occ_node *items;
} occ_nodes;

typedef struct occ_range {
    uint32_t min, max;
} occ_range;

/* Keywords that few nodes have. */
typedef struct occ_node_extras {
    const occonfig_value *minimum, *maximum, *multiple_of;
    bool exclusive_minimum, exclusive_maximum;
    occ_nodes all_of, any_of, one_of, none_of;
} occ_node_extras;

struct occ_node {
    occ_cel_type cel;                 /* its shape also tells sets and keyed lists apart */
    const occonfig_value *properties; /* a map, whose members are in the order of `children` */
    const occ_node *children;
    const occ_node *element; /* of a list's items, or of a map's other members */

    const occonfig_value *required, *choices, *rules; /* lists that are not empty, or NULL */
    const occonfig_value *default_value, *pattern;
    const struct occ_string_format *format; /* NULL for one that the server ignores */
    const occ_node_extras *extras;
    struct occ_compiled *compiled; /* for a node with a pattern, a format or rules */
    occ_range characters, items, members;

    occ_node_type type;
    bool nullable;
    bool keeps_unknown; /* members that are not described are not pruned */
    bool is_closed;     /* they are not pruned, and are faults */
    bool is_resource;   /* it has apiVersion, kind and metadata: the root, or an embedded one */
    bool is_atomic;     /* a map that an apply replaces whole */
    bool has_format;    /* even one that the server ignores */
    bool has_defaults;  /* one of its properties has a default */
    bool reaches_rules, reaches_unique_lists, reaches_resources; /* here or below */
};

/* Reads an openAPIV3Schema, which must outlive the nodes. OCCONFIG_EINVALID if a keyword
 * holds the wrong thing. */
occonfig_code occ_node_read(const occ_node **root, occ_arena *arena, const occonfig_value *source,
                            bool is_resource, const char *file, occonfig_error **error);

/* The node of ObjectMeta, which no CRD spells out. */
occonfig_code occ_node_of_metadata(const occ_node **node, occ_arena *arena, occonfig_error **error);

/* The node of a declared property, or NULL. */
static inline const occ_node *occ_node_property(const occ_node *node, const char *key, size_t len)
{
    const occ_member *found = node->properties ? occ_map_find(node->properties, key, len) : NULL;
    return found ? &node->children[found - node->properties->members] : NULL;
}

/* The node of any member of a map, or NULL if the schema does not describe it. */
static inline const occ_node *occ_node_member(const occ_node *node, const char *key, size_t len)
{
    const occ_node *property = occ_node_property(node, key, len);
    return property || node->type == OCC_NODE_ARRAY ? property : node->element;
}

/* The node of a list's items, or NULL. */
static inline const occ_node *occ_node_item(const occ_node *node)
{
    return node->type == OCC_NODE_OBJECT ? NULL : node->element;
}

#endif
