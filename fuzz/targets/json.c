/* Input: JSON, one value or a stream of them. */
#include "codec/json.h"

#include "fuzz.h"

void fuzz_target(fuzz_text input)
{
    occ_arena arena = {0};
    const occonfig_value *value, *stream;

    bool is_value =
        fuzz_succeeds(occ_json_read(&value, &arena, input.bytes, input.len, NULL, &fuzz_error));
    occonfig_code code = occ_json_read_stream(&stream, &(const char *){NULL}, &arena, input.bytes,
                                              input.len, NULL, &fuzz_error);
    CHECK(code != OCCONFIG_ESYNTAX || occonfig_error_line(fuzz_error) > 0);
    bool is_stream = fuzz_succeeds(code);

    if (is_value && !occ_is_nothing(value))
        CHECK(is_stream && stream->len == 1 && occonfig_value_equal(stream->items, value));
    if (is_stream) {
        OCC_EACH_ITEM (document, stream)
            fuzz_check_value(document);
    }
    occ_arena_free(&arena);
}
