/* Files, directories, packed archives and standard input, as one reader. */
#include <stdlib.h>
#include <string.h>

#include <occonfig/archive.h>

#include "packed.h"

typedef struct sources {
    const occonfig_strings *groups;
    const char **names;
    occonfig_pack **packs;
    size_t name_count, pack_count;
    const occonfig_objects *piped;
} sources;

/* A command that failed earlier in the pipe must not pass for an empty cluster. */
static occonfig_code parse_standard_input(sources *all, const char *text, size_t len,
                                          occonfig_error **error)
{
    occonfig_parse_options options = {.size = sizeof options, .file = cli_input_name("-")};
    occonfig_code code = occonfig_parse_all(&all->piped, text, len, &options, error);

    if (code == OCCONFIG_OK && !all->piped->len)
        return occonfig_error_set(error, OCCONFIG_ESYNTAX, "standard input is empty");
    return code;
}

static occonfig_code fill(sources *all, occonfig_pack *pack, cli_packed *packed, bool is_stdin,
                          occonfig_error **error)
{
    occonfig_code code = OCCONFIG_OK;

    for (cli_entry entry; code == OCCONFIG_OK && cli_packed_next(packed, &entry);) {
        size_t wanted, len;
        char *text;

        code = occonfig_pack_offer(&wanted, pack, entry.path, entry.size, error);
        if (!wanted)
            continue;
        const char *fault = cli_packed_read(packed, &text, &len, wanted);
        if (fault)
            code = occonfig_pack_fault(pack, fault, error);
        else if (is_stdin && !*entry.path)
            code = parse_standard_input(all, text, len, error);
        else
            code = occonfig_pack_add(pack, text, len, error);
        free(text);
    }
    if (code == OCCONFIG_OK && cli_packed_fault(packed))
        code = occonfig_pack_fault(pack, cli_packed_fault(packed), error);
    return code;
}

static occonfig_code add_source(sources *all, const char *path, occonfig_error **error)
{
    const char *name = all->names[all->name_count++] = cli_input_name(path);
    cli_packed *packed;
    occonfig_code code = cli_packed_open(&packed, path, error);

    if (packed) {
        occonfig_pack **pack = &all->packs[all->pack_count++];
        code = occonfig_pack_new(pack, name, all->groups, error);
        if (code == OCCONFIG_OK)
            code = fill(all, *pack, packed, name != path, error);
    }
    cli_packed_close(packed);
    return code;
}

static occonfig_code open_sources(occonfig_reader **reader, sources *all,
                                  const occonfig_strings *paths, occonfig_error **error)
{
    occonfig_code code = OCCONFIG_OK;
    bool has_stdin = false;

    for (size_t i = 0; code == OCCONFIG_OK && i < paths->len; i++) {
        if (strcmp(paths->items[i], "-") == 0)
            has_stdin = true;
        else
            code = add_source(all, paths->items[i], error);
    }
    if (code == OCCONFIG_OK && has_stdin)
        code = add_source(all, "-", error);

    occonfig_archive_options options = {
        .size = sizeof options,
        .paths = &(occonfig_strings){all->name_count, all->names},
        .objects = all->piped,
        .groups = all->groups,
        .packs = &(occonfig_packs){all->pack_count, (const occonfig_pack **)all->packs},
    };
    return code == OCCONFIG_OK ? occonfig_archive_open(reader, NULL, &options, error) : code;
}

static void warn_of_files(const occonfig_archive_summary *summary, const occonfig_strings *paths)
{
    for (size_t i = 0; i < summary->faults->len; i++)
        cli_warn("%s", occonfig_error_message(summary->faults->items[i]));
    if (summary->partial)
        cli_warn("not all of the input could be read, so the result may be partial");
    cli_warn_each(summary->warnings);
    if (!summary->objects && summary->skipped)
        cli_warn("skipped %zu document%s of another API group or of none, and found nothing else",
                 summary->skipped, summary->skipped == 1 ? "" : "s");
    else if (!summary->objects)
        cli_warn("found no objects in %s",
                 paths->len == 1 ? cli_input_name(paths->items[0]) : "the files");
}

cli_exit cli_open_paths(occonfig_reader **reader, const occonfig_strings *paths,
                        const occonfig_strings *groups)
{
    sources all = {
        .groups = groups,
        .names = calloc(paths->len + 1, sizeof(char *)),
        .packs = calloc(paths->len + 1, sizeof(occonfig_pack *)),
    };
    occonfig_error *error;

    *reader = NULL;
    occonfig_code code = all.names && all.packs
                             ? open_sources(reader, &all, paths, &error)
                             : occonfig_error_set(&error, OCCONFIG_ENOMEM, "out of memory");
    for (size_t i = 0; i < all.pack_count; i++)
        occonfig_pack_free(all.packs[i]);
    occonfig_objects_free(all.piped);
    free(all.packs);
    free(all.names);

    if (code != OCCONFIG_OK) {
        cli_fail(error);
        return CLI_TROUBLE;
    }
    warn_of_files(occonfig_archive_describe(*reader), paths);
    return CLI_YES;
}
