/* Input: the body of a watch, which goes from memory through the line reader into a cache. It is
 * also tried as the whole answer to a list, as Warning headers and as a CA bundle. */
#include "fuzz.h"
#include "kube/bundle.h"
#include "kube/wire.h"
#include "object/object.h"
#include "reader/base/cache.h"

static const char secret[] = "s3cr3t-token";

static const occ_request request = {
    .verb = OCC_LIST,
    .api_version = "config.openshift.io/v1",
    .group = "config.openshift.io",
    .version = "v1",
    .resource = "proxies",
};

typedef struct watcher {
    occ_cache cache;
    size_t present; /* objects, going by the changes that were reported */
} watcher;

static void take_changes(watcher *watch)
{
    for (occ_change change; occ_cache_take(&change, &watch->cache);) {
        CHECK(change.before || change.after);
        watch->present += (size_t)!change.before - !change.after;
        occonfig_object_unref(change.before);
        occonfig_object_unref(change.after);
    }
    CHECK(watch->present == watch->cache.len);
}

static void check_refusal(const occ_reply *reply)
{
    const char *message = occ_string_at(occonfig_object_value(reply->object), "/message");

    CHECK(!message || !strstr(message, secret));
    CHECK(!fuzz_succeeds(occ_reply_check(reply, &request, &fuzz_error)));
}

static void take_line(watcher *watch, const char *line, size_t len)
{
    occ_reply reply = {0};

    CHECK(len > 0 && !memchr(line, '\n', len));
    if (!fuzz_succeeds(occ_wire_read_event(&reply, line, len, secret, &fuzz_error)))
        return;
    CHECK(reply.object);
    if (reply.type == OCC_REPLY_ANSWER)
        check_refusal(&reply);
    else if (reply.type != OCC_REPLY_BOOKMARK)
        CHECK_OK(occ_cache_update(&watch->cache, reply.object, reply.type == OCC_REPLY_DELETED,
                                  &fuzz_error));
    occonfig_object_unref(reply.object);
    take_changes(watch);
}

/* Returns what the cache holds after the input has come in pieces of that size. */
static const occonfig_object *follow(watcher *watch, fuzz_text input, size_t piece)
{
    const occonfig_object *list = NULL;
    occ_buffer body = {0};
    occ_lines lines = {0};

    occ_cache_init(&watch->cache, NULL);
    for (size_t at = 0, len; at < input.len; at += piece) {
        occ_buffer_add(&body, input.bytes + at, piece < input.len - at ? piece : input.len - at);
        for (const char *line; (line = occ_wire_next_line(&len, &lines, &body));)
            take_line(watch, line, len);
    }
    occ_buffer_free(&body);
    fuzz_succeeds(occ_cache_list(&list, &watch->cache, &fuzz_error));
    return list;
}

static void take_answer(watcher *watch, fuzz_text input, int status)
{
    occ_reply reply;

    if (!fuzz_succeeds(
            occ_wire_read_answer(&reply, status, input.bytes, input.len, secret, &fuzz_error)))
        return;
    if (status != 200)
        check_refusal(&reply);
    else if (fuzz_succeeds(occ_reply_check(&reply, &request, &fuzz_error)) && reply.object)
        CHECK_OK(occ_cache_replace(&watch->cache, reply.object->items, reply.object->item_count,
                                   &fuzz_error));
    occonfig_object_unref(reply.object);
    take_changes(watch);
}

static void take_as_text(fuzz_text input)
{
    occ_buffer text = {0}, warnings = {0}, bundle = {0}, again = {0};

    occ_buffer_add(&text, input.bytes, input.len);
    occ_wire_read_warnings(&warnings, occ_buffer_text(&text), secret);
    CHECK(!warnings.len || !memmem(warnings.data, warnings.len, secret, strlen(secret)));

    occ_bundle_add(&bundle, occ_buffer_text(&text));
    occ_bundle_add(&again, occ_buffer_text(&bundle));
    CHECK(occ_streq(occ_buffer_text(&again), occ_buffer_text(&bundle)));
    occ_buffer_free(&text);
    occ_buffer_free(&warnings);
    occ_buffer_free(&bundle);
    occ_buffer_free(&again);
}

void fuzz_target(fuzz_text input)
{
    static const int refusals[] = {400, 401, 403, 404, 409, 410, 422, 429, 500};
    watcher at_once = {0}, in_pieces = {0};
    const occonfig_object *expected = follow(&at_once, input, input.len);
    const occonfig_object *got = follow(&in_pieces, input, 1 + input.len % 61);

    CHECK(occonfig_object_equal(got, expected));
    take_as_text(input);
    take_answer(&at_once, input, refusals[input.len % OCC_COUNT(refusals)]);
    take_answer(&at_once, input, 200);
    take_answer(&at_once, fuzz_split(&input, "\n\n"), 200);

    occonfig_object_unref(expected);
    occonfig_object_unref(got);
    occ_cache_free(&at_once.cache);
    occ_cache_free(&in_pieces.cache);
}
