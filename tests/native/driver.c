/* For each line of a protobuf body in base64, prints the object as a server would hold it before
 * it sets any default. */
#include <stdio.h>
#include <stdlib.h>

#include "codec/codec.h"
#include "fake/wire/protobuf.h"
#include "formats/base64.h"
#include "native/native.h"

static void convert(occ_buffer *out, const occ_buffer *body)
{
    occ_arena arena = {0};
    occ_graft graft = {&arena};
    occonfig_error *error = NULL;
    const occonfig_value *object;

    if (occ_protobuf_read(&object, &arena, body->data, body->len, &error) == OCCONFIG_OK) {
        const occ_native_kind *kind =
            occ_native_find(occ_string_at(object, "/apiVersion"), occ_string_at(object, "/kind"));
        occ_encode(out, occ_native_decode(&(occ_decoding){&graft}, kind->type, object),
                   OCCONFIG_FORMAT_JSON);
    } else {
        occ_buffer_puts(out, occonfig_error_message(error));
    }
    out->failed |= occ_graft_finish(&graft, NULL) != OCCONFIG_OK;
    occonfig_error_free(error);
    occ_arena_free(&arena);
}

int main(void)
{
    char *line = NULL;
    size_t size;

    while (getline(&line, &size, stdin) > 0) {
        occ_buffer body = {0}, out = {0};

        if (occ_base64_decode(&body, line, strlen(line)))
            convert(&out, &body);
        puts(occ_buffer_text(&out));
        occ_buffer_free(&body);
        occ_buffer_free(&out);
    }
    free(line);
    return 0;
}
