#include <string.h>

#include <occonfig/updates.h>
#ifdef CLI_HAS_KUBE
#include <occonfig/kube.h>
#endif

#include "commands.h"
#include "result.h"

static occonfig_code load_graph(const occonfig_object **graph, const char *place,
                                occonfig_error **error)
{
    if (strncmp(place, "https://", 8) != 0 && strncmp(place, "http://", 7) != 0)
        return cli_load(graph, place, error);
#ifdef CLI_HAS_KUBE
    occonfig_fetch_options fetch = {.size = sizeof fetch, .accept = "application/json"};
    occonfig_parse_options parse = {.size = sizeof parse, .file = "the downloaded graph"};
    char *text;
    size_t len;

    occonfig_code code = occonfig_fetch(&text, &len, place, &fetch, error);
    if (code == OCCONFIG_OK)
        code = occonfig_parse(graph, text, len, &parse, error);
    occonfig_text_free(text);
    return code;
#else
    return occonfig_error_set(error, OCCONFIG_EUNSUPPORTED, "this build cannot download");
#endif
}

static void print_risks(const occonfig_update *update)
{
    cli_print(stdout, "\n%s may not be safe:\n", update->version);
    for (size_t i = 0; i < update->risks->len; i++) {
        const occonfig_risk *risk = update->risks->items[i];
        cli_print(stdout, "  %s (%s): %s\n", risk->name ? risk->name : "A risk",
                  risk->exposure == OCCONFIG_EXPOSURE_EXPOSED ? "applies" : "may apply",
                  risk->message ? risk->message : "");
        if (risk->url)
            cli_print(stdout, "    %s\n", risk->url);
    }
}

static cli_exit print_updates(const occonfig_update_list *updates)
{
    cli_table table = {0};

    if (!updates->len) {
        fputs("No updates.\n", stderr);
        return CLI_YES;
    }
    cli_table_cell(&table, "VERSION");
    cli_table_cell(&table, "RECOMMENDED");
    cli_table_cell(&table, "IMAGE");
    cli_table_end_row(&table);
    for (size_t i = 0; i < updates->len; i++) {
        const occonfig_update *update = updates->items[i];
        cli_table_cell(&table, "%s", update->version);
        cli_table_cell(&table, "%s", update->recommended);
        cli_table_cell(&table, "%s", update->image ? update->image : "");
        cli_table_end_row(&table);
    }
    cli_exit status = cli_table_print(&table);
    for (size_t i = 0; i < updates->len; i++) {
        if (strcmp(updates->items[i]->recommended, "True") != 0)
            print_risks(updates->items[i]);
    }
    return status;
}

/* The keys mean the same with and without --to, so the route is a key of its own. */
static cli_exit print_with_path(const cli_args *args, const occonfig_updates *near,
                                const occonfig_updates *path)
{
    json_object *document, *steps = NULL;
    occonfig_error *error;

    if (occonfig_value_to_json_c(&document, near->raw, &error) != OCCONFIG_OK)
        return cli_fail(error);
    if (occonfig_value_to_json_c(&steps, occonfig_value_get(path->raw, "updates"), &error) !=
        OCCONFIG_OK) {
        json_object_put(document);
        return cli_fail(error);
    }
    cli_json_add(&document, "path", steps);
    return cli_print_json(document, cli_format(args, OCCONFIG_FORMAT_JSON_INDENTED));
}

static cli_exit show(const cli_args *args, const occonfig_object *graph)
{
    const char *from = cli_value(args, "from"), *to = cli_value(args, "to");
    bool prints_data = cli_value(args, "output");
    occonfig_updates_options options = {
        .size = sizeof options,
        .allow_not_recommended = cli_switch(args, "allow-not-recommended"),
    };
    const occonfig_updates *near = NULL, *path = NULL;
    occonfig_error *error;
    occonfig_code code =
        to ? occonfig_updates_path(&path, graph, from, to, &options, &error) : OCCONFIG_OK;
    cli_exit status;

    if (code == OCCONFIG_OK && (!to || prints_data))
        code = occonfig_updates_from(&near, graph, from, &options, &error);
    if (code != OCCONFIG_OK)
        status = cli_fail(error);
    else if (!prints_data)
        status = print_updates((to ? path : near)->updates);
    else
        status = to ? print_with_path(args, near, path) : cli_print_raw(args, near->raw);
    occonfig_updates_free(near);
    occonfig_updates_free(path);
    return code == OCCONFIG_EINVALID ? CLI_TROUBLE : status; /* a broken graph is no "no" */
}

static cli_exit run(const cli_args *args)
{
    const occonfig_object *graph;
    occonfig_error *error;

    if (!cli_value(args, "graph") || !cli_value(args, "from"))
        return cli_usage_error(args, "--graph and --from are required");
    if (load_graph(&graph, cli_value(args, "graph"), &error) != OCCONFIG_OK) {
        cli_fail(error);
        return CLI_TROUBLE;
    }
    cli_exit status = show(args, graph);
    occonfig_object_unref(graph);
    return status;
}

static const cli_flag flags[] = {
    {"graph", 0, "FILE", "the update graph: a file, - or a URL"},
    {"from", 0, "VERSION", "the version that the cluster has"},
    {"to", 0, "VERSION", "show the shortest path to this version"},
    {"allow-not-recommended", 0, NULL, "let the path take updates that have risks"},
    {0},
};

const cli_command cli_updates = {
    .name = "updates",
    .summary = "List the updates that an update graph offers a version",
    .description =
        "Print the updates that are one step away, newest first, or with --to the fewest\n"
        "that lead there, in order. A risk that takes a PromQL query is unknown here,\n"
        "so its update is conditional and not recommended.",
    .examples = "occonfig updates --graph stable-4.18.json --from 4.17.9\n"
                "occonfig updates --graph stable-4.18.json --from 4.16.2 --to 4.18.5",
    .outputs = "json|yaml",
    .flags = flags,
    .run = run,
};
