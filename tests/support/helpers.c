#include <errno.h>
#include <ftw.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "lifecycle.h"
#include "test.h"

typedef struct deferred {
    struct deferred *next;
    void (*release)(void *);
    void *thing;
} deferred;

occonfig_error *test_error;
static deferred *pending;
static char run_dir[256], own_dir[300];
static uint64_t random_state;

void test_begin_run(void)
{
    const char *parent = getenv("TMPDIR");
    snprintf(run_dir, sizeof run_dir, "%s/occonfig-test-XXXXXX", parent ? parent : "/tmp");
    if (!mkdtemp(run_dir))
        abort();
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
    (void)status, (void)type, (void)place;
    return remove(path);
}

void test_end_run(void)
{
    nftw(run_dir, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

/* No default may lead to a real cluster, or through a proxy. */
void test_begin(void)
{
    static const char *const cleared[] = {
        "KUBERNETES_SERVICE_HOST",
        "KUBERNETES_SERVICE_PORT",
        "HTTP_PROXY",
        "HTTPS_PROXY",
        "ALL_PROXY",
        "http_proxy",
        "https_proxy",
        "all_proxy",
    };

    snprintf(own_dir, sizeof own_dir, "%s/XXXXXX", run_dir);
    ck_assert_ptr_nonnull(mkdtemp(own_dir));
    for (size_t i = 0; i < sizeof cleared / sizeof cleared[0]; i++)
        unsetenv(cleared[i]);
    setenv("HOME", own_dir, true);
    setenv("KUBECONFIG", test_format("%s/no-kubeconfig", own_dir), true);
    setenv("OCCONFIG_SERVICE_ACCOUNT_DIR", test_format("%s/no-account", own_dir), true);
    random_state = 1;
}

void test_end(void)
{
    while (pending) {
        deferred *done = pending;
        pending = done->next;
        done->release(done->thing);
        free(done);
    }
}

void *test_defer(void (*release)(void *), void *thing)
{
    deferred *entry = malloc(sizeof *entry);
    if (!entry)
        abort();
    *entry = (deferred){pending, release, thing};
    pending = entry;
    return thing;
}

void test_check_code(occonfig_code got, occonfig_code want, const char *fragment, const char *file,
                     int line)
{
    const char *message = occonfig_error_message(test_error);

    ck_assert_msg(got == want, "%s:%d: wanted %s, got %s: %.1500s", file, line,
                  occonfig_code_name(want), occonfig_code_name(got), message);
    ck_assert_msg(occonfig_error_code(test_error) == want, "%s:%d: the error's code is %s", file,
                  line, occonfig_code_name(occonfig_error_code(test_error)));
    ck_assert_msg(strstr(message, fragment), "%s:%d: \"%s\" is not in \"%.1500s\"", file, line,
                  fragment, message);
    occonfig_error_free(test_error);
    test_error = NULL;
}

void test_check_value(const occonfig_value *got, const char *text, const char *file, int line)
{
    const occonfig_value *want = test_value(text);

    ck_assert_msg(occonfig_value_equal(got, want), "%s:%d:\nwanted %.1500s\ngot    %.1500s", file,
                  line, test_serialize(want, OCCONFIG_FORMAT_JSON),
                  got ? test_serialize(got, OCCONFIG_FORMAT_JSON) : "nothing");
}

static void unref(void *object)
{
    occonfig_object_unref(object);
}

const occonfig_object *test_keep(const occonfig_object *object)
{
    return test_defer(unref, (void *)object);
}

const occonfig_object *test_parse(const char *text)
{
    const occonfig_object *object;
    ASSERT_OK(occonfig_parse(&object, text, strlen(text), NULL, &test_error));
    return test_keep(object);
}

const occonfig_value *test_value(const char *text)
{
    /* A null or a bare word is no document, but it can be an item. */
    if (!strpbrk(text, ":\n,") && !strchr("-[{", *text))
        return occonfig_value_at(occonfig_object_value(test_parse(test_format("[%s]", text))), 0);
    return occonfig_object_value(test_parse(text));
}

const char *test_serialize(const occonfig_value *value, occonfig_format format)
{
    char *text;
    ASSERT_OK(occonfig_value_serialize(&text, NULL, value, format, &test_error));
    return test_defer(free, text);
}

char *test_format(const char *format, ...)
{
    va_list arguments;
    char *text;

    va_start(arguments, format);
    if (vasprintf(&text, format, arguments) < 0)
        abort();
    va_end(arguments);
    return test_defer(free, text);
}

const char *test_fixture(const char *name)
{
    return test_format("%s/%s", TEST_FIXTURES, name);
}

const char *test_dir(void)
{
    return own_dir;
}

const char *test_write(const char *name, const char *content)
{
    char *path = test_format("%s/%s", own_dir, name);

    for (char *slash = path + strlen(own_dir); (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = '\0';
        ck_assert(mkdir(path, 0700) == 0 || errno == EEXIST);
    }
    FILE *file = fopen(path, "w");
    ck_assert_ptr_nonnull(file);
    fputs(content, file);
    ck_assert_int_eq(fclose(file), 0);
    return path;
}

void test_on_small_stack(void *(*body)(void *), void *data)
{
#ifdef __SANITIZE_ADDRESS__
    const size_t size = 1024 << 10; /* red zones make frames several times larger */
#elif defined(__s390x__)
    const size_t size = 512 << 10; /* each frame has 160 bytes more */
#else
    const size_t size = 256 << 10;
#endif
    pthread_attr_t attributes;
    pthread_t thread;

    ck_assert_int_eq(pthread_attr_init(&attributes), 0);
    ck_assert_int_eq(pthread_attr_setstacksize(&attributes, size), 0);
    ck_assert_int_eq(pthread_create(&thread, &attributes, body, data), 0);
    ck_assert_int_eq(pthread_join(thread, NULL), 0);
    pthread_attr_destroy(&attributes);
}

uint32_t test_random(uint32_t bound)
{
    random_state = random_state * 6364136223846793005 + 1442695040888963407;
    return (uint32_t)((random_state >> 32) * bound >> 32);
}
