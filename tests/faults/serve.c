/* The server. Only our own allocations fail, not those of GnuTLS, libmicrohttpd or the client. */
#include <curl/curl.h>
#include <inttypes.h>
#include <stdio.h>

#include <occonfig/serve.h>

#include "allocator.h"
#include "base/error.h"
#include "trial.h"

#define MAPS "/api/v1/namespaces/default/configmaps"

static occonfig_fake *fake;
static occonfig_server *server;
static const char *kubeconfig;
static CURL *client;
static char heard[4000];

static occonfig_code open_server(void)
{
    const occonfig_strings groups = {1, (const char *[]){"system:masters"}};
    const occonfig_fake_open_options user = {sizeof user, &groups};

    occonfig_server_close(server);
    OCC_TRY(occonfig_server_open(&server, fake, NULL, &test_error));
    return occonfig_server_write_kubeconfig(server, kubeconfig, "ann", &user, &test_error);
}

/* Fails each allocation of `attempt` in turn. It gives false if it says that memory ran out. */
static void exhaust(bool (*attempt)(void), const char *name)
{
    for (int64_t nth = 1;; nth++) {
        test_fail_allocation(nth, TEST_ONE_OF_OURS_FAILS);
        bool succeeded = attempt();

        if (test_stop_failing() > 0) {
            ck_assert(succeeded && nth > 1);
            printf("%s: %" PRId64 " blocks\n", name, nth - 1);
            fflush(stdout);
            return;
        }
    }
}

static bool try_to_open(void)
{
    occonfig_code code = open_server();

    if (code != OCCONFIG_OK && code != OCCONFIG_ENOMEM)
        ck_abort_msg("%s", occonfig_error_message(test_error));
    occonfig_error_free(test_error);
    test_error = NULL;
    return code == OCCONFIG_OK;
}

/* Hangs up after a line, which is how a watch ends. */
static size_t hear(char *part, size_t size, size_t len, void *data)
{
    size_t used = strlen(heard);

    (void)size, (void)data;
    snprintf(heard + used, sizeof heard - used, "%.*s", (int)len, part);
    return strstr(heard, "ADDED") && strchr(heard, '\n') ? 0 : len;
}

static const struct {
    const char *target, *body, *token, *words;
} requests[] = {
    {MAPS "?dryRun=All", "{\"metadata\":{\"name\":\"b\"}}", NULL, "\"name\":\"b\""},
    {MAPS "?watch=1", NULL, NULL, "{\"type\":\"ADDED\",\"object\":{"},
    {MAPS, NULL, "unknown", "\"code\":401"},
};
static size_t row;

/* A server that is short of memory says so, or hangs up. */
static bool try_request(void)
{
    *heard = '\0';
    CURLcode result = curl_easy_perform(client);

    if (strstr(heard, requests[row].words))
        return true;
    if (result == CURLE_OK && !(strstr(heard, "out of memory") && strstr(heard, "\"code\":500")))
        ck_abort_msg("%s gave: %s", requests[row].target, heard);
    if (result == CURLE_OPERATION_TIMEDOUT)
        ck_abort_msg("%s was never answered", requests[row].target);
    return false;
}

static void prepare_request(const char *token)
{
    static struct curl_slist json = {(char *)"Content-Type: application/json"};

    client = curl_easy_init();
    curl_easy_setopt(client, CURLOPT_URL,
                     test_format("%s%s", occonfig_server_url(server), requests[row].target));
    curl_easy_setopt(client, CURLOPT_PROXY, "");
    curl_easy_setopt(client, CURLOPT_SSL_VERIFYPEER, 0L);
    curl_easy_setopt(client, CURLOPT_CAINFO, NULL);
    curl_easy_setopt(client, CURLOPT_TIMEOUT, 60L);
    curl_easy_setopt(client, CURLOPT_HTTPAUTH, CURLAUTH_BEARER);
    curl_easy_setopt(client, CURLOPT_XOAUTH2_BEARER, token);
    curl_easy_setopt(client, CURLOPT_HTTPHEADER, &json);
    curl_easy_setopt(client, CURLOPT_WRITEFUNCTION, hear);
    if (requests[row].body)
        curl_easy_setopt(client, CURLOPT_POSTFIELDS, requests[row].body);
}

TEST(serving)
{
    const occonfig_object *config;

    kubeconfig = test_format("%s/config", test_dir());
    ASSERT_OK(occonfig_fake_new(&fake, NULL, &test_error));
    ASSERT_OK(occonfig_fake_put(
        fake, test_parse("{apiVersion: v1, kind: ConfigMap, metadata: {name: a}}"), &test_error));
    trial_splits_arenas = true;
    exhaust(try_to_open, "open_server");

    ASSERT_OK(occonfig_load(&config, kubeconfig, NULL, &test_error));
    const char *token = occonfig_value_string(
        occonfig_value_find(occonfig_object_value(test_keep(config)), "/users/0/user/token"));
    for (row = 0; row < OCC_COUNT(requests); row++) {
        prepare_request(requests[row].token ? requests[row].token : token);
        ck_assert(try_request()); /* so that nothing is allocated the first time only */
        exhaust(try_request, "request");
        curl_easy_cleanup(client);
    }
    occonfig_server_close(server);
    server = NULL;
    trial_splits_arenas = false;
    occonfig_fake_free(fake);
}

static bool try_to_replace(void)
{
    occonfig_code code = occonfig_server_write_kubeconfig(server, kubeconfig, NULL, NULL, NULL);

    if (code != OCCONFIG_EEXISTS && code != OCCONFIG_ENOMEM)
        ck_abort_msg("another cluster's kubeconfig gave %s", occonfig_code_name(code));
    return code == OCCONFIG_EEXISTS;
}

TEST(a_kubeconfig_in_the_way)
{
    kubeconfig = test_write("config", "{clusters: [{name: theirs}]}");
    ASSERT_OK(occonfig_fake_new(&fake, NULL, &test_error));
    ASSERT_OK(occonfig_server_open(&server, fake, NULL, &test_error));
    trial_splits_arenas = true;
    exhaust(try_to_replace, "try_to_replace");
    occonfig_server_close(server);
    server = NULL;
    trial_splits_arenas = false;
    occonfig_fake_free(fake);
}
