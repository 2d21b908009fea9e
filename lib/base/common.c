#include <stdlib.h>

#include "base/error.h"

const char *occonfig_version(void)
{
    return OCC_VERSION;
}

void occonfig_text_free(char *text)
{
    free(text);
}

occonfig_code occ_options_read(void *ours, size_t size, const void *theirs, occonfig_error **error)
{
    enum {
        LARGEST_PLAUSIBLE = 4096
    };

    memset(ours, 0, size);
    if (!theirs)
        return OCCONFIG_OK;

    size_t their_size = *(const size_t *)theirs;
    if (their_size < sizeof their_size || their_size > LARGEST_PLAUSIBLE)
        return occ_fail(error, OCCONFIG_EARGUMENT, "set the `size` of options to their sizeof");
    for (size_t i = size; i < their_size; i++) {
        if (((const char *)theirs)[i])
            return occ_fail(error, OCCONFIG_EABI, "an option is newer than libocconfig %s",
                            OCC_VERSION);
    }
    memcpy(ours, theirs, their_size < size ? their_size : size);
    return OCCONFIG_OK;
}
