#include "base/file.h"
#include "codec/codec.h"
#include "object/object.h"
#include "schema/edit/check.h"
#include "value/patch.h"

static occonfig_code read_json(const occonfig_value **value, occ_arena *arena, const char *json,
                               occonfig_error **error)
{
    size_t len = strlen(json);
    if (len > OCC_MAX_BYTES)
        return occ_fail_size(error, NULL, OCC_MAX_BYTES);
    return occ_json_read(value, arena, json, len, NULL, error);
}

/* Makes the tree, in the arena of `owner`. With no pointer the value is a merge patch, and with no
 * value the edit is a removal. */
static occonfig_code make_edited(const occonfig_object **edited, void *owner,
                                 const occonfig_object *object, const char *pointer,
                                 const occonfig_value *value, occonfig_error **error)
{
    occ_arena *arena = occ_shared_arena(owner);
    const occonfig_value *root;
    if (!pointer)
        OCC_TRY(occ_value_patch(&root, arena, object->root, value, error));
    else if (!value)
        OCC_TRY(occ_value_remove(&root, arena, object->root, pointer, error));
    else
        OCC_TRY(occ_value_set(&root, arena, object->root, pointer, value, error));
    return occ_object_wrap(edited, owner, root, NULL, error);
}

static occonfig_code edit(const occonfig_object **result, const occonfig_object *object,
                          const char *pointer, const occonfig_value *value,
                          const occonfig_edit_options *options, occonfig_error **error)
{
    occonfig_edit_options given;
    OCC_REQUIRE(object, error);
    OCC_TRY(occ_options_read(&given, sizeof given, options, error));
    void *owner = occ_shared_new(0);
    if (!owner)
        return occ_fail_nomem(error);

    const occonfig_object *edited = NULL;
    occonfig_code code = make_edited(&edited, owner, object, pointer, value, error);
    if (code == OCCONFIG_OK && value)
        code = occ_edit_check(edited, object, &given, error);
    if (code == OCCONFIG_OK)
        *result = edited;
    else
        occ_shared_unref(owner);
    return code;
}

occonfig_code occonfig_object_set(const occonfig_object **result, const occonfig_object *object,
                                  const char *pointer, const occonfig_value *value,
                                  const occonfig_edit_options *options, occonfig_error **error)
{
    OCC_RESULT(result, error);
    OCC_REQUIRE(pointer, error);
    OCC_REQUIRE(value, error);
    return edit(result, object, pointer, value, options, error);
}

occonfig_code occonfig_object_set_json(const occonfig_object **result,
                                       const occonfig_object *object, const char *pointer,
                                       const char *json, const occonfig_edit_options *options,
                                       occonfig_error **error)
{
    OCC_RESULT(result, error);
    OCC_REQUIRE(json, error);
    occ_arena scratch = {0};
    const occonfig_value *value = NULL;
    occonfig_code code = read_json(&value, &scratch, json, error);
    if (code == OCCONFIG_OK)
        code = occonfig_object_set(result, object, pointer, value, options, error);
    occ_arena_free(&scratch);
    return code;
}

occonfig_code occonfig_object_set_string(const occonfig_object **result,
                                         const occonfig_object *object, const char *pointer,
                                         const char *value, const occonfig_edit_options *options,
                                         occonfig_error **error)
{
    OCC_RESULT(result, error);
    OCC_REQUIRE(value, error);
    occ_arena scratch = {0};
    occ_builder builder = {.arena = &scratch};
    const occonfig_value *string;
    occ_put_string(&builder, NULL, value);
    occonfig_code code = occ_builder_finish(&string, &builder, error);
    if (code == OCCONFIG_OK)
        code = occonfig_object_set(result, object, pointer, string, options, error);
    occ_arena_free(&scratch);
    return code;
}

occonfig_code occonfig_object_set_int(const occonfig_object **result, const occonfig_object *object,
                                      const char *pointer, int64_t value,
                                      const occonfig_edit_options *options, occonfig_error **error)
{
    occonfig_value scalar = {.type = OCCONFIG_TYPE_INT, .integer = value};
    return occonfig_object_set(result, object, pointer, &scalar, options, error);
}

occonfig_code occonfig_object_set_bool(const occonfig_object **result,
                                       const occonfig_object *object, const char *pointer,
                                       bool value, const occonfig_edit_options *options,
                                       occonfig_error **error)
{
    occonfig_value scalar = {.type = OCCONFIG_TYPE_BOOL, .boolean = value};
    return occonfig_object_set(result, object, pointer, &scalar, options, error);
}

occonfig_code occonfig_object_remove(const occonfig_object **result, const occonfig_object *object,
                                     const char *pointer, occonfig_error **error)
{
    OCC_RESULT(result, error);
    OCC_REQUIRE(pointer, error);
    return edit(result, object, pointer, NULL, NULL, error);
}

occonfig_code occonfig_object_patch(const occonfig_object **result, const occonfig_object *object,
                                    const occonfig_value *patch,
                                    const occonfig_edit_options *options, occonfig_error **error)
{
    OCC_RESULT(result, error);
    OCC_REQUIRE(patch, error);
    if (patch->type != OCCONFIG_TYPE_MAP)
        return occ_fail(error, OCCONFIG_EARGUMENT, "a merge patch is %s, not %s",
                        occ_type_phrase(OCCONFIG_TYPE_MAP), occ_type_phrase(patch->type));
    return edit(result, object, NULL, patch, options, error);
}

occonfig_code occonfig_object_patch_json(const occonfig_object **result,
                                         const occonfig_object *object, const char *json,
                                         const occonfig_edit_options *options,
                                         occonfig_error **error)
{
    OCC_RESULT(result, error);
    OCC_REQUIRE(json, error);
    occ_arena scratch = {0};
    const occonfig_value *patch = NULL;
    occonfig_code code = read_json(&patch, &scratch, json, error);
    if (code == OCCONFIG_OK)
        code = occonfig_object_patch(result, object, patch, options, error);
    occ_arena_free(&scratch);
    return code;
}
