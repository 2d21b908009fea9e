#include "reviews.h"

#define WEBHOOK(name) "webhookTokenAuthenticator: {kubeConfig: {name: " name "}}"

static const review_case cases[] = {
    {WEBHOOK("hook"), ""},
    {"type: None, " WEBHOOK("Hook"), "spec.webhookTokenAuthenticator.kubeConfig.name"},
    {"type: OIDC, " WEBHOOK("Hook"), "spec.webhookTokenAuthenticator"},
    {"type: OIDC, oauthMetadata: {name: a_b}", "spec.oauthMetadata.name"},
};

TEST_EACH(webhooks_and_expressions, cases)
{
    check_review("Authentication", &cases[_i]);
}

TEST(each_request_is_checked_for_its_own_side)
{
    const occonfig_value *object =
        test_value(OBJECT("Authentication", "cluster",
                          "spec: {oauthMetadata: {name: A}}, "
                          "status: {integratedOAuthMetadata: {name: B}}"));
    const char *brief;

    test_review(&brief, &(occ_review){OCC_OPERATION_UPDATE, object, object});
    ck_assert_str_eq(brief, "spec.oauthMetadata.name");
    test_review(&brief, &(occ_review){OCC_OPERATION_STATUS, object, object});
    ck_assert_str_eq(brief, "status.integratedOAuthMetadata.name");
    test_review(&brief, &(occ_review){OCC_OPERATION_STORED, object});
    ck_assert_str_eq(brief, "spec.oauthMetadata.name; status.integratedOAuthMetadata.name");
}
