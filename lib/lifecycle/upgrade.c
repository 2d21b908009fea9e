#include <occonfig/upgrade.h>

#include "config/conditions.h"
#include "config/version.h"
#include "object/object.h"

enum {
    MAX_CONFLICTS = 10,
};

typedef struct review {
    occ_task *task;
    occonfig_upgrade_options options;
    occ_cursor root;
    const char *version, *image; /* of the target, as far as they are known */
    occonfig_strings blockers, warnings;
} review;

/* Records a blocker, or if it is `waived`, a warning. */
OCCONFIG_PRINTF(4, 5)
static void object_to(review *check, bool waived, const char *reason, const char *format, ...)
{
    occonfig_strings *list = waived ? &check->warnings : &check->blockers;
    va_list arguments;

    va_start(arguments, format);
    const char *text = occ_vsprintf(check->task->json.arena, format, arguments);
    va_end(arguments);
    if (text)
        OCC_APPEND(check->task, list, occ_task_format(check->task, "%s: %s", reason, text));
    else
        occ_task_nomem(check->task);
}

/* Finding the target */

static const char *digest_of(const char *image)
{
    const char *at = image ? strrchr(image, '@') : NULL;

    return at && strchr(at, ':') && !occ_ends_with(at, ":") ? at : NULL;
}

/* A mirror has another name for the same digest. */
static bool is_target(const review *check, occ_cursor release)
{
    const char *image = occ_text(release, "image");

    if (!check->image)
        return occ_text_is(release, "version", check->version);
    return occ_streq(image, check->image) || occ_streq(digest_of(image), digest_of(check->image));
}

static void take_release(review *check, occ_cursor release)
{
    check->version = occ_text(release, "version");
    if (!check->image)
        check->image = occ_text(release, "image");
}

static void prefer_newer(review *check, occ_cursor release)
{
    const char *name = occ_text(release, "version");
    occ_semver candidate, best;

    if (occ_semver_parse(&candidate, name) &&
        (!occ_semver_parse(&best, check->version) || occ_semver_compare(&candidate, &best) > 0))
        check->version = name;
}

static void choose_latest(review *check)
{
    occ_cursor retrieved = occ_condition(check->root, "RetrievedUpdates");

    OCC_EACH_AT (release, check->root, "status.availableUpdates")
        prefer_newer(check, release);
    OCC_EACH_AT (update, check->root, "status.conditionalUpdates") {
        if (check->options.allow_not_recommended)
            prefer_newer(check, occ_at(update, "release"));
    }
    if (!check->version && retrieved.value && !occ_text_is(retrieved, "status", "True"))
        object_to(check, false, occ_text_or(retrieved, "reason", "RetrievedUpdates"),
                  "the cluster cannot tell what updates there are: %s",
                  occ_text_or(retrieved, "message", "it does not say why"));
}

static void read_target(review *check, const char *target)
{
    occ_semver version;

    if (occ_streq(target, "latest"))
        choose_latest(check);
    else if (occ_semver_parse(&version, target))
        check->version = target;
    else if (!strpbrk(target, "/@:"))
        occ_task_fail(check->task, OCCONFIG_EARGUMENT, NULL, OCC_NOT_SEMVER, target);
    else if (digest_of(target) || check->options.force)
        check->image = target;
    else
        occ_task_fail(check->task, OCCONFIG_EARGUMENT, NULL,
                      "the image \"%s\" has no digest, so the cluster cannot verify it", target);
}

static bool find_offer(review *check)
{
    OCC_EACH_AT (release, check->root, "status.availableUpdates") {
        if (is_target(check, release)) {
            take_release(check, release);
            return true;
        }
    }
    OCC_EACH_AT (update, check->root, "status.conditionalUpdates") {
        if (!is_target(check, occ_at(update, "release")))
            continue;
        occ_cursor advice = occ_item_with(occ_at(update, "conditions"), "type", "Recommended");
        take_release(check, occ_at(update, "release"));
        if (!occ_text_is(advice, "status", "True"))
            object_to(check, check->options.allow_not_recommended, "NotRecommended", "%s: %s",
                      occ_text_or(advice, "reason", "UnknownConditionType"),
                      occ_text_or(advice, "message", "the cluster does not say why"));
        return true;
    }
    return false;
}

static void check_offer(review *check)
{
    const char *channel = occ_text(check->root, "spec.channel");
    const char *target = check->image ? check->image : check->version;
    bool waived = check->image && check->options.allow_explicit;

    if (find_offer(check))
        return;
    if (channel)
        object_to(check, waived, "UnknownUpdate", "channel %s does not offer this cluster %s",
                  channel, target);
    else
        object_to(check, waived, "NoChannel", "the cluster has no channel to offer it %s", target);

    /* An image that the cluster once ran has a version to check. */
    OCC_EACH_AT (entry, check->root, "status.history") {
        if (!check->version && is_target(check, entry))
            take_release(check, entry);
    }
}

/* The preconditions */

static void check_health(review *check)
{
    static const char types[][12] = {"Invalid", "Failing", "Progressing"};

    for (size_t i = 0; i < OCC_COUNT(types); i++) {
        occ_cursor condition = occ_condition(check->root, types[i]);
        if (occ_text_is(condition, "status", "True"))
            object_to(check, check->options.allow_warnings, types[i], "%s",
                      occ_text_or(condition, "message", "the cluster does not say why"));
    }
}

static bool same_minor(const occ_semver *a, const occ_semver *b)
{
    return a->major == b->major && a->minor == b->minor;
}

/* The newest entry of the history that is not the desired release, or NULL. */
static const char *previous_version(occ_cursor root)
{
    const char *image = occ_text_or(root, "status.desired.image", "");

    OCC_EACH_AT (entry, root, "status.history") {
        if (!occ_text_is(entry, "version", occ_desired_version(root)) ||
            !occ_streq(occ_text_or(entry, "image", ""), image))
            return occ_text(entry, "version");
    }
    return NULL;
}

static void check_rollback(review *check, const occ_semver *from, const occ_semver *to)
{
    if (!occ_release_at_least(from, 4, 14) || !same_minor(from, to) ||
        !occ_streq(previous_version(check->root), check->version))
        object_to(check, check->options.force, "LowDesiredVersion",
                  "%s is older than %s, and a cluster does not roll back that far", check->version,
                  occ_desired_version(check->root));
}

static void check_distance(review *check, const occ_semver *from, const occ_semver *to)
{
    const char *current = occ_desired_version(check->root);
    bool into_5_0 = from->major == 4 && from->minor >= 22 && to->major == 5 && to->minor == 0;

    if (to->major > from->major && !into_5_0)
        object_to(check, check->options.force, "MajorVersionUpdate",
                  "%s is of a later major version than %s", check->version, current);
    if (to->major == from->major && to->minor - from->minor > 1)
        object_to(check, check->options.force, "MultipleMinorVersionsUpdate",
                  "%s is more than one minor version after %s", check->version, current);
}

static void check_upgradeable(review *check, bool waived)
{
    occ_cursor condition = occ_condition(check->root, "Upgradeable");

    if (occ_text_is(condition, "status", "False"))
        object_to(check, waived, occ_text_or(condition, "reason", "NotUpgradeable"),
                  "Upgradeable is False: %s",
                  occ_text_or(condition, "message", "the cluster does not say why"));
}

/* As the version operator does, this starts from the desired version, reached or not. */
static void check_move(review *check)
{
    const char *current = occ_desired_version(check->root);
    occ_semver from, to;

    if (!occ_semver_parse(&from, current)) {
        object_to(check, true, "InvalidCurrentVersion", OCC_NOT_SEMVER, current ? current : "");
    } else if (!check->version) {
        object_to(check, true, "UnknownVersion", "only the cluster can check the image's version");
        check_upgradeable(check, true);
    } else if (!occ_semver_parse(&to, check->version)) {
        object_to(check, check->options.force, "InvalidDesiredVersion", OCC_NOT_SEMVER,
                  check->version);
    } else {
        bool back = occ_semver_compare(&to, &from) < 0;
        if (back)
            check_rollback(check, &from, &to);
        check_distance(check, &from, &to);
        if (!back && !same_minor(&from, &to))
            check_upgradeable(check, check->options.force);
        else if (occ_has_unmanaged_override(check->root))
            object_to(check, check->options.force || occ_release_at_least(&from, 4, 22),
                      "ClusterVersionOverridesSet", "spec.overrides leaves resources unmanaged");
    }
}

/* Returns whether there is anything to ask of the cluster. */
static bool run_checks(review *check)
{
    occ_cursor desired = occ_at(check->root, "status.desired");
    occ_cursor pending = occ_at(check->root, "spec.desiredUpdate");

    if (!check->version && !check->image)
        return false;

    /* The same digest under another name is a move to that mirror. */
    if (check->image ? occ_text_is(desired, "image", check->image) : is_target(check, desired)) {
        take_release(check, desired);
        const char *other = occ_text(pending, "version");
        if (other && !occ_streq(other, check->version))
            object_to(check, true, "PendingUpdate", "spec.desiredUpdate still asks for %s", other);
        return false;
    }
    check_offer(check);
    check_health(check);
    check_move(check);
    return true;
}

occonfig_code occonfig_upgrade_check(const occonfig_upgrade **upgrade,
                                     const occonfig_object *cluster_version, const char *target,
                                     const occonfig_upgrade_options *options,
                                     occonfig_error **error)
{
    occ_task task;
    review check = {.task = &task};

    OCC_RESULT(upgrade, error);
    OCC_REQUIRE(cluster_version, error);
    OCC_REQUIRE(target, error);
    OCC_TRY(occ_options_read(&check.options, sizeof check.options, options, error));
    OCC_TRY(occ_task_begin(&task, sizeof **upgrade, error));

    check.root = occ_read(&task, cluster_version, "ClusterVersion");
    read_target(&check, target);
    bool needed = run_checks(&check);

    occonfig_upgrade *result = task.result;
    result->allowed = occ_emit_bool(&task, "allowed", !check.blockers.len);
    result->blockers = occ_emit_strings(&task, "blockers", &check.blockers);
    result->warnings = occ_emit_strings(&task, "warnings", &check.warnings);
    result->needed = occ_emit_bool(&task, "needed", needed);
    result->version = occ_emit_string(&task, "version", check.version);
    result->image = occ_emit_string(&task, "image", check.image);
    return occ_task_finish(upgrade, &task);
}

void occonfig_upgrade_free(const occonfig_upgrade *upgrade)
{
    occ_shared_unref(upgrade);
}

/* The request */

/* Nothing of an earlier target may linger, least of all its `force`; accepted risks stay. With the
 * resourceVersion, the patch applies only to the object that was checked. */
static occonfig_code make_patch(const occonfig_object **patch, const occonfig_object *checked,
                                const occonfig_upgrade *verdict, bool force, occonfig_error **error)
{
    occ_draft draft;
    occ_builder *out = occ_draft_begin(&draft);

    occ_open_map(out, NULL);
    occ_open_map(out, "metadata");
    occ_put_string(out, "resourceVersion",
                   occ_string_at(occonfig_object_value(checked), "/metadata/resourceVersion"));
    occ_close(out);
    occ_open_map(out, "spec");
    occ_open_map(out, "desiredUpdate");
    occ_put_value(out, "version", occonfig_value_get(verdict->raw, "version"));
    occ_put_value(out, "image", occonfig_value_get(verdict->raw, "image"));
    occ_put_null(out, "architecture");
    if (force)
        occ_put_bool(out, "force", true);
    else
        occ_put_null(out, "force");
    occ_close(out);
    occ_close(out);
    occ_close(out);
    return occ_draft_finish(patch, &draft, error);
}

static occonfig_code request_once(const occonfig_upgrade **upgrade, occonfig_reader *reader,
                                  const char *target, const occonfig_upgrade_options *options,
                                  occonfig_error **error)
{
    const occonfig_object *current, *patch = NULL;
    const occonfig_upgrade *verdict;

    OCC_TRY(occonfig_reader_get(&current, reader, OCC_CONFIG_V1, "clusterversions", "version", NULL,
                                error));
    occonfig_code code = occonfig_upgrade_check(&verdict, current, target, options, error);
    if (code == OCCONFIG_OK && verdict->allowed && verdict->needed)
        code = make_patch(&patch, current, verdict, options->force, error);
    if (patch)
        code = occonfig_reader_patch(NULL, reader, OCC_CONFIG_V1, "clusterversions", "version",
                                     patch, NULL, error);
    if (code == OCCONFIG_OK)
        *upgrade = verdict;
    else
        occonfig_upgrade_free(verdict);
    occonfig_object_unref(patch);
    occonfig_object_unref(current);
    return code;
}

occonfig_code occonfig_upgrade_request(const occonfig_upgrade **upgrade, occonfig_reader *reader,
                                       const char *target, const occonfig_upgrade_options *options,
                                       occonfig_error **error)
{
    occonfig_upgrade_options settings;

    OCC_RESULT(upgrade, error);
    OCC_REQUIRE(reader, error);
    OCC_REQUIRE(target, error);
    OCC_TRY(occ_options_read(&settings, sizeof settings, options, error));
    settings.size = sizeof settings;

    for (int conflicts = 0;; conflicts++) {
        occonfig_error *failure = NULL;
        occonfig_code code = request_once(upgrade, reader, target, &settings, &failure);
        if (code != OCCONFIG_ECONFLICT || conflicts == MAX_CONFLICTS)
            return occ_error_hand_over(error, code, failure);
        occonfig_error_free(failure);
    }
}
