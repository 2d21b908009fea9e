/* URLs, IP addresses and networks. A URL is held as its text, and an address as a network of one.
 */
#include "cel/library.h"
#include "formats/ip.h"

/* URLs */

static bool is_request_url(const cel_call *call)
{
    occ_url url;
    cel_value text = call->args[0];
    return cel_toil(call->run, text.len) && occ_url_parse_request(&url, text.text, text.len);
}

static cel_value is_url(const cel_call *call)
{
    return cel_bool(is_request_url(call));
}

static cel_value read_url(const cel_call *call)
{
    occ_url url;
    cel_value text = call->args[0];
    cel_charge_scan(call->run, text.len);
    if (!is_request_url(call) || !occ_url_parse(&url, text.text, text.len))
        return occ_cel_error_about(call->run, "not a URL: ", text);
    return cel_text(CEL_URL, text.text, text.len);
}

static cel_value unescaped(cel_run *run, occ_span part, bool query)
{
    if (!occ_url_unescape(&run->text, part, query))
        return cel_error("malformed escape");
    return occ_cel_take_text(run, CEL_STRING);
}

/* Until the query is all read, each key's list is a cel_gathered. */
static void add_parameter(cel_run *run, cel_gathered *entries, cel_value key, cel_value value)
{
    cel_value values;
    if (!occ_cel_lookup(&values, run, cel_collection(CEL_MAP, entries->items, entries->len / 2),
                        key)) {
        values = occ_cel_box(run, CEL_LIST, &(cel_gathered){0}, sizeof(cel_gathered));
        if (cel_failed(values) || !occ_cel_gather(run, entries, key) ||
            !occ_cel_gather(run, entries, values))
            return;
    }
    occ_cel_gather(run, (cel_gathered *)values.data, value);
}

/* Malformed parameters are left out, as by Go's URL.Query. */
static cel_value read_query(cel_run *run, occ_span rest)
{
    cel_gathered entries = {0};
    while (rest.len && run->ticks >= 0) {
        occ_span name = rest;
        rest = occ_span_cut(&name, '&');
        if (name.len == 0 || memchr(name.text, ';', name.len))
            continue;
        cel_value value = unescaped(run, occ_span_cut(&name, '='), true);
        cel_value key = unescaped(run, name, true);
        if (!cel_failed(key) && !cel_failed(value))
            add_parameter(run, &entries, key, value);
    }
    if (run->ticks < 0)
        return cel_stopped();
    for (size_t i = 1; i < entries.len; i += 2) {
        const cel_gathered *values = entries.items[i].data;
        entries.items[i] = cel_collection(CEL_LIST, values->items, values->len);
    }
    return cel_collection(CEL_MAP, entries.items, entries.len / 2);
}

enum url_part {
    SCHEME,
    HOST,
    HOSTNAME,
    PORT,
    PATH,
    QUERY,
};

static cel_value url_part(const cel_call *call)
{
    cel_run *run = call->run;
    occ_url url;
    cel_toil(run, call->args[0].len);
    occ_url_parse(&url, call->args[0].text, call->args[0].len);
    switch (call->variant) {
    case SCHEME:
        for (size_t i = 0; i < url.scheme.len; i++)
            occ_buffer_putc(&run->text, (char)occ_to_lower(url.scheme.text[i]));
        return occ_cel_take_text(run, CEL_STRING);
    case HOST:
        return unescaped(run, url.host, false);
    case HOSTNAME:
        return unescaped(run, url.hostname, false);
    case PORT:
        return cel_string(url.port.text, url.port.len);
    case PATH:
        occ_url_add_escaped_path(&run->text, &url);
        return occ_cel_take_text(run, CEL_STRING);
    default:
        return read_query(run, url.query);
    }
}

/* Addresses and networks */

static bool parse_network(occ_cidr *cidr, int kind, cel_value text)
{
    if (kind == CEL_CIDR)
        return occ_cidr_parse(cidr, text.text, text.len) && !occ_ip_is_mapped(&cidr->ip);
    if (!occ_ip_parse(&cidr->ip, text.text, text.len))
        return false;
    cidr->prefix = (unsigned char)occ_ip_bits(&cidr->ip);
    return !occ_ip_is_mapped(&cidr->ip);
}

static cel_value network_from(cel_run *run, int kind, cel_value text)
{
    occ_cidr cidr;
    if (cel_charge_scan(run, text.len) && parse_network(&cidr, kind, text))
        return occ_cel_box(run, (cel_kind)kind, &cidr, sizeof cidr);
    return occ_cel_error_about(run, kind == CEL_IP ? "not an IP address: " : "not a CIDR: ", text);
}

bool occ_cel_same_network(cel_value a, cel_value b)
{
    const occ_cidr *x = a.data, *y = b.data;
    return x->prefix == y->prefix && occ_ip_equal(&x->ip, &y->ip);
}

void occ_cel_add_network(occ_buffer *out, cel_value address_or_network)
{
    const occ_cidr *cidr = address_or_network.data;
    char text[OCC_IP_SIZE];
    occ_buffer_puts(out, occ_ip_format(text, &cidr->ip));
    if (address_or_network.kind == CEL_CIDR)
        occ_buffer_printf(out, "/%d", cidr->prefix);
}

static cel_value is_network(const cel_call *call)
{
    occ_cidr cidr;
    return cel_bool(cel_charge_scan(call->run, call->args[0].len) &&
                    parse_network(&cidr, call->variant, call->args[0]));
}

static cel_value read_network(const cel_call *call)
{
    return network_from(call->run, call->variant, call->args[0]);
}

static cel_value is_canonical(const cel_call *call)
{
    cel_value address = network_from(call->run, CEL_IP, call->args[0]);
    if (cel_failed(address))
        return address;
    const occ_cidr *cidr = address.data;
    char text[OCC_IP_SIZE];
    return cel_bool(occ_span_is(cel_span(call->args[0]), occ_ip_format(text, &cidr->ip)));
}

static cel_value family(const cel_call *call)
{
    const occ_cidr *cidr = call->args[0].data;
    return cel_int(cidr->ip.family);
}

enum scope {
    UNSPECIFIED,
    LOOPBACK,
    LINK_LOCAL_UNICAST,
    LINK_LOCAL_MULTICAST,
    GLOBAL_UNICAST,
    OTHER_GROUP, /* multicast or broadcast */
};

static enum scope scope_of(const occ_ip *ip)
{
    static const unsigned char zeros[16];
    const unsigned char *b = ip->bytes;
    if (memcmp(b, zeros, 16) == 0)
        return UNSPECIFIED;
    if (ip->family == 4 ? b[0] == 127 : memcmp(b, zeros, 15) == 0 && b[15] == 1)
        return LOOPBACK;
    if (ip->family == 4 ? b[0] == 169 && b[1] == 254 : b[0] == 0xFE && b[1] >> 6 == 2)
        return LINK_LOCAL_UNICAST;
    if (ip->family == 4 ? b[0] == 224 && !b[1] && !b[2] : b[0] == 0xFF && (b[1] & 0xF) == 2)
        return LINK_LOCAL_MULTICAST;
    if (ip->family == 4 ? b[0] >> 4 == 0xE || (b[0] & b[1] & b[2] & b[3]) == 0xFF : b[0] == 0xFF)
        return OTHER_GROUP;
    return GLOBAL_UNICAST;
}

static cel_value has_scope(const cel_call *call)
{
    const occ_cidr *cidr = call->args[0].data;
    return cel_bool((int)scope_of(&cidr->ip) == call->variant);
}

static cel_value contains(const cel_call *call)
{
    cel_value other = call->args[1];
    if (other.kind == CEL_STRING)
        other = network_from(call->run, call->variant, other);
    if (cel_failed(other))
        return other;
    const occ_cidr *outer = call->args[0].data, *inner = other.data;
    return cel_bool(outer->prefix <= inner->prefix && occ_cidr_contains(outer, &inner->ip));
}

static cel_value address_of(const cel_call *call)
{
    const occ_cidr *cidr = call->args[0].data;
    occ_cidr address = {cidr->ip, (unsigned char)occ_ip_bits(&cidr->ip)};
    return occ_cel_box(call->run, CEL_IP, &address, sizeof address);
}

static cel_value masked(const cel_call *call)
{
    const occ_cidr *cidr = call->args[0].data;
    occ_cidr network = {occ_cidr_network(cidr), cidr->prefix};
    return occ_cel_box(call->run, CEL_CIDR, &network, sizeof network);
}

static cel_value prefix_length(const cel_call *call)
{
    const occ_cidr *cidr = call->args[0].data;
    return cel_int(cidr->prefix);
}

const cel_function occ_cel_network_functions[] = {
    {"isURL", "s", 0, is_url},
    {"url", "s", 0, read_url},
    {"getScheme", ".U", SCHEME, url_part},
    {"getHost", ".U", HOST, url_part},
    {"getHostname", ".U", HOSTNAME, url_part},
    {"getPort", ".U", PORT, url_part},
    {"getEscapedPath", ".U", PATH, url_part},
    {"getQuery", ".U", QUERY, url_part},
    {"isIP", "s", CEL_IP, is_network},
    {"ip", "s", CEL_IP, read_network},
    {"ip.isCanonical", "s", 0, is_canonical},
    {"family", ".I", 0, family},
    {"isUnspecified", ".I", UNSPECIFIED, has_scope},
    {"isLoopback", ".I", LOOPBACK, has_scope},
    {"isLinkLocalUnicast", ".I", LINK_LOCAL_UNICAST, has_scope},
    {"isLinkLocalMulticast", ".I", LINK_LOCAL_MULTICAST, has_scope},
    {"isGlobalUnicast", ".I", GLOBAL_UNICAST, has_scope},
    {"isCIDR", "s", CEL_CIDR, is_network},
    {"cidr", "s", CEL_CIDR, read_network},
    {"containsIP", ".CI", CEL_IP, contains},
    {"containsIP", ".Cs", CEL_IP, contains},
    {"containsCIDR", ".CC", CEL_CIDR, contains},
    {"containsCIDR", ".Cs", CEL_CIDR, contains},
    {"ip", ".C", 0, address_of},
    {"masked", ".C", 0, masked},
    {"prefixLength", ".C", 0, prefix_length},
    {""},
};
