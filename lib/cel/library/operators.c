#include "cel/library.h"

/* The orders of two operands for which a comparison holds. */
enum {
    LESS = 1,
    EQUAL = 2,
    GREATER = 4,
};

static void charge_comparison(const cel_call *call)
{
    cel_value a = call->args[0], b = call->args[1];
    if (a.kind == b.kind &&
        (a.kind == CEL_STRING || a.kind == CEL_BYTES || a.kind == CEL_LIST || a.kind == CEL_MAP))
        cel_charge_scan(call->run, a.len < b.len ? a.len : b.len);
}

static cel_value equals(const cel_call *call)
{
    charge_comparison(call);
    cel_value same = occ_cel_equal(call->run, call->args[0], call->args[1]);
    return call->variant == EQUAL ? same : cel_bool(!cel_is_true(same));
}

static cel_value compare(const cel_call *call)
{
    charge_comparison(call);
    cel_value order = occ_cel_order(call->run, call->args[0], call->args[1]);
    return cel_failed(order) ? order : cel_bool(call->variant & 1 << (order.integer + 1));
}

static cel_value in_list(const cel_call *call)
{
    cel_value list = call->args[1];
    cel_charge(call->run, list.len ? list.len - 1 : 0);
    return occ_cel_contains(call->run, list, call->args[0]);
}

static cel_value in_map(const cel_call *call)
{
    cel_value found;
    return cel_bool(occ_cel_lookup(&found, call->run, call->args[1], call->args[0]));
}

static cel_value invert(const cel_call *call)
{
    return cel_bool(!call->args[0].boolean);
}

static cel_value checked(bool overflowed, cel_value result)
{
    return overflowed ? cel_error("integer overflow") : result;
}

static cel_value signed_arithmetic(char symbol, cel_value a, int64_t b)
{
    bool overflowed;
    if (symbol == '+')
        overflowed = __builtin_add_overflow(a.integer, b, &a.integer);
    else if (symbol == '-')
        overflowed = __builtin_sub_overflow(a.integer, b, &a.integer);
    else if (symbol == '*')
        overflowed = __builtin_mul_overflow(a.integer, b, &a.integer);
    else if (b == 0)
        return cel_error("division by zero");
    else if (!(overflowed = a.integer == INT64_MIN && b == -1))
        a.integer = symbol == '/' ? a.integer / b : a.integer % b;
    return checked(overflowed, a);
}

static cel_value unsigned_arithmetic(char symbol, cel_value a, uint64_t b)
{
    bool overflowed = false;
    if (symbol == '+')
        overflowed = __builtin_add_overflow(a.natural, b, &a.natural);
    else if (symbol == '-')
        overflowed = __builtin_sub_overflow(a.natural, b, &a.natural);
    else if (symbol == '*')
        overflowed = __builtin_mul_overflow(a.natural, b, &a.natural);
    else if (b == 0)
        return cel_error("division by zero");
    else
        a.natural = symbol == '/' ? a.natural / b : a.natural % b;
    return checked(overflowed, a);
}

static cel_value real_arithmetic(char symbol, double a, double b)
{
    if (symbol == '%')
        return cel_no_overload();
    return cel_double(symbol == '+'   ? a + b
                      : symbol == '-' ? a - b
                      : symbol == '*' ? a * b
                                      : a / b);
}

cel_value occ_cel_arithmetic(char symbol, cel_value a, cel_value b)
{
    switch (a.kind == b.kind ? a.kind : CEL_ERROR) {
    case CEL_INT:
        return signed_arithmetic(symbol, a, b.integer);
    case CEL_UINT:
        return unsigned_arithmetic(symbol, a, b.natural);
    case CEL_DOUBLE:
        return real_arithmetic(symbol, a.real, b.real);
    case CEL_DURATION:
        return symbol == '+' || symbol == '-' ? signed_arithmetic(symbol, a, b.integer)
                                              : cel_no_overload();
    default:
        return cel_no_overload();
    }
}

static cel_value arithmetic(const cel_call *call)
{
    return occ_cel_arithmetic((char)call->variant, call->args[0], call->args[1]);
}

static cel_value negate(const cel_call *call)
{
    cel_value value = call->args[0];
    if (value.kind == CEL_DOUBLE)
        return cel_double(-value.real);
    return signed_arithmetic('*', value, -1);
}

static cel_value join_texts(const cel_call *call)
{
    cel_value a = call->args[0], b = call->args[1];
    size_t len = (size_t)a.len + b.len;
    char *text = cel_charge_scan(call->run, len) ? occ_cel_alloc(call->run, len, 1) : NULL;
    if (!text)
        return cel_stopped();
    memcpy(text, a.text, a.len);
    memcpy(text + a.len, b.text, b.len);
    return cel_text((cel_kind)a.kind, text, len);
}

static cel_value join_lists(const cel_call *call)
{
    return occ_cel_concatenate(call->run, call->args[0], call->args[1]);
}

static cel_value shift_time(const cel_call *call)
{
    bool time_first = call->args[0].kind == CEL_TIMESTAMP;
    return occ_cel_shift_time(call->args[!time_first], call->variant, call->args[time_first]);
}

static cel_value time_between(const cel_call *call)
{
    return occ_cel_time_between(call->args[1], call->args[0]);
}

const cel_function occ_cel_operators[] = {
    {"==", "**", EQUAL, equals},   {"!=", "**", LESS | GREATER, equals},
    {"<", "**", LESS, compare},    {"<=", "**", LESS | EQUAL, compare},
    {">", "**", GREATER, compare}, {">=", "**", GREATER | EQUAL, compare},
    {"in", "*l", 0, in_list},      {"in", "*m", 0, in_map},
    {"!", "b", 0, invert},         {"-", "i", 0, negate},
    {"-", "f", 0, negate},         {"+", "ss", 0, join_texts},
    {"+", "yy", 0, join_texts},    {"+", "ll", 0, join_lists},
    {"+", "td", 1, shift_time},    {"+", "dt", 1, shift_time},
    {"+", "**", '+', arithmetic},  {"-", "td", -1, shift_time},
    {"-", "tt", 0, time_between},  {"-", "**", '-', arithmetic},
    {"*", "**", '*', arithmetic},  {"/", "**", '/', arithmetic},
    {"%", "**", '%', arithmetic},  {""},
};
