#include "table/table.h"

#include <time.h>

#include <occonfig/kind.h>
#include <occonfig/table.h>

#include "codec/codec.h"
#include "jsonpath/jsonpath.h"
#include "table/columns.h"

static const occ_column name_column = {"Name", "string", ".metadata.name"};
static const occ_column age_column = {"Age", "date", ".metadata.creationTimestamp"};

/* OpenShift's API server adds this one to the CRD's. */
static const occ_column message_column = {"Message", "string", ".status.conditions",
                                          occ_cell_operator_message};

static void add_column(occ_buffer *columns, occ_column column)
{
    if (column.name && column.type && column.path)
        occ_buffer_add(columns, &column, sizeof column);
}

static void add_custom_columns(occ_buffer *columns, const occ_table *table)
{
    const occonfig_kind *kind = occonfig_kind_get(table->api_version, table->kind);

    add_column(columns, name_column);
    OCC_EACH_ITEM (own, table->crd_columns) {
        add_column(columns, (occ_column){occ_string_at(own, "/name"), occ_string_at(own, "/type"),
                                         occ_string_at(own, "/jsonPath"),
                                         .priority = occ_number_at(own, "/priority")});
    }
    for (size_t i = 0; kind && !table->crd_columns && i < kind->columns->len; i++) {
        const occonfig_column *own = kind->columns->items[i];
        add_column(columns, (occ_column){own->name, own->type, own->json_path});
    }
    if (columns->len == sizeof(occ_column))
        add_column(columns, age_column);
    if (kind && occ_streq(kind->kind, "ClusterOperator"))
        add_column(columns, message_column);
}

static void put_definition(occ_builder *builder, const occ_column *column)
{
    occ_open_map(builder, NULL);
    occ_put_string(builder, "name", column->name);
    occ_put_string(builder, "type", column->type);
    occ_put_string(builder, "format", occ_streq(column->path, name_column.path) ? "name" : "");
    occ_put_string(builder, "description", "");
    occ_put_int(builder, "priority", column->priority);
    occ_close(builder);
}

static bool fits_as_it_is(const occ_column *column, const occonfig_value *value)
{
    if (occ_streq(column->type, "boolean"))
        return occ_is(value, OCCONFIG_TYPE_BOOL);
    if (occ_streq(column->type, "integer") || occ_streq(column->type, "number"))
        return occ_is(value, OCCONFIG_TYPE_INT) || occ_is(value, OCCONFIG_TYPE_FLOAT);
    return occ_streq(column->type, "string") && occ_is(value, OCCONFIG_TYPE_STRING) &&
           (value->len || !column->otherwise);
}

/* `text` is scratch space. */
static void put_cell(occ_builder *builder, occ_buffer *text, const occ_column *column,
                     const occonfig_value *root, int64_t now)
{
    const occonfig_value *value;

    if (!occ_jsonpath_first(&value, root, column->path))
        builder->code = OCCONFIG_ENOMEM;
    text->len = 0;
    if (column->describe) {
        column->describe(text, value, now);
    } else if (fits_as_it_is(column, value)) {
        occ_put_value(builder, NULL, value);
        return;
    } else if (occ_is(value, OCCONFIG_TYPE_STRING)) {
        if (occ_streq(column->type, "date"))
            occ_cell_age(text, value, now);
    } else if (!occ_is_nothing(value) && occ_streq(column->type, "string")) {
        occ_encode(text, value, OCCONFIG_FORMAT_JSON);
    }

    if (text->len)
        occ_put_bytes(builder, NULL, text->data, text->len);
    else if (column->otherwise)
        occ_put_string(builder, NULL, column->otherwise);
    else
        occ_put_null(builder, NULL);
}

void occ_put_partial(occ_builder *builder, const char *key, const occonfig_object *object)
{
    occ_open_map(builder, key);
    occ_put_string(builder, "apiVersion", "meta.k8s.io/v1");
    occ_put_string(builder, "kind", "PartialObjectMetadata");
    occ_put_borrowed(builder, "metadata", occonfig_value_get(object->root, "metadata"));
    occ_close(builder);
}

static void put_row(occ_builder *builder, const occ_table *table, const occ_column *columns,
                    const occonfig_object *object)
{
    occ_buffer text = {0};

    occ_open_map(builder, NULL);
    occ_open_list(builder, "cells");
    for (const occ_column *column = columns; column->name; column++)
        put_cell(builder, &text, column, object->root, table->now);
    occ_close(builder);
    if (table->include == OCC_ROW_WITH_OBJECT)
        occ_put_borrowed(builder, "object", object->root);
    else if (table->include == OCC_ROW_WITH_METADATA)
        occ_put_partial(builder, "object", object);
    occ_close(builder);
    if (text.failed)
        builder->code = OCCONFIG_ENOMEM;
    occ_buffer_free(&text);
}

void occ_put_table(occ_builder *builder, const occ_table *table, const occonfig_object *objects,
                   size_t count)
{
    const occ_column *columns = occ_native_columns(table->api_version, table->kind);
    occ_buffer custom = {0};

    if (!columns) {
        add_custom_columns(&custom, table);
        occ_buffer_add(&custom, &(occ_column){0}, sizeof(occ_column));
        columns = (const void *)custom.data;
    }
    if (custom.failed) {
        builder->code = OCCONFIG_ENOMEM;
    } else {
        occ_open_list(builder, "columnDefinitions");
        for (const occ_column *column = columns; column->name; column++)
            put_definition(builder, column);
        occ_close(builder);
        occ_open_list(builder, "rows");
        for (size_t i = 0; i < count; i++)
            put_row(builder, table, columns, &objects[i]);
        occ_close(builder);
    }
    occ_buffer_free(&custom);
}

occonfig_code occonfig_table_of(const occonfig_object **table, const occonfig_object *object,
                                const occonfig_table_options *given, occonfig_error **error)
{
    occonfig_table_options options;

    OCC_RESULT(table, error);
    OCC_REQUIRE(object, error);
    OCC_TRY(occ_options_read(&options, sizeof options, given, error));

    const occonfig_object *rows = object->items ? object->items : object;
    size_t count = object->items ? object->item_count : 1;
    const occonfig_object *first = count ? rows : object;
    occ_draft draft;
    occ_builder *builder = occ_draft_begin(&draft);

    occ_open_map(builder, NULL);
    occ_put_string(builder, "apiVersion", "meta.k8s.io/v1");
    occ_put_string(builder, "kind", "Table");
    occ_put_table(builder,
                  &(occ_table){first->api_version, first->kind,
                               .now = options.now ? options.now : time(NULL)},
                  rows, count);
    occ_close(builder);
    return occ_draft_finish(table, &draft, error);
}
