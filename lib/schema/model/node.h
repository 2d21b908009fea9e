/* One place in a kind's schema: its OpenAPI keywords, read once. Values point into the CRD. */
#ifndef OCC_SCHEMA_MODEL_NODE_H
#define OCC_SCHEMA_MODEL_NODE_H

#include "core/value.h"

typedef struct occ_node occ_node;

typedef enum occ_node_type {
    OCC_NODE_ANY,
    OCC_NODE_BOOLEAN,
    OCC_NODE_INTEGER,
    OCC_NODE_NUMBER,
    OCC_NODE_STRING,
    OCC_NODE_INT_OR_STRING,
    OCC_NODE_ARRAY,
    OCC_NODE_OBJECT,
} occ_node_type;

typedef enum occ_list_type {
    OCC_LIST_ATOMIC,
    OCC_LIST_SET,
    OCC_LIST_MAP,
} occ_list_type;

typedef struct occ_nodes {
    size_t len;
    const occ_node *items;
} occ_nodes;

/* Keywords that few nodes have. */
typedef struct occ_node_extras {
    const occonfig_value *minimum, *maximum, *multiple_of;
    bool exclusive_minimum, exclusive_maximum;
    occ_nodes all_of, any_of, one_of, none_of;
} occ_node_extras;

struct occ_node {
    const occonfig_value *source;     /* the map that all this was read from */
    const occonfig_value *properties; /* a map, whose members are in the order of `children` */
    const occ_node *children;
    const occ_node *element; /* of a list's items, or of a map's other members */

    const occonfig_value *required, *choices, *list_keys, *rules; /* lists */
    const occonfig_value *default_value, *pattern, *format;
    const occ_node_extras *extras;
    uint32_t min_size, max_size; /* characters, items or members */

    occ_node_type type;
    occ_list_type list_type;
    bool nullable;
    bool keeps_unknown; /* members that are not described are not pruned */
    bool is_resource;   /* it has apiVersion, kind and metadata: the root, or an embedded one */
    bool has_defaults;  /* one of its properties has a default */
    bool reaches_rules, reaches_unique_lists; /* here or below */

    struct occ_compiled *compiled; /* for a node with a pattern or rules: see compiled.h */
};

/* The node of a map's member, or NULL if the schema does not describe it. */
static inline const occ_node *occ_node_member(const occ_node *node, const char *key, size_t len)
{
    const occ_member *found = node->properties ? occ_map_find(node->properties, key, len) : NULL;
    if (found)
        return &node->children[found - node->properties->members];
    return node->type == OCC_NODE_ARRAY ? NULL : node->element;
}

/* The node of a list's items, or NULL. */
static inline const occ_node *occ_node_item(const occ_node *node)
{
    return node->type == OCC_NODE_OBJECT ? NULL : node->element;
}

#endif
