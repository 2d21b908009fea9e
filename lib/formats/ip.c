#include "formats/ip.h"

#include <arpa/inet.h>
#include <stdio.h>

#include "base/number.h"
#include "base/text.h"

bool occ_ip_parse(occ_ip *ip, const char *text, size_t len)
{
    char terminated[OCC_IP_SIZE];

    if (!len || len >= sizeof terminated || memchr(text, '\0', len))
        return false;
    memcpy(terminated, text, len);
    terminated[len] = '\0';
    *ip = (occ_ip){.family = strchr(terminated, ':') ? 6 : 4};
    return inet_pton(ip->family == 6 ? AF_INET6 : AF_INET, terminated, ip->bytes) == 1;
}

bool occ_cidr_parse(occ_cidr *cidr, const char *text, size_t len)
{
    const char *slash = len ? memchr(text, '/', len) : NULL;
    int64_t prefix;

    if (!slash || !occ_ip_parse(&cidr->ip, text, (size_t)(slash - text)))
        return false;
    size_t digits = (size_t)(text + len - slash - 1);
    if (!occ_parse_int(&prefix, slash + 1, digits) || !occ_is_digit(slash[1]) ||
        (slash[1] == '0' && digits > 1) || prefix > occ_ip_bits(&cidr->ip))
        return false;
    cidr->prefix = (unsigned char)prefix;
    return true;
}

/* Returns the length without leading zeros, or 0 if that is too long for a network. */
static size_t strip_zeros(char out[OCC_IP_SIZE + 8], const char *text, size_t len)
{
    size_t kept = 0;
    for (size_t i = 0; i < len; i++) {
        bool leads = !kept || occ_hex_value(out[kept - 1]) < 0;
        if (leads && text[i] == '0' && i + 1 < len && occ_hex_value(text[i + 1]) >= 0)
            continue;
        if (kept == OCC_IP_SIZE + 8)
            return 0;
        out[kept++] = text[i];
    }
    return kept;
}

bool occ_ip_parse_sloppy(occ_ip *ip, const char *text, size_t len)
{
    char plain[OCC_IP_SIZE + 8];
    return occ_ip_parse(ip, plain, strip_zeros(plain, text, len));
}

bool occ_cidr_parse_sloppy(occ_cidr *cidr, const char *text, size_t len)
{
    char plain[OCC_IP_SIZE + 8];
    return occ_cidr_parse(cidr, plain, strip_zeros(plain, text, len));
}

bool occ_cidr_parse_padded(occ_cidr *cidr, const char *text, size_t len)
{
    const char *slash = len ? memchr(text, '/', len) : NULL;

    return slash && occ_ip_parse(&cidr->ip, text, (size_t)(slash - text)) &&
           occ_cidr_parse_sloppy(cidr, text, len);
}

bool occ_ip_is_mapped(const occ_ip *ip)
{
    static const unsigned char prefix[12] = {[10] = 0xFF, 0xFF};
    return ip->family == 6 && memcmp(ip->bytes, prefix, sizeof prefix) == 0;
}

char *occ_ip_format(char out[OCC_IP_SIZE], const occ_ip *ip)
{
    const unsigned char *bytes = ip->bytes;

    inet_ntop(ip->family == 6 ? AF_INET6 : AF_INET, bytes, out, OCC_IP_SIZE);
    /* libc writes ::1:2 with dots, as the long-retired IPv4-compatible form. */
    if (ip->family == 6 && strchr(out, '.') && !occ_ip_is_mapped(ip))
        snprintf(out, OCC_IP_SIZE, "::%x:%x", bytes[12] << 8 | bytes[13],
                 bytes[14] << 8 | bytes[15]);
    return out;
}

occ_ip occ_cidr_network(const occ_cidr *cidr)
{
    occ_ip network = cidr->ip;
    for (unsigned bit = cidr->prefix; bit < 128; bit++)
        network.bytes[bit / 8] &= (unsigned char)~(0x80U >> bit % 8);
    return network;
}

bool occ_cidr_contains(const occ_cidr *cidr, const occ_ip *ip)
{
    occ_ip ours = occ_cidr_network(cidr), theirs = occ_cidr_network(&(occ_cidr){*ip, cidr->prefix});
    return occ_ip_equal(&ours, &theirs);
}
