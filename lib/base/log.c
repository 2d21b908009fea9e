#include "base/log.h"

#include "base/text.h"

void occ_log(const occ_logger *logger, occonfig_log_level level, const char *format, ...)
{
    occ_buffer text = {0}, line = {0};
    va_list arguments;

    if (!occ_logs(logger, level))
        return;
    va_start(arguments, format);
    occ_buffer_vprintf(&text, format, arguments);
    va_end(arguments);

    for (size_t i = 0; i < text.len; i++)
        if (text.data[i] == '\n')
            text.data[i] = ' ';
    occ_add_printable(&line, text.data, text.len);
    const char *message = occ_buffer_text(&line);
    if (!text.failed && !line.failed)
        logger->callback(level, message, logger->data);
    occ_buffer_free(&text);
    occ_buffer_free(&line);
}
