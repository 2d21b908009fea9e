#include "base/text.h"
#include "config/conditions.h"
#include "formats/time.h"
#include "object/object.h"
#include "value/patch.h"

occ_revision occ_revision_begin(occ_task *task, const occonfig_object *object)
{
    return (occ_revision){task, occonfig_object_ref(object)};
}

occonfig_code occ_revision_finish(const occonfig_object **changed, occ_revision *revision)
{
    if (revision->task->code == OCCONFIG_OK)
        *changed = revision->object;
    else
        occonfig_object_unref(revision->object);
    return revision->task->code;
}

static occonfig_code edit(const occonfig_object **changed, void *owner, const occonfig_value *root,
                          const char *pointer, const occonfig_value *value, occonfig_error **error)
{
    occ_arena *arena = occ_shared_arena(owner);

    if (value)
        OCC_TRY(occ_value_set(&root, arena, root, pointer, value, error));
    else
        OCC_TRY(occ_value_remove(&root, arena, root, pointer, error));
    return occ_object_wrap(changed, owner, root, NULL, error);
}

void occ_revise(occ_revision *revision, const char *pointer, const occonfig_value *value)
{
    const occonfig_value *root = occonfig_object_value(revision->object);
    const occonfig_object *changed = NULL;
    occ_task *task = revision->task;

    if (task->code != OCCONFIG_OK ||
        occonfig_value_equal(occonfig_value_find(root, pointer), value))
        return;
    void *owner = occ_shared_new(0);
    task->code = owner ? edit(&changed, owner, root, pointer, value, task->error)
                       : occ_fail_nomem(task->error);
    if (task->code != OCCONFIG_OK) {
        occ_shared_unref(owner);
        return;
    }
    occonfig_object_unref(revision->object);
    revision->object = changed;
}

typedef struct condition_change {
    const char *type, *status, *reason, *message;
    int64_t now;
} condition_change;

/* Members that this library does not know stay, as does the order. `old` may be nothing. */
static void put_condition(occ_builder *builder, occ_cursor old, const condition_change *change)
{
    char time[OCC_TIME_SIZE];

    occ_open_map(builder, NULL);
    OCC_EACH_MEMBER (member, old.value) {
        const char *key = occonfig_value_string(&member->key);
        if ((occ_streq(key, "reason") && !change->reason) ||
            (occ_streq(key, "message") && !change->message))
            continue;
        occ_put_key(builder, member);
        occ_put_borrowed(builder, NULL, &member->value);
    }
    occ_put_string(builder, "type", change->type);
    occ_put_string(builder, "status", change->status);
    if (!occ_text_is(old, "status", change->status) || !occ_text(old, "lastTransitionTime"))
        occ_put_string(builder, "lastTransitionTime", occ_time_format(time, change->now));
    occ_put_string(builder, "reason", change->reason);
    occ_put_string(builder, "message", change->message);
    occ_close(builder);
}

void occ_revise_condition(occ_revision *revision, const char *type, const char *status,
                          const char *reason, const char *message, int64_t now)
{
    occ_cursor root = occ_read_any(revision->task, revision->object);
    occ_cursor old = occ_condition(root, type);
    const occonfig_value *conditions;
    occ_arena scratch = {0};
    occ_builder builder = {.arena = &scratch};
    occ_buffer repaired = {0};

    if (!status && !old.value)
        return;
    occ_add_repaired(&repaired, message, message ? strlen(message) : 0);
    condition_change change = {type, status, reason, message ? occ_buffer_text(&repaired) : NULL,
                               now};
    if (repaired.failed)
        occ_task_nomem(revision->task);
    occ_open_list(&builder, NULL);
    OCC_EACH_AT (condition, root, "status.conditions") {
        if (status && condition.value == old.value)
            put_condition(&builder, old, &change);
        else if (status || !occ_text_is(condition, "type", type))
            occ_put_borrowed(&builder, NULL, condition.value);
    }
    if (!old.value)
        put_condition(&builder, old, &change);
    occ_close(&builder);
    conditions = occ_task_build(revision->task, &builder);
    occ_revise(revision, "/status/conditions", conditions);
    occ_buffer_free(&repaired);
    occ_arena_free(&scratch);
}
