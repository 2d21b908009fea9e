#include "kube/proxy.h"

#include "formats/proxy_bypass.h"
#include "kube/settings.h"

static const char *either_variable(const char *first, const char *second)
{
    const char *value = occ_variable(first);
    return value ? value : occ_variable(second);
}

static bool is_direct(const occ_address *server, const char *no_proxy)
{
    return server->is_loopback ||
           occ_no_proxy_covers(no_proxy, ", \t\r\n", server->scheme, server->host, server->port);
}

/* In a CGI program, whoever sends the request can set HTTP_PROXY. */
static const char *upper_http_proxy(void)
{
    return occ_variable("REQUEST_METHOD") ? NULL : occ_variable("HTTP_PROXY");
}

const char *occ_proxy_for_cluster(const occ_address *server)
{
    if (is_direct(server, either_variable("NO_PROXY", "no_proxy")))
        return NULL;
    if (occ_streq(server->scheme, "https"))
        return either_variable("HTTPS_PROXY", "https_proxy");
    return upper_http_proxy() ? upper_http_proxy() : occ_variable("http_proxy");
}

const char *occ_proxy_for_download(const occ_address *server)
{
    if (is_direct(server, either_variable("no_proxy", "NO_PROXY")))
        return "";

    /* This is the one variable that libcurl does not read. */
    return occ_streq(server->scheme, "http") && !occ_variable("http_proxy") ? upper_http_proxy()
                                                                            : NULL;
}
