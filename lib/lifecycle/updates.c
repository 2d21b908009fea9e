#include "lifecycle/graph.h"
#include "lifecycle/update_list.h"

static bool is_recommended(const occ_edge *edge)
{
    return !edge->hazard || occ_streq(edge->hazard->recommended, "True");
}

static occonfig_strings channels_of(const occ_node *node)
{
    occ_cursor at =
        occ_at_key(occ_at(node->at, "metadata"), "io.openshift.upgrades.graph.release.channels");
    occonfig_strings channels = {0};

    occ_task_split(at.task, &channels, occ_text(at, ""), ',');
    if (occ_strings_contain(&channels, ""))
        occ_reject(at, "", OCCONFIG_EINVALID, "has an empty channel");
    occ_strings_sort(&channels);
    return channels;
}

static const char *architecture_of(const occ_node *node)
{
    occ_cursor at = occ_at_key(occ_at(node->at, "metadata"), "release.openshift.io/architecture");
    const char *architecture = occ_text(at, "");

    if (architecture && !occ_streq(architecture, "multi"))
        occ_reject(at, "", OCCONFIG_EINVALID, "can only be \"multi\"");
    return architecture;
}

static const occonfig_update *describe(occ_task *task, const occ_edge *edge)
{
    occonfig_strings channels = channels_of(edge->to);
    occ_hazard *hazard = edge->hazard;
    occonfig_update update = {
        .version = edge->to->name,
        .image = occ_text(edge->to->at, "payload"),
        .url = occ_text(edge->to->at, "metadata.url"),
        .architecture = architecture_of(edge->to),
        .channels = occ_task_dup(task, &channels, sizeof channels),
        .recommended = hazard ? hazard->recommended : "True",
        .reason = hazard ? hazard->reason : NULL,
        .risks = hazard ? &hazard->risks : NULL,
    };

    return occ_task_dup(task, &update, sizeof update);
}

static void emit_updates(occ_task *task, occ_edges edges)
{
    occonfig_update_list updates = {0};

    for (size_t i = 0; i < edges.len; i++)
        OCC_APPEND(task, &updates, describe(task, edges.items[i]));
    occ_updates_emit(task, &updates);
}

/* Breadth first, and newest first at each node. Leaves the way back in the nodes. */
static void search(const occ_graph *graph, occ_node *from, const occ_node *to)
{
    occ_node **queue = occ_task_alloc(graph->task, graph->nodes.len, sizeof *queue);
    size_t head = 0, tail = 0;

    if (!queue)
        return;
    queue[tail++] = from->previous = from;
    while (head < tail && !to->previous) {
        occ_node *node = queue[head++];
        occ_edges offers = occ_graph_offers(graph, node);
        for (size_t i = 0; i < offers.len; i++) {
            const occ_edge *edge = offers.items[i];
            if (edge->to->previous ||
                !(is_recommended(edge) || graph->options.allow_not_recommended))
                continue;
            edge->to->previous = node;
            edge->to->arrival = edge;
            queue[tail++] = edge->to;
        }
    }
}

static occ_edges shortest_path(const occ_graph *graph, occ_node *from, const occ_node *to)
{
    size_t len = 0;

    search(graph, from, to);
    if (!to->previous) {
        occ_task_fail(graph->task, OCCONFIG_EBLOCKED, NULL, "no %supdates lead from %s to %s",
                      graph->options.allow_not_recommended ? "" : "recommended ", from->name,
                      to->name);
        return (occ_edges){0};
    }
    for (const occ_node *node = to; node->arrival; node = node->previous)
        len++;

    const occ_edge **steps = occ_task_alloc(graph->task, len, sizeof *steps);
    occ_edges path = {steps ? len : 0, steps};
    for (const occ_node *node = to; steps && len; node = node->previous)
        steps[--len] = node->arrival;
    return path;
}

static occ_node *require_node(const occ_graph *graph, const char *name)
{
    occ_node *node = graph->task->code == OCCONFIG_OK ? occ_graph_find(graph, name) : NULL;

    if (!node && !occ_semver_parse(&(occ_semver){0}, name))
        occ_task_fail(graph->task, OCCONFIG_EARGUMENT, NULL, OCC_NOT_SEMVER, name);
    else if (!node)
        occ_task_fail(graph->task, OCCONFIG_EABSENT, NULL,
                      "version \"%s\" is not in the graph; is this the right channel?", name);
    return node;
}

/* With no `to`, the updates that are one step away. */
static occonfig_code find_updates(const occonfig_updates **updates, const occonfig_object *object,
                                  const char *from, const char *to,
                                  const occonfig_updates_options *options, occonfig_error **error)
{
    occ_task task;
    occ_graph graph = {.task = &task};

    OCC_TRY(occ_options_read(&graph.options, sizeof graph.options, options, error));
    OCC_TRY(occ_task_begin(&task, sizeof **updates, error));
    occ_graph_read(&graph, object);

    occ_node *start = require_node(&graph, from), *end = to ? require_node(&graph, to) : NULL;
    if (start && task.code == OCCONFIG_OK) {
        /* A cluster refuses a graph in which its own node is malformed. */
        channels_of(start);
        architecture_of(start);
        emit_updates(&task,
                     end ? shortest_path(&graph, start, end) : occ_graph_offers(&graph, start));
    }
    return occ_task_finish(updates, &task);
}

occonfig_code occonfig_updates_from(const occonfig_updates **updates, const occonfig_object *graph,
                                    const char *from, const occonfig_updates_options *options,
                                    occonfig_error **error)
{
    OCC_RESULT(updates, error);
    OCC_REQUIRE(graph, error);
    OCC_REQUIRE(from, error);
    return find_updates(updates, graph, from, NULL, options, error);
}

occonfig_code occonfig_updates_path(const occonfig_updates **path, const occonfig_object *graph,
                                    const char *from, const char *to,
                                    const occonfig_updates_options *options, occonfig_error **error)
{
    OCC_RESULT(path, error);
    OCC_REQUIRE(graph, error);
    OCC_REQUIRE(from, error);
    OCC_REQUIRE(to, error);
    return find_updates(path, graph, from, to, options, error);
}

void occonfig_updates_free(const occonfig_updates *updates)
{
    occ_shared_unref(updates);
}
