#include "test.h"
#include "value/value.h"

static const struct {
    const char *yaml, *json;
} meanings[] = {
    {"[yes, No, ON, off, y, N, True, tRue, 'yes']",
     "[true,false,true,false,true,false,true,\"tRue\",\"yes\"]"},
    {"[~, null, NULL, nULL, '']", "[null,null,null,\"nULL\",\"\"]"},
    {"[0644, 0o17, 098, 0xfF, -0b11, 1_0, +7, -0]", "[420,15,98,255,-3,10,7,0]"},
    {"[2e2, 3.0, 4.20, .25, 6., 1e400, 1.2.3, 0x, -, .]",
     "[200,3,4.2,0.25,6,\"1e400\",\"1.2.3\",\"0x\",\"-\",\".\"]"},
    {"[9223372036854775807, 18446744073709551615]", "[9223372036854775807,18446744073709552000]"},
    {"- 1:30\n- 2030-05-06\n- =\n- <<", "[\"1:30\",\"2030-05-06\",\"=\",\"<<\"]"},
    {"[!!str 5, !!int '5', !!float 5, !!bool 'no', !x 5, !!binary w6k=]",
     "[\"5\",5,5,false,\"5\",\"é\"]"},
    {"{0x10: a, on: b, 2.50: c, 1e6: d, .inf: e}",
     "{\"16\":\"a\",\"true\":\"b\",\"2.5\":\"c\",\"1e+06\":\"d\",\".inf\":\"e\"}"},
    {"[&a {p: 1}, *a, &a 2, *a]", "[{\"p\":1},{\"p\":1},2,2]"},
    {"{<<: [{p: 1}, {p: 2, q: 2}], q: 3}", "{\"p\":1,\"q\":3}"},
    {"{p: 0, <<: {p: 1}, '<<': 2}", "{\"p\":1,\"<<\":2}"},
    {"a: |\r\n  x\r\n  y\r\n", "{\"a\":\"x\\ny\\n\"}"},
    {"\xEF\xBB\xBF# note\n---\n...\n---\n\xEF\xBB\xBF"
     "a: 1\n---\n",
     "{\"a\":1}"},
    {"{\n# note\n\"a\": yes,\n}", "{\"a\":true}"},
};

TEST_EACH(yaml_means_what_it_does_to_kubectl, meanings)
{
    const occonfig_value *value = occonfig_object_value(test_parse(meanings[_i].yaml));
    ck_assert_str_eq(test_serialize(value, OCCONFIG_FORMAT_JSON), meanings[_i].json);
}

static const struct {
    const char *text, *message;
} refused[] = {
    {"a:\n\tb: 1",
     "in.yaml:2:1: found character that cannot start any token (the line is indented with a tab"},
    {"a: 1\nb: {{ .Values.b }}",
     "2:5: a key must be a string, not null, a list or an object (this looks like a template"},
    {"{{- if .x }}\na: 1", "looks like a template"},
    {"NAME   VERSION\ndns    4.18.1\n",
     "1:1: expected a JSON or YAML object, found plain text (this looks like a table"},
    {"<<<<<<< ours\na: 1\n=======\n", "merge conflict"},
    {"a: *.example.com", "starts with * in quotes"},
    {"a: 1\n b: 2", "2:3: unexpected colon"},
    {"a: 1\nb\nc: 2", "2:1: expected : after the key"},
    {"a: \"x\nb: 2\n", "quoted scalar that starts on line 1"},
    {"a: *b", "1:4: the alias names no earlier anchor"},
    {"a: &b 1\n---\nc: *b", "3:4: the alias names no earlier anchor"},
    {"a: &b [*b]", "inside its own anchor"},
    {"a: .nan", "1:4: JSON cannot hold NaN"},
    {"~: a", "a key must be a string"},
    {"<<: 1", "<< takes an object"},
    {"a: !!int x", "not of the type that its tag names"},
    {"a: !!binary '@'", "base64"},
    {"a: 1\nb: caf\xE9 x", "2:8: the text is not valid UTF-8"},
    {"a: \x01", "1:4: control characters"},
    {"\x1F\x8B\x08", "unpack it first"},
    {"{\"a\": \"b", "1:9: the JSON is cut short"},
    {"{a: 1,\n b: 2,\n c: ]", "in.yaml:3:5: "},
    {"a: 1\n---\nb: 2", "3:1: expected one document, found 2"},
    {"# nothing\n", "expected one document, found 0"},
};

TEST_EACH(refusals_name_the_place_and_the_cause, refused)
{
    const occonfig_parse_options options = {.size = sizeof options, .file = "in.yaml"};
    const occonfig_object *object;

    ASSERT_FAILS(
        occonfig_parse(&object, refused[_i].text, strlen(refused[_i].text), &options, &test_error),
        OCCONFIG_ESYNTAX, refused[_i].message);
    ck_assert_ptr_null(object);
}

TEST(utf16_is_read_in_both_byte_orders)
{
    static const char little[] = "\xFF\xFE[\0\xE9\0\x3D\xD8\x00\xDE]\0";
    static const char big[] = "\xFE\xFF\0[\0\xE9\xD8\x3D\xDE\x00\0]";
    const occonfig_object *object;

    ASSERT_OK(occonfig_parse(&object, little, sizeof little - 1, NULL, &test_error));
    ASSERT_VALUE(occonfig_object_value(test_keep(object)), "[é😀]");
    ASSERT_OK(occonfig_parse(&object, big, sizeof big - 1, NULL, &test_error));
    ASSERT_VALUE(occonfig_object_value(test_keep(object)), "[é😀]");

    ASSERT_FAILS(occonfig_parse(&object, big, 8, NULL, &test_error), OCCONFIG_ESYNTAX,
                 "1:3: the text is not valid UTF-16");
    ASSERT_FAILS(occonfig_parse(&object, big + 2, 10, NULL, &test_error), OCCONFIG_ESYNTAX,
                 "no byte order mark");
}

static const char *const retypable[] = {
    "no",
    "on",
    "y",
    "True",
    "4.10",
    "0755",
    "1e3",
    "~",
    "",
    "null",
    "0o7",
    "1_000",
    "12:30:45",
    "2024-01-02T03:04:05Z",
    "=",
    "<<",
    ".inf",
    "1e400",
    "0xFFFFFFFFFFFFFFFFFF",
};

TEST_EACH(strings_that_a_reader_could_retype_are_quoted, retypable)
{
    const char *text = retypable[_i];
    ck_assert_str_eq(test_serialize(test_value(test_format("{\"%s\": \"%s\"}", text, text)),
                                    OCCONFIG_FORMAT_YAML),
                     test_format("\"%s\": \"%s\"\n", text, text));
}

TEST(yaml_is_written_in_block_style)
{
    ck_assert_str_eq(
        test_serialize(test_value("{b: [192.0.2.5, {c: {}}], a: \"x\\ny\\n\", f: 1e30}"),
                       OCCONFIG_FORMAT_YAML),
        "b:\n- 192.0.2.5\n- c: {}\na: |\n  x\n  y\nf: 1.0e+30\n");
}

TEST(repeated_keys_are_recorded_but_overridden_merges_are_not)
{
    const occonfig_value *duplicates = occ_map_duplicates(test_value("a: 1\nb: 2\na: 3"));

    ASSERT_VALUE(duplicates, "[a]");
    ck_assert_uint_eq(occonfig_value_line(occonfig_value_at(duplicates, 0)), 3);
    ck_assert_ptr_null(occ_map_duplicates(test_value("<<: {a: 1}\na: 3")));
}
