#include <string.h>

#include <occonfig/owned_apis.h>

#include "cluster/source.h"
#include "commands.h"

typedef struct session {
    const cli_args *args;
    occonfig_owned_apis_options options;
    size_t shown;
    cli_exit status; /* the worst so far */
} session;

static void record(session *run, cli_exit status)
{
    if (status > run->status)
        run->status = status;
}

static cli_exit print_apis(const occonfig_owned_apis *apis, bool first)
{
    static const char *const headings[] = {"NAME", "VERSION", "KIND", "STATE"};
    cli_table table = {0};

    cli_print(stdout, first ? "%s%s\n" : "\n%s%s\n", apis->name ? apis->name : "The operator",
              apis->apis->len ? " owns:" : " owns no APIs.");
    if (!apis->apis->len)
        return CLI_YES;
    for (size_t i = 0; i < sizeof headings / sizeof *headings; i++)
        cli_table_cell(&table, "%s", headings[i]);
    cli_table_end_row(&table);
    for (size_t i = 0; i < apis->apis->len; i++) {
        const occonfig_owned_api *api = apis->apis->items[i];
        cli_table_cell(&table, "%s", api->name);
        cli_table_cell(&table, "%s", api->version ? api->version : "");
        cli_table_cell(&table, "%s", api->kind ? api->kind : "");
        cli_table_cell(&table, "%s", api->state);
        cli_table_end_row(&table);
    }
    return cli_table_print(&table);
}

static void show(session *run, const occonfig_object *csv)
{
    const occonfig_owned_apis *apis;
    occonfig_error *error;
    bool first = !run->shown++;

    if (occonfig_owned_apis_of(&apis, csv, &run->options, &error) != OCCONFIG_OK) {
        record(run, cli_fail(error));
        return;
    }
    record(run, cli_value(run->args, "output") ? cli_print_raw(run->args, apis->raw)
                                               : print_apis(apis, first));
    fflush(stdout);
    cli_warn_each(apis->warnings);
    if (apis->warnings->len && cli_switch(run->args, "strict"))
        record(run, CLI_NO);
    occonfig_owned_apis_free(apis);
}

static void show_file(session *run, const char *path)
{
    occonfig_parse_options options = {.size = sizeof options, .unwrap_lists = true};
    const occonfig_objects *objects;
    occonfig_error *error;
    size_t before = run->shown;

    if (cli_load_all(&objects, path, &options, &error) != OCCONFIG_OK) {
        record(run, cli_fail(error));
        return;
    }
    run->options.bundle = objects;
    for (size_t i = 0; i < objects->len; i++) {
        const char *kind = occonfig_object_kind(objects->items[i]);
        if (kind && strcmp(kind, "ClusterServiceVersion") == 0)
            show(run, objects->items[i]);
    }
    if (run->shown == before)
        record(run, cli_error("%s holds no ClusterServiceVersion", cli_input_name(path)));
    occonfig_objects_free(objects);
}

static void show_namespace(session *run, occonfig_reader *reader)
{
    const char *name = run->options.namespace_;
    occonfig_request_options options = {
        .size = sizeof options,
        .namespace_ = name ? name : occonfig_reader_namespace(reader),
    };
    const occonfig_object *list;
    occonfig_error *error;

    if (occonfig_reader_list(&list, reader, "operators.coreos.com/v1alpha1",
                             "clusterserviceversions", &options, &error) != OCCONFIG_OK) {
        record(run, cli_fail(error));
        return;
    }
    for (size_t i = 0; i < occonfig_object_item_count(list); i++)
        show(run, occonfig_object_item(list, i));
    if (!run->shown)
        cli_print(stderr, "No ClusterServiceVersions in namespace %s.\n", options.namespace_);
    occonfig_object_unref(list);
}

static cli_exit run_command(const cli_args *args)
{
    session run = {args, {.size = sizeof run.options, .namespace_ = cli_value(args, "namespace")}};
    bool creatable = cli_switch(args, "creatable");
    occonfig_reader *reader = NULL;

    if (creatable || !cli_operand_count(args))
        record(&run, cli_open_cluster(&reader, args));
    else if (cli_value(args, "as") || cli_value(args, "as-group"))
        return cli_usage_error(args, "with FILE, --as and --as-group need --creatable");
    if (run.status != CLI_YES)
        return run.status;
    run.options.reader = creatable ? reader : NULL;
    if (!cli_operand_count(args))
        show_namespace(&run, reader);
    for (size_t i = 0; i < cli_operand_count(args); i++)
        show_file(&run, cli_operand(args, i));
    occonfig_reader_close(reader);
    return run.status;
}

static const cli_flag flags[] = {
    {"namespace", 'n', "NAME", "the namespace to read, and to create in"},
    {"creatable", 0, NULL, "set apart the APIs that you may not create"},
    {"strict", 0, NULL, "exit 1 on a warning"},
    {0},
};

const cli_command cli_owned_apis = {
    .name = "owned-apis",
    .operands = "[FILE...]",
    .max_operands = CLI_UNLIMITED,
    .summary = "Split an operator's APIs into visible and internal, as the console does",
    .description = "Read each ClusterServiceVersion in the files, or with none in the cluster's\n"
                   "namespace, and warn of marks that do not hide what they were meant to.",
    .examples = "occonfig owned-apis manifests/widget.clusterserviceversion.yaml --strict\n"
                "occonfig owned-apis -n team-a --creatable",
    .outputs = "json|yaml",
    .flags = flags,
    .shared_flags = cli_cluster_flags,
    .run = run_command,
};
