/* format() and strings.quote(), from which messages are made. Each `add` function appends to the
 * run's text, and is false if the value does not suit it. */
#include <math.h>
#include <stdio.h>

#include "cel/library.h"

enum {
    DEFAULT_PRECISION = 6,
    MAX_PRECISION = 100,
    MAX_NESTING = 64,
};

typedef struct clause {
    char verb;
    int precision;
} clause;

/* Reads what follows a '%' at `*at`, and leaves `*at` on the verb. The verb is 0 if it is not
 * supported. */
static clause read_clause(cel_value format, size_t *at)
{
    clause c = {0, DEFAULT_PRECISION};
    if (++*at < format.len && format.text[*at] == '.') {
        c.precision = 0;
        while (++*at < format.len && occ_is_digit(format.text[*at]) && c.precision <= MAX_PRECISION)
            c.precision = c.precision * 10 + (format.text[*at] - '0');
    }
    if (*at < format.len && c.precision <= MAX_PRECISION && strchr("%sdfboxX", format.text[*at]))
        c.verb = format.text[*at];
    return c;
}

static occonfig_code check_clauses(cel_call *call, occonfig_error **error)
{
    cel_value format = call->args[0];
    for (size_t at = 0; format.kind == CEL_STRING && at < format.len; at++)
        if (format.text[at] == '%' && !read_clause(format, &at).verb)
            return occ_fail(error, OCCONFIG_ESYNTAX,
                            "a rule's format may have only %%s, %%d, %%f, %%b, %%o, %%x and %%X");
    return OCCONFIG_OK;
}

static void add_quoted(occ_buffer *out, cel_value text)
{
    static const char specials[] = "\a\b\f\n\r\t\v\\\"", letters[] = "abfnrtv\\\"";
    occ_buffer_putc(out, '"');
    for (size_t i = 0; i < text.len; i++) {
        const char *special = text.text[i] ? strchr(specials, text.text[i]) : NULL;
        if (special)
            occ_buffer_putc(out, '\\');
        occ_buffer_add(out, special ? &letters[special - specials] : &text.text[i], 1);
    }
    occ_buffer_putc(out, '"');
}

/* Only the digits are taken from printf, whose decimal point depends on the locale. */
static void add_fixed(occ_buffer *out, double real, int precision, bool grouped)
{
    char text[320 + MAX_PRECISION];
    if (!isfinite(real)) {
        occ_cel_add_scalar(out, cel_double(real));
        return;
    }
    int len = snprintf(text, sizeof text, "%.*f", precision, fabs(real));
    size_t whole = strspn(text, "0123456789");
    occ_buffer_puts(out, real < 0 ? "-" : "");
    for (size_t i = 0; i < whole; i++) {
        occ_buffer_puts(out, grouped && i > 0 && (whole - i) % 3 == 0 ? "," : "");
        occ_buffer_putc(out, text[i]);
    }
    if (precision)
        occ_buffer_printf(out, ".%s", text + len - precision);
}

static bool add_in_base(occ_buffer *out, cel_value value, char verb)
{
    const char *digits = verb == 'X' ? "0123456789ABCDEF" : "0123456789abcdef";
    unsigned base = verb == 'b' ? 2 : verb == 'o' ? 8 : verb == 'd' ? 10 : 16;
    if (base == 16 && (value.kind == CEL_STRING || value.kind == CEL_BYTES)) {
        for (size_t i = 0; i < value.len; i++)
            occ_buffer_add(
                out, (char[]){digits[value.text[i] >> 4 & 15], digits[value.text[i] & 15]}, 2);
        return true;
    }
    if (base == 2 && value.kind == CEL_BOOL)
        value = cel_int(value.boolean);
    if (value.kind != CEL_INT && value.kind != CEL_UINT)
        return false;

    char text[65], *start = text + sizeof text;
    bool negative = value.kind == CEL_INT && value.integer < 0;
    uint64_t rest = negative ? 0 - value.natural : value.natural;
    do
        *--start = digits[rest % base];
    while (rest /= base);
    if (negative)
        *--start = '-';
    occ_buffer_add(out, start, (size_t)(text + sizeof text - start));
    return true;
}

static bool add_literal(cel_run *run, cel_value value, int depth);

/* A map's entries come in the order of their keys. */
static bool add_collection(cel_run *run, cel_value collection, int depth)
{
    bool is_map = collection.kind == CEL_MAP;
    cel_value items = collection, value;
    if (is_map) {
        cel_gathered keys = {0};
        for (size_t i = 0; i < collection.len && run->ticks >= 0; i++)
            occ_cel_gather(run, &keys, occ_cel_key(collection, i));
        items = cel_collection(CEL_LIST, keys.items, keys.len);
        items = occ_cel_sort(run, items, items);
    }
    occ_buffer_putc(&run->text, is_map ? '{' : '[');
    for (size_t i = 0; !cel_failed(items) && i < items.len; i++) {
        occ_buffer_puts(&run->text, i ? ", " : "");
        cel_value item = cel_item(run, items, i);
        if (!add_literal(run, item, depth))
            return false;
        occ_buffer_puts(&run->text, is_map ? ":" : "");
        if (is_map &&
            !(occ_cel_lookup(&value, run, collection, item) && add_literal(run, value, depth)))
            return false;
    }
    occ_buffer_putc(&run->text, is_map ? '}' : ']');
    return !cel_failed(items);
}

/* A value as it would be written in a rule. */
static bool add_literal(cel_run *run, cel_value value, int depth)
{
    occ_buffer *out = &run->text;
    if (!cel_toil(run, 16))
        return false;
    switch (value.kind) {
    case CEL_LIST:
    case CEL_MAP:
        return depth < MAX_NESTING && add_collection(run, value, depth + 1);
    case CEL_STRING:
    case CEL_BYTES:
        occ_buffer_puts(out, value.kind == CEL_BYTES ? "b" : "");
        add_quoted(out, value);
        return cel_toil(run, 4 * (size_t)value.len);
    case CEL_DOUBLE:
        add_fixed(out, value.real, DEFAULT_PRECISION, false);
        return true;
    case CEL_DURATION:
    case CEL_TIMESTAMP:
        occ_buffer_puts(out, value.kind == CEL_DURATION ? "duration(\"" : "timestamp(\"");
        occ_cel_add_time(out, value);
        occ_buffer_puts(out, "\")");
        return true;
    default:
        return occ_cel_add_scalar(out, value);
    }
}

static bool add_clause(cel_run *run, clause c, cel_value value)
{
    if ((value.kind == CEL_STRING || value.kind == CEL_BYTES) &&
        !cel_toil(run, 4 * (size_t)value.len))
        return false;
    if (c.verb == 's')
        return occ_cel_add_scalar(&run->text, value) || add_literal(run, value, 0);
    if (c.verb != 'f')
        return c.verb && add_in_base(&run->text, value, c.verb);
    if (value.kind == CEL_DOUBLE)
        add_fixed(&run->text, value.real, c.precision, true);
    return value.kind == CEL_DOUBLE;
}

static cel_value format(const cel_call *call)
{
    cel_run *run = call->run;
    cel_value text = call->args[0], arguments = call->args[1];
    size_t used = 0;
    bool suits = cel_charge_scan(run, text.len);
    for (size_t at = 0; at < text.len && suits; at++) {
        clause c = text.text[at] == '%' ? read_clause(text, &at) : (clause){'%'};
        if (c.verb == '%')
            occ_buffer_putc(&run->text, text.text[at]);
        else
            suits = used < arguments.len && add_clause(run, c, cel_item(run, arguments, used++));
    }
    cel_value result = occ_cel_take_text(run, CEL_STRING);
    return suits ? result : cel_error("the arguments do not suit the format");
}

static cel_value quote(const cel_call *call)
{
    if (cel_charge_scan(call->run, call->args[0].len))
        add_quoted(&call->run->text, call->args[0]);
    return occ_cel_take_text(call->run, CEL_STRING);
}

const cel_function occ_cel_print_functions[] = {
    {"format", ".sl", 0, format, check_clauses},
    {"strings.quote", "s", 0, quote},
    {""},
};
