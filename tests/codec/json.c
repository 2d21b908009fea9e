#include <stdlib.h>

#include <stdio.h>

#include "base/scan.h"
#include "codec/codec.h"
#include "test.h"

static void release(void *owner)
{
    occ_shared_unref(owner);
}

static occonfig_code read_json(const occonfig_value **value, const char *text, size_t len)
{
    void *owner = occ_shared_new(0);
    test_defer(release, owner);
    return occ_json_read(value, occ_shared_arena(owner), text, len, "in.json", &test_error);
}

static const struct {
    const char *text, *written;
} rewritten[] = {
    {" { \"b\" : 1 ,\r\n\t\"a\" : [ ] } ", "{\"b\":1,\"a\":[]}"},
    {"[null,true,false,{},\"\"]", "[null,true,false,{},\"\"]"},
    {"[9007199254740993,-9223372036854775808]", "[9007199254740993,-9223372036854775808]"},
    {"[9223372036854775808,-0,1.0,1E2,1e21,1e-7]", "[9223372036854776000,0,1,100,1e+21,1e-7]"},
    {"[0.1,0.000001,5e-324,1e-999]", "[0.1,0.000001,5e-324,0]"},
    {"\"\\u00e9\\/\\b\\f\\n\\r\\t\\\"\\\\\"", "\"é/\\u0008\\u000c\\n\\r\\t\\\"\\\\\""},
    {"\"\\ud83d\\ude00 \\ud83d \\ude00 \\ud83d\\u0041\"", "\"😀 \uFFFD \uFFFD \uFFFDA\""},
    {"{\"a\\u0000b\":\"\\u009b\\u007f\"}", "{\"a\\u0000b\":\"\\u009b\\u007f\"}"},
    {"{\"a\":1,\"b\":2,\"a\":3}", "{\"a\":3,\"b\":2}"},
};

TEST_EACH(json_is_read_and_written, rewritten)
{
    const occonfig_value *value;
    ASSERT_OK(read_json(&value, rewritten[_i].text, strlen(rewritten[_i].text)));
    ck_assert_str_eq(test_serialize(value, OCCONFIG_FORMAT_JSON), rewritten[_i].written);
}

static const struct {
    const char *text, *message;
} malformed[] = {
    {"", "in.json:1:1: the JSON is cut short"},
    {"{\"a\":1,}", "in.json:1:8: expected a key"},
    {"{\"a\" 1}", "1:6: expected :"},
    {"{\"é\": 1\n \"b\": 2}", "2:2: expected , or }"},
    {"[\"é\" 2]", "1:6: expected , or ]"},
    {"[1,]", "1:4: expected a JSON value"},
    {"[NaN]", "1:2: expected a JSON value"},
    {"[01]", "1:2: a number starts with a needless 0"},
    {"[1.]", "1:4: expected a digit"},
    {"[1e+]", "1:5: expected a digit"},
    {"[-]", "1:3: expected a digit"},
    {"\"a\nb\"", "1:3: a string has a raw line break"},
    {"\"C:\\dir\"", "1:4: unknown escape"},
    {"\"\\u12g4\"", "1:2: unknown escape"},
    {"\"caf\xE9\"", "1:5: the text is not valid UTF-8"},
    {"\"\xC0\x80\"", "not valid UTF-8"},
    {"\"\xED\xA0\x80\"", "not valid UTF-8"},
    {"{} x", "1:4: more text follows"},
};

TEST_EACH(malformed_json_is_located, malformed)
{
    const occonfig_value *value;
    ASSERT_FAILS(read_json(&value, malformed[_i].text, strlen(malformed[_i].text)),
                 OCCONFIG_ESYNTAX, malformed[_i].message);
    ck_assert_ptr_null(value);
}

TEST(every_prefix_of_a_document_is_refused)
{
    const char *text =
        test_format("{\"a\":[1.5e3,true,null,\"\\u00e9é\"],\"%080d\":{\"c\":false}}", 7);
    const occonfig_value *value;

    for (size_t len = 1; len < strlen(text); len++) {
        char *exact =
            memcpy(test_defer(free, malloc(len)), text, len); /* no terminator to lean on */
        ASSERT_FAILS(read_json(&value, exact, len), OCCONFIG_ESYNTAX, "in.json:1:");
    }
}

TEST(indented_json_looks_like_kubectls)
{
    ck_assert_str_eq(
        test_serialize(test_value("{a: [1, {}], b: []}"), OCCONFIG_FORMAT_JSON_INDENTED),
        "{\n    \"a\": [\n        1,\n        {}\n    ],\n    \"b\": []\n}\n");
}

TEST(positions_survive_long_lines_and_long_files)
{
    static const size_t places[][2] = {{1, 3}, {1, 5000000}, {60000, 9000}, {4000000, 200}};

    for (size_t i = 0; i < OCC_COUNT(places); i++) {
        char *text = test_format("[%*s7]", (int)(places[i][0] + places[i][1] - 2), "");
        size_t line = places[i][0], column = places[i][1] + (line == 1);
        memset(text + 1, '\n', line - 1);
        ck_assert_uint_eq(occonfig_value_line(occonfig_value_at(test_value(text), 0)), line);
        ck_assert_uint_eq(occonfig_value_column(occonfig_value_at(test_value(text), 0)), column);
    }
}

/* Positions are counted on from an earlier one, across the columns at which their packing changes.
 */
TEST_TIMES(every_token_has_its_place, 4)
{
    enum {
        COUNT = 9000
    };
    static const struct {
        const char *text;
        size_t columns;
    } tokens[] = {{"1", 1}, {"[]", 2}, {"\"ab\"", 4}, {"\"\xC3\xA9\\n\"", 5}, {"{\"k\":0}", 7}};
    static size_t lines[COUNT], columns[COUNT];
    char *text = test_format("[%*s", 12 * COUNT, ""), *at = text + 1;
    size_t line = 1, column = 2, first_line = _i % 2 ? 20 : 1;

    for (size_t i = 0; i < COUNT; i++) {
        for (; line < first_line || (_i >= 2 && test_random(150) == 0); line++) {
            *at++ = '\n';
            column = 1;
        }
        size_t spaces = test_random(2), token = test_random(OCC_COUNT(tokens));
        column += spaces;
        lines[i] = line;
        columns[i] = line >= 16 && column >= 1 << 14 ? 0 : column; /* too far in both */
        at +=
            sprintf(at, "%*s%s%c", (int)spaces, "", tokens[token].text, i + 1 < COUNT ? ',' : ']');
        column += tokens[token].columns + 1;
    }

    const occonfig_value *list = test_value(text);
    for (size_t i = 0; i < COUNT; i++) {
        const occonfig_value *item = occonfig_value_at(list, i);
        if (occonfig_value_line(item) != lines[i] || occonfig_value_column(item) != columns[i])
            ck_abort_msg("item %zu is not at %zu:%zu", i, lines[i], columns[i]);
    }
}

TEST(fast_scans_agree_with_a_plain_loop)
{
    char text[64];

    for (int byte = 0; byte < 256; byte++) {
        for (size_t at = 0; at < sizeof text; at++) {
            memset(text, at % 2 ? ' ' : '~', sizeof text);
            text[at] = (char)byte;
            bool plain = byte >= 0x20 && byte < 0x7F && byte != '"' && byte != '\\';
            const char *end = text + sizeof text, *want = plain ? end : text + at;
            ck_assert(occ_skip_plain(text, end) == want &&
                      occ_skip_plain_portable(text, end) == want);
            ck_assert(occ_special_bits(text) == (plain ? 0 : (uint64_t)1 << at));
            ck_assert(occ_special_bits_portable(text) == occ_special_bits(text));
        }
    }
}
