/* The parts of `validate` and `crds`. */
#ifndef CLI_VALIDATE_VALIDATE_H
#define CLI_VALIDATE_VALIDATE_H

#include <occonfig/manifest.h>
#include <occonfig/reader.h>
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

/* Also heeds --crds and --from-cluster, and takes what the flags leave open from `against`, which
 * may be NULL. */
cli_exit cli_chosen_schema(const occonfig_schema **schema, const cli_args *args,
                           occonfig_reader *against);

/* Opens what --against or --against-cluster names; `*reader` is NULL with neither. */
cli_exit cli_open_against(occonfig_reader **reader, const cli_args *args);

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

/* Of the objects with one type and name, keeps the last. False if out of memory. */
bool cli_drop_repeats(const occonfig_object **objects, size_t *len);

/* job.c */

enum {
    CLI_VERDICTS_AT_ONCE = 64, /* of one file, whose lists may be far longer than memory holds */
};

/* One file. It is read, and then judged and reported a few objects at a time. */
typedef struct cli_job {
    char *path;
    bool found; /* in a directory, rather than named */

    char *text;
    size_t len;
    const occonfig_manifests *manifests;
    size_t documents, skipped; /* as the manifests had them */
    size_t judged;             /* how many of the manifests */

    const occonfig_verdict **verdicts; /* that are not reported yet */
    size_t verdict_count;
    occonfig_error *error; /* that ended the file's checks */

    const char **lines; /* where each starts, and then the end; made when one is first quoted */
    size_t line_count;
    bool done; /* with the present step */
} cli_job;

/* How each object is judged. */
typedef struct cli_judge {
    const occonfig_schema *schema;
    occonfig_validate_options options;
    cli_olds olds;
    occonfig_reader *against;
    bool nested;
} cli_judge;

/* Reads the file unless it has its `text`, and finds its objects. */
void cli_job_read(cli_job *job, const cli_judge *judge);

/* Judges more objects, until the job holds CLI_VERDICTS_AT_ONCE verdicts. */
void cli_job_judge(cli_job *job, const cli_judge *judge);
bool cli_job_is_judged(const cli_job *job);

void cli_job_drop_verdicts(cli_job *job);
void cli_job_release(cli_job *job); /* all but its path and its counts */

/* batch.c */

/* Zeroed is empty. */
typedef struct cli_batch {
    cli_judge judge;
    occonfig_strings excluded; /* patterns for what to skip in directories */
    bool shows_progress;       /* on standard error, once the work turns out long */
    cli_job *jobs;
    size_t len, capacity;
} cli_batch;

/* Adds a file, or the manifests of a directory or a packed archive in order of name. Prints what
 * went wrong. */
cli_exit cli_batch_add(cli_batch *batch, const char *path);
cli_exit cli_batch_add_file(cli_batch *batch, const char *path, bool found);

/* Takes out the jobs after the first `keep`. */
void cli_batch_drop(cli_batch *batch, size_t keep);

/* Is given each file in order: again and again with its next verdicts, until it is judged. */
typedef void cli_report_fn(cli_job *job, void *data);

/* Judges the files on every core, and calls `report` in this thread. Prints what went wrong. */
cli_exit cli_batch_run(cli_batch *batch, cli_report_fn *report, void *data);
void cli_batch_free(cli_batch *batch);

/* packed.c. These print what went wrong. */

/* The jobs get their text at once. */
cli_exit cli_batch_add_packed(cli_batch *batch, cli_packed *packed, const char *path);

/* As occonfig_schema_load(), but `path` may be a packed archive. */
cli_exit cli_load_schema(const occonfig_schema **schema, const char *path,
                         const occonfig_schema_options *options);

/* crew.c */

typedef struct cli_step {
    const char *verb;                                   /* for the progress line: "read" */
    void (*work)(cli_job *job, const cli_judge *judge); /* in any thread */
    cli_report_fn *report;                              /* in order, in this one; may be NULL */
    void *data;
} cli_step;

/* Takes every job through the step. */
void cli_crew_run(cli_batch *batch, const cli_step *step);

/* report.c */

/* Judges the operands, prints the findings and the closing line, and gives the exit status. */
cli_exit cli_validate_operands(cli_batch *batch, const cli_args *args);

/* text.c. Each finding with its line, for people. */

void cli_print_findings(cli_job *job);

/* What to call a finding's field: "items[2].spec.name" in a list. For free(); NULL if no memory. */
char *cli_finding_field(const occonfig_verdict *verdict, const occonfig_cause *cause);

/* What to put after a message to say who refuses: " [admission]", " [operator]" or "". */
const char *cli_depth_tag(const occonfig_cause *cause);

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
