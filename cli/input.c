#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "cli.h"

enum {
    SIZE_LIMIT = 64 << 20,
};

static bool is_stdin(const char *path)
{
    return strcmp(path, "-") == 0;
}

const char *cli_input_name(const char *path)
{
    return is_stdin(path) ? "<stdin>" : path;
}

/* Returns 0 or an errno; `*text` is the caller's either way. */
static int read_stream(char **text, size_t *len, FILE *stream)
{
    for (size_t room = 1 << 16;; room *= 4) {
        room = room < SIZE_LIMIT ? room : SIZE_LIMIT + 1;
        char *grown = realloc(*text, room + 1);
        if (!grown)
            return ENOMEM;
        *text = grown;
        *len += fread(grown + *len, 1, room - *len, stream);
        grown[*len] = '\0';
        if (*len < room || *len > SIZE_LIMIT)
            return ferror(stream) ? errno : 0;
    }
}

occonfig_code cli_read(char **text, size_t *len, const char *path, occonfig_error **error)
{
    *text = NULL;
    *len = 0;

    FILE *stream = is_stdin(path) ? stdin : fopen(path, "rbe");
    if (stream && stream != stdin)
        setbuf(stream, NULL); /* it is read in large pieces, so a buffer only costs */
    int fault = stream ? read_stream(text, len, stream) : errno;
    if (stream && stream != stdin)
        fclose(stream);
    if (stream && !fault)
        return OCCONFIG_OK;

    free(*text);
    *text = NULL;
    occonfig_error_set(error, OCCONFIG_EIO, "%s: cannot %s: %s", cli_input_name(path),
                       stream ? "read" : "open", strerror(fault));
    return OCCONFIG_EIO;
}

occonfig_code cli_load(const occonfig_object **object, const char *path, occonfig_error **error)
{
    occonfig_parse_options options = {.size = sizeof options, .file = cli_input_name(path)};
    char *text;
    size_t len;

    if (!is_stdin(path))
        return occonfig_load(object, path, NULL, error);
    *object = NULL;
    occonfig_code code = cli_read(&text, &len, path, error);
    if (code == OCCONFIG_OK)
        code = occonfig_parse(object, text, len, &options, error);
    free(text);
    return code;
}

occonfig_code cli_load_all(const occonfig_objects **objects, const char *path,
                           const occonfig_parse_options *given, occonfig_error **error)
{
    occonfig_parse_options options = given ? *given : (occonfig_parse_options){sizeof options};
    char *text;
    size_t len;

    if (!is_stdin(path))
        return occonfig_load_all(objects, path, given, error);
    *objects = NULL;
    options.file = cli_input_name(path);
    occonfig_code code = cli_read(&text, &len, path, error);
    if (code == OCCONFIG_OK)
        code = occonfig_parse_all(objects, text, len, &options, error);
    free(text);
    return code;
}
