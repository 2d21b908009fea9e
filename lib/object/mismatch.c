/* The fields of an object that hold a wrong type. */
#include "object/layout.h"
#include "object/object.h"
#include "value/pointer.h"

size_t occonfig_object_mismatch_count(const occonfig_object *object)
{
    return object ? object->mismatch_count : 0;
}

const occonfig_mismatch *occonfig_object_mismatch(const occonfig_object *object, size_t index)
{
    return index < occonfig_object_mismatch_count(object) ? &object->mismatches[index] : NULL;
}

size_t occonfig_object_unlisted_mismatches(const occonfig_object *object)
{
    return object ? object->unlisted_mismatches : 0;
}

/* A caller's "spec.list[0].name" or "/spec/list/0/name", and its part that has been read, in the
 * first of those forms. */
typedef struct path {
    const char *rest;
    bool is_pointer;
    occ_buffer field;
} path;

static occ_step take_step(path *from)
{
    const char *start = from->rest + (from->is_pointer || strchr(".[", *from->rest));
    occ_step step = {start, strcspn(start, from->is_pointer ? "/" : ".[]")};

    from->rest = start + step.len + (start[step.len] == ']');
    return step;
}

static size_t take_index(path *from)
{
    size_t index = occ_step_index(take_step(from));

    occ_buffer_printf(&from->field, "[%zu]", index);
    return index;
}

static occonfig_value take_key(path *from)
{
    occ_step step = take_step(from);

    occ_buffer_puts(&from->field, from->field.len ? "." : "");
    occ_step_add_key(&from->field, step);
    return (occonfig_value){.type = OCCONFIG_TYPE_STRING, .string = step.text, .len = step.len};
}

/* These read the rest of a path. False if no field has it. */

static bool follow_struct(path *from, const occ_layout *layout)
{
    for (occ_shape shape = OCC_SHAPE_STRUCT; *from->rest && shape != OCC_SHAPE_VALUE;) {
        if (shape == OCC_SHAPE_STRUCT) {
            occonfig_value key = take_key(from);
            const occ_field *field = occ_layout_field(layout, &key);
            if (!field)
                return false;
            shape = field->shape;
            layout = &occ_layouts[field->layout];
        } else if (shape == OCC_SHAPE_STRUCT_LIST || shape == OCC_SHAPE_STRING_LIST) {
            if (take_index(from) == SIZE_MAX)
                return false;
            shape = occ_element_shape(shape);
        } else if (shape == OCC_SHAPE_STRING_MAP || shape == OCC_SHAPE_INT_OR_STRING_MAP) {
            while (*from->rest) /* a key may have dots in it */
                take_key(from);
        } else {
            return false;
        }
    }
    return true;
}

static bool follow_object(path *from, const occonfig_object *object)
{
    const occonfig_kind *kind = occonfig_kind_get(object->api_version, object->kind);

    if (!*from->rest || !object->items)
        return !*from->rest || (kind && follow_struct(from, occ_kind_layout(kind)));
    occonfig_value key = take_key(from);
    if (occ_string_is(&key, "metadata", strlen("metadata")))
        return follow_struct(from, &occ_layouts[occ_list_meta_layout]);
    if (!occ_string_is(&key, "items", strlen("items")) || !*from->rest)
        return !*from->rest && occ_map_find(object->root, key.string, key.len);
    size_t index = take_index(from);
    return index < object->item_count && follow_object(from, &object->items[index]);
}

/* Whether `inner` is the field `outer` or lies below it. */
static bool is_within(const char *inner, const char *outer)
{
    size_t len = strlen(outer);
    return !len || (strncmp(inner, outer, len) == 0 && strchr(".[", inner[len]));
}

static occonfig_code check_field(const occonfig_object *object, const char *field,
                                 occonfig_error **error)
{
    for (size_t i = 0; i < object->mismatch_count; i++) {
        const occonfig_mismatch *mismatch = &object->mismatches[i];
        if (is_within(mismatch->field, field) || is_within(field, mismatch->field)) {
            occ_place place = occ_place_of(object->file, mismatch->value, mismatch->field);
            return occ_fail_at(error, OCCONFIG_ETYPE, &place, "%s", mismatch->message);
        }
    }
    /* One of those that were only counted may be in the field. */
    return object->unlisted_mismatches && *field ? check_field(object, "", error) : OCCONFIG_OK;
}

occonfig_code occonfig_object_check_types(const occonfig_object *object, const char *field,
                                          occonfig_error **error)
{
    OCC_REQUIRE(object, error);
    if (!object->mismatch_count || !field)
        return check_field(object, "", error);

    path given = {.rest = field, .is_pointer = *field == '/'};
    bool exists =
        (!strchr(field, '~') || occ_pointer_is_valid(field)) && follow_object(&given, object);
    const char *spelled = occ_buffer_text(&given.field);
    occonfig_code code = given.field.failed ? occ_fail_nomem(error)
                                            : check_field(object, exists ? spelled : "", error);
    occ_buffer_free(&given.field);
    return code;
}
