/* The ConfigMaps and Secrets that reconciles have read, so that a change brings their keys back.
 * Keys that read the same object share one watch of it. */
#include "controller/loop.h"

typedef struct follow {
    char *key;
    char *target; /* "RESOURCE/NAMESPACE/NAME" */
    occonfig_watch *watch;
    uint64_t seen; /* the version_of() what was read */
    bool read;     /* by the reconcile under way */
} follow;

static follow *follows_of(const occonfig_loop *loop, size_t *count)
{
    *count = loop->follows.len / sizeof(follow);
    return (void *)loop->follows.data;
}

static uint64_t version_of(const occonfig_object *object)
{
    const char *version = occ_string_at(occonfig_object_value(object), "/metadata/resourceVersion");
    return version ? occ_hash_bytes(version, strlen(version)) : object != NULL;
}

static occonfig_code enqueue_readers(occonfig_loop *loop, occonfig_watch *watch,
                                     occonfig_error **error)
{
    const occonfig_object *object = NULL;
    size_t count;
    follow *all = follows_of(loop, &count);

    occonfig_watch_refresh(&object, watch);
    uint64_t version = version_of(object);
    occonfig_object_unref(object);
    for (size_t i = 0; i < count; i++)
        if (all[i].watch == watch && all[i].seen != version)
            OCC_TRY(occonfig_loop_enqueue(loop, all[i].key, 0, error));
    return OCCONFIG_OK;
}

/* With a NULL key, that of any key. */
static follow *find(const occonfig_loop *loop, const char *key, const char *target)
{
    size_t count;
    follow *all = follows_of(loop, &count);

    for (size_t i = 0; i < count; i++)
        if ((!key || occ_streq(all[i].key, key)) && occ_streq(all[i].target, target))
            return &all[i];
    return NULL;
}

/* `gone` is in the array no more. */
static void release(occonfig_loop *loop, follow gone)
{
    if (gone.watch && !find(loop, NULL, gone.target))
        occ_source_remove(loop, gone.watch);
    free(gone.key);
    free(gone.target);
}

static occonfig_code add(occonfig_loop *loop, const char *key, const char *target,
                         const occ_source_spec *spec, occonfig_error **error)
{
    const follow *other = find(loop, NULL, target);
    follow made = {strdup(key), strdup(target), other ? other->watch : NULL};
    occonfig_code code = made.key && made.target ? OCCONFIG_OK : occ_fail_nomem(error);

    if (code == OCCONFIG_OK && !other)
        code = occ_source_add(&made.watch, loop, spec, error);
    if (code == OCCONFIG_OK && !occ_array_add(&loop->follows, &made, sizeof made))
        code = occ_fail_nomem(error);
    if (code != OCCONFIG_OK) {
        made.watch = other ? NULL : made.watch;
        release(loop, made);
    }
    return code; /* NOLINT(clang-analyzer-unix.Malloc): the array has the copies */
}

static occonfig_code find_or_add(follow **found, const occonfig_work *work,
                                 const occ_source_spec *spec, occonfig_error **error)
{
    occ_buffer text = {0};

    occ_buffer_printf(&text, "%s/%s/%s", spec->resource, spec->options.namespace_, spec->name);
    const char *target = occ_buffer_text(&text);
    occonfig_code code = text.failed ? occ_fail_nomem(error) : OCCONFIG_OK;
    if (code == OCCONFIG_OK && !find(work->loop, work->key, target))
        code = add(work->loop, work->key, target, spec, error);
    *found = find(work->loop, work->key, target);
    occ_buffer_free(&text);
    return code;
}

occonfig_code occ_follow_get(const occonfig_object **object, const occonfig_work *work,
                             occonfig_reader *reader, const char *resource, const char *namespace_,
                             const char *name, occonfig_error **error)
{
    occonfig_request_options options = {.size = sizeof options, .namespace_ = namespace_};
    occ_source_spec spec = {.api_version = "v1",
                            .resource = resource,
                            .name = name,
                            .options.namespace_ = namespace_,
                            .tell = enqueue_readers,
                            .in_background = true};
    follow *own;

    OCC_TRY(find_or_add(&own, work, &spec, error));
    bool is_current =
        occ_watch_is_filled(own->watch) && occonfig_watch_check(own->watch, NULL) == OCCONFIG_OK;
    occonfig_code code =
        is_current ? occonfig_watch_get(object, own->watch, namespace_, name, error)
                   : occonfig_reader_get(object, reader, "v1", resource, name, &options, error);
    own->seen = version_of(*object);
    own->read = true;
    return code;
}

void occ_follows_sweep(occonfig_loop *loop, const char *key, bool succeeded)
{
    size_t count;
    follow *all = follows_of(loop, &count);

    for (size_t i = count; i-- > 0;) {
        follow each = all[i];

        all[i].read = false;
        if (succeeded && !each.read && occ_streq(each.key, key)) {
            all[i] = all[--count];
            loop->follows.len -= sizeof each;
            release(loop, each);
        }
    }
}

void occ_follows_free(occonfig_loop *loop)
{
    size_t count;
    follow *all = follows_of(loop, &count);

    for (size_t i = 0; i < count; i++) {
        free(all[i].key);
        free(all[i].target);
    }
    occ_buffer_free(&loop->follows);
}
