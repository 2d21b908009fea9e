/* Flags as kubectl takes them: anywhere among the operands, as --name=value, --name value,
 * -n value, -n=value or -nvalue, and none after `--`. */
#include "args.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <occonfig/scalar.h>

#include "groups.h"

bool cli_flag_at(cli_flag *flag, const cli_command *command, size_t index)
{
    const cli_flag output[] = {{"output", 'o', command->outputs, "the format of the result"}, {0}};
    const cli_flag help[] = {{"help", 'h', NULL, "show this help"}, {0}};
    const cli_flag *tables[] = {command->flags, command->shared_flags,
                                command->outputs ? output : NULL, help};

    for (size_t i = 0; i < sizeof tables / sizeof tables[0]; i++) {
        for (const cli_flag *entry = tables[i]; entry && entry->name; entry++) {
            if (index-- == 0) {
                *flag = *entry;
                return true;
            }
        }
    }
    return false;
}

const char *cli_flag_takes(const cli_flag *flag)
{
    if (flag->value)
        return flag->value;
    return flag->words ? flag->words : "true|false";
}

cli_exit cli_usage_error(const cli_args *args, const char *format, ...)
{
    char message[512];
    va_list arguments;

    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    return cli_error("%s\nSee 'occonfig %s --help'.", message, args->command->name);
}

/* Finds the flag that `word` names, and the value attached to it, if any. */
static bool match_flag(cli_flag *flag, const char **attached, const cli_command *command,
                       const char *word)
{
    for (size_t i = 0; cli_flag_at(flag, command, i); i++) {
        size_t len = strlen(flag->name);
        if (word[1] == '-' && strncmp(word + 2, flag->name, len) == 0 &&
            strchr("=", word[2 + len])) {
            *attached = word[2 + len] ? word + 3 + len : NULL;
            return true;
        }
        if (word[1] == flag->letter) {
            *attached = word[2] ? word + 2 + (word[2] == '=') : NULL;
            return true;
        }
    }
    return false;
}

/* "FILE|DIR" names what to give; "json|yaml" lists the choices. */
static bool lists_choices(const char *placeholder)
{
    return strchr(placeholder, '|') && strpbrk(placeholder, "abcdefghijklmnopqrstuvwxyz");
}

static bool is_choice(const char *value, const char *choices)
{
    for (size_t len; *choices; choices += len + (choices[len] == '|')) {
        len = strcspn(choices, "|");
        size_t name_len = strcspn(choices, "|=");
        if (name_len < len ? strncmp(choices, value, name_len + 1) == 0
                           : len == strlen(value) && strncmp(choices, value, len) == 0)
            return true;
    }
    return false;
}

/* The one command that has the flag, or NULL. */
static const cli_command *only_taker(const char *word)
{
    const cli_command *taker = NULL;
    const char *attached;
    cli_flag flag;

    for (const cli_group *const *group = cli_groups; *group; group++) {
        for (const cli_command *const *command = (*group)->commands; *command; command++) {
            if (!match_flag(&flag, &attached, *command, word))
                continue;
            if (taker)
                return NULL;
            taker = *command;
        }
    }
    return taker;
}

static cli_exit refuse_flag(const cli_args *args, const char *word)
{
    const char *operands = args->command->operands;
    const cli_command *taker = word[1] == '-' ? only_taker(word) : NULL;
    bool wants_operand = strcmp(word, "-f") == 0 && operands &&
                         (strstr(operands, "FILE") || strstr(operands, "PATH"));
    int len = (int)strcspn(word, "="); /* what follows may be a token, so it is not shown */

    if (taker)
        return cli_usage_error(args, "unknown flag %.*s\nOnly %s takes it.", len, word,
                               taker->name);
    return cli_usage_error(args, "unknown flag %.*s%s", len, word,
                           wants_operand ? "; give the file without it" : "");
}

/* Takes the flag at `words[*index]`, and the next word if that is its value. */
static cli_exit take_flag(cli_args *args, char **words, size_t count, size_t *index)
{
    const char *word = words[*index], *value;
    cli_flag flag;

    if (!match_flag(&flag, &value, args->command, word))
        return refuse_flag(args, word);
    if (!value && flag.value && *index + 1 == count)
        return cli_usage_error(args, "%s needs a value (%s)", word, flag.value);
    if (!value)
        value = flag.value ? words[++*index] : "true";

    const char *choices = cli_flag_takes(&flag);
    if (lists_choices(choices) && !is_choice(value, choices))
        return cli_usage_error(args, "--%s takes %s, not \"%s\"", flag.name, choices, value);
    args->settings[args->len++] = (cli_setting){flag.name, value};
    return CLI_YES;
}

/* Such operands are a command line, and count only after `--`: a stray file is never run. */
static bool runs_operands(const cli_command *command)
{
    return command->operands && strstr(command->operands, "-- COMMAND");
}

static cli_exit refuse_operand(const cli_args *args, const char *operand)
{
    const char *attached;
    cli_flag flag;
    bool wants_flag = match_flag(&flag, &attached, args->command, "-f") && !access(operand, F_OK);

    return cli_usage_error(args, "unexpected argument \"%s\"%s%s", operand,
                           wants_flag ? "; to read it, put -f before it" : "",
                           runs_operands(args->command) ? "; to run it, put -- before it" : "");
}

cli_exit cli_args_parse(cli_args *args, const cli_command *command, char **words, size_t count)
{
    bool flags_ended = false;

    *args = (cli_args){.command = command};
    args->settings = calloc(count + 1, sizeof *args->settings);
    args->operands = calloc(count + 1, sizeof *args->operands);
    if (!args->settings || !args->operands)
        return cli_error("out of memory");

    for (size_t i = 0; i < count; i++) {
        bool is_operand = flags_ended || words[i][0] != '-' || !words[i][1];

        if (is_operand && !flags_ended && runs_operands(command))
            return refuse_operand(args, words[i]);
        if (is_operand)
            args->operands[args->operand_count++] = words[i];
        else if (strcmp(words[i], "--") == 0)
            flags_ended = true;
        else if (take_flag(args, words, count, &i) != CLI_YES)
            return CLI_TROUBLE;
    }
    if (cli_switch(args, "help"))
        return CLI_YES;
    if (args->operand_count < command->min_operands)
        return cli_usage_error(args, "%s needs %s", command->name, command->operands);
    if (args->operand_count > command->max_operands)
        return refuse_operand(args, args->operands[command->max_operands]);
    return CLI_YES;
}

void cli_args_free(cli_args *args)
{
    free(args->settings);
    free(args->operands);
}

size_t cli_operand_count(const cli_args *args)
{
    return args->operand_count;
}

const char *cli_operand(const cli_args *args, size_t index)
{
    return index < args->operand_count ? args->operands[index] : NULL;
}

const char *cli_value_at(const cli_args *args, const char *flag, size_t index)
{
    for (size_t i = 0; i < args->len; i++) {
        if (strcmp(args->settings[i].flag, flag) == 0 && index-- == 0)
            return args->settings[i].value;
    }
    return NULL;
}

const char *cli_value(const cli_args *args, const char *flag)
{
    for (size_t i = args->len; i-- > 0;) {
        if (strcmp(args->settings[i].flag, flag) == 0)
            return args->settings[i].value;
    }
    return NULL;
}

static bool value_is(const cli_args *args, const char *flag, const char *wanted)
{
    const char *value = cli_value(args, flag);
    return value && strcmp(value, wanted) == 0;
}

bool cli_switch(const cli_args *args, const char *flag)
{
    return value_is(args, flag, "true");
}

bool cli_output_is(const cli_args *args, const char *output)
{
    return value_is(args, "output", output);
}

cli_exit cli_duration(int64_t *milliseconds, const cli_args *args, const char *flag)
{
    const char *text = cli_value(args, flag);
    int64_t nanoseconds;

    if (!text)
        return CLI_YES;
    if (occonfig_duration_parse(&nanoseconds, text, NULL) != OCCONFIG_OK || nanoseconds < 0)
        return cli_usage_error(args, "--%s takes a duration such as 30s or 5m, not \"%s\"", flag,
                               text);
    *milliseconds = nanoseconds / 1000000 + (nanoseconds % 1000000 != 0);
    return CLI_YES;
}
