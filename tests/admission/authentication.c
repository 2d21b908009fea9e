#include "reviews.h"

#define WEBHOOK(name) "webhookTokenAuthenticator: {kubeConfig: {name: " name "}}"
#define OIDC(members) "oidcProviders: [{" members "}]"
#define MAPPING(key, text) key ": {expression: \"" text "\"}"
#define MAPPINGS(members) "claimMappings: {" members "}"
#define EXTRA(text) "extra: [{valueExpression: \"" text "\"}]"
#define CLAIM_RULE(type, text) "claimValidationRules: [{type: " type ", " MAPPING("cel", text) "}]"
#define USER_RULE(text) "userValidationRules: [{expression: \"" text "\"}]"
#define EMAIL MAPPING("username", "claims.email")
#define P "spec.oidcProviders[0]."

static const review_case cases[] = {
    {WEBHOOK("hook"), ""},
    {"type: None, " WEBHOOK("Hook"), "spec.webhookTokenAuthenticator.kubeConfig.name"},
    {"type: OIDC, " WEBHOOK("Hook"), "spec.webhookTokenAuthenticator"},
    {"type: OIDC, oauthMetadata: {name: a_b}", "spec.oauthMetadata.name"},

    {OIDC(MAPPINGS(MAPPING("uid", "claims.sub + '-x'"))), ""},
    {OIDC(MAPPINGS(MAPPING("uid", "claims."))), P "claimMappings.uid.expression",
     .release = "4.20"},
    {OIDC(MAPPINGS(MAPPING("uid", "claims."))), "", .release = "4.19"},
    {OIDC(MAPPINGS(EXTRA("user.uid"))), P "claimMappings.extra[0].valueExpression", "user"},
    {OIDC(MAPPINGS(MAPPING("groups", "claims.g.map(x, x)"))), P "claimMappings.groups.expression"},
    {OIDC(MAPPINGS(MAPPING("groups", "claims.g.map(x, x)"))), "", .release = "4.22"},
    {OIDC(MAPPINGS(MAPPING("groups", "dyn(claims.g).map(x, x)"))), ""},
    {OIDC(CLAIM_RULE("CEL", "claims.admin")), P "claimValidationRules[0].cel.expression", "bool"},
    {OIDC(CLAIM_RULE("RequiredClaim", "claims.admin")), ""},
    {OIDC(USER_RULE("!user.username.startsWith('system:')")), ""},
    {OIDC(USER_RULE("user.name == 'a'")), P "userValidationRules[0].expression"},

    {OIDC(MAPPINGS(EMAIL)), P "claimMappings.username.expression", "email_verified"},
    {OIDC(MAPPINGS(MAPPING("username", "claims['email']"))), ""},
    {OIDC(MAPPINGS(EMAIL "," EXTRA("string(claims.email_verified)"))), ""},
    {OIDC(MAPPINGS(EMAIL "," EXTRA("{{ template }}"))), "", .partial = true},
    {OIDC(MAPPINGS(EMAIL) "," CLAIM_RULE("CEL", "has(claims.email_verified)")), ""},
    {OIDC(MAPPINGS(EMAIL) "," CLAIM_RULE("CEL", "claims.email_verified")),
     P "claimValidationRules[0].cel.expression; " P "claimMappings.username.expression"},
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
