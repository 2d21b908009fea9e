/* "Did you mean": offer every candidate, then read `best`, which stays NULL if none is close. */
#ifndef OCC_BASE_SUGGEST_H
#define OCC_BASE_SUGGEST_H

#include "base/common.h"

typedef struct occ_suggestion {
    const char *word; /* the only member to set */
    const char *best;
    size_t distance;
} occ_suggestion;

/* `candidate` must outlive the suggestion. Of equally close ones the first is kept. */
void occ_suggest(occ_suggestion *suggestion, const char *candidate);

#endif
