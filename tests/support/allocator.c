#include "allocator.h"

#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

/* NOLINTBEGIN(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name):
 * the names are libc's, the sanitizers' and the linker's */
#define BENEATH(type, name, parameters) \
    type __libc_##name parameters;      \
    type __interceptor_##name parameters __attribute__((weak))

BENEATH(void *, malloc, (size_t size));
BENEATH(void *, calloc, (size_t count, size_t size));
BENEATH(void *, realloc, (void *block, size_t size));
BENEATH(void, free, (void *block));
size_t __sanitizer_get_current_allocated_bytes(void) __attribute__((weak));
extern const char __executable_start[], __etext[];

static atomic_int_least64_t countdown; /* 0 once an allocation has failed, negative if none is to */
static _Atomic test_shortage kind;
static atomic_size_t bytes;

void (*test_on_allocation)(void);

void test_fail_allocation(int64_t nth, test_shortage shortage)
{
    kind = shortage;
    countdown = nth ? nth : -1;
}

int64_t test_stop_failing(void)
{
    kind = TEST_ONE_FAILS;
    return atomic_exchange(&countdown, -1);
}

size_t test_bytes_in_use(void)
{
    return __sanitizer_get_current_allocated_bytes ? __sanitizer_get_current_allocated_bytes()
                                                   : bytes;
}

static bool fails_for(const char *caller)
{
    if (kind == TEST_ONE_OF_OURS_FAILS && (caller < __executable_start || caller >= __etext))
        return false;
    if (test_on_allocation && countdown > 0)
        test_on_allocation();

    bool fails = countdown > 0 ? --countdown == 0 : countdown == 0 && kind == TEST_THE_REST_FAIL;
    if (fails)
        errno = ENOMEM;
    return fails;
}

#define FAILS() fails_for(__builtin_return_address(0))

static size_t size_of(void *block)
{
    return __sanitizer_get_current_allocated_bytes ? 0 : malloc_usable_size(block);
}

static void *counted(void *block)
{
    bytes += size_of(block);
    return block;
}

/* A sanitizer is reached by a tail call: it tells the loader's blocks from leaks by the caller. */
#define ALLOCATE(name, ...) \
    (__interceptor_##name ? __interceptor_##name(__VA_ARGS__) : counted(__libc_##name(__VA_ARGS__)))

static void *resize(void *block, size_t size)
{
    if (__interceptor_realloc)
        return __interceptor_realloc(block, size);

    size_t old_size = size_of(block);
    void *moved = __libc_realloc(block, size);
    if (moved || !size)
        bytes -= old_size;
    return counted(moved);
}

void *malloc(size_t size)
{
    return FAILS() ? NULL : ALLOCATE(malloc, size);
}

void *calloc(size_t count, size_t size)
{
    return FAILS() ? NULL : ALLOCATE(calloc, count, size);
}

void *realloc(void *block, size_t size)
{
    return FAILS() ? NULL : resize(block, size);
}

void *reallocarray(void *block, size_t count, size_t size)
{
    size_t total;
    return FAILS() || __builtin_mul_overflow(count, size, &total) ? NULL : resize(block, total);
}

char *strdup(const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = FAILS() ? NULL : resize(NULL, size);
    return copy ? memcpy(copy, text, size) : NULL;
}

void free(void *block)
{
    bytes -= size_of(block);
    (__interceptor_free ? __interceptor_free : __libc_free)(block);
}
/* NOLINTEND(bugprone-reserved-identifier, readability-inconsistent-declaration-parameter-name) */
