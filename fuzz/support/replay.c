/* Runs a target without libFuzzer, on the files in or below its arguments. */
#include <stdio.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/walk.h"
#include "fuzz.h"

static occonfig_code replay(const char *path, const occonfig_error *fault, void *count,
                            occonfig_error **error)
{
    occ_buffer content = {0};

    if (fault)
        return occ_error_copy(error, fault);
    fprintf(stderr, "%s\n", path);
    CHECK_OK(occ_file_read(&content, path, OCC_MAX_BYTES, error));

    /* With no room to spare, so that a sanitizer sees a read past the end. */
    char *bytes = malloc(content.len ? content.len : 1);
    CHECK(bytes);
    memcpy(bytes, occ_buffer_text(&content), content.len);
    fuzz_target((fuzz_text){bytes, content.len});

    free(bytes);
    occ_buffer_free(&content);
    ++*(size_t *)count;
    return OCCONFIG_OK;
}

int main(int argc, char **argv)
{
    size_t count = 0;

    for (int i = 1; i < argc; i++)
        CHECK_OK(occ_walk(argv[i], replay, &count, &fuzz_error));
    CHECK(count > 0);
    return 0;
}
