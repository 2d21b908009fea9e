/* Reads a JSON list of [pattern, text...]. Prints a line for each: "refused", or where the pattern
 * first matches each text. oracle.go does the same with Go's regexp. */
#include <stdio.h>

#include "base/file.h"
#include "codec/codec.h"
#include "regex/regex.h"

static void answer(const occonfig_value *question)
{
    occ_arena arena = {0};
    const occ_regex *regex;
    const occonfig_value *pattern = question->items;
    if (occ_regex_compile(&regex, &arena, pattern->string, pattern->len, NULL) != OCCONFIG_OK)
        fputs("refused", stdout);
    for (size_t i = 1; regex && i < question->len; i++) {
        occ_match match;
        occ_regex_find(&match, regex, question->items[i].string, question->items[i].len, 0);
        if (match.found)
            printf("[%zu %zu]", match.start, match.end);
        else
            fputs("[]", stdout);
    }
    putchar('\n');
    occ_arena_free(&arena);
}

int main(int argc, char **argv)
{
    occ_buffer input = {0};
    occ_arena arena = {0};
    const occonfig_value *questions = NULL;
    if (argc == 2 && occ_file_read(&input, argv[1], OCC_MAX_BYTES, NULL) == OCCONFIG_OK)
        occ_json_read(&questions, &arena, input.data, input.len, NULL, NULL);
    OCC_EACH_ITEM (question, questions)
        answer(question);
    occ_arena_free(&arena);
    occ_buffer_free(&input);
    return !questions;
}
