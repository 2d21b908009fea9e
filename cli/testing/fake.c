/* The fake behind `serve`: what goes into it, and what its log says afterwards. */
#include <string.h>

#include <occonfig/archive.h>

#include "cluster/source.h"
#include "commands.h"

static bool takes_any_seed(const cli_args *args)
{
    return cli_switch(args, "read-only") || cli_switch(args, "unchecked-seeds");
}

/* What no flag decides is as in the cluster that the files, which may be NULL, are of. */
static occonfig_schema_options choose_variant(const cli_args *args, occonfig_reader *files)
{
    occonfig_schema_options variant = {sizeof variant, cli_value(args, "release"),
                                       cli_value(args, "feature-set"), cli_value(args, "profile")};
    occonfig_error *error;

    if (files && occonfig_schema_options_detect(&variant, files, &error) != OCCONFIG_OK) {
        cli_warn("the files do not choose the schema: %s", occonfig_error_message(error));
        occonfig_error_free(error);
    }
    return variant;
}

static cli_exit make_empty(occonfig_fake **fake, const cli_args *args, occonfig_reader *files)
{
    const occonfig_schema_options variant = choose_variant(args, files);
    occonfig_fake_options options = {
        .size = sizeof options,
        .unchecked_seeds = takes_any_seed(args),
        .admission = !cli_switch(args, "no-admission"),
    };
    occonfig_error *error;

    if (files && cli_switch(args, "read-only"))
        options.now = occonfig_archive_describe(files)->captured; /* so ages are as they were */
    occonfig_code code = occonfig_schema_builtin(&options.schema, &variant, &error);
    if (code == OCCONFIG_OK)
        code = occonfig_fake_new(fake, &options, &error);
    occonfig_schema_unref(options.schema);
    if (code == OCCONFIG_OK)
        return CLI_YES;
    cli_fail(error);
    return CLI_TROUBLE;
}

/* A viewer of an archive shows what it can. A test needs all of its seeds. */
static cli_exit put_seeds(occonfig_fake *fake, const occonfig_archive_summary *files,
                          const cli_args *args)
{
    bool is_whole = !files->partial;

    for (size_t i = 0; i < files->contents->len && (is_whole || takes_any_seed(args)); i++) {
        occonfig_error *error;

        if (occonfig_fake_put(fake, files->contents->items[i], &error) == OCCONFIG_OK)
            continue;
        is_whole = false;
        cli_warn("%s", occonfig_error_message(error));
        occonfig_error_free(error);
    }
    if (is_whole || takes_any_seed(args))
        return CLI_YES;
    return cli_error(
        "not every seed can be served. With --unchecked-seeds or --read-only, all that "
        "can be read is served as it is");
}

cli_exit cli_make_fake(occonfig_fake **fake, const cli_args *args)
{
    occonfig_reader *files = NULL;

    *fake = NULL;
    if (cli_value(args, "filename") && cli_open_files(&files, args, "*") != CLI_YES)
        return CLI_TROUBLE;
    cli_exit status = make_empty(fake, args, files);
    if (status == CLI_YES && files)
        status = put_seeds(*fake, occonfig_archive_describe(files), args);
    occonfig_reader_close(files);
    return status;
}

/* Roles */

static cli_exit print_roles_of(occonfig_fake *fake, const char *user)
{
    static const char account[] = "system:serviceaccount:";
    occonfig_role_options options = {sizeof options, .user = user};
    const occonfig_object *list;
    occonfig_error *error;
    char text[512];

    if (strncmp(user, account, strlen(account)) == 0 && strchr(user + strlen(account), ':')) {
        const char *home = user + strlen(account), *colon = strchr(home, ':');

        snprintf(text, sizeof text, "%.*s/%s", (int)(colon - home), home, colon + 1);
        options = (occonfig_role_options){sizeof options, .service_account = text};
    } else {
        /* A role may not be named as the cluster's own are, nor hold all that a user's name may. */
        snprintf(text, sizeof text, "used-by-%s", user);
        for (char *odd; (odd = strpbrk(text, "/%:"));)
            *odd = '-';
        options.name = text;
    }
    if (occonfig_fake_used_roles(&list, fake, user, &options, &error) != OCCONFIG_OK)
        return cli_fail(error);

    cli_exit status = CLI_YES;
    for (size_t i = 0; i < occonfig_object_item_count(list) && status == CLI_YES; i++)
        status = cli_print_value(occonfig_object_value(occonfig_object_item(list, i)),
                                 OCCONFIG_FORMAT_YAML);
    occonfig_object_unref(list);
    return status;
}

/* The first user in the order of names that comes after `last`, or NULL. */
static const char *next_user(const occonfig_calls *calls, const char *last)
{
    const char *next = NULL;

    for (size_t i = 0; i < calls->len; i++) {
        const char *user = calls->items[i]->user;

        if (strcmp(user, last) > 0 && (!next || strcmp(user, next) < 0))
            next = user;
    }
    return next;
}

cli_exit cli_print_used_roles(occonfig_fake *fake)
{
    const occonfig_calls *calls;
    occonfig_error *error;
    cli_exit status = CLI_YES;

    if (occonfig_fake_calls(&calls, fake, &error) != OCCONFIG_OK)
        return cli_fail(error);
    for (const char *user = ""; (user = next_user(calls, user));)
        if (print_roles_of(fake, user) != CLI_YES)
            status = CLI_TROUBLE;
    occonfig_calls_free(calls);
    return status;
}
