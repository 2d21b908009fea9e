/* Unquoted scalars as kubectl resolves them: YAML 1.1's words, and Go's syntax for numbers. */
#include <math.h>

#include "base/number.h"
#include "base/text.h"
#include "codec/yaml_codec.h"

static const occonfig_value a_string = {.type = OCCONFIG_TYPE_STRING};

/* Whether the text is one of the words, each of which has a space on both sides. */
static bool is_one_of(const char *text, size_t len, const char *words)
{
    char spaced[8] = " ";

    if (len > sizeof spaced - 3 || memchr(text, ' ', len) || memchr(text, '\0', len))
        return false;
    memcpy(spaced + 1, text, len);
    spaced[len + 1] = ' ';
    return strstr(words, spaced) != NULL;
}

static occonfig_value a_float(double real)
{
    return (occonfig_value){.real = real, .type = OCCONFIG_TYPE_FLOAT};
}

static occonfig_value resolve_word(const char *text, size_t len)
{
    /* Turns away nearly every short key, such as "name" and "type", without a search. */
    if (len > strlen("false") || !strchr("~nNtTyYoOfF", text[0]) ||
        (len == 4 && !strchr("lLuU", text[2])))
        return a_string;
    if (is_one_of(text, len, " ~ null Null NULL "))
        return (occonfig_value){.type = OCCONFIG_TYPE_NULL};
    if (is_one_of(text, len, " true True TRUE y Y yes Yes YES on On ON "))
        return (occonfig_value){.boolean = true, .type = OCCONFIG_TYPE_BOOL};
    if (is_one_of(text, len, " false False FALSE n N no No NO off Off OFF "))
        return (occonfig_value){.boolean = false, .type = OCCONFIG_TYPE_BOOL};
    return a_string;
}

static unsigned take_base(const char **at, const char *end)
{
    if (end - *at < 2 || **at != '0')
        return 10;

    int letter = occ_to_lower((*at)[1]);
    *at += letter == 'x' || letter == 'b' || letter == 'o' ? 2 : 1;
    return letter == 'x' ? 16 : letter == 'b' ? 2 : 8;
}

static bool parse_integer(occonfig_value *number, const char *text, size_t len)
{
    const char *at = text + (*text == '-' || *text == '+'), *end = text + len;
    unsigned base = take_base(&at, end);
    uint64_t magnitude = 0;

    /* kubectl also takes a sign after a binary prefix. */
    if (at < end && at == text + 2 && text[1] == 'b' && (*at == '-' || *at == '+'))
        text = at++;
    if (at == end)
        return false;
    for (; at < end; at++) {
        unsigned digit = (unsigned)occ_hex_value(*at);
        if (digit >= base || __builtin_mul_overflow(magnitude, base, &magnitude) ||
            __builtin_add_overflow(magnitude, digit, &magnitude))
            return false;
    }

    bool negative = *text == '-';
    if (magnitude <= (uint64_t)INT64_MAX + negative)
        *number = (occonfig_value){.integer = (int64_t)(negative ? -magnitude : magnitude),
                                   .type = OCCONFIG_TYPE_INT};
    else if (occ_is_digit(*text))
        *number = a_float((double)magnitude);
    else
        return false;
    return true;
}

/* After a leading point, Go's own rule holds: an underscore stands between two digits. */
static bool has_stray_underscore(const char *text, size_t len)
{
    for (size_t i = 1; i < len; i++) {
        if (text[i] == '_' &&
            (i + 1 == len || !occ_is_digit(text[i - 1]) || !occ_is_digit(text[i + 1])))
            return true;
    }
    return false;
}

static occonfig_value resolve_number(const char *text, size_t len)
{
    char bare[1024]; /* no number that people write with underscores is longer */
    occonfig_value number = a_float(0);

    if (is_one_of(text, len, " .nan .NaN .NAN "))
        return a_float(NAN);
    if (is_one_of(text, len, " .inf .Inf .INF +.inf +.Inf +.INF -.inf -.Inf -.INF "))
        return a_float(*text == '-' ? -INFINITY : INFINITY);

    if (len <= sizeof bare && memchr(text, '_', len)) {
        size_t kept = 1;
        if (*text == '.' && has_stray_underscore(text, len))
            return a_string;
        bare[0] = text[0];
        for (size_t i = 1; i < len; i++) {
            bare[kept] = text[i];
            kept += text[i] != '_';
        }
        text = bare;
        len = kept;
    }
    return parse_integer(&number, text, len) || occ_parse_float(&number.real, text, len) ? number
                                                                                         : a_string;
}

static bool starts_like_a_number(const char *text)
{
    return occ_is_digit(*text) || *text == '-' || *text == '+' || *text == '.';
}

occonfig_value occ_yaml_resolve(const char *text, size_t len)
{
    if (!len)
        return (occonfig_value){.type = OCCONFIG_TYPE_NULL};
    return starts_like_a_number(text) ? resolve_number(text, len) : resolve_word(text, len);
}

bool occ_yaml_fit_json(occonfig_value *value)
{
    char text[OCC_NUMBER_SIZE];
    int64_t whole;

    if (value->type != OCCONFIG_TYPE_FLOAT)
        return true;
    if (!isfinite(value->real))
        return false;
    if (occ_parse_int(&whole, text, occ_format_float(text, value->real))) {
        value->integer = whole;
        value->type = OCCONFIG_TYPE_INT;
    }
    return true;
}

bool occ_yaml_is_word(const char *text, size_t len)
{
    if (!len || !occ_is_letter(*text))
        return false;

    occonfig_value meaning = resolve_word(text, len);
    return occ_is(&meaning, OCCONFIG_TYPE_STRING);
}

static bool consists_of(const char *text, size_t len, const char *bytes)
{
    return strspn(text, bytes) >= len;
}

static bool starts_like_a_date(const char *text, size_t len)
{
    return len >= strlen("2024-1-2") && consists_of(text, 4, "0123456789") && text[4] == '-' &&
           occ_is_digit(text[5]);
}

/* Covers base 60, and numbers too large for kubectl, which others still read as numbers. */
static bool could_be_a_number(const char *text, size_t len)
{
    const char *digits = text + (*text == '-' || *text == '+'), *point = memchr(text, '.', len);

    if (point && point != memrchr(text, '.', len))
        return false; /* a version or an address */
    if (digits[0] == '0' && (digits[1] == 'x' || digits[1] == 'o' || digits[1] == 'b'))
        return true;
    return consists_of(text, len, "0123456789+-._:eE");
}

bool occ_yaml_needs_quotes(const char *text, size_t len)
{
    occonfig_value meaning = occ_yaml_resolve(text, len);

    if (!occ_is(&meaning, OCCONFIG_TYPE_STRING) || is_one_of(text, len, " = << ") ||
        occ_yaml_pasted_key(text, len))
        return true;
    return starts_like_a_number(text) &&
           (starts_like_a_date(text, len) || could_be_a_number(text, len));
}
