/* Malformed templates. What the others print is tested through the command. */
#include <occonfig/jsonpath.h>

#include "test.h"

static occonfig_code format(const char *template)
{
    char *text;
    occonfig_code code =
        occonfig_jsonpath_format(&text, NULL, test_parse("{a: [1]}"), template, &test_error);

    occonfig_text_free(text);
    return code;
}

static const struct {
    const char *template, *message;
} malformed[] = {
    {"{.a[?(@==1.2.3)]}", "character 10: expected a number"},
    {"{\"a\nb\"}", "character 2: the quote is not closed"},
    {"{\"\\q\"}", "character 2: unknown escape"},
    {"{\"\\ud800\"}", "character 2: unknown escape"},
    {"{.a[x]}", "character 5: expected an index"},
    {"{.a[0:1:0]}", "character 9: a slice's step must be positive"},
    {"{.a[?(@==1)}", "the filter does not end with )]"},
    {"{.a[?(@=1)]}", "character 8: expected ==, !="},
    {"{....a}", "too many dots"},
    {"{.\xC3}", "not valid UTF-8"},
};

TEST_EACH(a_refusal_gives_the_place_and_the_cause, malformed)
{
    ASSERT_FAILS(format(malformed[_i].template), OCCONFIG_ESYNTAX, malformed[_i].message);
}

TEST(a_template_may_have_16_kib)
{
    ASSERT_OK(format(test_format("%*s", 16 << 10, "")));
    ASSERT_FAILS(format(test_format("%*s", (16 << 10) + 1, "")), OCCONFIG_ELIMIT, "16 KiB");
}
