#include "kube/address.h"

#include <curl/curl.h>

#include "base/error.h"
#include "base/text.h"

/* "" for a part that the URL lacks, and NULL for lack of memory. */
static char *get_part(CURLU *url, CURLUPart part, occ_arena *arena)
{
    char *text = NULL, *copy = NULL;

    if (curl_url_get(url, part, &text, 0) != CURLUE_OUT_OF_MEMORY)
        copy = occ_strdup(arena, text ? text : "");
    curl_free(text);
    return copy;
}

static occonfig_code take_parts(occ_address *address, occ_arena *arena, CURLU *url,
                                occonfig_error **error)
{
    const char *scheme = get_part(url, CURLUPART_SCHEME, arena);
    const char *host = get_part(url, CURLUPART_HOST, arena);
    const char *port = get_part(url, CURLUPART_PORT, arena);
    char *path = get_part(url, CURLUPART_PATH, arena);
    if (!scheme || !host || !port || !path)
        return occ_fail_nomem(error);

    for (size_t len = strlen(path); len && path[len - 1] == '/';)
        path[--len] = '\0';
    *address = (occ_address){
        .scheme = scheme,
        .host = host,
        .port = port,
        .path = path,
        .url = occ_sprintf(arena, "%s://%s%s%s%s", scheme, host, *port ? ":" : "", port, path),
        .is_loopback = occ_streq_nocase(host, "localhost") || occ_streq(host, "[::1]") ||
                       (occ_starts_with(host, "127.") && !host[strspn(host, "0123456789.")]),
    };
    return address->url ? OCCONFIG_OK : occ_fail_nomem(error);
}

occonfig_code occ_address_parse(occ_address *address, occ_arena *arena, const char *url,
                                occonfig_error **error)
{
    CURLU *parsed = curl_url();
    CURLUcode result = parsed ? curl_url_set(parsed, CURLUPART_URL, url, CURLU_NON_SUPPORT_SCHEME)
                              : CURLUE_OUT_OF_MEMORY;
    occonfig_code code = result == CURLUE_OK ? take_parts(address, arena, parsed, error)
                         : result == CURLUE_OUT_OF_MEMORY
                             ? occ_fail_nomem(error)
                             : occ_fail(error, OCCONFIG_EARGUMENT, "the URL is malformed");
    curl_url_cleanup(parsed);
    return code;
}
