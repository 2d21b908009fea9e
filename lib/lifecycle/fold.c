/* Failing and Progressing, from the operators that are not done. */
#include "lifecycle/fold.h"

enum {
    DEGRADED_GRACE_MINUTES = 40,
    SLOW_MINUTES = 30,
    SLOW_MACHINE_CONFIG_MINUTES = 90, /* it reboots every node */
};

/* Why an operator is not done, in the order of the tests. */
typedef enum holdup {
    NO_VERSIONS,
    NOT_AVAILABLE,
    DEGRADED,
    UPDATING,
    DONE,
} holdup;

static const struct {
    char reason[16], one[24], several[24];
} holdups[DONE] = {
    [NO_VERSIONS] = {"NoVersions", "declares no versions", "declare no versions"},
    [NOT_AVAILABLE] = {"NotAvailable", "is not available", "are not available"},
    [DEGRADED] = {"Degraded", "is degraded", "are degraded"},
    [UPDATING] = {"Updating", "is updating versions", "are updating versions"},
};

typedef struct tally {
    size_t total;
    occonfig_strings names[DONE + 1];
    occonfig_strings overdue[DONE + 1]; /* those of them that have been waited for too long */
} tally;

typedef struct complaint {
    const char *reason, *message; /* NULL for none */
    size_t groups;
} complaint;

static bool has_versions(const occ_fold *fold, occ_cursor live, occ_cursor manifest)
{
    const char *desired = occ_desired_version(fold->version);

    if (!fold->options.expected)
        return !desired || occ_streq(occ_operator_version(live, "operator"), desired);
    OCC_EACH_AT (entry, manifest, "status.versions") {
        if (!occ_text_is(entry, "version", occ_operator_version(live, occ_text(entry, "name"))))
            return false;
    }
    return true;
}

static holdup examine(const occ_fold *fold, occ_cursor live, occ_cursor manifest)
{
    if (fold->options.expected && !occ_count(occ_at(manifest, "status.versions")))
        return NO_VERSIONS;
    if (!occ_condition_is(live, "Available", "True"))
        return NOT_AVAILABLE;
    if (!occ_condition_is(live, "Degraded", "False"))
        return DEGRADED;
    if (fold->phase != OCC_INSTALLING && !has_versions(fold, live, manifest))
        return UPDATING;
    return DONE;
}

static int64_t waiting_since(const occ_fold *fold, const char *name, occ_cursor live, holdup why)
{
    if (fold->options.waiting_since)
        return fold->options.waiting_since(name, fold->options.data);

    occ_cursor condition = occ_condition(live, why == DEGRADED ? "Degraded" : "Progressing");
    occ_cursor update = occ_item(occ_at(fold->version, "status.history"), 0);
    occonfig_int changed = occ_seconds(condition, "lastTransitionTime");
    occonfig_int started = occ_seconds(update, "startedTime");
    /* One that is not Progressing has yet to have its turn. */
    if ((why == UPDATING && !occ_text_is(condition, "status", "True")) ||
        (!changed.present && !started.present))
        return fold->now;
    return changed.value > started.value ? changed.value : started.value;
}

static bool is_overdue(const occ_fold *fold, const char *name, occ_cursor live, holdup why)
{
    int minutes = why == DEGRADED                     ? DEGRADED_GRACE_MINUTES
                  : occ_streq(name, "machine-config") ? SLOW_MACHINE_CONFIG_MINUTES
                                                      : SLOW_MINUTES;
    int64_t waited;

    if (why != DEGRADED && why != UPDATING)
        return false;
    return !__builtin_sub_overflow(fold->now, waiting_since(fold, name, live, why), &waited) &&
           waited > minutes * 60;
}

static tally count_operators(const occ_fold *fold)
{
    occ_operators expected = fold->options.expected
                                 ? occ_operators_read(fold->task, fold->options.expected)
                                 : fold->operators;
    tally count = {.total = expected.len};

    for (size_t i = 0; i < expected.len; i++) {
        const char *name = expected.items[i]->name;
        occ_cursor live = occ_operators_find(fold->task, &fold->operators, name);
        holdup why = examine(fold, live, expected.items[i]->root);
        OCC_APPEND(fold->task, &count.names[why], name);
        if (is_overdue(fold, name, live, why))
            OCC_APPEND(fold->task, &count.overdue[why], name);
    }
    return count;
}

/* Of the holdups that come before `end`. */
static complaint complain(occ_task *task, const tally *count, holdup end)
{
    occonfig_strings messages = {0};
    complaint sum = {0};

    for (holdup why = 0; why < end; why++) {
        const occonfig_strings *names = &count->names[why];
        const char *plural = names->len > 1 ? "s" : "";
        if (!names->len)
            continue;
        sum.reason = occ_task_format(task, "ClusterOperator%s%s", plural, holdups[why].reason);
        sum.message = occ_task_format(task, "Cluster operator%s %s %s", plural,
                                      occ_task_join(task, names, ", "),
                                      *plural ? holdups[why].several : holdups[why].one);
        sum.groups++;
        OCC_APPEND(task, &messages, sum.message);
    }
    if (sum.groups > 1) {
        occ_strings_sort(&messages);
        sum.reason = "MultipleErrors";
        sum.message = occ_bullets(task, "Several errors hold the cluster back", &messages);
    }
    return sum;
}

static void fold_settled(occ_fold *fold, const char *version, complaint all)
{
    const char *message =
        all.groups
            ? occ_task_format(fold->task, "Error while reconciling %s: %s", version, all.message)
            : occ_task_format(fold->task, "Cluster version is %s", version);

    occ_fold_set(fold, "Failing", all.groups ? "True" : "False", all.reason, all.message);
    occ_fold_set(fold, "Progressing", "False", all.reason, message);
}

/* `why` is the one holdup that there is, and no failure yet. */
static void fold_waiting(occ_fold *fold, const char *version, const tally *count, holdup why,
                         const char *reason)
{
    occ_task *task = fold->task;
    size_t done = count->names[DONE].len;
    const char *message =
        occ_task_format(task, "Working towards %s: %zu of %zu done (%zu%% complete)", version, done,
                        count->total, count->total ? done * 100 / count->total : 0);

    if (why != DONE)
        message = occ_task_format(task, "%s, waiting on %s", message,
                                  occ_task_join(task, &count->names[why], ", "));
    if (count->overdue[why].len && occ_release_at_least(&fold->release, 4, 16))
        occ_fold_set(fold, "Failing", "Unknown", "SlowClusterOperator",
                     occ_task_format(task, "Waiting longer than usual on %s",
                                     occ_task_join(task, &count->overdue[why], ", ")));
    else
        occ_fold_set(fold, "Failing", "False", NULL, NULL);
    occ_fold_set(fold, "Progressing", "True", reason, message);
}

static void fold_health(occ_fold *fold)
{
    const char *version = occ_desired_version(fold->version);
    tally count = count_operators(fold);
    complaint all = complain(fold->task, &count, DONE);
    complaint faults = complain(fold->task, &count, UPDATING);
    /* The grace is for operators that are degraded while nothing else is amiss. */
    bool in_grace = fold->phase == OCC_UPDATING && all.groups == 1 && count.names[DEGRADED].len &&
                    !count.overdue[DEGRADED].len;

    if (!version)
        version = "an unknown version";
    if (fold->phase == OCC_SETTLED) {
        fold_settled(fold, version, all);
    } else if (in_grace || !faults.groups) {
        fold_waiting(fold, version, &count,
                     in_grace     ? DEGRADED
                     : all.groups ? UPDATING
                                  : DONE,
                     all.reason);
    } else {
        occ_fold_set(fold, "Failing", "True", faults.reason, faults.message);
        occ_fold_set(fold, "Progressing", "True", all.reason,
                     occ_task_format(fold->task, "Unable to apply %s: %s", version, all.message));
    }
}

static void choose_release(occ_fold *fold)
{
    const occonfig_strings *known = occonfig_releases();
    const char *name = fold->options.release;

    if (name && !occ_release_parse(&fold->release, name))
        occ_task_fail(fold->task, OCCONFIG_EARGUMENT, NULL, OCC_NOT_RELEASE, name);
    if (!name && !occ_release_parse(&fold->release, occ_desired_version(fold->version)))
        occ_release_parse(&fold->release, known->items[known->len - 1]);
}

occonfig_code occonfig_status_fold(const occonfig_object **changed,
                                   const occonfig_object *cluster_version,
                                   const occonfig_object *operators, int64_t now,
                                   const occonfig_fold_options *options, occonfig_error **error)
{
    occ_arena scratch = {0};
    occ_task task = {.error = error, .json.arena = &scratch};
    occ_fold fold = {.task = &task, .now = now};

    OCC_RESULT(changed, error);
    OCC_REQUIRE(cluster_version, error);
    OCC_REQUIRE(operators, error);
    OCC_TRY(occ_options_read(&fold.options, sizeof fold.options, options, error));

    fold.version = occ_read(&task, cluster_version, "ClusterVersion");
    fold.operators = occ_operators_read(&task, operators);
    fold.phase = occ_phase_of(fold.version);
    fold.revision = occ_revision_begin(&task, cluster_version);
    choose_release(&fold);
    fold_health(&fold);
    occ_fold_upgradeable(&fold);
    occ_arena_free(&scratch);
    return occ_revision_finish(changed, &fold.revision);
}
