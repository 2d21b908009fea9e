/* Input: requests for a fake's HTTP face, separated by "\n--\n". Each is "METHOD TARGET", lines of
 * headers, an empty line and a body. A method that starts with "!" is sent read-only. */
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "codec/codec.h"
#include "fake/wire/wire.h"
#include "fuzz.h"

enum {
    MAX_REQUESTS = 6,
    MAX_HEADERS = 8,
};

static const occonfig_value *read_json(occ_arena *arena, const char *text, size_t len)
{
    const occonfig_value *value;

    CHECK_OK(occ_json_read(&value, arena, text, len, NULL, &fuzz_error));
    return value;
}

static void check_response(const occonfig_http_response *response, occ_arena *arena)
{
    CHECK(response->status >= 200 && response->status < 600);
    for (size_t i = 0; i < response->headers->len; i++)
        CHECK(!strpbrk(response->headers->items[i], "\r\n"));
    if (response->is_watch || !occ_ends_with(response->headers->items[0], OCC_JSON_TYPE))
        return;

    const occonfig_value *body = read_json(arena, response->body, response->body_len);
    if (response->status < 300)
        return;
    CHECK(occ_streq(occ_string_at(body, "/kind"), "Status"));
    CHECK(occonfig_value_int(occonfig_value_get(body, "code")).value == response->status);
    fuzz_check_message(occ_string_at(body, "/message"));
}

static void check_events(occonfig_http_response *watch, occ_arena *arena)
{
    int canceled = eventfd(1, 0);
    const char *line;
    size_t len;

    while (fuzz_succeeds(occonfig_http_response_next(&line, &len, watch, canceled, &fuzz_error)) &&
           len) {
        CHECK(line[len - 1] == '\n');
        for (const char *end; (end = strchr(line, '\n')); line = end + 1)
            CHECK(occ_string_at(read_json(arena, line, (size_t)(end - line)), "/object/kind"));
    }
    close(canceled);
}

static occonfig_http_response *send_request(occonfig_fake *fake, occ_arena *arena, fuzz_text text)
{
    fuzz_text body = fuzz_split(&text, "\n\n");
    char *head = occ_strndup(arena, text.bytes, text.len), *target = strsep(&head, "\n");
    const char *method = strsep(&target, " "), *lines[MAX_HEADERS];
    occonfig_strings headers = {0, lines};
    occonfig_http_response *response;
    uint64_t version = fake->version;

    while (head && headers.len < MAX_HEADERS)
        lines[headers.len++] = strsep(&head, "\n");
    bool read_only = *method == '!';
    const occonfig_http_request request = {
        sizeof request, method + read_only, target ? target : "",  &headers,
        body.bytes,     body.len,           .read_only = read_only};

    CHECK_OK(occonfig_fake_respond(&response, fake, &request, &fuzz_error));
    check_response(response, arena);
    CHECK(!read_only || fake->version == version);
    return response;
}

void fuzz_target(fuzz_text input)
{
    static occonfig_fake_options options = {sizeof options, .now = 1};
    occonfig_http_response *responses[MAX_REQUESTS];
    occonfig_fake *fake;
    occ_arena arena = {0};
    size_t count = 0;

    if (!options.schema)
        CHECK_OK(occonfig_schema_load(&options.schema, TEST_FIXTURES "/validate/widgets.yaml", NULL,
                                      &fuzz_error));
    CHECK_OK(occonfig_fake_new(&fake, &options, &fuzz_error));
    CHECK_OK(occ_http_prepare(fake, true, &fuzz_error));
    while (input.len && count < MAX_REQUESTS) {
        fuzz_text rest = fuzz_split(&input, "\n--\n");

        responses[count++] = send_request(fake, &arena, input);
        input = rest;
    }
    for (size_t i = 0; i < count; i++) {
        if (responses[i]->is_watch)
            check_events(responses[i], &arena);
        occonfig_http_response_free(responses[i]);
    }
    occonfig_fake_free(fake);
    occ_arena_free(&arena);
}
