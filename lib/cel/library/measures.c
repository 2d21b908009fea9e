/* Quantities and semantic versions, which share their comparisons. */
#include "cel/library.h"
#include "formats/quantity.h"

/* Quantities */

typedef struct quantity {
    occ_quantity amount;
    bool whole; /* the server holds it as a whole number; it does not so hold "1.0" or "1000m" */
} quantity;

/* By copy, as the arena does not align for 128 bits. */
static quantity quantity_of(cel_value value)
{
    quantity q;
    if (value.kind == CEL_INT)
        return (quantity){value.integer * OCC_QUANTITY_ONE, true};
    memcpy(&q, value.data, sizeof q);
    return q;
}

static size_t skip_any(occ_span *text, const char *set)
{
    size_t count = 0;
    while (count < text->len && strchr(set, text->text[count]))
        count++;
    *text = (occ_span){text->text + count, text->len - count};
    return count;
}

/* Whether the unit of a valid quantity covers its decimals, and its digits are few enough. */
static bool is_held_whole(occ_span text)
{
    skip_any(&text, "+-0");
    size_t digits = skip_any(&text, "0123456789");
    skip_any(&text, ".");
    size_t decimals = skip_any(&text, "0123456789");
    digits += digits == 0;
    if (text.len == 2 && text.text[1] == 'i')
        return decimals == 0 && digits + 3 * (strcspn("KMGTPE", (char[]){*text.text, 0}) + 1) < 15;

    char one[16] = "1";
    occ_quantity unit;
    if (text.len >= sizeof one || digits + decimals > 18)
        return false;
    memcpy(one + 1, text.text, text.len);
    return occ_quantity_parse(&unit, one, text.len + 1) &&
           unit >= occ_quantity_shift(OCC_QUANTITY_ONE, (int64_t)decimals);
}

static cel_value is_quantity(const cel_call *call)
{
    occ_quantity amount;
    cel_value text = call->args[0];
    return cel_bool(cel_charge_scan(call->run, text.len) &&
                    occ_quantity_parse(&amount, text.text, text.len));
}

static cel_value read_quantity(const cel_call *call)
{
    quantity q = {0};
    cel_value text = call->args[0];
    if (!cel_charge_scan(call->run, text.len) ||
        !occ_quantity_parse(&q.amount, text.text, text.len))
        return occ_cel_error_about(call->run, "not a quantity: ", text);
    q.whole = is_held_whole(cel_span(text));
    return occ_cel_box(call->run, CEL_QUANTITY, &q, sizeof q);
}

static cel_value sign(const cel_call *call)
{
    return cel_int(CEL_ORDER(quantity_of(call->args[0]).amount, 0));
}

static cel_value as_integer(const cel_call *call)
{
    quantity q = quantity_of(call->args[0]);
    occ_quantity units = q.amount / OCC_QUANTITY_ONE;
    return q.whole && units == (int64_t)units ? cel_int((int64_t)units)
                                              : cel_error("a quantity is not an integer");
}

static cel_value is_integer(const cel_call *call)
{
    return cel_bool(!cel_failed(as_integer(call)));
}

static cel_value as_float(const cel_call *call)
{
    occ_quantity amount = quantity_of(call->args[0]).amount, units = amount / OCC_QUANTITY_ONE;
    return cel_double(amount % OCC_QUANTITY_ONE ? (double)amount / 1e9 : (double)units);
}

static cel_value add(const cel_call *call)
{
    quantity a = quantity_of(call->args[0]), b = quantity_of(call->args[1]);
    quantity sum = {occ_quantity_shift(a.amount + call->variant * b.amount, 0), a.whole && b.whole};
    return occ_cel_box(call->run, CEL_QUANTITY, &sum, sizeof sum);
}

/* Versions */

typedef struct version {
    uint64_t numbers[3];
    occ_span prerelease; /* its text is NULL if there is none */
} version;

static bool read_number(uint64_t *number, occ_span text, bool leading_zeros)
{
    return occ_span_to_uint(number, text, 10) &&
           (leading_zeros || text.len == 1 || *text.text != '0');
}

static bool are_identifiers(occ_span rest, bool prerelease)
{
    while (rest.text) {
        occ_span part = rest;
        rest = occ_span_cut(&part, '.');
        for (size_t i = 0; i < part.len; i++)
            if (!occ_is_letter(part.text[i]) && !occ_is_digit(part.text[i]) && part.text[i] != '-')
                return false;
        uint64_t number;
        if (!part.len ||
            (prerelease && occ_span_is_digits(part) && !read_number(&number, part, false)))
            return false;
    }
    return true;
}

/* Normalizing allows a "v", leading zeros and missing numbers. */
static bool parse_version(version *v, const cel_call *call)
{
    bool normalize = call->count == 2 && call->args[1].boolean;
    occ_span rest = cel_span(call->args[0]);
    if (!cel_charge_scan(call->run, rest.len))
        return false;
    if (normalize && occ_span_starts_with(rest, "v"))
        rest = (occ_span){rest.text + 1, rest.len - 1};
    occ_span build = occ_span_cut(&rest, '+');
    *v = (version){.prerelease = occ_span_cut(&rest, '-')};

    bool suffixed = build.text || v->prerelease.text;
    size_t count = 0;
    for (; rest.text && count < 3; count++) {
        occ_span part = rest;
        rest = occ_span_cut(&part, '.');
        bool implied = normalize && suffixed && count == 2 && part.len == 0; /* "1.2.-rc" */
        if (!implied && !read_number(&v->numbers[count], part, normalize))
            return false;
    }
    return !rest.text && (count == 3 || (normalize && !suffixed)) &&
           are_identifiers(v->prerelease, true) && are_identifiers(build, false);
}

static cel_value is_semver(const cel_call *call)
{
    version v;
    return cel_bool(parse_version(&v, call));
}

static cel_value read_semver(const cel_call *call)
{
    version v;
    return parse_version(&v, call)
               ? occ_cel_box(call->run, CEL_SEMVER, &v, sizeof v)
               : occ_cel_error_about(call->run, "not a semantic version: ", call->args[0]);
}

static cel_value version_number(const cel_call *call)
{
    const version *v = call->args[0].data;
    return cel_int((int64_t)v->numbers[call->variant]);
}

static int rank_identifiers(occ_span a, occ_span b)
{
    bool a_numeric = occ_span_is_digits(a), b_numeric = occ_span_is_digits(b);
    if (a_numeric != b_numeric)
        return b_numeric - a_numeric;
    int order =
        a_numeric && a.len != b.len ? 0 : memcmp(a.text, b.text, a.len < b.len ? a.len : b.len);
    return order ? CEL_ORDER(order, 0) : CEL_ORDER(a.len, b.len);
}

static int rank_versions(const version *a, const version *b)
{
    for (size_t i = 0; i < 3; i++)
        if (a->numbers[i] != b->numbers[i])
            return CEL_ORDER(a->numbers[i], b->numbers[i]);
    occ_span x = a->prerelease, y = b->prerelease;
    if (!x.text || !y.text)
        return !x.text - !y.text; /* a release comes after its prereleases */
    while (x.text && y.text) {
        occ_span x_part = x, y_part = y;
        x = occ_span_cut(&x_part, '.');
        y = occ_span_cut(&y_part, '.');
        int order = rank_identifiers(x_part, y_part);
        if (order)
            return order;
    }
    return !y.text - !x.text;
}

/* Both */

int occ_cel_rank(cel_value a, cel_value b)
{
    return a.kind == CEL_SEMVER ? rank_versions(a.data, b.data)
                                : CEL_ORDER(quantity_of(a).amount, quantity_of(b).amount);
}

/* The variant is the order to test for, or 0 to return the order. */
static cel_value compare(const cel_call *call)
{
    int order = occ_cel_rank(call->args[0], call->args[1]);
    return call->variant ? cel_bool(order == call->variant) : cel_int(order);
}

const cel_function occ_cel_measure_functions[] = {
    {"isQuantity", "s", 0, is_quantity},
    {"quantity", "s", 0, read_quantity},
    {"sign", "Q", 0, sign},
    {"isInteger", ".Q", 0, is_integer},
    {"asInteger", ".Q", 0, as_integer},
    {"asApproximateFloat", ".Q", 0, as_float},
    {"add", ".QQ", 1, add},
    {"add", ".Qi", 1, add},
    {"sub", ".QQ", -1, add},
    {"sub", ".Qi", -1, add},
    {"isSemver", "s", 0, is_semver},
    {"isSemver", "sb", 0, is_semver},
    {"semver", "s", 0, read_semver},
    {"semver", "sb", 0, read_semver},
    {"major", ".V", 0, version_number},
    {"minor", ".V", 1, version_number},
    {"patch", ".V", 2, version_number},
    {"compareTo", ".QQ", 0, compare},
    {"compareTo", ".VV", 0, compare},
    {"isLessThan", ".QQ", -1, compare},
    {"isLessThan", ".VV", -1, compare},
    {"isGreaterThan", ".QQ", 1, compare},
    {"isGreaterThan", ".VV", 1, compare},
    {""},
};
