#include "reviews.h"

#define P "spec.identityProviders[0]"
#define CLIENT "clientID: id, clientSecret: {name: secret}, "
#define GITHUB(members) "type: GitHub, github: {" CLIENT members "}"
#define OPEN_ID(members) "type: OpenID, openID: {" CLIENT members "}"
#define BASIC(url) "type: BasicAuth, basicAuth: {url: '" url "'}"
#define LDAP(members) "type: LDAP, ldap: {attributes: {id: [dn]}, " members "}"
#define HEADER(members) \
    "type: RequestHeader, requestHeader: {ca: {name: ca}, headers: [h], " members "}"

/* `spec` is the members of one provider. */
static const review_case cases[] = {
    {"", P ".type Required"},
    {"type: Github, github: {}", P "; " P ".type"},
    {"type: Github", P ".type", "did you mean \"GitHub\"?"},
    {"type: '{{ type }}', github: {}", "", .partial = true},
    {"type: LDAP, mappingMethod: generate", P ".mappingMethod NotSupported; " P ".ldap Required"},
    {"type: RequestHeader", P " Required"},
    {"type: HTPasswd, htpasswd: {}", P ".htpasswd.fileData.name Required"},
    {"type: HTPasswd, htpasswd: {}", P ".htpasswd.fileData.name Required", .partial = true},
    {"type: HTPasswd, htpasswd: {fileData: {name: a}}, ldap: {}", P, "\"ldap\""},

    {BASIC("HTTPS://[2001:db8::1]:99999/a?%"), ""},
    {BASIC(""), P ".basicAuth.url Required"},
    {BASIC("http://me:hunter2@host"), P ".basicAuth.url", "\"http://***@host\""},
    {BASIC("https:///path"), P ".basicAuth.url"},
    {BASIC("https://2001:db8::1"), P ".basicAuth.url"},
    {BASIC("https://a[::1]"), P ".basicAuth.url"},
    {"type: Keystone, keystone: {url: 'https://a', tlsClientKey: {name: A}}",
     P ".keystone.tlsClientKey.name; domainName Required"},
    {"type: GitLab, gitlab: {}",
     P ".gitlab.clientID Required; " P ".gitlab.clientSecret.name Required; " P ".gitlab.url"},
    {"type: Google, google: {" CLIENT "}", P ".google.hostedDomain"},
    {"type: Google, mappingMethod: lookup, google: {" CLIENT "}", ""},

    {OPEN_ID("issuer: 'https://id.example/realm?#', extraScopes: ['a:b!', '']"), ""},
    {OPEN_ID("issuer: 'https://id.example/'"), P ".openID.issuer", "end with '/'"},
    {OPEN_ID("issuer: 'https://id.example#a'"), P ".openID.issuer"},
    {OPEN_ID("issuer: 'https://id.example/%'"), P ".openID.issuer"},
    {OPEN_ID("issuer: '{{ issuer }}', extraScopes: [a, 'a b']"), P ".openID.extraScopes[1]",
     .partial = true},

    {"type: GitHub, github: {teams: [a/b]}",
     P ".github.provider.clientID Required; " P ".github.provider.clientSecret.name Required"},
    {GITHUB(""), P ".github"},
    {GITHUB("organizations: [a], teams: [a/b]"), P ".github.organizations; " P ".github.teams"},
    {GITHUB("organizations: [a/b, '']"),
     P ".github.organizations[0]; " P ".github.organizations[1] Required"},
    {GITHUB("teams: [a/, a/b/c, a/b]"), P ".github.teams[0]; " P ".github.teams[1]"},
    {GITHUB("hostname: api.github.com"), P ".github.hostname"},
    {GITHUB("hostname: 'git.example:443'"), P ".github.hostname"},
    {GITHUB("hostname: '00001::1', ca: {name: ca}"), ""},
    {GITHUB("teams: [a/b], ca: {name: ca}"), P ".github.ca"},

    {LDAP("url: 'ldap://h/o=a?uid', insecure: true, bindDN: me, bindPassword: {name: p}"), ""},
    {"type: LDAP, ldap: {}", P ".ldap.url Required; " P ".ldap.attributes.id"},
    {LDAP("url: 'ldap://h', bindDN: me"), P ".ldap.bindDN; " P ".ldap.bindPassword.name"},
    {LDAP("url: 'ldaps://h', insecure: true, ca: {name: ca}"), P ".ldap.url; " P ".ldap.ca"},
    {LDAP("url: 'ldap://h/??all', insecure: true, ca: {name: ca}"), P ".ldap.url", "scope"},

    {HEADER("loginURL: 'http://sso.example/a%2Fauthorize?then=${url}'"), ""},
    {"type: RequestHeader, requestHeader: {}",
     P ".ca.name Required; " P ".headers Required; " P " Required"},
    {HEADER("challengeURL: /challenge"), P ".challengeURL"},
    {HEADER("challengeURL: 'https://sso.example/${url}'"), "challengeURL"},
    {HEADER("loginURL: 'https://sso.example/authorize/?${query}'"), P ".loginURL", "/authorize"},
};

TEST_EACH(each_type, cases)
{
    review_case one = cases[_i];

    one.spec = test_format("identityProviders: [{name: a, %s}]", one.spec);
    check_review("OAuth", &one);
}
