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
 * to report Upgradeable=False. `message` may be NULL, and `now` is in Unix seconds.
 *
 * Nothing is written if nothing changes, and a conflict is retried. Needs `get` and `create` on
 * clusteroperators, and `update` on clusteroperators/status. `stored` may be NULL; otherwise
 * release `*stored` with occonfig_object_unref(). */
OCCONFIG_API occonfig_code occonfig_operator_report(const occonfig_object **stored,
                                                    occonfig_reader *reader,
                                                    const occonfig_object *wanted,
                                                    occonfig_sync sync, const char *message,
                                                    int64_t now, occonfig_error **error);

OCCONFIG_END_DECLS

#endif
