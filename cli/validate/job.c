/* One file: from its text to verdicts. */
#include <stdlib.h>
#include <string.h>

#include <occonfig/kind.h>

#include "validate/validate.h"

static occonfig_code fail_without_old(cli_job *job, const occonfig_object *object)
{
    const char *kind = occonfig_object_kind(object), *name = occonfig_object_name(object);
    return occonfig_error_set(&job->error, OCCONFIG_ENOTFOUND, "%s: --old has no %s named \"%s\"",
                              cli_input_name(job->path), kind ? kind : "object", name ? name : "");
}

static occonfig_code judge_one(const occonfig_verdict **verdict, cli_job *job,
                               const cli_judge *judge, const occonfig_manifest *manifest)
{
    const occonfig_object *object = manifest->object;
    occonfig_validate_options options = judge->options;
    bool takes_old = judge->olds.objects && !manifest->nested;

    options.item = manifest->item;
    options.allow_masked = manifest->masked;
    options.old = takes_old ? cli_olds_find(&judge->olds, object) : NULL;
    if (manifest->nested)
        options.request = OCCONFIG_REQUEST_NESTED;
    if (judge->against)
        return occonfig_validate_against(verdict, judge->schema, object, judge->against, &options,
                                         &job->error);

    /* Only an object that is skipped, or a part, needs no old one. */
    bool lacks_old = takes_old && !options.old && options.request != OCCONFIG_REQUEST_APPLY;
    if (lacks_old)
        options.request = OCCONFIG_REQUEST_STORED;
    occonfig_code code = occonfig_validate(verdict, judge->schema, object, &options, &job->error);
    if (code != OCCONFIG_OK || !lacks_old || (*verdict)->skipped)
        return code;
    occonfig_verdict_free(*verdict);
    return fail_without_old(job, object);
}

bool cli_job_is_judged(const cli_job *job)
{
    return job->error || !job->manifests || job->judged == job->manifests->len;
}

void cli_job_judge(cli_job *job, const cli_judge *judge)
{
    if (!cli_job_is_judged(job) && !job->verdicts &&
        !(job->verdicts = calloc(CLI_VERDICTS_AT_ONCE, sizeof(*job->verdicts)))) {
        occonfig_error_set(&job->error, OCCONFIG_ENOMEM, "out of memory");
        return;
    }
    while (!cli_job_is_judged(job) && job->verdict_count < CLI_VERDICTS_AT_ONCE) {
        const occonfig_verdict *verdict;
        if (judge_one(&verdict, job, judge, job->manifests->items[job->judged++]) != OCCONFIG_OK)
            return;
        if (verdict->skipped && !verdict->warnings->len) {
            occonfig_verdict_free(verdict);
            job->skipped++;
        } else {
            job->verdicts[job->verdict_count++] = verdict;
        }
    }
}

static bool has_to_do_with_our_group(const occonfig_manifests *manifests)
{
    for (size_t i = 0; i < manifests->len; i++) {
        const char *api_version = occonfig_object_api_version(manifests->items[i]->object);
        if (manifests->items[i]->bears_on_others ||
            (api_version && strncmp(api_version, OCCONFIG_GROUP, strlen(OCCONFIG_GROUP)) == 0))
            return true;
    }
    return false;
}

void cli_job_read(cli_job *job, const cli_judge *judge)
{
    occonfig_manifest_options options = {
        .size = sizeof(options),
        .file = cli_input_name(job->path),
        .schema = judge->schema,
        .found = job->found,
        .nested = judge->nested,
    };
    if (!job->text && !job->error &&
        cli_read(&job->text, &job->len, job->path, &job->error) == OCCONFIG_OK) {
        char *fitted = realloc(job->text, job->len + 1);
        job->text = fitted ? fitted : job->text;
    }
    if (job->error || occonfig_manifests_parse(&job->manifests, job->text, job->len, &options,
                                               &job->error) != OCCONFIG_OK)
        return;
    job->documents = job->manifests->documents;
    job->skipped = job->manifests->skipped;

    /* Most of a must-gather is of other groups, and need not stay in memory. */
    if (has_to_do_with_our_group(job->manifests))
        return;
    cli_job_judge(job, judge);
    if (!job->error && !job->verdict_count && !job->manifests->warnings->len)
        cli_job_release(job);
}

void cli_job_drop_verdicts(cli_job *job)
{
    while (job->verdict_count)
        occonfig_verdict_free(job->verdicts[--job->verdict_count]);
}

void cli_job_release(cli_job *job)
{
    cli_job_drop_verdicts(job);
    free(job->verdicts);
    free(job->lines);
    free(job->text);
    occonfig_manifests_free(job->manifests);
    occonfig_error_free(job->error);
    job->verdicts = NULL;
    job->lines = NULL;
    job->text = NULL;
    job->manifests = NULL;
    job->error = NULL;
}
