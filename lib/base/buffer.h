/* A growing run of bytes, for text or for an array of structs. */
#ifndef OCC_BASE_BUFFER_H
#define OCC_BASE_BUFFER_H

#include <stdarg.h>

#include "base/common.h"

/* Zeroed is empty. Running out of memory sets `failed` for good: check it once, at the end. */
typedef struct occ_buffer {
    char *data;
    size_t len, capacity;
    bool failed;
} occ_buffer;

OCC_PRIVATE bool occ_buffer_grow(occ_buffer *buffer, size_t more);

/* Makes room for `more` bytes and a terminator. */
static inline bool occ_buffer_reserve(occ_buffer *buffer, size_t more)
{
    return OCC_LIKELY(more < buffer->capacity - buffer->len) || occ_buffer_grow(buffer, more);
}

static inline void occ_buffer_add(occ_buffer *buffer, const void *data, size_t len)
{
    if (len && occ_buffer_reserve(buffer, len)) {
        memcpy(buffer->data + buffer->len, data, len);
        buffer->len += len;
    }
}

/* Adds to an array that outlives a failure, after which it is as it was. False if out of memory. */
static inline bool occ_array_add(occ_buffer *array, const void *item, size_t size)
{
    occ_buffer_add(array, item, size);
    bool added = !array->failed;
    array->failed = false;
    return added;
}

static inline void occ_buffer_putc(occ_buffer *buffer, char byte)
{
    occ_buffer_add(buffer, &byte, 1);
}

static inline void occ_buffer_puts(occ_buffer *buffer, const char *text)
{
    occ_buffer_add(buffer, text, strlen(text));
}

OCC_PRIVATE void occ_buffer_printf(occ_buffer *buffer, const char *format, ...)
    OCCONFIG_PRINTF(2, 3);
void occ_buffer_vprintf(occ_buffer *buffer, const char *format, va_list arguments)
    OCCONFIG_PRINTF(2, 0);

/* The terminated content, until the next change; "" once the buffer has failed. */
OCC_PRIVATE const char *occ_buffer_text(occ_buffer *buffer);

/* Hands the terminated content over, for free(), and empties the buffer. NULL if it has failed. */
OCC_PRIVATE char *occ_buffer_take(occ_buffer *buffer);
OCC_PRIVATE void occ_buffer_free(occ_buffer *buffer);

#endif
