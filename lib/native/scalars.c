#include "native/scalars.h"

#include <inttypes.h>

#include "base/number.h"
#include "base/text.h"
#include "formats/checks.h"
#include "formats/quantity.h"

const occonfig_value *occ_native_zero(occ_native_type type)
{
    static const occonfig_value no = {.type = OCCONFIG_TYPE_BOOL};
    static const occonfig_value zero = {.type = OCCONFIG_TYPE_INT};
    static const occonfig_value blank = {.string = "", .type = OCCONFIG_TYPE_STRING};
    static const occonfig_value nothing = {.string = "0", .type = OCCONFIG_TYPE_STRING, .len = 1};

    switch (type) {
    case OCC_NATIVE_BOOL:
        return &no;
    case OCC_NATIVE_INT32:
    case OCC_NATIVE_INT64:
    case OCC_NATIVE_INT_OR_STRING:
        return &zero;
    case OCC_NATIVE_STRING:
    case OCC_NATIVE_BYTES:
        return &blank;
    case OCC_NATIVE_QUANTITY:
        return &nothing;
    default:
        return &occ_null;
    }
}

const char *occ_native_phrase(occ_native_type type)
{
    static const char phrases[][64] = {
        [OCC_NATIVE_BOOL] = "a boolean",
        [OCC_NATIVE_INT32] = "an integer of 32 bits",
        [OCC_NATIVE_INT64] = "an integer",
        [OCC_NATIVE_STRING] = "a string",
        [OCC_NATIVE_BYTES] = "a string of base64",
        [OCC_NATIVE_TIME] = "a time such as 2024-01-02T03:04:05Z",
        [OCC_NATIVE_MICROTIME] = "a time with microseconds, such as 2024-01-02T03:04:05.000000Z",
        [OCC_NATIVE_QUANTITY] = "a quantity such as 500m or 2Gi",
        [OCC_NATIVE_INT_OR_STRING] = "an integer of 32 bits or a string",
    };
    return type < OCC_COUNT(phrases) ? phrases[type] : "a map";
}

void occ_add_native_time(occ_buffer *out, occ_native_type type, occ_time time)
{
    char text[OCC_TIME_SIZE];

    occ_time_format(text, time.seconds);
    if (type == OCC_NATIVE_MICROTIME)
        occ_buffer_printf(out, "%.*s.%06" PRId32 "Z", (int)strlen(text) - 1, text,
                          time.nanoseconds / 1000);
    else
        occ_buffer_puts(out, text);
}

static const occonfig_value *read_time(occ_graft *graft, occ_native_type type,
                                       const occonfig_value *value)
{
    const char *fraction = strchr(value->string, '.');
    occ_time time;

    if (!occ_time_parse(&time, value->string, value->len) ||
        (type == OCC_NATIVE_MICROTIME && (!fraction || strspn(fraction + 1, "0123456789") != 6)))
        return NULL;
    occ_add_native_time(&graft->text, type, time);
    return occ_graft_text(graft);
}

/* A quantity keeps its sort of suffix, and takes the largest that leaves a whole number. False if
 * that number does not fit 64 bits. */
static bool add_quantity(occ_buffer *out, occ_quantity amount, const char *given)
{
    static const char decimal[][2] = {"n", "u", "m", "", "k", "M", "G", "T", "P", "E"};
    static const char binary[][3] = {"", "Ki", "Mi", "Gi", "Ti", "Pi", "Ei"};
    const char *exponent = strpbrk(given, "eE");
    bool is_binary = occ_ends_with(given, "i") && amount % OCC_QUANTITY_ONE == 0 &&
                     (amount >= 1024 * OCC_QUANTITY_ONE || amount <= -1024 * OCC_QUANTITY_ONE);
    size_t steps = 0, most = (is_binary ? OCC_COUNT(binary) : OCC_COUNT(decimal)) - 1;
    int base = is_binary ? 1024 : 1000;

    if (is_binary)
        amount /= OCC_QUANTITY_ONE;
    for (; steps < most && amount % base == 0; steps++)
        amount /= base;
    if (amount > INT64_MAX || amount < INT64_MIN)
        return false;
    occ_buffer_printf(out, "%" PRId64, (int64_t)amount);
    if (amount && exponent && exponent[1] && exponent[1] != 'i' && steps != 3)
        occ_buffer_printf(out, "e%d", (int)steps * 3 - 9);
    else if (amount)
        occ_buffer_puts(out, is_binary ? binary[steps] : decimal[steps]);
    return true;
}

static const occonfig_value *read_quantity(occ_graft *graft, const occonfig_value *value)
{
    char number[OCC_NUMBER_SIZE];
    const char *text = occonfig_value_string(value);
    occ_quantity amount;

    if (value->type == OCCONFIG_TYPE_INT && occ_format_int(number, value->integer))
        text = number;
    if (value->type == OCCONFIG_TYPE_FLOAT && occ_format_float(number, value->real))
        text = number;
    if (!text || !occ_quantity_parse(&amount, text, strlen(text)))
        return NULL;
    if (!add_quantity(&graft->text, amount, text))
        occ_buffer_puts(&graft->text, text);
    return occ_graft_text(graft);
}

static const occonfig_value *read_integer(occ_graft *graft, occ_native_type type,
                                          const occonfig_value *value)
{
    occonfig_int number = occonfig_value_int(value);

    if (!number.present ||
        (type != OCC_NATIVE_INT64 && (number.value < INT32_MIN || number.value > INT32_MAX)))
        return NULL;
    return value->type == OCCONFIG_TYPE_INT ? value : occ_graft_int(graft, number.value);
}

/* Line breaks are allowed in base64, and not kept. */
static const occonfig_value *read_bytes(occ_graft *graft, const occonfig_value *value)
{
    if (strpbrk(value->string, "\r\n")) {
        for (size_t i = 0; i < value->len; i++)
            if (value->string[i] != '\r' && value->string[i] != '\n')
                occ_buffer_putc(&graft->text, value->string[i]);
        value = occ_graft_text(graft);
    }
    return !value->len || !occ_check_base64(value->string, value->len) ? value : NULL;
}

const occonfig_value *occ_native_scalar(occ_graft *graft, occ_native_type type,
                                        const occonfig_value *value)
{
    bool is_string = value->type == OCCONFIG_TYPE_STRING;

    switch (type) {
    case OCC_NATIVE_BOOL:
        return value->type == OCCONFIG_TYPE_BOOL ? value : NULL;
    case OCC_NATIVE_INT32:
    case OCC_NATIVE_INT64:
        return read_integer(graft, type, value);
    case OCC_NATIVE_INT_OR_STRING:
        return is_string ? value : read_integer(graft, type, value);
    case OCC_NATIVE_STRING:
        return is_string ? value : NULL;
    case OCC_NATIVE_BYTES:
        return is_string ? read_bytes(graft, value) : NULL;
    case OCC_NATIVE_TIME:
    case OCC_NATIVE_MICROTIME:
        return is_string ? read_time(graft, type, value) : NULL;
    case OCC_NATIVE_QUANTITY:
        return read_quantity(graft, value);
    default:
        return value;
    }
}
