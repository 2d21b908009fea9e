/* The network operator's checks. No host is ever contacted. */
#include "admission/kinds.h"
#include "formats/checks.h"
#include "formats/ip.h"
#include "formats/url.h"

#define BUNDLES "openshift-config"

/* Returns whether `url` is filled in. */
static bool check_uri(occ_url *url, const occ_spot *spot)
{
    occ_span text = occ_spot_text(spot);
    uint64_t port;

    if (!occ_url_parse_request(url, text.text, text.len) || !occ_url_has_plain_host(url) ||
        !url->scheme.len) {
        bool has_user = memchr(text.text, '@', text.len);
        occ_deny_with_hint(spot, has_user ? "percent-encode the user and the password" : NULL,
                           "%s is no URL such as http://proxy.example.com:3128",
                           occ_spot_quote(spot));
        return false;
    }
    if (url->port.len && (!occ_span_to_uint(&port, url->port, 10) || port < 1 || port > 65535))
        return occ_deny_fault(spot, "has a port that is not from 1 to 65535");
    return true;
}

static void check_proxy(const occ_spot *proxy, bool may_be_secure)
{
    occ_url url;

    if (!occ_is_set(proxy) || !check_uri(&url, proxy) || occ_url_scheme_is(&url, "http"))
        return;
    if (!may_be_secure)
        occ_deny_fault(proxy, "does not start with http://");
    else if (!occ_url_scheme_is(&url, "https"))
        occ_deny_fault(proxy, "does not start with http:// or https://");
}

/* noProxy */

static bool is_space(uint32_t c)
{
    return (c >= '\t' && c <= '\r') || c == ' ' || c == 0x85 || c == 0xA0 || c == 0x1680 ||
           (c >= 0x2000 && c <= 0x200A) || c == 0x2028 || c == 0x2029 || c == 0x202F ||
           c == 0x205F || c == 0x3000;
}

/* As Go trims: of Unicode's white space. The text is valid UTF-8. */
static occ_span trimmed(occ_span text)
{
    occ_span kept = {text.text, 0};

    for (size_t at = 0, width; at < text.len; at += width) {
        uint32_t character;
        width = occ_utf8_decode(&character, text.text + at, text.len - at);
        if (is_space(character))
            continue;
        if (!kept.len)
            kept.text = text.text + at;
        kept.len = (size_t)(text.text + at + width - kept.text);
    }
    return kept;
}

static bool is_bypass(occ_span entry)
{
    occ_span name = entry;
    occ_cidr cidr;

    if (occ_span_starts_with(name, "."))
        name = (occ_span){name.text + 1, name.len - 1};
    if (name.len && name.text[name.len - 1] == '.')
        name.len--;
    return !occ_check_dns1123_subdomain(name.text, name.len) ||
           occ_ip_parse(&cidr.ip, entry.text, entry.len) ||
           occ_cidr_parse_padded(&cidr, entry.text, entry.len);
}

static const char *bypass_hint(occ_span entry)
{
    if (!entry.len)
        return "there is a comma too many";
    if (occ_span_is(entry, "*"))
        return "\"*\" must stand alone";
    if (occ_span_starts_with(entry, "*."))
        return "write .example.com for *.example.com";
    return memchr(entry.text, ':', entry.len) ? "leave out any scheme, port and brackets" : NULL;
}

static void check_bypasses(const occ_spot *no_proxy)
{
    if (!occ_is_set(no_proxy) || occ_spot_is(no_proxy, "*"))
        return;
    for (occ_span entry = occ_spot_text(no_proxy), rest; entry.text; entry = rest) {
        rest = occ_span_cut(&entry, ',');
        entry = trimmed(entry);
        if (!is_bypass(entry))
            occ_deny_with_hint(no_proxy, bypass_hint(entry),
                               "%s is no lower-case domain, IP address or network",
                               occ_quote(no_proxy->inquiry, entry));
    }
}

/* readinessEndpoints */

/* For the probe the operator parses a URL again, this time with a fragment. */
static bool has_bad_fragment(const occ_spot *spot)
{
    occ_span text = occ_spot_text(spot);
    occ_url url;

    return occ_url_parse_request(&url, text.text, text.len) &&
           !occ_url_parse(&url, text.text, text.len);
}

static void check_endpoint(const occ_spot *endpoint, const occ_spot *http, const occ_spot *https)
{
    occ_url url;

    if (endpoint->open || !check_uri(&url, endpoint))
        return;
    bool is_secure = occ_url_scheme_is(&url, "https");
    const occ_spot *proxy = is_secure && !occ_is_unset(https) ? https : http;
    if (!url.host.len || (!is_secure && !occ_url_scheme_is(&url, "http")))
        occ_deny_fault(endpoint, "cannot be probed, being no HTTP or HTTPS URL with a host");
    else if (has_bad_fragment(endpoint))
        occ_deny_fault(endpoint, "has a malformed % escape after its '#'");
    else if (has_bad_fragment(proxy))
        occ_deny_fault(endpoint, "needs a proxy whose URL has a malformed % escape after its '#'");
    else if (occ_is_unset(proxy))
        occ_deny_fault(endpoint, "cannot be probed without an httpProxy");
    else
        occ_leave_unchecked_as(endpoint, "NotContacted",
                               "must answer through the proxy, and is not contacted");
}

/* trustedCA */

/* `*listed` says whether the cluster's ConfigMaps of that namespace are at hand. A manifest may
 * leave its namespace to the tool that applies it. */
static const occonfig_value *find_bundle(bool *listed, const occ_review *review, const char *name)
{
    const occonfig_value *found = NULL;
    const occonfig_object *object;

    *listed = false;
    for (size_t i = 0; (object = occ_neighbour_at(review, i)); i++) {
        if (!occ_is_kind(object, "v1", "ConfigMap"))
            continue;
        const occonfig_value *root = occonfig_object_value(object);
        const char *home = occ_string_at(root, "/metadata/namespace");
        *listed |= occ_streq(home, BUNDLES) && review->state && i < review->state->len;
        if ((occ_is_empty(home) || occ_streq(home, BUNDLES)) &&
            occ_streq(occonfig_object_name(object), name))
            found = root;
    }
    return found;
}

static void check_trusted_ca(const occ_spot *name)
{
    const occ_review *review = name->inquiry->review;
    bool listed;

    /* That name stands for the operator's own bundle, in another namespace. */
    if (!occ_is_set(name) || occ_spot_is(name, "trusted-ca-bundle"))
        return;
    const occonfig_value *map = find_bundle(&listed, review, occ_spot_text(name).text);
    const occonfig_value *bundle = occonfig_value_find(map, "/data/ca-bundle.crt");
    const char *pem = occonfig_value_string(bundle);
    if (!map && !listed)
        occ_leave_unchecked(name, "is not looked up, for want of the ConfigMaps in " BUNDLES);
    else if (!map)
        occ_deny_fault(name, "is no ConfigMap in " BUNDLES);
    else if (!occ_is_placeholder(review, bundle) &&
             !(pem && strstr(pem, "-----BEGIN CERTIFICATE-----")))
        occ_deny_fault(name, "is a ConfigMap with no PEM certificate under ca-bundle.crt");
}

void occ_reconcile_proxy(const occ_spot *root)
{
    occ_spot spec = occ_spot_at(root, "spec"), no_proxy = occ_spot_at(&spec, "noProxy");
    occ_spot http = occ_spot_at(&spec, "httpProxy"), https = occ_spot_at(&spec, "httpsProxy");
    occ_spot trusted_ca = occ_spot_at(&spec, "trustedCA.name");

    root->inquiry->consequence = "the network operator degrades (InvalidProxyConfig)";
    check_trusted_ca(&trusted_ca);
    if (occ_is_unset(&http) && occ_is_unset(&https)) {
        if (occ_is_set(&no_proxy))
            occ_deny(&no_proxy, "is set with neither httpProxy nor httpsProxy");
        return;
    }
    check_proxy(&http, false);
    check_proxy(&https, true);
    check_bypasses(&no_proxy);
    OCC_EACH_SPOT (endpoint, &spec, "readinessEndpoints")
        check_endpoint(&endpoint, &http, &https);
}
