/* A source that is a file or a directory. */
#include <errno.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/text.h"
#include "base/walk.h"
#include "reader/archive/files.h"

typedef struct file_walk {
    occ_scan *scan;
    const char *root;
    size_t real_root_len;
    occ_buffer real_path; /* layouts are known by directories that may lie above the root */
} file_walk;

static occonfig_code read_file(occ_scan *scan, const occ_scanned_file *file, occonfig_error **error)
{
    occonfig_error *fault = NULL;
    occ_buffer text = {0};

    occ_file_read(&text, file->path, occ_size_limit(file->relevance), &fault);
    occonfig_code code = occ_scan_text(scan, file, &text, fault, error);
    occ_buffer_free(&text);
    return code;
}

/* What is named like a packed archive may be what a failed download left, such as a login page. */
static occonfig_code refuse_archive(const char *path, occonfig_error **error)
{
    occ_buffer text = {0};
    occonfig_code code = occ_file_read(&text, path, OCC_MAX_BYTES, NULL);
    bool is_packed = code != OCCONFIG_OK || occonfig_pack_detect(text.data, text.len);
    const char *what = text.len ? "no tar or zip archive" : "empty";

    occ_buffer_free(&text);
    if (code == OCCONFIG_ENOMEM)
        return occ_fail_nomem(error);
    if (is_packed)
        return occ_fail_packed(path, error);
    return occ_fail_at(error, OCCONFIG_EUNSUPPORTED, &(occ_place){.file = path},
                       "the file is %s; its download may have failed", what);
}

static const char *real_path_of(file_walk *walk, const char *path)
{
    const char *below = path + strlen(walk->root);

    walk->real_path.len = walk->real_root_len;
    if (*below)
        occ_buffer_printf(&walk->real_path, "/%s", below + (*below == '/'));
    return occ_buffer_text(&walk->real_path);
}

static bool is_worth_entering(const char *path, void *data)
{
    file_walk *walk = data;
    const char *real_path = real_path_of(walk, path);

    /* If memory has run out, the next file says so. */
    return walk->real_path.failed || occ_layout_enters(&walk->scan->layout, real_path);
}

static occonfig_code visit(const char *path, const occonfig_error *fault, void *data,
                           occonfig_error **error)
{
    file_walk *walk = data;
    occ_scan *scan = walk->scan;
    bool is_root = occ_streq(path, walk->root);

    if (fault) {
        occonfig_error *kept;
        occ_error_copy(&kept, fault);
        return occ_scan_note(scan, kept, error);
    }
    if (occ_is_packed_name(path) && is_root)
        return refuse_archive(path, error);
    if (occ_is_packed_name(path) && !scan->packed &&
        !(scan->packed = occ_strdup(scan->arena, path)))
        return occ_fail_nomem(error);

    occ_scanned_file file = {path, real_path_of(walk, path), OCC_CHOSEN};
    if (walk->real_path.failed)
        return occ_fail_nomem(error);
    if (!is_root)
        file.relevance = occ_layout_judge(&scan->layout, file.real_path, walk->real_root_len);
    if (scan->layout.gather.failed)
        return occ_fail_nomem(error);
    return file.relevance == OCC_UNRELATED ? OCCONFIG_OK : read_file(scan, &file, error);
}

/* A part of a must-gather is as old as the whole. */
static occonfig_code date_by_enclosing_gather(file_walk *walk, occonfig_error **error)
{
    size_t len = occ_gather_len(real_path_of(walk, walk->root));

    if (!len)
        return OCCONFIG_OK;
    walk->real_path.len = len;
    occ_buffer_puts(&walk->real_path, "timestamp");
    const char *path = occ_buffer_text(&walk->real_path);
    return walk->real_path.failed
               ? occ_fail_nomem(error)
               : read_file(walk->scan, &(occ_scanned_file){path, path, OCC_DATING}, error);
}

occonfig_code occ_scan_path(occ_scan *scan, const char *path, occonfig_error **error)
{
    OCC_REQUIRE(path, error);

    /* A pipe has no real path. */
    char *real_root = realpath(path, NULL);
    if (!real_root && errno == ENOMEM)
        return occ_fail_nomem(error);

    file_walk walk = {.scan = scan, .root = path};
    occ_buffer_puts(&walk.real_path, real_root ? real_root : path);
    walk.real_root_len = walk.real_path.len;
    free(real_root);

    scan->source++;
    occonfig_code code = occ_walk_some(path, is_worth_entering, visit, &walk, error);
    if (code == OCCONFIG_OK)
        code = date_by_enclosing_gather(&walk, error);
    occ_buffer_free(&walk.real_path);
    return code;
}
