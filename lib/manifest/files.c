/* The files of a directory that may hold objects. */
#include <fnmatch.h>
#include <sys/stat.h>

#include "base/walk.h"
#include "manifest/search.h"
#include "reader/archive/layout.h"

typedef struct file_list {
    occonfig_manifest_files files;
    occonfig_strings paths, faults;
} file_list;

typedef struct file_search {
    const occonfig_strings *exclude;
    occ_arena *arena;
    occ_buffer paths, faults; /* of strings */
} file_search;

/* A pattern may match the end of the path from any of its components on. */
static bool matches(const char *path, const occonfig_strings *patterns, int flags)
{
    for (const char *tail = path; patterns && *tail; tail++) {
        if (tail > path && tail[-1] != '/')
            continue;
        for (size_t i = 0; i < patterns->len; i++) {
            if (patterns->items[i] && fnmatch(patterns->items[i], tail, FNM_PATHNAME | flags) == 0)
                return true;
        }
    }
    return false;
}

static bool is_included(const char *path, void *data)
{
    return !matches(path, ((const file_search *)data)->exclude, 0);
}

static const char *extension(const char *path)
{
    const char *slash = strrchr(path, '/');
    return strrchr(slash ? slash : path, '.');
}

/* Early Insights archives have no extensions. */
static bool has_manifest_name(const char *path)
{
    const char *dot = extension(path);
    return dot ? occ_streq_nocase(dot, ".yaml") || occ_streq_nocase(dot, ".yml") ||
                     occ_streq_nocase(dot, ".json")
               : occ_insights_kind(path) != NULL;
}

bool occonfig_manifest_files_match(const char *path, const occonfig_strings *exclude)
{
    return path && *path != '.' && !strstr(path, "/.") && has_manifest_name(path) &&
           !matches(path, exclude, FNM_LEADING_DIR);
}

/* A broken link hides nothing, and nor does one to a directory that is being read. */
static bool may_hide_files(const char *path, const occonfig_error *fault)
{
    struct stat own;
    if (lstat(path, &own) != 0 || !S_ISLNK(own.st_mode))
        return true;
    return occonfig_error_code(fault) != OCCONFIG_ELIMIT && occ_is_directory(path);
}

/* A manifest that cannot be opened is listed, so that reading it says why. */
static occonfig_code visit(const char *path, const occonfig_error *fault, void *data,
                           occonfig_error **error)
{
    file_search *search = data;
    const occonfig_kind *kind = NULL;
    if (!is_included(path, data))
        return OCCONFIG_OK;
    if (!extension(path))
        OCC_TRY(occ_kind_at_insights_path(&kind, path, error));
    bool wanted = kind || has_manifest_name(path);
    bool is_missed = fault && may_hide_files(path, fault);
    if (!wanted && !is_missed)
        return OCCONFIG_OK;

    const char *kept = occ_strdup(search->arena, is_missed ? occonfig_error_message(fault) : path);
    if (!kept)
        return occ_fail_nomem(error);
    occ_buffer_add(is_missed ? &search->faults : &search->paths, &kept, sizeof kept);
    return OCCONFIG_OK;
}

occonfig_code occonfig_manifest_files_find(const occonfig_manifest_files **files,
                                           const char *directory, const occonfig_strings *exclude,
                                           occonfig_error **error)
{
    OCC_RESULT(files, error);
    OCC_REQUIRE(directory, error);
    file_list *list = occ_shared_new(sizeof *list);
    if (!list)
        return occ_fail_nomem(error);
    list->files = (occonfig_manifest_files){&list->paths, &list->faults};

    file_search search = {exclude, occ_shared_arena(list)};
    occonfig_code code = occ_walk_some(directory, is_included, visit, &search, error);
    bool kept = occ_keep_strings(&list->paths, search.arena, &search.paths);
    kept &= occ_keep_strings(&list->faults, search.arena, &search.faults);
    if (code == OCCONFIG_OK && !kept)
        code = occ_fail_nomem(error);
    if (code == OCCONFIG_OK)
        *files = &list->files;
    else
        occ_shared_unref(list);
    return code;
}

void occonfig_manifest_files_free(const occonfig_manifest_files *files)
{
    occ_shared_unref(files);
}
