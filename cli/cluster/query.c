#include "query.h"

#include <string.h>

enum {
    MOST_VERSIONS = 8, /* of one kind */
};

/* One get, or with no name one list. */
typedef struct request {
    const cli_query *query;
    const char *name, *namespace_;
} request;

static occonfig_code read_version(const occonfig_object **result, const request *get,
                                  const occonfig_kind *kind, occonfig_error **error)
{
    occonfig_request_options options = {
        .size = sizeof options,
        .namespace_ = get->namespace_,
        .label_selector = cli_value(get->query->args, "selector"),
        .field_selector = cli_value(get->query->args, "field-selector"),
    };

    if (!get->name)
        return occonfig_reader_list(result, get->query->reader, kind->api_version, kind->plural,
                                    &options, error);
    return occonfig_reader_get(result, get->query->reader, kind->api_version, kind->plural,
                               get->name, &options, error);
}

/* A cluster shows every object in any version that it serves. Files hold each in only one, so
 * there all versions are read. `results` gets one object, or up to MOST_VERSIONS lists. Returns the
 * most useful error, or NULL. */
static occonfig_error *read_versions(const occonfig_object **results, size_t *count,
                                     const request *get)
{
    occonfig_error *kept = NULL;
    bool goes_on = true;

    for (const occonfig_kind *kind = get->query->kind; kind && goes_on; kind = kind->next_version) {
        occonfig_error *error = NULL;
        occonfig_code code = read_version(&results[*count], get, kind, &error);
        bool is_partial = code == (get->name ? OCCONFIG_ENOTFOUND : OCCONFIG_OK) &&
                          cli_query_is_of_files(get->query);

        *count += code == OCCONFIG_OK;
        goes_on = get->query->any_version && *count < MOST_VERSIONS &&
                  (code == OCCONFIG_ENOTSERVED || is_partial);
        if (kept && code == OCCONFIG_ENOTSERVED) {
            occonfig_error_free(error);
        } else {
            occonfig_error_free(kept);
            kept = error;
        }
    }
    return kept;
}

/* The namespace of the only object of that name, which lives as long as `*list`; or NULL. */
static const char *only_namespace(const occonfig_object **list, const cli_query *query,
                                  const char *name)
{
    const char *found = NULL;

    for (const occonfig_kind *kind = query->kind; kind && !*list; kind = kind->next_version)
        occonfig_reader_list(list, query->reader, kind->api_version, kind->plural, NULL, NULL);
    for (size_t i = 0; i < occonfig_object_item_count(*list); i++) {
        const occonfig_object *item = occonfig_object_item(*list, i);

        if (strcmp(occonfig_object_name(item), name) != 0)
            continue;
        if (found)
            return NULL;
        found = occonfig_object_namespace(item);
    }
    return found;
}

/* Files have no current namespace, so all of them are looked in. */
const char *cli_query_namespace(const occonfig_object **owner, const cli_query *query,
                                const char *name)
{
    const char *given = cli_value(query->args, "namespace");

    if (!query->kind->namespaced || cli_switch(query->args, "all-namespaces"))
        return NULL;
    if (given && *given)
        return given;
    if (!cli_query_is_of_files(query))
        return occonfig_reader_namespace(query->reader);
    if (!name)
        return NULL;
    const char *only = only_namespace(owner, query, name);
    return only ? only : occonfig_reader_namespace(query->reader);
}

static cli_exit read_all(cli_found *found, const request *get)
{
    const occonfig_object *lists[MOST_VERSIONS];
    size_t count = 0;
    occonfig_error *error = read_versions(lists, &count, get);
    occonfig_code code = occonfig_error_code(error);
    bool is_whole =
        code == OCCONFIG_OK || (code == OCCONFIG_ENOTSERVED && (count || get->query->is_optional));

    for (size_t i = 0; i < count; i++) {
        for (size_t j = 0; is_whole && j < occonfig_object_item_count(lists[i]); j++)
            cli_found_add(found, occonfig_object_item(lists[i], j));
        occonfig_object_unref(lists[i]);
    }
    if (!is_whole)
        return cli_fail(error);
    occonfig_error_free(error);
    return CLI_YES;
}

static cli_exit read_named(cli_found *found, const cli_query *query, const char *name)
{
    const occonfig_object *owner = NULL, *object = NULL;
    request get = {query, name, cli_query_namespace(&owner, query, name)};
    size_t count = 0;
    occonfig_error *error = read_versions(&object, &count, &get);

    occonfig_object_unref(owner);
    if (!count && (occonfig_error_code(error) != OCCONFIG_ENOTFOUND ||
                   !cli_switch(query->args, "ignore-not-found")))
        return cli_fail(error);
    if (count)
        cli_found_add(found, object);
    occonfig_object_unref(object);
    occonfig_error_free(error);
    return CLI_YES;
}

/* As in kubectl, a name that is not found does not keep the others from being printed. */
cli_exit cli_query_run(const cli_query *query, cli_printer *printer)
{
    const occonfig_object *owner = NULL;
    cli_exit status = CLI_YES;
    cli_found found = {0};

    cli_printer_set_kind(printer, query->kind, false);
    if (!query->names.len) {
        request get = {query, .namespace_ = cli_query_namespace(&owner, query, NULL)};
        cli_printer_set_kind(printer, query->kind, query->kind->namespaced && !get.namespace_);
        status = read_all(&found, &get);
        printer->has_listed |= status == CLI_YES;
        printer->namespace_ = get.namespace_ ? get.namespace_ : printer->namespace_;
    }
    /* A cluster that does not answer would keep each name waiting as long. */
    for (size_t i = 0;
         i < query->names.len && (status != CLI_TROUBLE || cli_query_is_of_files(query)); i++)
        status = cli_worse(status, read_named(&found, query, query->names.items[i]));
    status = cli_worse(status, cli_printer_add(printer, &found));
    cli_found_free(&found);
    return status;
}
