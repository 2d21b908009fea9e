/* What to say when a string does not match its pattern. A long pattern tells a reader nothing. */
#include "base/text.h"
#include "formats/image.h"
#include "validate/run.h"

enum {
    LONGEST_SHOWN = 39,
    LONGEST_TRIED = 256, /* bytes of a string for which a fix is looked for */
};

typedef enum pattern_sort {
    PLAIN,
    SOURCE,
    MIRROR,
} pattern_sort;

/* The group's long patterns, each known by its length and a piece of it. */
static const struct known_pattern {
    uint16_t len;
    uint8_t sort;
    char piece[17], phrase[100];
} known[] = {
    {40, PLAIN, "_,:]*", "a name that starts with a letter, of letters, digits, '_', ',' and ':'"},
    {40, PLAIN, "z_.-]*", "a key that starts with a letter, of letters, digits, '_', '.' and '-'"},
    {47, PLAIN, "z_.-]{0,61}",
     "a key of up to 63 letters, digits and, not at the ends, '_', '.' and '-'"},
    {53, PLAIN, ":iam::", "the ARN of an IAM role, such as arn:aws:iam::123456789012:role/NAME"},
    {53, PLAIN, "{4,28}",
     "the number of an organization, or a project ID of 6 to 30 lower-case letters, digits and "
     "'-'"},
    {66, PLAIN, "[:punct:]", "an https:// URL with no space or <>"},
    {67, PLAIN, "@%=+:,*#&",
     "a value of up to 63 letters, digits and, not at the ends, spaces and _.@%=+:,*#&()[]{}-"},
    {72, PLAIN, "GMT[+-]", "the name of a time zone, such as UTC or Europe/Oslo"},
    {111, PLAIN, ")*/)?(([A-Za", "a name such as Available or example.com/Ready"},
    {113, PLAIN, "[KMGTPE]i", "a quantity such as 500m or 2Gi"},
    {117, PLAIN,
     ":serviceaccount:", "a user name of the form system:serviceaccount:NAMESPACE:NAME"},
    {157, PLAIN, "(@[^\\n]+)",
     "an image reference, HOST[:PORT][/PATH[:TAG|@DIGEST]], with no scheme, wildcard or IP "
     "address"},
    {165, PLAIN, "6553[0-5])-(", "a range of ports up to 65535, such as 30000-32767"},
    {185, MIRROR, "(?:[._]|__|", "a mirror, HOST[:PORT][/PATH]"},
    {248, SOURCE, "(?:[._]|__|", "a source, HOST[:PORT][/PATH] or *.DOMAIN"},
    {275, PLAIN, "\\p{S}\\p{L}", "a host name such as console.apps.example.com"},
    {825, PLAIN, "annually",
     "a cron schedule of five fields, such as \"0 3 * * *\", or a word such as @daily"},
};

static const struct known_pattern *recognize(const occonfig_value *pattern)
{
    for (size_t i = 0; i < OCC_COUNT(known); i++) {
        if (pattern->len == known[i].len && strstr(pattern->string, known[i].piece))
            return &known[i];
    }
    return NULL;
}

bool occ_matches(occ_run *run, const occ_regex *regex, const char *text, size_t len)
{
    bool matched = true;
    if (regex && occ_regex_match(&matched, regex, text, len) != OCCONFIG_OK)
        run->code = OCCONFIG_ENOMEM;
    return matched;
}

static const char *show_piece(occ_run *run, const char *text, size_t len)
{
    return occ_show(run,
                    &(occonfig_value){.type = OCCONFIG_TYPE_STRING, .string = text, .len = len});
}

const char *occ_hint_for_pattern(occ_run *run, const occ_step *step, const occ_regex *regex)
{
    const char *text = step->value->string;
    size_t len = step->value->len;
    const struct known_pattern *pattern = recognize(step->node->pattern);
    char lower[LONGEST_TRIED] = "";
    if (step->node->pattern->len <= LONGEST_SHOWN || len > LONGEST_TRIED ||
        (pattern && pattern->sort != PLAIN))
        return NULL;

    for (size_t i = 0; i < len; i++)
        lower[i] = (char)occ_to_lower(text[i]);
    if (occ_matches(run, regex, lower, len))
        return "write it in lower case";
    /* What follows the cut could be a password, were there an @ in it. */
    for (size_t kept = memchr(text, '@', len) ? 0 : len; kept-- > 1;) {
        if ((text[kept] & 0xC0) != 0x80 && !occ_is_digit(text[kept]) &&
            !occ_is_letter(text[kept]) && occ_matches(run, regex, text, kept))
            return occ_run_format(run, "it would match without the final %s",
                                  show_piece(run, text + kept, len - kept));
    }
    return NULL;
}

const char *occ_pattern_fault(occ_run *run, const occ_step *step)
{
    const occonfig_value *text = step->value, *source = step->node->pattern;
    const struct known_pattern *pattern = recognize(source);
    if (source->len <= LONGEST_SHOWN)
        return occ_run_format(run, "%s does not match %s", occ_show(run, text), source->string);
    if (!pattern)
        return occ_run_format(run, "%s does not match the pattern %.*s...", occ_show(run, text),
                              (int)occ_utf8_prefix(source->string, LONGEST_SHOWN), source->string);

    const char *fault = pattern->sort == SOURCE   ? occ_check_image_source(text->string, text->len)
                        : pattern->sort == MIRROR ? occ_check_image_mirror(text->string, text->len)
                                                  : NULL;
    if (fault)
        return occ_run_format(run, "%s: a %s %s", occ_show(run, text),
                              pattern->sort == SOURCE ? "source" : "mirror", fault);
    return occ_run_format(run, "%s is not %s", occ_show(run, text), pattern->phrase);
}
