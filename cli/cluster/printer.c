#include "printer.h"

#include <string.h>

#include <occonfig/edit.h>
#include <occonfig/jsonpath.h>

/* What follows "NAME=" in -o, or NULL for another output. */
static const char *output_argument(const cli_printer *printer, const char *prefix)
{
    const char *output = cli_value(printer->args, "output");
    return output && strncmp(output, prefix, strlen(prefix)) == 0 ? output + strlen(prefix) : NULL;
}

static const char *template_of(const cli_printer *printer)
{
    return output_argument(printer, "jsonpath=");
}

static const char *columns_of(const cli_printer *printer)
{
    return output_argument(printer, "custom-columns=");
}

static bool prints_table(const cli_printer *printer)
{
    return !cli_value(printer->args, "output") || cli_output_is(printer->args, "wide");
}

static bool prints_documents(const cli_printer *printer)
{
    return cli_output_is(printer->args, "json") || cli_output_is(printer->args, "yaml");
}

static cli_exit print_template(const occonfig_object *object, const char *template)
{
    occonfig_error *error;
    char *text;
    size_t len;

    if (occonfig_jsonpath_format(&text, &len, object, template, &error) != OCCONFIG_OK)
        return cli_fail(error);
    cli_print_data(text, len);
    occonfig_text_free(text);
    return CLI_YES;
}

cli_exit cli_printer_check(const cli_printer *printer)
{
    const char *template = template_of(printer), *columns = columns_of(printer);

    if ((template && !*template) || (columns && !*columns))
        return cli_usage_error(printer->args,
                               "-o %s needs more after the =", cli_value(printer->args, "output"));
    for (const char *column = columns; column; column = strchr(column + 1, ',')) {
        const char *name = column + (column != columns);
        if (name[strcspn(name, ":,")] != ':')
            return cli_usage_error(printer->args, "a column is NAME:PATH, not \"%.*s\"",
                                   (int)strcspn(name, ","), name);
    }
    return CLI_YES;
}

void cli_printer_set_kind(cli_printer *printer, const occonfig_kind *kind, bool with_namespace)
{
    printer->kind = kind;
    printer->listing.named_kind = printer->several_kinds ? kind->singular : NULL;
    printer->listing.with_namespace = with_namespace;
    printer->listing.headers_due = !cli_switch(printer->args, "no-headers");
    printer->listing.streams = cli_switch(printer->args, "watch");
}

static cli_exit add_line(cli_printer *printer, const occonfig_object *object)
{
    const char *name = occonfig_object_name(object);

    printer->printed++;
    if (columns_of(printer)) {
        cli_custom_headers(&printer->listing, columns_of(printer));
        return cli_custom_row(&printer->listing, columns_of(printer), object);
    }
    if (prints_table(printer))
        cli_listing_add(&printer->listing, object);
    else
        cli_print(stdout, "%s.%s/%s\n", printer->kind->singular, OCCONFIG_GROUP, name ? name : "");
    return CLI_YES;
}

static cli_exit sort(const cli_printer *printer, cli_found *found)
{
    const char *path = cli_value(printer->args, "sort-by");

    if (found->failed)
        return cli_error("out of memory");
    return path && *path ? cli_found_sort(found, path) : CLI_YES;
}

static cli_exit print_lines(cli_printer *printer, const cli_found *found)
{
    cli_exit status = CLI_YES;

    for (size_t i = 0; i < found->len && status == CLI_YES; i++)
        status = add_line(printer, found->items[i]);
    return cli_worse(status, cli_table_print(&printer->listing.table));
}

cli_exit cli_printer_add(cli_printer *printer, cli_found *found)
{
    if (!prints_table(printer) && !cli_output_is(printer->args, "name")) {
        printer->kept.failed |= found->failed;
        for (size_t i = 0; i < found->len; i++)
            cli_found_add(&printer->kept, found->items[i]);
        return CLI_YES;
    }
    if (sort(printer, found) != CLI_YES) {
        printer->has_listed = false; /* or it would be said that nothing was found */
        return CLI_TROUBLE;
    }
    if (prints_table(printer) && printer->printed && found->len && printer->listing.headers_due)
        putchar('\n');
    return print_lines(printer, found);
}

static cli_exit print_event(const char *type, const occonfig_object *object, occonfig_format format)
{
    const occonfig_object *empty, *typed = NULL, *event = NULL;
    occonfig_error *error;
    bool failed =
        occonfig_parse(&empty, "{}", 2, NULL, &error) ||
        occonfig_object_set_string(&typed, empty, "/type", type, NULL, &error) ||
        occonfig_object_set(&event, typed, "/object", occonfig_object_value(object), NULL, &error);
    cli_exit status =
        failed ? cli_fail(error) : cli_print_value(occonfig_object_value(event), format);

    occonfig_object_unref(event);
    occonfig_object_unref(typed);
    occonfig_object_unref(empty);
    return status;
}

cli_exit cli_printer_add_change(cli_printer *printer, const char *type,
                                const occonfig_object *object)
{
    bool is_yaml = cli_output_is(printer->args, "yaml");

    if (prints_documents(printer))
        return print_event(type, object, is_yaml ? OCCONFIG_FORMAT_YAML : OCCONFIG_FORMAT_JSON);
    return template_of(printer) ? print_template(object, template_of(printer))
                                : add_line(printer, object);
}

static cli_exit print_kept(cli_printer *printer)
{
    const occonfig_object *whole = NULL;
    occonfig_error *error;

    if (sort(printer, &printer->kept) != CLI_YES)
        return CLI_TROUBLE;
    if (columns_of(printer)) {
        cli_custom_headers(&printer->listing, columns_of(printer));
        return print_lines(printer, &printer->kept);
    }
    if (printer->one_name)
        whole = occonfig_object_ref(printer->kept.items[0]);
    else if (occonfig_objects_to_list(
                 &whole, &(occonfig_objects){printer->kept.len, printer->kept.items}, &error))
        return cli_fail(error);

    cli_exit status = template_of(printer)
                          ? print_template(whole, template_of(printer))
                          : cli_print_value(occonfig_object_value(whole),
                                            cli_format(printer->args, OCCONFIG_FORMAT_JSON));
    occonfig_object_unref(whole);
    return status;
}

cli_exit cli_printer_finish(cli_printer *printer)
{
    bool keeps = !prints_table(printer) && !cli_output_is(printer->args, "name");
    cli_exit status = CLI_YES;

    if (keeps && (printer->kept.len || printer->kept.failed || printer->has_listed))
        status = print_kept(printer);
    if (prints_table(printer) && printer->has_listed && !printer->printed &&
        !cli_switch(printer->args, "ignore-not-found"))
        cli_print(stderr, "No resources found%s%s\n", printer->namespace_ ? " in namespace " : "",
                  printer->namespace_ ? printer->namespace_ : "");
    cli_found_free(&printer->kept);
    return status;
}
