#include "fuzz.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/text.h"
#include "codec/codec.h"

enum {
    MAX_WEIGHT = 100 * 1000,
};

occonfig_error *fuzz_error;

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_target((fuzz_text){(const char *)data, size});
    return 0;
}

void fuzz_fail(const char *file, int line, const char *claim)
{
    fprintf(stderr, "%s:%d: does not hold: %s\n", file, line, claim);
    if (fuzz_error)
        fprintf(stderr, "the last error: %s\n", occonfig_error_message(fuzz_error));
    abort();
}

/* Errors */

void fuzz_check_message(const char *message)
{
    CHECK(!occ_is_empty(message));
    for (size_t left = strlen(message), len; left; message += len, left -= len) {
        uint32_t character;
        len = occ_utf8_decode(&character, message, left);
        CHECK(len > 0);
        CHECK(character == '\n' || !occ_is_control(character));
    }
}

bool fuzz_succeeds(occonfig_code code)
{
    CHECK(code == occonfig_error_code(fuzz_error));
    if (code == OCCONFIG_OK)
        return true;

    CHECK(code != OCCONFIG_ENOMEM);
    fuzz_check_message(occonfig_error_message(fuzz_error));
    occonfig_error_free(fuzz_error);
    fuzz_error = NULL;
    return false;
}

/* Input */

fuzz_text fuzz_split(fuzz_text *input, const char *separator)
{
    const char *end = input->bytes + input->len;
    const char *found = memmem(input->bytes, input->len, separator, strlen(separator));
    const char *rest = found ? found + strlen(separator) : end;

    if (found)
        input->len = (size_t)(found - input->bytes);
    return (fuzz_text){rest, (size_t)(end - rest)};
}

/* About the length of the value's text; past MAX_WEIGHT it stops counting. */
static size_t weigh(const occonfig_value *value, size_t weight)
{
    weight += 4 + (occ_is(value, OCCONFIG_TYPE_STRING) ? value->len : 0);
    for (size_t i = 0; i < occonfig_value_len(value) && weight <= MAX_WEIGHT; i++)
        weight = weigh(occonfig_value_at(value, i), weigh(occonfig_value_key(value, i), weight));
    return weight;
}

const occonfig_objects *fuzz_parse(fuzz_text input)
{
    const occonfig_objects *objects;
    size_t weight = 0;

    if (!fuzz_succeeds(occonfig_parse_all(&objects, input.bytes, input.len, NULL, &fuzz_error)))
        return NULL;
    for (size_t i = 0; i < objects->len; i++)
        weight = weigh(occonfig_object_value(objects->items[i]), weight);
    if (weight && weight <= MAX_WEIGHT)
        return objects;
    occonfig_objects_free(objects);
    return NULL;
}

/* Values */

/* Returns whether text can hold the tree exactly. As in Go, the shortest text of a whole float
 * past 2^53 may be another integer. */
static bool check_tree(const occonfig_value *value, unsigned depth)
{
    bool is_exact = true;

    if (value->type == OCCONFIG_TYPE_STRING) {
        CHECK(occ_utf8_valid(value->string, value->len));
        CHECK(value->string[value->len] == '\0');
    } else if (value->type == OCCONFIG_TYPE_FLOAT) {
        CHECK(isfinite(value->real));
        is_exact = fabs(value->real) <= 0x1p53 || fabs(value->real) > 0x1p64;
    } else if (value->type == OCCONFIG_TYPE_LIST || value->type == OCCONFIG_TYPE_MAP) {
        CHECK(depth < OCC_MAX_DEPTH);
    }
    OCC_EACH_ITEM (item, value)
        is_exact &= check_tree(item, depth + 1);
    OCC_EACH_MEMBER (member, value) {
        CHECK(member->key.type == OCCONFIG_TYPE_STRING);
        CHECK(occ_map_find(value, member->key.string, member->key.len) == member);
        is_exact &= check_tree(&member->key, depth) & check_tree(&member->value, depth + 1);
    }
    return is_exact;
}

static void check_round_trip(const occonfig_value *value, occonfig_format format, bool is_exact)
{
    occ_arena arena = {0};
    occ_buffer text = {0};
    const occonfig_value *documents;

    occ_encode(&text, value, format);
    CHECK_OK(occ_decode(&documents, &arena, text.data, text.len, NULL, &fuzz_error));
    CHECK(documents->len == 1);
    if (is_exact) {
        CHECK(occonfig_value_equal(documents->items, value));
        CHECK(occ_value_hash(documents->items) == occ_value_hash(value));
    }
    occ_buffer_free(&text);
    occ_arena_free(&arena);
}

void fuzz_check_value(const occonfig_value *value)
{
    bool is_exact = check_tree(value, 0);

    if (value->type == OCCONFIG_TYPE_MAP || value->type == OCCONFIG_TYPE_LIST) {
        check_round_trip(value, OCCONFIG_FORMAT_JSON, is_exact);
        check_round_trip(value, OCCONFIG_FORMAT_JSON_INDENTED, is_exact);
        check_round_trip(value, OCCONFIG_FORMAT_YAML, is_exact);
    }
}
