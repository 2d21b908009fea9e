/* Input: a request's body in protobuf. Without the magic number, a byte that picks the kind and
 * then its message, which spares the fuzzer the envelope. */
#include "fake/wire/protobuf.h"

#include "fuzz.h"
#include "native/native.h"

static void add_field(occ_buffer *out, unsigned number, const char *bytes, size_t len)
{
    size_t rest = len;

    occ_buffer_putc(out, (char)(number << 3 | 2));
    for (; rest > 0x7F; rest >>= 7)
        occ_buffer_putc(out, (char)(rest | 0x80));
    occ_buffer_putc(out, (char)rest);
    occ_buffer_add(out, bytes, len);
}

static void wrap(occ_buffer *body, fuzz_text input)
{
    const occ_native_kind *kind =
        &occ_native_kinds[(unsigned char)*input.bytes % occ_native_kind_count];
    occ_buffer type = {0};

    add_field(&type, 1, kind->api_version, strlen(kind->api_version));
    add_field(&type, 2, kind->kind, strlen(kind->kind));
    occ_buffer_add(body, "k8s", 4);
    add_field(body, 1, type.data, type.len);
    add_field(body, 2, input.bytes + 1, input.len - 1);
    occ_buffer_free(&type);
}

/* What was read has the fields and types of its kind, and decoding it twice changes nothing. */
static void check_object(occ_arena *arena, const occonfig_value *object)
{
    const occ_native_kind *kind = occ_native_find(occonfig_value_get(object, "apiVersion")->string,
                                                  occonfig_value_get(object, "kind")->string);
    occ_graft graft = {arena};
    occ_buffer unknown = {0};
    occ_decoding decoding = {&graft, true, &unknown};

    fuzz_check_value(object);
    const occonfig_value *once = occ_native_decode(&decoding, kind->type, object);
    CHECK(!unknown.len);
    if (decoding.fault)
        CHECK(strstr(decoding.fault, "quantity"));
    else
        CHECK(occonfig_value_equal(once, occ_native_decode(&decoding, kind->type, once)));
    CHECK_OK(occ_graft_finish(&graft, NULL));
}

void fuzz_target(fuzz_text input)
{
    const occonfig_value *object;
    occ_buffer body = {0};
    occ_arena arena = {0};

    if (input.len && *input.bytes != 'k') {
        wrap(&body, input);
        input = (fuzz_text){body.data, body.len};
    }
    if (fuzz_succeeds(occ_protobuf_read(&object, &arena, input.bytes, input.len, &fuzz_error)))
        check_object(&arena, object);
    occ_arena_free(&arena);
    occ_buffer_free(&body);
}
