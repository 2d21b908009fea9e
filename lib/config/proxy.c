#include <occonfig/parse.h>
#include <occonfig/proxy.h>

#include "config/no_proxy.h"
#include "config/platform_status.h"
#include "formats/ip.h"
#include "formats/proxy_bypass.h"
#include "formats/url.h"

static void emit_proxy(occ_cursor urls, const char *no_proxy)
{
    static const char names[][12] = {"HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"};
    occ_task *task = urls.task;
    occonfig_proxy *proxy = task->result;
    occonfig_strings environment = {0};

    proxy->http_proxy = occ_emit_string(task, "httpProxy", occ_text(urls, "httpProxy"));
    proxy->https_proxy = occ_emit_string(task, "httpsProxy", occ_text(urls, "httpsProxy"));
    proxy->no_proxy = occ_emit_string(task, "noProxy", no_proxy);

    const char *values[] = {proxy->http_proxy, proxy->https_proxy, proxy->no_proxy};
    for (size_t i = 0; i < OCC_COUNT(values); i++) {
        if (values[i])
            OCC_APPEND(task, &environment, occ_task_format(task, "%s=%s", names[i], values[i]));
    }
    proxy->environment = occ_emit_strings(task, "environment", &environment);
}

occonfig_code occonfig_proxy_of(const occonfig_proxy **proxy, const occonfig_object *object,
                                occonfig_error **error)
{
    occ_task task;

    OCC_RESULT(proxy, error);
    OCC_TRY(occ_task_begin(&task, sizeof **proxy, error));

    occ_cursor status = occ_at(occ_read(&task, object, "Proxy"), "status");
    emit_proxy(status, occ_text(status, "noProxy"));
    return occ_task_finish(proxy, &task);
}

static const char *internal_host(occ_cursor infrastructure)
{
    static const char field[] = "status.apiServerInternalURI";
    const char *text = occ_text(infrastructure, field);
    occ_url url;

    if (!text)
        occ_reject(infrastructure, field, OCCONFIG_EABSENT, "is not set");
    else if (!occ_url_parse(&url, text, strlen(text)) || !url.hostname.len)
        occ_reject(infrastructure, field, OCCONFIG_ESYNTAX, "is not a URL");
    else
        return occ_task_copy(infrastructure.task, url.hostname.text, url.hostname.len);
    return NULL;
}

static occonfig_strings pod_and_service_networks(occ_cursor network)
{
    occonfig_strings cidrs = occ_texts(network, "status.serviceNetwork");

    if (!cidrs.len)
        occ_reject(network, "status.serviceNetwork", OCCONFIG_EABSENT, "is empty");
    if (!occ_count(occ_at(network, "status.clusterNetwork")))
        occ_reject(network, "status.clusterNetwork", OCCONFIG_EABSENT, "is empty");
    OCC_EACH_AT (entry, network, "status.clusterNetwork") {
        if (!occ_text(entry, "cidr"))
            occ_reject(entry, "cidr", OCCONFIG_EABSENT, "is not set");
        OCC_APPEND(network.task, &cidrs, occ_text(entry, "cidr"));
    }
    return cidrs;
}

static void add_machine_network(occonfig_strings *cidrs, occ_cursor from, const char *path)
{
    const char *text = occ_text(from, path);
    occ_cidr cidr;

    if (text && !occ_cidr_parse(&cidr, text, strlen(text)))
        occ_reject(from, path, OCCONFIG_ESYNTAX, "\"%s\" is not a CIDR", text);
    else if (text && !occ_streq(text, "0.0.0.0/0"))
        OCC_APPEND(from.task, cidrs, occ_task_copy(from.task, text, strlen(text)));
}

static void add_machine_networks(occonfig_strings *cidrs, occ_cursor config_map)
{
    occonfig_parse_options options = {.size = sizeof options, .file = "install-config"};
    const char *text = occ_text(config_map, "data.install-config");
    const occonfig_object *install_config = NULL;
    occ_task *task = config_map.task;

    if (!text)
        occ_reject(config_map, "data.install-config", OCCONFIG_EABSENT, "is not set");
    else if (task->code == OCCONFIG_OK)
        task->code = occonfig_parse(&install_config, text, strlen(text), &options, task->error);

    occ_cursor networking = occ_at(occ_read_any(task, install_config), "networking");
    add_machine_network(cidrs, networking, "machineCIDR");
    OCC_EACH_AT (entry, networking, "machineNetwork")
        add_machine_network(cidrs, entry, "cidr");
    occonfig_object_unref(install_config);
}

static const char *compute_no_proxy(const char *user, occ_cursor infrastructure,
                                    const occonfig_strings *cidrs,
                                    const occonfig_proxy_options *options)
{
    const char *platform = occ_platform_type(infrastructure), *host = internal_host(infrastructure);
    occ_cursor member = occ_platform_member(infrastructure, platform);
    occ_no_proxy_inputs inputs = {
        .user = user,
        .internal_host = options->proxy_internal_api ? NULL : host,
        .networks = cidrs,
        .platform = platform,
        .region = occ_text(member, "region"),
        .cloud_name = occ_text(member, "cloudName"),
        .arm_endpoint = occ_text(member, "armEndpoint"),
        .hypershift = options->hypershift,
    };
    const char *no_proxy = occ_no_proxy(infrastructure.task->json.arena, &inputs);

    if (!no_proxy)
        occ_task_nomem(infrastructure.task);
    return no_proxy;
}

occonfig_code occonfig_proxy_compute(const occonfig_proxy **proxy, const occonfig_object *object,
                                     const occonfig_object *infrastructure,
                                     const occonfig_object *network,
                                     const occonfig_object *cluster_config,
                                     const occonfig_proxy_options *options, occonfig_error **error)
{
    occonfig_proxy_options settings;
    occ_task task;

    OCC_RESULT(proxy, error);
    OCC_REQUIRE(object, error);
    OCC_REQUIRE(infrastructure, error);
    OCC_REQUIRE(network, error);
    OCC_REQUIRE(cluster_config, error);
    OCC_TRY(occ_options_read(&settings, sizeof settings, options, error));
    OCC_TRY(occ_task_begin(&task, sizeof **proxy, error));

    occ_cursor spec = occ_at(occ_read(&task, object, "Proxy"), "spec");
    const char *no_proxy = occ_text(spec, "noProxy");
    bool in_use = no_proxy || occ_text(spec, "httpProxy") || occ_text(spec, "httpsProxy");
    if (in_use && !occ_streq(no_proxy, "*")) {
        occonfig_strings cidrs = pod_and_service_networks(occ_read(&task, network, "Network"));
        add_machine_networks(&cidrs, occ_read_foreign(&task, cluster_config, "v1", "ConfigMap"));
        no_proxy = compute_no_proxy(no_proxy, occ_read(&task, infrastructure, "Infrastructure"),
                                    &cidrs, &settings);
    }
    emit_proxy(spec, no_proxy);
    return occ_task_finish(proxy, &task);
}

occonfig_code occonfig_proxy_for(const char **through, const occonfig_proxy *proxy, const char *url,
                                 occonfig_error **error)
{
    occ_arena scratch = {0};
    occ_task task = {.error = error, .json.arena = &scratch};
    occ_url parts;

    OCC_RESULT(through, error);
    OCC_REQUIRE(proxy, error);
    OCC_REQUIRE(url, error);
    if (!occ_url_parse(&parts, url, strlen(url)) || !parts.scheme.len || !parts.hostname.len)
        return occ_fail(error, OCCONFIG_ESYNTAX,
                        "the URL is malformed, or has no scheme or no host");

    const char *scheme = occ_task_copy(&task, parts.scheme.text, parts.scheme.len);
    const char *host = occ_task_copy(&task, parts.hostname.text, parts.hostname.len);
    const char *port = parts.port.len ? occ_task_copy(&task, parts.port.text, parts.port.len) : "";
    if (task.code == OCCONFIG_OK && !occ_is_never_proxied(host) &&
        !occ_no_proxy_covers(proxy->no_proxy, ",", scheme, host, port))
        *through = occ_streq_nocase(scheme, "https")  ? proxy->https_proxy
                   : occ_streq_nocase(scheme, "http") ? proxy->http_proxy
                                                      : NULL;
    occ_arena_free(&scratch);
    return task.code;
}

void occonfig_proxy_free(const occonfig_proxy *proxy)
{
    occ_shared_unref(proxy);
}
