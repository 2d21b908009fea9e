#include <pthread.h>
#include <string.h>

#include <occonfig/watch.h>

#include "driver.h"

#define VERSION "config.openshift.io/v1"

enum {
    THREADS = 8,
    ROUNDS = 6,
};

typedef struct worker {
    pthread_t thread;
    occonfig_reader *shared;
    occonfig_watch *watch;
    const char *kubeconfig;
    occonfig_error *error;
} worker;

static bool read_through(occonfig_reader *reader, occonfig_error **error)
{
    const occonfig_object *object = NULL;
    const occonfig_resource *resource = NULL;
    bool read = occonfig_reader_get(&object, reader, VERSION, "proxies", "cluster", NULL, error) ==
                    OCCONFIG_OK &&
                occonfig_reader_resolve(&resource, reader, "v1", "ConfigMap", error) == OCCONFIG_OK;

    occonfig_resource_free(resource);
    occonfig_object_unref(object);
    return read;
}

/* Waits for the object to change, so that these reads overlap the cache's writes. */
static bool read_cache(const occonfig_object **held, worker *self)
{
    const occonfig_object *object = NULL, *list = NULL;

    while (!occonfig_watch_refresh(held, self->watch))
        if (occonfig_reader_sleep(self->shared, 1, &self->error) != OCCONFIG_OK)
            return false;
    occonfig_watch_check(self->watch, NULL);

    bool read = occonfig_watch_get(&object, self->watch, NULL, occonfig_object_name(*held),
                                   &self->error) == OCCONFIG_OK &&
                occonfig_watch_list(&list, self->watch, &self->error) == OCCONFIG_OK;
    occonfig_object_unref(object);
    occonfig_object_unref(list);
    return read;
}

static void *work(void *data)
{
    worker *self = data;
    occonfig_kube_options options = {.size = sizeof options, .kubeconfig = self->kubeconfig};
    const occonfig_object *held = NULL;
    bool well = true;

    for (int round = 0; well && round < ROUNDS; round++) {
        occonfig_reader *own = NULL, *derived = NULL;
        well = occonfig_kube_open(&own, &options, &self->error) == OCCONFIG_OK &&
               read_through(own, &self->error) &&
               occonfig_reader_derive(&derived, self->shared, 0, &self->error) == OCCONFIG_OK &&
               read_through(derived, &self->error) && read_cache(&held, self);
        occonfig_reader_close(derived);
        occonfig_reader_close(own);
    }
    occonfig_object_unref(held);
    return NULL;
}

static void *follow(void *watch)
{
    occonfig_watch_run(watch, NULL, NULL, NULL);
    return NULL;
}

occonfig_code stress(occonfig_reader *shared, const char *kubeconfig, occonfig_error **error)
{
    worker workers[THREADS];
    occonfig_reader *scope;
    occonfig_watch *watch = NULL;
    pthread_t follower;

    occonfig_code code = occonfig_reader_derive(&scope, shared, 0, error);
    if (code == OCCONFIG_OK)
        code = occonfig_watch_open(&watch, scope, VERSION, "proxies", "cluster", NULL, error);
    if (code != OCCONFIG_OK) {
        occonfig_reader_close(scope);
        return code;
    }
    pthread_create(&follower, NULL, follow, watch);
    for (worker *one = workers; one < workers + THREADS; one++) {
        *one = (worker){.shared = shared, .watch = watch, .kubeconfig = kubeconfig};
        pthread_create(&one->thread, NULL, work, one);
    }
    for (worker *one = workers; one < workers + THREADS; one++) {
        pthread_join(one->thread, NULL);
        if (one->error && code == OCCONFIG_OK)
            code = occonfig_error_set(error, occonfig_error_code(one->error), "%s",
                                      occonfig_error_message(one->error));
        occonfig_error_free(one->error);
    }
    occonfig_reader_cancel(scope);
    pthread_join(follower, NULL);
    occonfig_watch_close(watch);
    occonfig_reader_close(scope);
    return code;
}
