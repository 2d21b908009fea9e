#include "admission/kinds.h"

/* Only an OKD build takes the feature set, so a cluster that has it already is one. */
static bool is_okd(const occ_review *review)
{
    if (review->operation == OCC_OPERATION_STORED &&
        occonfig_value_find(review->object, "/status/featureGates/0"))
        return true;
    return occ_streq(occ_string_at(review->old, "/spec/featureSet"), "OKD") ||
           occ_has_feature_set(review, "OKD");
}

void occ_admit_feature_gate(const occ_spot *root)
{
    occ_spot feature_set = occ_spot_at(root, "spec.featureSet");

    if (occ_spot_is(&feature_set, "OKD") && occ_since(root, 4, 22) &&
        !is_okd(root->inquiry->review))
        occ_deny_as(&feature_set, "Forbidden", "\"OKD\" is only for clusters that run OKD");
}
