/* Lets the Python tests call the library: a JSON line in for each call, and one out.
 *
 * A line names its `call` and gives that one's arguments. Any line may also have `deadline_ms`,
 * `cancel_after_ms`, `fail_allocation`, or `skip_ms`, which first moves the library's clock on.
 * `leap_ms` moves it a quarter of a second into the call.
 */
#include "driver.h"

#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <json-c/json.h>

#include <occonfig/json-c.h>
#include <occonfig/parse.h>
#include <occonfig/watch.h>

#include "allocator.h"
#include "base/file.h"

static occonfig_reader *opened;
static occonfig_watch *watch;
static json_object *logged; /* during the current call */

typedef struct call {
    const occonfig_value *input;
    const char *version, *resource, *name;
    const occonfig_object *object;
    occonfig_request_options options;
    occonfig_reader *reader;

    const occonfig_object *result, *before;
    json_object *output;
    occonfig_error *error;
} call;

static const char *text(const call *self, const char *key)
{
    return occonfig_value_string(occonfig_value_get(self->input, key));
}

static int64_t number(const call *self, const char *key)
{
    return occonfig_value_int(occonfig_value_get(self->input, key)).value;
}

static bool flag(const call *self, const char *key)
{
    return occonfig_value_bool(occonfig_value_get(self->input, key)).value;
}

static void put_value(call *self, const char *key, const occonfig_value *value)
{
    json_object *json = NULL;

    if (value && occonfig_value_to_json_c(&json, value, NULL) != OCCONFIG_OK)
        abort();
    json_object_object_add(self->output, key, json);
}

static void put_text(call *self, const char *key, const char *value)
{
    json_object_object_add(self->output, key, value ? json_object_new_string(value) : NULL);
}

static void put_number(call *self, const char *key, int64_t value)
{
    json_object_object_add(self->output, key, json_object_new_int64(value));
}

/* The calls */

static void keep_message(occonfig_log_level level, const char *message, void *data)
{
    static const char *const names[] = {NULL, "warning", "info", "debug"};
    json_object *entry = json_object_new_array();

    (void)data;
    json_object_array_add(entry, json_object_new_string(names[level]));
    json_object_array_add(entry, json_object_new_string(message));
    json_object_array_add(logged, entry);
}

static occonfig_code open_reader(call *self)
{
    occonfig_kube_options options = {
        .size = sizeof options,
        .kubeconfig = text(self, "kubeconfig"),
        .service_account_dir = text(self, "service_account_dir"),
        .user_agent = text(self, "user_agent"),
        .timeout_ms = number(self, "timeout_ms"),
        .max_bytes = (size_t)number(self, "max_bytes"),
        .context = text(self, "context"),
        .kubeconfig_text = text(self, "kubeconfig_text"),
        .server = text(self, "server"),
        .tls_server_name = text(self, "tls_server_name"),
        .token = text(self, "token"),
        .token_file = text(self, "token_file"),
        .ca = text(self, "ca"),
        .ca_file = text(self, "ca_file"),
    };
    occonfig_reader_close(opened);
    for (int64_t i = 1; i < number(self, "times"); i++) {
        occonfig_kube_open(&opened, &options, &self->error);
        occonfig_reader_close(opened);
        occonfig_error_free(self->error);
        self->error = NULL;
    }
    occonfig_code code = occonfig_kube_open(&opened, &options, &self->error);
    put_text(self, "namespace", occonfig_reader_namespace(opened));
    put_text(self, "server", occonfig_reader_server(opened));
    put_number(self, "in_pod", occonfig_kube_is_in_pod(opened));
    occonfig_reader_set_log(opened, (occonfig_log_level)number(self, "log"), keep_message, NULL);
    return code;
}

static occonfig_code resolve(call *self)
{
    const occonfig_resource *found;
    occonfig_code code = occonfig_reader_resolve(&found, self->reader, self->version,
                                                 text(self, "kind"), &self->error);
    if (code == OCCONFIG_OK)
        code = occonfig_object_from_value(&self->result, found->raw, &self->error);
    occonfig_resource_free(found);
    return code;
}

/* Shows the test what was read, and takes its next line for the edit: null or an object. */
static occonfig_code ask_for_edit(const occonfig_object **changed, const occonfig_object *current,
                                  void *data, occonfig_error **error)
{
    char *json, *line = NULL;
    size_t size = 0;

    (void)data;
    occonfig_code code =
        occonfig_object_serialize(&json, NULL, current, OCCONFIG_FORMAT_JSON, error);
    if (code != OCCONFIG_OK)
        return code;
    printf("{\"edit\": %s}\n", json);
    occonfig_text_free(json);
    if (getline(&line, &size, stdin) > 0 && strcmp(line, "null\n") != 0)
        code = occonfig_parse(changed, line, strlen(line), NULL, error);
    free(line);
    return code;
}

static occonfig_watch_options watch_options(const call *self)
{
    return (occonfig_watch_options){
        .size = sizeof(occonfig_watch_options),
        .fill_timeout_ms = number(self, "fill_timeout_ms"),
        .namespace_ = self->options.namespace_,
        .label_selector = self->options.label_selector,
        .poll_interval_ms = number(self, "poll_interval_ms"),
        .silence_ms = number(self, "silence_ms"),
    };
}

static occonfig_code open_group(call *self)
{
    occonfig_watch_options options = watch_options(self);
    return group_open(self->reader, self->version, self->resource, (size_t)number(self, "count"),
                      &options, &self->error);
}

static occonfig_code dispatch_group(call *self)
{
    group_state state;
    occonfig_code code = group_dispatch(&state, (int)number(self, "timeout_ms"), &self->error);

    put_number(self, "turns", state.turns);
    put_number(self, "changes", state.changes);
    put_number(self, "current", state.current);
    return code;
}

static occonfig_code open_watch(call *self)
{
    occonfig_watch_options options = watch_options(self);

    occonfig_watch_close(watch);
    return occonfig_watch_open(&watch, self->reader, self->version, self->resource, self->name,
                               &options, &self->error);
}

static bool count_change(const occonfig_object *before, const occonfig_object *after, void *data)
{
    (void)before;
    (void)after;
    ++*(int64_t *)data;
    return true;
}

/* One turn of an event loop. */
static occonfig_code dispatch(call *self)
{
    struct pollfd fd = {.fd = occonfig_watch_fd(watch), .events = POLLIN};
    int64_t changes = 0;
    int ready = poll(&fd, 1, (int)number(self, "timeout_ms"));
    occonfig_code code =
        ready ? occonfig_watch_dispatch(watch, count_change, &changes, &self->error) : OCCONFIG_OK;

    put_number(self, "ready", ready);
    put_number(self, "changes", changes);
    return code;
}

static occonfig_code fetch(call *self)
{
    occonfig_fetch_options options = {
        .size = sizeof options,
        .accept = text(self, "accept"),
        .ca_file = text(self, "ca_file"),
        .timeout_ms = number(self, "timeout_ms"),
        .max_bytes = (size_t)number(self, "max_bytes"),
        .scope = self->reader,
    };
    char *body;
    size_t len;
    occonfig_code code = occonfig_fetch(&body, &len, text(self, "url"), &options, &self->error);

    put_text(self, "text", body);
    put_number(self, "len", (int64_t)len);
    occonfig_text_free(body);
    return code;
}

/* The child reads with what it inherited, is refused the watch, and cancels and closes both. */
static occonfig_code fork_child(call *self)
{
    int status = -1;
    pid_t child = fork();

    if (child == 0) {
        const occonfig_object *object;
        bool as_expected =
            occonfig_reader_get(&object, opened, self->version, self->resource, self->name, NULL,
                                NULL) == OCCONFIG_OK &&
            (!watch || (occonfig_watch_dispatch(watch, NULL, NULL, NULL) == OCCONFIG_EUNSUPPORTED &&
                        occonfig_watch_check(watch, NULL) == OCCONFIG_EUNSUPPORTED));
        occonfig_reader_cancel(opened);
        as_expected &= occonfig_reader_sleep(opened, 60000, NULL) == OCCONFIG_ECANCELED;
        occonfig_watch_close(watch);
        group_close();
        occonfig_reader_close(opened);
        _exit(!as_expected);
    }
    waitpid(child, &status, 0);
    put_number(self, "child_status", status);
    return OCCONFIG_OK;
}

static occonfig_code perform(call *self)
{
    const char *what = text(self, "call"), *version = self->version, *resource = self->resource;
    const occonfig_object **result = &self->result;
    const occonfig_request_options *options = &self->options;
    occonfig_reader *reader = self->reader;
    occonfig_error **error = &self->error;

#define ON(name, action)         \
    if (strcmp(what, name) == 0) \
    return action
    ON("open", open_reader(self));
    ON("get", occonfig_reader_get(result, reader, version, resource, self->name, options, error));
    ON("list", occonfig_reader_list(result, reader, version, resource, options, error));
    ON("get_path", occonfig_reader_get_path(result, reader, text(self, "path"), error));
    ON("resolve", resolve(self));
    ON("create", occonfig_reader_create(result, reader, self->object, options, error));
    ON("update", occonfig_reader_update(result, reader, self->object, options, error));
    ON("update_status",
       occonfig_reader_update_status(result, reader, self->object, options, error));
    ON("apply", occonfig_reader_apply(result, reader, self->object, options, error));
    ON("patch", occonfig_reader_patch(result, reader, version, resource, self->name, self->object,
                                      options, error));
    ON("post", occonfig_reader_post(result, reader, version, resource, self->name,
                                    options->subresource, self->object, options, error));
    ON("group", open_group(self));
    ON("dispatch_group", dispatch_group(self));
    ON("fork", fork_child(self));
    ON("delete", occonfig_reader_delete(reader, version, resource, self->name, options, error));
    ON("modify", occonfig_reader_modify(result, reader, version, resource, self->name, ask_for_edit,
                                        NULL, options, error));
    ON("watch", open_watch(self));
    ON("next",
       occonfig_watch_next(&self->before, result, watch, number(self, "timeout_ms"), error));
    ON("dispatch", dispatch(self));
    ON("check", occonfig_watch_check(watch, error));
    ON("cached", self->name
                     ? occonfig_watch_get(result, watch, options->namespace_, self->name, error)
                     : occonfig_watch_list(result, watch, error));
    ON("fetch", fetch(self));
    ON("stress", stress(reader, text(self, "kubeconfig"), error));
#undef ON
    abort();
}

/* Around them */

enum {
    LEAP_AFTER_MS = 250,
};

static atomic_int_least64_t skipped_ms, leap_ms, leap_at;

/* NOLINTBEGIN(bugprone-reserved-identifier): the linker's names */
int64_t __real_occ_monotonic_ms(void);
int64_t __wrap_occ_monotonic_ms(void);

int64_t __wrap_occ_monotonic_ms(void)
{
    int64_t now = __real_occ_monotonic_ms();
    return now + skipped_ms + (now >= leap_at ? leap_ms : 0);
}

/* With $DRIVER_ROOT, /etc is that of another system. */
__typeof__(occ_file_read) __real_occ_file_read, __wrap_occ_file_read;

occonfig_code __wrap_occ_file_read(occ_buffer *out, const char *path, size_t max_bytes,
                                   occonfig_error **error)
{
    const char *root = getenv("DRIVER_ROOT");
    char moved[4096];

    if (!root || !occ_starts_with(path, "/etc/"))
        return __real_occ_file_read(out, path, max_bytes, error);
    snprintf(moved, sizeof moved, "%s%s", root, path);
    return __real_occ_file_read(out, moved, max_bytes, error);
}
/* NOLINTEND(bugprone-reserved-identifier) */

typedef struct canceler {
    pthread_t thread;
    occonfig_reader *reader;
    int64_t after_ms;
} canceler;

static void *cancel_later(void *data)
{
    canceler *self = data;

    occonfig_reader_sleep(self->reader, self->after_ms, NULL);
    occonfig_reader_cancel(self->reader);
    occonfig_reader_close(self->reader);
    return NULL;
}

/* The thread outlives the call, so that it can cancel a watch which that opened. */
static canceler pending;

static void join_canceler(void)
{
    if (pending.reader)
        pthread_join(pending.thread, NULL);
    pending.reader = NULL;
}

static occonfig_code perform_within_limits(call *self)
{
    occonfig_reader *limited = NULL;

    skipped_ms += number(self, "skip_ms");
    if (number(self, "leap_ms")) {
        leap_at = __real_occ_monotonic_ms() + LEAP_AFTER_MS;
        leap_ms = number(self, "leap_ms");
    }
    self->reader = opened;
    if (number(self, "cancel_after_ms")) {
        join_canceler();
        pending.after_ms = number(self, "cancel_after_ms");
        occonfig_reader_derive(&pending.reader, opened, 0, NULL);
        occonfig_reader_derive(&limited, pending.reader, 0, NULL);
        pthread_create(&pending.thread, NULL, cancel_later, &pending);
    } else if (number(self, "deadline_ms")) {
        occonfig_reader_derive(&limited, opened, number(self, "deadline_ms"), NULL);
    }
    if (limited)
        self->reader = limited;

    test_fail_allocation(number(self, "fail_allocation"), TEST_ONE_OF_OURS_FAILS);
    occonfig_code code = perform(self);
    put_number(self, "allocation_failed", test_stop_failing() == 0);
    occonfig_reader_close(limited);
    return code;
}

static void answer(const occonfig_value *input)
{
    call self = {.input = input, .output = json_object_new_object()};

    self.version = text(&self, "version") ? text(&self, "version") : "config.openshift.io/v1";
    self.resource = text(&self, "resource");
    self.name = text(&self, "name");
    self.options = (occonfig_request_options){
        .size = sizeof self.options,
        .namespace_ = text(&self, "namespace"),
        .subresource = text(&self, "subresource"),
        .label_selector = text(&self, "labels"),
        .field_selector = text(&self, "fields"),
        .page_size = (size_t)number(&self, "page_size"),
        .field_manager = text(&self, "manager"),
        .force = flag(&self, "force"),
        .dry_run = flag(&self, "dry_run"),
        .if_uid = text(&self, "if_uid"),
        .if_resource_version = text(&self, "if_resource_version"),
        .propagation = (occonfig_propagation)number(&self, "propagation"),
        .patch_type = (occonfig_patch_type)number(&self, "patch_type"),
        .strict = flag(&self, "strict"),
    };
    json_object_object_add(self.output, "log", logged = json_object_new_array());
    occonfig_object_from_value(&self.object, occonfig_value_get(input, "object"), NULL);

    put_text(&self, "code", occonfig_code_name(perform_within_limits(&self)));
    put_text(&self, "error_code", occonfig_code_name(occonfig_error_code(self.error)));
    put_text(&self, "message", occonfig_error_message(self.error));
    put_text(&self, "field", occonfig_error_field(self.error));
    put_number(&self, "status", occonfig_error_http_status(self.error));
    put_number(&self, "polling", occonfig_watch_is_polling(watch));
    put_number(&self, "bytes", (int64_t)test_bytes_in_use());
    put_value(&self, "value", occonfig_object_value(self.result));
    put_value(&self, "before", occonfig_object_value(self.before));
    puts(json_object_to_json_string_ext(self.output, JSON_C_TO_STRING_PLAIN));

    json_object_put(self.output);
    occonfig_error_free(self.error);
    occonfig_object_unref(self.object);
    occonfig_object_unref(self.result);
    occonfig_object_unref(self.before);
}

int main(void)
{
    char *line = NULL;
    size_t size = 0;

    setvbuf(stdout, NULL, _IOLBF, 0);
    while (getline(&line, &size, stdin) > 0) {
        const occonfig_object *input;
        if (occonfig_parse(&input, line, strlen(line), NULL, NULL) != OCCONFIG_OK)
            abort();
        answer(occonfig_object_value(input));
        occonfig_object_unref(input);
    }
    free(line);
    join_canceler();
    group_close();
    occonfig_reader_close(opened);
    occonfig_watch_close(watch);
    return 0;
}
