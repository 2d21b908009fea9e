/* Input: a kubeconfig. It is taken as far as URLs and headers in memory: no file that it names is
 * read, no plugin run and no connection made. */
#include "fuzz.h"
#include "kube/endpoint.h"

static void check_settings(const occ_settings *settings)
{
    const char *paths[] = {settings->ca_file, settings->token_file, settings->certificate_file,
                           settings->key_file};
    const char *texts[] = {settings->ca,         settings->tls_server_name, settings->proxy_url,
                           settings->namespace_, settings->token,           settings->certificate,
                           settings->key,        settings->username,        settings->as_user};

    CHECK(!occ_is_empty(settings->server));
    CHECK(!settings->insecure || !(settings->ca || settings->ca_file));
    for (size_t i = 0; i < OCC_COUNT(paths); i++)
        CHECK(!paths[i] || *paths[i] == '/');
    for (size_t i = 0; i < OCC_COUNT(texts); i++)
        CHECK(!texts[i] || *texts[i]);
    OCC_EACH_ITEM (argument, settings->plugin.args)
        CHECK(occonfig_value_string(argument));
}

static void check_endpoint(const occ_endpoint *endpoint)
{
    const char *scheme = endpoint->is_secure ? "https://" : "http://";
    const char *authority = endpoint->name + strlen(scheme);

    CHECK(occ_starts_with(endpoint->name, scheme) && occ_starts_with(endpoint->base_url, scheme));
    CHECK(!memchr(authority, '@', strcspn(authority, "/"))); /* messages quote the name */
    CHECK(!strpbrk(endpoint->base_url, "\r\n ?#"));
    for (const struct curl_slist *header = endpoint->headers; header; header = header->next)
        CHECK(!strpbrk(header->data, "\r\n"));
}

void fuzz_target(fuzz_text input)
{
    occ_settings settings = {0};
    occ_endpoint endpoint;

    if (fuzz_succeeds(occ_kubeconfig_parse(&settings, input.bytes, input.len, "/nowhere/config",
                                           NULL, &fuzz_error))) {
        check_settings(&settings);
        if (fuzz_succeeds(occ_endpoint_init(&endpoint, &settings, &fuzz_error)))
            check_endpoint(&endpoint);
        occ_endpoint_free(&endpoint);
    }
    occ_arena_free(&settings.arena);
}
