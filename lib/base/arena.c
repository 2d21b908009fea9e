#include "base/arena.h"

#include <stdalign.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

struct occ_chunk {
    struct occ_chunk *next;
    alignas(8) char bytes[];
};

enum {
    SMALLEST_STEP = 64,
    FIRST_STEP = 1000,
    LARGEST_STEP = 16 << 20,
};

/* A test build gives each block a chunk of its own, so that any of them can be made to fail. */
#ifndef OCC_BLOCK_PER_CHUNK
#define OCC_BLOCK_PER_CHUNK false
#endif

bool occ_arena_reserve(occ_arena *arena, size_t size)
{
    if (size <= (size_t)(arena->top - arena->bottom))
        return true;
    if (size > SIZE_MAX / 2)
        return false;

    size_t step = arena->step ? arena->step : FIRST_STEP;
    size = ((size > step || OCC_BLOCK_PER_CHUNK ? size : step) + 7) / 8 * 8;
    struct occ_chunk *chunk = malloc(sizeof *chunk + size);
    if (!chunk)
        return false;
    chunk->next = arena->chunks;
    OCC_MARK_UNUSED(chunk->bytes, size);
    /* Growing by half keeps both the number of chunks and the unused tail small. */
    *arena = (occ_arena){chunk->bytes, chunk->bytes + size, chunk, arena->total + size,
                         step < LARGEST_STEP ? step + step / 2 : step};
    return true;
}

bool occ_arena_expect(occ_arena *arena, size_t size)
{
    bool is_first = !arena->chunks;

    if (is_first)
        arena->step = size;
    if (!occ_arena_reserve(arena, OCC_BLOCK_PER_CHUNK ? 1 : size))
        return false;
    if (is_first)
        arena->step = SMALLEST_STEP + size / 32;
    return true;
}

void occ_arena_rewind(occ_arena *arena, const occ_arena *earlier)
{
    for (struct occ_chunk *chunk = arena->chunks, *next; chunk != earlier->chunks; chunk = next) {
        next = chunk->next;
        free(chunk);
    }
    *arena = *earlier;
}

void occ_arena_free(occ_arena *arena)
{
    occ_arena_rewind(arena, &(occ_arena){0});
}

void *occ_calloc(occ_arena *arena, size_t count, size_t size)
{
    size_t total;
    void *block = __builtin_mul_overflow(count, size, &total) ? NULL : occ_alloc(arena, total);
    return block ? memset(block, 0, total) : NULL;
}

void *occ_memdup(occ_arena *arena, const void *data, size_t size)
{
    void *copy = occ_alloc(arena, size);
    return copy && size ? memcpy(copy, data, size) : copy;
}

static char *alloc_text(occ_arena *arena, size_t len)
{
    if (len == SIZE_MAX || !occ_arena_reserve(arena, len + 1))
        return NULL;
    char *text = arena->bottom;
    arena->bottom += len + 1;
    OCC_MARK_USED(text, len + 1);
    text[len] = '\0';
    return text;
}

char *occ_strndup(occ_arena *arena, const char *text, size_t len)
{
    char *copy = alloc_text(arena, len);
    return copy && len ? memcpy(copy, text, len) : copy;
}

char *occ_strdup(occ_arena *arena, const char *text)
{
    return occ_strndup(arena, text, strlen(text));
}

char *occ_vsprintf(occ_arena *arena, const char *format, va_list arguments)
{
    va_list again;
    va_copy(again, arguments);
    int len = vsnprintf(NULL, 0, format, arguments);
    char *text = len < 0 ? NULL : alloc_text(arena, (size_t)len);
    if (text)
        vsnprintf(text, (size_t)len + 1, format, again);
    va_end(again);
    return text;
}

char *occ_sprintf(occ_arena *arena, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    char *text = occ_vsprintf(arena, format, arguments);
    va_end(arguments);
    return text;
}

typedef struct shared_header {
    atomic_size_t references;
    occ_arena arena;
    alignas(max_align_t) char payload[];
} shared_header;

static shared_header *header_of(const void *shared)
{
    return (shared_header *)((char *)shared - offsetof(shared_header, payload));
}

void *occ_shared_new(size_t size)
{
    shared_header *header = calloc(1, sizeof *header + size);
    if (!header)
        return NULL;
    atomic_init(&header->references, 1);
    return header->payload;
}

occ_arena *occ_shared_arena(void *shared)
{
    return &header_of(shared)->arena;
}

void occ_shared_ref(const void *shared)
{
    if (shared)
        atomic_fetch_add_explicit(&header_of(shared)->references, 1, memory_order_relaxed);
}

void occ_shared_unref(const void *shared)
{
    if (!shared)
        return;
    shared_header *header = header_of(shared);
    if (atomic_fetch_sub_explicit(&header->references, 1, memory_order_acq_rel) == 1) {
        occ_arena_free(&header->arena);
        free(header);
    }
}
