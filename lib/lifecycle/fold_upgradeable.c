/* Upgradeable. Up to 4.22 each check has a reason and a condition of its own; from 4.23 each
 * blocker is a risk with a name. */
#include "lifecycle/fold.h"

typedef enum check {
    OVERRIDES,
    ADMIN_GATES,
    OPERATORS,
    DELETES,
    UPDATE,
    CHECKS,
} check;

static const struct {
    char condition[36], reason[32], risk[28];
} checks[CHECKS] = {
    [OVERRIDES] = {"UpgradeableClusterVersionOverrides", "ClusterVersionOverridesSet",
                   "ClusterVersionOverrides"},
    [ADMIN_GATES] = {"UpgradeableAdminAckRequired", "AdminAckRequired", "AdminAck"},
    [OPERATORS] = {"UpgradeableClusterOperators", "ClusterOperatorsNotUpgradeable",
                   "ClusterOperatorUpgradeable-"},
    [DELETES] = {"UpgradeableDeletesInProgress", "ResourceDeletesInProgress",
                 "ResourceDeletionInProgress"},
    [UPDATE] = {"UpgradeableUpgradeInProgress", "UpdateInProgress", "ClusterVersionUpdating"},
};

typedef struct blockers {
    occonfig_strings messages;
    const char *risk; /* the last one's name */
    struct {
        occonfig_strings messages;
        const char *reason;
    } of[CHECKS];
    size_t failed_checks;
} blockers;

static void block(occ_task *task, blockers *found, check which, const char *subject,
                  const char *message)
{
    found->failed_checks += !found->of[which].reason;
    found->of[which].reason = checks[which].reason;
    found->risk = occ_task_format(task, "%s%s", checks[which].risk, subject);
    OCC_APPEND(task, &found->of[which].messages, message);
    OCC_APPEND(task, &found->messages, message);
}

static void check_operators(const occ_fold *fold, blockers *found)
{
    const char *moves = occ_release_at_least(&fold->release, 4, 22) ? "minor or major" : "minor";

    for (size_t i = 0; i < fold->operators.len; i++) {
        const occ_operator *entry = fold->operators.items[i];
        occ_cursor condition = occ_condition(entry->root, "Upgradeable");
        if (!occ_text_is(condition, "status", "False"))
            continue;
        block(fold->task, found, OPERATORS, entry->name,
              occ_task_format(fold->task, "Cluster operator %s blocks %s updates: %s", entry->name,
                              moves, occ_text_or(condition, "message", "it does not say why")));
        if (found->of[OPERATORS].messages.len == 1)
            found->of[OPERATORS].reason =
                occ_text_or(condition, "reason", checks[OPERATORS].reason);
    }
}

static blockers find_blockers(const occ_fold *fold)
{
    const occonfig_strings *gates = fold->options.admin_gates;
    occ_task *task = fold->task;
    blockers found = {0};

    if (occ_has_unmanaged_override(fold->version))
        block(task, &found, OVERRIDES, "", "spec.overrides leaves resources unmanaged");
    for (size_t i = 0; gates && i < gates->len; i++)
        block(task, &found, ADMIN_GATES, gates->items[i],
              occ_task_format(task, "An administrator must acknowledge %s", gates->items[i]));
    check_operators(fold, &found);
    if (fold->options.deleting)
        block(task, &found, DELETES, "", "Resources of an earlier release are still being deleted");
    if (fold->phase != OCC_SETTLED && occ_release_at_least(&fold->release, 4, 19))
        block(task, &found, UPDATE, "", "An update is under way");
    return found;
}

static const char *overall_reason(const blockers *found, bool by_risk)
{
    if ((by_risk ? found->messages.len : found->failed_checks) > 1)
        return "MultipleReasons";
    if (by_risk)
        return occ_is_reason(found->risk) ? found->risk : "RiskNameNotCompatibleWithReasonProperty";
    for (check which = 0; which < CHECKS; which++) {
        if (found->of[which].reason)
            return found->of[which].reason;
    }
    return NULL;
}

/* `status` with those messages, or with none, absent. */
static void set_blocked(occ_fold *fold, const char *type, const char *status, const char *reason,
                        const occonfig_strings *messages)
{
    if (!messages->len)
        occ_fold_set(fold, type, NULL, NULL, NULL);
    else if (messages->len == 1)
        occ_fold_set(fold, type, status, reason, messages->items[0]);
    else
        occ_fold_set(fold, type, status, reason,
                     occ_bullets(fold->task, "Several things block an update", messages));
}

void occ_fold_upgradeable(occ_fold *fold)
{
    static const occonfig_strings none;
    blockers found = find_blockers(fold);
    bool by_risk = occ_release_at_least(&fold->release, 4, 23);
    bool itemized = !by_risk && found.failed_checks > 1;

    set_blocked(fold, "Upgradeable", "False", overall_reason(&found, by_risk), &found.messages);

    /* The update's condition is the only one that the version operator sets to True. */
    for (check which = 0; which < CHECKS; which++)
        set_blocked(fold, checks[which].condition, which == UPDATE ? "True" : "False",
                    found.of[which].reason, itemized ? &found.of[which].messages : &none);
}
