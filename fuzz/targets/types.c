/* Input: a CEL expression, whose types are checked over `claims`, over `user`, and as a rule. */
#include "cel/check.h"
#include "fuzz.h"

/* The result's type: -1 if there is none, and otherwise whether it is a boolean. */
static int check(occ_arena *arena, occ_span source, occ_cel_subject subject, bool *is_too_large)
{
    occ_cel_facts facts;
    occonfig_code code = occ_cel_check_claims(&facts, arena, source, subject, &fuzz_error);

    *is_too_large |= code == OCCONFIG_ELIMIT;
    if (!fuzz_succeeds(code))
        return -1;
    CHECK(!occ_cel_selects(&facts, "email") || memmem(source.text, source.len, "email", 5));
    return facts.is_bool;
}

void fuzz_target(fuzz_text input)
{
    static const occ_cel_type item = {OCC_CEL_STRING}, list = {OCC_CEL_LIST, .element = &item};
    occ_arena arena = {0};
    const char *text = occ_strndup(&arena, input.bytes, input.len);

    for (occ_cel_subject subject = OCC_CEL_CLAIMS; subject <= OCC_CEL_USER; subject++) {
        bool is_too_large = false;
        int plain = check(&arena, (occ_span){input.bytes, input.len}, subject, &is_too_large);
        const char *wrapped = occ_sprintf(&arena, "!(%s\n)", text);
        if (plain == true)
            CHECK(check(&arena, (occ_span){wrapped, strlen(wrapped)}, subject, &is_too_large) ==
                      true ||
                  is_too_large);
    }
    fuzz_succeeds(occ_cel_check_rule(text, &list, true, &fuzz_error));
    occ_arena_free(&arena);
}
