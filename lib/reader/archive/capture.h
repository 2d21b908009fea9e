/* When a must-gather or an Insights archive was made. */
#ifndef OCC_READER_CAPTURE_H
#define OCC_READER_CAPTURE_H

#include <occonfig/value.h>

#include "base/span.h"

/* Zeroed at first. Times are Unix seconds. */
typedef struct occ_capture {
    bool is_due;     /* the files were gathered from a cluster, rather than written for one */
    int64_t ended;   /* as the archive states it */
    int64_t reached; /* the latest that is known to have passed */
} occ_capture;

/* Takes in a file that is OCC_DATING. One that says nothing is passed over. */
void occ_capture_read(occ_capture *capture, const char *path, occ_span text);

/* Takes in the times that an object records. Call it after all the files are read. */
void occ_capture_see(occ_capture *capture, const occonfig_value *value);

/* 0 if there is none. */
static inline int64_t occ_capture_time(const occ_capture *capture)
{
    return capture->ended ? capture->ended : capture->reached;
}

#endif
