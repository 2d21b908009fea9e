/* URLs, accepted and split as by Go's net/url. */
#ifndef OCC_FORMATS_URL_H
#define OCC_FORMATS_URL_H

#include "base/buffer.h"
#include "base/span.h"

/* Parts of the text that was parsed, still escaped and in their own case. `text` is NULL in a part
 * that is not there. */
typedef struct occ_url {
    occ_span scheme, opaque, user, host, path, query, fragment;
    occ_span hostname, port; /* the halves of `host`, without an IPv6 address's brackets */
} occ_url;

/* url.Parse, and url.ParseRequestURI, which wants an absolute URL or path and knows no fragment.
 * False if the text is refused. */
OCC_PRIVATE bool occ_url_parse(occ_url *url, const char *text, size_t len);
bool occ_url_parse_request(occ_url *url, const char *text, size_t len);

/* Whether Go 1.26 takes a parsed URL too. It refuses text before a host's bracket, and a second
 * colon in the host of an HTTP or HTTPS URL. */
bool occ_url_has_plain_host(const occ_url *url);

/* Whether the scheme is that lower-case one, in any case. */
bool occ_url_scheme_is(const occ_url *url, const char *scheme);

/* Adds a part with its %XX decoded, and in a query its plus signs. False if one is malformed. */
OCC_PRIVATE bool occ_url_unescape(occ_buffer *out, occ_span part, bool query);

/* Adds what URL.EscapedPath gives. */
void occ_url_add_escaped_path(occ_buffer *out, const occ_url *url);

/* Adds text with all that may be a URL's user and password replaced by stars. It does not parse,
 * because the URLs that get into messages are the malformed ones. An image's digest is left. */
OCC_PRIVATE void occ_add_redacted(occ_buffer *out, const char *text, size_t len);

#endif
