/* Each mirror set orders some mirrors. A topological sort keeps all those orders where it can, and
 * breaks ties and cycles by name, so that the order of the sets never matters. */
#include "registries/registries.h"

typedef struct edge {
    size_t from, to; /* indexes of sorted names */
} edge;

typedef struct node {
    size_t first_edge;
    size_t waiting; /* edges into it that are not yet removed */
    bool queued;
} node;

typedef struct graph {
    occonfig_strings names;
    node *nodes;
    edge *edges;
    size_t edge_count;
    size_t *queue, queued;
} graph;

/* The names that the sets want in order, two by two. */
static occonfig_strings collect_pairs(const occ_registries *entries, occ_entry_sort sort,
                                      const char *source, occ_task *task)
{
    occonfig_strings pairs = {0};

    for (size_t i = 0; i < entries->len; i++) {
        const occ_registry_entry *set = entries->items[i];
        if (set->sort != sort || !occ_streq(set->scope, source) || !occ_entry_has_mirror(set))
            continue;
        const char *previous = NULL;
        bool has_source = false;
        OCC_EACH_ITEM (item, set->mirrors) {
            const char *mirror = occonfig_value_string(item);
            if (previous && mirror) {
                OCC_APPEND(task, &pairs, previous);
                OCC_APPEND(task, &pairs, mirror);
            }
            previous = mirror ? mirror : previous;
            has_source |= occ_streq(mirror, source);
        }
        if (!has_source) {
            OCC_APPEND(task, &pairs, previous);
            OCC_APPEND(task, &pairs, source);
        }
    }
    return pairs;
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static size_t index_of(const graph *g, const char *name)
{
    const char *const *found = OCC_SEARCH(&g->names, &name, by_name);
    return (size_t)(found - g->names.items);
}

static int by_ends(const void *left, const void *right)
{
    const edge *a = left, *b = right;

    if (a->from != b->from)
        return a->from < b->from ? -1 : 1;
    return (a->to > b->to) - (a->to < b->to);
}

static bool make_graph(graph *g, const occonfig_strings *pairs, occ_task *task)
{
    for (size_t i = 0; i < pairs->len; i++)
        OCC_APPEND(task, &g->names, pairs->items[i]);
    occ_strings_sort(&g->names);
    g->edge_count = pairs->len / 2;
    g->edges = occ_task_alloc(task, g->edge_count, sizeof *g->edges);
    g->nodes = occ_task_alloc(task, g->names.len, sizeof *g->nodes);
    g->queue = occ_task_alloc(task, g->names.len, sizeof *g->queue);
    if (task->code != OCCONFIG_OK)
        return false;

    for (size_t i = 0; i < g->edge_count; i++)
        g->edges[i] =
            (edge){index_of(g, pairs->items[2 * i]), index_of(g, pairs->items[2 * i + 1])};
    qsort(g->edges, g->edge_count, sizeof *g->edges, by_ends);
    for (size_t i = g->edge_count; i-- > 0;) {
        g->nodes[g->edges[i].from].first_edge = i;
        g->nodes[g->edges[i].to].waiting++;
    }
    return true;
}

static void enqueue(graph *g, size_t index)
{
    if (!g->nodes[index].queued)
        g->queue[g->queued++] = index;
    g->nodes[index].queued = true;
}

static void sort_graph(graph *g)
{
    size_t smallest = 0;

    for (size_t i = 0; i < g->names.len; i++) {
        if (!g->nodes[i].waiting)
            enqueue(g, i);
    }
    for (size_t done = 0; done < g->names.len; done++) {
        while (done == g->queued) /* only cycles are left */
            enqueue(g, smallest++);
        size_t from = g->queue[done];
        for (size_t i = g->nodes[from].first_edge; i < g->edge_count && g->edges[i].from == from;
             i++) {
            if (--g->nodes[g->edges[i].to].waiting == 0)
                enqueue(g, g->edges[i].to);
        }
    }
}

occonfig_strings occ_registries_merge(const occ_registries *entries, occ_entry_sort sort,
                                      const char *source, occ_task *task)
{
    occonfig_strings pairs = collect_pairs(entries, sort, source, task), mirrors = {0};
    graph g = {0};

    if (!pairs.len || !make_graph(&g, &pairs, task))
        return mirrors;
    sort_graph(&g);
    for (size_t i = 0; i < g.names.len; i++) {
        const char *name = g.names.items[g.queue[i]];
        /* A node tries the source last anyway. */
        if (i + 1 < g.names.len || !occ_streq(name, source))
            OCC_APPEND(task, &mirrors, name);
    }
    return mirrors;
}
