#include <occonfig/condition.h>

#include "base/text.h"
#include "config/conditions.h"
#include "formats/time.h"

enum {
    DEGRADED_INERTIA_MS = 2 * 60 * 1000,
};

bool occ_is_reason(const char *text)
{
    if (!text || !occ_is_letter(*text))
        return false;
    for (; *text; text++) {
        bool inner_mark = text[1] && (*text == ',' || *text == ':');
        if (!occ_is_letter(*text) && !occ_is_digit(*text) && *text != '_' && !inner_mark)
            return false;
    }
    return true;
}

occonfig_code occonfig_condition_is(bool *holds, const occonfig_object *object, const char *type,
                                    const char *status, occonfig_error **error)
{
    occ_task task = {.error = error};

    OCC_REQUIRE(holds, error);
    *holds = false;
    OCC_REQUIRE(object, error);
    OCC_REQUIRE(type, error);
    OCC_REQUIRE(status, error);
    bool matches = occ_condition_is(occ_read_any(&task, object), type, status);
    *holds = matches && task.code == OCCONFIG_OK;
    return task.code;
}

static void emit_condition(occ_task *task, const occonfig_condition *from)
{
    occonfig_condition *condition = task->result;
    char time[OCC_TIME_SIZE];

    condition->type = occ_emit_string(task, "type", from->type);
    condition->status = occ_emit_string(task, "status", from->status);
    condition->reason = occ_emit_string(task, "reason", from->reason);
    condition->message = occ_emit_string(task, "message", from->message);
    condition->since = from->since;
    occ_emit_string(task, "lastTransitionTime",
                    from->since.present ? occ_time_format(time, from->since.value) : NULL);
}

static occonfig_condition read_condition(occ_cursor at)
{
    return (occonfig_condition){
        .raw = at.value,
        .type = occ_text_or(at, "type", ""),
        .status = occ_text_or(at, "status", "Unknown"),
        .reason = occ_text(at, "reason"),
        .message = occ_text(at, "message"),
        .since = occ_seconds(at, "lastTransitionTime"),
    };
}

occonfig_code occonfig_condition_get(const occonfig_condition **condition,
                                     const occonfig_object *object, const char *type,
                                     occonfig_error **error)
{
    occ_task task;

    OCC_RESULT(condition, error);
    OCC_REQUIRE(object, error);
    OCC_REQUIRE(type, error);
    OCC_TRY(occ_task_begin(&task, sizeof **condition, error));

    occ_cursor root = occ_read_any(&task, object);
    occonfig_condition found = read_condition(occ_condition(root, type));
    if (!found.raw)
        occ_reject(root, "status.conditions", OCCONFIG_EABSENT, "has none of type %s", type);
    emit_condition(&task, &found);
    return occ_task_finish(condition, &task);
}

void occonfig_condition_free(const occonfig_condition *condition)
{
    occ_shared_unref(condition);
}

/* Whether it is UTF-8, but perhaps for a last character that snprintf() or the like cut short. */
static bool is_text_cut_anywhere(const char *text)
{
    size_t len = strlen(text), valid = occ_utf8_prefix(text, len);
    unsigned char first = (unsigned char)text[valid];

    return valid == len || (len - valid < 4 && first >= 0xC2 && first <= 0xF4);
}

occonfig_code occonfig_condition_set(const occonfig_object **changed, const occonfig_object *object,
                                     const char *type, const char *status, const char *reason,
                                     const char *message, int64_t now, occonfig_error **error)
{
    occ_task task = {.error = error};

    OCC_RESULT(changed, error);
    OCC_REQUIRE(object, error);
    OCC_REQUIRE(status, error);
    if (occ_is_empty(type))
        return occ_fail(error, OCCONFIG_EARGUMENT, "a condition needs a type");
    if (!occ_streq(status, "True") && !occ_streq(status, "False") && !occ_streq(status, "Unknown"))
        return occ_fail(error, OCCONFIG_EARGUMENT,
                        "a condition's status is True, False or Unknown, not \"%s\"", status);
    if (message && !is_text_cut_anywhere(message))
        return occ_fail(error, OCCONFIG_EARGUMENT, "the message is not valid UTF-8");

    occ_revision revision = occ_revision_begin(&task, object);
    occ_revise_condition(&revision, type, status, reason, message, now);
    return occ_revision_finish(changed, &revision);
}

occonfig_code occonfig_condition_remove(const occonfig_object **changed,
                                        const occonfig_object *object, const char *type,
                                        occonfig_error **error)
{
    occ_task task = {.error = error};

    OCC_RESULT(changed, error);
    OCC_REQUIRE(object, error);
    OCC_REQUIRE(type, error);

    occ_revision revision = occ_revision_begin(&task, object);
    occ_revise_condition(&revision, type, NULL, NULL, NULL, 0);
    return occ_revision_finish(changed, &revision);
}

typedef struct condition_list {
    size_t len;
    const occonfig_condition *const *items;
} condition_list;

static int compare_types(const void *a, const void *b)
{
    return strcmp((*(const occonfig_condition *const *)a)->type,
                  (*(const occonfig_condition *const *)b)->type);
}

/* The conditions whose type ends in `suffix`, in order of type. */
static condition_list gather(occ_cursor object, const char *suffix)
{
    condition_list list = {0};

    OCC_EACH_AT (at, object, "status.conditions") {
        if (!occ_ends_with(occ_text(at, "type"), suffix))
            continue;
        occonfig_condition *condition = occ_task_alloc(object.task, 1, sizeof *condition);
        if (!condition)
            break;
        *condition = read_condition(at);
        OCC_APPEND(object.task, &list, condition);
    }
    OCC_SORT(&list, compare_types);
    return list;
}

/* Gives `sum` the latest time of the parts, and each line of their messages under its type. */
static void merge_parts(occ_task *task, occonfig_condition *sum, const condition_list *parts)
{
    occonfig_strings lines = {0};

    for (size_t i = 0; i < parts->len; i++) {
        const occonfig_condition *part = parts->items[i];
        occonfig_strings own = {0};
        occ_task_split(task, &own, part->message, '\n');
        for (size_t j = 0; j < own.len; j++)
            OCC_APPEND(task, &lines, occ_task_format(task, "%s: %s", part->type, own.items[j]));
        if (part->since.present && (!sum->since.present || part->since.value > sum->since.value))
            sum->since = part->since;
    }
    sum->message = lines.len ? occ_task_join(task, &lines, "\n") : NULL;
}

/* "Certs_Expired::Router_Down". */
static const char *merged_reason(occ_task *task, const char *suffix, const condition_list *parts)
{
    occonfig_strings reasons = {0};

    for (size_t i = 0; i < parts->len; i++) {
        const occonfig_condition *part = parts->items[i];
        const char *name = occ_task_copy(task, part->type, strlen(part->type) - strlen(suffix));
        if (part->reason)
            name = *name ? occ_task_format(task, "%s_%s", name, part->reason) : part->reason;
        if (*name)
            OCC_APPEND(task, &reasons, name);
    }
    occ_strings_sort(&reasons);
    return reasons.len ? occ_task_join(task, &reasons, "::") : NULL;
}

static occonfig_condition roll_up(occ_cursor object, const char *type, int64_t now,
                                  int64_t inertia_ms)
{
    bool good_if_true = occ_streq(type, "Available") || occ_streq(type, "Upgradeable");
    const char *good = good_if_true ? "True" : "False", *opposite = good_if_true ? "False" : "True";
    occonfig_condition sum = {.type = type, .status = "Unknown", .reason = "NoData"};
    condition_list all = gather(object, type), bad = {0};
    bool lasting = false;

    for (size_t i = 0; i < all.len; i++) {
        const occonfig_condition *part = all.items[i];
        if (occ_streq(part->status, good))
            continue;
        OCC_APPEND(object.task, &bad, part);
        if (occ_streq(part->status, opposite))
            sum.status = opposite;
        lasting |= inertia_ms <= 0 || part->since.value + inertia_ms / 1000 < now;
    }
    if (lasting) {
        sum.reason = merged_reason(object.task, type, &bad);
    } else if (all.len) {
        sum.status = good;
        sum.reason = "AsExpected";
    }
    merge_parts(object.task, &sum, lasting ? &bad : &all);
    return sum;
}

occonfig_code occonfig_condition_roll_up(const occonfig_condition **condition,
                                         const occonfig_object *object, const char *type,
                                         int64_t now, const occonfig_roll_up_options *options,
                                         occonfig_error **error)
{
    occonfig_roll_up_options settings;
    occ_task task;

    OCC_RESULT(condition, error);
    OCC_REQUIRE(object, error);
    OCC_REQUIRE(type, error);
    OCC_TRY(occ_options_read(&settings, sizeof settings, options, error));
    OCC_TRY(occ_task_begin(&task, sizeof **condition, error));

    if (!settings.inertia_ms && occ_streq(type, "Degraded"))
        settings.inertia_ms = DEGRADED_INERTIA_MS;
    occonfig_condition sum = roll_up(occ_read_any(&task, object), type, now, settings.inertia_ms);
    emit_condition(&task, &sum);
    return occ_task_finish(condition, &task);
}

/* "False (Reason: message)". */
static const char *describe(occ_task *task, const occonfig_condition *condition)
{
    if (!condition)
        return "absent";
    const char *reason = condition->reason, *message = condition->message;
    if (reason && message)
        return occ_task_format(task, "%s (%s: %s)", condition->status, reason, message);
    if (reason || message)
        return occ_task_format(task, "%s (%s)", condition->status, reason ? reason : message);
    return condition->status;
}

static const char *diff(occ_task *task, condition_list before, condition_list after)
{
    occonfig_strings lines = {0};

    for (size_t i = 0, j = 0; i < before.len || j < after.len;) {
        int order = i == before.len  ? 1
                    : j == after.len ? -1
                                     : compare_types(&before.items[i], &after.items[j]);
        const char *type = order <= 0 ? before.items[i]->type : after.items[j]->type;
        const char *was = describe(task, order <= 0 ? before.items[i++] : NULL);
        const char *is = describe(task, order >= 0 ? after.items[j++] : NULL);
        if (!occ_streq(was, is))
            OCC_APPEND(task, &lines, occ_task_format(task, "%s: %s -> %s\n", type, was, is));
    }
    return occ_task_join(task, &lines, "");
}

occonfig_code occonfig_condition_diff(char **text, const occonfig_object *before,
                                      const occonfig_object *after, occonfig_error **error)
{
    occ_arena scratch = {0};
    occ_task task = {.error = error, .json.arena = &scratch};

    OCC_RESULT(text, error);
    condition_list old = gather(occ_read_any(&task, before), "");
    condition_list new = gather(occ_read_any(&task, after), "");
    *text = occ_task_hand_out(&task, diff(&task, old, new));
    occ_arena_free(&scratch);
    return task.code;
}
