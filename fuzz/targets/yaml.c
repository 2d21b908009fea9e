/* Input: a file as a user might save it, which is also tried as one unquoted scalar. */
#include "base/text.h"
#include "codec/yaml_codec.h"
#include "fuzz.h"

static void check_scalar(fuzz_text scalar)
{
    occonfig_value resolved = occ_yaml_resolve(scalar.bytes, scalar.len);

    if (!occ_is(&resolved, OCCONFIG_TYPE_STRING))
        CHECK(occ_yaml_needs_quotes(scalar.bytes, scalar.len));
}

static void check_view(const occonfig_object *object)
{
    size_t count = occonfig_object_mismatch_count(object);

    for (size_t i = 0; i < count; i++) {
        const occonfig_mismatch *mismatch = occonfig_object_mismatch(object, i);
        CHECK(mismatch->field && mismatch->value && !occ_is_empty(mismatch->message));
    }
    CHECK(fuzz_succeeds(occonfig_object_check_types(object, NULL, &fuzz_error)) == !count);
    for (size_t i = 0; i < occonfig_object_item_count(object); i++)
        check_view(occonfig_object_item(object, i));
}

void fuzz_target(fuzz_text input)
{
    const occonfig_objects *objects = fuzz_parse(input);

    for (size_t i = 0; objects && i < objects->len; i++) {
        fuzz_check_value(occonfig_object_value(objects->items[i]));
        check_view(objects->items[i]);
    }
    occonfig_objects_free(objects);

    occ_arena arena = {0};
    if (occ_utf8_valid(input.bytes, input.len))
        check_scalar((fuzz_text){occ_strndup(&arena, input.bytes, input.len), input.len});
    occ_arena_free(&arena);
}
