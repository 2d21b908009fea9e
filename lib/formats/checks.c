#include "formats/checks.h"

#include "formats/url.h"

enum {
    MAX_LABEL = 63,
    MAX_SUBDOMAIN = 253,
    DATE_LEN = sizeof "2024-01-02" - 1,
    CLOCK_LEN = sizeof "03:04:05" - 1,
};

/* Names */

static bool is_alphanumeric(char byte)
{
    return occ_is_letter(byte) || occ_is_digit(byte);
}

static bool is_lower_alphanumeric(char byte)
{
    return (byte >= 'a' && byte <= 'z') || occ_is_digit(byte);
}

/* Labels joined by dots, if dots are allowed. */
static bool is_dns_name(const char *text, size_t len, bool dots)
{
    for (size_t i = 0; i < len; i++) {
        if (is_lower_alphanumeric(text[i]))
            continue;
        bool inner = i > 0 && i + 1 < len && text[i - 1] != '.' && text[i + 1] != '.';
        if (!inner || !(text[i] == '-' || (text[i] == '.' && dots)))
            return false;
    }
    return len > 0;
}

const char *occ_check_dns1123_label(const char *text, size_t len)
{
    if (!is_dns_name(text, len, false))
        return "must be lower-case letters, digits and '-', starting and ending with a letter or "
               "digit";
    return len > MAX_LABEL ? "must be at most 63 characters" : NULL;
}

const char *occ_check_dns1123_subdomain(const char *text, size_t len)
{
    if (!is_dns_name(text, len, true))
        return "must be lower-case letters, digits and '-', in parts joined by dots, each starting "
               "and ending with a letter or digit";
    return len > MAX_SUBDOMAIN ? "must be at most 253 characters" : NULL;
}

const char *occ_check_dns1035_label(const char *text, size_t len)
{
    return len && occ_is_digit(*text) ? "must start with a letter"
                                      : occ_check_dns1123_label(text, len);
}

/* Kubernetes puts one letter in place of a final hyphen and of the byte before it. */
static const char *check_prefix(occ_format_check *check, const char *text, size_t len)
{
    char masked[MAX_SUBDOMAIN];
    if (len < 2 || len - 1 > sizeof masked || text[len - 1] != '-')
        return check(text, len);
    memcpy(masked, text, len - 2);
    masked[len - 2] = 'a';
    return check(masked, len - 1);
}

const char *occ_check_dns1123_label_prefix(const char *text, size_t len)
{
    return check_prefix(occ_check_dns1123_label, text, len);
}

const char *occ_check_dns1123_subdomain_prefix(const char *text, size_t len)
{
    return check_prefix(occ_check_dns1123_subdomain, text, len);
}

const char *occ_check_dns1035_label_prefix(const char *text, size_t len)
{
    return check_prefix(occ_check_dns1035_label, text, len);
}

const char *occ_check_label_value(const char *text, size_t len)
{
    for (size_t i = 0; i < len; i++) {
        bool joins = text[i] == '-' || text[i] == '_' || text[i] == '.';
        if (!is_alphanumeric(text[i]) && !(joins && i > 0 && i + 1 < len))
            return "must be letters, digits, '-', '_' and '.', starting and ending with a letter "
                   "or digit";
    }
    return len > MAX_LABEL ? "must be at most 63 characters" : NULL;
}

const char *occ_check_qualified_name(const char *text, size_t len)
{
    occ_span prefix = {text, len}, name = occ_span_cut(&prefix, '/');
    if (!name.text)
        name = prefix;
    else if (occ_check_dns1123_subdomain(prefix.text, prefix.len))
        return "must have a lower-case DNS name of at most 253 characters before '/'";
    return name.len ? occ_check_label_value(name.text, name.len) : "must have a name";
}

/* OpenAPI's formats */

const char *occ_check_uri(const char *text, size_t len)
{
    occ_url url;
    return occ_url_parse_request(&url, text, len) ? NULL : "must be an absolute URL or path";
}

const char *occ_check_uuid(const char *text, size_t len)
{
    size_t digits = 0, i = 0;
    for (; i < len; i++) {
        bool ends_group = digits >= 8 && digits <= 20 && digits % 4 == 0;
        if (occ_hex_value(text[i]) >= 0)
            digits++;
        else if (text[i] != '-' || !ends_group || text[i - 1] == '-')
            break;
    }
    return i == len && digits == 32 ? NULL : "must be a UUID: hex digits in groups of 8-4-4-4-12";
}

const char *occ_check_base64(const char *text, size_t len)
{
    size_t i = 0;
    while (i < len && (is_alphanumeric(text[i]) || text[i] == '+' || text[i] == '/'))
        i++;
    for (int padding = 0; padding < 2 && i < len && text[i] == '='; padding++)
        i++;
    return len && i == len && len % 4 == 0 ? NULL : "must be padded base64, on one line";
}

/* Reads a short text that becomes RFC 3339 once `rest` is added. */
static bool read_completed(occ_time *time, const char *text, size_t len, const char *rest)
{
    char whole[128];
    size_t more = strlen(rest);
    if (len + more >= sizeof whole)
        return false;
    memcpy(whole, text, len);
    memcpy(whole + len, rest, more + 1);
    return occ_time_parse(time, whole, len + more);
}

bool occ_read_date(occ_time *time, const char *text, size_t len)
{
    return len == DATE_LEN && read_completed(time, text, len, "T00:00:00Z");
}

bool occ_read_date_time(occ_time *time, const char *text, size_t len)
{
    *time = (occ_time){0};
    return len == 0 || occ_time_parse(time, text, len) || read_completed(time, text, len, "Z");
}

const char *occ_check_date(const char *text, size_t len)
{
    occ_time time;
    return occ_read_date(&time, text, len) ? NULL : "must be a date such as 2024-01-31";
}

/* Whether the text starts with the picture, in which each 0 stands for a digit. */
static bool looks_like(const char *text, const char *end, const char *picture)
{
    for (; *picture; text++, picture++)
        if (text == end || !(*picture == '0' ? occ_is_digit(*text) : *text == *picture))
            return false;
    return true;
}

static bool is_zone(const char *at, const char *end)
{
    if (end - at == 1)
        return occ_to_lower(*at) == 'z';
    return end - at == 6 && (looks_like(at, end, "+00:00") || looks_like(at, end, "-00:00"));
}

/* Any character may stand for the point before a fraction. */
static bool is_fraction_and_zone(const char *at, const char *end)
{
    uint32_t point;
    size_t width = at < end ? occ_utf8_decode(&point, at, (size_t)(end - at)) : 0;
    const char *digits = at + width, *zone = digits;
    while (zone < end && occ_is_digit(*zone))
        zone++;
    return width && point != '\n' && zone > digits && is_zone(zone, end);
}

/* Looser than occ_read_date_time(): case is ignored, and so is all from a second 'T' on. */
static bool is_date_time(const char *text, size_t len)
{
    if (len <= DATE_LEN || occ_check_date(text, DATE_LEN) || occ_to_lower(text[DATE_LEN]) != 't')
        return false;
    const char *clock = text + DATE_LEN + 1, *end = clock;
    while (end < text + len && occ_to_lower(*end) != 't')
        end++;
    return looks_like(clock, end, "00:00:00") && memcmp(clock, "23", 2) <= 0 && clock[3] <= '5' &&
           clock[6] <= '5' &&
           (is_zone(clock + CLOCK_LEN, end) || is_fraction_and_zone(clock + CLOCK_LEN, end));
}

const char *occ_check_date_time(const char *text, size_t len)
{
    return is_date_time(text, len) ? NULL : "must be a time such as 2024-01-31T12:00:00Z";
}

/* The nanoseconds in a unit such as "d" or "Hours", or 0. A name ending in '*' is a prefix. */
static int64_t unit_nanos(occ_span unit)
{
    static const struct {
        char names[3][7];
        int64_t nanos;
    } units[] = {
        {{"ns", "nano*"}, 1},
        {{"us", "\xC2\xB5s", "micro*"}, 1000},
        {{"ms", "milli*"}, 1000000},
        {{"s", "sec*"}, 1000000000},
        {{"m", "min*"}, 60 * INT64_C(1000000000)},
        {{"h", "hr", "hour*"}, 3600 * INT64_C(1000000000)},
        {{"d", "day*"}, 86400 * INT64_C(1000000000)},
        {{"w", "wk", "week*"}, 604800 * INT64_C(1000000000)},
    };
    for (size_t i = 0; i < OCC_COUNT(units) * 3 && unit.len; i++) {
        const char *name = units[i / 3].names[i % 3];
        size_t same = 0;
        while (same < unit.len && name[same] == (char)occ_to_lower(unit.text[same]))
            same++;
        if (name[same] == '*' || (!name[same] && same == unit.len))
            return units[i / 3].nanos;
    }
    return 0;
}

static const char *skip_unit(const char *at, const char *end)
{
    for (;;) {
        if (at < end && occ_is_letter(*at))
            at++;
        else if (looks_like(at, end, "\xC2\xB5"))
            at += 2;
        else
            return at;
    }
}

/* Go's notation, or else the sum of whatever numbers with units the text has, as in "2 days". */
bool occ_read_duration(int64_t *nanos, const char *text, size_t len)
{
    if (occ_duration_parse(nanos, text, len))
        return true;
    uint64_t total = 0, count;
    bool found = false;
    for (const char *at = text, *end = text + len; at < end;) {
        occ_span digits = {at, 0};
        for (; at < end && occ_is_digit(*at); at++)
            digits.len++;
        if (digits.len == 0) {
            at++;
            continue;
        }
        while (at < end && *at && strchr(" \t\n\f\r", *at))
            at++;
        occ_span unit = {at, (size_t)(skip_unit(at, end) - at)};
        if (unit.len == 0)
            continue;
        if (!occ_span_to_uint(&count, digits, 10) || count > INT64_MAX)
            return false;
        total += count * (uint64_t)unit_nanos(unit);
        found |= unit_nanos(unit) != 0;
    }
    *nanos = (int64_t)total;
    return found;
}

const char *occ_check_duration(const char *text, size_t len)
{
    int64_t nanos;
    return occ_read_duration(&nanos, text, len) ? NULL : "must be a duration such as 90s or 1h30m";
}
