/* size(), type(), and conversions between the simple kinds. */
#include <inttypes.h>
#include <math.h>

#include "base/number.h"
#include "cel/library.h"

static const struct {
    char kind, name[27];
} kind_names[] = {
    {CEL_NULL, "null_type"},
    {CEL_BOOL, "bool"},
    {CEL_INT, "int"},
    {CEL_UINT, "uint"},
    {CEL_DOUBLE, "double"},
    {CEL_STRING, "string"},
    {CEL_BYTES, "bytes"},
    {CEL_LIST, "list"},
    {CEL_MAP, "map"},
    {CEL_DURATION, "google.protobuf.Duration"},
    {CEL_TIMESTAMP, "google.protobuf.Timestamp"},
    {CEL_OPTIONAL, "optional_type"},
    {CEL_TYPE, "type"},
    {CEL_URL, "kubernetes.URL"},
    {CEL_IP, "net.IP"},
    {CEL_CIDR, "net.CIDR"},
    {CEL_QUANTITY, "kubernetes.Quantity"},
    {CEL_SEMVER, "kubernetes.Semver"},
    {CEL_FORMAT, "kubernetes.NamedFormat"},
};

cel_kind occ_cel_kind_named(occ_span name)
{
    for (size_t i = 0; i < OCC_COUNT(kind_names); i++)
        if (occ_span_is(name, kind_names[i].name))
            return (cel_kind)kind_names[i].kind;
    return 0;
}

const char *occ_cel_kind_name(int64_t kind)
{
    for (size_t i = 0; i < OCC_COUNT(kind_names); i++)
        if (kind_names[i].kind == kind)
            return kind_names[i].name;
    return NULL;
}

/* Go's %g: the fewest digits that read back, with an exponent outside 1e-4 to 1e6. */
static void add_double(occ_buffer *out, double real)
{
    if (!isfinite(real)) {
        occ_buffer_puts(out, isnan(real) ? "NaN" : real < 0 ? "-Inf" : "+Inf");
        return;
    }
    char text[OCC_NUMBER_SIZE], digits[OCC_NUMBER_SIZE];
    occ_span whole = {text, occ_format_float(text, fabs(real))};
    occ_buffer_puts(out, signbit(real) ? "-" : "");
    if (real == 0 || (fabs(real) >= 1e-4 && fabs(real) < 1e6)) {
        occ_buffer_puts(out, text);
        return;
    }

    occ_span power = occ_span_cut(&whole, 'e');
    int64_t exponent = 0;
    if (power.text)
        occ_parse_int(&exponent, power.text, power.len);
    exponent += (int64_t)strcspn(text, ".e") - 1;
    int count = 0;
    for (size_t i = 0; i < whole.len; i++) {
        if (count == 0 && text[i] == '0')
            exponent--;
        else if (text[i] != '.')
            digits[count++] = text[i];
    }
    while (count > 1 && digits[count - 1] == '0')
        count--;
    occ_buffer_printf(out, "%.1s%s%.*se%+03d", digits, count > 1 ? "." : "", count - 1, digits + 1,
                      (int)exponent);
}

bool occ_cel_add_scalar(occ_buffer *out, cel_value value)
{
    switch (value.kind) {
    case CEL_STRING:
    case CEL_BYTES:
        occ_buffer_add(out, value.text, value.len);
        return true;
    case CEL_NULL:
        occ_buffer_puts(out, "null");
        return true;
    case CEL_BOOL:
        occ_buffer_puts(out, value.boolean ? "true" : "false");
        return true;
    case CEL_INT:
        occ_buffer_printf(out, "%" PRId64, value.integer);
        return true;
    case CEL_UINT:
        occ_buffer_printf(out, "%" PRIu64, value.natural);
        return true;
    case CEL_DOUBLE:
        add_double(out, value.real);
        return true;
    case CEL_DURATION:
    case CEL_TIMESTAMP:
        occ_cel_add_time(out, value);
        return true;
    case CEL_TYPE:
        occ_buffer_puts(out, occ_cel_kind_name(value.integer));
        return true;
    default:
        return false;
    }
}

static cel_value to_string(const cel_call *call)
{
    cel_value value = call->args[0];
    if (value.kind == CEL_BYTES && cel_charge_scan(call->run, value.len) &&
        !occ_utf8_valid(value.text, value.len))
        return cel_error("the bytes are not UTF-8");
    if (value.kind == CEL_STRING || value.kind == CEL_BYTES)
        return cel_string(value.text, value.len);
    if (value.kind == CEL_IP || value.kind == CEL_CIDR)
        occ_cel_add_network(&call->run->text, value);
    else if (!occ_cel_add_scalar(&call->run->text, value))
        return cel_no_overload();
    return occ_cel_take_text(call->run, CEL_STRING);
}

static cel_value to_bytes(const cel_call *call)
{
    return cel_text(CEL_BYTES, call->args[0].text, call->args[0].len);
}

static cel_value out_of_range(void)
{
    return cel_error("integer overflow");
}

static cel_value to_int(const cel_call *call)
{
    cel_value value = call->args[0];
    int64_t integer;
    switch (value.kind) {
    case CEL_INT:
    case CEL_DURATION:
    case CEL_TIMESTAMP:
        return cel_int(value.integer);
    case CEL_UINT:
        return value.natural <= INT64_MAX ? cel_int(value.integer) : out_of_range();
    case CEL_DOUBLE:
        return fabs(value.real) < 0x1p63 ? cel_int((int64_t)value.real) : out_of_range();
    case CEL_STRING:
        if (cel_toil(call->run, value.len) && occ_parse_int(&integer, value.text, value.len))
            return cel_int(integer);
        return occ_cel_error_about(call->run, "not an integer: ", value);
    default:
        return cel_no_overload();
    }
}

static cel_value to_uint(const cel_call *call)
{
    cel_value value = call->args[0];
    uint64_t natural;
    switch (value.kind) {
    case CEL_UINT:
        return value;
    case CEL_INT:
        return value.integer >= 0 ? cel_uint(value.natural) : out_of_range();
    case CEL_DOUBLE:
        return value.real >= 0 && value.real < 0x1p64 ? cel_uint((uint64_t)value.real)
                                                      : out_of_range();
    case CEL_STRING:
        if (cel_toil(call->run, value.len) && occ_span_to_uint(&natural, cel_span(value), 10))
            return cel_uint(natural);
        return occ_cel_error_about(call->run, "not an unsigned integer: ", value);
    default:
        return cel_no_overload();
    }
}

static cel_value read_double(cel_run *run, cel_value text)
{
    double real;
    if (cel_toil(run, text.len) && occ_parse_float(&real, text.text, text.len))
        return cel_double(real);

    char word[sizeof "+infinity"] = "";
    if (text.len < sizeof word && !memchr(text.text, '\0', text.len))
        memcpy(word, text.text, text.len);
    const char *magnitude = word + (*word == '+' || *word == '-');
    if (occ_streq_nocase(magnitude, "inf") || occ_streq_nocase(magnitude, "infinity"))
        return cel_double(*word == '-' ? -INFINITY : INFINITY);
    return occ_streq_nocase(word, "nan") ? cel_double(NAN)
                                         : occ_cel_error_about(run, "not a number: ", text);
}

static cel_value to_double(const cel_call *call)
{
    cel_value value = call->args[0];
    switch (value.kind) {
    case CEL_DOUBLE:
        return value;
    case CEL_INT:
        return cel_double((double)value.integer);
    case CEL_UINT:
        return cel_double((double)value.natural);
    case CEL_STRING:
        return read_double(call->run, value);
    default:
        return cel_no_overload();
    }
}

static cel_value read_bool(const cel_call *call)
{
    static const char words[][6] = {"0",     "1",    "f",     "t",    "F",     "T",
                                    "false", "true", "False", "True", "FALSE", "TRUE"};
    for (size_t i = 0; i < OCC_COUNT(words); i++)
        if (occ_span_is(cel_span(call->args[0]), words[i]))
            return cel_bool(i % 2);
    return occ_cel_error_about(call->run, "not a boolean: ", call->args[0]);
}

static cel_value identity(const cel_call *call)
{
    return call->args[0];
}

static cel_value type_of(const cel_call *call)
{
    return (cel_value){CEL_TYPE, .integer = call->args[0].kind};
}

static cel_value size_of(const cel_call *call)
{
    cel_value value = call->args[0];
    if (value.kind == CEL_STRING) {
        cel_toil(call->run, value.len / 4);
        return cel_int((int64_t)occ_utf8_count(value.text, value.len));
    }
    bool sized = value.kind == CEL_BYTES || value.kind == CEL_LIST || value.kind == CEL_MAP;
    return sized ? cel_int(value.len) : cel_no_overload();
}

const cel_function occ_cel_conversions[] = {
    {"size", "*", 0, size_of},      {"size", ".*", 0, size_of},      {"type", "*", 0, type_of},
    {"dyn", "*", 0, identity},      {"string", "*", 0, to_string},   {"bytes", "s", 0, to_bytes},
    {"bytes", "y", 0, identity},    {"int", "*", 0, to_int},         {"uint", "*", 0, to_uint},
    {"double", "*", 0, to_double},  {"bool", "s", 0, read_bool},     {"bool", "b", 0, identity},
    {"duration", "d", 0, identity}, {"timestamp", "t", 0, identity}, {""},
};
