#include "value/builder.h"

#include <math.h>

#include "base/text.h"

static occonfig_value *stacked(const occ_builder *builder)
{
    return (occonfig_value *)builder->stack.data;
}

static size_t height(const occ_builder *builder)
{
    return builder->stack.len / sizeof(occonfig_value);
}

static void fail(occ_builder *builder, occonfig_code code, const char *fault)
{
    if (builder->code == OCCONFIG_OK) {
        builder->code = code;
        builder->fault = fault;
    }
}

static void push(occ_builder *builder, occonfig_value value)
{
    if (builder->code != OCCONFIG_OK)
        return;
    occ_buffer_add(&builder->stack, &value, sizeof value);
    if (builder->stack.failed)
        fail(builder, OCCONFIG_ENOMEM, NULL);
}

static void push_string(occ_builder *builder, const char *text, size_t len)
{
    occonfig_value string;

    if (builder->code != OCCONFIG_OK)
        return;
    if (len > OCC_MAX_LEN)
        fail(builder, OCCONFIG_ELIMIT, OCC_TOO_LONG);
    else if (!occ_string_make(&string, builder->arena, text, len))
        fail(builder, OCCONFIG_ENOMEM, NULL);
    else if (!string.flag && !occ_utf8_valid(text, len))
        fail(builder, OCCONFIG_EARGUMENT, "a string is not valid UTF-8");
    else
        push(builder, string);
}

static void push_key(occ_builder *builder, const char *key)
{
    if (key)
        push_string(builder, key, strlen(key));
}

static void put(occ_builder *builder, const char *key, occonfig_value value)
{
    push_key(builder, key);
    push(builder, value);
}

static void open_container(occ_builder *builder, const char *key, occonfig_type type)
{
    if (++builder->depth > OCC_MAX_DEPTH)
        fail(builder, OCCONFIG_ELIMIT, OCC_TOO_DEEP);
    /* Until it is closed, a container holds the way back to its parent. */
    put(builder, key, (occonfig_value){.integer = (int64_t)builder->open, .type = type});
    builder->open = height(builder);
}

void occ_open_map(occ_builder *builder, const char *key)
{
    open_container(builder, key, OCCONFIG_TYPE_MAP);
}

void occ_open_list(occ_builder *builder, const char *key)
{
    open_container(builder, key, OCCONFIG_TYPE_LIST);
}

static bool are_members(const occonfig_value *values, size_t count)
{
    for (size_t i = 0; i < count; i += 2) {
        if (values[i].type != OCCONFIG_TYPE_STRING)
            return false;
    }
    return count % 2 == 0;
}

void occ_close(occ_builder *builder)
{
    if (!builder->open)
        fail(builder, OCCONFIG_EARGUMENT, "nothing is open to close");
    if (builder->code != OCCONFIG_OK)
        return;

    occonfig_value *container = &stacked(builder)[builder->open - 1];
    size_t count = height(builder) - builder->open;
    if (container->type == OCCONFIG_TYPE_MAP && !are_members(container + 1, count)) {
        fail(builder, OCCONFIG_EARGUMENT, "a member lacks its key or its value");
        return;
    }
    builder->stack.len = builder->open * sizeof *container;
    builder->open = (size_t)container->integer;
    builder->depth--;
    fail(builder, occ_container_make(container, builder->arena, container + 1, count),
         OCC_TOO_LONG);
}

void occ_put_null(occ_builder *builder, const char *key)
{
    put(builder, key, (occonfig_value){.type = OCCONFIG_TYPE_NULL});
}

void occ_put_bool(occ_builder *builder, const char *key, bool value)
{
    put(builder, key, (occonfig_value){.boolean = value, .type = OCCONFIG_TYPE_BOOL});
}

void occ_put_int(occ_builder *builder, const char *key, int64_t value)
{
    put(builder, key, (occonfig_value){.integer = value, .type = OCCONFIG_TYPE_INT});
}

void occ_put_float(occ_builder *builder, const char *key, double value)
{
    if (!isfinite(value))
        fail(builder, OCCONFIG_EARGUMENT, "JSON cannot hold NaN or infinity");
    put(builder, key, (occonfig_value){.real = value, .type = OCCONFIG_TYPE_FLOAT});
}

void occ_put_bytes(occ_builder *builder, const char *key, const char *text, size_t len)
{
    if (text) {
        push_key(builder, key);
        push_string(builder, text, len);
    }
}

void occ_put_string(occ_builder *builder, const char *key, const char *text)
{
    occ_put_bytes(builder, key, text, text ? strlen(text) : 0);
}

void occ_put_format(occ_builder *builder, const char *key, const char *format, ...)
{
    occ_buffer text = {0};
    va_list arguments;

    va_start(arguments, format);
    occ_buffer_vprintf(&text, format, arguments);
    va_end(arguments);
    if (text.failed)
        fail(builder, OCCONFIG_ENOMEM, NULL);
    occ_put_bytes(builder, key, text.data, text.len);
    occ_buffer_free(&text);
}

void occ_put_strings(occ_builder *builder, const char *key, const occonfig_strings *list)
{
    if (!list)
        return;
    occ_open_list(builder, key);
    for (size_t i = 0; i < list->len; i++)
        occ_put_string(builder, NULL, list->items[i]);
    occ_close(builder);
}

void occ_put_value(occ_builder *builder, const char *key, const occonfig_value *value)
{
    if (!value || builder->code != OCCONFIG_OK)
        return;

    if (value->type == OCCONFIG_TYPE_LIST || value->type == OCCONFIG_TYPE_MAP) {
        open_container(builder, key, value->type);
        OCC_EACH_ITEM (item, value)
            occ_put_value(builder, NULL, item);
        OCC_EACH_MEMBER (member, value) {
            occ_put_key(builder, member);
            occ_put_value(builder, NULL, &member->value);
        }
        occ_close(builder);
        occ_set_position(builder, value->position);
        return;
    }

    occonfig_value copy = *value;
    if (copy.type == OCCONFIG_TYPE_STRING &&
        !(copy.string = occ_strndup(builder->arena, copy.string, copy.len)))
        fail(builder, OCCONFIG_ENOMEM, NULL);
    put(builder, key, copy);
}

void occ_put_borrowed(occ_builder *builder, const char *key, const occonfig_value *value)
{
    if (value)
        put(builder, key, *value);
}

void occ_set_position(occ_builder *builder, uint32_t position)
{
    if (builder->code == OCCONFIG_OK && height(builder))
        stacked(builder)[height(builder) - 1].position = position;
}

void occ_builder_free(occ_builder *builder)
{
    occ_buffer_free(&builder->stack);
    *builder = (occ_builder){.arena = builder->arena};
}

occonfig_code occ_builder_finish(const occonfig_value **root, occ_builder *builder,
                                 occonfig_error **error)
{
    *root = NULL;
    if (builder->open || height(builder) != 1)
        fail(builder, OCCONFIG_EARGUMENT, "a tree needs exactly one finished root");
    if (builder->code == OCCONFIG_OK &&
        !(*root = occ_memdup(builder->arena, stacked(builder), sizeof **root)))
        fail(builder, OCCONFIG_ENOMEM, NULL);

    occonfig_code code = builder->code;
    const char *fault = builder->fault;
    occ_builder_free(builder);
    if (code == OCCONFIG_ENOMEM)
        return occ_fail_nomem(error);
    return code == OCCONFIG_OK ? code : occ_fail(error, code, "%s", fault);
}

occonfig_code occ_value_copy(const occonfig_value **copy, occ_arena *arena,
                             const occonfig_value *value, occonfig_error **error)
{
    occ_builder builder = {.arena = arena};
    occ_put_value(&builder, NULL, value);
    return occ_builder_finish(copy, &builder, error);
}
