/* What the comparison with Go leaves out: limits, messages and malformed text. */
#include <stdlib.h>

#include "regex/regex.h"
#include "test.h"

static void release_arena(void *arena)
{
    occ_arena_free(arena);
    free(arena);
}

static occonfig_code compile(const occ_regex **regex, const char *pattern)
{
    occ_arena *arena = test_defer(release_arena, calloc(1, sizeof *arena));
    return occ_regex_compile(regex, arena, pattern, strlen(pattern), &test_error);
}

static bool matches(const char *pattern, const char *text)
{
    const occ_regex *regex;
    bool matched;
    ASSERT_OK(compile(&regex, pattern));
    ASSERT_OK(occ_regex_match(&matched, regex, text, strlen(text)));
    return matched;
}

static char *repeated(const char *piece, size_t count)
{
    size_t len = strlen(piece);
    char *text = test_defer(free, calloc(count + 1, len));
    for (size_t i = 0; i < count; i++)
        memcpy(text + i * len, piece, len + 1);
    return text;
}

/* A backtracking or quadratic matcher would not finish. */
TEST(a_long_image_name_that_fails_at_its_end_is_judged)
{
    const char *image = "^([a-z0-9]+\\.)*[a-z0-9]+(/[a-z0-9]+((([._]|__|[-]*)[a-z0-9]+)+)?)+$";
    const char *name = test_format("example.com/%s", repeated("a", 100000));
    ck_assert(matches(image, name));
    ck_assert(!matches(image, test_format("%s!", name)));
    ck_assert(!matches("(a*)*(a|aa)+b", name));
}

TEST(a_malformed_byte_is_one_character)
{
    ck_assert(matches("^a\\x{FFFD}.b$", "a\xFF\xC3"
                                        "b"));
}

TEST(a_search_from_the_middle_sees_what_came_before)
{
    const occ_regex *regex;
    occ_match match;
    ASSERT_OK(compile(&regex, "^a|\\ba"));
    ASSERT_OK(occ_regex_find(&match, regex, "aa a", 4, 1));
    ck_assert(match.found && match.start == 3 && match.end == 4);
}

TEST(a_group_may_be_named_without_the_p)
{
    ck_assert(matches("^(?<word>a+)$", "aa"));
}

static const struct {
    const char *pattern, *message;
} malformed[] = {
    {"ab(c", "missing ')' at byte 4"}, {"a)", "unmatched ')'"},
    {"[z-a]", "backward range"},       {"(a{40}){40}", "bad repeat count"},
    {"(?!a)", "unsupported kind"},     {"(a)\\1", "unknown escape"},
    {"\xFF", "malformed UTF-8"},
};

TEST_EACH(a_malformed_pattern_is_explained, malformed)
{
    const occ_regex *regex;
    ASSERT_FAILS(compile(&regex, malformed[_i].pattern), OCCONFIG_ESYNTAX, malformed[_i].message);
    ck_assert_ptr_null(regex);
}

static void *nest(void *unused)
{
    const occ_regex *regex;
    ck_assert(matches(test_format("%sa%s", repeated("(b|", 190), repeated(")", 190)), "a"));
    ASSERT_FAILS(compile(&regex, repeated("(", 100000)), OCCONFIG_ELIMIT, "depth limit");
    ASSERT_FAILS(compile(&regex, test_format("a%s", repeated("*(?i)", 100000))), OCCONFIG_ELIMIT,
                 "depth limit");
    return unused;
}

TEST(nesting_is_bounded)
{
    test_on_small_stack(nest, NULL);
}

TEST(size_is_bounded)
{
    const occ_regex *regex;
    ASSERT_FAILS(compile(&regex, repeated("a{1000}", 1000)), OCCONFIG_ELIMIT, "size limit");
}
