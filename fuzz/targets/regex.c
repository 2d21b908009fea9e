/* Input: a pattern, a line break, and a text to search. */
#include "regex/regex.h"

#include "fuzz.h"

static occ_match find(const occ_regex *regex, fuzz_text text, size_t from)
{
    occ_match match;

    CHECK_OK(occ_regex_find(&match, regex, text.bytes, text.len, from));
    CHECK(!match.found ||
          (from <= match.start && match.start <= match.end && match.end <= text.len));
    return match;
}

static bool same_match(occ_match a, occ_match b)
{
    return a.found == b.found && (!a.found || (a.start == b.start && a.end == b.end));
}

/* A branch that never matches changes no result, but rules out any shortcut. */
static void check_against_longer(occ_match match, occ_arena *arena, fuzz_text pattern,
                                 fuzz_text text)
{
    static const char never[] = "\\b\\B|";
    size_t len = strlen(never) + pattern.len;
    char *longer = occ_alloc(arena, len);
    const occ_regex *regex;

    CHECK(longer);
    memcpy(mempcpy(longer, never, strlen(never)), pattern.bytes, pattern.len);
    occonfig_code code = occ_regex_compile(&regex, arena, longer, len, &fuzz_error);
    CHECK(code != OCCONFIG_ESYNTAX);
    if (fuzz_succeeds(code))
        CHECK(same_match(find(regex, text, 0), match));
}

void fuzz_target(fuzz_text input)
{
    fuzz_text text = fuzz_split(&input, "\n");
    occ_arena arena = {0};
    const occ_regex *regex;

    if (fuzz_succeeds(occ_regex_compile(&regex, &arena, input.bytes, input.len, &fuzz_error))) {
        occ_match match = find(regex, text, 0);
        bool matched;

        CHECK_OK(occ_regex_match(&matched, regex, text.bytes, text.len));
        CHECK(matched == match.found);
        if (match.found) {
            CHECK(same_match(find(regex, text, match.start), match));
            find(regex, text, match.end);
        }
        check_against_longer(match, &arena, input, text);
    }
    occ_arena_free(&arena);
}
