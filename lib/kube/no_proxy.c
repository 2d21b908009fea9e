#include "kube/no_proxy.h"

#include <stdio.h>

#include "base/text.h"
#include "formats/ip.h"

enum {
    ENTRY_SIZE = 272, /* the longest host name, with "*." and a port */
};

typedef struct target {
    const char *host, *port;
    bool is_ip;
    occ_ip ip;
} target;

static bool parse_host_ip(occ_ip *ip, const char *host)
{
    size_t len = strlen(host), bracket = len > 2 && host[0] == '[' && host[len - 1] == ']';
    return occ_ip_parse(ip, host + bracket, len - 2 * bracket);
}

/* Cuts the port off "host:port" or "[address]:port" and returns it; "" if there is none. */
static const char *cut_port(char *entry)
{
    char *colon = strrchr(entry, ':');

    if (!colon || (colon != strchr(entry, ':') && colon[-1] != ']'))
        return "";
    *colon = '\0';
    return colon + 1;
}

/* "example.com" is that host and all below it; ".example.com" and "*.example.com" only those. */
static bool domain_covers(const char *domain, const char *host)
{
    domain += occ_starts_with(domain, "*.");
    size_t len = strlen(domain), host_len = strlen(host);

    if (!len || len > host_len)
        return false;
    const char *tail = host + host_len - len;
    return occ_streq_nocase(tail, domain) && (*domain == '.' || tail == host || tail[-1] == '.');
}

static bool entry_covers(char *entry, const target *server)
{
    occ_cidr network;
    occ_ip ip;

    if (occ_streq(entry, "*"))
        return true;
    if (occ_cidr_parse(&network, entry, strlen(entry)))
        return server->is_ip && occ_cidr_contains(&network, &server->ip);

    const char *port = cut_port(entry);
    if (*port && !occ_streq(port, server->port))
        return false;
    if (server->is_ip)
        return parse_host_ip(&ip, entry) && occ_ip_equal(&ip, &server->ip);
    return domain_covers(entry, server->host);
}

bool occ_no_proxy_covers(const char *list, const occ_address *server)
{
    static const char separators[] = ", \t\r\n";
    const char *usual_port = occ_streq(server->scheme, "https") ? "443" : "80";
    target wanted = {.host = server->host, .port = *server->port ? server->port : usual_port};
    char entry[ENTRY_SIZE];

    wanted.is_ip = parse_host_ip(&wanted.ip, server->host);
    while (list && *(list += strspn(list, separators))) {
        size_t len = strcspn(list, separators);

        if (len < sizeof entry) {
            snprintf(entry, sizeof entry, "%.*s", (int)len, list);
            if (entry_covers(entry, &wanted))
                return true;
        }
        list += len;
    }
    return false;
}
