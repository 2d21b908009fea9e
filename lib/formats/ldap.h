/* LDAP URLs and search filters, accepted as by OpenShift's OAuth server.
 *
 * Each check returns NULL, or as a format check does a static phrase that says what is wanted.
 * `scratch` is added to, and the answer means nothing if it has failed.
 */
#ifndef OCC_FORMATS_LDAP_H
#define OCC_FORMATS_LDAP_H

#include "formats/url.h"

/* ldap[s]://HOST/BASE?ATTRIBUTES?SCOPE?FILTER?EXTENSIONS, of which all but the scheme may be left
 * out. */
const char *occ_check_ldap_url(occ_url *url, occ_buffer *scratch, const char *text, size_t len);

/* The grammar is go-ldap's, which is looser than RFC 4515. */
const char *occ_check_ldap_filter(occ_buffer *scratch, const char *text, size_t len);

#endif
