#include "kube/endpoint.h"

#include "kube/proxy.h"
#include "kube/wire.h"

static occonfig_code parse_setting(occ_address *address, occ_arena *arena, const char *key,
                                   const char *url, occonfig_error **error)
{
    occonfig_code code = occ_address_parse(address, arena, url, error);
    if (code != OCCONFIG_OK)
        return occ_error_wrap(error, code, OCCONFIG_ECONFIG, "the cluster's %s", key);
    return OCCONFIG_OK;
}

static occonfig_code parse_server(occ_address *address, occ_settings *settings,
                                  occonfig_error **error)
{
    const char *url = settings->server;

    if (!strstr(url, "://")) {
        bool has_tls = settings->ca || settings->insecure || settings->certificate ||
                       settings->certificate_file || settings->server_is_given;
        if (!(url = occ_sprintf(&settings->arena, "%s://%s", has_tls ? "https" : "http", url)))
            return occ_fail_nomem(error);
    }
    OCC_TRY(parse_setting(address, &settings->arena, "server", url, error));
    if (!occ_streq(address->scheme, "https") && !occ_streq(address->scheme, "http"))
        return occ_fail(error, OCCONFIG_ECONFIG,
                        "the cluster's server must be https:// or http://");
    return OCCONFIG_OK;
}

static occonfig_code choose_proxy(occ_endpoint *endpoint, occ_settings *settings,
                                  const occ_address *server, occonfig_error **error)
{
    const char *url = settings->proxy_url ? settings->proxy_url : occ_proxy_for_cluster(server);
    const char *key = settings->proxy_url ? "proxy-url" : "proxy, from the environment,";
    occ_arena *arena = &settings->arena;
    occ_address proxy;

    endpoint->proxy = "";
    if (!url)
        return OCCONFIG_OK;
    if (!(url = occ_sprintf(arena, "%s%s", strstr(url, "://") ? "" : "http://", url)))
        return occ_fail_nomem(error);
    OCC_TRY(parse_setting(&proxy, arena, key, url, error));

    /* kubectl leaves it to a SOCKS proxy to look the name up. */
    bool is_socks = occ_streq(proxy.scheme, "socks5") || occ_streq(proxy.scheme, "socks5h");
    if (!is_socks && !occ_streq(proxy.scheme, "http") && !occ_streq(proxy.scheme, "https"))
        return occ_fail(error, OCCONFIG_ECONFIG,
                        "the cluster's %s must be http://, https:// or socks5://", key);
    endpoint->proxy = is_socks ? occ_sprintf(arena, "socks5h%s", strchr(url, ':')) : url;
    endpoint->proxy_is_secure = occ_streq(proxy.scheme, "https");
    endpoint->proxy_port = occ_streq(proxy.scheme, "http") && !*proxy.port ? 80 : 0;
    return endpoint->proxy ? OCCONFIG_OK : occ_fail_nomem(error);
}

/* libcurl checks the certificate against the URL's host. So the URL gets the name, while the
 * connection and the Host header keep the address. */
static occonfig_code use_server_name(occ_endpoint *endpoint, occ_settings *settings,
                                     const occ_address *server, occonfig_error **error)
{
    const char *name = settings->tls_server_name, *port = *server->port ? server->port : "443";
    bool bracket = strchr(name, ':') && *name != '[';
    occ_arena *arena = &settings->arena;
    occ_address named;

    const char *url = occ_sprintf(arena, "https://%s%s%s:%s%s", bracket ? "[" : "", name,
                                  bracket ? "]" : "", port, server->path);
    const char *route = occ_sprintf(arena, "::%s:%s", server->host, port);
    if (!url || !route || !(endpoint->connect_to = curl_slist_append(NULL, route)))
        return occ_fail_nomem(error);
    if (strpbrk(name, "/?#@"))
        return occ_fail(error, OCCONFIG_ECONFIG, "the cluster's tls-server-name is no host name");
    OCC_TRY(parse_setting(&named, arena, "tls-server-name", url, error));

    endpoint->base_url = named.url;
    return occ_headers_add(&endpoint->headers, "Host", route + strlen("::"), error);
}

static occonfig_code add_each(occ_endpoint *endpoint, const char *name,
                              const occonfig_value *values, occonfig_error **error)
{
    OCC_EACH_ITEM (value, values)
        if (occonfig_value_string(value))
            OCC_TRY(occ_headers_add(&endpoint->headers, name, value->string, error));
    return OCCONFIG_OK;
}

static occonfig_code add_impersonation(occ_endpoint *endpoint, const occ_settings *settings,
                                       occonfig_error **error)
{
    /* libcurl drops a blank header, and the request would be made with the user's own rights. */
    if (!settings->as_user[strspn(settings->as_user, " ")])
        return occ_fail(error, OCCONFIG_ECONFIG, "the user to impersonate is blank");
    OCC_TRY(occ_headers_add(&endpoint->headers, "Impersonate-User", settings->as_user, error));
    if (settings->as_uid)
        OCC_TRY(occ_headers_add(&endpoint->headers, "Impersonate-Uid", settings->as_uid, error));
    OCC_TRY(add_each(endpoint, "Impersonate-Group", settings->as_groups, error));

    OCC_EACH_MEMBER (extra, settings->as_extra) {
        occ_buffer name = {0};
        occ_buffer_puts(&name, "Impersonate-Extra-");
        occ_add_url_escaped(&name, extra->key.string);
        occonfig_code code = name.failed
                                 ? occ_fail_nomem(error)
                                 : add_each(endpoint, occ_buffer_text(&name), &extra->value, error);
        occ_buffer_free(&name);
        OCC_TRY(code);
    }
    return OCCONFIG_OK;
}

static occonfig_code add_headers(occ_endpoint *endpoint, occ_settings *settings,
                                 occonfig_error **error)
{
    const char *agent = settings->user_agent;

    if (!agent && !(agent = occ_sprintf(&settings->arena, "occonfig/%s", occonfig_version())))
        return occ_fail_nomem(error);
    OCC_TRY(occ_headers_add(&endpoint->headers, "User-Agent", agent, error));
    OCC_TRY(occ_headers_add(&endpoint->headers, "Accept", "application/json", error));
    OCC_TRY(occ_headers_add(&endpoint->headers, "Expect", "", error)); /* saves a round trip */
    return settings->as_user ? add_impersonation(endpoint, settings, error) : OCCONFIG_OK;
}

occonfig_code occ_endpoint_init(occ_endpoint *endpoint, occ_settings *settings,
                                occonfig_error **error)
{
    occ_address server;

    *endpoint = (occ_endpoint){.settings = settings};
    OCC_TRY(parse_server(&server, settings, error));
    endpoint->name = endpoint->base_url = server.url;
    endpoint->is_secure = occ_streq(server.scheme, "https");

    OCC_TRY(choose_proxy(endpoint, settings, &server, error));
    if (settings->tls_server_name && endpoint->is_secure)
        OCC_TRY(use_server_name(endpoint, settings, &server, error));
    return add_headers(endpoint, settings, error);
}

void occ_endpoint_free(occ_endpoint *endpoint)
{
    curl_slist_free_all(endpoint->connect_to);
    curl_slist_free_all(endpoint->headers);
}

void occ_endpoint_apply(const occ_endpoint *endpoint, occ_http *http)
{
    const occ_settings *settings = endpoint->settings;

    occ_http_reset(http, endpoint->name, settings->max_bytes);
    OCC_HTTP_SET(http, CURLOPT_CONNECT_TO, endpoint->connect_to);
    OCC_HTTP_SET(http, CURLOPT_PATH_AS_IS, 1L);
    OCC_HTTP_SET(http, CURLOPT_PROXY, endpoint->proxy);
    OCC_HTTP_SET(http, CURLOPT_PROXYPORT, endpoint->proxy_port);
    OCC_HTTP_SET(http, CURLOPT_NOPROXY, "");
    if (settings->insecure) {
        OCC_HTTP_SET(http, CURLOPT_SSL_VERIFYPEER, 0L);
        OCC_HTTP_SET(http, CURLOPT_SSL_VERIFYHOST, 0L);
        OCC_HTTP_SET(http, CURLOPT_PROXY_SSL_VERIFYPEER, 0L);
        OCC_HTTP_SET(http, CURLOPT_PROXY_SSL_VERIFYHOST, 0L);
    }
}
