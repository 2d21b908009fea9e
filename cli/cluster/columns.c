#include "columns.h"

#include <inttypes.h>
#include <string.h>
#include <time.h>

#include <occonfig/scalar.h>

enum {
    MINUTE = 60,
    HOUR = 60 * MINUTE,
    DAY = 24 * HOUR,
    YEAR = 365 * DAY,
    TEXT_SIZE = 64,
};

/* Values */

static const char *string_of(const occonfig_value *map, const char *key)
{
    return occonfig_value_string(occonfig_value_get(map, key));
}

static bool has(const occonfig_value *map, const char *key, const char *wanted)
{
    const char *text = string_of(map, key);
    return text && strcmp(text, wanted) == 0;
}

/* The first match of the JSONPath that columns use: .key, and [?(@.key=="text")] on a list. */
static const occonfig_value *follow(const occonfig_value *value, const char *path)
{
    char key[TEXT_SIZE], wanted[TEXT_SIZE];
    int used = 0;

    if (!value || !*path)
        return value;
    if (sscanf(path, ".%63[^.[]%n", key, &used) == 1)
        return follow(occonfig_value_get(value, key), path + used);
    if (sscanf(path, "[?(@.%63[^=]==\"%63[^\"]\")]%n", key, wanted, &used) != 2 || !used)
        return NULL;

    const occonfig_value *found = NULL;
    for (size_t i = 0; !found && i < occonfig_value_len(value); i++)
        if (has(occonfig_value_at(value, i), key, wanted))
            found = follow(occonfig_value_at(value, i), path + used);
    return found;
}

/* How long ago, as kubectl says it: the longer, the coarser. */
static const char *age(char text[TEXT_SIZE], const char *timestamp)
{
    static const struct {
        int64_t below, unit, second_unit;
        char name, second_name;
    } steps[] = {
        {2 * MINUTE, 1, 0, 's'},    {10 * MINUTE, MINUTE, 1, 'm', 's'},
        {3 * HOUR, MINUTE, 0, 'm'}, {8 * HOUR, HOUR, MINUTE, 'h', 'm'},
        {2 * DAY, HOUR, 0, 'h'},    {8 * DAY, DAY, HOUR, 'd', 'h'},
        {2 * YEAR, DAY, 0, 'd'},    {8 * YEAR, YEAR, DAY, 'y', 'd'},
        {INT64_MAX, YEAR, 0, 'y'},
    };
    int64_t then, now = time(NULL);
    size_t i = 0;

    if (occonfig_time_parse(&then, timestamp, NULL) != OCCONFIG_OK || then > now + 1)
        return "<invalid>";
    int64_t seconds = then < now ? now - then : 0;
    while (seconds >= steps[i].below)
        i++;

    int len = snprintf(text, TEXT_SIZE, "%" PRId64 "%c", seconds / steps[i].unit, steps[i].name);
    int64_t rest = steps[i].second_unit ? seconds % steps[i].unit / steps[i].second_unit : 0;
    if (rest)
        snprintf(text + len, TEXT_SIZE - (size_t)len, "%" PRId64 "%c", rest, steps[i].second_name);
    return text;
}

/* What OpenShift's API server shows of an operator: its gravest condition, in that one's words. */
static const char *operator_message(const occonfig_value *root)
{
    static const struct {
        const char *type, *status;
    } troubles[] = {{"Available", "False"}, {"Degraded", "True"}, {"Progressing", "True"}};
    const occonfig_value *conditions = occonfig_value_find(root, "/status/conditions");

    for (size_t i = 0; i < sizeof troubles / sizeof *troubles; i++) {
        for (size_t j = 0; j < occonfig_value_len(conditions); j++) {
            const occonfig_value *condition = occonfig_value_at(conditions, j);
            const char *message = string_of(condition, "message");
            if (has(condition, "type", troubles[i].type) &&
                has(condition, "status", troubles[i].status))
                return message && *message ? message : string_of(condition, "reason");
        }
    }
    return NULL;
}

/* Rows */

static void add_cell(cli_listing *listing, const char *text, bool is_last)
{
    size_t column = listing->column++, len = text ? strlen(text) : 0;
    int width = 0;

    if (listing->streams && !is_last && column < CLI_MOST_COLUMNS) {
        if (len < 256 && listing->widths[column] < (int)len)
            listing->widths[column] = (int)len;
        width = listing->widths[column];
    }
    cli_table_cell(&listing->table, "%-*s", width, text ? text : "");
    if (is_last) {
        cli_table_end_row(&listing->table);
        listing->column = 0;
    }
}

static const char *heading(char text[TEXT_SIZE], const char *name)
{
    snprintf(text, TEXT_SIZE, "%s", name);
    for (char *letter = text; *letter; letter++)
        if (*letter >= 'a' && *letter <= 'z')
            *letter = (char)(*letter - 'a' + 'A');
    return text;
}

static const char *cell(char text[TEXT_SIZE], const occonfig_column *column,
                        const occonfig_value *root)
{
    const occonfig_value *value = follow(root, column->json_path);
    const char *found = occonfig_value_string(value);

    /* A file may have `status: True` with no quotes, which a blank would hide. */
    if (occonfig_value_bool(value).present)
        return occonfig_value_bool(value).value ? "true" : "false";
    return found && strcmp(column->type, "date") == 0 ? age(text, found) : found;
}

/* With no object, the headers. */
static void add_row(cli_listing *listing, const occonfig_object *object)
{
    static const occonfig_column age_column = {"Age", "date", ".metadata.creationTimestamp"};
    static const occonfig_column *const just_age[] = {&age_column};
    const occonfig_columns *own = listing->kind->columns;
    occonfig_columns columns = own->len ? *own : (occonfig_columns){1, just_age};
    const occonfig_value *root = occonfig_object_value(object);
    bool with_message = strcmp(listing->kind->kind, "ClusterOperator") == 0;

    if (listing->with_namespace)
        add_cell(listing, object ? occonfig_object_namespace(object) : "NAMESPACE", false);
    add_cell(listing, object ? occonfig_object_name(object) : "NAME", false);
    for (size_t i = 0; i < columns.len; i++) {
        const occonfig_column *column = columns.items[i];
        char text[TEXT_SIZE];
        add_cell(listing, object ? cell(text, column, root) : heading(text, column->name),
                 i + 1 == columns.len && !with_message);
    }
    if (with_message)
        add_cell(listing, object ? operator_message(root) : "MESSAGE", true);
}

void cli_listing_add(cli_listing *listing, const occonfig_object *object)
{
    if (listing->headers_due)
        add_row(listing, NULL);
    listing->headers_due = false;
    add_row(listing, object);
}
