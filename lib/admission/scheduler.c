#include "admission/kinds.h"
#include "formats/checks.h"

static bool is_label(occ_span key)
{
    occ_span value = occ_span_trim(occ_span_cut(&key, '='));

    key = occ_span_trim(key);
    return value.text && !occ_check_qualified_name(key.text, key.len) &&
           !occ_check_label_value(value.text, value.len);
}

/* OpenShift's own grammar, which has none of a label selector's operators. */
static void check_node_selector(const occ_spot *selector)
{
    occ_span label = occ_span_trim(occ_spot_text(selector));

    if (!label.len)
        return;
    for (occ_span rest; label.text; label = rest) {
        rest = occ_span_cut(&label, ',');
        if (!is_label(label)) {
            occ_caution(selector, "write KEY=VALUE pairs, joined by commas",
                        "%s is no label, so pods are refused in every project that has no node "
                        "selector of its own",
                        occ_quote(selector->inquiry, occ_span_trim(label)));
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
