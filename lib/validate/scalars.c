/* The checks on strings and numbers. */
#include <math.h>

#include "base/text.h"
#include "schema/model/compiled.h"
#include "validate/run.h"

static bool check_length(occ_run *run, const occ_step *step)
{
    occ_range range = step->node->characters;
    size_t bytes = step->value->len;
    if (bytes <= range.max && (bytes + 3) / 4 >= range.min)
        return true;

    size_t count = occ_utf8_count(step->value->string, bytes);
    if (count > range.max)
        occ_refuse(run, step, REASON_TOO_LONG, "has %zu characters, but may have at most %u", count,
                   range.max);
    else if (count == 0)
        occ_refuse(run, step, REASON_INVALID, "must not be empty");
    else if (count < range.min)
        occ_refuse(run, step, REASON_INVALID, "%s is too short: it needs at least %u characters",
                   occ_show(run, step->value), range.min);
    return count >= range.min && count <= range.max;
}

void occ_check_string(occ_run *run, const occ_step *step)
{
    const occ_node *node = step->node;
    const occonfig_value *text = step->value;
    const occ_string_format *format = node->format;
    const occ_patterns *patterns;
    bool fits = check_length(run, step);
    if (!node->pattern && !format)
        return;
    if (!occ_node_patterns(&patterns, run->schema, node)) {
        run->code = OCCONFIG_ENOMEM;
        return;
    }

    if (patterns->fault)
        occ_leave_out(run, step, "NotCompiled", "cannot compile a pattern: %s", patterns->fault);
    if (fits && node->pattern && !occ_matches(run, patterns->own, text->string, text->len))
        occ_refuse_with_hint(run, step, REASON_INVALID,
                             occ_hint_for_pattern(run, step, patterns->own), "%s",
                             occ_pattern_fault(run, step));
    if (format && (!occ_matches(run, patterns->of_format, text->string, text->len) ||
                   (format->check && format->check(text->string, text->len))))
        occ_refuse(run, step, REASON_TYPE_INVALID, "%s is not %s", occ_show(run, text),
                   format->phrase);
}

/* The server forgives a positive number a fraction that is small beside it. */
bool occ_counts_as_integer(double number)
{
    double whole = trunc(number);
    if (fabs(number) > 0x1p53 - 1)
        return false;
    return number == whole || (whole > 0 && (number - whole) / (number + whole) < 1e-9);
}

/* Against an integer, the server cuts the fraction off a limit. */
static int64_t whole_part(const occonfig_value *number)
{
    if (number->type == OCCONFIG_TYPE_INT)
        return number->integer;
    if (fabs(number->real) < 0x1p63)
        return (int64_t)number->real;
    return number->real < 0 ? INT64_MIN : INT64_MAX;
}

static int compare(const occonfig_value *number, const occonfig_value *limit)
{
    if (number->type == OCCONFIG_TYPE_INT)
        return (number->integer > whole_part(limit)) - (number->integer < whole_part(limit));
    double real = occonfig_value_float(limit);
    return (number->real > real) - (number->real < real);
}

static bool is_multiple(const occonfig_value *number, const occonfig_value *factor)
{
    if (number->type == OCCONFIG_TYPE_INT)
        return whole_part(factor) > 0 && number->integer % whole_part(factor) == 0;
    double real = occonfig_value_float(factor);
    return real > 0 &&
           occ_counts_as_integer(real < 1 ? 1 / real * number->real : number->real / real);
}

static void refuse_number(occ_run *run, const occ_step *step, const char *relation,
                          const occonfig_value *limit)
{
    occ_refuse(run, step, REASON_INVALID, "must be %s %s, not %s", relation, occ_show(run, limit),
               occ_show(run, step->value));
}

void occ_check_number(occ_run *run, const occ_step *step)
{
    const occ_node_extras *limits = step->node->extras;
    if (!limits)
        return;
    if (limits->minimum && compare(step->value, limits->minimum) < limits->exclusive_minimum)
        refuse_number(run, step, limits->exclusive_minimum ? "above" : "at least", limits->minimum);
    if (limits->maximum && -compare(step->value, limits->maximum) < limits->exclusive_maximum)
        refuse_number(run, step, limits->exclusive_maximum ? "below" : "at most", limits->maximum);
    if (limits->multiple_of && !is_multiple(step->value, limits->multiple_of))
        refuse_number(run, step, "a multiple of", limits->multiple_of);
}
