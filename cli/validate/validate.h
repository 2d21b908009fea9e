/* The parts of `validate` and `crds`. */
#ifndef CLI_VALIDATE_VALIDATE_H
#define CLI_VALIDATE_VALIDATE_H

#include <occonfig/validate.h>

#include "packed.h"

extern const cli_command cli_validate_command, cli_crds_command;

/* schema.c */

/* clang-format off */
#define CLI_VARIANT_FLAGS \
    {"release", 0, "RELEASE", "the OpenShift release, such as 4.18; the newest by default"}, \
    {"feature-set", 0, "NAME", "the feature set, such as TechPreviewNoUpgrade; Default by default"}, \
    {"profile", 0, "SelfManagedHA|Hypershift", "the cluster profile; SelfManagedHA by default"}
/* clang-format on */

/* These print what went wrong. After CLI_YES, release `*schema` with occonfig_schema_unref(). */
cli_exit cli_builtin_schema(const occonfig_schema **schema, const cli_args *args);

/* Also heeds --crds and --from-cluster. */
cli_exit cli_chosen_schema(const occonfig_schema **schema, const cli_args *args);

/* olds.c */

typedef struct cli_old cli_old;

/* Zeroed is none. */
typedef struct cli_olds {
    const occonfig_objects *objects;
    cli_old *sorted;
} cli_olds;

/* Prints what went wrong. Call cli_olds_free() either way. */
cli_exit cli_olds_load(cli_olds *olds, const char *path);

/* The old object that `object` replaces, or NULL. */
const occonfig_object *cli_olds_find(const cli_olds *olds, const occonfig_object *object);
void cli_olds_free(cli_olds *olds);

/* batch.c */

/* One file, and once it is judged, what came of it. */
typedef struct cli_job {
    char *path;
    bool found; /* in a directory, rather than named */

    char *text;
    size_t len;
    const occonfig_verdict **verdicts;
    size_t verdict_count, capacity;
    size_t documents;
    size_t skipped;        /* documents that are no Kubernetes objects */
    occonfig_error *error; /* that ended the file's checks */
    bool done;
} cli_job;

/* Zeroed is empty. */
typedef struct cli_batch {
    const occonfig_schema *schema;
    occonfig_validate_options options;
    cli_olds olds;
    occonfig_strings excluded; /* patterns for what to skip in directories */
    bool shows_progress;       /* on standard error, once the work turns out long */
    cli_job *jobs;
    size_t len, capacity;
} cli_batch;

/* Adds a file, or the manifests of a directory or a packed archive in order of name. Prints what
 * went wrong. */
cli_exit cli_batch_add(cli_batch *batch, const char *path);
cli_exit cli_batch_add_file(cli_batch *batch, const char *path, bool found);
bool cli_batch_excludes(const cli_batch *batch, const char *path);
bool cli_is_manifest(const char *name);

/* Takes out the jobs after the first `keep`, which have not been run. */
void cli_batch_drop(cli_batch *batch, size_t keep);

/* Judges the files on every core, and calls `report` with each in order, in this thread. */
void cli_batch_run(cli_batch *batch, void (*report)(const cli_job *job, void *data), void *data);
void cli_batch_free(cli_batch *batch);

/* packed.c. These print what went wrong. */

/* The jobs get their text at once. */
cli_exit cli_batch_add_packed(cli_batch *batch, cli_packed *packed, const char *path);

/* As occonfig_schema_load(), but `path` may be a packed archive. */
cli_exit cli_load_schema(const occonfig_schema **schema, const char *path,
                         const occonfig_schema_options *options);

/* text.c. Each finding with its line, for people. */

void cli_print_findings(const cli_job *job);

/* What to call a finding's field: "items[2].spec.name" in a list. For free(); NULL if no memory. */
char *cli_finding_field(const occonfig_verdict *verdict, const occonfig_cause *cause);

/* Whether a check was left out for a reason that the user cannot expect. */
bool cli_is_gap(const occonfig_cause *not_checked);

/* sarif.c. A SARIF 2.1.0 log, written on standard output as the files come. */

typedef struct cli_sarif {
    size_t results;
    bool failed;
} cli_sarif;

void cli_sarif_begin(void);
void cli_sarif_add(cli_sarif *log, const cli_job *job);
cli_exit cli_sarif_end(const cli_sarif *log, bool successful);

#endif
