#include "formats/url.h"

#include "formats/ip.h"

static bool is_one_of(char byte, const char *set)
{
    return byte && strchr(set, byte);
}

static bool is_unreserved(char byte)
{
    return occ_is_letter(byte) || occ_is_digit(byte) || is_one_of(byte, "-._~");
}

static bool is_host_byte(char byte)
{
    return is_unreserved(byte) || is_one_of(byte, "!$&'()*+,;=:[]<>\"");
}

static occ_span between(const char *start, const char *end)
{
    return (occ_span){start, (size_t)(end - start)};
}

/* Shortens the span to what is before `at`, and returns what is from `at` + `skip` on. */
static occ_span cut_at(occ_span *span, const char *at, size_t skip)
{
    if (!at)
        return (occ_span){0};
    occ_span rest = between(at + skip, span->text + span->len);
    *span = between(span->text, at);
    return rest;
}

/* The byte of the %XX at `at`, or -1. */
static int escaped_byte(occ_span span, size_t at)
{
    int high = span.len - at > 2 ? occ_hex_value(span.text[at + 1]) : -1;
    int low = high < 0 ? -1 : occ_hex_value(span.text[at + 2]);
    return low < 0 ? -1 : high * 16 + low;
}

static bool is_well_escaped(occ_span span)
{
    for (size_t i = 0; i < span.len; i++)
        if (span.text[i] == '%' && escaped_byte(span, i) < 0)
            return false;
    return true;
}

/* A host may escape only bytes outside ASCII, and a zone only those that need no escape. */
static bool is_host_text(occ_span span, bool zone)
{
    for (size_t i = 0; i < span.len; i++) {
        if (span.text[i] != '%') {
            if ((unsigned char)span.text[i] < 128 && !is_host_byte(span.text[i]))
                return false;
            continue;
        }
        int byte = escaped_byte(span, i);
        if (byte != '%' && !(zone ? byte == ' ' || is_host_byte((char)byte) : byte >= 128))
            return false;
    }
    return true;
}

/* Whatever precedes the bracket is dropped, as Go 1.25 drops it. */
static bool parse_bracketed_host(occ_url *url, const char *bracket)
{
    occ_span address = url->host = cut_at(&url->host, bracket, 0);
    occ_span rest = cut_at(&address, memrchr(address.text, ']', address.len), 1);
    url->port = occ_span_cut(&rest, ':');
    if (!rest.text || rest.len || !occ_span_is_digits(url->port))
        return false;
    address = url->hostname = (occ_span){address.text + 1, address.len - 1};

    occ_ip ip;
    occ_span zone = cut_at(&address, memmem(address.text, address.len, "%25", 3), 3);
    return occ_ip_parse(&ip, address.text, address.len) && ip.family == 6 &&
           (!zone.text || (zone.len && is_host_text(zone, true)));
}

static bool parse_authority(occ_url *url, occ_span authority)
{
    url->host = cut_at(&authority, memrchr(authority.text, '@', authority.len), 1);
    *(url->host.text ? &url->user : &url->host) = authority;
    for (size_t i = 0; i < url->user.len; i++)
        if (!is_unreserved(url->user.text[i]) && !is_one_of(url->user.text[i], "!$&'()*+,;=:%@"))
            return false;
    if (!is_well_escaped(url->user))
        return false;

    const char *bracket = memrchr(url->host.text, '[', url->host.len);
    if (bracket)
        return parse_bracketed_host(url, bracket);
    url->hostname = url->host;
    url->port = cut_at(&url->hostname, memrchr(url->host.text, ':', url->host.len), 1);
    return occ_span_is_digits(url->port) && is_host_text(url->host, false);
}

static size_t scheme_length(occ_span text)
{
    size_t len = 0;
    while (len < text.len &&
           (occ_is_letter(text.text[len]) ||
            (len > 0 && (occ_is_digit(text.text[len]) || is_one_of(text.text[len], "+-.")))))
        len++;
    return len < text.len && text.text[len] == ':' ? len : 0;
}

static bool has_control_byte(occ_span span)
{
    for (size_t i = 0; i < span.len; i++)
        if ((unsigned char)span.text[i] < ' ' || span.text[i] == 0x7F)
            return true;
    return false;
}

static bool parse(occ_url *url, occ_span rest, bool request)
{
    if (has_control_byte(rest))
        return false;
    if (rest.len == 1 && rest.text[0] == '*') {
        url->path = rest;
        return true;
    }
    size_t scheme_len = scheme_length(rest);
    if (scheme_len) {
        url->scheme = rest;
        rest = cut_at(&url->scheme, rest.text + scheme_len, 1);
    }
    url->query = occ_span_cut(&rest, '?');

    if (!occ_span_starts_with(rest, "/")) {
        if (scheme_len) {
            url->opaque = rest;
            return true;
        }
        occ_span segment = rest;
        occ_span_cut(&segment, '/');
        if (request || occ_span_cut(&segment, ':').text)
            return false;
    }
    if (occ_span_starts_with(rest, "//") &&
        (scheme_len || (!request && !occ_span_starts_with(rest, "///")))) {
        occ_span authority = {rest.text + 2, rest.len - 2};
        rest = cut_at(&authority, memchr(authority.text, '/', authority.len), 0);
        if (!parse_authority(url, authority))
            return false;
    }
    url->path = rest;
    return is_well_escaped(rest);
}

bool occ_url_parse(occ_url *url, const char *text, size_t len)
{
    occ_span rest = {text, len};
    *url = (occ_url){.fragment = occ_span_cut(&rest, '#')};
    return parse(url, rest, false) && is_well_escaped(url->fragment);
}

bool occ_url_parse_request(occ_url *url, const char *text, size_t len)
{
    *url = (occ_url){0};
    return parse(url, (occ_span){text, len}, true);
}

bool occ_url_scheme_is(const occ_url *url, const char *scheme)
{
    size_t same = 0;
    while (same < url->scheme.len && occ_to_lower(url->scheme.text[same]) == scheme[same])
        same++;
    return same == url->scheme.len && !scheme[same];
}

bool occ_url_has_plain_host(const occ_url *url)
{
    if (occ_span_starts_with(url->host, "["))
        return is_one_of(url->host.text[-1], "/@");
    if (!occ_url_scheme_is(url, "http") && !occ_url_scheme_is(url, "https"))
        return true;
    return !url->hostname.len || !memchr(url->hostname.text, ':', url->hostname.len);
}

/* The byte at `*at` of a well-escaped part, leaving `*at` on its last position. */
static char decode(occ_span part, size_t *at)
{
    if (part.text[*at] != '%')
        return part.text[*at];
    *at += 2;
    return (char)escaped_byte(part, *at - 2);
}

bool occ_url_unescape(occ_buffer *out, occ_span part, bool query)
{
    if (!is_well_escaped(part))
        return false;
    for (size_t i = 0; i < part.len; i++)
        occ_buffer_putc(out, (char)(query && part.text[i] == '+' ? ' ' : decode(part, &i)));
    return true;
}

void occ_url_add_escaped_path(occ_buffer *out, const occ_url *url)
{
    occ_span path = url->path;
    size_t kept = 0;
    while (kept < path.len &&
           (is_unreserved(path.text[kept]) || is_one_of(path.text[kept], "!$&'()*+,;=:@[]%/")))
        kept++;
    if (kept == path.len) {
        occ_buffer_add(out, path.text, path.len);
        return;
    }
    for (size_t i = 0; i < path.len; i++) {
        char byte = decode(path, &i);
        if (is_unreserved(byte) || is_one_of(byte, "$&+,/:;=@"))
            occ_buffer_putc(out, byte);
        else
            occ_buffer_printf(out, "%%%02X", (unsigned char)byte);
    }
}

/* The last "@" that does not start a digest, or NULL. */
static const char *end_of_credentials(const char *text, size_t len)
{
    const char *at = len ? memrchr(text, '@', len) : NULL;
    occ_span rest = {at, at ? len - (size_t)(at - text) : 0};

    if (occ_span_starts_with(rest, "@sha256:") || occ_span_starts_with(rest, "@sha512:"))
        return memrchr(text, '@', (size_t)(at - text));
    return at;
}

void occ_add_redacted(occ_buffer *out, const char *text, size_t len)
{
    const char *end = end_of_credentials(text, len);

    if (!end) {
        occ_buffer_add(out, text, len);
        return;
    }
    const char *colon = memchr(text, ':', (size_t)(end - text));
    if (colon && end - colon >= 3 && memcmp(colon, "://", 3) == 0)
        occ_buffer_add(out, text, (size_t)(colon + 3 - text));
    occ_buffer_puts(out, "***");
    occ_buffer_add(out, end, (size_t)(text + len - end));
}
