/* A loop's watches: waiting for their caches, and turning their changes into keys.
 *
 * Changes are mapped only while the loop may reconcile. Each time that begins, every cached object
 * is mapped, so a replica that waits for years gathers no keys. */
#include "controller/loop.h"

struct occ_source {
    occ_source *next;
    occonfig_loop *loop;
    occ_source_spec spec; /* its text is in the arena of the source, which is occ_shared */
    occonfig_watch *watch;
    int64_t deadline; /* for filling; 0 until its first turn */
    bool filled, announced;
};

/* Mapping */

static occonfig_code enqueue_name(occonfig_loop *loop, const char *namespace_, const char *name,
                                  occonfig_error **error)
{
    occ_buffer key = {0};

    if (!name)
        return OCCONFIG_OK;
    if (occ_is_empty(namespace_))
        return occonfig_loop_enqueue(loop, name, 0, error);
    occ_buffer_printf(&key, "%s/%s", namespace_, name);
    occonfig_code code = key.failed ? occ_fail_nomem(error)
                                    : occonfig_loop_enqueue(loop, occ_buffer_text(&key), 0, error);
    occ_buffer_free(&key);
    return code;
}

/* A reference does not say whether its owner has a namespace, so a watch of the owners must. */
static bool has_no_namespace(const occonfig_loop *loop, const char *kind, const char *name)
{
    for (const occ_source *source = loop->sources; source; source = source->next) {
        const occonfig_object *found;
        occonfig_watch_get(&found, source->watch, "", name, NULL);
        bool is_owner = occ_streq(occonfig_object_kind(found), kind) &&
                        occ_is_empty(occonfig_object_namespace(found));
        occonfig_object_unref(found);
        if (is_owner)
            return true;
    }
    return false;
}

static occonfig_code enqueue_owner(const occ_source *source, const occonfig_object *object,
                                   occonfig_error **error)
{
    const char *kind = source->spec.options.owner_kind;
    const occonfig_value *owners =
        occonfig_value_find(occonfig_object_value(object), "/metadata/ownerReferences");

    OCC_EACH_ITEM (owner, owners) {
        const char *name = occ_string_at(owner, "/name");

        if (name && occonfig_value_bool(occonfig_value_get(owner, "controller")).value &&
            occ_streq(occ_string_at(owner, "/kind"), kind)) {
            bool global = has_no_namespace(source->loop, kind, name);
            return enqueue_name(source->loop, global ? NULL : occonfig_object_namespace(object),
                                name, error);
        }
    }
    return OCCONFIG_OK;
}

static occonfig_code enqueue_keys(const occ_source *source, const occonfig_object *before,
                                  const occonfig_object *after, occonfig_error **error)
{
    const occonfig_loop_watch_options *options = &source->spec.options;
    const occonfig_object *object = after ? after : before;
    occonfig_loop *loop = source->loop;

    if (source->spec.tell)
        return source->spec.tell(loop, source->watch, error);
    if (options->map)
        return options->map(loop, before, after, loop->options.data, error);
    if (options->key)
        return occonfig_loop_enqueue(loop, options->key, 0, error);
    if (!options->owner_kind)
        return enqueue_name(loop, occonfig_object_namespace(object), occonfig_object_name(object),
                            error);
    OCC_TRY(enqueue_owner(source, before, error));
    return enqueue_owner(source, after, error);
}

static void map(occ_source *source, const occonfig_object *before, const occonfig_object *after)
{
    occonfig_error *failure = NULL;
    occonfig_code code = enqueue_keys(source, before, after, &failure);

    if (code == OCCONFIG_ENOMEM) {
        source->announced = false;
        source->loop->starved = source->loop->unsettled = true;
    } else if (code != OCCONFIG_OK) {
        occ_reader_log(source->loop->reader, OCCONFIG_LOG_WARNING, "cannot map a change of %s: %s",
                       source->spec.resource,
                       failure ? occonfig_error_message(failure) : occonfig_code_name(code));
    }
    occonfig_error_free(failure);
}

static bool on_change(const occonfig_object *before, const occonfig_object *after, void *data)
{
    occ_source *source = data;

    if (source->announced)
        map(source, before, after);
    return true;
}

static occonfig_code report_starving(occonfig_loop *loop, occonfig_error **error)
{
    bool starved = loop->starved;

    loop->starved = false;
    return starved ? occ_fail_nomem(error) : OCCONFIG_OK;
}

static occonfig_code announce(occ_source *source, occonfig_error **error)
{
    const occonfig_object *list = NULL;
    bool is_resync = source->announced, is_one_call = source->spec.tell || source->spec.options.key;

    if (!is_one_call)
        OCC_TRY(occonfig_watch_list(&list, source->watch, error));
    source->announced = true;
    if (is_one_call)
        map(source, NULL, NULL);
    for (size_t i = 0; i < occonfig_object_item_count(list); i++) {
        const occonfig_object *object = occonfig_object_item(list, i);
        map(source, is_resync ? object : NULL, object);
    }
    occonfig_object_unref(list);
    return report_starving(source->loop, error);
}

occonfig_code occ_sources_announce(occonfig_loop *loop, occonfig_error **error)
{
    int64_t now = occ_clock_now(&loop->clock);
    bool is_resync = now >= loop->next_resync, unsettled = false;

    if (!is_resync && !loop->unsettled)
        return OCCONFIG_OK;
    for (occ_source *source = loop->sources; source; source = source->next) {
        if (!source->spec.tell && (is_resync || !source->announced))
            OCC_TRY(announce(source, error));
        unsettled |= !source->announced;
    }
    loop->unsettled = unsettled;
    if (is_resync || loop->next_resync == OCC_NEVER)
        loop->next_resync = occ_later_by(now, loop->options.resync_ms);
    return OCCONFIG_OK;
}

void occ_sources_mute(occonfig_loop *loop)
{
    for (occ_source *source = loop->sources; source; source = source->next)
        source->announced &= source->spec.tell != NULL;
    loop->unsettled = true;
}

/* Filling */

static bool is_excused(const occ_source *source)
{
    return source->spec.options.optional &&
           occonfig_watch_check(source->watch, NULL) == OCCONFIG_ENOTSERVED;
}

static occonfig_code fail_unfilled(const occ_source *source, occonfig_error **error)
{
    occonfig_error *cause = NULL;

    occonfig_watch_check(source->watch, &cause);
    occ_error_store(error, OCCONFIG_ETIMEOUT, NULL, "the cache of %s was not filled in %lld ms: %s",
                    source->spec.resource, (long long)source->spec.options.fill_timeout_ms,
                    cause ? occonfig_error_message(cause) : "the server has not answered");
    occonfig_error_free(cause);
    return OCCONFIG_ETIMEOUT;
}

static occonfig_code await(occ_source *source, int64_t now, occonfig_error **error)
{
    occonfig_loop *loop = source->loop;

    if (!source->deadline)
        source->deadline = occ_later_by(now, source->spec.options.fill_timeout_ms);
    if (now >= source->deadline) {
        source->deadline = 0;
        return fail_unfilled(source, error);
    }
    loop->unfilled++;
    loop->fill_deadline = occ_earliest(loop->fill_deadline, source->deadline);
    return OCCONFIG_OK;
}

occonfig_code occ_sources_advance(occonfig_loop *loop, occonfig_error **error)
{
    OCC_TRY(occ_watch_group_dispatch(loop->group, error));
    OCC_TRY(report_starving(loop, error));

    int64_t now = occ_clock_now(&loop->clock);
    loop->unfilled = 0;
    loop->fill_deadline = OCC_NEVER;
    for (occ_source *source = loop->sources; source && loop->unsettled; source = source->next) {
        source->filled = source->filled || occ_watch_is_filled(source->watch) || is_excused(source);
        if (!source->filled && !source->spec.in_background)
            OCC_TRY(await(source, now, error));
        if (source->filled && source->spec.tell && !source->announced)
            OCC_TRY(announce(source, error));
    }
    return OCCONFIG_OK;
}

occonfig_code occ_sources_check(occonfig_loop *loop, occonfig_error **error)
{
    occonfig_code code = OCCONFIG_OK;

    pthread_mutex_lock(&loop->lock);
    for (occ_source *source = loop->sources; source && code == OCCONFIG_OK; source = source->next)
        if (!is_excused(source))
            code = occonfig_watch_check(source->watch, error);
    pthread_mutex_unlock(&loop->lock);
    return code;
}

/* Adding and removing */

static void source_free(occ_source *source)
{
    occonfig_watch_close(source->watch);
    occ_shared_unref(source);
}

static occonfig_code add_need(occ_source *source, occonfig_error **error)
{
    const occ_source_spec *spec = &source->spec;
    const char *slash = strchr(spec->api_version, '/');
    occonfig_need need = {.verbs = spec->name ? "get,watch" : "list,watch",
                          .resource = spec->resource,
                          .name = spec->name,
                          .namespace_ = spec->options.namespace_,
                          .group = occ_strndup(occ_shared_arena(source), spec->api_version,
                                               slash ? (size_t)(slash - spec->api_version) : 0)};

    return need.group ? occ_loop_need(source->loop, need, error) : occ_fail_nomem(error);
}

static occonfig_code open_source(occ_source *source, occonfig_error **error)
{
    occ_source_spec *spec = &source->spec;
    const char **kept[] = {&spec->resource, &spec->options.key, &spec->options.owner_kind};
    occonfig_watch_options options = {.size = sizeof options,
                                      .namespace_ = spec->options.namespace_,
                                      .label_selector = spec->options.label_selector,
                                      .field_selector = spec->options.field_selector,
                                      .poll_interval_ms = spec->options.poll_interval_ms};

    for (size_t i = 0; i < OCC_COUNT(kept); i++)
        if (!occ_keep_text(kept[i], occ_shared_arena(source)))
            return occ_fail_nomem(error);
    if (!spec->options.fill_timeout_ms)
        spec->options.fill_timeout_ms = OCC_FILL_TIMEOUT_MS;
    if (source->loop->group)
        OCC_TRY(occ_watch_group_add(&source->watch, source->loop->group, spec->api_version,
                                    spec->resource, spec->name, &options, on_change, source,
                                    error));
    return spec->in_background ? OCCONFIG_OK : add_need(source, error);
}

occonfig_code occ_source_add(occonfig_watch **watch, occonfig_loop *loop,
                             const occ_source_spec *spec, occonfig_error **error)
{
    occ_source *source = occ_shared_new(sizeof *source), **last = &loop->sources;
    if (!source)
        return occ_fail_nomem(error);

    *source = (occ_source){.loop = loop, .spec = *spec};
    occonfig_code code = open_source(source, error);
    if (code != OCCONFIG_OK || !source->watch) {
        source_free(source);
        return code;
    }
    while (*last)
        last = &(*last)->next;
    pthread_mutex_lock(&loop->lock);
    *last = source;
    pthread_mutex_unlock(&loop->lock);

    loop->unsettled = true;
    if (!spec->in_background)
        atomic_store(&loop->filled, false);
    occ_loop_ring(loop);
    if (watch)
        *watch = source->watch;
    return OCCONFIG_OK;
}

occonfig_code occonfig_loop_watch(occonfig_watch **watch, occonfig_loop *loop,
                                  const char *api_version, const char *resource, const char *name,
                                  const occonfig_loop_watch_options *options,
                                  occonfig_error **error)
{
    occ_source_spec spec = {.api_version = api_version, .resource = resource, .name = name};

    if (watch)
        *watch = NULL;
    OCC_REQUIRE(loop, error);
    OCC_REQUIRE(api_version, error);
    OCC_REQUIRE(resource, error);
    OCC_TRY(occ_check_address(api_version, resource, error));
    OCC_TRY(occ_options_read(&spec.options, sizeof spec.options, options, error));
    if (!!spec.options.key + !!spec.options.owner_kind + !!spec.options.map > 1)
        return occ_fail(error, OCCONFIG_EARGUMENT, "a watch takes one of key, owner_kind and map");
    return occ_source_add(watch, loop, &spec, error);
}

void occ_source_remove(occonfig_loop *loop, const occonfig_watch *watch)
{
    occ_source **link = &loop->sources;

    while ((*link)->watch != watch)
        link = &(*link)->next;
    occ_source *source = *link;
    pthread_mutex_lock(&loop->lock);
    *link = source->next;
    pthread_mutex_unlock(&loop->lock);
    source_free(source);
}

void occ_sources_free(occonfig_loop *loop)
{
    while (loop->sources)
        occ_source_remove(loop, loop->sources->watch);
}
