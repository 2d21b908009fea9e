/* Bundles of certificates, read as Go reads them: an entry that is broken is left out, where
 * OpenSSL would refuse all of them. */
#ifndef OCC_KUBE_BUNDLE_H
#define OCC_KUBE_BUNDLE_H

#include "base/buffer.h"

/* Adds the PEM entries of `text` that have the form of a certificate. */
void occ_bundle_add(occ_buffer *out, const char *text);

#endif
