#include <poll.h>
#include <stdlib.h>
#include <string.h>

#include <occonfig/archive.h>
#include <occonfig/kind.h>
#include <occonfig/watch.h>

#include "columns.h"
#include "commands.h"
#include "result.h"
#include "source.h"

enum {
    MOST_VERSIONS = 8, /* of one kind */
};

typedef struct query {
    const cli_args *args;
    occonfig_reader *reader;
    const occonfig_kind *kind;
    bool any_version; /* none was named, so a less stable one will do */
    size_t name_count;
    const char *name; /* the one being read; NULL for a list */
    const char *namespace_;
    cli_listing listing;
    cli_exit status; /* of printing */
} query;

static bool from_files(const query *get)
{
    return cli_value(get->args, "filename");
}

/* The operands are RESOURCE NAME..., or RESOURCE/NAME... */
static const char *name_at(const query *get, size_t index)
{
    if (!strchr(cli_operand(get->args, 0), '/'))
        return cli_operand(get->args, index + 1);
    return strchr(cli_operand(get->args, index), '/') + 1;
}

/* Printing */

static cli_exit print_list(occonfig_objects objects, occonfig_format format)
{
    json_object *list = json_object_new_object(), *items = json_object_new_array();
    json_object *metadata = json_object_new_object();

    for (size_t i = 0; i < objects.len; i++) {
        json_object *item;
        occonfig_value_to_json_c(&item, occonfig_object_value(objects.items[i]), NULL);
        cli_json_add(&items, NULL, item);
    }
    cli_json_add(&metadata, "resourceVersion", json_object_new_string(""));
    cli_json_add(&list, "apiVersion", json_object_new_string("v1"));
    cli_json_add(&list, "items", items);
    cli_json_add(&list, "kind", json_object_new_string("List"));
    cli_json_add(&list, "metadata", metadata);
    return cli_print_json(list, format);
}

static cli_exit print_event(const char *type, const occonfig_object *object, occonfig_format format)
{
    json_object *event = json_object_new_object(), *content;

    occonfig_value_to_json_c(&content, occonfig_object_value(object), NULL);
    cli_json_add(&event, "type", json_object_new_string(type));
    cli_json_add(&event, "object", content);
    return cli_print_json(event, format);
}

static bool prints_documents(const query *get)
{
    return cli_output_is(get->args, "json") || cli_output_is(get->args, "yaml");
}

static void add_line(query *get, const occonfig_object *object)
{
    const char *name = occonfig_object_name(object);

    if (cli_output_is(get->args, "name"))
        cli_print(stdout, "%s.%s/%s\n", get->kind->singular, OCCONFIG_GROUP, name ? name : "");
    else
        cli_listing_add(&get->listing, object);
}

static cli_exit print_found(query *get, occonfig_objects found)
{
    occonfig_format format = cli_format(get->args, OCCONFIG_FORMAT_JSON);
    bool quiet = cli_output_is(get->args, "name") || cli_switch(get->args, "ignore-not-found");

    if (prints_documents(get) && get->name_count == 1)
        return cli_print_value(occonfig_object_value(found.items[0]), format);
    if (prints_documents(get))
        return print_list(found, format);

    if (!found.len && !quiet)
        cli_print(stderr, "No resources found%s%s\n", get->namespace_ ? " in namespace " : "",
                  get->namespace_ ? get->namespace_ : "");
    for (size_t i = 0; i < found.len; i++)
        add_line(get, found.items[i]);
    return cli_table_print(&get->listing.table);
}

/* Prints the items of all the lists as one. */
static cli_exit print_lists(query *get, const occonfig_object *const *lists, size_t count)
{
    size_t len = 0;

    for (size_t i = 0; i < count; i++)
        len += occonfig_object_item_count(lists[i]);
    const occonfig_object **items = calloc(len + 1, sizeof(occonfig_object *)), **next = items;
    if (!items)
        return cli_error("out of memory");
    for (size_t i = 0; i < count; i++)
        for (size_t j = 0; j < occonfig_object_item_count(lists[i]); j++)
            *next++ = occonfig_object_item(lists[i], j);

    cli_exit status = print_found(get, (occonfig_objects){len, items});
    free((void *)items);
    return status;
}

static bool print_change(const occonfig_object *before, const occonfig_object *after, void *data)
{
    query *get = data;
    const occonfig_object *object = after ? after : before;
    const char *type = !before ? "ADDED" : after ? "MODIFIED" : "DELETED";
    bool is_yaml = cli_output_is(get->args, "yaml");

    if (prints_documents(get))
        get->status =
            print_event(type, object, is_yaml ? OCCONFIG_FORMAT_YAML : OCCONFIG_FORMAT_JSON);
    else
        add_line(get, object);
    return get->status == CLI_YES;
}

/* Reading */

/* Moves on to the kind's next version if the cluster lacks this one. */
static bool falls_back(query *get, occonfig_code code, occonfig_error **error)
{
    if (code != OCCONFIG_ENOTSERVED || !get->any_version || !get->kind->next_version)
        return false;
    occonfig_error_free(*error);
    get->kind = get->kind->next_version;
    return true;
}

static occonfig_code read_version(const occonfig_object **result, const query *get,
                                  const occonfig_kind *kind, occonfig_error **error)
{
    occonfig_request_options options = {
        .size = sizeof options,
        .namespace_ = get->namespace_,
        .label_selector = cli_value(get->args, "selector"),
        .field_selector = cli_value(get->args, "field-selector"),
    };

    if (!get->name)
        return occonfig_reader_list(result, get->reader, kind->api_version, kind->plural, &options,
                                    error);
    return occonfig_reader_get(result, get->reader, kind->api_version, kind->plural, get->name,
                               &options, error);
}

/* A cluster shows every object in any version that it serves. Files hold each in only one, so
 * there all versions are read. `results` gets one object, or up to MOST_VERSIONS lists. Returns the
 * most useful error, or NULL. */
static occonfig_error *read_versions(const occonfig_object **results, size_t *count,
                                     const query *get)
{
    occonfig_error *kept = NULL;
    bool goes_on = true;

    for (const occonfig_kind *kind = get->kind; kind && goes_on; kind = kind->next_version) {
        occonfig_error *error = NULL;
        occonfig_code code = read_version(&results[*count], get, kind, &error);
        bool is_partial = code == (get->name ? OCCONFIG_ENOTFOUND : OCCONFIG_OK) && from_files(get);

        *count += code == OCCONFIG_OK;
        goes_on = get->any_version && *count < MOST_VERSIONS &&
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
static const char *only_namespace(const occonfig_object **list, const query *get)
{
    const char *found = NULL;

    for (const occonfig_kind *kind = get->kind; kind && !*list; kind = kind->next_version)
        occonfig_reader_list(list, get->reader, kind->api_version, kind->plural, NULL, NULL);
    for (size_t i = 0; i < occonfig_object_item_count(*list); i++) {
        const occonfig_object *item = occonfig_object_item(*list, i);

        if (strcmp(occonfig_object_name(item), get->name) != 0)
            continue;
        if (found)
            return NULL;
        found = occonfig_object_namespace(item);
    }
    return found;
}

/* Files have no current namespace, so all of them are looked in. */
static const char *choose_namespace(const occonfig_object **owner, const query *get)
{
    const char *given = cli_value(get->args, "namespace");

    if (!get->kind->namespaced || cli_switch(get->args, "all-namespaces"))
        return NULL;
    if (given && *given)
        return given;
    if (from_files(get) && !get->name)
        return NULL;
    const char *only = from_files(get) ? only_namespace(owner, get) : NULL;
    return only ? only : occonfig_reader_namespace(get->reader);
}

static cli_exit get_all(query *get)
{
    const occonfig_object *lists[MOST_VERSIONS];
    size_t count = 0;
    occonfig_error *error = read_versions(lists, &count, get);
    occonfig_code code = occonfig_error_code(error);
    cli_exit status;

    if (count && (code == OCCONFIG_OK || code == OCCONFIG_ENOTSERVED)) {
        occonfig_error_free(error);
        status = print_lists(get, lists, count);
    } else {
        status = cli_fail(error);
    }
    while (count)
        occonfig_object_unref(lists[--count]);
    return status;
}

/* Adds the object to `found`, or says why not. */
static cli_exit read_named(const occonfig_object **found, size_t *count, query get,
                           const char *name)
{
    const occonfig_object *namespace_owner = NULL;
    size_t added = 0;

    get.name = name;
    get.namespace_ = choose_namespace(&namespace_owner, &get);
    occonfig_error *error = read_versions(found + *count, &added, &get);
    occonfig_object_unref(namespace_owner);
    *count += added;

    if (!added && (occonfig_error_code(error) != OCCONFIG_ENOTFOUND ||
                   !cli_switch(get.args, "ignore-not-found")))
        return cli_fail(error);
    occonfig_error_free(error);
    return CLI_YES;
}

/* As in kubectl, a name that is not found does not keep the others from being printed. */
static cli_exit get_named(query *get)
{
    const occonfig_object **found = calloc(get->name_count, sizeof(occonfig_object *));
    cli_exit status = CLI_YES;
    size_t count = 0;

    if (!found)
        return cli_error("out of memory");
    /* A cluster that does not answer would keep each name waiting as long. */
    for (size_t i = 0; i < get->name_count && (status != CLI_TROUBLE || from_files(get)); i++) {
        cli_exit own = read_named(found, &count, *get, name_at(get, i));
        status = own > status ? own : status;
    }
    if (count && print_found(get, (occonfig_objects){count, found}) != CLI_YES)
        status = CLI_TROUBLE;
    while (count)
        occonfig_object_unref(found[--count]);
    free((void *)found);
    return status;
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

static cli_exit print_changes(query *get, occonfig_watch *watch)
{
    struct pollfd ready = {.fd = occonfig_watch_fd(watch), .events = POLLIN};
    int patience = from_files(get) ? 0 : -1; /* files do not change */
    occonfig_code trouble = OCCONFIG_OK;

    do {
        occonfig_error *error;
        occonfig_code code = occonfig_watch_dispatch(watch, print_change, get, &error);
        cli_exit printed = cli_table_print(&get->listing.table);

        if (code != OCCONFIG_OK)
            return cli_fail(error);
        if (printed != CLI_YES || get->status != CLI_YES || fflush(stdout) != 0)
            return CLI_TROUBLE;
        report_trouble(&trouble, watch);
    } while (poll(&ready, 1, patience) != 0);
    return CLI_YES;
}

static cli_exit get_changes(query *get)
{
    occonfig_watch_options options = {
        .size = sizeof options,
        .namespace_ = get->namespace_,
        .label_selector = cli_value(get->args, "selector"),
        .field_selector = cli_value(get->args, "field-selector"),
    };
    occonfig_watch *watch;
    occonfig_error *error;
    occonfig_code code;

    if (cli_duration(&options.poll_interval_ms, get->args, "poll-interval") != CLI_YES)
        return CLI_TROUBLE;
    do {
        code = occonfig_watch_open(&watch, get->reader, get->kind->api_version, get->kind->plural,
                                   get->name, &options, &error);
    } while (falls_back(get, code, &error));
    if (code != OCCONFIG_OK)
        return cli_fail(error);

    const occonfig_object *object = NULL;
    if (get->name && !occonfig_watch_refresh(&object, watch))
        cli_warn("%s \"%s\" does not exist yet", get->kind->plural, get->name);
    occonfig_object_unref(object);
    if (occonfig_watch_is_polling(watch) && !from_files(get))
        cli_warn("not allowed to watch %s: polling instead", get->kind->plural);

    cli_exit status = print_changes(get, watch);
    occonfig_watch_close(watch);
    return status;
}

/* Arguments */

static cli_exit count_names(query *get)
{
    const cli_args *args = get->args;
    const char *first = cli_operand(args, 0);
    size_t len = strcspn(first, "/");

    for (size_t i = 1; i < cli_operand_count(args); i++) {
        const char *operand = cli_operand(args, i);

        if (!first[len] != !strchr(operand, '/'))
            return cli_usage_error(args, "give RESOURCE NAME or RESOURCE/NAME, not both");
        if (first[len] && strncmp(operand, first, len + 1) != 0)
            return cli_usage_error(args, "get takes one resource at a time, spelt one way");
    }
    get->name_count = cli_operand_count(args) - !first[len];
    return CLI_YES;
}

static cli_exit read_operands(query *get)
{
    const cli_args *args = get->args;
    const char *operand = cli_operand(args, 0);
    char resource[128];

    snprintf(resource, sizeof resource, "%.*s", (int)strcspn(operand, "/"), operand);
    get->kind = occonfig_kind_find(resource);
    if (!get->kind)
        return cli_usage_error(args,
                               "\"%s\" is no resource of %s: `occonfig api-resources` lists them",
                               resource, OCCONFIG_GROUP);
    const char *dot = strchr(resource, '.');
    get->any_version = !dot || strlen(dot + 1) <= strlen(OCCONFIG_GROUP);

    if (count_names(get) != CLI_YES)
        return CLI_TROUBLE;
    get->name = name_at(get, 0);
    if (get->name_count > 1 && cli_switch(args, "watch"))
        return cli_usage_error(args, "--watch takes one name, or none");
    if (get->name && (cli_value(args, "selector") || cli_value(args, "field-selector")))
        return cli_usage_error(args, "a name cannot go with a selector");
    if (get->name && get->kind->namespaced && cli_switch(args, "all-namespaces"))
        return cli_usage_error(args, "a name cannot go with --all-namespaces");
    return CLI_YES;
}

static cli_exit run(const cli_args *args)
{
    query get = {.args = args};
    cli_exit status = read_operands(&get);

    if (status == CLI_YES)
        status = cli_open_source(&get.reader, args);
    if (status != CLI_YES)
        return status;

    const occonfig_object *namespace_owner = NULL;
    if (!get.name || cli_switch(args, "watch")) /* otherwise each name finds its own */
        get.namespace_ = choose_namespace(&namespace_owner, &get);
    get.listing.with_namespace = get.kind->namespaced && !get.namespace_ && !get.name;
    get.listing.headers_due = !cli_switch(args, "no-headers");
    get.listing.streams = cli_switch(args, "watch");
    if (occonfig_archive_describe(get.reader))
        get.listing.now = occonfig_archive_describe(get.reader)->captured;
    if (cli_switch(args, "watch"))
        status = get_changes(&get);
    else
        status = get.name ? get_named(&get) : get_all(&get);
    occonfig_object_unref(namespace_owner);
    occonfig_reader_close(get.reader);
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
    {"no-headers", 0, NULL, "Leave out the table's headers"},
    {0},
};

const cli_command cli_get = {
    .name = "get",
    .operands = "RESOURCE [NAME...]",
    .min_operands = 1,
    .max_operands = CLI_UNLIMITED,
    .summary = "Show config objects by name, or all of a kind",
    .description =
        "Print the table that oc prints, or with -o the objects or their names. RESOURCE is a\n"
        "kind, a plural or a short name. With --watch and -o json, each change is one line:\n"
        "{\"type\": \"ADDED\", \"MODIFIED\" or \"DELETED\", \"object\": ...}.",
    .examples = "occonfig get co\n"
                "occonfig get co dns etcd\n"
                "occonfig get infrastructure cluster -o yaml\n"
                "occonfig get clusterversion -f must-gather/\n"
                "occonfig get proxy cluster --watch -o json",
    .outputs = "json|yaml|name|wide",
    .flags = flags,
    .shared_flags = cli_source_flags,
    .run = run,
};
