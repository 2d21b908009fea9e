#include "value/json_patch.h"

#include "base/number.h"
#include "value/graft.h"
#include "value/pointer.h"

enum {
    MAX_OPERATIONS = 10000,
    MAX_COPIED = 3 << 20, /* bytes, since copies of copies double a document */
};

typedef enum edit {
    ADD,
    REPLACE,
    REMOVE,
} edit;

typedef struct patching {
    occ_graft graft;
    const occonfig_value *root;
    size_t copied;
} patching;

/* The place that a step names among `count`; SIZE_MAX if there is none. */
static size_t index_of(occ_step step, size_t count)
{
    int64_t index;

    if (!occ_parse_int(&index, step.text, step.len) || index < -(int64_t)count ||
        index >= (int64_t)count)
        return SIZE_MAX;
    return (size_t)(index < 0 ? index + (int64_t)count : index);
}

static const occonfig_value *follow(const occonfig_value *parent, occ_step step)
{
    return occ_is(parent, OCCONFIG_TYPE_LIST)
               ? occonfig_value_at(parent, index_of(step, parent->len))
               : occ_step_follow(step, parent);
}

/* NULL if the pointer leads nowhere, but a null for the missing member of a map. */
static const occonfig_value *value_at(const occonfig_value *value, const char *pointer)
{
    while (value && *pointer) {
        occ_step step = occ_pointer_step(pointer);
        const occonfig_value *child = follow(value, step);

        pointer = step.text + step.len;
        value = !child && !*pointer && value->type == OCCONFIG_TYPE_MAP ? &occ_null : child;
    }
    return value;
}

/* `list` with `value`, which may be NULL, in place of the `dropped` items at `index`. */
static const occonfig_value *splice(occ_graft *graft, const occonfig_value *list, size_t index,
                                    size_t dropped, const occonfig_value *value)
{
    size_t mark = occ_graft_mark(graft);

    for (size_t i = 0; i < index; i++)
        occ_push_item(graft, &list->items[i]);
    occ_push_item(graft, value);
    for (size_t i = index + dropped; i < list->len; i++)
        occ_push_item(graft, &list->items[i]);
    return occ_pop_list(graft, mark, list);
}

/* NULL if the edit cannot be made. `value` is NULL for a removal. */
static const occonfig_value *edited(occ_graft *graft, const occonfig_value *parent,
                                    const char *pointer, edit how, const occonfig_value *value)
{
    if (!*pointer || !parent || parent->type < OCCONFIG_TYPE_LIST)
        return !*pointer && how == REPLACE ? value : NULL;

    occ_step step = occ_pointer_step(pointer);
    const occonfig_value *child = follow(parent, step);
    if (step.text[step.len]) {
        if (!(value = edited(graft, child, step.text + step.len, how, value)))
            return NULL;
        how = REPLACE;
    }
    if (parent->type == OCCONFIG_TYPE_MAP) {
        occ_step_add_key(&graft->text, step);
        const char *key = occ_graft_text(graft)->string;
        return how == REMOVE && !child ? NULL : occ_graft_set(graft, parent, key, value);
    }

    bool appends = how == ADD && step.len == 1 && step.text[0] == '-';
    size_t index = appends ? parent->len : index_of(step, parent->len + (size_t)(how == ADD));
    return index == SIZE_MAX ? NULL : splice(graft, parent, index, how != ADD, value);
}

/* Whether a value has at most that many levels. Adds about its size in JSON to `*size`. */
static bool measure(size_t *size, const occonfig_value *value, size_t levels)
{
    *size += 2 + (value->type == OCCONFIG_TYPE_STRING ? value->len : 0);
    if (value->type >= OCCONFIG_TYPE_LIST && !levels)
        return false;
    for (size_t i = 0; i < occonfig_value_len(value); i++) {
        *size += value->type == OCCONFIG_TYPE_MAP ? value->members[i].key.len : 0;
        if (!measure(size, occonfig_value_at(value, i), levels - 1))
            return false;
    }
    return true;
}

static const char *pointer_in(const occonfig_value *operation, const char *key)
{
    const char *pointer = occonfig_value_string(occonfig_value_get(operation, key));
    return pointer && occ_pointer_is_valid(pointer) ? pointer : NULL;
}

/* These return why they failed, or NULL. */

static const char *change(patching *job, const char *pointer, edit how, const occonfig_value *value,
                          size_t *size)
{
    size_t levels = OCC_MAX_DEPTH;

    for (const char *byte = pointer; *byte && levels; byte++)
        levels -= *byte == '/';
    if (value && !measure(size, value, levels))
        return OCC_TOO_DEEP;
    if (job->copied > MAX_COPIED)
        return "size limit: the patch copies or moves more than 3 MiB";

    const occonfig_value *root = edited(&job->graft, job->root, pointer, how, value);
    job->root = root ? root : job->root;
    return root ? NULL : "there is no such place";
}

static const char *perform(patching *job, const char *name, const occonfig_value *operation)
{
    const char *path = pointer_in(operation, "path"), *from = pointer_in(operation, "from");
    const occonfig_value *value = occonfig_value_get(operation, "value");
    size_t size = 0;

    if (!path)
        return "\"path\" must be a JSON Pointer";
    value = value ? value : &occ_null;
    if (occ_streq(name, "add") || occ_streq(name, "replace"))
        return change(job, path, *name == 'a' ? ADD : REPLACE, value, &size);
    if (occ_streq(name, "remove"))
        return change(job, path, REMOVE, NULL, &size);
    if (occ_streq(name, "test"))
        return occonfig_value_equal(value_at(job->root, path), value) ? NULL : "the test failed";
    if (!occ_streq(name, "move") && !occ_streq(name, "copy"))
        return "\"op\" must be add, remove, replace, move, copy or test";

    if (occ_is_empty(from) || !(value = value_at(job->root, from)))
        return "there is nothing at \"from\"";
    const char *fault = *name == 'm' ? change(job, from, REMOVE, NULL, &size) : NULL;
    return fault ? fault : change(job, path, ADD, value, &job->copied);
}

static occonfig_code perform_all(patching *job, const occonfig_value *patch, occonfig_error **error)
{
    size_t most = job->graft.arena->total + OCC_MAX_BYTES;

    OCC_EACH_ITEM (operation, patch) {
        const char *name = occ_string_at(operation, "/op"),
                   *path = occ_string_at(operation, "/path");
        size_t number = (size_t)(operation - patch->items) + 1;

        if (operation->type != OCCONFIG_TYPE_MAP)
            return occ_fail(error, OCCONFIG_ESYNTAX, "operation %zu of the patch is no map",
                            number);
        const char *fault = perform(job, name, operation);
        if (job->graft.failed)
            break;
        if (fault)
            return occ_fail(error, OCCONFIG_EINVALID, "operation %zu of the patch (%s %s): %s",
                            number, name ? name : "", path ? path : "", fault);
        if (job->graft.arena->total > most)
            return occ_fail(error, OCCONFIG_ELIMIT, "size limit: the patch rewrites over 64 MiB");
    }
    return OCCONFIG_OK;
}

occonfig_code occ_json_patch(const occonfig_value **result, occ_arena *arena,
                             const occonfig_value *base, const occonfig_value *patch,
                             occonfig_error **error)
{
    patching job = {.graft.arena = arena, .root = base};

    *result = NULL;
    if (!occ_is(patch, OCCONFIG_TYPE_LIST))
        return occ_fail(error, OCCONFIG_ESYNTAX, "a JSON patch must be a list of operations");
    if (patch->len > MAX_OPERATIONS)
        return occ_fail(error, OCCONFIG_ELIMIT, "size limit: a patch has over 10,000 operations");

    occonfig_code code = perform_all(&job, patch, error);
    occonfig_code finished = occ_graft_finish(&job.graft, code == OCCONFIG_OK ? error : NULL);
    if (code == OCCONFIG_OK && finished == OCCONFIG_OK)
        *result = job.root;
    return code == OCCONFIG_OK ? finished : code;
}
