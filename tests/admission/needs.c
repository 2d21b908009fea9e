#include "reviews.h"

static const char *needs_of(const char *object)
{
    const char *text = "";
    occ_state_need need;

    for (size_t i = 0; occ_review_needs(&need, test_value(object), i); i++) {
        const char *home = need.namespace_name ? need.namespace_name : "";
        text = test_format("%s %s/%s/%s", text, home, need.plural, need.name ? need.name : "");
        ck_assert(occ_review_reads(
            test_value(test_format("{apiVersion: %s, kind: %s, metadata: {namespace: '%s'}}",
                                   need.api_version, need.kind, home))));
    }
    return text;
}

TEST(only_what_a_check_will_look_up_is_needed)
{
    ck_assert_str_eq(needs_of(OBJECT("Proxy", "cluster", "spec: {}")), "");
    ck_assert_str_eq(needs_of(OBJECT("Proxy", "cluster", "spec: {trustedCA: {name: ''}}")), "");
    ck_assert_str_eq(needs_of(OBJECT("Proxy", "cluster", "spec: {trustedCA: {name: a}}")),
                     " openshift-config/configmaps/");
    ck_assert_str_eq(needs_of(OBJECT("Node", "cluster", "spec: {minimumKubeletVersion: 1.2.3}")),
                     " /nodes/ /featuregates/cluster");
    ck_assert_str_eq(needs_of(OBJECT("ImageTagMirrorSet", "a", "spec: {}")),
                     " /images/cluster /imagedigestmirrorsets/ /imagetagmirrorsets/"
                     " /imagecontentsourcepolicies/");
    ck_assert_str_eq(needs_of(OBJECT("OAuth", "cluster", "spec: {}")), "");
}

TEST(other_objects_are_not_read)
{
    ck_assert(!occ_review_reads(test_value(OBJECT("Node", "cluster", "spec: {}"))));
    ck_assert(!occ_review_reads(test_value("{apiVersion: image.openshift.io/v1, kind: Image}")));
    ck_assert(!occ_review_reads(
        test_value("{apiVersion: v1, kind: ConfigMap, metadata: {namespace: shop}}")));
}
