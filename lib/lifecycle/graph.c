#include "lifecycle/graph.h"

static int compare_names(const void *a, const void *b)
{
    return strcmp((*(const occ_node *const *)a)->name, (*(const occ_node *const *)b)->name);
}

occ_node *occ_graph_find(const occ_graph *graph, const char *name)
{
    const occ_node *key = &(occ_node){.name = name};
    occ_node *const *found = OCC_SEARCH(&graph->nodes, &key, compare_names);

    return found ? *found : NULL;
}

/* Returns the nodes in the order of the input, which is how plain edges name them. */
static occ_node *read_nodes(occ_graph *graph, occ_cursor root)
{
    occ_cursor list = occ_at(root, "nodes");
    occ_node *nodes = occ_task_alloc(graph->task, occ_count(list), sizeof *nodes);

    if (!list.value)
        occ_reject(root, "nodes", OCCONFIG_EINVALID, "is missing, so this is no update graph");
    for (size_t i = 0; nodes && i < occ_count(list); i++) {
        occ_node *node = &nodes[i];
        node->at = occ_item(list, i);
        node->name = occ_text_or(node->at, "version", "");
        node->image = occ_text_or(node->at, "payload", node->name);
        if (!occ_semver_parse(&node->version, node->name))
            occ_reject(node->at, "version", OCCONFIG_EINVALID, OCC_NOT_SEMVER, node->name);
        OCC_APPEND(graph->task, &graph->nodes, node);
    }
    OCC_SORT(&graph->nodes, compare_names);
    for (size_t i = 1; i < graph->nodes.len; i++) {
        const occ_node *node = graph->nodes.items[i];
        if (occ_streq(node->name, graph->nodes.items[i - 1]->name))
            occ_reject(node->at, "version", OCCONFIG_EINVALID, "two nodes are %s", node->name);
    }
    return nodes;
}

static void link_nodes(occ_task *task, occ_node *from, occ_node *to, occ_hazard *hazard)
{
    occ_edge *edge = occ_task_alloc(task, 1, sizeof *edge);

    if (edge) {
        *edge = (occ_edge){to, hazard};
        OCC_APPEND(task, &from->edges, edge);
    }
}

static size_t read_index(occ_cursor at, size_t count)
{
    int64_t index = occ_integer(at, "").value;

    if (index < 0 || (uint64_t)index >= count)
        occ_reject(at, "", OCCONFIG_EINVALID, "index %lld is out of range for %zu nodes",
                   (long long)index, count);
    return (size_t)index;
}

static void read_plain_edges(occ_graph *graph, occ_cursor root, occ_node *nodes)
{
    OCC_EACH_AT (edge, root, "edges") {
        if (occ_count(edge) != 2)
            occ_reject(edge, "", OCCONFIG_EINVALID, "must be a pair of indexes");
        size_t from = read_index(occ_item(edge, 0), graph->nodes.len);
        size_t to = read_index(occ_item(edge, 1), graph->nodes.len);
        if (graph->task->code != OCCONFIG_OK)
            return;
        link_nodes(graph->task, &nodes[from], &nodes[to], NULL);
    }
}

static void read_conditional_edges(occ_graph *graph, occ_cursor entry)
{
    occ_hazard *hazard = occ_task_alloc(graph->task, 1, sizeof *hazard);

    if (!hazard)
        return;
    hazard->at = entry;
    OCC_EACH_AT (edge, entry, "edges") {
        occ_node *from = occ_graph_find(graph, occ_text_or(edge, "from", ""));
        occ_node *to = occ_graph_find(graph, occ_text_or(edge, "to", ""));
        if (from && to)
            link_nodes(graph->task, from, to, hazard);
        else if (from)
            from->dangling = edge;
    }
}

void occ_graph_read(occ_graph *graph, const occonfig_object *object)
{
    occ_cursor root = occ_read_any(graph->task, object);

    read_plain_edges(graph, root, read_nodes(graph, root));
    OCC_EACH_AT (entry, root, "conditionalEdges")
        read_conditional_edges(graph, entry);
}

static int compare_newest_first(const void *a, const void *b)
{
    const occ_node *left = (*(const occ_edge *const *)a)->to;
    const occ_node *right = (*(const occ_edge *const *)b)->to;
    int order = occ_semver_compare(&right->version, &left->version);

    return order ? order : strcmp(left->name, right->name);
}

static int compare_images(const void *a, const void *b)
{
    int order =
        strcmp((*(const occ_edge *const *)a)->to->image, (*(const occ_edge *const *)b)->to->image);

    return order ? order : compare_newest_first(a, b);
}

/* Of the edges to one image a conditional one wins, but two are a contradiction, and one whose
 * risks cannot be judged must not turn into a plain update. */
static const occ_edge *choose(const occ_graph *graph, const occ_edge *const *edges, size_t count)
{
    const occ_edge *conditional = NULL;

    for (size_t i = 0; i < count; i++) {
        if (edges[i]->hazard && conditional && conditional->hazard != edges[i]->hazard)
            return NULL;
        if (edges[i]->hazard)
            conditional = edges[i];
    }
    if (!conditional)
        return edges[0];
    occ_hazard_judge(conditional->hazard, &graph->options);
    return conditional->hazard->usable ? conditional : NULL;
}

occ_edges occ_graph_offers(const occ_graph *graph, occ_node *from)
{
    const occ_edge *const *edges = from->edges.items;
    occ_edges offers = {0};

    if (from->dangling.value)
        occ_reject(from->dangling, "to", OCCONFIG_EINVALID, "no node is \"%s\"",
                   occ_text_or(from->dangling, "to", ""));
    OCC_SORT(&from->edges, compare_images);
    for (size_t start = 0, end = 0; start < from->edges.len; start = end) {
        while (end < from->edges.len && occ_streq(edges[end]->to->image, edges[start]->to->image))
            end++;
        const occ_edge *offer = choose(graph, edges + start, end - start);
        if (offer)
            OCC_APPEND(graph->task, &offers, offer);
    }
    OCC_SORT(&offers, compare_newest_first);
    return offers;
}
