#include "args.h"
#include "commands.h"
#include "groups.h"
#include "result.h"

static void add_text(json_object **parent, const char *key, const char *text)
{
    cli_json_add(parent, key, json_object_new_string(text ? text : ""));
}

static json_object *describe_flags(const cli_command *command)
{
    json_object *flags = json_object_new_array();
    cli_flag flag;

    for (size_t i = 0; cli_flag_at(&flag, command, i); i++) {
        json_object *entry = json_object_new_object();

        add_text(&entry, "name", flag.name);
        add_text(&entry, "letter", (const char[]){flag.letter, '\0'});
        add_text(&entry, "value", flag.value);
        add_text(&entry, "help", flag.help);
        cli_json_add(&flags, NULL, entry);
    }
    return flags;
}

cli_exit cli_describe(void)
{
    json_object *commands = json_object_new_array();

    for (const cli_group *const *group = cli_groups; *group; group++) {
        for (const cli_command *const *command = (*group)->commands; *command; command++) {
            json_object *entry = json_object_new_object();

            add_text(&entry, "name", (*command)->name);
            add_text(&entry, "operands", (*command)->operands);
            add_text(&entry, "summary", (*command)->summary);
            add_text(&entry, "description", (*command)->description);
            add_text(&entry, "examples", (*command)->examples);
            cli_json_add(&entry, "flags", describe_flags(*command));
            cli_json_add(&commands, NULL, entry);
        }
    }
    return cli_print_json(commands, OCCONFIG_FORMAT_JSON_INDENTED);
}
