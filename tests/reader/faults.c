#include <malloc.h>
#include <stdatomic.h>

#include "driver.h"

static atomic_int_least64_t countdown;
static atomic_bool has_failed;

bool fail_allocation(int64_t nth)
{
    atomic_store(&countdown, nth);
    return atomic_exchange(&has_failed, false);
}

static bool fails_now(void)
{
    bool fails = atomic_load(&countdown) > 0 && atomic_fetch_sub(&countdown, 1) == 1;
    if (fails)
        atomic_store(&has_failed, true);
    return fails;
}

/* NOLINTBEGIN(bugprone-reserved-identifier, bugprone-macro-parentheses): the linker's names */
#define WRAP(name, parameters, arguments)                    \
    void *__real_##name parameters;                          \
    void *__wrap_##name parameters;                          \
    void *__wrap_##name parameters                           \
    {                                                        \
        return fails_now() ? NULL : __real_##name arguments; \
    }

WRAP(malloc, (size_t size), (size))
WRAP(calloc, (size_t count, size_t size), (count, size))
WRAP(realloc, (void *old, size_t size), (old, size))
WRAP(reallocarray, (void *old, size_t count, size_t size), (old, count, size))
WRAP(strdup, (const char *text), (text))

size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));

size_t bytes_in_use(void)
{
    if (__sanitizer_get_current_allocated_bytes)
        return __sanitizer_get_current_allocated_bytes();
    return mallinfo2().uordblks + mallinfo2().hblkhd;
}
/* NOLINTEND(bugprone-reserved-identifier, bugprone-macro-parentheses) */
