#include "reviews.h"

#define TIMEOUT(text) "tokenConfig: {accessTokenInactivityTimeout: '" text "'}"
#define UNREADABLE "kind NotSupported; apiVersion NotSupported"
#define FILE_USERS(name) "{name: '" name "', type: HTPasswd, htpasswd: {fileData: {name: users}}}"
#define REDIRECT(name)                                                                     \
    "{name: " name ", type: RequestHeader, requestHeader: {ca: {name: ca}, headers: [h], " \
    "challengeURL: 'https://sso.example/?${query}'}}"
#define GOOGLE \
    "{name: g, type: Google, google: {clientID: a, clientSecret: {name: b}, hostedDomain: c}}"
#define PROVIDERS(list) "identityProviders: [" list "]"

static const review_case cases[] = {
    {TIMEOUT("5m"), ""},
    {TIMEOUT("299.9s"), "spec.tokenConfig.accessTokenInactivityTimeout"},
    {TIMEOUT("1d") ", templates: {login: {name: A}}", UNREADABLE, "\"1d\""},
    {TIMEOUT("24h"), UNREADABLE, "the old", .old = TIMEOUT("")},
    {"tokenConfig: {accessTokenMaxAgeSeconds: -1}", "spec.tokenConfig.accessTokenMaxAgeSeconds"},
    {"templates: {login: {name: A}, providerSelection: {name: b}, error: {name: c.}}",
     "spec.templates.login.name; spec.templates.error.name"},

    {PROVIDERS(FILE_USERS("Our users") "," FILE_USERS("...")), ""},
    {PROVIDERS(FILE_USERS("")), "spec.identityProviders[0].name Required"},
    {PROVIDERS(FILE_USERS("..") "," FILE_USERS("a:b")),
     "spec.identityProviders[0].name; spec.identityProviders[1].name"},
    {PROVIDERS(FILE_USERS("a") "," FILE_USERS("b") "," FILE_USERS("a")),
     "spec.identityProviders[2].name", "earlier provider"},
    {PROVIDERS(FILE_USERS("{{ a }}") "," FILE_USERS("{{ a }}")), "", .partial = true},
    {PROVIDERS(REDIRECT("a") "," GOOGLE), ""},
    {PROVIDERS(REDIRECT("a") "," REDIRECT("b")), "spec.identityProviders", "only one"},
    {PROVIDERS(REDIRECT("a") "," FILE_USERS("b")), "spec.identityProviders", "beside"},
};

TEST_EACH(tokens_and_the_list_of_providers, cases)
{
    check_review("OAuth", &cases[_i]);
}

TEST(an_unreadable_timeout_hides_all_else_in_every_request)
{
    const occonfig_value *object =
        test_value(OBJECT("OAuth", "main", "spec: {" TIMEOUT("600") "}"));
    const char *brief;

    test_review(&brief, &(occ_review){OCC_OPERATION_CREATE, object});
    ck_assert_str_eq(brief, UNREADABLE);
    test_review(&brief, &(occ_review){OCC_OPERATION_STATUS, object, object});
    ck_assert_str_eq(brief, UNREADABLE);
}
