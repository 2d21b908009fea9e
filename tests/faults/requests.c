/* The series of HTTP requests that the fuzzer starts from. A write may be stored before its call
 * fails, so after a failure the whole series is sent again, to a new fake. */
#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include <occonfig/occonfig.h>

#include "base/error.h"
#include "base/file.h"
#include "trial.h"

enum {
    MAX_REQUESTS = 6,
    MAX_HEADERS = 4,
};

static const char *const seeds[] = {"apply",   "crd",   "discovery", "kubectl", "namespace",
                                    "openapi", "pages", "pod",       "reviews", "scale",
                                    "tables",  "users", "watch"};

static occonfig_fake_options options = {sizeof options, .now = 1};
static struct {
    occonfig_http_request request;
    occonfig_strings headers;
    const char *lines[MAX_HEADERS];
} series[MAX_REQUESTS];
static size_t series_len;

/* Ends `text` at the separator, and gives what follows, or NULL. */
static char *cut(char *text, const char *separator)
{
    char *found = strstr(text, separator);

    if (found)
        *found = '\0';
    return found ? found + strlen(separator) : NULL;
}

static void read_series(const char *path)
{
    occ_buffer file = {0};

    ASSERT_OK(occ_file_read(&file, path, 1 << 20, &test_error));
    char *rest = test_defer(free, occ_buffer_take(&file));
    for (series_len = 0; rest; series_len++) {
        ck_assert_uint_lt(series_len, MAX_REQUESTS);
        occonfig_strings *headers = &series[series_len].headers;
        char *method = rest;

        rest = cut(method, "\n--\n");
        char *body = cut(method, "\n\n"), *line = cut(method, "\n"), *target = cut(method, " ");
        *headers = (occonfig_strings){0, series[series_len].lines};
        for (; line && *line && headers->len < MAX_HEADERS; line = cut(line, "\n"))
            series[series_len].lines[headers->len++] = line;
        series[series_len].request = (occonfig_http_request){
            .size = sizeof(occonfig_http_request),
            .read_only = *method == '!',
            .method = method + (*method == '!'),
            .target = target,
            .headers = headers,
            .body = body,
            .body_len = body ? strlen(body) : 0,
        };
    }
}

static occonfig_code add_events(occ_buffer *heard, occonfig_http_response *watch,
                                occonfig_error **error)
{
    int canceled = eventfd(1, 0);
    const char *events;
    occonfig_code code;
    size_t len;

    while ((code = occonfig_http_response_next(&events, &len, watch, canceled, NULL)) ==
               OCCONFIG_OK &&
           len)
        occ_buffer_add(heard, events, len);
    close(canceled);
    if (code != OCCONFIG_ENOMEM)
        return OCCONFIG_OK;
    if (occonfig_http_response_next(&events, &len, watch, -1, NULL) != OCCONFIG_OK || len)
        ck_abort_msg("a watch that has lost an event does not end");
    return occ_fail_nomem(error);
}

static occonfig_code add_response(occ_buffer *heard, occonfig_http_response *response,
                                  occonfig_error **error)
{
    occ_buffer_printf(heard, "%d %s", response->status, response->body);
    for (size_t i = 0; i < response->headers->len; i++)
        occ_buffer_puts(heard, response->headers->items[i]);
    if (response->is_watch)
        OCC_TRY(add_events(heard, response, error));
    return heard->failed ? occ_fail_nomem(error) : OCCONFIG_OK;
}

static occonfig_code send_series(occ_buffer *heard, occonfig_error **error)
{
    occonfig_http_response *responses[MAX_REQUESTS] = {0};
    occonfig_fake *fake;
    occonfig_code code = occonfig_fake_new(&fake, &options, error);

    occ_buffer_free(heard);
    for (size_t i = 0; i < series_len && code == OCCONFIG_OK; i++)
        code = occonfig_fake_respond(&responses[i], fake, &series[i].request, error);
    for (size_t i = 0; i < series_len; i++) {
        if (code == OCCONFIG_OK)
            code = add_response(heard, responses[i], error);
        occonfig_http_response_free(responses[i]);
    }
    occonfig_fake_free(fake);
    return code;
}

static void converse(void)
{
    occ_buffer heard = {0};

    STEP(send_series(&heard, &test_error));
    see_text(occ_buffer_take(&heard));
}

TEST(every_series_of_requests)
{
    ASSERT_OK(occonfig_schema_load(&options.schema, test_fixture("validate/widgets.yaml"), NULL,
                                   &test_error));
    for (size_t i = 0; i < OCC_COUNT(seeds); i++) {
        read_series(test_format(FUZZ_CORPUS "/request/seed-%s", seeds[i]));
        trial_exhaust_new_chains(converse, seeds[i]);
    }
    read_series(test_fixture("serve/odd-writes.txt"));
    trial_exhaust_new_chains(converse, "odd writes");
    occonfig_schema_unref(options.schema);
}
