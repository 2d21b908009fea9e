#include <stdlib.h>
#include <string.h>

#include <occonfig/updates.h>
#ifdef CLI_HAS_KUBE
#include <occonfig/kube.h>
#endif

#include "commands.h"
#include "result.h"

static bool is_url(const char *place)
{
    return strncmp(place, "https://", 8) == 0 || strncmp(place, "http://", 7) == 0;
}

#ifdef CLI_HAS_KUBE
/* With the query that the flags ask for. NULL if memory ran out; otherwise for free(). */
static char *service_url(const cli_args *args)
{
    const char *base = cli_value(args, "graph");
    const char *channel = cli_value(args, "channel"), *arch = cli_value(args, "arch");
    size_t len = strcspn(base, "#");
    const char *start = memchr(base, '?', len) ? "&" : "?";
    char *url;

    int made = asprintf(&url, "%.*s%s%s%s%s%s%s", (int)len, base, arch || channel ? start : "",
                        arch ? "arch=" : "", arch ? arch : "", arch && channel ? "&" : "",
                        channel ? "channel=" : "", channel ? channel : "");
    return made < 0 ? NULL : url;
}

static occonfig_code download(const occonfig_object **graph, const cli_args *args,
                              occonfig_error **error)
{
    occonfig_fetch_options fetch = {sizeof fetch, .accept = "application/json",
                                    .ca_file = cli_value(args, "ca-file")};
    occonfig_parse_options parse = {sizeof parse, .file = "the downloaded graph"};
    char *url = service_url(args), *text;
    size_t len;

    if (!url)
        return occonfig_error_set(error, OCCONFIG_ENOMEM, "out of memory");
    occonfig_code code = occonfig_fetch(&text, &len, url, &fetch, error);
    if (code == OCCONFIG_OK)
        code = occonfig_parse(graph, text, len, &parse, error);
    occonfig_text_free(text);
    free(url);
    return code;
}
#endif

static occonfig_code load_graph(const occonfig_object **graph, const cli_args *args,
                                occonfig_error **error)
{
    if (!is_url(cli_value(args, "graph")))
        return cli_load(graph, cli_value(args, "graph"), error);
#ifdef CLI_HAS_KUBE
    return download(graph, args, error);
#else
    return occonfig_error_set(error, OCCONFIG_EUNSUPPORTED, "this build cannot download");
#endif
}

static void print_risks(const occonfig_update *update)
{
    cli_print(stdout, "\n%s may not be safe:\n", update->version);
    for (size_t i = 0; i < update->risks->len; i++) {
        const occonfig_risk *risk = update->risks->items[i];
        if (risk->exposure == OCCONFIG_EXPOSURE_CLEAR)
            continue;
        cli_print(stdout, "  %s (%s): %s\n", risk->name ? risk->name : "A risk",
                  risk->exposure == OCCONFIG_EXPOSURE_EXPOSED ? "applies" : "may apply",
                  risk->message ? risk->message : "");
        if (risk->url)
            cli_print(stdout, "    %s\n", risk->url);
    }
    if (update->unlisted_risks)
        cli_print(stdout, "  and %zu more\n", update->unlisted_risks);
}

cli_exit cli_print_updates(const occonfig_update_list *updates)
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
        status = cli_print_updates((to ? path : near)->updates);
    else
        status = to ? print_with_path(args, near, path) : cli_print_raw(args, near->raw);
    occonfig_updates_free(near);
    occonfig_updates_free(path);
    return code == OCCONFIG_EINVALID ? CLI_TROUBLE : status; /* a broken graph is no "no" */
}

/* Such a word needs no escaping in a query. */
static bool is_word(const char *text)
{
    return *text &&
           !text[strspn(text, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789._-")];
}

static cli_exit check_usage(const cli_args *args)
{
    const char *channel = cli_value(args, "channel"), *arch = cli_value(args, "arch");

    if (!cli_value(args, "graph") || !cli_value(args, "from"))
        return cli_usage_error(args, "--graph and --from are required");
    if ((channel || arch || cli_value(args, "ca-file")) && !is_url(cli_value(args, "graph")))
        return cli_usage_error(args, "--channel, --arch and --ca-file need a URL in --graph");
    if ((channel && !is_word(channel)) || (arch && !is_word(arch)))
        return cli_usage_error(
            args, "--channel takes a name such as stable-4.18, and --arch one such as arm64");
    return CLI_YES;
}

static cli_exit run(const cli_args *args)
{
    const occonfig_object *graph = NULL;
    occonfig_error *error;

    if (check_usage(args) != CLI_YES)
        return CLI_TROUBLE;
    if (load_graph(&graph, args, &error) != OCCONFIG_OK) {
        bool is_bad_request = occonfig_error_http_status(error) == 400;
        cli_fail(error);
        if (is_bad_request && !cli_value(args, "channel"))
            fputs("An update service needs --channel.\n", stderr);
        return CLI_TROUBLE;
    }
    cli_exit status = show(args, graph);
    occonfig_object_unref(graph);
    return status;
}

static const cli_flag flags[] = {
    {"graph", 0, "FILE", "the update graph: a file, - or a URL"},
    {"channel", 0, "NAME", "the channel to ask a URL for, such as stable-4.18"},
    {"arch", 0, "NAME", "likewise: amd64, arm64, ppc64le, s390x or multi"},
    {"ca-file", 0, "FILE", "CA certificates for the URL, in place of the system's"},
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
                "occonfig updates --graph stable-4.18.json --from 4.16.2 --to 4.18.5\n"
                "occonfig updates --graph https://updates.example.com/graph --channel stable-4.18 "
                "--from 4.17.9",
    .outputs = "json|yaml",
    .flags = flags,
    .run = run,
};
