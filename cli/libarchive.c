#include "libarchive.h"

#include <dlfcn.h>

const char *cli_load_libarchive(cli_libarchive *library)
{
    void *handle = dlopen("libarchive.so.13", RTLD_NOW);

    if (!handle)
        return dlerror();
#define FIND(name)                                          \
    if (!(*(void **)&library->name = dlsym(handle, #name))) \
    return dlerror()
    CLI_LIBARCHIVE_FUNCTIONS(FIND);
    return NULL;
}
