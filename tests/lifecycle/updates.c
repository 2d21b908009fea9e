#include <occonfig/updates.h>

#include "base/buffer.h"
#include "objects.h"

#define NODES                                                                \
    "nodes: [{version: 4.1.0, payload: a}, {version: 4.1.10, payload: b},"   \
    " {version: 4.1.9, payload: c, metadata: {url: 'https://notes.example'," \
    "  io.openshift.upgrades.graph.release.channels: 'stable,fast'}},"       \
    " {version: 4.2.0-rc.1, payload: d}, {version: 4.2.0, payload: e}, {version: 4.3.0}]"

#define RISK(name, rules) "{name: " name ", matchingRules: [" rules "]},"
#define ALWAYS "{type: Always},"
#define QUERY(text) "{type: PromQL, promql: {promql: " text "}},"
#define TO_4_2(risks) "{edges: [{from: 4.1.0, to: 4.2.0}], risks: [" risks "]},"

static const occonfig_object *graph(const char *edges, const char *conditional)
{
    return test_parse(
        test_format("{" NODES ", edges: [%s], conditionalEdges: [%s]}", edges, conditional));
}

static occonfig_exposure evaluate(const char *promql, void *data)
{
    ++*(int *)data;
    if (strcmp(promql, "fails") == 0)
        return OCCONFIG_EXPOSURE_UNKNOWN;
    return strcmp(promql, "one") == 0 ? OCCONFIG_EXPOSURE_EXPOSED : OCCONFIG_EXPOSURE_CLEAR;
}

TEST(updates_are_one_step_away_and_newest_first)
{
    const occonfig_updates *updates;

    ASSERT_OK(occonfig_updates_from(&updates,
                                    graph("[0, 2], [0, 4], [0, 1], [0, 3], [0, 2], [4, 5]", ""),
                                    "4.1.0", NULL, &test_error));
    ck_assert_str_eq(joined(updates->available), "4.2.0 4.2.0-rc.1 4.1.10 4.1.9");
    ASSERT_VALUE(occonfig_value_find(updates->raw, "/updates/3"),
                 "{version: 4.1.9, image: c, url: 'https://notes.example', architecture: null,"
                 " channels: [fast, stable], recommended: 'True', reason: null, risks: []}");
    occonfig_updates_free(updates);
}

static const struct {
    const char *conditional, *verdict;
} judgments[] = {
    {TO_4_2(RISK("A", ALWAYS)), "False/A"},
    {TO_4_2(RISK("a-b", ALWAYS)), "False/ExposedToRisks"},
    {TO_4_2(RISK("A", QUERY("zero") ALWAYS)), "True/NotExposedToRisks"},
    {TO_4_2(RISK("A", "{type: Future}," QUERY("fails") QUERY("one"))), "False/A"},
    {TO_4_2(RISK("A", QUERY("fails")) RISK("B", QUERY("fails"))), "Unknown/EvaluationFailed"},
    {TO_4_2(RISK("A", ALWAYS) RISK("B", QUERY("fails"))), "False/MultipleReasons"},
    {TO_4_2(RISK("Accepted", ALWAYS) RISK("B", QUERY("zero"))), "True/AllExposedRisksAccepted"},
    {TO_4_2(RISK("Accepted", ALWAYS) RISK("B", ALWAYS)), "False/B"},
    {TO_4_2(RISK("Accepted", QUERY("fails"))), "Unknown/EvaluationFailed"},
    {TO_4_2(RISK("A", QUERY("zero")) RISK("B", "{type: Future}")), NULL},
    {TO_4_2(RISK("A", "{type: PromQL}, {type: Always, promql: {}}")), NULL},
    {TO_4_2(RISK("A", QUERY("zero"))) TO_4_2(RISK("B", QUERY("zero"))), NULL},
};

TEST_EACH(a_conditional_edge_wins_over_a_plain_one, judgments)
{
    const char *verdict = judgments[_i].verdict;
    int calls = 0;
    occonfig_updates_options options = {sizeof options, evaluate, &calls,
                                        &(occonfig_strings){1, (const char *[]){"Accepted"}}};
    const occonfig_updates *updates;

    ASSERT_OK(occonfig_updates_from(&updates, graph("[0, 4]", judgments[_i].conditional), "4.1.0",
                                    &options, &test_error));
    ck_assert_str_eq(joined(updates->conditional), verdict ? "4.2.0" : "");
    ck_assert_str_eq(joined(updates->available), verdict && *verdict == 'T' ? "4.2.0" : "");
    if (verdict) {
        const occonfig_update *update = updates->updates->items[0];
        ck_assert_str_eq(test_format("%s/%s", update->recommended, update->reason), verdict);
    }
    occonfig_updates_free(updates);
}

TEST(without_an_evaluator_a_query_is_unknown)
{
    const occonfig_updates *updates;

    ASSERT_OK(occonfig_updates_from(&updates, graph("", TO_4_2(RISK("A", QUERY("zero")))), "4.1.0",
                                    NULL, &test_error));
    ck_assert_str_eq(updates->updates->items[0]->recommended, "Unknown");
    ck_assert_int_eq(updates->updates->items[0]->risks->items[0]->exposure,
                     OCCONFIG_EXPOSURE_UNKNOWN);
    occonfig_updates_free(updates);
}

static const char *path(const char *from, const char *to, bool allow_not_recommended)
{
    occonfig_updates_options options = {.size = sizeof options,
                                        .allow_not_recommended = allow_not_recommended};
    const occonfig_object *object =
        graph("[0, 2], [0, 1], [1, 0], [2, 4], [1, 4], [4, 5]", TO_4_2(RISK("A", ALWAYS)));
    const occonfig_updates *steps;
    const char *text = "";

    if (occonfig_updates_path(&steps, object, from, to, &options, NULL) == OCCONFIG_EBLOCKED)
        return "none";
    for (size_t i = 0; i < steps->updates->len; i++)
        text = test_format("%s>%s", text, steps->updates->items[i]->version);
    occonfig_updates_free(steps);
    return text;
}

TEST(a_path_is_the_shortest_and_then_the_newest)
{
    ck_assert_str_eq(path("4.1.0", "4.3.0", false), ">4.1.10>4.2.0>4.3.0");
    ck_assert_str_eq(path("4.1.0", "4.3.0", true), ">4.2.0>4.3.0");
    ck_assert_str_eq(path("4.1.0", "4.1.0", false), "");
    ck_assert_str_eq(path("4.1.0", "4.2.0-rc.1", true), "none");
}

#define ONE_NODE(metadata) "nodes: [{version: 4.1.0, metadata: {" metadata "}}]"

static const struct {
    const char *members;
    occonfig_code code;
    const char *fragment;
} malformed[] = {
    {NODES ", edges: [[4, 6]]", OCCONFIG_EINVALID, "edges[0][1]: index 6 is out of range"},
    {NODES ", edges: [[0, 1], [-1, 0]]", OCCONFIG_EINVALID, "edges[1][0]: index -1"},
    {"nodes: [], edges: [[0, 0]]", OCCONFIG_EINVALID, "out of range for 0 nodes"},
    {NODES ", edges: [[0, 1, 2]]", OCCONFIG_EINVALID, "pair"},
    {NODES ", edges: [null]", OCCONFIG_ETYPE, "edges[0]"},
    {NODES ", edges: [[0, '1']]", OCCONFIG_ETYPE, "edges[0][1]"},
    {NODES ", conditionalEdges: [{edges: [{from: 4.1.0, to: 9.9.9}]}]", OCCONFIG_EINVALID, "9.9.9"},
    {"nodes: [{version: '4.1'}]", OCCONFIG_EINVALID, "nodes[0].version"},
    {"nodes: [{version: 4.1.0}, {version: 4.1.0}]", OCCONFIG_EINVALID, "two nodes"},
    {ONE_NODE("release.openshift.io/architecture: arm64"), OCCONFIG_EINVALID, "multi"},
    {ONE_NODE("io.openshift.upgrades.graph.release.channels: 'a,'"), OCCONFIG_EINVALID, "empty"},
    {"kind: Proxy", OCCONFIG_EINVALID, "no update graph"},
    {"nodes: []", OCCONFIG_EABSENT, "\"4.1.0\" is not in the graph"},
};

TEST_EACH(a_malformed_graph_is_refused, malformed)
{
    const occonfig_updates *updates;

    ASSERT_FAILS(occonfig_updates_from(&updates,
                                       test_parse(test_format("{%s}", malformed[_i].members)),
                                       "4.1.0", NULL, &test_error),
                 malformed[_i].code, malformed[_i].fragment);
}

TEST(risks_past_the_size_limit_are_counted_and_still_weighed)
{
    enum {
        COUNT = 2000
    };
    occ_buffer text = {0};
    const occonfig_updates *updates;

    occ_buffer_puts(&text, "nodes:\n");
    for (int i = 0; i <= COUNT; i++)
        occ_buffer_printf(&text, "- version: 1.0.%d\n", i);
    occ_buffer_puts(&text, "conditionalEdges:\n- edges:\n");
    for (int i = 1; i <= COUNT; i++)
        occ_buffer_printf(&text, "  - {from: 1.0.0, to: 1.0.%d}\n", i);
    occ_buffer_puts(&text, "  risks:\n");
    for (int i = 1; i < COUNT; i++)
        occ_buffer_puts(&text, "  - {matchingRules: [{type: PromQL, promql: {promql: up}}]}\n");
    occ_buffer_puts(&text, "  - {name: Last, matchingRules: [{type: Always}]}\n");

    ASSERT_OK(occonfig_updates_from(&updates, test_parse(occ_buffer_text(&text)), "1.0.0", NULL,
                                    &test_error));
    const occonfig_update *last = updates->updates->items[COUNT - 1];
    ck_assert_str_eq(last->recommended, "False");
    ck_assert(last->risks->len > 0 && last->risks->len < 100);
    ck_assert_uint_eq(last->risks->len + last->unlisted_risks, COUNT);
    occonfig_updates_free(updates);
    occ_buffer_free(&text);
}
