#include "support.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

occonfig_code occ_prefix_failure(occonfig_error **error, occonfig_code code, const char *format,
                                 ...)
{
    if (code == OCCONFIG_OK || code == OCCONFIG_ENOMEM)
        return code;

    occonfig_error *cause = *error;
    char *prefix;
    va_list arguments;
    va_start(arguments, format);
    int len = vasprintf(&prefix, format, arguments);
    va_end(arguments);

    if (len < 0) {
        code = occ_fail_nomem(error);
    } else {
        occonfig_error_set(error, code, "%s: %s", prefix, occonfig_error_message(cause));
        free(prefix);
    }
    occonfig_error_free(cause);
    return code;
}

occonfig_code occ_forgive(occonfig_error **error, occonfig_code code, occonfig_code expected)
{
    if (code != expected)
        return code;
    occonfig_error_free(*error);
    *error = NULL;
    return OCCONFIG_OK;
}

occonfig_code occ_hand_over(occonfig_error **error, occonfig_code code, occonfig_error *failure)
{
    if (code != OCCONFIG_OK && error)
        *error = failure;
    else
        occonfig_error_free(failure);
    return code;
}

occonfig_code occ_take_options(void *ours, size_t size, const void *theirs, occonfig_error **error)
{
    enum {
        LARGEST_PLAUSIBLE = 4096
    };
    size_t given = theirs ? *(const size_t *)theirs : 0;

    memset(ours, 0, size);
    if (!theirs)
        return OCCONFIG_OK;
    if (given < sizeof given || given > LARGEST_PLAUSIBLE)
        return occ_fail(error, OCCONFIG_EARGUMENT, "set the `size` of options to their sizeof");
    for (size_t i = size; i < given; i++)
        if (((const char *)theirs)[i])
            return occ_fail(error, OCCONFIG_EABI, "an option is newer than libocconfig-operand");
    memcpy(ours, theirs, given < size ? given : size);
    return OCCONFIG_OK;
}

bool occ_spells(const char *text, size_t len, const char *lower)
{
    if (len != strlen(lower))
        return false;
    for (size_t i = 0; i < len; i++)
        if (occ_to_lower(text[i]) != lower[i])
            return false;
    return true;
}

bool occ_is_subdomain(const char *name)
{
    for (;; name++) {
        size_t len = strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789-");
        if (!len || name[0] == '-' || name[len - 1] == '-')
            return false;
        name += len;
        if (*name != '.')
            return !*name;
    }
}
