#include "base/error.h"

#include "base/arena.h"
#include "base/text.h"

struct occonfig_error {
    occonfig_code code;
    const char *message;
    occ_place place;
};

/* Reporting that memory ran out must not need any. */
static const occonfig_error out_of_memory = {.code = OCCONFIG_ENOMEM, .message = "out of memory"};

void occ_error_store_nomem(occonfig_error **error)
{
    if (error)
        *error = (occonfig_error *)&out_of_memory;
}

/* Consumes `message`. */
static void store(occonfig_error **error, occonfig_code code, const occ_place *place,
                  occ_buffer *message)
{
    occ_buffer printable = {.failed = message->failed};
    occ_add_printable(&printable, message->data, message->len);
    occ_buffer_free(message);

    occonfig_error *made = occ_shared_new(sizeof *made);
    if (made) {
        occ_arena *arena = occ_shared_arena(made);
        *made = (occonfig_error){code, occ_strdup(arena, occ_buffer_text(&printable)), *place};
        made->place.file = place->file ? occ_strdup(arena, place->file) : NULL;
        made->place.field = place->field ? occ_strdup(arena, place->field) : NULL;
    }
    if (made && made->message && !printable.failed && !made->place.file == !place->file &&
        !made->place.field == !place->field) {
        *error = made;
    } else {
        occ_shared_unref(made);
        occ_error_store_nomem(error);
    }
    occ_buffer_free(&printable);
}

static void add_place(occ_buffer *message, const occ_place *place)
{
    if (place->file)
        occ_buffer_printf(message, "%s:%s", place->file, place->line ? "" : " ");
    else if (place->line)
        occ_buffer_puts(message, "line ");
    if (place->line && place->column)
        occ_buffer_printf(message, "%zu:%zu: ", place->line, place->column);
    else if (place->line)
        occ_buffer_printf(message, "%zu: ", place->line);
    if (!occ_is_empty(place->field))
        occ_buffer_printf(message, "%s: ", place->field);
}

OCCONFIG_PRINTF(4, 0)
static void store_formatted(occonfig_error **error, occonfig_code code, const occ_place *place,
                            const char *format, va_list arguments)
{
    static const occ_place nowhere;
    occ_buffer message = {0};

    if (!error)
        return;
    if (!place)
        place = &nowhere;
    add_place(&message, place);
    occ_buffer_vprintf(&message, format, arguments);
    store(error, code, place, &message);
}

void occ_error_store(occonfig_error **error, occonfig_code code, const occ_place *place,
                     const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    store_formatted(error, code, place, format, arguments);
    va_end(arguments);
}

occonfig_code occonfig_error_set(occonfig_error **error, occonfig_code code, const char *format,
                                 ...)
{
    va_list arguments;
    va_start(arguments, format);
    store_formatted(error, code, NULL, format ? format : "failed", arguments);
    va_end(arguments);
    return code;
}

void occ_error_store_errno(occonfig_error **error, const char *file, const char *what, int errnum)
{
    char space[128] = "unknown error";
#ifdef __GLIBC__
    const char *cause = strerror_r(errnum, space, sizeof space);
#else
    const char *cause = (strerror_r(errnum, space, sizeof space), space);
#endif
    occ_error_store(error, OCCONFIG_EIO, &(occ_place){.file = file}, "%s: %s", what, cause);
}

occonfig_code occ_error_wrap(occonfig_error **error, occonfig_code failed, occonfig_code code,
                             const char *format, ...)
{
    if (failed == OCCONFIG_OK || failed == OCCONFIG_ENOMEM)
        return failed;
    if (!error || *error == &out_of_memory)
        return code;

    occonfig_error *inner = *error;
    occ_buffer message = {0};
    va_list arguments;
    va_start(arguments, format);
    occ_buffer_vprintf(&message, format, arguments);
    va_end(arguments);
    occ_buffer_printf(&message, ": %s", inner->message);
    store(error, code, &inner->place, &message);
    occonfig_error_free(inner);
    return code;
}

occonfig_code occ_error_copy(occonfig_error **error, const occonfig_error *original)
{
    /* Errors never change, so a reference serves as a copy. */
    if (error && original != &out_of_memory)
        occ_shared_ref(original);
    if (error)
        *error = (occonfig_error *)original;
    return original->code;
}

void occonfig_error_free(occonfig_error *error)
{
    if (error != &out_of_memory)
        occ_shared_unref(error);
}

occonfig_code occonfig_error_code(const occonfig_error *error)
{
    return error ? error->code : OCCONFIG_OK;
}

const char *occonfig_error_message(const occonfig_error *error)
{
    return error ? error->message : "";
}

const char *occonfig_error_file(const occonfig_error *error)
{
    return error ? error->place.file : NULL;
}

const char *occonfig_error_field(const occonfig_error *error)
{
    return error ? error->place.field : NULL;
}

size_t occonfig_error_line(const occonfig_error *error)
{
    return error ? error->place.line : 0;
}

size_t occonfig_error_column(const occonfig_error *error)
{
    return error ? error->place.column : 0;
}

int occonfig_error_http_status(const occonfig_error *error)
{
    return error ? error->place.http_status : 0;
}

const char *occonfig_code_name(occonfig_code code)
{
#define NAME(name)        \
    case OCCONFIG_##name: \
        return #name
    switch (code) {
        NAME(OK);
        NAME(ENOMEM);
        NAME(EARGUMENT);
        NAME(EABI);
        NAME(EUNSUPPORTED);
        NAME(EIO);
        NAME(ELIMIT);
        NAME(ESYNTAX);
        NAME(EKIND);
        NAME(ETYPE);
        NAME(EABSENT);
        NAME(EINVALID);
        NAME(EMISMATCH);
        NAME(EBLOCKED);
        NAME(ECONFIG);
        NAME(ECONNECT);
        NAME(ETLS);
        NAME(ETIMEOUT);
        NAME(ECANCELED);
        NAME(EUNAUTHORIZED);
        NAME(EFORBIDDEN);
        NAME(ENOTFOUND);
        NAME(ENOTSERVED);
        NAME(EEXISTS);
        NAME(ECONFLICT);
        NAME(ESERVER);
    }
#undef NAME
    return "EUNKNOWN";
}
