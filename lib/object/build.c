/* Makes a tree of the generated structs that a caller filled, alone or over another tree. */
#include "base/number.h"
#include "object/layout.h"
#include "object/object.h"
#include "object/typed.h"
#include "value/trail.h"

/* Stands for a base or a `raw` that is not there. */
static const occonfig_value nothing = {.type = OCCONFIG_TYPE_NULL};

typedef struct writer {
    occ_builder *tree;
    int level; /* the caller's structs end before the members of any later level */
    occonfig_code code;
    occonfig_error **error;
} writer;

static void refuse(writer *out, const occ_trail *trail, const char *cause)
{
    if (out->code != OCCONFIG_OK)
        return;
    occ_buffer field = {0};
    occ_add_trail(&field, trail);
    occ_place place = {.field = occ_buffer_text(&field)};
    out->code = field.failed ? occ_fail_nomem(out->error)
                             : occ_fail_at(out->error, OCCONFIG_EARGUMENT, &place, "%s", cause);
    occ_buffer_free(&field);
}

static const void *pointer_at(const void *slot)
{
    const void *pointer;
    memcpy(&pointer, slot, sizeof pointer);
    return pointer;
}

static void put_text(writer *out, const char *text, const occ_trail *trail)
{
    if (!text)
        refuse(out, trail, "the text is NULL");
    else if (!occ_utf8_valid(text, strlen(text)))
        refuse(out, trail, "the text is not UTF-8");
    else
        occ_put_string(out->tree, NULL, text);
}

static void put_int_or_string(writer *out, occonfig_int_or_string value, const occ_trail *trail)
{
    int64_t number;
    if (!value.text || !value.is_integer)
        put_text(out, value.text, trail);
    else if (occ_parse_int(&number, value.text, strlen(value.text)))
        occ_put_int(out->tree, NULL, number);
    else
        refuse(out, trail, "is_integer is set, but the text is no integer");
}

static void put_member(writer *out, const occ_member *member)
{
    occ_put_key(out->tree, member);
    occ_put_value(out->tree, NULL, &member->value);
}

static occ_array_view read_array(writer *out, const void *array, const occ_trail *trail)
{
    occ_array_view head;
    memcpy(&head, array, sizeof head);
    if (head.len && !head.items) {
        refuse(out, trail, "it has a length, but its items are NULL");
        head.len = 0;
    }
    return head;
}

static void put_members(writer *out, const occ_layout *layout, const char *view,
                        const occonfig_value *base, const occ_trail *trail);

static void put_struct(writer *out, const occ_field *field, const void *view,
                       const occonfig_value *base, const occ_trail *trail)
{
    occ_open_map(out->tree, NULL);
    if (view)
        put_members(out, &occ_layouts[field->layout], view, base, trail);
    else
        refuse(out, trail, "the item is NULL");
    occ_close(out->tree);
}

static void put_list(writer *out, const occ_field *field, const void *list, const occ_trail *trail)
{
    occ_array_view head = read_array(out, list, trail);
    occ_open_list(out->tree, NULL);
    for (occ_trail at = {trail, NULL, 0}; at.number < head.len; at.number++) {
        const void *item = pointer_at((const void *const *)head.items + at.number);
        if (field->shape == OCC_SHAPE_STRUCT_LIST)
            put_struct(out, field, item, &nothing, &at);
        else
            put_text(out, item, &at);
    }
    occ_close(out->tree);
}

static occonfig_int_or_string_entry entry_at(const occ_field *field, const void *entries, size_t i)
{
    if (field->shape == OCC_SHAPE_INT_OR_STRING_MAP)
        return ((const occonfig_int_or_string_entry *)entries)[i];
    occonfig_string_entry entry = ((const occonfig_string_entry *)entries)[i];
    return (occonfig_int_or_string_entry){entry.key, {entry.value, false}};
}

static void put_map(writer *out, const occ_field *field, const void *map,
                    const occonfig_value *base, const occ_trail *trail)
{
    occ_array_view head = read_array(out, map, trail);
    occ_open_map(out->tree, NULL);
    OCC_EACH_MEMBER (member, base)
        put_member(out, member);
    for (size_t i = 0; i < head.len; i++) {
        occonfig_int_or_string_entry entry = entry_at(field, head.items, i);
        if (!entry.key) {
            refuse(out, trail, "a key is NULL");
            break;
        }
        occ_trail at = {trail, entry.key, strlen(entry.key)};
        put_text(out, entry.key, &at);
        put_int_or_string(out, entry.value, &at);
    }
    occ_close(out->tree);
}

static bool is_set(const writer *out, const occ_field *field, const char *view)
{
    if (!field || field->level > out->level)
        return false;
    const void *slot = view + field->offset;
    if (field->shape == OCC_SHAPE_BOOL)
        return ((const occonfig_bool *)slot)->present;
    if (field->shape == OCC_SHAPE_INT)
        return ((const occonfig_int *)slot)->present;
    return pointer_at(slot) != NULL; /* an int-or-string starts with its text */
}

static void put_field(writer *out, const occ_field *field, const char *view,
                      const occonfig_value *base, const occ_trail *trail)
{
    const void *slot = view + field->offset;
    occ_trail at = {trail, &occ_keys[field->key], field->key_len};
    occ_put_bytes(out->tree, NULL, at.key, field->key_len);
    switch ((occ_shape)field->shape) {
    case OCC_SHAPE_STRING:
        put_text(out, pointer_at(slot), &at);
        break;
    case OCC_SHAPE_BOOL:
        occ_put_bool(out->tree, NULL, ((const occonfig_bool *)slot)->value);
        break;
    case OCC_SHAPE_INT:
        occ_put_int(out->tree, NULL, ((const occonfig_int *)slot)->value);
        break;
    case OCC_SHAPE_INT_OR_STRING:
        put_int_or_string(out, *(const occonfig_int_or_string *)slot, &at);
        break;
    case OCC_SHAPE_VALUE:
        occ_put_value(out->tree, NULL, pointer_at(slot));
        break;
    case OCC_SHAPE_STRUCT:
        put_struct(out, field, pointer_at(slot), base, &at);
        break;
    case OCC_SHAPE_STRING_LIST:
    case OCC_SHAPE_STRUCT_LIST:
        put_list(out, field, pointer_at(slot), &at);
        break;
    case OCC_SHAPE_STRING_MAP:
    case OCC_SHAPE_INT_OR_STRING_MAP:
        put_map(out, field, pointer_at(slot), base, &at);
        break;
    }
}

/* Whether the caller's view never showed the value, so that leaving it unset removes nothing. */
static bool was_hidden(const writer *out, const occ_field *field, const occonfig_value *value)
{
    return !field || field->level > out->level || !occ_shape_shows(field->shape, value);
}

/* Members keep the order of the base, then that of the struct's `raw`; new ones go last. */
static void put_members(writer *out, const occ_layout *layout, const char *view,
                        const occonfig_value *base, const occ_trail *trail)
{
    const occonfig_value *raw = pointer_at(view) ? pointer_at(view) : &nothing;
    occ_field_search search = occ_search_fields(layout);

    OCC_EACH_MEMBER (member, base) {
        const occ_field *field = occ_field_find(&search, &member->key);
        if (is_set(out, field, view))
            put_field(out, field, view, &member->value, trail);
        else
            put_member(out, member);
    }
    OCC_EACH_MEMBER (member, raw) {
        const occ_field *field = occ_field_find(&search, &member->key);
        bool in_base = occ_map_find(base, member->key.string, member->key.len);
        if (is_set(out, field, view)) {
            if (!in_base)
                put_field(out, field, view, &nothing, trail);
        } else if (was_hidden(out, field, &member->value) &&
                   !(in_base && occ_is_nothing(&member->value))) {
            put_member(out, member);
        }
    }
    for (size_t i = 0; i < layout->field_count; i++) {
        const occ_field *field = &occ_fields[layout->first_field + i];
        const char *key = &occ_keys[field->key];
        if (is_set(out, field, view) && !occ_map_find(base, key, field->key_len) &&
            !occ_map_find(raw, key, field->key_len))
            put_field(out, field, view, &nothing, trail);
    }
}

static occonfig_code check_identity(const void *fields, const occonfig_kind *kind,
                                    occonfig_error **error)
{
    occ_root_view root;
    memcpy(&root, fields, sizeof root);
    if ((root.api_version && !occ_streq(root.api_version, kind->api_version)) ||
        (root.kind && !occ_streq(root.kind, kind->kind)))
        return occ_fail(error, OCCONFIG_EKIND,
                        "the struct is for %s of %s, but its kind or api_version says otherwise",
                        kind->kind, kind->api_version);
    return OCCONFIG_OK;
}

static occonfig_code write_object(void *view, const occonfig_value *base, const void *fields,
                                  const occonfig_kind *kind, int level, occonfig_error **error)
{
    if (!fields || !kind)
        return occ_fail(error, OCCONFIG_EARGUMENT, "%s",
                        kind ? "the struct to write is NULL" : "no such kind is built in");
    OCC_TRY(check_identity(fields, kind, error));

    occ_draft draft;
    writer out = {.tree = occ_draft_begin(&draft), .level = level, .error = error};
    occ_open_map(out.tree, NULL);
    occ_put_string(out.tree, "apiVersion", kind->api_version);
    occ_put_string(out.tree, "kind", kind->kind);
    put_members(&out, occ_kind_layout(kind), fields, base, NULL);
    occ_close(out.tree);
    if (out.code != OCCONFIG_OK) {
        occ_draft_discard(&draft);
        return out.code;
    }
    const occonfig_object *object = NULL;
    occonfig_code code = occ_draft_finish(&object, &draft, error);
    return occonfig_typed_adopt(view, code, object, kind->api_version, kind->kind, level, error);
}

occonfig_code occonfig_typed_build(void *view, const void *fields, const char *api_version,
                                   const char *kind, int level, occonfig_error **error)
{
    OCC_TRY(occ_typed_begin(view, level, error));
    return write_object(view, &nothing, fields, occonfig_kind_get(api_version, kind), level, error);
}

occonfig_code occonfig_typed_merge(void *view, const occonfig_object *base, const void *fields,
                                   const char *api_version, const char *kind, int level,
                                   occonfig_error **error)
{
    OCC_TRY(occ_typed_begin(view, level, error));
    OCC_REQUIRE(base, error);
    OCC_TRY(occ_typed_check(base, api_version, kind, error));
    return write_object(view, base->root, fields, occonfig_kind_get(api_version, kind), level,
                        error);
}
