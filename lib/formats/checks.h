/* The string formats that rules, schemas and metadata share, each as Kubernetes defines it. */
#ifndef OCC_FORMATS_CHECKS_H
#define OCC_FORMATS_CHECKS_H

#include "formats/time.h"

/* Each check returns NULL if the text conforms, or else a static phrase that says what is wanted,
 * such as "must be at most 63 characters". */
typedef const char *occ_format_check(const char *text, size_t len);

occ_format_check occ_check_dns1123_label;
OCC_PRIVATE occ_format_check occ_check_dns1123_subdomain;
occ_format_check occ_check_dns1035_label;

/* The same for the start of a name, as in generateName: it may end with a hyphen. */
occ_format_check occ_check_dns1123_label_prefix;
occ_format_check occ_check_dns1123_subdomain_prefix;
occ_format_check occ_check_dns1035_label_prefix;

occ_format_check occ_check_qualified_name;
occ_format_check occ_check_label_value;

/* OpenAPI's formats uri, uuid, byte, date, date-time and duration. */
occ_format_check occ_check_uri;
occ_format_check occ_check_uuid;
occ_format_check occ_check_base64;
occ_format_check occ_check_date;
occ_format_check occ_check_date_time;
occ_format_check occ_check_duration;

/* The values of strings in those formats. False if the text is malformed. */
bool occ_read_date(occ_time *time, const char *text, size_t len);
bool occ_read_date_time(occ_time *time, const char *text, size_t len);
bool occ_read_duration(int64_t *nanos, const char *text, size_t len);

#endif
