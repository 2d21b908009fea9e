/* The text of a request: its path, query and headers. */
#include "fake/wire/wire.h"
#include "formats/url.h"

enum {
    MAX_TARGET = 64 << 10,
};

/* What comes out ends up in objects and messages, so it must be text. */
static occonfig_code unescape(const char **text, occ_http *http, occ_span part, bool query,
                              occonfig_error **error)
{
    occ_buffer plain = {0};
    bool is_escaped_well = occ_url_unescape(&plain, part, query);
    size_t len = plain.len;

    *text = occ_strndup(occ_http_arena(http), occ_buffer_text(&plain), plain.failed ? 0 : len);
    bool failed = plain.failed || !*text;
    occ_buffer_free(&plain);
    if (failed)
        return occ_fail_nomem(error);
    if (!is_escaped_well || strlen(*text) != len || !occ_utf8_valid(*text, len))
        return occ_refuse(error, 400, "the %s is not UTF-8 text with well-formed %%XX escapes",
                          query ? "query" : "path");
    return OCCONFIG_OK;
}

occonfig_code occ_http_read_target(occ_http *http, occonfig_error **error)
{
    occ_span path = {http->given->target, strlen(http->given->target)};

    if (path.len > MAX_TARGET)
        return occ_refuse(error, 414, "size limit: the URL is longer than %d bytes", MAX_TARGET);
    if (*path.text != '/')
        return occ_refuse(error, 400, "the path does not start with /");

    occ_span rest = occ_span_cut(&path, '?');
    while (path.len > 1 && path.text[path.len - 1] == '/')
        path.len--;
    OCC_TRY(unescape(&http->path, http, path, false, error));
    while (rest.text) {
        occ_span name = rest;
        const char *pair[2];

        rest = occ_span_cut(&name, '&');
        occ_span value = occ_span_cut(&name, '=');
        OCC_TRY(unescape(&pair[0], http, name, true, error));
        OCC_TRY(unescape(&pair[1], http, value, true, error));
        occ_buffer_add(&http->query, pair, sizeof pair);
    }
    return http->query.failed ? occ_fail_nomem(error) : OCCONFIG_OK;
}

const char *occ_http_param(const occ_http *http, const char *name)
{
    const char *const *texts = (const void *)http->query.data;

    for (size_t i = 0; i < http->query.len / sizeof *texts; i += 2)
        if (occ_streq(texts[i], name))
            return *texts[i + 1] ? texts[i + 1] : NULL;
    return NULL;
}

bool occ_http_switch(const occ_http *http, const char *name)
{
    const char *value = occ_http_param(http, name);
    return value && !occ_streq(value, "0") && !occ_streq_nocase(value, "false");
}

/* What follows "name:" in a line, in any case; or NULL. */
static const char *value_in(const char *line, const char *name)
{
    for (; *name; name++, line++)
        if (occ_to_lower(*line) != occ_to_lower(*name))
            return NULL;
    return *line == ':' ? line + 1 + strspn(line + 1, " \t") : NULL;
}

const char *occ_http_header(const occ_http *http, const char *name, size_t index)
{
    const occonfig_strings *headers = http->given->headers;

    for (size_t i = 0; headers && i < headers->len; i++) {
        const char *value = headers->items[i] ? value_in(headers->items[i], name) : NULL;
        if (value && index-- == 0)
            return value;
    }
    return NULL;
}
