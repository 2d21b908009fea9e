/* The steps of a JSON Pointer (RFC 6901), read in place. */
#ifndef OCC_VALUE_POINTER_H
#define OCC_VALUE_POINTER_H

#include "base/buffer.h"
#include "value/value.h"

/* One step, still escaped. What is left of the pointer starts at `text + len`. */
typedef struct occ_step {
    const char *text;
    size_t len;
} occ_step;

bool occ_pointer_is_valid(const char *pointer);

/* The first step of a valid pointer that is not empty. */
occ_step occ_pointer_step(const char *pointer);

/* The member or item that the step names, or NULL. */
const occonfig_value *occ_step_follow(occ_step step, const occonfig_value *parent);

/* The step as a list index; SIZE_MAX if it is none. */
size_t occ_step_index(occ_step step);

/* Adds the key that the step stands for. */
void occ_step_add_key(occ_buffer *out, occ_step step);

#endif
