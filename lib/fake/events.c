/* The history of changes, and the watches that read it. */
#include <errno.h>
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "fake/fake.h"
#include "formats/time.h"
#include "reader/store/selector.h"

/* In an occ_shared block, whose arena holds the text of `filter`. */
typedef struct occ_fake_stream {
    occ_stream base;
    struct occ_fake_stream *next;
    occonfig_fake *fake;
    const occ_shelf *shelf;
    occ_request filter;

    occ_reply answer;                /* pending once it was given */
    const occonfig_object *existing; /* a list to report first, or NULL */
    size_t reported;
    uint64_t version, restarts;
    int64_t deadline;
} fake_stream;

static void forget_through(occonfig_fake *fake, uint64_t version)
{
    while (fake->forgotten < version) {
        occ_change *change = &fake->history[++fake->forgotten % OCC_HISTORY];
        occonfig_object_unref(change->before);
        occonfig_object_unref(change->after);
    }
}

void occ_fake_forget(occonfig_fake *fake)
{
    forget_through(fake, fake->version);
}

/* With NULL, all of them. */
static void wake_watches(const occonfig_fake *fake, const occ_shelf *shelf)
{
    for (fake_stream *stream = fake->streams; stream; stream = stream->next) {
        if (!shelf || stream->shelf == shelf)
            eventfd_write(stream->base.fd, 1);
        else if (stream->version + 1 == fake->version)
            stream->version++; /* or other resources' changes would push it out of the history */
    }
}

occonfig_code occ_fake_commit(occonfig_fake *fake, occ_shelf *shelf, occ_change change,
                              occonfig_error **error)
{
    occonfig_object_ref(change.before);
    if (change.deleted) {
        occ_shelf_remove(shelf, change.after);
    } else if (occ_shelf_put(shelf, change.after, error) != OCCONFIG_OK) {
        occonfig_object_unref(change.before);
        return OCCONFIG_ENOMEM;
    }
    occonfig_object_ref(change.after);

    if (++fake->version > OCC_HISTORY)
        forget_through(fake, fake->version - OCC_HISTORY);
    fake->history[fake->version % OCC_HISTORY] = change;
    if (occ_in_group(shelf->api_version, OCC_RBAC_GROUP)) {
        occonfig_policy_free(fake->policy);
        fake->policy = NULL;
    }
    wake_watches(fake, shelf);
    return OCCONFIG_OK;
}

void occonfig_fake_restart(occonfig_fake *fake)
{
    if (!fake)
        return;
    pthread_mutex_lock(&fake->lock);
    fake->restarts++;
    occ_fake_forget(fake);
    wake_watches(fake, NULL);
    pthread_mutex_unlock(&fake->lock);
}

static bool is_watched(const fake_stream *stream, const occonfig_object *object)
{
    occ_entry entry = occ_entry_of(stream->shelf, object);
    return object && occ_selects(&stream->filter, &entry);
}

/* An object that starts or stops meeting the selectors appears or goes. */
static occ_reply_type event_for(const fake_stream *stream, const occ_change *change)
{
    if (change->shelf != stream->shelf)
        return OCC_REPLY_PENDING;
    bool was = is_watched(stream, change->before);

    if (!change->deleted && is_watched(stream, change->after))
        return was ? OCC_REPLY_MODIFIED : OCC_REPLY_ADDED;
    return was ? OCC_REPLY_DELETED : OCC_REPLY_PENDING;
}

static occonfig_code next_event(occ_reply *reply, fake_stream *stream, occonfig_error **error)
{
    const occonfig_fake *fake = stream->fake;
    eventfd_t wakings;

    if (stream->restarts != fake->restarts) {
        reply->type = OCC_REPLY_END;
        return OCCONFIG_OK;
    }
    if (stream->version < fake->forgotten)
        return occ_reply_refuse(reply, 410, "Expired", error, "too old resource version");

    while (stream->version < fake->version) {
        const occ_change *change = &fake->history[++stream->version % OCC_HISTORY];

        if ((reply->type = event_for(stream, change)) != OCC_REPLY_PENDING) {
            reply->object = occonfig_object_ref(change->after);
            return OCCONFIG_OK;
        }
    }
    eventfd_read(stream->base.fd, &wakings);
    if (occ_monotonic_ms() >= stream->deadline)
        reply->type = OCC_REPLY_END;
    return OCCONFIG_OK;
}

static occonfig_code read_stream(occ_reply *reply, occ_stream *base, occonfig_error **error)
{
    fake_stream *stream = (fake_stream *)base;

    if (occ_is_answered(&stream->answer)) {
        *reply = stream->answer;
        stream->answer = (occ_reply){0};
        return OCCONFIG_OK;
    }
    if (stream->reported < occonfig_object_item_count(stream->existing)) {
        reply->type = OCC_REPLY_ADDED;
        reply->object = occonfig_object_ref(&stream->existing->items[stream->reported++]);
        return OCCONFIG_OK;
    }
    pthread_mutex_lock(&stream->fake->lock);
    occonfig_code code = next_event(reply, stream, error);
    pthread_mutex_unlock(&stream->fake->lock);
    return code;
}

uint64_t occ_fake_stream_version(const occ_stream *base)
{
    const fake_stream *stream = (const fake_stream *)base;

    if (stream->reported < occonfig_object_item_count(stream->existing))
        return 0;
    pthread_mutex_lock(&stream->fake->lock);
    uint64_t version = stream->version;
    pthread_mutex_unlock(&stream->fake->lock);
    return version;
}

static void free_stream(fake_stream *stream)
{
    if (stream->base.fd >= 0)
        close(stream->base.fd);
    occonfig_object_unref(stream->answer.object);
    occonfig_object_unref(stream->existing);
    occ_shared_unref(stream);
}

static void close_stream(occ_stream *base)
{
    fake_stream *stream = (fake_stream *)base, **link = &stream->fake->streams;

    pthread_mutex_lock(&stream->fake->lock);
    while (*link != stream)
        link = &(*link)->next;
    *link = stream->next;
    pthread_mutex_unlock(&stream->fake->lock);
    free_stream(stream);
}

static occonfig_code start(fake_stream *stream, const occ_request *request, occonfig_error **error)
{
    const char *given[] = {request->namespace_, request->label_selector, request->field_selector};
    const char **kept[] = {&stream->filter.namespace_, &stream->filter.label_selector,
                           &stream->filter.field_selector};
    occ_reply list = {0};

    if ((stream->base.fd = eventfd(1, EFD_CLOEXEC | EFD_NONBLOCK)) < 0)
        return occ_fail_errno(error, NULL, "cannot make a descriptor to wait on", errno);
    for (size_t i = 0; i < OCC_COUNT(given); i++)
        if (given[i] && !(*kept[i] = occ_strdup(occ_shared_arena(stream), given[i])))
            return occ_fail_nomem(error);

    if (request->resource_version)
        stream->version = strtoull(request->resource_version, NULL, 10);
    else if (stream->shelf && !request->from_now)
        OCC_TRY(occ_store_serve(&list, &stream->fake->store, request, NULL, error));
    stream->existing = list.object;
    return OCCONFIG_OK;
}

occonfig_code occ_fake_stream(occ_stream **stream, const occ_exchange *exchange,
                              const occ_shelf *shelf, occ_reply *answer, occonfig_error **error)
{
    occonfig_fake *fake = exchange->fake;
    int64_t seconds = exchange->request->watch_seconds;
    fake_stream *made = occ_shared_new(sizeof *made);

    if (!made)
        return occ_fail_nomem(error);
    *made = (fake_stream){
        .base = {.read = read_stream, .close = close_stream},
        .next = fake->streams,
        .fake = fake,
        .shelf = shelf,
        .answer = *answer,
        .version = fake->version,
        .restarts = fake->restarts,
        .deadline = seconds ? occ_deadline_in(seconds * 1000) : OCC_NEVER,
    };
    *answer = (occ_reply){0};

    occonfig_code code = start(made, exchange->request, error);
    if (code != OCCONFIG_OK) {
        free_stream(made);
        return code;
    }
    fake->streams = made;
    *stream = &made->base;
    return OCCONFIG_OK;
}
