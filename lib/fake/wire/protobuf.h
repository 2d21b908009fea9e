#ifndef OCC_FAKE_WIRE_PROTOBUF_H
#define OCC_FAKE_WIRE_PROTOBUF_H

#include "value/value.h"

/* Reads a body of application/vnd.kubernetes.protobuf into the object's JSON form, with its
 * apiVersion and kind. OCCONFIG_ESYNTAX if it is malformed, OCCONFIG_EUNSUPPORTED if its kind is
 * not one of those in lib/native/. */
occonfig_code occ_protobuf_read(const occonfig_value **object, occ_arena *arena, const char *body,
                                size_t len, occonfig_error **error);

#endif
