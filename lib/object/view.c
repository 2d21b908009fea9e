/* Fills the generated structs from a tree, by their layouts. A walk goes no deeper than they do. */
#include "object/view.h"

#include <occonfig/typed.h>

#include "base/number.h"
#include "object/layout.h"
#include "value/trail.h"

enum {
    MAX_MISMATCHES = 1000, /* of one object; the rest are only counted */
};

typedef struct list_view {
    occ_root_view root;
    const void *metadata;
    occ_array_view items;
} list_view;

typedef struct binder {
    occ_arena *arena;
    occ_buffer mismatches; /* of occonfig_mismatch */
    size_t unlisted;
    occ_buffer text;
    const char *last_message; /* a long run of one fault shares its message */
    bool failed;
} binder;

static inline bool is_c_string(const occonfig_value *value)
{
    return value->type == OCCONFIG_TYPE_STRING &&
           (OCC_LIKELY(value->flag) || !memchr(value->string, '\0', value->len));
}

static inline bool shows(occ_shape shape, const occonfig_value *value)
{
    switch (shape) {
    case OCC_SHAPE_STRING:
        return is_c_string(value);
    case OCC_SHAPE_BOOL:
        return value->type == OCCONFIG_TYPE_BOOL;
    case OCC_SHAPE_INT:
        return occonfig_value_int(value).present;
    case OCC_SHAPE_INT_OR_STRING:
        return is_c_string(value) || occonfig_value_int(value).present;
    case OCC_SHAPE_VALUE:
        return value->type != OCCONFIG_TYPE_NULL;
    case OCC_SHAPE_STRING_LIST:
    case OCC_SHAPE_STRUCT_LIST:
        return value->type == OCCONFIG_TYPE_LIST;
    default:
        return value->type == OCCONFIG_TYPE_MAP;
    }
}

bool occ_shape_shows(occ_shape shape, const occonfig_value *value)
{
    return shows(shape, value);
}

static const char *shape_phrase(occ_shape shape)
{
    switch (shape) {
    case OCC_SHAPE_STRING:
        return "a string";
    case OCC_SHAPE_BOOL:
        return "a boolean";
    case OCC_SHAPE_INT:
        return "an integer";
    case OCC_SHAPE_INT_OR_STRING:
        return "an integer or a string";
    case OCC_SHAPE_STRING_LIST:
    case OCC_SHAPE_STRUCT_LIST:
        return occ_type_phrase(OCCONFIG_TYPE_LIST);
    default:
        return occ_type_phrase(OCCONFIG_TYPE_MAP);
    }
}

void occ_add_mismatch(occ_buffer *out, occ_shape wanted, const occonfig_value *found)
{
    bool wants_text = wanted == OCC_SHAPE_STRING || wanted == OCC_SHAPE_INT_OR_STRING;
    if (wants_text && found->type == OCCONFIG_TYPE_STRING) {
        occ_buffer_puts(out, "the string holds U+0000");
        return;
    }
    occ_buffer_printf(out, "expected %s, found %s", shape_phrase(wanted),
                      occ_type_phrase(found->type));
    if (wants_text && (found->type == OCCONFIG_TYPE_BOOL || found->type == OCCONFIG_TYPE_INT ||
                       found->type == OCCONFIG_TYPE_FLOAT))
        occ_buffer_puts(out, "; quote it");
}

static void *allocate(binder *bind, size_t size)
{
    void *memory = occ_alloc(bind->arena, size);
    if (OCC_UNLIKELY(!memory))
        bind->failed = true;
    return memory;
}

static const char *keep_text(binder *bind, const char *text)
{
    const char *copy = occ_strdup(bind->arena, text);
    bind->failed |= !copy;
    return copy;
}

static bool has_room(binder *bind)
{
    bool is_full = bind->mismatches.len == MAX_MISMATCHES * sizeof(occonfig_mismatch);
    bind->unlisted += is_full;
    return !is_full;
}

__attribute__((noinline)) static void report(binder *bind, const occ_trail *trail, occ_shape wanted,
                                             const occonfig_value *found)
{
    if (!has_room(bind))
        return;
    bind->text.len = 0;
    occ_add_mismatch(&bind->text, wanted, found);
    if (!occ_streq(bind->last_message, occ_buffer_text(&bind->text)))
        bind->last_message = keep_text(bind, occ_buffer_text(&bind->text));

    bind->text.len = 0;
    occ_add_trail(&bind->text, trail);
    const char *field = keep_text(bind, occ_buffer_text(&bind->text));
    occonfig_mismatch mismatch = {field, bind->last_message, found};
    occ_buffer_add(&bind->mismatches, &mismatch, sizeof mismatch);
}

static occonfig_int_or_string bind_int_or_string(binder *bind, const occonfig_value *value)
{
    if (value->type == OCCONFIG_TYPE_STRING)
        return (occonfig_int_or_string){value->string, false};
    char digits[OCC_NUMBER_SIZE];
    occ_format_int(digits, occonfig_value_int(value).value);
    return (occonfig_int_or_string){keep_text(bind, digits), true};
}

/* One block holds a list or a map: its head, then its items. */
static void *finish_array(char *block, size_t len)
{
    occ_array_view head = {len, block + sizeof head};
    return memcpy(block, &head, sizeof head);
}

static void *bind_struct(binder *bind, const occ_layout *layout, const occonfig_value *map,
                         const occ_trail *trail);

static void *bind_list(binder *bind, const occ_field *field, const occonfig_value *list,
                       const occ_trail *trail)
{
    char *block = allocate(bind, sizeof(occ_array_view) + list->len * sizeof(void *));
    if (!block)
        return NULL;
    const void **items = (const void **)(block + sizeof(occ_array_view));
    occ_shape shape = occ_element_shape(field->shape);
    size_t len = 0;
    for (occ_trail at = {trail, NULL, 0}; at.number < list->len; at.number++) {
        const occonfig_value *item = &list->items[at.number];
        if (OCC_UNLIKELY(!shows(shape, item)))
            report(bind, &at, shape, item); /* null too, as the later items move up */
        else if (shape == OCC_SHAPE_STRUCT)
            items[len++] = bind_struct(bind, &occ_layouts[field->layout], item, &at);
        else
            items[len++] = item->string;
    }
    return finish_array(block, len);
}

static void *bind_map(binder *bind, const occ_field *field, const occonfig_value *map,
                      const occ_trail *trail)
{
    occ_shape shape = occ_element_shape(field->shape);
    size_t entry_size = shape == OCC_SHAPE_STRING ? sizeof(occonfig_string_entry)
                                                  : sizeof(occonfig_int_or_string_entry);
    char *block = allocate(bind, sizeof(occ_array_view) + map->len * entry_size);
    if (!block)
        return NULL;
    void *entries = block + sizeof(occ_array_view);
    size_t len = 0;
    OCC_EACH_MEMBER (member, map) {
        const occonfig_value *key = &member->key, *value = &member->value;
        occ_trail at = {trail, key->string, key->len};
        if (value->type == OCCONFIG_TYPE_NULL)
            continue;
        if (OCC_UNLIKELY(!is_c_string(key)))
            report(bind, &at, OCC_SHAPE_STRING, key);
        else if (OCC_UNLIKELY(!shows(shape, value)))
            report(bind, &at, shape, value);
        else if (shape == OCC_SHAPE_STRING)
            ((occonfig_string_entry *)entries)[len++] =
                (occonfig_string_entry){key->string, value->string};
        else
            ((occonfig_int_or_string_entry *)entries)[len++] =
                (occonfig_int_or_string_entry){key->string, bind_int_or_string(bind, value)};
    }
    return finish_array(block, len);
}

/* Not inlined, so that the loop over a struct's strings keeps its registers. */
__attribute__((noinline)) static void bind_member(binder *bind, void *slot, const occ_field *field,
                                                  const occ_member *member, const occ_trail *parent)
{
    const occ_trail *trail = &(occ_trail){parent, member->key.string, member->key.len};
    const occonfig_value *value = &member->value;
    const void *pointer;

    if (OCC_UNLIKELY(!shows(field->shape, value))) {
        report(bind, trail, field->shape, value);
        return;
    }
    switch ((occ_shape)field->shape) {
    case OCC_SHAPE_BOOL:
        *(occonfig_bool *)slot = occonfig_value_bool(value);
        return;
    case OCC_SHAPE_INT:
        *(occonfig_int *)slot = occonfig_value_int(value);
        return;
    case OCC_SHAPE_INT_OR_STRING:
        *(occonfig_int_or_string *)slot = bind_int_or_string(bind, value);
        return;
    case OCC_SHAPE_STRING:
        pointer = value->string;
        break;
    case OCC_SHAPE_VALUE:
        pointer = value;
        break;
    case OCC_SHAPE_STRUCT:
        pointer = bind_struct(bind, &occ_layouts[field->layout], value, trail);
        break;
    case OCC_SHAPE_STRING_LIST:
    case OCC_SHAPE_STRUCT_LIST:
        pointer = bind_list(bind, field, value, trail);
        break;
    default:
        pointer = bind_map(bind, field, value, trail);
    }
    memcpy(slot, &pointer, sizeof pointer);
}

static void *bind_struct(binder *bind, const occ_layout *layout, const occonfig_value *map,
                         const occ_trail *trail)
{
    char *view = allocate(bind, layout->size);
    if (!view)
        return NULL;
    memset(view, 0, layout->size);
    memcpy(view, &map, sizeof map);

    occ_field_search search = occ_search_fields(layout);
    const occ_member *member = map->members; /* the checks of OCC_EACH_MEMBER cost time here */
    for (size_t left = map->len; left; left--, member++) {
        const occ_field *field = occ_field_find(&search, &member->key);
        const occonfig_value *value = &member->value;
        if (!field || value->type == OCCONFIG_TYPE_NULL)
            continue;
        if (field->shape == OCC_SHAPE_STRING && is_c_string(value)) { /* most members */
            memcpy(view + field->offset, &value->string, sizeof value->string);
            continue;
        }
        bind_member(bind, view + field->offset, field, member, trail);
    }
    return view;
}

/* An item's mismatches are the list's too. Those of a list in a list are not passed up again,
 * which would take memory by the square of the depth. */
static void inherit_mismatches(binder *bind, const occonfig_object *item, size_t index)
{
    if (item->items)
        return;
    bind->unlisted += item->unlisted_mismatches;
    for (size_t i = 0; i < item->mismatch_count; i++) {
        if (!has_room(bind))
            continue;
        occonfig_mismatch mismatch = item->mismatches[i];
        mismatch.field = occ_sprintf(bind->arena, "items[%zu].%s", index, mismatch.field);
        bind->failed |= !mismatch.field;
        occ_buffer_add(&bind->mismatches, &mismatch, sizeof mismatch);
    }
}

/* The items may be of any kinds: occonfig_typed_as() looks at them before it hands the view out. */
static void *bind_items(binder *bind, const occonfig_object *list)
{
    list_view *view = allocate(bind, sizeof *view + list->item_count * sizeof(void *));
    if (!view)
        return NULL;
    const void **items = (const void **)(view + 1);
    *view = (list_view){.items = {list->item_count, items}};

    const occonfig_value *metadata = occonfig_value_get(list->root, "metadata");
    occ_trail at = {NULL, "metadata", strlen("metadata")};
    if (occ_is(metadata, OCCONFIG_TYPE_MAP))
        view->metadata = bind_struct(bind, &occ_layouts[occ_list_meta_layout], metadata, &at);
    else if (!occ_is_nothing(metadata))
        report(bind, &at, OCC_SHAPE_STRUCT, metadata);

    for (size_t i = 0; i < list->item_count; i++) {
        items[i] = list->items[i].view;
        inherit_mismatches(bind, &list->items[i], i);
    }
    return view;
}

static void *bind_root(binder *bind, const occonfig_object *object)
{
    if (object->root->type != OCCONFIG_TYPE_MAP)
        return NULL;
    const occonfig_kind *kind = occonfig_kind_get(object->api_version, object->kind);
    if (kind)
        return bind_struct(bind, occ_kind_layout(kind), object->root, NULL);
    if (object->items &&
        (occ_streq(object->kind, "List") || occ_listed_kind(object->api_version, object->kind)))
        return bind_items(bind, object);
    return NULL;
}

bool occ_view_bind(occonfig_object *object, occ_arena *arena)
{
    binder bind = {.arena = arena};
    void *view = bind_root(&bind, object);
    if (view) {
        occ_root_view root = {object->root, object, object->api_version, object->kind};
        memcpy(view, &root, sizeof root);
    }
    object->view = view;
    object->mismatches = NULL;
    object->mismatch_count = (uint32_t)(bind.mismatches.len / sizeof(occonfig_mismatch));
    object->unlisted_mismatches = bind.unlisted < UINT32_MAX ? (uint32_t)bind.unlisted : UINT32_MAX;
    if (object->mismatch_count) {
        object->mismatches = occ_memdup(arena, bind.mismatches.data, bind.mismatches.len);
        bind.failed |= !object->mismatches;
    }
    bool done = !bind.failed && !bind.mismatches.failed && !bind.text.failed;
    occ_buffer_free(&bind.mismatches);
    occ_buffer_free(&bind.text);
    return done;
}
