/* An operator that keeps each Shop in its namespace at the version that the Shop asks for.
 *
 *     kubectl apply -f examples/operator/crd.yaml
 *     kubectl apply -f examples/operator/shop.yaml
 *     shop-operator examples/operator/catalog
 */
#include <signal.h>
#include <stdio.h>

#include <occonfig/json-c.h>
#include <occonfig/kube.h>
#include <occonfig/operand.h>
#include <occonfig/watch.h>

#define API_VERSION "operator.example.com/v1"
#define RESOURCE "shops"

enum {
    RESYNC_MS = 60 * 1000, /* how often failures are retried and others' changes undone */
};

static occonfig_reader *reader;
static const char *catalog;

static void log_progress(const occonfig_operand_progress *progress, void *data)
{
    const occonfig_operand_plan *plan = data;

    if (progress->event == OCCONFIG_OPERAND_STEP_STARTED)
        printf("installing %s\n", plan->steps->items[progress->step]->version);
    else if (progress->event == OCCONFIG_OPERAND_WAITING)
        printf("waiting for a %s\n", progress->resource->kind);
}

static occonfig_code install(const occonfig_operand_plan **plan, const occonfig_object *shop,
                             occonfig_error **error)
{
    occonfig_operand_plan_options sources = {sizeof sources, .catalog = catalog,
                                             .remote_only = true};
    occonfig_code code = occonfig_operand_plan_new(plan, reader, shop, &sources, error);
    if (code != OCCONFIG_OK)
        return code;

    occonfig_operand_apply_options options = {sizeof options, .progress = log_progress,
                                              .data = (void *)*plan};
    return occonfig_operand_apply(reader, *plan, &options, error);
}

/* A NULL version leaves the last one in place, and a NULL problem clears it. */
static void write_status(const occonfig_object *shop, const char *version, const char *problem)
{
    occonfig_request_options options = {sizeof options, .subresource = "status",
                                        .namespace_ = occonfig_object_namespace(shop)};
    json_object *json = json_object_new_object(), *status = json_object_new_object();
    const occonfig_object *patch;
    occonfig_error *error = NULL;

    if (version)
        json_object_object_add(status, "version", json_object_new_string(version));
    json_object_object_add(status, "problem", problem ? json_object_new_string(problem) : NULL);
    json_object_object_add(json, "status", status);

    if (occonfig_object_from_json_c(&patch, json, &error) ||
        occonfig_reader_patch(NULL, reader, API_VERSION, RESOURCE, occonfig_object_name(shop),
                              patch, &options, &error))
        fprintf(stderr, "%s\n", occonfig_error_message(error));
    occonfig_error_free(error);
    occonfig_object_unref(patch);
    json_object_put(json);
}

static void reconcile(const occonfig_object *shop)
{
    const occonfig_operand_plan *plan;
    occonfig_error *error = NULL;
    occonfig_code code = install(&plan, shop, &error);

    if (code == OCCONFIG_OK)
        write_status(shop, plan->to, NULL);
    else if (code != OCCONFIG_ECANCELED)
        write_status(shop, NULL, occonfig_error_message(error));
    occonfig_error_free(error);
    occonfig_operand_plan_free(plan);
}

static occonfig_code reconcile_all(occonfig_watch *watch, occonfig_error **error)
{
    const occonfig_object *shops;
    occonfig_code code = occonfig_watch_list(&shops, watch, error);

    for (size_t i = 0; i < occonfig_object_item_count(shops); i++)
        reconcile(occonfig_object_item(shops, i));
    occonfig_object_unref(shops);
    return code;
}

static const occonfig_value *generation(const occonfig_object *shop)
{
    return occonfig_value_find(occonfig_object_value(shop), "/metadata/generation");
}

static occonfig_code handle_next_change(occonfig_watch *watch, occonfig_error **error)
{
    const occonfig_object *before, *after;
    occonfig_code code = occonfig_watch_next(&before, &after, watch, RESYNC_MS, error);

    if (code == OCCONFIG_OK && !before && !after)
        code = reconcile_all(watch, error);
    else if (after && !occonfig_value_equal(generation(before), generation(after)))
        reconcile(after);
    occonfig_object_unref(before);
    occonfig_object_unref(after);
    return code;
}

/* Stopping in the middle of a step is safe: the next start takes up from there. */
static void stop(int signal_number)
{
    (void)signal_number;
    occonfig_reader_cancel(reader); /* NOLINT(bugprone-signal-handler): made for this */
}

static occonfig_code serve(occonfig_error **error)
{
    occonfig_watch_options options = {sizeof options,
                                      .namespace_ = occonfig_reader_namespace(reader)};
    occonfig_watch *watch;

    signal(SIGTERM, stop);
    occonfig_code code =
        occonfig_watch_open(&watch, reader, API_VERSION, RESOURCE, NULL, &options, error);
    while (code == OCCONFIG_OK)
        code = handle_next_change(watch, error);
    signal(SIGTERM, SIG_DFL);
    occonfig_watch_close(watch);
    return code;
}

int main(int argc, char **argv)
{
    occonfig_error *error = NULL;

    if (argc != 2) {
        fputs("usage: shop-operator CATALOG\n", stderr);
        return 2;
    }
    catalog = argv[1];
    setvbuf(stdout, NULL, _IOLBF, 0);

    bool failed = occonfig_kube_open(&reader, NULL, &error) || serve(&error) != OCCONFIG_ECANCELED;
    if (failed)
        fprintf(stderr, "%s\n", occonfig_error_message(error));
    occonfig_error_free(error);
    occonfig_reader_close(reader);
    return failed;
}
