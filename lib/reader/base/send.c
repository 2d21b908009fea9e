/* From a request to its result, with retries and the log. */
#include <inttypes.h>

#include "base/error.h"
#include "reader/base/reader.h"

void occ_request_warn(const occ_request *request, const char *format, ...)
{
    va_list arguments;

    if (!request->warnings)
        return;
    va_start(arguments, format);
    occ_buffer_vprintf(request->warnings, format, arguments);
    va_end(arguments);
    occ_buffer_putc(request->warnings, '\0');
}

static void log_request(const occ_logger *logger, occonfig_log_level level,
                        const occ_request *request, int status, int64_t pause_ms)
{
    occ_buffer text = {0};

    if (!occ_logs(logger, level))
        return;
    occ_request_describe(&text, request);
    occ_buffer_printf(&text, status ? ": %d" : ": no answer", status);
    if (pause_ms)
        occ_buffer_printf(&text, ", trying again in %" PRId64 " ms", pause_ms);
    if (!text.failed)
        occ_log(logger, level, "%s", occ_buffer_text(&text));
    occ_buffer_free(&text);
}

void occ_request_log(const occ_logger *logger, const occ_request *request, const occ_reply *reply)
{
    occ_buffer *warnings = request->warnings;

    log_request(logger, OCCONFIG_LOG_DEBUG, request, reply->status, 0);
    for (size_t at = 0; !warnings->failed && at < warnings->len;) {
        occ_log(logger, OCCONFIG_LOG_WARNING, "%s", warnings->data + at);
        at += strlen(warnings->data + at) + 1;
    }
    occ_buffer_free(warnings);
}

occonfig_code occ_request_send(occ_reply *reply, occonfig_reader *reader,
                               const occ_request *request, occonfig_error **error)
{
    const occ_scope *scope = request->scope ? request->scope : &reader->scope;
    int64_t patience = OCC_MAX_RETRY_WAIT_MS;
    occ_buffer warnings = {0};
    occ_request sent = *request;

    sent.warnings = &warnings;
    for (int retries = 0;; retries++) {
        occonfig_code code = occ_reader_perform(reply, reader, &sent, error);
        occ_request_log(&scope->logger, &sent, reply);

        int64_t pause = reply->retry_after_ms;
        if (code != OCCONFIG_OK || pause <= 0 || pause > patience || retries == OCC_MAX_RETRIES ||
            occ_reply_is_blocked(reply))
            return code;
        log_request(&scope->logger, OCCONFIG_LOG_INFO, request, reply->status, pause);
        patience -= pause;
        occonfig_object_unref(reply->object);
        *reply = (occ_reply){0};
        OCC_TRY(occ_scope_wait(scope, -1, occ_deadline_in(pause), error));
    }
}

/* A server is asked whether a resource has namespaces only after it refused a name with none, so
 * that a read of a cluster-scoped object stays one request. */
static occonfig_code send_in_namespace(occ_reply *reply, occonfig_reader *reader,
                                       occ_request *request, occonfig_error **error)
{
    OCC_TRY(occ_request_default_namespace(request, reader, !occonfig_reader_server(reader), error));
    OCC_TRY(occ_request_served_name(request, reader, error));
    OCC_TRY(occ_request_send(reply, reader, request, error));
    if (request->namespace_ ||
        (reply->status != 403 && occ_reply_check(reply, request, NULL) != OCCONFIG_ENOTSERVED))
        return OCCONFIG_OK;

    OCC_TRY(occ_request_default_namespace(request, reader, true, error));
    if (!request->namespace_)
        return OCCONFIG_OK;
    occonfig_object_unref(reply->object);
    return occ_request_send(reply, reader, request, error);
}

occonfig_code occ_reader_call(const occonfig_object **object, occonfig_reader *reader,
                              const occ_request *request, occonfig_error **error)
{
    occ_prepared prepared;
    occ_reply reply = {0};

    if (object)
        *object = NULL;
    OCC_TRY(occ_request_prepare(&prepared, request, error));

    occonfig_code code = send_in_namespace(&reply, reader, &prepared.request, error);
    if (code == OCCONFIG_OK)
        code = occ_reply_check(&reply, &prepared.request, error);
    if (code == OCCONFIG_OK && object)
        *object = reply.object;
    else
        occonfig_object_unref(reply.object);
    return code;
}
