/* Events are made when they are recorded, and wait in a ring until the loop has time for them. */
#include <occonfig/event.h>

#include "base/text.h"
#include "controller/correlator.h"
#include "controller/loop.h"
#include "formats/checks.h"
#include "object/object.h"

enum {
    MAX_WAITING = 1000,
    MAX_TRIES = 12,
    RETRY_MS = 10000,
    SEND_TIMEOUT_MS = 5000,
    MAX_STEM = 253 - 17, /* of a name, which ends in a dot and 16 digits */
};

typedef struct occ_events {
    pthread_mutex_t lock; /* guards all but the last two members */
    occ_correlator correlator;
    int64_t last_stamp;
    const occonfig_object *waiting[MAX_WAITING];
    size_t first, len;

    unsigned tries; /* of the first */
    int64_t next_try;
} occ_events;

typedef struct record {
    const occonfig_object *object;
    const char *type, *reason, *message, *source;
} record;

/* Recording */

static uint64_t hash_with(uint64_t hash, const char *text)
{
    return hash * 1000003 + (text ? occ_hash_bytes(text, strlen(text)) : 0);
}

static occ_occurrence occurrence_of(const record *event)
{
    static const char identity[][20] = {"/apiVersion", "/kind", "/metadata/namespace",
                                        "/metadata/name", "/metadata/uid"};
    uint64_t object = hash_with(0, event->type);

    for (size_t i = 0; i < OCC_COUNT(identity); i++)
        object = hash_with(object, occ_string_at(event->object->root, identity[i]));
    return (occ_occurrence){object, hash_with(object, event->reason), hash_with(0, event->message)};
}

static void put_metadata(occ_builder *builder, const occonfig_object *object, int64_t stamp)
{
    const char *name = occonfig_object_name(object),
               *namespace_ = occonfig_object_namespace(object);
    bool fits = strlen(name) <= MAX_STEM && !occ_check_dns1123_subdomain(name, strlen(name));

    occ_open_map(builder, "metadata");
    occ_put_format(builder, "name", "%s.%llx", fits ? name : "event",
                   (unsigned long long)stamp * 1000);
    occ_put_string(builder, "namespace", occ_is_empty(namespace_) ? "default" : namespace_);
    occ_close(builder);
}

static void put_involved_object(occ_builder *builder, const occonfig_object *object)
{
    static const char keys[][16] = {"namespace", "name", "uid", "resourceVersion"};
    const occonfig_value *metadata = occonfig_value_get(object->root, "metadata");

    occ_open_map(builder, "involvedObject");
    occ_put_string(builder, "apiVersion", object->api_version);
    occ_put_string(builder, "kind", object->kind);
    for (size_t i = 0; i < OCC_COUNT(keys); i++)
        occ_put_value(builder, keys[i], occonfig_value_get(metadata, keys[i]));
    occ_close(builder);
}

static occonfig_code make_event(const occonfig_object **made, const record *event,
                                const occ_tally *tally, int64_t stamp, occonfig_error **error)
{
    char time[OCC_TIME_SIZE];
    occ_draft draft;
    occ_builder *builder = occ_draft_begin(&draft);

    occ_open_map(builder, NULL);
    occ_put_string(builder, "apiVersion", "v1");
    occ_put_string(builder, "kind", "Event");
    put_metadata(builder, event->object, tally->first_stamp);
    put_involved_object(builder, event->object);
    occ_put_string(builder, "type", event->type);
    occ_put_string(builder, "reason", event->reason);
    occ_put_format(builder, "message", "%s%s",
                   tally->combined ? "(combined from similar events): " : "", event->message);
    occ_put_int(builder, "count", tally->count);
    occ_put_string(builder, "firstTimestamp", occ_time_format(time, tally->first_stamp / 1000000));
    occ_put_string(builder, "lastTimestamp", occ_time_format(time, stamp / 1000000));
    occ_put_string(builder, "reportingComponent", event->source);
    occ_open_map(builder, "source");
    occ_put_string(builder, "component", event->source);
    occ_close(builder);
    occ_close(builder);
    return occ_draft_finish(made, &draft, error);
}

static occonfig_code add_locked(occ_events *events, const record *event, occ_occurrence *occurrence,
                                occonfig_error **error)
{
    occ_tally tally;

    occurrence->stamp = events->last_stamp = occ_latest(occurrence->stamp, events->last_stamp + 1);
    if (!occ_correlate(&tally, &events->correlator, occurrence))
        return occ_fail_nomem(error);
    if (tally.dropped)
        return OCCONFIG_OK;
    if (events->len == MAX_WAITING)
        return occ_fail(error, OCCONFIG_ELIMIT, "%d events wait already", MAX_WAITING);
    OCC_TRY(make_event(&events->waiting[(events->first + events->len) % MAX_WAITING], event, &tally,
                       occurrence->stamp, error));
    events->len++;
    return OCCONFIG_OK;
}

static occonfig_code add(occonfig_loop *loop, const record *event, occonfig_error **error)
{
    if (!event->type || occ_is_empty(event->reason))
        return occ_fail(error, OCCONFIG_EARGUMENT, "it has no type or no reason");
    if (occ_is_empty(occonfig_object_name(event->object)) || !event->object->kind)
        return occ_fail(error, OCCONFIG_EARGUMENT, "its object has no kind or no name");

    occ_occurrence occurrence = occurrence_of(event);
    occurrence.now = occ_clock_now(&loop->clock);
    occurrence.stamp = occ_clock_stamp(&loop->clock);
    pthread_mutex_lock(&loop->events->lock);
    occonfig_code code = add_locked(loop->events, event, &occurrence, error);
    pthread_mutex_unlock(&loop->events->lock);
    occ_loop_ring(loop);
    return code;
}

static void log_dropped(const occonfig_loop *loop, const char *reason, const occonfig_error *cause)
{
    occ_reader_log(loop->given, OCCONFIG_LOG_WARNING, "dropped the event %s: %s",
                   reason ? reason : "", occonfig_error_message(cause));
}

void occonfig_loop_event(occonfig_loop *loop, const occonfig_object *object,
                         occonfig_event_type type, const char *reason, const char *format, ...)
{
    occ_buffer given = {0}, message = {0};
    occonfig_error *failure = NULL;
    va_list arguments;

    if (!loop || !loop->events)
        return;
    va_start(arguments, format);
    if (format)
        occ_buffer_vprintf(&given, format, arguments);
    va_end(arguments);
    occ_add_repaired(&message, given.data, given.len);

    const char *word = type == OCCONFIG_EVENT_NORMAL    ? "Normal"
                       : type == OCCONFIG_EVENT_WARNING ? "Warning"
                                                        : NULL;
    record event = {object, word, reason, occ_buffer_text(&message), loop->options.name};
    if ((given.failed || message.failed ? occ_fail_nomem(&failure) : add(loop, &event, &failure)) !=
        OCCONFIG_OK)
        log_dropped(loop, reason, failure);
    occonfig_error_free(failure);
    occ_buffer_free(&given);
    occ_buffer_free(&message);
}

/* Sending */

static occonfig_code send_repeat(occonfig_reader *reader, const occonfig_object *event,
                                 occonfig_error **error)
{
    occonfig_request_options options = {.size = sizeof options,
                                        .namespace_ = occonfig_object_namespace(event)};
    static const char keys[][14] = {"count", "lastTimestamp", "message"};
    const occonfig_object *patch;
    occ_draft draft;
    occ_builder *builder = occ_draft_begin(&draft);

    occ_open_map(builder, NULL);
    for (size_t i = 0; i < OCC_COUNT(keys); i++)
        occ_put_value(builder, keys[i], occonfig_value_get(event->root, keys[i]));
    occ_close(builder);
    OCC_TRY(occ_draft_finish(&patch, &draft, error));

    occonfig_code code = occonfig_reader_patch(NULL, reader, "v1", "events",
                                               occonfig_object_name(event), patch, &options, error);
    occonfig_object_unref(patch);
    return code;
}

/* The first of a series may have expired, or may never have been sent. */
static occonfig_code send_event(occonfig_reader *reader, const occonfig_object *event,
                                occonfig_error **error)
{
    if (occonfig_value_get(event->root, "count")->integer > 1) {
        occonfig_error *failure = NULL;
        occonfig_code code = send_repeat(reader, event, &failure);
        if (code != OCCONFIG_ENOTFOUND)
            return occ_error_hand_over(error, code, failure);
        occonfig_error_free(failure);
    }
    return occonfig_reader_create(NULL, reader, event, NULL, error);
}

static const occonfig_object *first_waiting(occ_events *events)
{
    pthread_mutex_lock(&events->lock);
    const occonfig_object *event = events->len ? events->waiting[events->first] : NULL;
    pthread_mutex_unlock(&events->lock);
    return event;
}

static void forget_first(occ_events *events)
{
    pthread_mutex_lock(&events->lock);
    occonfig_object_unref(events->waiting[events->first]);
    events->first = (events->first + 1) % MAX_WAITING;
    events->len--;
    pthread_mutex_unlock(&events->lock);
    events->tries = 0;
}

/* What the server has refused is not sent again. False if the event still waits. */
static bool try_first(occonfig_loop *loop, occonfig_reader *reader, bool is_last_try)
{
    const occonfig_object *event = first_waiting(loop->events);
    occonfig_error *failure = NULL;
    occonfig_code code = send_event(reader, event, &failure);
    bool is_over = code == OCCONFIG_OK || occonfig_error_http_status(failure) || is_last_try;

    if (is_over && code != OCCONFIG_OK && code != OCCONFIG_EEXISTS)
        log_dropped(loop, occ_string_at(event->root, "/reason"), failure);
    if (is_over)
        forget_first(loop->events);
    occonfig_error_free(failure);
    return is_over;
}

int64_t occ_events_due(occonfig_loop *loop)
{
    return first_waiting(loop->events) ? loop->events->next_try : OCC_NEVER;
}

/* An event that hangs leaves a leader most of its term to renew in. */
static int64_t time_to_spare(const occonfig_loop *loop, int64_t now)
{
    int64_t term_end = occ_election_term_end(loop);

    if (term_end <= now || term_end == OCC_NEVER)
        return SEND_TIMEOUT_MS;
    return occ_earliest((term_end - now) / 4 + 1, SEND_TIMEOUT_MS);
}

void occ_events_advance(occonfig_loop *loop)
{
    occ_events *events = loop->events;

    for (int sent = 0; sent < MAX_WAITING; sent++) {
        int64_t now = occ_clock_now(&loop->clock);
        occonfig_reader *reader;

        if (now < occ_events_due(loop) || now >= occ_election_due(loop))
            return;
        int64_t timeout = time_to_spare(loop, now);
        bool is_over =
            occonfig_reader_derive(&reader, loop->reader, timeout, NULL) == OCCONFIG_OK &&
            try_first(loop, reader, ++events->tries >= MAX_TRIES);
        occonfig_reader_close(reader);
        if (!is_over)
            events->next_try = occ_clock_now(&loop->clock) + RETRY_MS;
    }
}

void occ_events_flush(occonfig_loop *loop)
{
    occonfig_reader *reader;

    if (!loop->events || !first_waiting(loop->events) ||
        occonfig_reader_derive(&reader, loop->given, OCC_PARTING_TIMEOUT_MS, NULL) != OCCONFIG_OK)
        return;
    for (int sent = 0; sent < MAX_WAITING && first_waiting(loop->events); sent++)
        try_first(loop, reader, true);
    occonfig_reader_close(reader);
}

occonfig_code occ_events_open(occonfig_loop *loop, occonfig_error **error)
{
    if (!(loop->events = calloc(1, sizeof *loop->events)))
        return occ_fail_nomem(error);
    pthread_mutex_init(&loop->events->lock, NULL);
    loop->events->next_try = INT64_MIN;
    return OCCONFIG_OK;
}

void occ_events_free(occonfig_loop *loop)
{
    if (!loop->events)
        return;
    while (first_waiting(loop->events))
        forget_first(loop->events);
    occ_correlator_free(&loop->events->correlator);
    pthread_mutex_destroy(&loop->events->lock);
    free(loop->events);
}
