/* get: from the operands to a query for each kind. */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <occonfig/archive.h>

#include "commands.h"
#include "namesakes.h"
#include "query.h"
#include "source.h"

typedef struct plan {
    const cli_args *args;
    cli_query *queries;
    size_t count;
    const char **names; /* which the queries share */
    size_t name_count;
} plan;

static cli_exit add_query(plan *self, const char *resource, size_t len, occonfig_strings names)
{
    char word[128];

    snprintf(word, sizeof word, "%.*s", (int)len, resource);
    const occonfig_kind *kind = occonfig_kind_find(word);
    const char *dot = strchr(word, '.');
    if (!kind)
        return cli_usage_error(self->args,
                               "\"%s\" is no resource of %s: `occonfig api-resources` lists them",
                               word, OCCONFIG_GROUP);
    if (names.len && kind->namespaced && cli_switch(self->args, "all-namespaces"))
        return cli_usage_error(self->args, "a name cannot go with --all-namespaces");

    const cli_namesake *other =
        dot ? NULL : cli_namesake_of(kind, names.len ? names.items[0] : NULL);
    if (other)
        cli_warn("this is %s." OCCONFIG_GROUP ", the cluster's %s settings, and not %s",
                 kind->plural, kind->kind, other->what);
    self->queries[self->count++] = (cli_query){
        .args = self->args,
        .kind = kind,
        .any_version = !dot || strlen(dot + 1) <= strlen(OCCONFIG_GROUP),
        .names = names,
    };
    return CLI_YES;
}

static cli_exit add_all(plan *self)
{
    if (self->name_count)
        return cli_usage_error(self->args, "a name cannot go with all");
    for (size_t i = 0; i < occonfig_kind_count(); i++) {
        const occonfig_kind *kind = occonfig_kind_at(i);
        if (kind == occonfig_kind_find(kind->kind))
            self->queries[self->count++] =
                (cli_query){self->args, .kind = kind, .any_version = true, .is_optional = true};
    }
    return CLI_YES;
}

/* RESOURCE[,RESOURCE...] [NAME...] */
static cli_exit read_resources(plan *self)
{
    const char *resource = cli_operand(self->args, 0);
    cli_exit status = CLI_YES;

    while ((self->names[self->name_count] = cli_operand(self->args, self->name_count + 1)))
        self->name_count++;
    if (strcmp(resource, "all") == 0)
        return add_all(self);
    for (size_t len; status == CLI_YES; resource += len + 1) {
        len = strcspn(resource, ",");
        status = add_query(self, resource, len, (occonfig_strings){self->name_count, self->names});
        if (!resource[len])
            break;
    }
    return status;
}

/* RESOURCE/NAME... */
static cli_exit read_pairs(plan *self)
{
    for (const char *pair; (pair = cli_operand(self->args, self->name_count)); self->name_count++) {
        size_t len = strcspn(pair, "/");

        self->names[self->name_count] = pair + len + 1;
        if (add_query(self, pair, len, (occonfig_strings){1, &self->names[self->name_count]}) !=
            CLI_YES)
            return CLI_TROUBLE;
        cli_query *last = &self->queries[self->count - 1];
        if (self->count > 1 && last[-1].kind == last->kind) {
            last[-1].names.len++;
            self->count--;
        }
    }
    return CLI_YES;
}

static cli_exit read_operands(plan *self)
{
    const cli_args *args = self->args;
    bool has_pairs = strchr(cli_operand(args, 0), '/');

    for (size_t i = 1; i < cli_operand_count(args); i++) {
        if (has_pairs != (strchr(cli_operand(args, i), '/') != NULL))
            return cli_usage_error(args, "give RESOURCE NAME or RESOURCE/NAME, not both");
    }
    if ((has_pairs ? read_pairs(self) : read_resources(self)) != CLI_YES)
        return CLI_TROUBLE;
    if ((self->count > 1 || self->name_count > 1) && cli_switch(args, "watch"))
        return cli_usage_error(args, "--watch takes one resource, and one name or none");
    if (cli_value(args, "sort-by") && cli_switch(args, "watch"))
        return cli_usage_error(args, "--sort-by cannot go with --watch");
    if (self->name_count && (cli_value(args, "selector") || cli_value(args, "field-selector")))
        return cli_usage_error(args, "a name cannot go with a selector");
    return CLI_YES;
}

static cli_exit run_queries(const plan *self, cli_printer *printer, occonfig_reader *reader)
{
    const occonfig_archive_summary *archive = occonfig_archive_describe(reader);
    cli_exit status = CLI_YES;

    printer->listing.now = archive ? archive->captured : 0;
    for (size_t i = 0; i < self->count; i++)
        self->queries[i].reader = reader;
    if (self->count && cli_switch(self->args, "watch"))
        return cli_query_follow(self->queries[0], printer);
    for (size_t i = 0; i < self->count && (status != CLI_TROUBLE || archive); i++)
        status = cli_worse(status, cli_query_run(&self->queries[i], printer));
    return cli_worse(status, cli_printer_finish(printer));
}

/* Without its -f, a path is taken for a name and looked up in the default cluster. */
static void warn_of_path_as_name(const cli_args *args)
{
    const char *last = cli_operand(args, cli_operand_count(args) - 1);

    if (cli_operand_count(args) > 1 && !cli_value(args, "filename") && access(last, F_OK) == 0)
        cli_warn("\"%s\" was taken for a name; to read it, put -f before it", last);
}

static cli_exit run(const cli_args *args)
{
    size_t most_queries =
        occonfig_kind_count() + cli_operand_count(args) + strlen(cli_operand(args, 0));
    plan self = {args, calloc(most_queries, sizeof *self.queries),
                 .names = calloc(cli_operand_count(args), sizeof *self.names)};
    cli_exit status =
        self.queries && self.names ? read_operands(&self) : cli_error("out of memory");
    cli_printer printer = {args, self.count > 1, self.count == 1 && self.name_count == 1};
    occonfig_reader *reader = NULL;

    if (status == CLI_YES)
        status = cli_printer_check(&printer);
    if (status == CLI_YES)
        status = cli_open_source(&reader, args);
    if (status == CLI_YES)
        status = run_queries(&self, &printer, reader);
    if (status != CLI_YES)
        warn_of_path_as_name(args);
    occonfig_reader_close(reader);
    free(self.queries);
    free((void *)self.names);
    return status;
}

static const cli_flag flags[] = {
    {"watch", 'w', NULL, "Then print each change, until interrupted"},
    {"poll-interval", 0, "DURATION", "How often --watch reads if it may not watch (default 30s)"},
    {"selector", 'l', "LABELS", "Only objects with these labels, such as tier=web"},
    {"field-selector", 0, "FIELDS", "Only objects with these fields, such as metadata.name=dns"},
    {"namespace", 'n', "NAME", "The namespace, for a kind that has one"},
    {"all-namespaces", 'A', NULL, "List a namespaced kind in all of them"},
    {"ignore-not-found", 0, NULL, "Print nothing and exit with 0 if there is no such object"},
    {"sort-by", 0, "JSONPATH", "Sort by a field, such as .metadata.creationTimestamp"},
    {"no-headers", 0, NULL, "Leave out the table's headers"},
    {0},
};

const cli_command cli_get = {
    .name = "get",
    .operands = "RESOURCE [NAME...]",
    .min_operands = 1,
    .max_operands = CLI_UNLIMITED,
    .summary = "Show config objects by name, or all of a kind",
    .description = "Print the table that oc prints, or with -o the objects, their names or chosen\n"
                   "fields. RESOURCE is a kind, a plural or a short name; several, separated by\n"
                   "commas; or `all` for every kind of config.openshift.io.\n"
                   "\n"
                   "With --watch and -o json, each change is one line:\n"
                   "{\"type\": \"ADDED\", \"MODIFIED\" or \"DELETED\", \"object\": ...}.",
    .examples = "occonfig get co\n"
                "occonfig get co dns etcd\n"
                "occonfig get infrastructure cluster -o yaml\n"
                "occonfig get clusterversion,co -f must-gather/\n"
                "occonfig get proxy cluster -o jsonpath='{.status.noProxy}'\n"
                "occonfig get co -o custom-columns=NAME:.metadata.name --sort-by .metadata.name\n"
                "occonfig get proxy cluster --watch -o json",
    .outputs = "json|yaml|name|wide|jsonpath=TEMPLATE|custom-columns=COLUMNS",
    .flags = flags,
    .shared_flags = cli_source_flags,
    .run = run,
};
