#include "cel/value.h"

#include "base/text.h"
#include "cel/library.h"
#include "formats/base64.h"
#include "formats/checks.h"

enum {
    MAX_MEMORY = 4 * OCC_MAX_BYTES,
    MAX_QUOTED = 80,
};

cel_value occ_cel_no_memory(cel_run *run)
{
    run->out_of_memory = true;
    run->ticks = -1;
    return cel_stopped();
}

void *occ_cel_alloc(cel_run *run, size_t count, size_t size)
{
    if (count > MAX_MEMORY / size || run->arena->total + count * size > MAX_MEMORY) {
        run->ticks = -1;
        return NULL;
    }
    void *memory = occ_alloc(run->arena, count * size);
    if (!memory)
        occ_cel_no_memory(run);
    return memory;
}

cel_value occ_cel_box(cel_run *run, cel_kind kind, const void *data, size_t size)
{
    void *copy = occ_cel_alloc(run, size, 1);
    if (!copy)
        return cel_stopped();
    return (cel_value){(char)kind, .len = (uint32_t)size, .data = memcpy(copy, data, size)};
}

cel_value occ_cel_some(cel_run *run, cel_value value)
{
    return cel_failed(value) ? value : occ_cel_box(run, CEL_OPTIONAL, &value, sizeof value);
}

cel_value occ_cel_take_text(cel_run *run, cel_kind kind)
{
    size_t len = run->text.len;
    run->text.len = 0;
    if (run->text.failed)
        return occ_cel_no_memory(run);
    return len ? occ_cel_box(run, kind, run->text.data, len) : cel_text(kind, "", 0);
}

cel_value occ_cel_error_about(cel_run *run, const char *prefix, cel_value subject)
{
    bool long_text = subject.kind == CEL_STRING && subject.len > MAX_QUOTED;
    if (long_text)
        for (subject.len = MAX_QUOTED; subject.len && (subject.text[subject.len] & 0xC0) == 0x80;)
            subject.len--;
    run->text.len = 0;
    occ_buffer_puts(&run->text, prefix);
    occ_cel_add_scalar(&run->text, subject);
    occ_buffer_puts(&run->text, long_text ? "..." : "");
    return occ_cel_take_text(run, CEL_ERROR);
}

bool occ_cel_gather(cel_run *run, cel_gathered *gathered, cel_value item)
{
    if (gathered->len == gathered->capacity) {
        size_t capacity = gathered->capacity ? gathered->capacity * 2 : 8;
        cel_value *items = occ_cel_alloc(run, capacity, sizeof *items);
        if (!items)
            return false;
        if (gathered->len)
            memcpy(items, gathered->items, gathered->len * sizeof *items);
        gathered->items = items;
        gathered->capacity = capacity;
    }
    gathered->items[gathered->len++] = item;
    return true;
}

/* The server checks this format with the standard alphabet but decodes it with the one for URLs,
 * so a rule cannot read base64 that has a '+' or a '/'. */
static cel_value wrap_bytes(cel_run *run, const char *text, size_t len)
{
    char *standard = occ_cel_alloc(run, len, 1);
    if (!standard || !cel_toil(run, len / 4))
        return cel_stopped();
    for (size_t i = 0; i < len; i++) {
        if (text[i] == '+' || text[i] == '/')
            return cel_error("the server's rules cannot decode base64 that has '+' or '/'");
        standard[i] = (char)(text[i] == '-' ? '+' : text[i] == '_' ? '/' : text[i]);
    }
    occ_buffer bytes = {0}; /* not the run's, which format() may be using */
    bool decoded = occ_base64_decode(&bytes, standard, len);
    cel_value value = bytes.failed ? occ_cel_no_memory(run)
                      : decoded    ? occ_cel_box(run, CEL_BYTES, occ_buffer_text(&bytes), bytes.len)
                                   : cel_error("malformed base64");
    occ_buffer_free(&bytes);
    return value;
}

static cel_value wrong_type(void)
{
    return cel_error("a value is not of the type that its schema declares");
}

static cel_value wrap_string(cel_run *run, const char *text, size_t len, occ_cel_shape shape)
{
    occ_time time;
    int64_t nanos;
    switch (shape) {
    case OCC_CEL_ANY:
    case OCC_CEL_STRING:
    case OCC_CEL_INT_OR_STRING:
        return cel_string(text, len);
    case OCC_CEL_BYTES:
        return wrap_bytes(run, text, len);
    case OCC_CEL_DURATION:
        cel_toil(run, len);
        return occ_read_duration(&nanos, text, len) ? cel_duration(nanos)
                                                    : cel_error("malformed duration");
    case OCC_CEL_DATE:
    case OCC_CEL_DATE_TIME:
        cel_toil(run, len);
        if (!(shape == OCC_CEL_DATE ? occ_read_date : occ_read_date_time)(&time, text, len))
            return cel_error("malformed date or time");
        return cel_timestamp(time.seconds, time.nanoseconds);
    default:
        return wrong_type();
    }
}

/* Though the schema takes 1.0 for an integer, a rule does not. */
static cel_value wrap_number(const occonfig_value *node, occ_cel_shape shape)
{
    bool whole = node->type == OCCONFIG_TYPE_INT;
    if (shape == OCC_CEL_NUMBER || (shape == OCC_CEL_ANY && !whole))
        return cel_double(occonfig_value_float(node));
    bool wanted =
        shape == OCC_CEL_ANY || shape == OCC_CEL_INTEGER || shape == OCC_CEL_INT_OR_STRING;
    return wanted && whole ? cel_int(node->integer) : wrong_type();
}

cel_value occ_cel_wrap(cel_run *run, const occonfig_value *node, const occ_cel_type *type)
{
    occ_cel_shape shape = type ? type->shape : OCC_CEL_ANY;
    cel_value value = {.in_tree = true, .len = node->len, .tree = node};
    value.type = shape == OCC_CEL_ANY ? NULL : type;
    if (OCC_UNLIKELY(run->gaps.is_placeholder))
        run->met_gap |= run->gaps.is_placeholder(node);
    bool fits;
    switch (node->type) {
    case OCCONFIG_TYPE_STRING:
        return wrap_string(run, node->string, node->len, shape);
    case OCCONFIG_TYPE_INT:
    case OCCONFIG_TYPE_FLOAT:
        return wrap_number(node, shape);
    case OCCONFIG_TYPE_BOOL:
        value = cel_bool(node->boolean);
        fits = shape == OCC_CEL_BOOLEAN;
        break;
    case OCCONFIG_TYPE_LIST:
        value.kind = CEL_LIST;
        fits = shape == OCC_CEL_LIST || shape == OCC_CEL_SET || shape == OCC_CEL_KEYED;
        break;
    case OCCONFIG_TYPE_MAP:
        value.kind = CEL_MAP;
        fits = shape == OCC_CEL_MAP || cel_is_object(type);
        break;
    default:
        return (cel_value){CEL_NULL};
    }
    return fits || shape == OCC_CEL_ANY ? value : wrong_type();
}

static const occ_cel_type string_type = {OCC_CEL_STRING};

static const occ_cel_type *metadata_property(const occ_cel_type *object, const char *name,
                                             size_t len)
{
    (void)object;
    occ_span span = {name, len};
    return occ_span_is(span, "name") || occ_span_is(span, "generateName") ? &string_type : NULL;
}

const occ_cel_type *occ_cel_property(const occ_cel_type *object, const char *name, size_t len)
{
    static const occ_cel_type metadata_type = {OCC_CEL_OBJECT, .merges = true,
                                               .property = metadata_property};
    if (object->shape == OCC_CEL_RESOURCE) {
        occ_span span = {name, len};
        if (occ_span_is(span, "metadata"))
            return &metadata_type;
        if (occ_span_is(span, "apiVersion") || occ_span_is(span, "kind"))
            return &string_type;
    }
    return object->property ? object->property(object, name, len) : NULL;
}

cel_value occ_cel_key(cel_value map, size_t index)
{
    if (!map.in_tree)
        return map.items[2 * index];
    const occonfig_value *key = &map.tree->members[index].key;
    return cel_string(key->string, key->len);
}

static const occ_cel_type *member_type(const occ_cel_type *map, const occ_member *member)
{
    if (cel_is_object(map))
        return occ_cel_property(map, member->key.string, member->key.len);
    return map ? map->element : NULL;
}

cel_value occ_cel_entry(cel_run *run, cel_value map, size_t index)
{
    if (!map.in_tree)
        return map.items[2 * index + 1];
    const occ_member *member = &map.tree->members[index];
    return occ_cel_wrap(run, &member->value, member_type(map.type, member));
}

bool occ_cel_lookup(cel_value *found, cel_run *run, cel_value map, cel_value key)
{
    if (!map.in_tree) {
        for (size_t i = 0; i < map.len && run->ticks >= 0; i++) {
            if (cel_is_true(occ_cel_equal(run, map.items[2 * i], key))) {
                *found = map.items[2 * i + 1];
                return true;
            }
        }
        return false;
    }
    if (key.kind != CEL_STRING || !cel_toil(run, key.len / 16))
        return false;
    const occ_member *member = occ_map_find(map.tree, key.text, key.len);
    if (!member || (cel_is_object(map.type) && member->value.type == OCCONFIG_TYPE_NULL))
        return false;
    *found = occ_cel_wrap(run, &member->value, member_type(map.type, member));
    return true;
}
