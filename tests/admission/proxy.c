#include "reviews.h"

#define HTTP "httpProxy: 'http://proxy.example:3128', "
#define BYPASS(list) HTTP "noProxy: \"" list "\""
#define PROBE(url) "readinessEndpoints: ['" url "']"
#define ENDPOINT "spec.readinessEndpoints[0]"
#define CA "trustedCA: {name: ours}"
#define MAP(metadata, bundle)                                                                    \
    "{apiVersion: v1, kind: ConfigMap, metadata: {" metadata "}, data: {ca-bundle.crt: '" bundle \
    "'}}"
#define HOME "namespace: openshift-config, "
#define PEM "-----BEGIN CERTIFICATE-----"

static const review_case cases[] = {
    {"httpProxy: '', " PROBE("nonsense"), ""},
    {"noProxy: .example", "spec.noProxy", "degrades (InvalidProxyConfig)"},
    {"noProxy: .example", "", .partial = true},
    {"httpProxy: 'HTTP:x', httpsProxy: 'https://me:p%40ss@[::1]:/#'", ""},
    {"httpProxy: 'https://proxy.example'", "spec.httpProxy"},
    {"httpsProxy: 'proxy.example:3128'", "spec.httpsProxy", "start with http://"},
    {"httpsProxy: '192.0.2.1:3128'", "spec.httpsProxy"},
    {"httpProxy: 'http://proxy.example:0'", "spec.httpProxy", "port"},
    {"httpProxy: 'http://a:1:2'", "spec.httpProxy"},
    {"httpProxy: 'http://me:se#cret@proxy'", "spec.httpProxy", "\"http://***@proxy\""},

    {BYPASS("*"), ""},
    {BYPASS(".a.example., b,\\u00A010.0.0.1/08\\t,::1,300.1.2.3"), ""},
    {BYPASS("a,*.example.com"), "spec.noProxy", "write .example.com"},
    {BYPASS("a,"), "spec.noProxy", "comma"},
    {BYPASS("a:80,A,[::1],..a,*"),
     "spec.noProxy; spec.noProxy; spec.noProxy; spec.noProxy; spec.noProxy"},

    {HTTP PROBE("https://a.example"), ENDPOINT " unchecked"},
    {HTTP PROBE("a.example"), ENDPOINT},
    {HTTP PROBE("ftp://a.example"), ENDPOINT},
    {HTTP PROBE("http://a.example/?#%"), ENDPOINT},
    {"httpsProxy: 'http://p', " PROBE("http://a.example"), ENDPOINT, "httpProxy"},
    {"httpProxy: 'http://p/?#%', " PROBE("https://a.example"), ENDPOINT},
    {"httpProxy: 'http://p/?#%', httpsProxy: 'http://p', " PROBE("https://a"),
     ENDPOINT " unchecked"},

    {CA, "spec.trustedCA.name unchecked"},
    {CA, "spec.trustedCA.name unchecked", .siblings = MAP(HOME "name: other", PEM)},
    {CA, "spec.trustedCA.name", "no ConfigMap", .state = MAP(HOME "name: other", PEM)},
    {CA, "spec.trustedCA.name unchecked", .state = MAP("namespace: shop, name: ours", PEM)},
    {CA, "spec.trustedCA.name", "no PEM", .state = MAP(HOME "name: ours", "")},
    {CA, "", .state = MAP(HOME "name: ours", ""), .siblings = MAP("name: ours", PEM)},
};

TEST_EACH(what_degrades_the_network_operator, cases)
{
    check_review("Proxy", &cases[_i]);
}
