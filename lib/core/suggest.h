/* "Did you mean": offer every candidate, then read `best`, which stays NULL if none is close. */
#ifndef OCC_CORE_SUGGEST_H
#define OCC_CORE_SUGGEST_H

#include "core/common.h"

typedef struct occ_suggestion {
    const char *word; /* the only member to set */
    const char *best;
    size_t distance;
} occ_suggestion;

/* `candidate` must outlive the suggestion. Of equally close ones the first is kept. */
OCC_PRIVATE void occ_suggest(occ_suggestion *suggestion, const char *candidate);

#endif
