#include "formats/proxy_bypass.h"

#include "base/span.h"
#include "formats/ip.h"

enum {
    MAPPED_PREFIX = 96, /* the bits before the IPv4 address in "::ffff:192.0.2.1" */
};

typedef struct target {
    occ_span host;
    const char *port;
    bool is_ip;
    occ_ip ip;
} target;

static occ_span without_brackets(occ_span host)
{
    bool has_them = host.len >= 2 && host.text[0] == '[' && host.text[host.len - 1] == ']';
    return has_them ? (occ_span){host.text + 1, host.len - 2} : host;
}

/* To Go, an IPv4 address is the same in IPv6 form. */
static occ_ip unmapped(occ_ip ip)
{
    const unsigned char *last = ip.bytes + MAPPED_PREFIX / 8;
    return occ_ip_is_mapped(&ip) ? (occ_ip){4, {last[0], last[1], last[2], last[3]}} : ip;
}

static target target_of(const char *host, const char *port)
{
    target made = {.host = without_brackets((occ_span){host, strlen(host)}), .port = port};
    occ_span address = made.host;

    if (strchr(host, ':'))
        occ_span_cut(&address, '%'); /* the zone */
    made.is_ip = occ_ip_parse(&made.ip, address.text, address.len);
    made.ip = unmapped(made.ip);
    return made;
}

static bool network_covers(occ_cidr network, const occ_ip *ip)
{
    if (network.prefix >= MAPPED_PREFIX && occ_ip_is_mapped(&network.ip))
        network = (occ_cidr){unmapped(network.ip), (unsigned char)(network.prefix - MAPPED_PREFIX)};
    return occ_cidr_contains(&network, ip);
}

/* Cuts the port off "host:port" or "[address]:port" and returns it; empty if there is none. */
static occ_span cut_port(occ_span *entry)
{
    const char *colon = memrchr(entry->text, ':', entry->len);
    if (!colon)
        return (occ_span){0};

    occ_span host = {entry->text, (size_t)(colon - entry->text)}, inner = without_brackets(host);
    occ_span port = {colon + 1, entry->len - host.len - 1};
    if (inner.len == host.len && memchr(host.text, ':', host.len))
        return (occ_span){0};
    *entry = inner;
    return port;
}

/* "example.com" is that host and all below it; ".example.com" and "*.example.com" only those. */
static bool domain_covers(occ_span domain, occ_span host)
{
    if (occ_span_starts_with(domain, "*."))
        domain = (occ_span){domain.text + 1, domain.len - 1};
    if (!domain.len || domain.len > host.len)
        return false;

    const char *tail = host.text + host.len - domain.len;
    for (size_t i = 0; i < domain.len; i++)
        if (occ_to_lower(tail[i]) != occ_to_lower(domain.text[i]))
            return false;
    return domain.text[0] == '.' || tail == host.text || tail[-1] == '.';
}

static bool entry_covers(occ_span entry, const target *server)
{
    occ_cidr network;
    occ_ip ip;

    if (occ_span_is(entry, "*"))
        return true;
    if (occ_cidr_parse(&network, entry.text, entry.len))
        return server->is_ip && network_covers(network, &server->ip);

    occ_span port = cut_port(&entry);
    if (port.len && !occ_span_is(port, server->port))
        return false;
    if (!occ_ip_parse(&ip, entry.text, entry.len))
        return !server->is_ip && domain_covers(entry, server->host);
    ip = unmapped(ip);
    return server->is_ip && occ_ip_equal(&ip, &server->ip);
}

bool occ_no_proxy_covers(const char *list, const char *separators, const char *scheme,
                         const char *host, const char *port)
{
    target server = target_of(host, *port                               ? port
                                    : occ_streq_nocase(scheme, "https") ? "443"
                                                                        : "80");

    while (list && *(list += strspn(list, separators))) {
        occ_span entry = {list, strcspn(list, separators)};

        if (entry_covers(occ_span_trim(entry), &server))
            return true;
        list += entry.len;
    }
    return false;
}

bool occ_is_never_proxied(const char *host)
{
    static const occ_ip loopback = {6, {[15] = 1}};
    target server = target_of(host, "");

    if (!server.is_ip)
        return occ_streq(host, "localhost");
    return server.ip.family == 4 ? server.ip.bytes[0] == 127 : occ_ip_equal(&server.ip, &loopback);
}
