/* An update graph, indexed. All of it lives in the task's arena or in the graph's object. */
#ifndef OCC_LIFECYCLE_GRAPH_H
#define OCC_LIFECYCLE_GRAPH_H

#include <occonfig/updates.h>

#include "config/version.h"

/* One entry of conditionalEdges. Its risks are judged once, when an update first needs them. */
typedef struct occ_hazard {
    occ_cursor at;
    bool judged, usable;
    const char *recommended, *reason;
    occonfig_risks risks;
} occ_hazard;

typedef struct occ_node occ_node;

typedef struct occ_edge {
    occ_node *to;
    occ_hazard *hazard; /* NULL for a plain edge */
} occ_edge;

typedef struct occ_edges {
    size_t len;
    const occ_edge *const *items;
} occ_edges;

struct occ_node {
    occ_cursor at;
    const char *name, *image; /* a node with no image has its name for one */
    occ_semver version;
    occ_edges edges;
    occ_cursor dangling; /* a conditional edge from here to no node, or nothing */

    /* How a search first got here. */
    occ_node *previous;
    const occ_edge *arrival;
};

typedef struct occ_graph {
    occ_task *task;
    occonfig_updates_options options;
    struct {
        size_t len;
        occ_node *const *items;
    } nodes; /* by name */
} occ_graph;

/* Reads the nodes and edges. Do not go on if the task has failed. */
void occ_graph_read(occ_graph *graph, const occonfig_object *object);

/* The node of that version, or NULL. */
occ_node *occ_graph_find(const occ_graph *graph, const char *name);

/* The edges that a cluster at `from` is offered: one for each image, newest first, judged. */
occ_edges occ_graph_offers(const occ_graph *graph, occ_node *from);

/* Sets the rest of a hazard from its `at`, unless that has been done. */
void occ_hazard_judge(occ_hazard *hazard, const occonfig_updates_options *options);

#endif
