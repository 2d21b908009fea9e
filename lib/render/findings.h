/* What is wrong or notable in an install-config, collected so that all is said at once. */
#ifndef OCC_RENDER_FINDINGS_H
#define OCC_RENDER_FINDINGS_H

#include "helper/task.h"

/* From the gravest. A use of an install-config tolerates some of these, and they become notes. */
typedef enum occ_severity {
    OCC_MALFORMED,   /* the value cannot be used */
    OCC_REFUSED,     /* every installer refuses it */
    OCC_REFUSED_NOW, /* the release's installer refuses it, but an older one may not have */
    OCC_LIKELY_SLIP, /* a note, which is shown among faults too because it may explain them */
    OCC_WORTH_A_NOTE,
} occ_severity;

typedef struct occ_findings {
    occ_arena *arena;
    occ_severity tolerated; /* the gravest that is no fault */
    occ_buffer faults, notes;
    size_t faults_left_out, notes_left_out;
} occ_findings;

/* The strings of `place` must outlive the findings. Saying the same thing again does nothing. */
void occ_findings_add(occ_findings *findings, occ_severity severity, occ_place place,
                      const char *format, va_list arguments) OCCONFIG_PRINTF(4, 0);

/* Whether there is a fault on that line. */
bool occ_findings_blame(const occ_findings *findings, size_t line);

/* Fails with all faults, in the order of the input, if there is one. */
occonfig_code occ_findings_check(occ_findings *findings, occonfig_error **error);

/* Gives the task's result its "notes". */
const occonfig_strings *occ_findings_emit_notes(occ_task *task, occ_findings *findings);
void occ_findings_free(occ_findings *findings);

#endif
