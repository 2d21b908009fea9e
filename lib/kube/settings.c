#include "kube/settings.h"

#include <errno.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

static occonfig_code keep_trimmed(const char **text, occ_arena *arena, occ_buffer *content,
                                  const char *path, occonfig_error **error)
{
    static const char space[] = " \t\r\n";
    const char *start = occ_buffer_text(content);

    if (content->failed)
        return occ_fail_nomem(error);
    if (strlen(start) != content->len)
        return occ_fail(error, OCCONFIG_ECONFIG, "%s is not text", path);

    start += occ_starts_with(start, OCC_BYTE_ORDER_MARK) ? strlen(OCC_BYTE_ORDER_MARK) : 0;
    start += strspn(start, space);
    size_t len = strlen(start);
    while (len && strchr(space, start[len - 1]))
        len--;
    if (!len)
        return occ_fail(error, OCCONFIG_ECONFIG, "%s is empty", path);
    *text = occ_strndup(arena, start, len);
    return *text ? OCCONFIG_OK : occ_fail_nomem(error);
}

occonfig_code occ_read_setting(const char **text, occ_arena *arena, const char *what,
                               const char *path, occonfig_error **error)
{
    occ_buffer content = {0};
    occonfig_code code = occ_file_read(&content, path, OCC_MAX_SETTING_BYTES, error);

    if (code == OCCONFIG_OK)
        code = keep_trimmed(text, arena, &content, path, error);
    occ_buffer_free(&content);
    if (code != OCCONFIG_OK)
        return occ_error_wrap(error, code, OCCONFIG_ECONFIG, "cannot use the %s", what);
    return OCCONFIG_OK;
}

const char *occ_variable(const char *name)
{
    const char *value = secure_getenv(name);
    return occ_is_empty(value) ? NULL : value;
}

occonfig_code occ_absolute_path(const char **absolute, occ_arena *arena, const char *path,
                                occonfig_error **error)
{
    char *directory = *path == '/' ? NULL : getcwd(NULL, 0);

    if (*path != '/' && !directory && errno == ENOMEM)
        return occ_fail_nomem(error);
    *absolute = directory ? occ_sprintf(arena, "%s/%s", directory, path) : occ_strdup(arena, path);
    free(directory);
    return *absolute ? OCCONFIG_OK : occ_fail_nomem(error);
}
