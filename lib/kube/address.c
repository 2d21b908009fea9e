#include "kube/address.h"

#include "base/error.h"
#include "formats/url.h"

static char *copy(occ_arena *arena, occ_span part)
{
    return occ_strndup(arena, part.len ? part.text : "", part.len);
}

/* libcurl, unlike the parser, takes a proxy's password with no escapes. */
static void drop_credentials(char *url)
{
    char *host = strstr(url, "://");
    char *at = host ? memrchr(host + 3, '@', strcspn(host + 3, "/?#")) : NULL;

    if (at)
        memmove(host + 3, at + 1, strlen(at));
}

occonfig_code occ_address_parse(occ_address *address, occ_arena *arena, const char *url,
                                occonfig_error **error)
{
    char *text = occ_strdup(arena, url);
    occ_url parts;
    uint64_t port;

    if (!text)
        return occ_fail_nomem(error);
    drop_credentials(text);
    if (!occ_url_parse(&parts, text, strlen(text)) || strchr(text, ' ') || !parts.scheme.len ||
        !parts.hostname.len ||
        (parts.port.len && (!occ_span_to_uint(&port, parts.port, 10) || port > UINT16_MAX)))
        return occ_fail(error, OCCONFIG_EARGUMENT, "the URL is malformed");

    for (size_t i = 0; i < parts.scheme.len; i++)
        text[i] = (char)occ_to_lower(text[i]);
    while (parts.path.len && parts.path.text[parts.path.len - 1] == '/')
        parts.path.len--;
    size_t len = (size_t)(parts.host.text - text) + parts.host.len + parts.path.len;
    if (parts.port.text)
        parts.host.len -= parts.port.len + 1;

    const char *host = copy(arena, parts.host);
    *address = (occ_address){copy(arena, parts.scheme), host, copy(arena, parts.port),
                             copy(arena, parts.path), .url = text};
    text[len] = '\0';
    if (!address->scheme || !host || !address->port || !address->path)
        return occ_fail_nomem(error);
    address->is_loopback = occ_streq_nocase(host, "localhost") || occ_streq(host, "[::1]") ||
                           (occ_starts_with(host, "127.") && !host[strspn(host, "0123456789.")]);
    return OCCONFIG_OK;
}
