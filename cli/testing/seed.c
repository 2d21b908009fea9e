#include <stdlib.h>
#include <string.h>

#include <occonfig/archive.h>
#include <occonfig/edit.h>

#include "cluster/source.h"
#include "commands.h"

enum {
    PATIENCE_MS = 5000, /* in all, for CRDs that were just created to be served */
    PAUSE_MS = 100,
};

typedef struct seeding {
    occonfig_reader *cluster;
    int64_t patience_ms;
} seeding;

static const occonfig_edit_options as_it_is = {sizeof as_it_is, .allow_unknown_fields = true};

/* What the old server made means nothing to the new one. An owner's uid would have the object
 * collected as garbage. */
static occonfig_code strip(const occonfig_object **fresh, const occonfig_object *object,
                           occonfig_error **error)
{
    return occonfig_object_patch_json(
        fresh, object,
        "{\"metadata\": {\"uid\": null, \"resourceVersion\": null, \"generation\": null,"
        "\"creationTimestamp\": null, \"deletionTimestamp\": null, \"managedFields\": null,"
        "\"deletionGracePeriodSeconds\": null, \"selfLink\": null, \"ownerReferences\": null}}",
        &as_it_is, error);
}

static occonfig_code with_version_of(const occonfig_object **changed,
                                     const occonfig_object *current, void *wanted,
                                     occonfig_error **error)
{
    static const char pointer[] = "/metadata/resourceVersion";

    return occonfig_object_set(changed, wanted, pointer,
                               occonfig_value_find(occonfig_object_value(current), pointer),
                               &as_it_is, error);
}

/* Replaces the object, or its subresource. */
static occonfig_code replace(const seeding *self, const occonfig_resource *resource,
                             const occonfig_object *object, const char *subresource,
                             occonfig_error **error)
{
    const char *own = occonfig_object_namespace(object);
    occonfig_request_options options = {sizeof options, .subresource = subresource};

    if (resource->namespaced)
        options.namespace_ = own && *own ? own : occonfig_reader_namespace(self->cluster);
    return occonfig_reader_modify(NULL, self->cluster, resource->api_version, resource->resource,
                                  occonfig_object_name(object), with_version_of, (void *)object,
                                  &options, error);
}

static occonfig_code create_namespace(const seeding *self, const char *name, occonfig_error **error)
{
    static const char text[] = "{apiVersion: v1, kind: Namespace}";
    const occonfig_object *blank, *named = NULL;
    occonfig_code code = occonfig_parse(&blank, text, strlen(text), NULL, error);

    if (code == OCCONFIG_OK)
        code = occonfig_object_set_string(&named, blank, "/metadata/name", name, NULL, error);
    if (code == OCCONFIG_OK)
        code = occonfig_reader_create(NULL, self->cluster, named, NULL, error);
    occonfig_object_unref(named);
    occonfig_object_unref(blank);
    return code;
}

/* Whether a call failed in that way, which is then forgotten. */
static bool failed_with(occonfig_code expected, occonfig_code code, occonfig_error **error)
{
    if (code == expected)
        occonfig_error_free(*error);
    return code == expected;
}

static occonfig_code write_object(const seeding *self, const occonfig_resource *resource,
                                  const occonfig_object *object, occonfig_error **error)
{
    const char *namespace_ = occonfig_object_namespace(object);
    occonfig_code code = occonfig_reader_create(NULL, self->cluster, object, NULL, error);

    if (namespace_ && failed_with(OCCONFIG_ENOTFOUND, code, error) &&
        (code = create_namespace(self, namespace_, error)) == OCCONFIG_OK)
        code = occonfig_reader_create(NULL, self->cluster, object, NULL, error);
    if (failed_with(OCCONFIG_EEXISTS, code, error))
        code = replace(self, resource, object, NULL, error);

    /* A server works out a CRD's status itself, and one with no subresource is stored already. */
    if (code != OCCONFIG_OK || strcmp(resource->kind, "CustomResourceDefinition") == 0 ||
        !occonfig_value_len(occonfig_value_get(occonfig_object_value(object), "status")))
        return code;
    code = replace(self, resource, object, "status", error);
    return failed_with(OCCONFIG_ENOTFOUND, code, error) ? OCCONFIG_OK : code;
}

static occonfig_code try_once(const seeding *self, const occonfig_object *object,
                              occonfig_error **error)
{
    const occonfig_resource *resource;
    const occonfig_object *fresh = NULL;
    occonfig_code code =
        occonfig_reader_resolve(&resource, self->cluster, occonfig_object_api_version(object),
                                occonfig_object_kind(object), error);

    if (code == OCCONFIG_OK)
        code = strip(&fresh, object, error);
    if (code == OCCONFIG_OK)
        code = write_object(self, resource, fresh, error);
    occonfig_object_unref(fresh);
    occonfig_resource_free(resource);
    return code;
}

static cli_exit seed_one(seeding *self, const occonfig_object *object)
{
    const char *file = occonfig_object_file(object),
               *namespace_ = occonfig_object_namespace(object);
    occonfig_error *error;
    occonfig_code code = try_once(self, object, &error);

    for (; self->patience_ms > 0 && failed_with(OCCONFIG_ENOTSERVED, code, &error);
         self->patience_ms -= PAUSE_MS) {
        occonfig_reader_sleep(self->cluster, PAUSE_MS, NULL);
        code = try_once(self, object, &error);
    }
    if (code == OCCONFIG_OK) {
        cli_print(stdout, "%s %s%s%s seeded\n", occonfig_object_kind(object),
                  namespace_ ? namespace_ : "", namespace_ ? "/" : "",
                  occonfig_object_name(object));
        return CLI_YES;
    }

    /* One object that is refused, here or by the server, does not keep the others out. */
    bool is_refusal = code < OCCONFIG_ECONFIG || code > OCCONFIG_EUNAUTHORIZED;
    cli_error("%s%s%s", file ? file : "", file ? ": " : "", occonfig_error_message(error));
    occonfig_error_free(error);
    return is_refusal ? CLI_NO : CLI_TROUBLE;
}

static cli_exit seed_all(seeding *self, const occonfig_archive_summary *files)
{
    cli_exit status = CLI_YES;

    for (size_t i = 0; i < files->contents->len && status != CLI_TROUBLE; i++) {
        cli_exit own = seed_one(self, files->contents->items[i]);
        status = own > status ? own : status;
    }
    return files->partial ? CLI_TROUBLE : status;
}

static cli_exit run(const cli_args *args)
{
    const char *target = cli_value(args, "kubeconfig");
    seeding self = {.patience_ms = PATIENCE_MS};
    occonfig_reader *files;

    if (!cli_value(args, "filename"))
        return cli_usage_error(args, "give the objects with -f");
    if (!target || !*target)
        return cli_usage_error(args, "name the server with --kubeconfig: seed replaces objects, so "
                                     "it never takes the default cluster");

    occonfig_strings paths = cli_values(args, "filename");
    if (!paths.items)
        return cli_error("out of memory");
    cli_exit status = cli_open_paths(&files, &paths, &(occonfig_strings){1, (const char *[]){"*"}});
    free((void *)paths.items);
    if (status == CLI_YES)
        status = cli_open_cluster(&self.cluster, args);
    if (status == CLI_YES)
        status = seed_all(&self, occonfig_archive_describe(files));
    occonfig_reader_close(self.cluster);
    occonfig_reader_close(files);
    return status;
}

static const cli_flag flags[] = {
    {"filename", 'f', "PATH", "a file, a directory or an archive; may be repeated"},
    {0},
};

const cli_command cli_seed_command = {
    .name = "seed",
    .operands = "",
    .summary = "Write objects, status included, to an API server for tests",
    .description =
        "Create or replace each object, of any API group, and then its status. CRDs go first,\n"
        "and a missing namespace is created. Uids, versions, timestamps, field managers and\n"
        "owner references are left out. The server must be named with --kubeconfig. Exit with\n"
        "1 if it refuses some objects; the others are still written.",
    .examples = "occonfig crds | kubectl --kubeconfig test.yaml create -f -\n"
                "occonfig seed -f must-gather/ --kubeconfig test.yaml",
    .flags = flags,
    .shared_flags = cli_cluster_flags,
    .run = run,
};
