/* IP addresses and networks, in the strict notation of Go's net/netip: no leading zeros, no zone.
 */
#ifndef OCC_FORMATS_IP_H
#define OCC_FORMATS_IP_H

#include "base/common.h"

typedef struct occ_ip {
    unsigned char family;    /* 4 or 6, as written: "::ffff:192.0.2.1" is 6 */
    unsigned char bytes[16]; /* IPv4 has the first four, and zeros after them */
} occ_ip;

typedef struct occ_cidr {
    occ_ip ip; /* as written, host bits included */
    unsigned char prefix;
} occ_cidr;

enum {
    OCC_IP_SIZE = 48,
};

bool occ_ip_parse(occ_ip *ip, const char *text, size_t len);
bool occ_cidr_parse(occ_cidr *cidr, const char *text, size_t len);

/* net.ParseCIDR, which lets the length have leading zeros. */
bool occ_cidr_parse_padded(occ_cidr *cidr, const char *text, size_t len);

/* Kubernetes' "sloppy" parsers, from when Go let every number have leading zeros. */
bool occ_ip_parse_sloppy(occ_ip *ip, const char *text, size_t len);
bool occ_cidr_parse_sloppy(occ_cidr *cidr, const char *text, size_t len);

/* Writes the canonical form (RFC 5952) and returns `out`. */
char *occ_ip_format(char out[OCC_IP_SIZE], const occ_ip *ip);

static inline unsigned occ_ip_bits(const occ_ip *ip)
{
    return ip->family == 4 ? 32 : 128;
}

static inline bool occ_ip_equal(const occ_ip *a, const occ_ip *b)
{
    return memcmp(a, b, sizeof *a) == 0;
}

/* Whether it is an IPv4 address in IPv6 form. */
bool occ_ip_is_mapped(const occ_ip *ip);

/* The address with its host bits cleared. */
occ_ip occ_cidr_network(const occ_cidr *cidr);
bool occ_cidr_contains(const occ_cidr *cidr, const occ_ip *ip);

#endif
