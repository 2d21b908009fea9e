#include <occonfig/scalar.h>

#include "base/number.h"
#include "base/suggest.h"
#include "base/text.h"
#include "formats/base64.h"
#include "formats/ip.h"
#include "formats/time.h"
#include "test.h"

#define REFUSED INT64_MIN

typedef struct reading {
    const char *text;
    int64_t value;
} reading;

static void check(occonfig_code code, const int64_t *value, reading want)
{
    ASSERT_FAILS(code, want.value == REFUSED ? OCCONFIG_ESYNTAX : OCCONFIG_OK, "");
    ck_assert_int_eq(*value, want.value == REFUSED ? 0 : want.value);
}

static const reading times[] = {
    {"1970-01-01T00:00:00Z", 0},
    {"2024-02-29T03:04:05.9+02:00", 1709168645},
    {"0001-01-01T00:00:00Z", -62135596800},
    {"2100-02-29T00:00:00Z", REFUSED},
    {"2024-01-02 03:04:05Z", REFUSED},
    {"2024-01-02T03:04:05", REFUSED},
    {"2024-00-02T03:04:05Z", REFUSED},
    {"2024-01-02T03:04:05.Z", REFUSED},
};

TEST_EACH(times_are_rfc_3339, times)
{
    int64_t value;
    check(occonfig_time_parse(&value, times[_i].text, &test_error), &value, times[_i]);
}

TEST(formatted_times_read_back)
{
    for (int run = 0; run < 2000; run++) {
        int64_t seconds = (int64_t)test_random(300000000) * 1000 - 62135596800, back;
        ASSERT_OK(occonfig_time_parse(&back, occ_time_format((char[OCC_TIME_SIZE]){0}, seconds),
                                      &test_error));
        ck_assert_int_eq(back, seconds);
    }
    ASSERT_FAILS(occonfig_time_parse(&(int64_t){0}, NULL, &test_error), OCCONFIG_EABSENT,
                 "nothing");
}

static const reading durations[] = {
    {"0", 0},
    {"1h30m", 5400000000000},
    {"-1.5ms", -1500000},
    {"+.5µs", 500},
    {"9223372036854775807ns", INT64_MAX},
    {"9223372036854775808ns", REFUSED},
    {"", REFUSED},
    {"1", REFUSED},
    {"1d", REFUSED},
    {".s", REFUSED},
    {"1s ", REFUSED},
};

TEST_EACH(durations_are_gos, durations)
{
    int64_t value;
    check(occonfig_duration_parse(&value, durations[_i].text, &test_error), &value, durations[_i]);
}

static const reading millis[] = {
    {"500m", 500},    {"2", 2000},     {"1.5Ki", 1536000},
    {"1e3", 1000000}, {"1n", 1},       {"-0.0001", -1},
    {"1E-2", 10},     {"1E", REFUSED}, {"1e999999", REFUSED},
    {"1GB", REFUSED}, {"", REFUSED},   {"1.00000000000000000000000000000000000000000000001", 1001},
};

TEST_EACH(quantities_round_away_from_zero, millis)
{
    int64_t value;
    check(occonfig_quantity_parse(&value, millis[_i].text, -3, &test_error), &value, millis[_i]);
}

TEST(a_float_with_very_many_digits_rounds_correctly)
{
    const char *just_past_half = test_format("9007199254740993.%01000d", 1);
    double value;

    ck_assert(occ_parse_float(&value, just_past_half, strlen(just_past_half)));
    ck_assert(value == 9007199254740994.0);
}

static const char *const networks[][2] = {
    {"192.0.2.77/26", "192.0.2.64"},
    {"2001:DB8:0:0::1/33", "2001:db8::"},
    {"::1:2/128", "::1:2"},
    {"192.0.2.0/33"},
    {"192.0.2.0/024"},
    {"192.0.02.0/24"},
    {"192.0.2.0/+4"},
    {"192.0.2.0/"},
    {"fe80::1%eth0/64"},
    {"192.0.2.0"},
};

TEST_EACH(networks_are_strict, networks)
{
    occ_cidr cidr;
    bool parsed = occ_cidr_parse(&cidr, networks[_i][0], strlen(networks[_i][0]));

    ck_assert(parsed == (networks[_i][1] != NULL));
    if (parsed) {
        occ_ip network = occ_cidr_network(&cidr);
        ck_assert_str_eq(occ_ip_format((char[OCC_IP_SIZE]){0}, &network), networks[_i][1]);
        ck_assert(occ_cidr_contains(&cidr, &network));
        network.bytes[0] ^= 1;
        ck_assert(!occ_cidr_contains(&cidr, &network));
    }
}

TEST(base64_reads_back_and_is_strict)
{
    for (size_t len = 0; len < 8; len++) {
        occ_buffer text = {0}, bytes = {0};
        occ_base64_encode(&text, "\xFF\0abc\xFE~", len);
        ck_assert(occ_base64_decode(&bytes, text.data, text.len) && bytes.len == len);
        ck_assert_mem_eq(occ_buffer_text(&bytes), "\xFF\0abc\xFE~", len);
        ck_assert(!len || !occ_base64_decode(&bytes, text.data, text.len - 1));
        occ_buffer_free(&text);
        occ_buffer_free(&bytes);
    }
}

static const char *const typos[][2] = {
    {"httpsproxy", "httpsProxy"},
    {"sepc", "spec"},
    {"noProxi", "noProxy"},
    {"colour", NULL},
};

TEST_EACH(only_close_words_are_suggested, typos)
{
    const char *const known[] = {"httpProxy", "httpsProxy", "noProxy", "spec"};
    occ_suggestion suggestion = {.word = typos[_i][0]};

    for (size_t i = 0; i < OCC_COUNT(known); i++)
        occ_suggest(&suggestion, known[i]);
    ck_assert_pstr_eq(suggestion.best, typos[_i][1]);
}
