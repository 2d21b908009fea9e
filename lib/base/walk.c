#include "base/walk.h"

#include <dirent.h>
#include <errno.h>
#include <search.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/buffer.h"
#include "base/error.h"

typedef struct directory {
    dev_t device;
    ino_t inode;
    bool open; /* the walk is inside it */
} directory;

typedef struct tree_walk {
    occ_buffer path;
    void *seen;                                   /* a tsearch() tree of directories */
    bool (*enters)(const char *path, void *data); /* may be NULL */
    occ_visit *visit;
    void *data;
    occonfig_error **error;
} tree_walk;

static int compare_directories(const void *left, const void *right)
{
    const directory *a = left, *b = right;
    if (a->device != b->device)
        return a->device < b->device ? -1 : 1;
    return (a->inode > b->inode) - (a->inode < b->inode);
}

static int is_visible(const struct dirent *entry)
{
    return entry->d_name[0] != '.';
}

static int by_name(const struct dirent **a, const struct dirent **b)
{
    return strcmp((*a)->d_name, (*b)->d_name);
}

static occonfig_code report(tree_walk *walk, occonfig_error *fault)
{
    occonfig_code code =
        occonfig_error_code(fault) == OCCONFIG_ENOMEM
            ? occ_fail_nomem(walk->error)
            : walk->visit(occ_buffer_text(&walk->path), fault, walk->data, walk->error);
    occonfig_error_free(fault);
    return code;
}

static occonfig_code report_limit(tree_walk *walk, const char *cause)
{
    occonfig_error *fault;
    occ_place place = {.file = occ_buffer_text(&walk->path)};

    occ_error_store(&fault, OCCONFIG_ELIMIT, &place, "depth limit: %s", cause);
    return report(walk, fault);
}

static occonfig_code report_errno(tree_walk *walk, int errnum)
{
    occonfig_error *fault;

    if (errnum == ENOMEM)
        return occ_fail_nomem(walk->error);
    if (errnum == ELOOP)
        return report_limit(walk, "symbolic links form a loop");
    occ_error_store_errno(&fault, occ_buffer_text(&walk->path), "cannot open", errnum);
    return report(walk, fault);
}

static occonfig_code visit_entry(tree_walk *walk, unsigned depth);

static occonfig_code visit_child(tree_walk *walk, const struct dirent *entry, unsigned depth)
{
    if (walk->path.failed)
        return occ_fail_nomem(walk->error);
    if (entry->d_type == DT_REG) /* nearly all, and they need no stat() */
        return walk->visit(occ_buffer_text(&walk->path), NULL, walk->data, walk->error);
    return visit_entry(walk, depth);
}

static occonfig_code visit_children(tree_walk *walk, unsigned depth)
{
    struct dirent **entries;
    int count = scandir(occ_buffer_text(&walk->path), &entries, is_visible, by_name);
    occonfig_code code = OCCONFIG_OK;

    if (count < 0)
        return report_errno(walk, errno);
    if (!occ_ends_with(occ_buffer_text(&walk->path), "/"))
        occ_buffer_putc(&walk->path, '/');

    size_t base = walk->path.len;
    for (int i = 0; i < count; i++) {
        if (code == OCCONFIG_OK) {
            walk->path.len = base;
            occ_buffer_puts(&walk->path, entries[i]->d_name);
            code = visit_child(walk, entries[i], depth + 1);
        }
        free(entries[i]);
    }
    free(entries);
    return code;
}

static occonfig_code visit_directory(tree_walk *walk, const struct stat *status, unsigned depth)
{
    directory key = {status->st_dev, status->st_ino, true};
    directory **seen = tfind(&key, &walk->seen, compare_directories);

    if (seen)
        return (*seen)->open ? report_limit(walk, "symbolic links form a loop") : OCCONFIG_OK;
    if (depth == OCC_MAX_DEPTH)
        return report_limit(walk, "more than 256 levels of directories");

    directory *entered = malloc(sizeof *entered);
    if (entered)
        *entered = key;
    if (!entered || !tsearch(entered, &walk->seen, compare_directories)) {
        free(entered);
        return occ_fail_nomem(walk->error);
    }
    occonfig_code code = visit_children(walk, depth);
    entered->open = false;
    return code;
}

static occonfig_code visit_entry(tree_walk *walk, unsigned depth)
{
    const char *path = occ_buffer_text(&walk->path);
    struct stat status;

    if (stat(path, &status) != 0)
        return depth ? report_errno(walk, errno)
                     : occ_fail_errno(walk->error, path, "cannot open", errno);
    if (S_ISDIR(status.st_mode))
        return !depth || !walk->enters || walk->enters(path, walk->data)
                   ? visit_directory(walk, &status, depth)
                   : OCCONFIG_OK;
    /* Reading a pipe or a device that nobody asked for could block for ever. */
    return S_ISREG(status.st_mode) || !depth ? walk->visit(path, NULL, walk->data, walk->error)
                                             : OCCONFIG_OK;
}

occonfig_code occ_walk(const char *root, occ_visit *visit, void *data, occonfig_error **error)
{
    return occ_walk_some(root, NULL, visit, data, error);
}

occonfig_code occ_walk_some(const char *root, bool (*enters)(const char *path, void *data),
                            occ_visit *visit, void *data, occonfig_error **error)
{
    tree_walk walk = {.enters = enters, .visit = visit, .data = data, .error = error};

    occ_buffer_puts(&walk.path, root);
    occonfig_code code = walk.path.failed ? occ_fail_nomem(error) : visit_entry(&walk, 0);
    tdestroy(walk.seen, free);
    occ_buffer_free(&walk.path);
    return code;
}

occonfig_code occ_directory_list(occonfig_strings *names, occ_arena *arena, const char *path,
                                 occonfig_error **error)
{
    struct dirent **entries;
    int count = scandir(path, &entries, is_visible, by_name);

    if (count < 0)
        return errno == ENOMEM ? occ_fail_nomem(error)
                               : occ_fail_errno(error, path, "cannot open", errno);

    const char **items = occ_calloc(arena, (size_t)count, sizeof *items);
    for (int i = 0; i < count; i++) {
        if (items && !(items[i] = occ_strdup(arena, entries[i]->d_name)))
            items = NULL;
        free(entries[i]);
    }
    free(entries);
    *names = (occonfig_strings){items ? (size_t)count : 0, items};
    return items ? OCCONFIG_OK : occ_fail_nomem(error);
}

bool occ_is_directory(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}
