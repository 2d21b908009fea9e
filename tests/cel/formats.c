#include "formats/checks.h"
#include "formats/url.h"
#include "test.h"

#define TEN "aaaaaaaaaa"
#define SIXTY TEN TEN TEN TEN TEN TEN

static const struct {
    occ_format_check *check;
    const char *good[8], *bad[10];
} formats[] = {
    {occ_check_dns1123_label,
     {"a", "0-a", SIXTY "aaa"},
     {"", "-a", "a-", "A", "a.b", SIXTY "aaaa"}},
    {occ_check_dns1123_subdomain,
     {"a.b-c.0", SIXTY SIXTY},
     {"", ".a", "a.", "a..b", "a-.b", "a.-b", "a_b", SIXTY SIXTY SIXTY SIXTY SIXTY}},
    {occ_check_dns1035_label, {"a0"}, {"", "0a"}},
    {occ_check_dns1123_label_prefix, {"a-", "a--", "A-", "a"}, {"", "-", "Aa-"}},
    {occ_check_dns1123_subdomain_prefix, {"a.b-"}, {"a."}},
    {occ_check_dns1035_label_prefix, {"ab-"}, {"0a-"}},
    {occ_check_qualified_name, {"A_b.c", "a.b/C"}, {"", "/a", "a/", "a/b/c", "A/b", "_a"}},
    {occ_check_label_value, {"", "A-b_c.0"}, {"a b", "a.", SIXTY "aaaa"}},
    {occ_check_uri,
     {"/", "*", "a:b", "https://u:p@[::1%25eth0]:1/%41?%#", "http://%C3%A9"},
     {"", "a/b", "http://a b", "http://a:b", "http://[192.0.2.1]", "http://[::1", "/%4", "/\n",
      "http://%41"}},
    {occ_check_uuid,
     {"01234567-89ab-cdef-0123-456789ABCDEF", "0123456789abcdef0123456789abcdef"},
     {"", "01234567--89ab-cdef-0123-456789abcdef", "0123-456789abcdef0123456789abcdef"}},
    {occ_check_base64, {"YQ==", "YWI=", "+/+/"}, {"", "YQ", "Y===", "YQ==YQ==", "-_-_", "YQ==\n"}},
    {occ_check_date, {"2024-02-29"}, {"", "2023-02-29", "2024-2-9", "2024-02-29T00:00:00Z"}},
    {occ_check_date_time,
     {"2024-02-29T23:59:59Z", "2024-02-29t00:00:00x5+99:99", "2024-02-29T00:00:00zTrailing"},
     {"", "2024-02-29", "2024-02-29T24:00:00Z", "2024-02-29T00:00:60Z", "2024-02-29T00:00:00",
      "2024-02-29T00:00:00.Z"}},
    {occ_check_duration,
     {"0", "-1.5h", "3 Days", "about 2wk", "1\xC2\xB5s ago"},
     {"", "1", "h", "1 fortnight", "99999999999999999999d"}},
};

TEST_EACH(a_format_tells_good_from_bad, formats)
{
    for (const char *const *text = formats[_i].good; *text; text++)
        ck_assert_msg(!formats[_i].check(*text, strlen(*text)), "\"%s\" is refused", *text);
    for (const char *const *text = formats[_i].bad; *text; text++)
        ck_assert_msg(formats[_i].check(*text, strlen(*text)), "\"%s\" is accepted", *text);
}

TEST(a_url_is_split_into_its_parts)
{
    const char *text = "HTTP://me:pw@[::1]:80/a%20b?x=1#top";
    occ_url url;
    ck_assert(occ_url_parse(&url, text, strlen(text)));
    ck_assert(occ_span_is(url.scheme, "HTTP") && occ_span_is(url.user, "me:pw"));
    ck_assert(occ_span_is(url.host, "[::1]:80") && occ_span_is(url.hostname, "::1"));
    ck_assert(occ_span_is(url.port, "80") && occ_span_is(url.path, "/a%20b"));
    ck_assert(occ_span_is(url.query, "x=1") && occ_span_is(url.fragment, "top"));
}

TEST(a_reference_may_be_relative_but_has_no_colon_in_its_first_segment)
{
    occ_url url;
    ck_assert(occ_url_parse(&url, "a/b:c", 5) && occ_span_is(url.path, "a/b:c"));
    ck_assert(occ_url_parse(&url, "//a/b", 5) && occ_span_is(url.host, "a"));
    ck_assert(!occ_url_parse(&url, "1:b/c", 5));
}
