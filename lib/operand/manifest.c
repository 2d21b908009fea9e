#include "manifest.h"

#include <occonfig/kube.h>

#include "checksum.h"
#include "disk.h"

#define VERSION_VARIABLE "${VERSION}"
#define SUMS_FILE "SHA256SUMS"

static void release_objects(void *objects)
{
    occonfig_objects_free(objects);
}

/* Verifies before it parses. `expected` may be NULL. */
static occonfig_code add_manifest(occ_manifests *manifests, occ_pool *pool, const char *url,
                                  const char *text, size_t len, const char *expected,
                                  occonfig_error **error)
{
    occonfig_parse_options options = {sizeof options, .file = url, .unwrap_lists = true};
    occ_manifest manifest = {.source.url = url};

    OCC_TRY(occ_checksum_of(&manifest.source.checksum, pool, text, len, error));
    if (expected && !occ_is(expected, manifest.source.checksum))
        return occ_fail(error, OCCONFIG_EMISMATCH, "%s: checksum mismatch: expected %s, found %s",
                        url, expected, manifest.source.checksum);
    OCC_TRY(occonfig_parse_all(&manifest.objects, text, len, &options, error));
    OCC_TRY(occ_pool_adopt(pool, (void *)manifest.objects, release_objects, error));
    OCC_APPEND(pool, manifests, occ_pool_copy(pool, &manifest, sizeof manifest));
    return OCCONFIG_OK;
}

/* Local files */

static occonfig_code load_file(occ_manifests *manifests, occ_pool *pool, const char *path,
                               const char *url, const char *expected, occonfig_error **error)
{
    occ_pool scratch = {0};
    const char *text;
    size_t len;

    occonfig_code code = occ_disk_read(&text, &len, &scratch, path, error);
    if (code == OCCONFIG_OK)
        code = add_manifest(manifests, pool, url, text, len, expected, error);
    occ_pool_free(&scratch);
    return code;
}

static bool is_manifest_name(const char *name)
{
    const char *dot = strrchr(name, '.');
    return dot && (occ_spells(dot, strlen(dot), ".yaml") || occ_spells(dot, strlen(dot), ".yml"));
}

/* The list must name exactly the manifests that are there: one that went missing would have its
 * resources deleted as obsolete. */
static occonfig_code read_sums(occ_lookup *checksums, occ_pool *pool, const char *directory,
                               const occonfig_strings *names, occonfig_error **error)
{
    const char *path = occ_disk_join(pool, directory, SUMS_FILE), *text;
    occonfig_strings listed = {0};
    occ_lookup present = {0};
    size_t len;

    for (size_t i = 0; i < names->len; i++)
        occ_lookup_put(pool, &present, names->items[i], names->items[i]);
    if (!occ_lookup_get(&present, SUMS_FILE))
        return OCCONFIG_OK;
    OCC_TRY(occ_disk_read(&text, &len, pool, path, error));
    OCC_TRY(occ_checksum_read_list(&listed, checksums, pool, text, path, error));

    for (size_t i = 0; i < names->len; i++)
        if (is_manifest_name(names->items[i]) && !occ_lookup_get(checksums, names->items[i]))
            return occ_fail(error, OCCONFIG_EMISMATCH, "%s: has no checksum for %s", path,
                            names->items[i]);
    for (size_t i = 0; i < listed.len; i++)
        if (is_manifest_name(listed.items[i]) && !occ_lookup_get(&present, listed.items[i]))
            return occ_fail(error, OCCONFIG_EMISMATCH,
                            "%s: has a checksum for %s, which is missing", path, listed.items[i]);
    return OCCONFIG_OK;
}

occonfig_code occ_load_directory(occ_manifests *manifests, occ_pool *pool, const char *path,
                                 occonfig_error **error)
{
    occonfig_strings names = {0};
    occ_lookup checksums = {0};
    size_t before = manifests->len;

    OCC_TRY(occ_disk_list(&names, pool, path, error));
    OCC_TRY(read_sums(&checksums, pool, path, &names, error));
    for (size_t i = 0; i < names.len; i++) {
        if (!is_manifest_name(names.items[i]))
            continue;
        const char *file = occ_disk_join(pool, path, names.items[i]);
        const char *expected = occ_lookup_get(&checksums, names.items[i]);
        OCC_TRY(load_file(manifests, pool, file, file, expected, error));
    }
    if (manifests->len == before)
        return occ_fail(error, OCCONFIG_EINVALID, "%s: has no .yaml files", path);
    return OCCONFIG_OK;
}

static int hex_value(char digit)
{
    static const char digits[] = "0123456789abcdef";
    const char *found = digit ? strchr(digits, occ_to_lower(digit)) : NULL;

    return found ? (int)(found - digits) : -1;
}

static const char *unescape(occ_pool *pool, const char *escaped)
{
    char *plain = occ_pool_alloc(pool, strlen(escaped) + 1);

    for (char *out = plain; out && *escaped; out++) {
        int high = *escaped == '%' ? hex_value(escaped[1]) : -1;
        int low = high < 0 ? -1 : hex_value(escaped[2]);
        bool is_escape = low >= 0 && (high || low);

        *out = (char)(is_escape ? high << 4 | low : *escaped);
        escaped += is_escape ? 3 : 1;
    }
    return plain ? plain : "";
}

static occonfig_code load_local(occ_manifests *manifests, const occ_loader *loader,
                                const occ_location *location, const char *path, const char *url,
                                occonfig_error **error)
{
    if (loader->options->remote_only)
        return occ_fail(error, OCCONFIG_EINVALID, "%s: must be an https:// URL, not a local file",
                        location->field);
    if (!occ_disk_is_directory(path))
        return load_file(manifests, loader->pool, path, url, location->checksum, error);
    if (location->checksum)
        return occ_fail(error, OCCONFIG_EINVALID,
                        "%s: a directory has no checksum: put a " SUMS_FILE " in it",
                        location->field);
    return occ_load_directory(manifests, loader->pool, path, error);
}

/* URLs. `rest` is what follows "://". */

static occonfig_code load_file_url(occ_manifests *manifests, const occ_loader *loader,
                                   const occ_location *location, const char *url, const char *rest,
                                   occonfig_error **error)
{
    rest += occ_has_prefix(rest, "localhost/") ? strlen("localhost") : 0;
    if (*rest != '/')
        return occ_fail(error, OCCONFIG_EINVALID,
                        "%s: a file:// URL needs an absolute path, as in file:///srv/app.yaml",
                        location->field);
    return load_local(manifests, loader, location, unescape(loader->pool, rest), url, error);
}

static const char *without_user(occ_pool *pool, const char *url, const char *rest)
{
    const char *at = memrchr(rest, '@', strcspn(rest, "/?#"));
    return at ? occ_pool_format(pool, "%.*s%s", (int)(rest - url), url, at + 1) : url;
}

static occonfig_code download(occ_manifests *manifests, const occ_loader *loader,
                              const occ_location *location, const char *url, const char *rest,
                              occonfig_error **error)
{
    occonfig_fetch_options options = {sizeof options, .ca_file = loader->options->ca_file,
                                      .scope = loader->reader};
    char *text;
    size_t len;

    occonfig_code code = occonfig_fetch(&text, &len, url, &options, error);
    if (code != OCCONFIG_OK)
        return occ_prefix_failure(error, code, "%s", location->field);
    code = add_manifest(manifests, loader->pool, without_user(loader->pool, url, rest), text, len,
                        location->checksum, error);
    occonfig_text_free(text);
    return code;
}

bool occ_location_follows_version(const occ_location *location)
{
    return !location->checksum && strstr(location->url, VERSION_VARIABLE);
}

static const char *expand(occ_pool *pool, const char *url, const char *version)
{
    size_t skip = strlen(VERSION_VARIABLE), most = strlen(url) / skip;
    char *expanded = occ_pool_alloc(pool, strlen(url) + most * strlen(version) + 1);

    for (char *out = expanded; out && *url;) {
        if (occ_has_prefix(url, VERSION_VARIABLE)) {
            out = stpcpy(out, version);
            url += skip;
        } else {
            *out++ = *url++;
        }
    }
    return expanded ? expanded : "";
}

occonfig_code occ_load_location(occ_manifests *manifests, const occ_loader *loader,
                                const occ_location *location, const char *version,
                                occonfig_error **error)
{
    const char *url = expand(loader->pool, location->url, version);
    size_t scheme = strcspn(url, ":/");

    if (!occ_has_prefix(url + scheme, "://")) {
        if (*url != '/' && loader->directory)
            url = occ_disk_join(loader->pool, loader->directory, url);
        return load_local(manifests, loader, location, url, url, error);
    }

    const char *rest = url + scheme + strlen("://");
    if (occ_spells(url, scheme, "file"))
        return load_file_url(manifests, loader, location, url, rest, error);
    if (occ_spells(url, scheme, "https") || (occ_spells(url, scheme, "http") && location->checksum))
        return download(manifests, loader, location, url, rest, error);
    return occ_fail(error, OCCONFIG_EINVALID,
                    "%s: must be a path, file:// or https://, or else http:// with a checksum",
                    location->field);
}
