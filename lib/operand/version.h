/* An operand's versions: SemVer or just X.Y, with or without a leading "v". */
#ifndef OCC_OPERAND_VERSION_H
#define OCC_OPERAND_VERSION_H

#include "operand/common.h"

/* A minor version as one number that sorts: its major times OCC_MAJOR, plus its minor. */
typedef int64_t occ_minor;

#define OCC_MAJOR INT64_C(1000000000)
#define OCC_NO_MINOR INT64_C(-1)

/* For printf: "%u.%u". */
#define OCC_MINOR_PARTS(minor) (unsigned)((minor) / OCC_MAJOR), (unsigned)((minor) % OCC_MAJOR)

/* The X.Y that any text starts with, or OCC_NO_MINOR. */
occ_minor occ_minor_of(const char *text);

bool occ_release_is_valid(const char *text);

/* These take valid versions. X.Y sorts as X.Y.0. */
bool occ_release_is_minor_only(const char *version);
bool occ_release_is_preview(const char *version);
int occ_release_compare(const char *a, const char *b);

#endif
