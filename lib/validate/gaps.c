/* What a file leaves open: the rest of a part, and values that stand for others. */
#include "base/span.h"
#include "formats/mask.h"
#include "validate/run.h"

/* Go's {{ }}, which ACM and Helm use, or a parameter of an OpenShift Template: ${NAME}. */
static bool is_template(const occonfig_value *value)
{
    if (value->type != OCCONFIG_TYPE_STRING)
        return false;
    const char *action = strstr(value->string, "{{");
    if (action && strstr(action, "}}"))
        return true;
    for (const char *at = value->string; (at = strstr(at, "${"));) {
        at += 2;
        size_t len = strspn(at, "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_");
        occ_span name = {at, len};
        /* These two are a RequestHeader provider's own. */
        if (len && at[len] == '}' && !occ_span_is(name, "url") && !occ_span_is(name, "query"))
            return true;
    }
    return false;
}

static bool is_masked(const occonfig_value *value)
{
    return value->type == OCCONFIG_TYPE_STRING && occ_is_masked(value->string);
}

/* Insights also writes "" for a string that is not set. */
static bool is_masked_or_blank(const occonfig_value *value)
{
    return value->type == OCCONFIG_TYPE_STRING && (!value->len || is_masked(value));
}

static bool is_template_or_masked(const occonfig_value *value)
{
    return is_template(value) || is_masked(value);
}

static bool is_template_masked_or_blank(const occonfig_value *value)
{
    return is_template(value) || is_masked_or_blank(value);
}

void occ_choose_gaps(occ_run *run)
{
    const occonfig_validate_options *options = &run->options;
    bool templates = options->allow_templates;

    run->gaps.partial =
        options->request == OCCONFIG_REQUEST_NESTED ||
        (options->request == OCCONFIG_REQUEST_APPLY && !options->old && !run->cluster.is_absent);
    if (options->allow_masked)
        run->gaps.is_placeholder = templates ? is_template_masked_or_blank : is_masked_or_blank;
    else if (run->cluster.may_be_masked)
        run->gaps.is_placeholder = templates ? is_template_or_masked : is_masked;
    else if (templates)
        run->gaps.is_placeholder = is_template;
}

bool occ_is_in_pattern(const occ_run *run, const occ_step *step)
{
    if (run->options.request != OCCONFIG_REQUEST_NESTED || !step->parent)
        return false;
    while (step->parent->parent)
        step = step->parent;
    return occ_key_is(step->key, "status");
}

bool occ_is_open(const occ_run *run, const occ_step *step)
{
    return run->gaps.partial && step->node &&
           (step->node->cel.merges || occ_is_in_pattern(run, step));
}
