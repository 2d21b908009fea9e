/* Making and reading single nodes of the tree. */
#include "value/value.h"

#include <math.h>

#include "base/scan.h"

bool occ_string_make(occonfig_value *string, occ_arena *arena, const char *text, size_t len)
{
    const char *copy = occ_strndup(arena, text, len);
    if (!copy)
        return false;
    *string = (occonfig_value){.string = copy, .type = OCCONFIG_TYPE_STRING, .len = len};
    string->flag = !len || occ_skip_plain(text, text + len) == text + len;
    return true;
}

occonfig_code occ_container_make(occonfig_value *container, occ_arena *arena,
                                 const occonfig_value *stacked, size_t count)
{
    uint32_t position = container->position;

    if (count > OCC_MAX_LEN)
        return OCCONFIG_ELIMIT;
    if (container->type == OCCONFIG_TYPE_MAP) {
        if (!occ_map_make(container, arena, (const occ_member *)stacked, count / 2))
            return OCCONFIG_ENOMEM;
        container->position = position;
        return OCCONFIG_OK;
    }
    container->items = occ_memdup(arena, stacked, count * sizeof *stacked);
    container->len = count;
    return container->items ? OCCONFIG_OK : OCCONFIG_ENOMEM;
}

occonfig_type occonfig_value_type(const occonfig_value *value)
{
    return value ? (occonfig_type)value->type : OCCONFIG_TYPE_ABSENT;
}

occonfig_bool occonfig_value_bool(const occonfig_value *value)
{
    bool present = occ_is(value, OCCONFIG_TYPE_BOOL);
    return (occonfig_bool){present, present && value->boolean};
}

occonfig_int occonfig_value_int(const occonfig_value *value)
{
    if (occ_is(value, OCCONFIG_TYPE_INT))
        return (occonfig_int){true, value->integer};
    if (occ_is(value, OCCONFIG_TYPE_FLOAT) && fabs(value->real) <= 0x1p53 &&
        (double)(int64_t)value->real == value->real)
        return (occonfig_int){true, (int64_t)value->real};
    return (occonfig_int){false, 0};
}

double occonfig_value_float(const occonfig_value *value)
{
    if (occ_is(value, OCCONFIG_TYPE_INT))
        return (double)value->integer;
    return occ_is(value, OCCONFIG_TYPE_FLOAT) ? value->real : NAN;
}

const char *occonfig_value_string(const occonfig_value *value)
{
    if (!occ_is(value, OCCONFIG_TYPE_STRING))
        return NULL;
    return value->flag || strlen(value->string) == value->len ? value->string : NULL;
}

const char *occonfig_value_bytes(const occonfig_value *value, size_t *len)
{
    bool is_string = occ_is(value, OCCONFIG_TYPE_STRING);
    if (len)
        *len = is_string ? value->len : 0;
    return is_string ? value->string : NULL;
}

size_t occonfig_value_len(const occonfig_value *value)
{
    return occ_is(value, OCCONFIG_TYPE_LIST) || occ_is(value, OCCONFIG_TYPE_MAP) ? value->len : 0;
}

const occonfig_value *occonfig_value_at(const occonfig_value *value, size_t index)
{
    if (index >= occonfig_value_len(value))
        return NULL;
    return value->type == OCCONFIG_TYPE_LIST ? &value->items[index] : &value->members[index].value;
}

const occonfig_value *occonfig_value_key(const occonfig_value *value, size_t index)
{
    return occ_is(value, OCCONFIG_TYPE_MAP) && index < value->len ? &value->members[index].key
                                                                  : NULL;
}

const occonfig_value *occonfig_value_get(const occonfig_value *value, const char *key)
{
    const occ_member *member = key ? occ_map_find(value, key, strlen(key)) : NULL;
    return member ? &member->value : NULL;
}

/* How many of the 30 bits the column has, for each split that occ_position() makes. */
static unsigned column_bits(uint32_t position)
{
    static const unsigned char bits[] = {8, 14, 26, 0};
    return bits[position >> 30];
}

size_t occonfig_value_line(const occonfig_value *value)
{
    return value ? (value->position & 0x3FFFFFFF) >> column_bits(value->position) : 0;
}

size_t occonfig_value_column(const occonfig_value *value)
{
    return value ? value->position & ((1U << column_bits(value->position)) - 1) : 0;
}

occ_place occ_place_of(const char *file, const occonfig_value *value, const char *field)
{
    return (occ_place){file, occonfig_value_line(value), occonfig_value_column(value), field, 0};
}

const char *occ_type_phrase(occonfig_type type)
{
    static const char phrases[][12] = {
        [OCCONFIG_TYPE_ABSENT] = "nothing", [OCCONFIG_TYPE_NULL] = "null",
        [OCCONFIG_TYPE_BOOL] = "a boolean", [OCCONFIG_TYPE_INT] = "an integer",
        [OCCONFIG_TYPE_FLOAT] = "a number", [OCCONFIG_TYPE_STRING] = "a string",
        [OCCONFIG_TYPE_LIST] = "a list",    [OCCONFIG_TYPE_MAP] = "an object",
    };
    return phrases[type];
}
