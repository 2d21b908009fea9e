/* The manifests of a packed archive, found as they would be in the unpacked directory. */
#include <stdlib.h>
#include <string.h>

#include "packed.h"
#include "validate/validate.h"

enum {
    MAX_FILE_BYTES = 64 << 20,
    MAX_TOTAL_BYTES = 512 << 20,
};

static const char *without_prefix(const char *path)
{
    while (*path == '/' || strncmp(path, "./", 2) == 0)
        path += *path == '/' ? 1 : 2;
    return path;
}

static cli_exit add_entry(cli_batch *batch, cli_packed *packed, const char *path,
                          const cli_entry *entry, size_t *total)
{
    const char *name = cli_input_name(path);
    bool is_found = *entry->path != '\0';
    char *inner;

    if (is_found && !occonfig_manifest_files_match(without_prefix(entry->path), &batch->excluded))
        return CLI_YES;
    if (entry->size > MAX_FILE_BYTES)
        return cli_error("%s: size limit: %s is longer than 64 MiB", name, entry->path);
    if (asprintf(&inner, "%s/%s", name, without_prefix(entry->path)) < 0)
        return cli_error("out of memory");
    cli_exit status = cli_batch_add_file(batch, is_found ? inner : path, is_found);
    free(inner);
    if (status != CLI_YES)
        return status;

    cli_job *job = &batch->jobs[batch->len - 1];
    const char *fault = cli_packed_read(packed, &job->text, &job->len, MAX_FILE_BYTES + 1);
    if (fault)
        occonfig_error_set(&job->error, OCCONFIG_EIO, "%s: cannot read: %s",
                           cli_input_name(job->path), fault);
    *total += sizeof *job + job->len;
    if (*total > MAX_TOTAL_BYTES)
        return cli_error("%s: size limit: the archive has more than 512 MiB of JSON and YAML",
                         name);
    return CLI_YES;
}

/* As a walk takes them: the end of a name comes before any character. */
static int by_path(const void *left, const void *right)
{
    const char *a = ((const cli_job *)left)->path, *b = ((const cli_job *)right)->path;

    while (*a && *a == *b)
        a++, b++;
    return *a && *b && (*a == '/' || *b == '/') ? (*b == '/') - (*a == '/') : strcmp(a, b);
}

cli_exit cli_batch_add_packed(cli_batch *batch, cli_packed *packed, const char *path)
{
    size_t before = batch->len, total = 0;
    cli_exit status = CLI_YES;

    for (cli_entry entry; status == CLI_YES && cli_packed_next(packed, &entry);)
        status = add_entry(batch, packed, path, &entry, &total);
    if (status != CLI_YES) {
        cli_batch_drop(batch, before);
        return status;
    }
    if (batch->len > before)
        qsort(batch->jobs + before, batch->len - before, sizeof(cli_job), by_path);
    if (cli_packed_fault(packed))
        return cli_error("%s: the archive is cut short or damaged: %s", cli_input_name(path),
                         cli_packed_fault(packed));
    return CLI_YES;
}

/* CRDs */

static occonfig_code parse_crds(const occonfig_objects **found, const cli_job *file,
                                occonfig_error **error)
{
    occonfig_parse_options options = {.size = sizeof options, .file = cli_input_name(file->path)};

    if (file->error)
        return occonfig_error_set(error, OCCONFIG_EIO, "%s", occonfig_error_message(file->error));
    if (file->found && !strstr(file->text, "CustomResourceDefinition"))
        return OCCONFIG_OK;
    return occonfig_parse_all(found, file->text, file->len, &options, error);
}

static occonfig_code schema_of(const occonfig_schema **schema, const cli_batch *files,
                               const occonfig_schema_options *options, occonfig_error **error)
{
    const occonfig_object **all = NULL;
    occonfig_code code = OCCONFIG_OK;
    size_t count = 0;

    for (size_t i = 0; code == OCCONFIG_OK && i < files->len; i++) {
        const occonfig_objects *found = NULL;

        code = parse_crds(&found, &files->jobs[i], error);
        size_t more = found ? found->len : 0;
        const occonfig_object **grown = reallocarray(all, count + more + 1, sizeof(void *));
        all = grown ? grown : all;
        for (size_t j = 0; grown && j < more; j++)
            all[count++] = occonfig_object_ref(found->items[j]);
        if (!grown && code == OCCONFIG_OK)
            code = occonfig_error_set(error, OCCONFIG_ENOMEM, "out of memory");
        occonfig_objects_free(found);
    }
    if (code == OCCONFIG_OK)
        code = occonfig_schema_from_crds(schema, &(occonfig_objects){count, all}, options, error);
    while (count)
        occonfig_object_unref(all[--count]);
    free(all);
    return code;
}

cli_exit cli_load_schema(const occonfig_schema **schema, const char *path,
                         const occonfig_schema_options *options)
{
    cli_batch files = {0};
    cli_packed *packed;
    occonfig_error *error;
    cli_exit status = CLI_YES;
    occonfig_code code = cli_packed_open(&packed, path, &error);

    if (code == OCCONFIG_OK && !packed)
        code = occonfig_schema_load(schema, path, options, &error);
    else if (packed && (status = cli_batch_add_packed(&files, packed, path)) == CLI_YES)
        code = schema_of(schema, &files, options, &error);
    cli_packed_close(packed);
    cli_batch_free(&files);
    if (code == OCCONFIG_OK)
        return status;
    cli_fail(error);
    return CLI_TROUBLE;
}
