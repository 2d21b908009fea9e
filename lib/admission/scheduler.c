#include "admission/kinds.h"
#include "formats/checks.h"

/* Narrower than occ_span_trim(): a form feed or a vertical tab stays, and spoils the label. */
static occ_span trimmed(occ_span span)
{
    while (span.len && *span.text && strchr(" \t\r\n", *span.text))
        span = (occ_span){span.text + 1, span.len - 1};
    while (span.len && span.text[span.len - 1] && strchr(" \t\r\n", span.text[span.len - 1]))
        span.len--;
    return span;
}

static bool is_label(occ_span key)
{
    occ_span value = trimmed(occ_span_cut(&key, '='));

    key = trimmed(key);
    return value.text && !occ_check_qualified_name(key.text, key.len) &&
           !occ_check_label_value(value.text, value.len);
}

/* OpenShift's own grammar, which has none of a label selector's operators. */
static void check_node_selector(const occ_spot *selector)
{
    occ_span label = trimmed(occ_spot_text(selector));

    if (!label.len)
        return;
    for (occ_span rest; label.text; label = rest) {
        rest = occ_span_cut(&label, ',');
        if (!is_label(label)) {
            occ_caution(selector, "write KEY=VALUE pairs, joined by commas",
                        "%s is no label, so pods are refused in every project that has no node "
                        "selector of its own",
                        occ_quote(selector->inquiry, trimmed(label)));
            return;
        }
    }
}

void occ_admit_scheduler(const occ_spot *root)
{
    occ_spot name = occ_spot_at(root, "spec.policy.name");
    occ_spot selector = occ_spot_at(root, "spec.defaultNodeSelector");
    occ_span text = occ_spot_text(&name);

    name.trail.key = "spec.Policy.name";
    if (text.len)
        occ_deny_fault(&name, occ_check_dns1123_subdomain(text.text, text.len));
    check_node_selector(&selector);
}
