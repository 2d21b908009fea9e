#include "value/patch.h"

#include "value/builder.h"
#include "value/pointer.h"

typedef struct pointer_edit {
    occ_builder builder;
    occ_buffer key;
    const char *pointer;
    const occonfig_value *value; /* NULL removes */
    occonfig_error **error;
} pointer_edit;

static occonfig_code put_edited(pointer_edit *edit, const occonfig_value *base, const char *rest);

static bool is_append(occ_step step)
{
    return step.len == 1 && step.text[0] == '-';
}

/* Copies a list or map, with the edit made in its child `target` or, if NULL, in a new last one. */
static occonfig_code put_children(pointer_edit *edit, const occonfig_value *base, bool is_map,
                                  const occonfig_value *target, occ_step step)
{
    const char *rest = step.text + step.len;

    for (size_t i = 0; i < occonfig_value_len(base); i++) {
        const occonfig_value *child = occonfig_value_at(base, i);
        if (child == target && !edit->value && !*rest)
            continue;
        occ_put_value(&edit->builder, NULL, occonfig_value_key(base, i));
        if (child == target)
            OCC_TRY(put_edited(edit, child, rest));
        else
            occ_put_value(&edit->builder, NULL, child);
    }
    if (target)
        return OCCONFIG_OK;

    if (is_map) {
        edit->key.len = 0;
        occ_step_add_key(&edit->key, step);
        if (edit->key.failed)
            return occ_fail_nomem(edit->error);
        occ_put_string(&edit->builder, NULL, occ_buffer_text(&edit->key));
    }
    return put_edited(edit, NULL, rest);
}

static occonfig_code put_edited(pointer_edit *edit, const occonfig_value *base, const char *rest)
{
    if (!*rest || edit->builder.code != OCCONFIG_OK) {
        occ_put_value(&edit->builder, NULL, edit->value);
        return OCCONFIG_OK;
    }

    occ_step step = occ_pointer_step(rest);
    const occonfig_value *target = occ_step_follow(step, base);
    int done = (int)(rest - edit->pointer);
    bool is_list = occ_is_nothing(base) ? is_append(step) : base->type == OCCONFIG_TYPE_LIST;

    if (!is_list && !occ_is_nothing(base) && base->type != OCCONFIG_TYPE_MAP)
        return occ_fail(edit->error, OCCONFIG_ETYPE, "%s: \"%.*s\" holds %s, which has no fields",
                        edit->pointer, done, edit->pointer, occ_type_phrase(base->type));
    if (is_list && !target && !is_append(step) && occ_step_index(step) != occonfig_value_len(base))
        return occ_fail(edit->error, OCCONFIG_EABSENT,
                        "%s: \"%.*s\" is a list of %zu; give an index in it, or - to append",
                        edit->pointer, done, edit->pointer, occonfig_value_len(base));

    (is_list ? occ_open_list : occ_open_map)(&edit->builder, NULL);
    OCC_TRY(put_children(edit, base, !is_list, target, step));
    occ_close(&edit->builder);
    occ_set_position(&edit->builder, base ? base->position : 0);
    return OCCONFIG_OK;
}

occonfig_code occ_value_set(const occonfig_value **result, occ_arena *arena,
                            const occonfig_value *base, const char *pointer,
                            const occonfig_value *value, occonfig_error **error)
{
    *result = NULL;
    if (!occ_pointer_is_valid(pointer))
        return occ_fail(error, OCCONFIG_EARGUMENT,
                        "\"%s\" is not a JSON Pointer: start each step with /, and write ~ as ~0 "
                        "and / in a key as ~1",
                        pointer);
    if (!value && !*pointer)
        return occ_fail(error, OCCONFIG_EARGUMENT, "the whole object cannot be removed");
    if (!value && !occonfig_value_find(base, pointer))
        return occ_fail(error, OCCONFIG_EABSENT, "%s: there is nothing to remove", pointer);

    pointer_edit edit = {
        .builder.arena = arena, .pointer = pointer, .value = value, .error = error};
    occonfig_code code = put_edited(&edit, base, pointer);
    if (code == OCCONFIG_OK)
        code = occ_builder_finish(result, &edit.builder, error);
    occ_builder_free(&edit.builder);
    occ_buffer_free(&edit.key);
    return code;
}

occonfig_code occ_value_remove(const occonfig_value **result, occ_arena *arena,
                               const occonfig_value *base, const char *pointer,
                               occonfig_error **error)
{
    return occ_value_set(result, arena, base, pointer, NULL, error);
}

static void put_patched(occ_builder *builder, const occonfig_value *base,
                        const occonfig_value *patch)
{
    if (!patch || patch->type != OCCONFIG_TYPE_MAP) {
        occ_put_value(builder, NULL, patch ? patch : base);
        return;
    }

    occ_open_map(builder, NULL);
    OCC_EACH_MEMBER (member, base) {
        const occ_member *change = occ_map_find(patch, member->key.string, member->key.len);
        if (change && change->value.type == OCCONFIG_TYPE_NULL)
            continue;
        occ_put_key(builder, member);
        put_patched(builder, &member->value, change ? &change->value : NULL);
    }
    OCC_EACH_MEMBER (change, patch) {
        if (change->value.type == OCCONFIG_TYPE_NULL ||
            occ_map_find(base, change->key.string, change->key.len))
            continue;
        occ_put_key(builder, change);
        put_patched(builder, NULL, &change->value);
    }
    occ_close(builder);
    occ_set_position(builder, base ? base->position : 0);
}

occonfig_code occ_value_patch(const occonfig_value **result, occ_arena *arena,
                              const occonfig_value *base, const occonfig_value *patch,
                              occonfig_error **error)
{
    occ_builder builder = {.arena = arena};
    put_patched(&builder, base, patch);
    return occ_builder_finish(result, &builder, error);
}
