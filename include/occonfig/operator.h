/* Reporting an operator's state in its ClusterOperator, as the version operator expects it. */
#ifndef OCCONFIG_OPERATOR_H
#define OCCONFIG_OPERATOR_H

#include <occonfig/reader.h>

OCCONFIG_BEGIN_DECLS

typedef enum occonfig_sync {
    OCCONFIG_SYNC_STARTED = 0, /* Progressing, while the reported versions are not the wanted */
    OCCONFIG_SYNC_DONE = 1,   /* Available, not Progressing, not Degraded, at the wanted versions */
    OCCONFIG_SYNC_FAILED = 2, /* Degraded; in an update, only after 20 minutes of Progressing */
} occonfig_sync;

/* Writes the status that follows from `sync`, first creating the ClusterOperator if there is none.
 *
 * `wanted` is the ClusterOperator as its manifest has it: a name, and any of status.versions,
 * status.relatedObjects and status.conditions. Its conditions are set as they stand, which is how
 * to report Upgradeable=False. `message` may be NULL, and any bytes of it that are not UTF-8
 * become U+FFFD. `now` is in Unix seconds.
 *
 * Nothing is written if nothing changes, and a conflict is retried. Needs `get` and `create` on
 * clusteroperators, and `update` on clusteroperators/status. `stored` may be NULL; otherwise
 * release `*stored` with occonfig_object_unref(). */
OCCONFIG_API occonfig_code occonfig_operator_report(const occonfig_object **stored,
                                                    occonfig_reader *reader,
                                                    const occonfig_object *wanted,
                                                    occonfig_sync sync, const char *message,
                                                    int64_t now, occonfig_error **error);

#if OCCONFIG_ABI_LEVEL >= 2

typedef struct occonfig_report_options {
    size_t size;
    const char *reason; /* such as "QuotaExceeded", for the condition that gets the message */

    /* How long syncs must have failed before the operator is Degraded; no time by default. Until
     * one is done, the condition SyncFailing says since when, so the time holds across restarts. */
    int64_t inertia_ms;
    const char *field_manager;      /* who the writes are recorded under */
    const occonfig_strings *remove; /* the types of conditions that are no longer wanted */
} occonfig_report_options;

/* As occonfig_operator_report(), except that only a sync that is done makes Upgradeable True again.
 * OCCONFIG_EARGUMENT for a reason that is not a CamelCase word, and for the removal of Available,
 * Progressing, Degraded or a condition of `wanted`. */
OCCONFIG_API_SINCE(2)
occonfig_code occonfig_operator_report_with(const occonfig_object **stored, occonfig_reader *reader,
                                            const occonfig_object *wanted, occonfig_sync sync,
                                            const char *message, int64_t now,
                                            const occonfig_report_options *options,
                                            occonfig_error **error);

#endif

OCCONFIG_END_DECLS

#endif
