#include "value/graft.h"

#include <stdlib.h>

const occonfig_value occ_null = {.type = OCCONFIG_TYPE_NULL};
const occonfig_value occ_empty_map = {.type = OCCONFIG_TYPE_MAP};
static const occonfig_value empty_list = {.type = OCCONFIG_TYPE_LIST};
static const occonfig_value empty_string = {.string = "", .type = OCCONFIG_TYPE_STRING};

occonfig_code occ_graft_finish(occ_graft *graft, occonfig_error **error)
{
    bool failed = graft->failed || graft->stack.failed || graft->text.failed;

    occ_buffer_free(&graft->stack);
    occ_buffer_free(&graft->text);
    return failed ? occ_fail_nomem(error) : OCCONFIG_OK;
}

void *occ_graft_alloc(occ_graft *graft, size_t count, size_t size)
{
    void *block = occ_calloc(graft->arena, count, size);
    graft->failed |= !block;
    return block;
}

static const occonfig_value *keep(occ_graft *graft, occonfig_value value,
                                  const occonfig_value *fallback)
{
    const occonfig_value *kept = occ_memdup(graft->arena, &value, sizeof value);
    graft->failed |= !kept;
    return kept ? kept : fallback;
}

const char *occ_graft_format(occ_graft *graft, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    const char *text = occ_vsprintf(graft->arena, format, arguments);
    va_end(arguments);
    graft->failed |= !text;
    return text ? text : "";
}

const occonfig_value *occ_graft_text(occ_graft *graft)
{
    const char *text = occ_buffer_text(&graft->text);
    size_t len = graft->text.len;
    occonfig_value string;

    graft->text.len = 0;
    if (!graft->text.failed && len <= OCC_MAX_LEN &&
        occ_string_make(&string, graft->arena, text, len))
        return keep(graft, string, &empty_string);
    graft->failed = true;
    return &empty_string;
}

static occonfig_value borrowed(const char *text)
{
    return (occonfig_value){.string = text, .type = OCCONFIG_TYPE_STRING, .len = strlen(text)};
}

const occonfig_value *occ_graft_string(occ_graft *graft, const char *text)
{
    return text ? keep(graft, borrowed(text), &empty_string) : NULL;
}

const occonfig_value *occ_graft_int(occ_graft *graft, int64_t number)
{
    return keep(graft, (occonfig_value){.integer = number, .type = OCCONFIG_TYPE_INT}, &occ_null);
}

const occonfig_value *occ_graft_bool(occ_graft *graft, bool truth)
{
    return keep(graft, (occonfig_value){.boolean = truth, .type = OCCONFIG_TYPE_BOOL}, &occ_null);
}

static void push(occ_graft *graft, const void *data, size_t size)
{
    occ_buffer_add(&graft->stack, data, size);
    graft->failed |= graft->stack.failed;
}

void occ_push_item(occ_graft *graft, const occonfig_value *item)
{
    if (item)
        push(graft, item, sizeof *item);
}

void occ_push_member(occ_graft *graft, const occonfig_value *key, const occonfig_value *value)
{
    if (value)
        push(graft, &(occ_member){*key, *value}, sizeof(occ_member));
}

void occ_push_named(occ_graft *graft, const char *key, const occonfig_value *value)
{
    if (value)
        push(graft, &(occ_member){borrowed(key), *value}, sizeof(occ_member));
}

static int compare_members(const void *a, const void *b)
{
    return strcmp(((const occ_member *)a)->key.string, ((const occ_member *)b)->key.string);
}

void occ_graft_sort(occ_graft *graft, size_t mark)
{
    size_t count = (graft->stack.len - mark) / sizeof(occ_member);

    if (count > 1)
        qsort(graft->stack.data + mark, count, sizeof(occ_member), compare_members);
}

static const occonfig_value *pop(occ_graft *graft, size_t mark, const occonfig_value *empty,
                                 const occonfig_value *like)
{
    size_t count = (graft->stack.len - mark) / sizeof(occonfig_value);
    occonfig_value made = *empty;

    graft->stack.len = mark;
    made.position = like ? like->position : 0;
    if (!count || occ_container_make(&made, graft->arena, (void *)(graft->stack.data + mark),
                                     count) == OCCONFIG_OK)
        return keep(graft, made, empty);
    graft->failed = true;
    return empty;
}

const occonfig_value *occ_pop_list(occ_graft *graft, size_t mark, const occonfig_value *like)
{
    return pop(graft, mark, &empty_list, like);
}

const occonfig_value *occ_pop_map(occ_graft *graft, size_t mark, const occonfig_value *like)
{
    return pop(graft, mark, &occ_empty_map, like);
}

const occonfig_value *occ_graft_set(occ_graft *graft, const occonfig_value *map, const char *key,
                                    const occonfig_value *value)
{
    const occ_member *present = occ_map_find(map, key, strlen(key));
    size_t mark = occ_graft_mark(graft);

    if (value == (present ? &present->value : NULL))
        return map;
    OCC_EACH_MEMBER (member, map)
        occ_push_member(graft, &member->key, member == present ? value : &member->value);
    if (!present)
        occ_push_named(graft, key, value);
    return occ_pop_map(graft, mark, map);
}

const occonfig_value *occ_graft_set_in(occ_graft *graft, const occonfig_value *root,
                                       const char *parent, const char *key,
                                       const occonfig_value *value)
{
    return occ_graft_set(graft, root, parent,
                         occ_graft_set(graft, occonfig_value_get(root, parent), key, value));
}
