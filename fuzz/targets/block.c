/* Input: YAML, for both readers. */
#include <stdlib.h>

#include "../../tests/support/same_tree.h"
#include "codec/yaml_codec.h"
#include "fuzz.h"

void fuzz_target(fuzz_text input)
{
    const occonfig_value *ours, *theirs;
    occ_buffer quirks = {0};
    occ_arena arena = {0};
    char *text = malloc(input.len + 1); /* of just this size, so that a read past it shows */

    CHECK(text);
    memcpy(text, input.bytes, input.len);
    text[input.len] = '\n';
    if (occ_yaml_read_block(&ours, &arena, text, input.len + 1) == OCCONFIG_OK) {
        CHECK_OK(occ_yaml_read(&theirs, &quirks, &arena, text, input.len + 1, NULL, NULL));
        CHECK(is_same_tree(ours, theirs));
        CHECK(!quirks.len);
        fuzz_check_value(ours);
    } else {
        CHECK(!ours && !arena.chunks);
    }
    occ_arena_free(&arena);
    free(text);
}
