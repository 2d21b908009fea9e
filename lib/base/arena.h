/* Memory that is released all at once. Every allocation may return NULL. */
#ifndef OCC_BASE_ARENA_H
#define OCC_BASE_ARENA_H

#include <stdarg.h>

#include "base/common.h"

/* AddressSanitizer would take a chunk for one block, so it is told which bytes are in use, and a
 * gap is left between blocks. */
#if defined(__has_feature) && !defined(__SANITIZE_ADDRESS__)
#if __has_feature(address_sanitizer)
#define OCC_ARENA_GUARDED
#endif
#endif
#if defined(OCC_ARENA_GUARDED) || defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#ifndef __clang__ /* gcc takes the marking of fresh memory for a read of it */
#pragma GCC diagnostic ignored "-Wmaybe-uninitialized"
#endif
#define OCC_ARENA_GAP 8
#define OCC_MARK_USED(bytes, size) __asan_unpoison_memory_region(bytes, size)
#define OCC_MARK_UNUSED(bytes, size) __asan_poison_memory_region(bytes, size)
#else
#define OCC_ARENA_GAP 0
#define OCC_MARK_USED(bytes, size) ((void)0)
#define OCC_MARK_UNUSED(bytes, size) ((void)0)
#endif

/* Zeroed is empty. Aligned blocks are cut from the top of a chunk and text from its bottom, so
 * neither pads the other. */
typedef struct occ_arena {
    char *bottom, *top;
    struct occ_chunk *chunks;
    size_t total; /* bytes in all chunks */
    size_t step;  /* the size of the next one */
} occ_arena;

/* Starts a new chunk unless `size` bytes are free in the current one. */
bool occ_arena_reserve(occ_arena *arena, size_t size);

/* Likewise, for an estimate of all that will be needed: any later chunks start small. */
bool occ_arena_expect(occ_arena *arena, size_t size);

/* Releases all that was allocated since `earlier` was copied from the arena. */
void occ_arena_rewind(occ_arena *arena, const occ_arena *earlier);

OCC_PRIVATE void occ_arena_free(occ_arena *arena);

/* Not cleared; aligned for pointers, doubles and 64-bit integers. */
static inline void *occ_alloc(occ_arena *arena, size_t size)
{
    if (OCC_UNLIKELY(size >= (size_t)(arena->top - arena->bottom) / 8 * 8) &&
        !occ_arena_reserve(arena, size < SIZE_MAX - 8 ? size + 8 : SIZE_MAX))
        return NULL;
    char *block = arena->top -= (size + 7) / 8 * 8;
    OCC_MARK_USED(block, size);
    if (arena->top - arena->bottom >= OCC_ARENA_GAP)
        arena->top -= OCC_ARENA_GAP;
    return block;
}

OCC_PRIVATE void *occ_calloc(occ_arena *arena, size_t count, size_t size);
void *occ_memdup(occ_arena *arena, const void *data, size_t size);
OCC_PRIVATE char *occ_strndup(occ_arena *arena, const char *text, size_t len);
OCC_PRIVATE char *occ_strdup(occ_arena *arena, const char *text);
OCC_PRIVATE char *occ_sprintf(occ_arena *arena, const char *format, ...) OCCONFIG_PRINTF(2, 3);
char *occ_vsprintf(occ_arena *arena, const char *format, va_list arguments) OCCONFIG_PRINTF(2, 0);

/* A zeroed, reference-counted struct with an arena of its own: how objects and results are held.
 * The arena is filled before the struct is shared, and never after. */
OCC_PRIVATE void *occ_shared_new(size_t size);
OCC_PRIVATE occ_arena *occ_shared_arena(void *shared);
OCC_PRIVATE void occ_shared_ref(const void *shared);
OCC_PRIVATE void occ_shared_unref(const void *shared);

#endif
