/* Working on the files side by side, with the results in order. */
#include <malloc.h>
#include <pthread.h>
#include <sched.h>
#include <time.h>

#include "validate/validate.h"

enum {
    MAX_WORKERS = 16,
    FILES_PER_WORKER = 8, /* fewer are not worth a thread */
    LEAD = 64,            /* how many files the workers may be ahead of the output */
    HEAP_STEP = 16 << 20, /* a thread's heap would grow by pages, each time stopping the others */
    QUIET_MS = 500,       /* before progress is first shown */
    REFRESH_MS = 100,
};

typedef struct worker_crew {
    cli_batch *batch;
    const cli_step *step;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    size_t taken, reported;
} worker_crew;

/* With the lock held: works on the next file, or else waits for something to change. */
static void work_or_wait(worker_crew *crew)
{
    if (crew->taken == crew->batch->len || crew->taken >= crew->reported + LEAD) {
        pthread_cond_wait(&crew->changed, &crew->lock);
        return;
    }
    cli_job *job = &crew->batch->jobs[crew->taken++];
    pthread_mutex_unlock(&crew->lock);
    crew->step->work(job, &crew->batch->judge);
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

static void show_progress(progress_line *progress, const char *verb, size_t done, size_t total)
{
    if (!progress->enabled || now_ms() < progress->due_ms)
        return;
    fflush(stdout);
    fprintf(stderr, "\r%zu of %zu files %s", done, total, verb);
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
    return job->error || !job->documents || !cli_job_is_judged(job) ||
           (job->manifests && job->manifests->warnings->len);
}

void cli_crew_run(cli_batch *batch, const cli_step *step)
{
    worker_crew crew = {batch, step, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    progress_line progress = {.enabled = batch->shows_progress, .due_ms = now_ms() + QUIET_MS};
    pthread_t helpers[MAX_WORKERS];
    size_t started = 0, wanted = helper_count(batch->len);
    if (wanted)
        mallopt(M_TOP_PAD, HEAP_STEP);
    while (started < wanted && pthread_create(&helpers[started], NULL, work, &crew) == 0)
        started++;

    for (size_t i = 0; i < batch->len; i++) {
        cli_job *job = &batch->jobs[i];
        pthread_mutex_lock(&crew.lock);
        crew.reported = i;
        if (i % (LEAD / 2) == 0) /* a worker that is woken for each file gets little done */
            pthread_cond_broadcast(&crew.changed);
        while (!job->done)
            work_or_wait(&crew);
        pthread_mutex_unlock(&crew.lock);

        job->done = false;
        if (step->report && progress.shown && has_news(job))
            clear_progress(&progress);
        if (step->report)
            step->report(job, step->data);
        show_progress(&progress, step->verb, i + 1, batch->len);
    }
    clear_progress(&progress);
    while (started)
        pthread_join(helpers[--started], NULL);
}
