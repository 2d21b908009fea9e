/* Completion from the command tables. The first line of the answer is one of the directives below;
 * each further line is a candidate, with any help after a tab. */
#include <string.h>

#include <occonfig/kind.h>

#include "args.h"
#include "commands.h"
#include "groups.h"

#define WORDS "words"
#define PREFIXES "prefixes" /* words that the user may go on with, so no space follows */
#define FILES "files"
#define DIRECTORIES "directories"

enum {
    WORD_SIZE = 512,
};

static void offer(const char *typed, const char *candidate, const char *help)
{
    if (strncmp(candidate, typed, strlen(typed)) == 0)
        printf("%s%s%s\n", candidate, help ? "\t" : "", help ? help : "");
}

static void offer_strings(const char *typed, const occonfig_strings *candidates)
{
    for (size_t i = 0; i < candidates->len; i++)
        offer(typed, candidates->items[i], NULL);
}

static void offer_choices(const char *typed, const char *choices)
{
    char choice[WORD_SIZE];

    for (size_t len; *choices; choices += len + (choices[len] == '|')) {
        len = strcspn(choices, "|");
        snprintf(choice, sizeof choice, "%.*s", (int)len, choices);
        if (strchr(choice, '=')) /* the rest is the user's to write */
            strchr(choice, '=')[1] = '\0';
        offer(typed, choice, NULL);
    }
}

static void offer_commands(const char *typed)
{
    for (const cli_group *const *group = cli_groups; *group; group++) {
        for (const cli_command *const *command = (*group)->commands; *command; command++)
            offer(typed, (*command)->name, (*command)->summary);
    }
    if (*typed == '-')
        offer_choices(typed, "--help|--version");
}

static void offer_flags(const char *typed, const cli_command *command)
{
    char word[WORD_SIZE];
    cli_flag flag;

    for (size_t i = 0; cli_flag_at(&flag, command, i); i++) {
        snprintf(word, sizeof word, "--%s", flag.name);
        offer(typed, word, flag.help);
    }
}

static void offer_kinds(const char *typed, bool plural)
{
    for (size_t i = 0; i < occonfig_kind_count(); i++) {
        const occonfig_kind *kind = occonfig_kind_at(i);
        if (kind == occonfig_kind_find(kind->plural))
            offer(typed, plural ? kind->plural : kind->singular, NULL);
    }
}

/* `typed` is KIND.PATH, of which the last step is unfinished. */
static void offer_fields(const char *typed)
{
    char parent[WORD_SIZE], word[WORD_SIZE];
    int len = (int)(strrchr(typed, '.') - typed);
    const occonfig_field *field;

    snprintf(parent, sizeof parent, "%.*s", len, typed);
    char *path = strchr(parent, '.');
    if (path)
        *path++ = '\0';
    if (occonfig_explain(&field, occonfig_kind_find(parent), path, NULL, NULL) != OCCONFIG_OK)
        return;
    for (size_t i = 0; field->fields && i < field->fields->len; i++) {
        snprintf(word, sizeof word, "%.*s.%s", len, typed, field->fields->items[i]->name);
        offer(typed, word, field->fields->items[i]->type);
    }
    occonfig_field_free(field);
}

/* Completes what a usage line calls `placeholder`. */
static void complete_value(const char *typed, const char *placeholder)
{
    if (strcmp(placeholder, "KIND[.PATH]") == 0) {
        puts(PREFIXES);
        if (strchr(typed, '.'))
            offer_fields(typed);
        else
            offer_kinds(typed, false);
    } else if (strstr(placeholder, "FILE") || strstr(placeholder, "PATH")) {
        puts(FILES);
    } else if (strcmp(placeholder, "DIR") == 0) {
        puts(DIRECTORIES);
    } else {
        puts(WORDS);
        if (strcmp(placeholder, "RESOURCE") == 0)
            offer_kinds(typed, true);
        else if (strcmp(placeholder, "RELEASE") == 0)
            offer_strings(typed, occonfig_releases());
        else if (strcmp(placeholder, "VERB") == 0)
            offer_choices(typed, "get|list|watch|create|update|patch|delete|deletecollection");
        else if (strchr(placeholder, '|'))
            offer_choices(typed, placeholder);
    }
}

static void complete_flag_value(const char *typed, const cli_flag *flag)
{
    complete_value(typed, cli_flag_takes(flag));
    if (strcmp(flag->name, "feature-set") == 0)
        offer_strings(typed, occonfig_feature_sets());
}

/* `previous` is the operand before this one, or NULL. */
static void complete_operand(const char *typed, const cli_command *command, size_t position,
                             const char *previous)
{
    char placeholder[WORD_SIZE] = "";

    if (position < command->max_operands) {
        const char *rest = command->operands;
        for (; position && strchr(rest, ' '); position--)
            rest = strchr(rest, ' ') + 1;
        snprintf(placeholder, sizeof placeholder, "%.*s", (int)strcspn(rest, " "), rest);
    }
    complete_value(typed, placeholder);

    /* Past the first name, `previous` is a name too. */
    const occonfig_kind *kind = position ? NULL : occonfig_kind_find(previous);
    if (strncmp(placeholder, "[NAME", strlen("[NAME")) == 0 && kind && kind->singleton)
        offer(typed, kind->singleton, NULL);
}

/* Finds the flag that is spelt, as --name or -n, by the first `len` bytes of `word`. */
static bool find_flag(cli_flag *flag, const cli_command *command, const char *word, size_t len)
{
    for (size_t i = 0; len >= 2 && word[0] == '-' && cli_flag_at(flag, command, i); i++) {
        if (word[1] != '-'
                ? len == 2 && word[1] == flag->letter
                : len - 2 == strlen(flag->name) && !memcmp(word + 2, flag->name, len - 2))
            return true;
    }
    return false;
}

/* `words` are those between the command's name and `typed`. */
static void complete_argument(const char *typed, const cli_command *command, char **words,
                              size_t count)
{
    const char *previous = NULL, *equals = strchr(typed, '=');
    size_t position = 0;
    bool flags_ended = false;
    cli_flag flag;

    for (size_t i = 0; i < count; i++) {
        if (flags_ended || words[i][0] != '-' || !words[i][1]) {
            previous = words[i];
            position++;
        } else if (strcmp(words[i], "--") == 0) {
            flags_ended = true;
        } else if (find_flag(&flag, command, words[i], strlen(words[i])) && flag.value &&
                   ++i == count) {
            complete_flag_value(typed, &flag);
            return;
        }
    }
    if (flags_ended || *typed != '-') {
        complete_operand(typed, command, position, previous);
    } else if (equals && find_flag(&flag, command, typed, (size_t)(equals - typed))) {
        complete_flag_value(equals + 1, &flag);
    } else {
        puts(WORDS);
        offer_flags(typed, command);
    }
}

cli_exit cli_complete(char **words, size_t count)
{
    const char *typed = count ? words[--count] : "";

    cli_bring_command_forward(words, count);
    const cli_command *command = count ? cli_find_command(words[0]) : NULL;
    if (command) {
        complete_argument(typed, command, words + 1, count - 1);
        return CLI_YES;
    }
    puts(WORDS);
    if (!count || words[0][0] == '-' || (count == 1 && strcmp(words[0], "help") == 0))
        offer_commands(typed);
    return CLI_YES;
}
