#include "schema/model/formats.h"

#include "base/text.h"
#include "formats/ip.h"

static const char *unless(bool conforms)
{
    return conforms ? NULL : "is malformed";
}

static const char *check_ipv4(const char *text, size_t len)
{
    occ_ip ip;
    return unless(memchr(text, '.', len) && occ_ip_parse_sloppy(&ip, text, len));
}

static const char *check_ipv6(const char *text, size_t len)
{
    occ_ip ip;
    return unless(occ_ip_parse(&ip, text, len) && ip.family == 6);
}

static const char *check_cidr(const char *text, size_t len)
{
    occ_cidr cidr;
    return unless(occ_cidr_parse_sloppy(&cidr, text, len));
}

static const char *check_hostname_length(const char *text, size_t len)
{
    size_t label = 0;
    for (size_t i = 0; i < len && label <= 63; i++)
        label = text[i] == '.' ? 0 : label + 1;
    return unless(label <= 63 && len <= 255);
}

/* An ISBN's digits, weighted, add up to a multiple of 11 or of 10. */
static const char *check_isbn_of(size_t digits, const char *text, size_t len)
{
    size_t count = 0, sum = 0;
    for (size_t i = 0; i < len; i++) {
        if (text[i] && strchr("- \t\n\f\r", text[i]))
            continue;
        bool is_ten = text[i] == 'X' && digits == 10 && count == 9;
        if (!is_ten && !occ_is_digit(text[i]))
            return unless(false);
        count++;
        sum += (is_ten ? 10 : (size_t)(text[i] - '0')) * (digits == 10 ? count : 3 - count % 2 * 2);
    }
    return unless(count == digits && sum % (digits == 10 ? 11 : 10) == 0);
}

static const char *check_isbn10(const char *text, size_t len)
{
    return check_isbn_of(10, text, len);
}

static const char *check_isbn13(const char *text, size_t len)
{
    return check_isbn_of(13, text, len);
}

static const char *check_isbn(const char *text, size_t len)
{
    return unless(!check_isbn10(text, len) || !check_isbn13(text, len));
}

static const char *check_luhn_digit(const char *text, size_t len)
{
    size_t count = 0, sum = 0;
    while (len--) {
        if (occ_is_digit(text[len])) {
            size_t term = (size_t)(text[len] - '0') << count++ % 2;
            sum += term / 10 + term % 10;
        }
    }
    return unless(sum % 10 == 0);
}

#define HEX "[[:xdigit:]]"
#define UUID(version, variant) \
    "^" HEX "{8}-?" HEX "{4}-?" version HEX "{3}-?" variant HEX "{3}-?" HEX "{12}$"
#define MAC(group, separator, counts) group "(" separator group ")" counts
#define OCTET "\\s*(25[0-5]|2[0-4]\\d|1\\d\\d|[1-9]?\\d)\\s*"

#define NAME_CHARACTER "[0-9\\pL\\pS]"
#define HOSTNAME                                                                       \
    "^(" NAME_CHARACTER "-?" NAME_CHARACTER "*|(" NAME_CHARACTER "((-|" NAME_CHARACTER \
    ")*" NAME_CHARACTER ")?\\.)+\\pL{2,})$"

/* RFC 5322, without comments inside the address and without groups. */
#define ATOM "[^\\x00-\\x20\\x7f()<>\\[\\]:;@\\\\,.\"]+"
#define QUOTED "\"([^\\x00-\\x08\\x0a-\\x1f\\x7f\"\\\\]|\\\\[^\\x00-\\x08\\x0a-\\x1f\\x7f])+\""
#define DOTTED ATOM "(\\." ATOM ")*"
#define MAILBOX "(" DOTTED "|" QUOTED ")@[ \t]*(" DOTTED "|\\[[[:xdigit:].:]+\\])"
#define NAMED_MAILBOX "(" ATOM "|" QUOTED "|[. \t])*<[ \t]*" MAILBOX ">"
#define EMAIL "^[ \t]*(" MAILBOX "|" NAMED_MAILBOX ")[ \t]*(\\(.*\\)[ \t]*)*$"

/* An issuer's prefix and length, with anything but digits in between. */
#define DIGITS(count) "(\\D*\\d){" #count "}"

/* clang-format off */
#define VISA "4" DIGITS(12) "(" DIGITS(3) ")?"
#define MASTERCARD "5\\D*[1-5]" DIGITS(14)
#define DISCOVER "6\\D*(0\\D*1\\D*1|5" DIGITS(2) ")" DIGITS(12)
#define AMEX "3\\D*[47]" DIGITS(13)
#define DINERS "3\\D*(0\\D*[0-5]|[68]\\D*\\d)" DIGITS(11)
#define JCB "(2\\D*1\\D*3\\D*1|1\\D*8\\D*0\\D*0|3\\D*5" DIGITS(3) ")" DIGITS(11)
#define CARD "^\\D*(" VISA "|" MASTERCARD "|" DISCOVER "|" AMEX "|" DINERS "|" JCB ")\\D*$"

static const occ_string_format formats[] = {
    {"datetime", "a time such as 2025-01-31T12:00:00Z", occ_check_date_time},
    {"byte", "base64", occ_check_base64},
    {"uri", "an absolute URI", occ_check_uri},
    {"cidr", "a network such as 192.0.2.0/24", check_cidr},
    {"ipv4", "an IPv4 address", check_ipv4},
    {"ipv6", "an IPv6 address", check_ipv6},
    {"hostname", "a host name", check_hostname_length, HOSTNAME},
    {"date", "a date such as 2025-01-31", occ_check_date},
    {"duration", "a duration such as 1h30m", occ_check_duration},
    {"k8sshortname", "a DNS label", occ_check_dns1123_label},
    {"k8slongname", "a DNS subdomain", occ_check_dns1123_subdomain},
    {"uuid", "a UUID", occ_check_uuid},
    {"uuid3", "a UUID of version 3", NULL, UUID("3", HEX)},
    {"uuid4", "a UUID of version 4", NULL, UUID("4", "[89abAB]")},
    {"uuid5", "a UUID of version 5", NULL, UUID("5", "[89abAB]")},
    {"email", "an e-mail address", NULL, EMAIL},
    {"mac", "a MAC address", NULL,
     "^(" MAC(HEX "{2}", ":", "{5}") "|" MAC(HEX "{2}", ":", "{7}") "|" MAC(HEX "{2}", ":", "{19}")
     "|" MAC(HEX "{2}", "-", "{5}") "|" MAC(HEX "{2}", "-", "{7}") "|" MAC(HEX "{2}", "-", "{19}")
     "|" MAC(HEX "{4}", "\\.", "{2,3}") "|" MAC(HEX "{4}", "\\.", "{9}") ")$"},
    {"bsonobjectid", "a BSON object ID", NULL, "^" HEX "{24}$"},
    {"hexcolor", "a colour such as #ff8000", NULL, "^#?(" HEX "{3}){1,2}$"},
    {"rgbcolor", "a colour such as rgb(255,128,0)", NULL, "^rgb\\(" OCTET "," OCTET "," OCTET "\\)$"},
    {"isbn", "an ISBN", check_isbn},
    {"isbn10", "an ISBN of 10 digits", check_isbn10},
    {"isbn13", "an ISBN of 13 digits", check_isbn13},
    {"creditcard", "a credit card number", check_luhn_digit, CARD},
    {"ssn", "a social security number", NULL, "^\\d{3}[- ]\\d{2}[- ]\\d{4}$"},
    {"password", "a password"},
};
/* clang-format on */

static bool equals_but_for_hyphens(const char *name, const char *plain)
{
    for (; *name; name++) {
        if (*name != '-' && *name != *plain++)
            return false;
    }
    return !*plain;
}

const occ_string_format *occ_string_format_named(const char *name)
{
    for (size_t i = 0; name && i < OCC_COUNT(formats); i++) {
        if (equals_but_for_hyphens(name, formats[i].name))
            return &formats[i];
    }
    return NULL;
}

occ_cel_shape occ_string_shape(const char *format)
{
    if (occ_streq(format, "byte"))
        return OCC_CEL_BYTES;
    if (occ_streq(format, "date"))
        return OCC_CEL_DATE;
    if (occ_streq(format, "date-time"))
        return OCC_CEL_DATE_TIME;
    return occ_streq(format, "duration") ? OCC_CEL_DURATION : OCC_CEL_STRING;
}
