#include "reviews.h"

static const review_case cases[] = {
    {"featureSet: TechPreviewNoUpgrade", ""},
    {"featureSet: OKD", "spec.featureSet Forbidden", .release = "4.22"},
    {"featureSet: OKD", "", .release = "4.21"},
    {"featureSet: OKD", "spec.featureSet Forbidden", .old = ""},
    {"featureSet: OKD", "", .old = "featureSet: OKD"},
    {"featureSet: OKD", "", .feature_set = "OKD"},
};

TEST_EACH(only_okd_takes_its_feature_set, cases)
{
    check_review("FeatureGate", &cases[_i]);
}
