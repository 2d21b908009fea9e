/* The files of one run. All are read before any is judged, since objects may bear on each other. */
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "validate/validate.h"

cli_exit cli_batch_add_file(cli_batch *batch, const char *path, bool found)
{
    if (batch->len == batch->capacity) {
        size_t capacity = batch->capacity * 2 + 4;
        cli_job *jobs = reallocarray(batch->jobs, capacity, sizeof(*jobs));
        if (!jobs)
            return cli_error("out of memory");
        batch->jobs = jobs;
        batch->capacity = capacity;
    }
    batch->jobs[batch->len] = (cli_job){.path = strdup(path), .found = found};
    if (!batch->jobs[batch->len].path)
        return cli_error("out of memory");
    batch->len++;
    return CLI_YES;
}

static cli_exit add_directory(cli_batch *batch, const char *path)
{
    const occonfig_manifest_files *files;
    occonfig_error *error;
    if (occonfig_manifest_files_find(&files, path, &batch->excluded, &error) != OCCONFIG_OK)
        return cli_fail(error);
    cli_exit status = CLI_YES;
    for (size_t i = 0; i < files->paths->len && status == CLI_YES; i++)
        status = cli_batch_add_file(batch, files->paths->items[i], true);
    for (size_t i = 0; i < files->faults->len; i++)
        status = cli_error("%s", files->faults->items[i]);
    occonfig_manifest_files_free(files);
    return status;
}

cli_exit cli_batch_add(cli_batch *batch, const char *path)
{
    size_t before = batch->len;
    struct stat info;
    cli_packed *packed;
    occonfig_error *error;

    if (cli_packed_open(&packed, path, &error) != OCCONFIG_OK)
        return cli_fail(error);
    if (!packed && (stat(path, &info) != 0 || !S_ISDIR(info.st_mode)))
        return cli_batch_add_file(batch, path, false);

    cli_exit status =
        packed ? cli_batch_add_packed(batch, packed, path) : add_directory(batch, path);
    cli_packed_close(packed);
    if (status == CLI_YES && batch->len == before)
        return cli_error("%s holds no .yaml, .yml or .json file%s", cli_input_name(path),
                         batch->excluded.len ? " that is not excluded" : "");
    return status;
}

void cli_batch_drop(cli_batch *batch, size_t keep)
{
    while (batch->len > keep) {
        cli_job_release(&batch->jobs[--batch->len]);
        free(batch->jobs[batch->len].path);
    }
}

/* Counts the objects that bear on others, and lists them in `into` unless that is NULL. */
static size_t gather(const occonfig_object **into, const cli_batch *batch)
{
    size_t count = 0;
    for (size_t n = 0; n < batch->len; n++) {
        const occonfig_manifests *manifests = batch->jobs[n].manifests;
        for (size_t i = 0; manifests && i < manifests->len; i++) {
            if (manifests->items[i]->bears_on_others && into)
                into[count] = manifests->items[i]->object;
            count += manifests->items[i]->bears_on_others;
        }
    }
    return count;
}

typedef struct reporter {
    const cli_judge *judge;
    cli_report_fn *report;
    void *data;
} reporter;

static void report_all(cli_job *job, void *data)
{
    const reporter *to = data;
    for (to->report(job, to->data); !cli_job_is_judged(job); to->report(job, to->data)) {
        cli_job_drop_verdicts(job);
        cli_job_judge(job, to->judge);
    }
    cli_job_release(job);
}

cli_exit cli_batch_run(cli_batch *batch, cli_report_fn *report, void *data)
{
    cli_crew_run(batch, &(cli_step){"read", cli_job_read});

    const occonfig_object **items = calloc(gather(NULL, batch) + 1, sizeof(*items));
    occonfig_objects together = {items ? gather(items, batch) : 0, items};
    if (!items || !cli_drop_repeats(items, &together.len)) {
        free(items);
        return cli_error("out of memory");
    }
    for (size_t i = 0; i < together.len; i++)
        occonfig_object_ref(items[i]);

    reporter to = {&batch->judge, report, data};
    batch->judge.options.together = &together;
    cli_crew_run(batch, &(cli_step){"checked", cli_job_judge, report_all, &to});
    batch->judge.options.together = NULL;
    for (size_t i = 0; i < together.len; i++)
        occonfig_object_unref(items[i]);
    free(items);
    return CLI_YES;
}

void cli_batch_free(cli_batch *batch)
{
    cli_batch_drop(batch, 0);
    free(batch->jobs);
    free((void *)batch->excluded.items);
    cli_olds_free(&batch->judge.olds);
    occonfig_reader_close(batch->judge.against);
    occonfig_schema_unref(batch->judge.schema);
}
