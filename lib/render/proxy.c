/* The Proxy. Its URLs may hold a password, so no message shows them. */
#include "base/text.h"
#include "config/no_proxy.h"
#include "formats/checks.h"
#include "formats/url.h"
#include "render/platform.h"

#define WHITE_SPACE " \t\n\v\f\r"

static void check_host(occ_install *install, occ_input input, occ_span host)
{
    occ_ip ip;

    if (!occ_ip_parse(&ip, host.text, host.len))
        return;
    const occ_subnet *inside = occ_subnets_find(&install->cluster_networks, &ip);
    if (inside || (inside = occ_subnets_find(&install->service_networks, &ip)) ||
        (inside = occ_subnets_find(&install->join_networks, &ip)))
        occ_input_report(input, OCC_REFUSED,
                         "the proxy is in %s, which exists only inside the cluster", inside->text);
}

static const char *read_url(occ_install *install, occ_input input, bool may_use_tls)
{
    const char *text = occ_input_text(input);
    occ_url url;

    if (!text)
        return NULL;
    if (!occ_url_parse_request(&url, text, strlen(text)) || !url.hostname.len) {
        occ_input_report(
            input, OCC_REFUSED,
            "is not a URL such as http://proxy.example.com:3128; special characters in a "
            "password must be percent-encoded");
        return text;
    }
    const char *scheme = occ_install_format(install, "%.*s", (int)url.scheme.len, url.scheme.text);
    if (!occ_streq_nocase(scheme, "http") && !(may_use_tls && occ_streq_nocase(scheme, "https")))
        occ_input_report(input, OCC_REFUSED, "must start with http://%s",
                         may_use_tls ? " or https://" : "");
    if (url.user.text && install->purpose == OCC_FOR_INSTALL)
        occ_input_report(input, OCC_WORTH_A_NOTE,
                         "has credentials, which the Proxy object holds too");
    check_host(install, input, url.hostname);
    return text;
}

static bool is_no_proxy_entry(occ_span entry)
{
    occ_cidr cidr;

    if (occ_ip_parse(&cidr.ip, entry.text, entry.len) ||
        occ_cidr_parse_padded(&cidr, entry.text, entry.len))
        return true;
    if (occ_span_starts_with(entry, "."))
        entry = (occ_span){entry.text + 1, entry.len - 1};
    if (entry.len && entry.text[entry.len - 1] == '.')
        entry.len--;
    return !occ_check_dns1123_subdomain(entry.text, entry.len);
}

static void check_no_proxy_entry(occ_input input, occ_span entry)
{
    while (entry.len && strchr(WHITE_SPACE, *entry.text))
        entry = (occ_span){entry.text + 1, entry.len - 1};
    while (entry.len && strchr(WHITE_SPACE, entry.text[entry.len - 1]))
        entry.len--;
    if (is_no_proxy_entry(entry))
        return;

    const char *text = occ_install_format(input.install, "%.*s", (int)entry.len, entry.text);
    if (strchr(text, '*'))
        occ_input_report(input, OCC_REFUSED_NOW,
                         "may have a wildcard only on its own; .example.com covers subdomains");
    else if (!*text)
        occ_input_report(input, OCC_REFUSED_NOW, "has an empty entry");
    else
        occ_input_report(
            input, OCC_REFUSED_NOW,
            "%s is not an address, a network or a domain in lower case, with no scheme or port",
            occ_input_quote(input, text));
}

static const char *read_no_proxy(occ_input input)
{
    const char *text = occ_input_text(input);

    if (!text || occ_streq(text, "*"))
        return text;
    if (strchr(text, ' '))
        occ_input_report(input, OCC_WORTH_A_NOTE, "has spaces, which newer installers refuse");
    for (occ_span entry = {text, strlen(text)}, rest; entry.text; entry = rest) {
        rest = occ_span_cut(&entry, ',');
        check_no_proxy_entry(input, entry);
    }
    return text;
}

static const char *section_text(occ_install *install, const occ_install_platform *platform,
                                const char *key)
{
    return install->platform == platform ? occ_input_text(occ_input_get(install->section, key))
                                         : NULL;
}

static void put_no_proxy(occ_builder *out, occ_install *install, const char *user)
{
    const occ_subnets *lists[] = {&install->machine_networks, &install->service_networks,
                                  &install->cluster_networks};
    const char **networks =
        occ_install_array(install, lists[0]->len + lists[1]->len + lists[2]->len, sizeof *networks);
    const char *cloud_name = section_text(install, &occ_install_azure, "cloudName");
    size_t count = 0;

    for (size_t i = 0; networks && i < OCC_COUNT(lists); i++) {
        for (size_t j = 0; j < lists[i]->len; j++)
            networks[count++] = lists[i]->items[j].text;
    }
    occ_no_proxy_inputs inputs = {
        .user = user,
        .trim = true,
        .internal_host = occ_install_format(install, "api-int.%s", install->domain),
        .networks = &(occonfig_strings){count, networks},
        .platform = install->platform->type,
        .region = section_text(install, &occ_install_aws, "region"),
        .cloud_name = cloud_name ? cloud_name : "AzurePublicCloud",
        .arm_endpoint = section_text(install, &occ_install_azure, "armEndpoint"),
    };
    const char *text = occ_no_proxy(&install->arena, &inputs);
    install->out_of_memory |= !text;
    occ_put_string(out, "noProxy", text);
    if (!install->machine_networks.len)
        occ_input_report(
            install->machine_networks.origin, OCC_WORTH_A_NOTE,
            "the installer picks one at random, which the Proxy's status.noProxy lacks");
}

static const char *trusted_ca(occ_install *install, occ_input proxy)
{
    occ_input policy = occ_input_get(install->root, "additionalTrustBundlePolicy");
    bool always = occ_streq(occ_input_choice(policy, OCC_WORDS("Proxyonly", "Always")), "Always");
    const char *bundle = occ_input_text(occ_input_get(install->root, "additionalTrustBundle"));

    return bundle && (always || proxy.value) ? "user-ca-bundle" : "";
}

void occ_put_proxy(occ_builder *out, occ_install *install)
{
    occ_input proxy = occ_input_get(install->root, "proxy");
    const char *http = read_url(install, occ_input_get(proxy, "httpProxy"), false);
    const char *https = read_url(install, occ_input_get(proxy, "httpsProxy"), true);
    const char *no_proxy = read_no_proxy(occ_input_get(proxy, "noProxy"));

    occ_input_check_keys(proxy, OCC_WORDS("httpProxy", "httpsProxy", "noProxy"));
    if (proxy.value && !http && !https)
        occ_input_report(proxy, OCC_WORTH_A_NOTE,
                         "has neither httpProxy nor httpsProxy, which the installer refuses");

    occ_open_map(out, "spec");
    occ_put_string(out, "httpProxy", http);
    occ_put_string(out, "httpsProxy", https);
    occ_put_string(out, "noProxy", no_proxy);
    occ_open_map(out, "trustedCA");
    occ_put_string(out, "name", trusted_ca(install, proxy));
    occ_close(out);
    occ_close(out);

    /* On a running cluster the network operator has rewritten it. */
    occ_open_map(out, "status");
    if ((http || https) && install->purpose == OCC_FOR_INSTALL) {
        occ_put_string(out, "httpProxy", http);
        occ_put_string(out, "httpsProxy", https);
        put_no_proxy(out, install, no_proxy);
    }
    occ_close(out);
}
