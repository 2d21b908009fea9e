#include "formats/image.h"

enum {
    MAX_NAME = 255,
    MAX_TAG = 128,
};

static bool has(occ_span span, char byte)
{
    return span.len && memchr(span.text, byte, span.len);
}

static bool is_alphanumeric(char byte)
{
    return occ_is_letter(byte) || occ_is_digit(byte);
}

/* Unlike Kubernetes' DNS names, these may have capitals and be of any length. */
static bool is_domain(occ_span name)
{
    for (size_t i = 0; i < name.len; i++) {
        const char *at = name.text + i;
        bool inner = i > 0 && i + 1 < name.len && at[-1] != '.' && at[1] != '.';
        if (!is_alphanumeric(*at) && !(inner && (*at == '-' || *at == '.')))
            return false;
    }
    return name.len > 0;
}

static const char *check_host(occ_span host)
{
    occ_span port = occ_span_cut(&host, ':');

    if (!is_domain(host))
        return "must start with a host name: letters, digits and '-', in parts joined by dots";
    if (port.text && (!port.len || !occ_span_is_digits(port)))
        return "must have only a port number after the host's ':'";
    return NULL;
}

static bool is_separator(occ_span span)
{
    size_t hyphens = 0;

    while (hyphens < span.len && span.text[hyphens] == '-')
        hyphens++;
    return hyphens == span.len || occ_span_is(span, "/") || occ_span_is(span, ".") ||
           occ_span_is(span, "_") || occ_span_is(span, "__");
}

static const char *check_path(occ_span path)
{
    static const char malformed[] =
        "must have a path of lower-case letters and digits, joined by '/', '.', '_', '__' or '-'";
    occ_span separator = {path.text, 0};

    if (!path.len || path.text[path.len - 1] == '/')
        return "must not end with '/'";
    for (size_t i = 0; i < path.len; i++) {
        char byte = path.text[i];
        if (occ_to_lower(byte) != byte)
            return "must have a path in lower case";
        if (!is_alphanumeric(byte) && i > 0)
            separator.len++;
        else if (is_alphanumeric(byte) && is_separator(separator))
            separator = (occ_span){path.text + i + 1, 0};
        else
            return malformed;
    }
    return separator.len ? malformed : NULL;
}

static const char *check_no_scheme(const char *text, size_t len)
{
    return memmem(text, len, "://", 3) ? "must not start with a scheme such as https://" : NULL;
}

const char *occ_check_image_mirror(const char *text, size_t len)
{
    occ_span whole = {text, len}, host = whole, path = occ_span_cut(&host, '/');
    const char *fault = check_no_scheme(text, len);

    if (fault)
        return fault;
    if (has(whole, '@') || has(path, ':'))
        return "must have no tag or digest";
    if (has(whole, '*'))
        return "must have no wildcard";
    fault = check_host(host);
    return fault || !path.text ? fault : check_path(path);
}

const char *occ_check_image_source(const char *text, size_t len)
{
    occ_span whole = {text, len};

    if (!has(whole, '*'))
        return occ_check_image_mirror(text, len);
    if (occ_span_starts_with(whole, "*.") && is_domain((occ_span){text + 2, len - 2}))
        return NULL;
    return "may have a wildcard only as in *.example.com, with no port or path";
}

static bool is_tag(occ_span tag)
{
    for (size_t i = 0; i < tag.len; i++) {
        char byte = tag.text[i];
        if (!is_alphanumeric(byte) && byte != '_' && !(i > 0 && (byte == '.' || byte == '-')))
            return false;
    }
    return tag.len > 0 && tag.len <= MAX_TAG;
}

static bool is_digest(occ_span algorithm)
{
    occ_span hex = occ_span_cut(&algorithm, ':');

    for (size_t i = 0; i < hex.len; i++) {
        if (occ_hex_value(hex.text[i]) < 0 || occ_to_lower(hex.text[i]) != hex.text[i])
            return false;
    }
    return (occ_span_is(algorithm, "sha256") && hex.len == 64) ||
           (occ_span_is(algorithm, "sha384") && hex.len == 96) ||
           (occ_span_is(algorithm, "sha512") && hex.len == 128);
}

const char *occ_image_parse(occ_image *image, const char *text, size_t len)
{
    const char *fault = check_no_scheme(text, len);

    *image = (occ_image){.host = {text, len}};
    image->digest = occ_span_cut(&image->host, '@');
    image->path = occ_span_cut(&image->host, '/');
    image->tag = occ_span_cut(&image->path, ':');
    if (fault)
        return fault;
    if (!image->path.text ||
        !(has(image->host, '.') || has(image->host, ':') || occ_span_is(image->host, "localhost")))
        return "must be a registry's host and a path, as in quay.io/team/app";

    image->name = (occ_span){text, image->host.len + 1 + image->path.len};
    if ((fault = check_host(image->host)) || (fault = check_path(image->path)))
        return fault;
    if (image->name.len > MAX_NAME)
        return "must have a name of at most 255 characters";
    if (image->tag.text && !is_tag(image->tag))
        return "must have a tag of 1 to 128 letters, digits, '_', '.' and '-'";
    if (image->digest.text && !is_digest(image->digest))
        return "must have a digest such as sha256: and 64 lower-case hex digits";
    return NULL;
}
