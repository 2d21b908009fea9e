#include "random_value.h"

#include <math.h>

#include "object/object.h"
#include "test.h"

/* clang-format off */
static const char *const pieces[] = {
    "a", "key", " ", "  ", "\n", "\n\n", "\r", "\t", "\"", "'", "\\", ":", ": ", "#", " #", "-",
    "- ", "---", "...", "?", "*", "&", "!", "|", ">", "%", "@", "`", "{", "}", "[", "]", ",", "<<",
    "=", "~", "null", "yes", "No", "on", "y", "true", "0", "1", "07", "0x", "0b", "0o", "e", "E3",
    ".", ".inf", ".nan", "_", "+", "12:30", "2024-01-02", "\x01", "\x1b", "\x7f", "\xC2\x85",
    "\xC2\xA0", "\xC3\xA9", "\xE2\x80\xA8", "\xEF\xBB\xBF", "\xEF\xBF\xBE", "\xF0\x9F\x98\x80",
    "0123456789abcdefghijklmnopqrstuvwxyz0123456789abcdefghijklmnopq",
};
/* clang-format on */

static void put_text(occ_builder *builder, bool may_hold_nul)
{
    occ_buffer text = {0};

    for (uint32_t count = test_random(5); count > 0; count--) {
        occ_buffer_puts(&text, pieces[test_random(OCC_COUNT(pieces))]);
        if (may_hold_nul && !test_random(50))
            occ_buffer_putc(&text, '\0');
    }
    occ_put_bytes(builder, NULL, occ_buffer_text(&text), text.len);
    occ_buffer_free(&text);
}

static int64_t random_bits(void)
{
    return (int64_t)((uint64_t)test_random(UINT32_MAX) << 32 | test_random(UINT32_MAX));
}

/* Whole floats between 2^53 and 2^63 are left out: their shortest text is another integer. */
static double random_float(void)
{
    double real = ldexp((double)random_bits(), (int)test_random(400) - 260);
    return fabs(real) > 0x1p53 && fabs(real) <= 0x1p64 ? 0.5 : real;
}

static void put_any(occ_builder *builder, unsigned depth);

static void put_container(occ_builder *builder, bool is_map, unsigned depth)
{
    (is_map ? occ_open_map : occ_open_list)(builder, NULL);
    for (uint32_t count = test_random(depth ? 5 : 50); count > 0; count--) {
        if (is_map)
            put_text(builder, false);
        put_any(builder, depth + 1);
    }
    occ_close(builder);
}

static void put_any(occ_builder *builder, unsigned depth)
{
    uint32_t choice = test_random(depth < 4 ? 10 : 8);

    if (choice == 0)
        occ_put_null(builder, NULL);
    else if (choice == 1)
        occ_put_bool(builder, NULL, test_random(2));
    else if (choice == 2)
        occ_put_int(builder, NULL, random_bits() >> test_random(64));
    else if (choice == 3)
        occ_put_float(builder, NULL, random_float());
    else if (choice < 8)
        put_text(builder, true);
    else
        put_container(builder, choice == 8, depth);
}

const occonfig_object *test_random_object(void)
{
    const occonfig_object *object;
    occ_draft draft;

    put_container(occ_draft_begin(&draft), true, 0);
    ASSERT_OK(occ_draft_finish(&object, &draft, &test_error));
    return test_keep(object);
}
