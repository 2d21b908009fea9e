#include "codec/codec.h"
#include "native/scalars.h"
#include "value/builder.h"

static void put_words(occ_builder *builder, const char *key, const char *words)
{
    occ_open_list(builder, key);
    for (size_t len; *words; words += len + (words[len] == ','))
        occ_put_bytes(builder, NULL, words, len = strcspn(words, ","));
    occ_close(builder);
}

static void put_scalar(occ_builder *builder, occ_native_type type)
{
    static const struct {
        char type[8], format[10];
    } forms[] = {
        [OCC_NATIVE_BOOL] = {"boolean"},
        [OCC_NATIVE_INT32] = {"integer", "int32"},
        [OCC_NATIVE_INT64] = {"integer", "int64"},
        [OCC_NATIVE_STRING] = {"string"},
        [OCC_NATIVE_BYTES] = {"string", "byte"},
        [OCC_NATIVE_TIME] = {"string", "date-time"},
        [OCC_NATIVE_MICROTIME] = {"string", "date-time"},
    };

    if (type < OCC_COUNT(forms)) {
        occ_put_string(builder, "type", forms[type].type);
        occ_put_string(builder, "format", *forms[type].format ? forms[type].format : NULL);
    } else if (type == OCC_NATIVE_JSON) {
        occ_put_string(builder, "type", "object");
        occ_put_bool(builder, "x-kubernetes-preserve-unknown-fields", true);
    } else {
        occ_put_bool(builder, "x-kubernetes-int-or-string", true);
    }
}

/* An apply takes the default for a list's key that is left out. */
static void put_default(occ_builder *builder, const occ_native_field *field)
{
    const char *text = occ_native_text(field->default_json);
    const occonfig_value *value = NULL;

    if (*text && !field->default_if) {
        if (occ_json_read(&value, builder->arena, text, strlen(text), NULL, NULL) != OCCONFIG_OK)
            builder->code = OCCONFIG_ENOMEM;
    } else if (field->type <= OCC_NATIVE_STRING &&
               !(field->flags & (OCC_FIELD_POINTER | OCC_FIELD_LIST | OCC_FIELD_MAP)) &&
               (!(field->flags & OCC_FIELD_OMITEMPTY))) {
        value = occ_native_zero(field->type);
    }
    occ_put_borrowed(builder, "default", value);
}

static void put_merging(occ_builder *builder, const occ_native_field *field)
{
    bool merges = field->flags & OCC_FIELD_MERGE, retains = field->flags & OCC_FIELD_RETAIN_KEYS;

    if (field->list_keys) {
        occ_put_string(builder, "x-kubernetes-list-type", "map");
        put_words(builder, "x-kubernetes-list-map-keys", occ_native_text(field->list_keys));
    } else if (field->flags & OCC_FIELD_SET) {
        occ_put_string(builder, "x-kubernetes-list-type", "set");
    }
    if (merges || retains)
        occ_put_format(builder, "x-kubernetes-patch-strategy", "%s%s%s", merges ? "merge" : "",
                       merges && retains ? "," : "", retains ? "retainKeys" : "");
    if (field->flags & OCC_FIELD_REPLACE)
        occ_put_string(builder, "x-kubernetes-patch-strategy", "replace");
    if (field->merge_key)
        occ_put_string(builder, "x-kubernetes-patch-merge-key", occ_native_text(field->merge_key));
}

static void put_type(occ_builder *builder, occ_native_type type, unsigned flags);

static void put_properties(occ_builder *builder, occ_native_type type)
{
    OCC_EACH_FIELD (field, type) {
        if (field->flags & OCC_FIELD_INLINE) {
            put_properties(builder, field->type);
            continue;
        }
        occ_open_map(builder, occ_native_text(field->name));
        put_type(builder, field->type, field->flags);
        put_default(builder, field);
        put_merging(builder, field);
        occ_close(builder);
    }
}

static void put_required(occ_builder *builder, occ_native_type type)
{
    OCC_EACH_FIELD (field, type) {
        if (field->flags & OCC_FIELD_INLINE)
            put_required(builder, field->type);
        else if (field->flags & OCC_FIELD_REQUIRED)
            occ_put_string(builder, NULL, occ_native_text(field->name));
    }
}

static void put_struct(occ_builder *builder, occ_native_type type, bool has_type)
{
    occ_put_string(builder, "type", "object");
    occ_open_map(builder, "properties");
    for (int i = 0; has_type && i < 2; i++) {
        occ_open_map(builder, i ? "kind" : "apiVersion");
        put_scalar(builder, OCC_NATIVE_STRING);
        occ_close(builder);
    }
    put_properties(builder, type);
    occ_close(builder);
    occ_open_list(builder, "required");
    put_required(builder, type);
    occ_close(builder);
}

static void put_type(occ_builder *builder, occ_native_type type, unsigned flags)
{
    bool is_map = flags & OCC_FIELD_MAP, is_list = !is_map && flags & OCC_FIELD_LIST;

    if (flags & OCC_FIELD_ATOMIC && !is_list)
        occ_put_string(builder, "x-kubernetes-map-type", "atomic");
    if (is_map || is_list) {
        occ_put_string(builder, "type", is_map ? "object" : "array");
        occ_open_map(builder, is_map ? "additionalProperties" : "items");
        put_type(builder, type, flags & (is_map ? OCC_FIELD_LIST : OCC_FIELD_ATOMIC));
        occ_close(builder);
    } else if (type < OCC_NATIVE_FIRST_STRUCT) {
        put_scalar(builder, type);
    } else {
        put_struct(builder, type, type == OCC_TYPE_core_v1_PersistentVolumeClaim);
    }
}

occonfig_code occ_native_openapi(const occonfig_value **schema, occ_arena *arena,
                                 const occ_native_kind *kind, occonfig_error **error)
{
    occ_builder builder = {.arena = arena};

    occ_open_map(&builder, NULL);
    if (kind->type == OCC_NATIVE_JSON)
        put_scalar(&builder, kind->type);
    else
        put_struct(&builder, kind->type, true);
    occ_close(&builder);
    return occ_builder_finish(schema, &builder, error);
}
