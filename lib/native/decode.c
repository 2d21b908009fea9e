/* What reading into a Go struct and writing it out again does to an object. */
#include "codec/codec.h"
#include "native/scalars.h"
#include "value/trail.h"

static const char *path_of(occ_graft *graft, const occ_trail *trail)
{
    occ_add_trail(&graft->text, trail);
    return occ_graft_text(graft)->string;
}

static void complain_of_unknown(occ_decoding *job, const occ_trail *trail,
                                const occonfig_value *key)
{
    const char *path = path_of(job->graft, &(occ_trail){trail, key->string, key->len});
    const char *text = occ_graft_format(job->graft, "unknown field \"%s\"", path);

    occ_buffer_add(job->complaints, &text, sizeof text);
    job->graft->failed |= job->complaints->failed;
}

static const occonfig_value *misfit(occ_decoding *job, const char *wanted,
                                    const occonfig_value *value, const occ_trail *trail)
{
    if (!job->fault) {
        job->fault = occ_graft_format(job->graft, "must be %s", wanted);
        job->fault_field = path_of(job->graft, trail);
        job->fault_value = value;
    }
    return &occ_null;
}

static const occonfig_value *decode(occ_decoding *job, occ_native_type type, unsigned flags,
                                    const occonfig_value *value, const occ_trail *trail);

static bool is_zero(const occ_native_field *field, const occonfig_value *value)
{
    if (occ_is_nothing(value))
        return true;
    if (field->flags & (OCC_FIELD_LIST | OCC_FIELD_MAP))
        return value->type >= OCCONFIG_TYPE_LIST && !value->len;
    return !(field->flags & OCC_FIELD_POINTER) &&
           (field->type < OCC_NATIVE_FIRST_STRUCT
                ? occonfig_value_equal(value, occ_native_zero(field->type))
                : value->type == OCCONFIG_TYPE_MAP && !value->len);
}

/* The condition names one of the fields that were pushed since `mark`. */
static bool meets(const occ_graft *graft, size_t mark, const char *condition)
{
    size_t len = strcspn(condition, "=");

    for (size_t at = mark; at < graft->stack.len; at += sizeof(occ_member)) {
        const occ_member *member = (const void *)(graft->stack.data + at);

        if (occ_string_is(&member->key, condition, len) && occonfig_value_string(&member->value))
            return occ_words_have(condition + len + 1, member->value.string, member->value.len);
    }
    return false;
}

static const occonfig_value *default_of(occ_graft *graft, const occ_native_field *field,
                                        size_t mark)
{
    const char *text = occ_native_text(field->default_json);
    const occonfig_value *value = NULL;

    if (!field->default_if || meets(graft, mark, occ_native_text(field->default_if)))
        graft->failed |= occ_json_read(&value, graft->arena, text, strlen(text), NULL, NULL) != 0;
    return value;
}

static const occonfig_value *decode_field(occ_decoding *job, const occ_native_field *field,
                                          const occonfig_value *value, const occ_trail *trail)
{
    bool may_be_nil = field->flags & (OCC_FIELD_POINTER | OCC_FIELD_LIST | OCC_FIELD_MAP);

    /* Go never finds a struct empty, and times and quantities are structs. */
    if (is_zero(field, value)) {
        if (field->flags & OCC_FIELD_OMITZERO ||
            (field->flags & OCC_FIELD_OMITEMPTY && (may_be_nil || field->type <= OCC_NATIVE_BYTES)))
            return NULL;
        if (may_be_nil)
            return &occ_null;
    }
    return decode(job, field->type, field->flags, value, trail);
}

static void push_fields(occ_decoding *job, occ_native_type type, const occonfig_value *map,
                        const occ_trail *trail)
{
    size_t mark = occ_graft_mark(job->graft);

    OCC_EACH_FIELD (field, type) {
        if (field->flags & OCC_FIELD_INLINE) {
            push_fields(job, field->type, map, trail);
            continue;
        }
        const char *name = occ_native_text(field->name);
        const occonfig_value *value = occonfig_value_get(map, name);

        if (job->fills_defaults && field->default_json && is_zero(field, value))
            value = default_of(job->graft, field, mark);
        occ_push_named(job->graft, name,
                       decode_field(job, field, value, &(occ_trail){trail, name, strlen(name)}));
    }
}

static bool is_type_field(const occonfig_value *key)
{
    return occ_string_is(key, "apiVersion", 10) || occ_string_is(key, "kind", 4);
}

static const occonfig_value *decode_struct(occ_decoding *job, occ_native_type type,
                                           const occonfig_value *map, const occ_trail *trail)
{
    size_t mark = occ_graft_mark(job->graft);
    bool has_type = !trail || type == OCC_TYPE_core_v1_PersistentVolumeClaim ||
                    type == OCC_TYPE_meta_v1_DeleteOptions;

    OCC_EACH_MEMBER (member, map) {
        if (has_type && is_type_field(&member->key))
            occ_push_member(job->graft, &member->key, &member->value);
        else if (job->complaints && !occ_has_enough_complaints(job->complaints) &&
                 !occ_native_field_named(type, &member->key))
            complain_of_unknown(job, trail, &member->key);
    }
    push_fields(job, type, map, trail);

    const occonfig_value *made = occ_pop_map(job->graft, mark, map);
    return job->fills_defaults && !job->fault ? occ_native_complete(job->graft, type, made) : made;
}

static const occonfig_value *decode_map(occ_decoding *job, occ_native_type type, unsigned flags,
                                        const occonfig_value *map, const occ_trail *trail)
{
    size_t mark = occ_graft_mark(job->graft);

    OCC_EACH_MEMBER (member, map)
        occ_push_member(job->graft, &member->key,
                        decode(job, type, flags, &member->value,
                               &(occ_trail){trail, member->key.string, member->key.len}));
    return occ_pop_map(job->graft, mark, map);
}

static const occonfig_value *decode_list(occ_decoding *job, occ_native_type type,
                                         const occonfig_value *list, const occ_trail *trail)
{
    size_t mark = occ_graft_mark(job->graft);

    OCC_EACH_ITEM (item, list)
        occ_push_item(job->graft, decode(job, type, 0, item,
                                         &(occ_trail){trail, NULL, (size_t)(item - list->items)}));
    return occ_pop_list(job->graft, mark, list);
}

static const occonfig_value *decode(occ_decoding *job, occ_native_type type, unsigned flags,
                                    const occonfig_value *value, const occ_trail *trail)
{
    bool is_unset = occ_is_nothing(value);

    if (flags & OCC_FIELD_MAP)
        return is_unset || value->type == OCCONFIG_TYPE_MAP
                   ? decode_map(job, type, flags & OCC_FIELD_LIST, value, trail)
                   : misfit(job, "a map", value, trail);
    if (flags & OCC_FIELD_LIST)
        return is_unset || value->type == OCCONFIG_TYPE_LIST ? decode_list(job, type, value, trail)
                                                             : misfit(job, "a list", value, trail);
    if (type >= OCC_NATIVE_FIRST_STRUCT)
        return is_unset || value->type == OCCONFIG_TYPE_MAP ? decode_struct(job, type, value, trail)
                                                            : misfit(job, "a map", value, trail);
    if (is_unset)
        return occ_native_zero(type);

    const occonfig_value *scalar = occ_native_scalar(job->graft, type, value);
    return scalar ? scalar : misfit(job, occ_native_phrase(type), value, trail);
}

const occonfig_value *occ_native_decode(occ_decoding *decoding, occ_native_type type,
                                        const occonfig_value *object)
{
    if (type != OCC_NATIVE_JSON)
        return decode(decoding, type, 0, object, NULL);
    if (!occ_is(object, OCCONFIG_TYPE_MAP))
        return misfit(decoding, "a map", object, NULL);
    return occ_graft_set(decoding->graft, object, "metadata",
                         decode(decoding, OCC_TYPE_meta_v1_ObjectMeta, 0,
                                occonfig_value_get(object, "metadata"),
                                &(occ_trail){NULL, "metadata", 8}));
}
