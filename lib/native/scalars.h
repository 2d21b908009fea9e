#ifndef OCC_NATIVE_SCALARS_H
#define OCC_NATIVE_SCALARS_H

#include "formats/time.h"
#include "native/native.h"

/* A value that is not null, as a server writes it after reading it as that type. NULL if it cannot
 * be read so. */
const occonfig_value *occ_native_scalar(occ_graft *graft, occ_native_type type,
                                        const occonfig_value *value);

/* What a server writes for a scalar that was never set. */
const occonfig_value *occ_native_zero(occ_native_type type);

/* "an integer of 32 bits" and so on, for messages. */
const char *occ_native_phrase(occ_native_type type);

/* Adds a time as its type is written. */
void occ_add_native_time(occ_buffer *out, occ_native_type type, occ_time time);

#endif
