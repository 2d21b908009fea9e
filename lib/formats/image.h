/* References to container images, and the scopes that registries' settings name. */
#ifndef OCC_FORMATS_IMAGE_H
#define OCC_FORMATS_IMAGE_H

#include "base/span.h"
#include "formats/checks.h"

/* Parts of the text that was parsed. `text` is NULL in a part that is not there. */
typedef struct occ_image {
    occ_span name;       /* "quay.io:443/team/app" */
    occ_span host, path; /* its halves: "quay.io:443" and "team/app" */
    occ_span tag, digest;
} occ_image;

/* Reads a reference that starts with its registry's host. Returns NULL, or as a format check does a
 * static phrase that says what is wanted. */
const char *occ_image_parse(occ_image *image, const char *text, size_t len);

/* A mirror is a host, with a port and a path if it likes. A source may also be "*.DOMAIN". */
occ_format_check occ_check_image_mirror;
occ_format_check occ_check_image_source;

#endif
