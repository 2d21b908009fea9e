#include "operand/manifest.h"

#include <sys/stat.h>

#include <occonfig/kube.h>
#include <occonfig/parse.h>

#include "base/file.h"
#include "base/walk.h"
#include "formats/url.h"
#include "operand/checksum.h"

#define VERSION_VARIABLE "${VERSION}"
#define SUMS_FILE "SHA256SUMS"

static occonfig_code parse(occ_manifest *manifest, occ_task *task, const char *text, size_t len,
                           occonfig_error **error)
{
    occonfig_parse_options options = {sizeof options, .file = manifest->source.url,
                                      .unwrap_lists = true};
    occ_builder list = {.arena = task->json.arena};
    const occonfig_objects *objects;

    OCC_TRY(occonfig_parse_all(&objects, text, len, &options, error));
    occ_open_list(&list, NULL);
    for (size_t i = 0; i < objects->len; i++)
        occ_put_value(&list, NULL, occonfig_object_value(objects->items[i]));
    occ_close(&list);
    occonfig_objects_free(objects);
    return occ_builder_finish(&manifest->documents, &list, error);
}

/* Verifies before it parses. `expected` may be NULL. */
static occonfig_code add_manifest(occ_manifests *manifests, occ_task *task, const char *url,
                                  const char *text, size_t len, const char *expected,
                                  occonfig_error **error)
{
    occ_manifest manifest = {.source.url = url};

    OCC_TRY(occ_checksum_of(&manifest.source.checksum, task, text, len, error));
    if (expected && !occ_streq(expected, manifest.source.checksum))
        return occ_fail_at(error, OCCONFIG_EMISMATCH, &(occ_place){.file = url},
                           "checksum mismatch: expected %s, found %s", expected,
                           manifest.source.checksum);
    OCC_TRY(parse(&manifest, task, text, len, error));
    OCC_APPEND(task, manifests, occ_task_dup(task, &manifest, sizeof manifest));
    return occ_check_memory(task, OCCONFIG_OK, error);
}

/* Local files */

const char *occ_path_join(occ_task *task, const char *directory, const char *name)
{
    return occ_task_format(task, "%s%s%s", directory, occ_ends_with(directory, "/") ? "" : "/",
                           name);
}

static occonfig_code read_file(occ_buffer *text, const char *path, occonfig_error **error)
{
    struct stat file;

    /* A resource could name a pipe, and reading that might never end. */
    if (stat(path, &file) == 0 && !S_ISREG(file.st_mode))
        return occ_fail_at(error, OCCONFIG_EIO, &(occ_place){.file = path}, "not a regular file");
    return occ_file_read(text, path, OCC_MAX_BYTES, error);
}

static occonfig_code load_file(occ_manifests *manifests, occ_task *task, const char *path,
                               const char *url, const char *expected, occonfig_error **error)
{
    occ_buffer text = {0};
    occonfig_code code = read_file(&text, path, error);

    if (code == OCCONFIG_OK)
        code = add_manifest(manifests, task, url, text.data, text.len, expected, error);
    occ_buffer_free(&text);
    return code;
}

static bool is_manifest_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    return occ_streq_nocase(dot, ".yaml") || occ_streq_nocase(dot, ".yml");
}

/* The list must name exactly the manifests that are there: one that went missing would have its
 * resources deleted as obsolete. */
static occonfig_code read_sums(occ_index *checksums, occ_task *task, const char *directory,
                               const occonfig_strings *names, occonfig_error **error)
{
    const occ_place place = {.file = occ_path_join(task, directory, SUMS_FILE)};
    occonfig_strings listed = {0};
    occ_buffer text = {0};

    if (!occ_strings_search(names, SUMS_FILE))
        return OCCONFIG_OK;
    occonfig_code code = read_file(&text, place.file, error);
    if (code == OCCONFIG_OK)
        code = occ_checksum_read_list(&listed, checksums, task, occ_buffer_text(&text), place.file,
                                      error);
    occ_buffer_free(&text);
    OCC_TRY(code);

    for (size_t i = 0; i < names->len; i++)
        if (is_manifest_name(names->items[i]) && !occ_index_get(checksums, names->items[i]))
            return occ_fail_at(error, OCCONFIG_EMISMATCH, &place, "has no checksum for %s",
                               names->items[i]);
    for (size_t i = 0; i < listed.len; i++)
        if (is_manifest_name(listed.items[i]) && !occ_strings_search(names, listed.items[i]))
            return occ_fail_at(error, OCCONFIG_EMISMATCH, &place,
                               "has a checksum for %s, which is missing", listed.items[i]);
    return OCCONFIG_OK;
}

occonfig_code occ_load_directory(occ_manifests *manifests, occ_task *task, const char *path,
                                 occonfig_error **error)
{
    occonfig_strings names = {0};
    occ_index checksums = {0};
    size_t before = manifests->len;

    OCC_TRY(occ_directory_list(&names, task->json.arena, path, error));
    OCC_TRY(read_sums(&checksums, task, path, &names, error));
    for (size_t i = 0; i < names.len; i++) {
        if (!is_manifest_name(names.items[i]))
            continue;
        const char *file = occ_path_join(task, path, names.items[i]);
        const char *expected = occ_index_get(&checksums, names.items[i]);
        OCC_TRY(load_file(manifests, task, file, file, expected, error));
    }
    if (manifests->len == before)
        return occ_fail_at(error, OCCONFIG_EINVALID, &(occ_place){.file = path},
                           "has no .yaml files");
    return OCCONFIG_OK;
}

/* A path with a stray percent sign is taken as it is written. */
static const char *unescape(occ_task *task, const char *escaped)
{
    occ_buffer plain = {0};
    bool is_valid = occ_url_unescape(&plain, (occ_span){escaped, strlen(escaped)}, false) &&
                    strlen(occ_buffer_text(&plain)) == plain.len;
    const char *path = occ_task_take(task, &plain);

    return is_valid ? path : escaped;
}

static occonfig_code load_local(occ_manifests *manifests, const occ_loader *loader,
                                const occ_location *location, const char *path, const char *url,
                                occonfig_error **error)
{
    if (loader->options->remote_only)
        return occ_fail_at(error, OCCONFIG_EINVALID, &location->place,
                           "must be an https:// URL, not a local file");
    if (!occ_is_directory(path))
        return load_file(manifests, loader->task, path, url, location->checksum, error);
    if (location->checksum)
        return occ_fail_at(error, OCCONFIG_EINVALID, &location->place,
                           "a directory has no checksum: put a " SUMS_FILE " in it");
    return occ_load_directory(manifests, loader->task, path, error);
}

/* URLs. `rest` is what follows "://". */

static occonfig_code load_file_url(occ_manifests *manifests, const occ_loader *loader,
                                   const occ_location *location, const char *url, const char *rest,
                                   occonfig_error **error)
{
    rest += occ_starts_with(rest, "localhost/") ? strlen("localhost") : 0;
    if (*rest != '/')
        return occ_fail_at(error, OCCONFIG_EINVALID, &location->place,
                           "a file:// URL needs an absolute path, as in file:///srv/app.yaml");
    return load_local(manifests, loader, location, unescape(loader->task, rest), url, error);
}

static const char *without_user(occ_task *task, const char *url)
{
    occ_buffer hidden = {0};
    occ_url parts;

    if (!occ_url_parse(&parts, url, strlen(url))) {
        occ_add_redacted(&hidden, url, strlen(url));
        return occ_task_take(task, &hidden);
    }
    if (!parts.user.text)
        return url;
    return occ_task_format(task, "%.*s%s", (int)(parts.user.text - url), url, parts.host.text);
}

static occonfig_code download(occ_manifests *manifests, const occ_loader *loader,
                              const occ_location *location, const char *url, occonfig_error **error)
{
    occonfig_fetch_options options = {sizeof options, .ca_file = loader->options->ca_file,
                                      .scope = loader->reader};
    char *text;
    size_t len;

    occonfig_code code = occonfig_fetch(&text, &len, url, &options, error);
    if (code != OCCONFIG_OK)
        return occ_error_wrap(error, code, code, "%s", location->place.field);
    code = add_manifest(manifests, loader->task, without_user(loader->task, url), text, len,
                        location->checksum, error);
    occonfig_text_free(text);
    return code;
}

bool occ_location_follows_version(const occ_location *location)
{
    return !location->checksum && strstr(location->url, VERSION_VARIABLE);
}

static const char *expand(occ_task *task, const char *url, const char *version)
{
    occ_buffer expanded = {0};

    for (const char *at; (at = strstr(url, VERSION_VARIABLE)); url = at + strlen(VERSION_VARIABLE))
        occ_buffer_printf(&expanded, "%.*s%s", (int)(at - url), url, version);
    occ_buffer_puts(&expanded, url);
    return occ_task_take(task, &expanded);
}

occonfig_code occ_load_location(occ_manifests *manifests, const occ_loader *loader,
                                const occ_location *location, const char *version,
                                occonfig_error **error)
{
    const char *url = expand(loader->task, location->url, version);
    const char *scheme = occ_task_copy(loader->task, url, strcspn(url, ":/"));
    const char *rest = url + strlen(scheme);

    if (!occ_starts_with(rest, "://")) {
        if (*url != '/' && loader->directory)
            url = occ_path_join(loader->task, loader->directory, url);
        return load_local(manifests, loader, location, url, url, error);
    }

    rest += strlen("://");
    if (occ_streq_nocase(scheme, "file"))
        return load_file_url(manifests, loader, location, url, rest, error);
    if (occ_streq_nocase(scheme, "https") ||
        (occ_streq_nocase(scheme, "http") && location->checksum))
        return download(manifests, loader, location, url, error);
    return occ_fail_at(error, OCCONFIG_EINVALID, &location->place,
                       "must be a path, file:// or https://, or else http:// with a checksum");
}
