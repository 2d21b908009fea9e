#include "base/buffer.h"

#include <stdio.h>
#include <stdlib.h>

static bool give_up(occ_buffer *buffer)
{
    buffer->failed = true;
    buffer->capacity = buffer->len; /* so that every later addition comes here */
    return false;
}

bool occ_buffer_grow(occ_buffer *buffer, size_t more)
{
    if (buffer->failed || more > SIZE_MAX / 4 || buffer->len > SIZE_MAX / 4)
        return give_up(buffer);

    size_t needed = buffer->len + more + 1, doubled = 2 * buffer->capacity + 256;
    size_t capacity = needed > doubled ? needed : doubled;
    char *data = realloc(buffer->data, capacity);
    if (!data)
        return give_up(buffer);
    buffer->data = data;
    buffer->capacity = capacity;
    return true;
}

void occ_buffer_vprintf(occ_buffer *buffer, const char *format, va_list arguments)
{
    if (!occ_buffer_reserve(buffer, 0))
        return;

    va_list again;
    va_copy(again, arguments);
    size_t room = buffer->capacity - buffer->len;
    int len = vsnprintf(buffer->data + buffer->len, room, format, arguments);
    if (len < 0) {
        give_up(buffer);
    } else if (occ_buffer_reserve(buffer, (size_t)len)) {
        if ((size_t)len >= room)
            vsnprintf(buffer->data + buffer->len, (size_t)len + 1, format, again);
        buffer->len += (size_t)len;
    }
    va_end(again);
}

void occ_buffer_printf(occ_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    occ_buffer_vprintf(buffer, format, arguments);
    va_end(arguments);
}

const char *occ_buffer_text(occ_buffer *buffer)
{
    if (buffer->failed || !buffer->data)
        return "";
    buffer->data[buffer->len] = '\0';
    return buffer->data;
}

char *occ_buffer_take(occ_buffer *buffer)
{
    char *text = NULL;
    if (!buffer->failed && occ_buffer_reserve(buffer, 0)) {
        text = buffer->data;
        text[buffer->len] = '\0';
        buffer->data = NULL;
    }
    occ_buffer_free(buffer);
    return text;
}

void occ_buffer_free(occ_buffer *buffer)
{
    free(buffer->data);
    *buffer = (occ_buffer){0};
}
