/* Input: an update graph. Updates and paths are sought from its first node to its last few. */
#include <occonfig/updates.h>

#include "config/version.h"
#include "fuzz.h"

enum {
    MAX_ASKED = 3,
};

/* No query is run: its length stands for the answer. */
static occonfig_exposure evaluate(const char *promql, void *data)
{
    (void)data;
    return (occonfig_exposure)(strlen(promql) % 3);
}

static const occonfig_updates_options options = {
    sizeof options,
    .evaluate = evaluate,
    .accepted_risks = &(const occonfig_strings){1, (const char *const[]){"Accepted"}},
};

static bool contains(const occonfig_strings *versions, const char *version)
{
    for (size_t i = 0; i < versions->len; i++)
        if (occ_streq(versions->items[i], version))
            return true;
    return false;
}

static void check_newest_first(const occonfig_update_list *updates)
{
    for (size_t i = 1; i < updates->len; i++) {
        occ_semver earlier, later;
        CHECK(occ_semver_parse(&earlier, updates->items[i - 1]->version));
        CHECK(occ_semver_parse(&later, updates->items[i]->version));
        CHECK(occ_semver_compare(&earlier, &later) >= 0);
    }
}

/* Each step is an update that is offered, and the last is the goal. */
static void check_steps(const occonfig_object *graph, const char *from, const char *to,
                        const occonfig_update_list *steps)
{
    for (size_t i = 0; i < steps->len; i++) {
        const occonfig_updates *offered;
        CHECK_OK(occonfig_updates_from(&offered, graph, from, &options, &fuzz_error));
        from = steps->items[i]->version;
        CHECK(contains(offered->available, from));
        occonfig_updates_free(offered);
    }
    CHECK(occ_streq(from, to));
}

static void check_path(const occonfig_object *graph, const char *from, const char *to,
                       bool is_offered)
{
    const occonfig_updates *path;

    if (!fuzz_succeeds(occonfig_updates_path(&path, graph, from, to, &options, &fuzz_error))) {
        CHECK(!is_offered);
        return;
    }
    CHECK(!is_offered || path->updates->len <= 1);
    check_steps(graph, from, to, path->updates);
    occonfig_updates_free(path);
}

static void check_graph(const occonfig_object *graph)
{
    const occonfig_value *nodes = occonfig_value_get(occonfig_object_value(graph), "nodes");
    const char *from = occ_string_at(nodes, "/0/version");
    const occonfig_updates *updates;

    if (!fuzz_succeeds(
            occonfig_updates_from(&updates, graph, from ? from : "", &options, &fuzz_error)))
        return;
    fuzz_check_value(updates->raw);
    check_newest_first(updates->updates);
    for (size_t i = 0; i < occonfig_value_len(nodes) && i < MAX_ASKED; i++) {
        const char *to = occ_string_at(occonfig_value_at(nodes, nodes->len - 1 - i), "/version");
        check_path(graph, from, to, contains(updates->available, to));
    }
    occonfig_updates_free(updates);
}

void fuzz_target(fuzz_text input)
{
    const occonfig_objects *documents = fuzz_parse(input);

    if (documents)
        check_graph(documents->items[0]);
    occonfig_objects_free(documents);
}
