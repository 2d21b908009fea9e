#include "render/input.h"

#include <inttypes.h>

#include "base/suggest.h"
#include "base/text.h"
#include "codec/codec.h"
#include "formats/url.h"
#include "render/install.h"

enum {
    MAX_QUOTED = 80,
    MAX_SHORT_LIST = 256,
};

void occ_input_report(occ_input input, occ_severity severity, const char *format, ...)
{
    occ_install *install = input.install;
    occ_place place = occ_place_of(input.place ? install->file : NULL, input.place, input.path);
    va_list arguments;

    va_start(arguments, format);
    occ_findings_add(&install->findings, severity, place, format, arguments);
    va_end(arguments);
}

/* The value is not shown: it may be a secret that has slipped into the wrong place. */
static bool expect(occ_input input, occonfig_type type)
{
    if (input.value && input.value->type != type)
        occ_input_report(input, OCC_MALFORMED, "must be %s, not %s", occ_type_phrase(type),
                         occ_type_phrase(input.value->type));
    return occ_is(input.value, type);
}

static occ_input below(occ_input parent, const occonfig_value *value, const char *path)
{
    return (occ_input){parent.install, occ_is_nothing(value) ? NULL : value,
                       value ? value : parent.place, path};
}

occ_input occ_input_get(occ_input map, const char *key)
{
    const char *path = *map.path ? occ_install_format(map.install, "%s.%s", map.path, key) : key;
    const occonfig_value *exact = occonfig_value_get(map.value, key);

    if (!expect(map, OCCONFIG_TYPE_MAP) || exact)
        return below(map, exact, path);
    OCC_EACH_MEMBER (member, map.value) {
        if (occ_streq_nocase(occonfig_value_string(&member->key), key))
            return below(map, &member->value, path);
    }
    return below(map, NULL, path);
}

occ_input occ_input_need(occ_input map, const char *key)
{
    occ_input member = occ_input_get(map, key);

    if (!occ_input_is_set(member) && (!map.value || occ_is(map.value, OCCONFIG_TYPE_MAP)))
        occ_input_report(member, OCC_REFUSED, "is required");
    return member;
}

occ_input occ_input_deprecated(occ_input old, const char *successor)
{
    /* Nobody is going to edit the record of an install. */
    if (occ_input_is_set(old) && !old.install->recorded)
        occ_input_report(old, OCC_WORTH_A_NOTE, "is deprecated; use %s", successor);
    return old;
}

occ_input occ_input_either(occ_input map, const char *key, const char *old_key)
{
    occ_input current = occ_input_get(map, key);
    occ_input old = occ_input_deprecated(occ_input_get(map, old_key), key);

    return occ_input_is_set(current) || !occ_input_is_set(old) ? current : old;
}

size_t occ_input_len(occ_input list)
{
    return expect(list, OCCONFIG_TYPE_LIST) ? list.value->len : 0;
}

size_t occ_input_short_len(occ_input list)
{
    size_t len = occ_input_len(list);

    if (len <= MAX_SHORT_LIST)
        return len;
    occ_input_report(list, OCC_MALFORMED, "size limit: more than %d items", MAX_SHORT_LIST);
    return 0;
}

occ_input occ_input_at(occ_input list, size_t index)
{
    return below(list, index < occ_input_len(list) ? &list.value->items[index] : NULL,
                 occ_install_format(list.install, "%s[%zu]", list.path, index));
}

occ_input occ_input_need_at(occ_input list, size_t index)
{
    occ_input item = occ_input_at(list, index);

    if (!occ_input_is_set(item))
        occ_input_report(item, OCC_REFUSED, "must not be empty");
    return item;
}

size_t occ_input_member_count(occ_input map)
{
    return expect(map, OCCONFIG_TYPE_MAP) ? map.value->len : 0;
}

occ_input occ_input_member(occ_input *key, occ_input map, size_t index)
{
    *key = below(map, occonfig_value_key(map.value, index), map.path);
    return below(map, occonfig_value_at(map.value, index), map.path);
}

bool occ_input_is_set(occ_input input)
{
    bool sized =
        occ_is(input.value, OCCONFIG_TYPE_STRING) || occ_is(input.value, OCCONFIG_TYPE_LIST);
    return sized ? input.value->len > 0 : input.value != NULL;
}

/* Moves the buffer's text to the install-config's arena. */
static const char *keep(occ_input input, occ_buffer *text)
{
    const char *kept = occ_install_format(input.install, "%s", occ_buffer_text(text));

    input.install->out_of_memory |= text->failed;
    occ_buffer_free(text);
    return kept;
}

const char *occ_input_text(occ_input input)
{
    occonfig_type type = occonfig_value_type(input.value);

    if (type == OCCONFIG_TYPE_BOOL || type == OCCONFIG_TYPE_INT || type == OCCONFIG_TYPE_FLOAT) {
        occ_buffer text = {0};
        occ_encode(&text, input.value, OCCONFIG_FORMAT_JSON);
        return keep(input, &text);
    }
    if (!expect(input, OCCONFIG_TYPE_STRING) || !input.value->len)
        return NULL;
    const char *text = occonfig_value_string(input.value);
    if (!text)
        occ_input_report(input, OCC_MALFORMED, "must not contain U+0000");
    return text;
}

bool occ_input_flag(occ_input input)
{
    return expect(input, OCCONFIG_TYPE_BOOL) && input.value->boolean;
}

int64_t occ_input_number(occ_input input, int64_t fallback, int64_t maximum)
{
    occonfig_int number = occonfig_value_int(input.value);

    if (!number.present && !expect(input, OCCONFIG_TYPE_INT))
        return fallback;
    if (number.value >= 0 && number.value <= maximum)
        return number.value;
    occ_input_report(input, OCC_MALFORMED, "must be from 0 to %" PRId64 ", not %" PRId64, maximum,
                     number.value);
    return fallback;
}

static const char *closest(const char *text, const char *const *choices)
{
    occ_suggestion suggestion = {.word = text};

    for (; *choices; choices++)
        occ_suggest(&suggestion, *choices);
    return suggestion.best;
}

const char *occ_input_hint(occ_input input, const char *text, const char *const *choices)
{
    const char *best = closest(text, choices);
    return best ? occ_install_format(input.install, "; did you mean \"%s\"?", best) : "";
}

const char *occ_input_choice(occ_input input, const char *const *choices)
{
    const char *text = occ_input_text(input);
    occ_buffer list = {0};

    for (size_t i = 0; choices[i]; i++) {
        if (!text || occ_streq(text, choices[i]))
            return choices[i];
    }
    for (size_t i = 0; choices[i]; i++)
        occ_buffer_printf(&list, "%s%s", i == 0 ? "" : choices[i + 1] ? ", " : " or ", choices[i]);
    occ_input_report(input, OCC_MALFORMED, "must be %s, not %s", keep(input, &list),
                     occ_input_quote(input, text));
    return choices[0];
}

static bool is_known(const char *key, const char *const *known)
{
    while (*known && !occ_streq_nocase(key, *known))
        known++;
    return *known != NULL;
}

/* Keys that look like no known one pass in silence: most of an install-config has no bearing on
 * the config objects, and a stray line of a secret parses as a key. */
void occ_input_check_keys(occ_input map, const char *const *known)
{
    OCC_EACH_MEMBER (member, map.value) {
        const char *key = occonfig_value_string(&member->key);
        const char *meant = key && !is_known(key, known) ? closest(key, known) : NULL;
        if (meant)
            occ_input_report(below(map, &member->key, map.path), OCC_LIKELY_SLIP,
                             "%s is ignored; did you mean \"%s\"?", occ_input_quote(map, key),
                             meant);
    }
    OCC_EACH_ITEM (key, occ_map_duplicates(map.value)) {
        if (is_known(key->string, known))
            occ_input_report(below(map, key, map.path), OCC_LIKELY_SLIP,
                             "\"%s\" is given twice, and the last one counts", key->string);
    }
}

/* A mistake in indentation makes one value swallow the next lines, secrets included, so text is
 * shown only up to its first space. */
const char *occ_input_quote(occ_input input, const char *text)
{
    occ_buffer redacted = {0};

    occ_add_redacted(&redacted, text, strlen(text));
    const char *safe = keep(input, &redacted);
    size_t blank = strspn(safe, " "), len = blank + strcspn(safe + blank, " \t\r\n{");
    len = occ_utf8_prefix(safe, len < MAX_QUOTED ? len : MAX_QUOTED);
    return occ_install_format(input.install, "\"%.*s%s\"", (int)len, safe, safe[len] ? "..." : "");
}

static void take_position(occ_builder *out, occ_input origin)
{
    occ_set_position(out, origin.place ? origin.place->position : 0);
}

void occ_put_from(occ_builder *out, const char *key, const char *text, occ_input origin)
{
    if (text) {
        occ_put_string(out, key, text);
        take_position(out, origin);
    }
}

void occ_put_input(occ_builder *out, const char *key, occ_input origin)
{
    occ_put_from(out, key, occ_input_text(origin), origin);
}

void occ_put_inputs(occ_builder *out, const char *key, occ_input list)
{
    if (!occ_input_len(list))
        return;
    occ_open_list(out, key);
    for (size_t i = 0; i < list.value->len; i++)
        occ_put_input(out, NULL, occ_input_need_at(list, i));
    occ_close_from(out, list);
}

void occ_close_from(occ_builder *out, occ_input origin)
{
    occ_close(out);
    take_position(out, origin);
}

void occ_put_address(occ_builder *out, const char *key, occ_input origin)
{
    const char *text = occ_input_text(origin);

    if (text && strchr(text, '@'))
        occ_input_report(origin, OCC_REFUSED,
                         "must have no \"@\": neither credentials nor a digest");
    else
        occ_put_from(out, key, text, origin);
}
