/* Seeded properties: what the block reader does not decline, it reads exactly as libyaml does. */
#include "codec/yaml_codec.h"
#include "random_value.h"
#include "same_tree.h"
#include "test.h"

/* Whether the block reader took the text. */
static bool compare_readers(const char *text)
{
    const occonfig_value *ours, *theirs;
    occ_arena arena = {0};
    bool taken = occ_yaml_read_block(&ours, &arena, text, strlen(text)) == OCCONFIG_OK;

    if (taken && (occ_yaml_read(&theirs, NULL, &arena, text, strlen(text), NULL, NULL) ||
                  !is_same_tree(ours, theirs)))
        ck_abort_msg("the readers differ on:\n%s", text);
    occ_arena_free(&arena);
    return taken;
}

static const char *const usual[] = {
    "\n",
    "# only a comment\n",
    "--- # one\na: 1\n---\n---\n- b\n",
    "a:\n- b: 1\n  c:\n  - - d\n    -\ne:\n",
    "  indented:\n     more: 1.0 # whole\n\n  less: {}\n  list: []\n",
    "a: text that\n  goes on\n\n  - and on\nb:\n  own line\n",
    "a: 'it''s\n\n  folded '\n'b': \"tab\\t \\\n  \\u00e9\\\\\"\n",
    "a: |\n\n  one\n   \ttwo\n\nb: >-\n  one\n  two\n\n   three\nc: |2+\n    x\n\n",
    "é: é # é\nf:spec: {}\nk:{\"type\":\"A\"}:\n  .: {}\nurl: http://h/#a\n",
    "same: 1\nsame: 2\n",
};

TEST_EACH(what_people_and_tools_write_is_taken, usual)
{
    ck_assert(compare_readers(usual[_i]));
}

TEST(random_lines_are_read_alike)
{
    static const char *const starts[] = {"a:", "b: ",   "a: ", "- ",    "- ",
                                         "-",  "- a: ", "",    "'q': ", "# "};
    static const char *const ends[] = {
        "",      "",  "",   "x",   "x y", "1",  "2.0", "no", "~",    "{}", "[]", "'s'", "'",
        "\"",    "|", "|-", "|+",  ">",   "|1", " #c", "#",  ":",    ": ", "é",  "\\",  "\\n",
        "\"d\"", " ", "\t", "---", "...", "-",  "?",   "&a", ".inf", "<<", "\r", ":,",  "\\/"};
    size_t taken = 0;

    for (int run = 0; run < 60000; run++) {
        occ_buffer text = {0};
        for (uint32_t lines = 1 + test_random(5); lines--;) {
            occ_buffer_printf(&text, "%*s%s%s%s\n", (int)(test_random(2) * test_random(5)), "",
                              starts[test_random(OCC_COUNT(starts))],
                              ends[test_random(OCC_COUNT(ends))],
                              test_random(4) ? "" : ends[test_random(OCC_COUNT(ends))]);
        }
        taken += compare_readers(occ_buffer_text(&text));
        occ_buffer_free(&text);
    }
    ck_assert_uint_gt(taken, 6000);
}

TEST(what_we_write_is_read_alike)
{
    size_t taken = 0;

    for (int run = 0; run < 1500; run++)
        taken += compare_readers(
            test_serialize(occonfig_object_value(test_random_object()), OCCONFIG_FORMAT_YAML));
    ck_assert_uint_gt(taken, 40);
}
