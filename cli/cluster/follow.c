/* get --watch. */
#include <poll.h>

#include <occonfig/watch.h>

#include "query.h"

typedef struct follower {
    cli_printer *printer;
    cli_exit status; /* of printing */
} follower;

static bool print_change(const occonfig_object *before, const occonfig_object *after, void *data)
{
    const char *type = !before ? "ADDED" : after ? "MODIFIED" : "DELETED";
    follower *self = data;

    self->status = cli_printer_add_change(self->printer, type, after ? after : before);
    return self->status == CLI_YES;
}

/* Reports each new kind of trouble once. A version that has expired is routine. */
static void report_trouble(occonfig_code *known, occonfig_watch *watch)
{
    occonfig_error *error = NULL;
    occonfig_code code = occonfig_watch_check(watch, &error);

    if (occonfig_error_http_status(error) == 410)
        code = OCCONFIG_OK;
    if (code != OCCONFIG_OK && code != *known)
        cli_warn("still trying: %s", occonfig_error_message(error));
    *known = code;
    occonfig_error_free(error);
}

static cli_exit print_changes(const cli_query *query, cli_printer *printer, occonfig_watch *watch)
{
    struct pollfd ready = {.fd = occonfig_watch_fd(watch), .events = POLLIN};
    int patience = cli_query_is_of_files(query) ? 0 : -1; /* files do not change */
    occonfig_code trouble = OCCONFIG_OK;
    follower self = {printer, CLI_YES};

    do {
        occonfig_error *error;
        occonfig_code code = occonfig_watch_dispatch(watch, print_change, &self, &error);
        cli_exit printed = cli_table_print(&printer->listing.table);

        if (code != OCCONFIG_OK)
            return cli_fail(error);
        if (printed != CLI_YES || self.status != CLI_YES || fflush(stdout) != 0)
            return CLI_TROUBLE;
        report_trouble(&trouble, watch);
    } while (poll(&ready, 1, patience) != 0);
    return CLI_YES;
}

/* Moves on to the kind's next version if the cluster lacks this one. */
static cli_exit open_watch(occonfig_watch **watch, cli_query *query, const char *name,
                           const char *namespace_)
{
    occonfig_watch_options options = {
        .size = sizeof options,
        .namespace_ = namespace_,
        .label_selector = cli_value(query->args, "selector"),
        .field_selector = cli_value(query->args, "field-selector"),
    };
    occonfig_error *error;

    if (cli_duration(&options.poll_interval_ms, query->args, "poll-interval") != CLI_YES)
        return CLI_TROUBLE;
    for (;; query->kind = query->kind->next_version) {
        occonfig_code code = occonfig_watch_open(watch, query->reader, query->kind->api_version,
                                                 query->kind->plural, name, &options, &error);
        if (code != OCCONFIG_ENOTSERVED || !query->any_version || !query->kind->next_version)
            return code == OCCONFIG_OK ? CLI_YES : cli_fail(error);
        occonfig_error_free(error);
    }
}

cli_exit cli_query_follow(cli_query query, cli_printer *printer)
{
    const occonfig_object *owner = NULL, *object = NULL;
    const char *name = query.names.len ? query.names.items[0] : NULL;
    const char *namespace_ = cli_query_namespace(&owner, &query, name);
    occonfig_watch *watch;
    cli_exit status = open_watch(&watch, &query, name, namespace_);

    occonfig_object_unref(owner);
    if (status != CLI_YES)
        return status;
    if (name && !occonfig_watch_refresh(&object, watch))
        cli_warn("%s \"%s\" does not exist yet", query.kind->plural, name);
    occonfig_object_unref(object);
    if (occonfig_watch_is_polling(watch) && !cli_query_is_of_files(&query))
        cli_warn("not allowed to watch %s: polling instead", query.kind->plural);

    cli_printer_set_kind(printer, query.kind, query.kind->namespaced && !namespace_);
    status = print_changes(&query, printer, watch);
    occonfig_watch_close(watch);
    return status;
}
