/* The feature gates and the TLS profile, which most programs take at the start and cannot change.
 */
#include "config/version.h"
#include "controller/loop.h"

typedef struct setting {
    const char *name; /* NULL unless it is followed */
    occonfig_watch *watch;
    const void *known; /* an occonfig_features or an occonfig_tls, both of which are occ_shared */
    bool stale;
    int64_t deadline; /* for knowing it; 0 until its first turn */
} setting;

typedef struct occ_settings {
    setting gates, tls;
    const char *version;
    occonfig_watch *cluster_version; /* if there is no `version` */
    occonfig_feature_gates_fn on_gates;
    occonfig_tls_options tls_options;
    occonfig_tls_fn on_tls;
} occ_settings;

static occonfig_code mark_stale(occonfig_loop *loop, occonfig_watch *watch, occonfig_error **error)
{
    occ_settings *settings = loop->settings;

    (void)error;
    (watch == settings->tls.watch ? &settings->tls : &settings->gates)->stale = true;
    return OCCONFIG_OK;
}

static occonfig_code watch_one(occonfig_watch **watch, occonfig_loop *loop, const char *resource,
                               const char *name, occonfig_error **error)
{
    occ_source_spec spec = {OCC_CONFIG_V1, resource, name, .tell = mark_stale};
    return *watch ? OCCONFIG_OK : occ_source_add(watch, loop, &spec, error);
}

static occonfig_code make_room(occonfig_loop *loop, occonfig_error **error)
{
    if (!loop->settings && !(loop->settings = occ_calloc(&loop->arena, 1, sizeof(occ_settings))))
        return occ_fail_nomem(error);
    return OCCONFIG_OK;
}

occonfig_code occonfig_loop_watch_feature_gates(occonfig_loop *loop, const char *version,
                                                occonfig_feature_gates_fn changed,
                                                occonfig_error **error)
{
    OCC_REQUIRE(loop, error);
    OCC_TRY(make_room(loop, error));

    occ_settings *settings = loop->settings;
    if (settings->gates.name)
        return occ_fail(error, OCCONFIG_EEXISTS, "the loop follows the feature gates already");
    if (!occ_keep_text(&version, &loop->arena))
        return occ_fail_nomem(error);
    OCC_TRY(watch_one(&settings->gates.watch, loop, "featuregates", "cluster", error));
    if (!version)
        OCC_TRY(watch_one(&settings->cluster_version, loop, "clusterversions", "version", error));
    settings->version = version;
    settings->on_gates = changed;
    settings->gates.name = "the feature gates";
    return OCCONFIG_OK;
}

occonfig_code occonfig_loop_watch_tls(occonfig_loop *loop, const occonfig_tls_options *options,
                                      occonfig_tls_fn changed, occonfig_error **error)
{
    const occonfig_tls *trial;

    OCC_REQUIRE(loop, error);
    OCC_TRY(make_room(loop, error));

    occ_settings *settings = loop->settings;
    if (settings->tls.name)
        return occ_fail(error, OCCONFIG_EEXISTS, "the loop follows the TLS profile already");
    OCC_TRY(occonfig_tls_of(&trial, NULL, options, error)); /* bad options fail now, not later */
    occonfig_tls_free(trial);
    OCC_TRY(occ_options_read(&settings->tls_options, sizeof *options, options, error));
    settings->tls_options.size = sizeof *options;
    if (!occ_keep_text(&settings->tls_options.release, &loop->arena))
        return occ_fail_nomem(error);
    OCC_TRY(watch_one(&settings->tls.watch, loop, "apiservers", "cluster", error));
    settings->on_tls = changed;
    settings->tls.name = "the TLS profile";
    return OCCONFIG_OK;
}

static void take_value(occonfig_loop *loop, setting *changed, const void *value, bool go_on)
{
    if (!go_on) {
        occ_reader_log(loop->reader, OCCONFIG_LOG_WARNING, "stopping for a change of %s",
                       changed->name);
        occonfig_loop_stop(loop);
    }
    occ_shared_unref(changed->known);
    changed->known = value;
}

static occonfig_code cached_gates(const occonfig_features **gates, const occ_settings *settings,
                                  occonfig_error **error)
{
    const occonfig_object *feature_gate = NULL, *cluster_version = NULL;
    const char *version = settings->version;
    occ_task task = {.error = error};

    task.code = occonfig_watch_get(&feature_gate, settings->gates.watch, NULL, "cluster", error);
    if (task.code == OCCONFIG_OK && !version) {
        task.code =
            occonfig_watch_get(&cluster_version, settings->cluster_version, NULL, "version", error);
        occ_cursor root = occ_read(&task, cluster_version, "ClusterVersion");
        if (!(version = occ_desired_version(root)))
            occ_reject(root, "status.desired.version", OCCONFIG_EABSENT, "is not set");
    }
    if (task.code == OCCONFIG_OK)
        task.code = occonfig_feature_gates_of(gates, feature_gate, version, error);
    occonfig_object_unref(feature_gate);
    occonfig_object_unref(cluster_version);
    return task.code;
}

/* The same gates under a new version are no change. */
static bool same_gates(const occonfig_features *a, const occonfig_features *b)
{
    return occonfig_value_equal(occonfig_value_get(a->raw, "enabled"),
                                occonfig_value_get(b->raw, "enabled")) &&
           occonfig_value_equal(occonfig_value_get(a->raw, "disabled"),
                                occonfig_value_get(b->raw, "disabled"));
}

static occonfig_code update_gates(occonfig_loop *loop, occonfig_error **error)
{
    occ_settings *settings = loop->settings;
    const occonfig_features *before = settings->gates.known, *after;

    OCC_TRY(cached_gates(&after, settings, error));
    bool go_on =
        (before && same_gates(before, after)) ||
        (settings->on_gates ? settings->on_gates(before, after, loop->options.data) : !before);
    take_value(loop, &settings->gates, after, go_on);
    return OCCONFIG_OK;
}

static occonfig_code update_tls(occonfig_loop *loop, occonfig_error **error)
{
    occ_settings *settings = loop->settings;
    const occonfig_tls *before = settings->tls.known, *after;
    const occonfig_object *api_server = NULL;

    occonfig_watch_refresh(&api_server, settings->tls.watch);
    occonfig_code code = occonfig_tls_of(&after, api_server, &settings->tls_options, error);
    occonfig_object_unref(api_server);
    OCC_TRY(code);
    bool go_on = (before && occonfig_value_equal(before->raw, after->raw)) ||
                 (settings->on_tls ? settings->on_tls(before, after, loop->options.data) : !before);
    take_value(loop, &settings->tls, after, go_on);
    return OCCONFIG_OK;
}

/* One that cannot be read is waited for at the start, and later keeps its last value. */
static occonfig_code advance(occonfig_loop *loop, setting *each,
                             occonfig_code (*update)(occonfig_loop *, occonfig_error **),
                             occonfig_error **error)
{
    int64_t now = occ_clock_now(&loop->clock);
    occonfig_error *cause = NULL;

    if (!each->name)
        return OCCONFIG_OK;
    if (!each->deadline)
        each->deadline = occ_later_by(now, OCC_FILL_TIMEOUT_MS);
    bool is_late = !each->known && now >= each->deadline;
    if (!each->stale && !is_late)
        return OCCONFIG_OK;

    occonfig_code code = update(loop, &cause);
    each->stale = code == OCCONFIG_ENOMEM;
    if (code == OCCONFIG_ENOMEM)
        return occ_error_hand_over(error, code, cause);
    if (code != OCCONFIG_OK && is_late) {
        each->deadline = 0;
        occ_error_hand_over(error, code, cause);
        return occ_error_wrap(error, code, OCCONFIG_ETIMEOUT, "waited 2 minutes for %s",
                              each->name);
    }
    if (code != OCCONFIG_OK)
        occ_reader_log(loop->reader, OCCONFIG_LOG_WARNING, "cannot read %s: %s", each->name,
                       occonfig_error_message(cause));
    occonfig_error_free(cause);
    return OCCONFIG_OK;
}

occonfig_code occ_settings_advance(occonfig_loop *loop, occonfig_error **error)
{
    if (!loop->settings || loop->unfilled)
        return OCCONFIG_OK;
    OCC_TRY(advance(loop, &loop->settings->gates, update_gates, error));
    return advance(loop, &loop->settings->tls, update_tls, error);
}

static int64_t deadline_of(const setting *each)
{
    return each->name && !each->known ? each->deadline : OCC_NEVER;
}

int64_t occ_settings_due(const occonfig_loop *loop)
{
    if (!loop->settings || loop->unfilled)
        return OCC_NEVER;
    return occ_earliest(deadline_of(&loop->settings->gates), deadline_of(&loop->settings->tls));
}

void occ_settings_free(occonfig_loop *loop)
{
    if (loop->settings) {
        occ_shared_unref(loop->settings->gates.known);
        occ_shared_unref(loop->settings->tls.known);
    }
}
