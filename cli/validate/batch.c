/* Finding the files, and judging them side by side. */
#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <pthread.h>
#include <sched.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <time.h>

#include "validate/validate.h"

enum {
    MAX_WORKERS = 16,
    FILES_PER_WORKER = 8, /* fewer are not worth a thread */
    LEAD = 64,            /* how many files the workers may be ahead of the output */
    QUIET_MS = 500,       /* before progress is first shown */
    REFRESH_MS = 100,
};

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

bool cli_is_manifest(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && (strcasecmp(dot, ".yaml") == 0 || strcasecmp(dot, ".yml") == 0 ||
                   strcasecmp(dot, ".json") == 0);
}

static int by_name(const FTSENT **a, const FTSENT **b)
{
    return strcmp((*a)->fts_name, (*b)->fts_name);
}

/* A pattern may match the end of the path from any of its components on. */
bool cli_batch_excludes(const cli_batch *batch, const char *path)
{
    for (const char *tail = path; *tail; tail++) {
        if (tail > path && tail[-1] != '/')
            continue;
        for (size_t i = 0; i < batch->excluded.len; i++) {
            if (fnmatch(batch->excluded.items[i], tail, FNM_PATHNAME) == 0)
                return true;
        }
    }
    return false;
}

static int by_inode(const void *left, const void *right)
{
    const struct stat *a = left, *b = right;
    if (a->st_dev != b->st_dev)
        return a->st_dev < b->st_dev ? -1 : 1;
    return (a->st_ino > b->st_ino) - (a->st_ino < b->st_ino);
}

/* Several links may lead to one directory, which is read once. */
static cli_exit enter_once(void **seen, FTS *walk, FTSENT *entry)
{
    if (tfind(entry->fts_statp, seen, by_inode)) {
        fts_set(walk, entry, FTS_SKIP);
        return CLI_YES;
    }
    struct stat *kept = malloc(sizeof(*kept));
    if (kept)
        *kept = *entry->fts_statp;
    if (kept && tsearch(kept, seen, by_inode))
        return CLI_YES;
    free(kept);
    return cli_error("out of memory");
}

/* Skips what is hidden or excluded. A broken link is added, so that reading it says why. */
static cli_exit add_entry(cli_batch *batch, void **seen, FTS *walk, FTSENT *entry)
{
    if (entry->fts_level > 0 &&
        (entry->fts_name[0] == '.' || cli_batch_excludes(batch, entry->fts_path))) {
        fts_set(walk, entry, FTS_SKIP);
        return CLI_YES;
    }
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_ERR || entry->fts_info == FTS_NS)
        return cli_error("%s: %s", entry->fts_path, strerror(entry->fts_errno));
    if (entry->fts_info == FTS_D)
        return enter_once(seen, walk, entry);
    bool is_file = entry->fts_info == FTS_F || entry->fts_info == FTS_SLNONE;
    return is_file && cli_is_manifest(entry->fts_name)
               ? cli_batch_add_file(batch, entry->fts_path, true)
               : CLI_YES;
}

static cli_exit add_directory(cli_batch *batch, const char *path)
{
    char *roots[] = {(char *)path, NULL};
    FTS *walk = fts_open(roots, FTS_LOGICAL, by_name);
    if (!walk)
        return cli_error("%s: %s", path, strerror(errno));
    void *seen = NULL;
    cli_exit status = CLI_YES;
    for (FTSENT *entry; (entry = fts_read(walk));) {
        if (add_entry(batch, &seen, walk, entry) != CLI_YES)
            status = CLI_TROUBLE;
    }
    fts_close(walk);
    tdestroy(seen, free);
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

static occonfig_code keep_verdict(cli_job *job, const occonfig_verdict *verdict)
{
    if (job->verdict_count == job->capacity) {
        size_t capacity = job->capacity * 2 + 4;
        const occonfig_verdict **verdicts = reallocarray(job->verdicts, capacity, sizeof(verdict));
        if (!verdicts) {
            occonfig_verdict_free(verdict);
            return occonfig_error_set(&job->error, OCCONFIG_ENOMEM, "out of memory");
        }
        job->verdicts = verdicts;
        job->capacity = capacity;
    }
    job->verdicts[job->verdict_count++] = verdict;
    return OCCONFIG_OK;
}

static occonfig_code judge_object(cli_job *job, const cli_batch *batch,
                                  const occonfig_object *object, const char *item)
{
    const occonfig_verdict *verdict;
    occonfig_validate_options options = batch->options;
    options.item = item;
    options.old = batch->olds.objects ? cli_olds_find(&batch->olds, object) : NULL;

    /* Only an object that is skipped needs no old one. */
    bool lacks_old = batch->olds.objects && !options.old;
    if (lacks_old)
        options.request = OCCONFIG_REQUEST_STORED;
    occonfig_code code = occonfig_validate(&verdict, batch->schema, object, &options, &job->error);
    if (code != OCCONFIG_OK)
        return code;
    if (!lacks_old || verdict->skipped)
        return keep_verdict(job, verdict);

    const char *kind = occonfig_object_kind(object), *name = occonfig_object_name(object);
    occonfig_verdict_free(verdict);
    return occonfig_error_set(&job->error, OCCONFIG_ENOTFOUND, "%s: --old has no %s named \"%s\"",
                              cli_input_name(job->path), kind ? kind : "object", name ? name : "");
}

static occonfig_code judge(cli_job *job, const cli_batch *batch, const occonfig_object *object,
                           const char *item)
{
    if (!occonfig_object_is_list(object))
        return judge_object(job, batch, object, item);
    occonfig_code code = OCCONFIG_OK;
    for (size_t i = 0; i < occonfig_object_item_count(object) && code == OCCONFIG_OK; i++) {
        char *place;
        if (asprintf(&place, "%s%sitems[%zu]", item ? item : "", item ? "." : "", i) < 0)
            return occonfig_error_set(&job->error, OCCONFIG_ENOMEM, "out of memory");
        code = judge(job, batch, occonfig_object_item(object, i), place);
        free(place);
    }
    return code;
}

static void judge_file(cli_job *job, const cli_batch *batch)
{
    occonfig_parse_options options = {.size = sizeof(options), .file = cli_input_name(job->path)};
    const occonfig_objects *objects;
    if (!job->text && !job->error)
        cli_read(&job->text, &job->len, job->path, &job->error);
    if (job->error ||
        occonfig_parse_all(&objects, job->text, job->len, &options, &job->error) != OCCONFIG_OK)
        return;
    job->documents = objects->len;
    for (size_t i = 0; i < objects->len; i++) {
        const occonfig_object *object = objects->items[i];
        if (job->found && !occonfig_object_api_version(object) && !occonfig_object_kind(object))
            job->skipped++; /* directories hold other YAML too */
        else if (judge(job, batch, object, NULL) != OCCONFIG_OK)
            break;
    }
    occonfig_objects_free(objects);
}

static void release_results(cli_job *job)
{
    for (size_t i = 0; i < job->verdict_count; i++)
        occonfig_verdict_free(job->verdicts[i]);
    free(job->verdicts);
    free(job->text);
    occonfig_error_free(job->error);
}

void cli_batch_drop(cli_batch *batch, size_t keep)
{
    while (batch->len > keep) {
        release_results(&batch->jobs[--batch->len]);
        free(batch->jobs[batch->len].path);
    }
}

typedef struct worker_crew {
    cli_batch *batch;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t taken, reported;
} worker_crew;

/* With the lock held: judges the next file, or else waits for something to change. */
static void work_or_wait(worker_crew *crew)
{
    if (crew->taken == crew->batch->len || crew->taken >= crew->reported + LEAD) {
        pthread_cond_wait(&crew->changed, &crew->lock);
        return;
    }
    cli_job *job = &crew->batch->jobs[crew->taken++];
    pthread_mutex_unlock(&crew->lock);
    judge_file(job, crew->batch);
    pthread_mutex_lock(&crew->lock);
    job->done = true;
    pthread_cond_broadcast(&crew->changed);
}

static void *work(void *data)
{
    worker_crew *crew = data;
    pthread_mutex_lock(&crew->lock);
    while (crew->taken < crew->batch->len)
        work_or_wait(crew);
    pthread_mutex_unlock(&crew->lock);
    return NULL;
}

/* The main thread works too. */
static size_t helper_count(size_t files)
{
    cpu_set_t cores;
    if (files < 2 || sched_getaffinity(0, sizeof(cores), &cores) != 0)
        return 0;
    size_t wanted = 1 + files / FILES_PER_WORKER, spare = (size_t)CPU_COUNT(&cores) - 1;
    wanted = wanted < spare ? wanted : spare;
    return wanted < MAX_WORKERS ? wanted : MAX_WORKERS;
}

typedef struct progress_line {
    bool enabled, shown;
    int64_t due_ms;
} progress_line;

static int64_t now_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

static void show_progress(progress_line *progress, size_t done, size_t total)
{
    if (!progress->enabled || now_ms() < progress->due_ms)
        return;
    fflush(stdout);
    fprintf(stderr, "\r%zu of %zu files", done, total);
    progress->shown = true;
    progress->due_ms = now_ms() + REFRESH_MS;
}

static void clear_progress(progress_line *progress)
{
    if (progress->shown)
        fputs("\r\033[K", stderr);
    progress->shown = false;
}

static bool has_news(const cli_job *job)
{
    for (size_t i = 0; i < job->verdict_count; i++) {
        const occonfig_verdict *verdict = job->verdicts[i];
        if (!verdict->valid || verdict->warnings->len || verdict->not_checked->len)
            return true;
    }
    return job->error || !job->documents;
}

void cli_batch_run(cli_batch *batch, void (*report)(const cli_job *job, void *data), void *data)
{
    worker_crew crew = {batch, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    progress_line progress = {.enabled = batch->shows_progress, .due_ms = now_ms() + QUIET_MS};
    pthread_t helpers[MAX_WORKERS];
    size_t started = 0, wanted = helper_count(batch->len);
    while (started < wanted && pthread_create(&helpers[started], NULL, work, &crew) == 0)
        started++;

    for (size_t i = 0; i < batch->len; i++) {
        cli_job *job = &batch->jobs[i];
        pthread_mutex_lock(&crew.lock);
        crew.reported = i;
        pthread_cond_broadcast(&crew.changed);
        while (!job->done)
            work_or_wait(&crew);
        pthread_mutex_unlock(&crew.lock);

        if (progress.shown && has_news(job))
            clear_progress(&progress);
        report(job, data);
        release_results(job);
        show_progress(&progress, i + 1, batch->len);
    }
    clear_progress(&progress);
    while (started)
        pthread_join(helpers[--started], NULL);
}

void cli_batch_free(cli_batch *batch)
{
    for (size_t i = 0; i < batch->len; i++)
        free(batch->jobs[i].path);
    free(batch->jobs);
    free((void *)batch->excluded.items);
    cli_olds_free(&batch->olds);
    occonfig_schema_unref(batch->schema);
}
