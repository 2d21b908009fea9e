/* Files are named from the library's table of kinds, so nothing in the input can steer them. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include <occonfig/kind.h>

#include "commands.h"

static cli_exit make_directories(const char *directory)
{
    char *path = strdup(directory);
    int fault = path ? 0 : ENOMEM;

    for (size_t end = 0; !fault && (end == 0 || directory[end]);) {
        end += strspn(directory + end, "/");
        end += strcspn(directory + end, "/");
        path[end] = '\0';
        fault = mkdir(path, 0777) == 0 || errno == EEXIST ? 0 : errno;
        path[end] = directory[end];
    }
    free(path);
    return fault ? cli_error("%s: cannot make the directory: %s", directory, strerror(fault))
                 : CLI_YES;
}

/* For free(); NULL if out of memory. */
static char *path_of(const char *directory, const char *kind, occonfig_format format)
{
    char *path;

    if (asprintf(&path, "%s/%s.%s", directory, occonfig_kind_find(kind)->singular,
                 format == OCCONFIG_FORMAT_YAML ? "yaml" : "json") < 0)
        return NULL;
    return path;
}

static cli_exit save(const char *path, const occonfig_object *object, occonfig_format format)
{
    occonfig_error *error;
    struct stat old;

    /* Saving follows a link, which could lead anywhere. */
    if (lstat(path, &old) == 0 && S_ISLNK(old.st_mode))
        return cli_error("%s: cannot write: it is a symbolic link", path);

    /* A proxy's URL may hold a password. */
    mode_t usual = umask(0077);
    if (strcmp(occonfig_object_kind(object), "Proxy") != 0)
        umask(usual);
    occonfig_code code = occonfig_object_save(object, path, format, &error);
    umask(usual);
    if (code != OCCONFIG_OK)
        return cli_fail(error);
    cli_print(stdout, "%s\n", path);
    return CLI_YES;
}

/* The one object that a rendering may lack. */
static void warn_of_old_mirrors(const char *directory, occonfig_format format)
{
    char *path = path_of(directory, "ImageDigestMirrorSet", format);
    struct stat old;

    if (path && lstat(path, &old) == 0)
        cli_warn("%s: left as it was, but this install-config has no mirrors", path);
    free(path);
}

cli_exit cli_save_objects(const char *directory, const occonfig_objects *objects,
                          occonfig_format format)
{
    cli_exit status = make_directories(directory);
    bool has_mirrors = false;

    for (size_t i = 0; i < objects->len && status == CLI_YES; i++) {
        const char *kind = occonfig_object_kind(objects->items[i]);
        char *path = path_of(directory, kind, format);
        status = path ? save(path, objects->items[i], format) : cli_error("out of memory");
        has_mirrors |= strcmp(kind, "ImageDigestMirrorSet") == 0;
        free(path);
    }
    if (status == CLI_YES && !has_mirrors)
        warn_of_old_mirrors(directory, format);
    return status;
}
