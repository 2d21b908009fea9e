/* What the code that fills generated structs and the code that reads them both need. */
#ifndef OCC_OBJECT_LAYOUT_H
#define OCC_OBJECT_LAYOUT_H

#include <occonfig/object.h>

#include "base/buffer.h"
#include "object/kinds.h"
#include "value/value.h"

/* The layout of each generated struct. Indexes stand for pointers, which would need relocating. */

typedef enum occ_shape {
    OCC_SHAPE_STRING,
    OCC_SHAPE_BOOL,
    OCC_SHAPE_INT,
    OCC_SHAPE_INT_OR_STRING,
    OCC_SHAPE_VALUE,
    OCC_SHAPE_STRUCT,
    OCC_SHAPE_STRING_LIST,
    OCC_SHAPE_STRUCT_LIST,
    OCC_SHAPE_STRING_MAP,
    OCC_SHAPE_INT_OR_STRING_MAP,
} occ_shape;

typedef struct occ_field {
    uint16_t key; /* in occ_keys */
    uint8_t key_len;
    uint8_t shape;   /* an occ_shape */
    uint16_t offset; /* of the member in its struct */
    uint16_t layout; /* in occ_layouts, if the shape has a struct */
    uint16_t level;  /* the ABI level that added the member */
} occ_field;

typedef struct occ_layout {
    uint16_t first_field, field_count; /* in occ_fields, sorted by key */
    uint16_t size;
} occ_layout;

#pragma GCC visibility push(hidden) /* so that they are reached with no table of addresses */
extern const char occ_keys[];
extern const occ_field occ_fields[];
extern const occ_layout occ_layouts[];
extern const uint16_t occ_kind_layouts[];
extern const uint16_t occ_list_meta_layout;
#pragma GCC visibility pop

/* How the struct of every kind, and of every list of a kind, begins. */
typedef struct occ_root_view {
    const occonfig_value *raw;
    const occonfig_object *object;
    const char *api_version, *kind;
} occ_root_view;

/* Any list or map in a view. Views are read and written with memcpy(), as their types differ. */
typedef struct occ_array_view {
    size_t len;
    const void *items;
} occ_array_view;

static inline const occ_layout *occ_kind_layout(const occonfig_kind *kind)
{
    return &occ_layouts[occ_kind_layouts[kind - occ_kinds]];
}

/* The kind of the items of a typed list with that apiVersion and kind, or NULL. */
const occonfig_kind *occ_listed_kind(const char *api_version, const char *list_kind);

/* A search of a layout's fields that starts after the one it last found, so that each of a map's
 * keys is found at once if they are in order. */
typedef struct occ_field_search {
    const occ_field *first, *next, *end;
} occ_field_search;

static inline occ_field_search occ_search_fields(const occ_layout *layout)
{
    const occ_field *first = &occ_fields[layout->first_field];
    return (occ_field_search){first, first, first + layout->field_count};
}

static inline const occ_field *occ_field_between(const occ_field *field, const occ_field *end,
                                                 const occonfig_value *key)
{
    for (size_t len = key->len; field < end; field++) {
        if (field->key_len == len && occ_same_bytes(&occ_keys[field->key], key->string, len))
            return field;
    }
    return NULL;
}

/* The field with that key, or NULL. */
static OCC_ALWAYS_INLINE const occ_field *occ_field_find(occ_field_search *search,
                                                         const occonfig_value *key)
{
    const occ_field *field = occ_field_between(search->next, search->end, key);

    if (OCC_UNLIKELY(!field))
        field = occ_field_between(search->first, search->next, key);
    if (field)
        search->next = field + 1;
    return field;
}

static inline const occ_field *occ_layout_field(const occ_layout *layout, const occonfig_value *key)
{
    const occ_field *first = &occ_fields[layout->first_field];
    return occ_field_between(first, first + layout->field_count, key);
}

/* Whether a member of that shape can show `value`, whatever its items or members are. */
bool occ_shape_shows(occ_shape shape, const occonfig_value *value);

/* Adds what was found and what is wanted, for a value that the shape cannot show. */
void occ_add_mismatch(occ_buffer *out, occ_shape wanted, const occonfig_value *found);

/* The shape of a list's items or a map's values. */
static inline occ_shape occ_element_shape(occ_shape shape)
{
    if (shape == OCC_SHAPE_STRUCT_LIST)
        return OCC_SHAPE_STRUCT;
    return shape == OCC_SHAPE_INT_OR_STRING_MAP ? OCC_SHAPE_INT_OR_STRING : OCC_SHAPE_STRING;
}

#endif
