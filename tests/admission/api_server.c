#include "reviews.h"

#define NAMES(names) \
    "servingCerts: {namedCertificates: [{names: [ok.example]}, {names: [" names "]}]}"
#define NAME "spec.servingCerts[1].names[0]"
#define INFRASTRUCTURE                  \
    OBJECT("Infrastructure", "cluster", \
           "status: {apiServerInternalURI: 'https://api-int.c.example:6443'}")
#define TLS(members) "tlsSecurityProfile: {" members "}"
#define CUSTOM(version, ciphers) \
    TLS("type: Custom, custom: {minTLSVersion: VersionTLS" version ", ciphers: [" ciphers "]}")
#define PROFILE "spec.tlsSecurityProfile."
#define HTTP2 "ECDHE-RSA-AES128-GCM-SHA256"

static const review_case cases[] = {
    {"additionalCORSAllowedOrigins: ['(?i)//a\\.example(:|\\z)', '']", ""},
    {"additionalCORSAllowedOrigins: [a, '*.example']", "spec.additionalCORSAllowedOrigins[1]",
     ".*"},
    {"additionalCORSAllowedOrigins: ['exam\\ple', '\\p{gre-EK}']", ""},
    {"additionalCORSAllowedOrigins: ['\\p{Letter}', '\\p{ASCII}']", ""},
    {"additionalCORSAllowedOrigins: ['(?=a)']", "spec.additionalCORSAllowedOrigins[0]"},

    {NAMES("api.c.example"), "", .state = INFRASTRUCTURE},
    {NAMES("api.c.example"), "spec.servingCerts.namedCertificates unchecked"},
    {NAMES("'.*'"), "spec.servingCerts.namedCertificates unchecked; " NAME},
    {NAMES("'https://api-int.c.example:6443'"), NAME, .state = INFRASTRUCTURE},
    {NAMES("'https://a'"), NAME,
     .state = OBJECT("Infrastructure", "cluster", "status: {apiServerInternalURL: 'https://a'}")},
    {NAMES("'https://api-int.*'"), NAME, .siblings = INFRASTRUCTURE},
    {NAMES("'https://api.c.*'"), "", .state = INFRASTRUCTURE,
     .siblings = OBJECT("Infrastructure", "cluster", "spec: {}")},
    {NAMES("api-int.c.example"), "spec.servingCerts.namedCertificates unchecked; " NAME " warning"},
    {NAMES("'*.c.example'"), NAME " warning", "internal API host", .state = INFRASTRUCTURE},
    {NAMES("'*.apps.c.example', '*.example', '2001:db8::1'"), "", .state = INFRASTRUCTURE},
    {NAMES("'api.c.example:6443'"), NAME " warning", "port", .state = INFRASTRUCTURE},

    {TLS(""), ""},
    {TLS("old: {}, modern: {}"), PROFILE "type Required"},
    {TLS("type: Old, old: {}, custom: {}"), ""},
    {TLS("type: Intermediate, intermediate: null"), PROFILE "intermediate Required"},
    {TLS("type: Intermediate"), "", .partial = true},
    {TLS("type: Modern"), PROFILE "modern Required", .release = "4.19"},
    {TLS("type: Modern"), PROFILE "type NotSupported", .release = "4.18"},
    {TLS("type: Custom, custom: {}"), PROFILE "custom.ciphers"},
    {TLS("type: Custom, custom: {minTLSVersion: VersionTLS12}"), "", .partial = true},
    {CUSTOM("12", HTTP2 ", DHE-RSA-AES128-GCM-SHA256"), ""},
    {CUSTOM("12", "AES128-SHA"), PROFILE "custom.ciphers", "HTTP/2"},
    {CUSTOM("12", "'{{ cipher }}'"), "", .partial = true},
    {CUSTOM("12", HTTP2 ", AES128-SHA265"), PROFILE "custom.ciphers[1] warning",
     "\"AES128-SHA256\"?"},
    {CUSTOM("12", HTTP2 ", TLS_RSA_WITH_AES_256_CBC_SHA"), PROFILE "custom.ciphers[1] warning",
     "\"AES256-SHA\"?"},
    {CUSTOM("13", ""), ""},
    {CUSTOM("13", "TLS_AES_128_GCM_SHA256"), PROFILE "custom.ciphers"},
    {CUSTOM("13", "TLS_AES_128_GCM_SHA256"), PROFILE "custom.minTLSVersion NotSupported",
     .release = "4.18"},
    {CUSTOM("13", "TLS_AES_128_GCM_SHA256"),
     PROFILE "custom.minTLSVersion NotSupported; " PROFILE "custom.ciphers", .release = "4.17"},
};

TEST_EACH(origins_certificates_and_tls, cases)
{
    check_review("APIServer", &cases[_i]);
}
