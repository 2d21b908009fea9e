/* Regular expressions and named formats. */
#include "cel/library.h"
#include "formats/checks.h"
#include "regex/regex.h"

static occonfig_code compile_literal(cel_call *call, occonfig_error **error)
{
    const occ_regex *regex = NULL;
    cel_value pattern = call->args[1];
    if (pattern.kind == CEL_STRING)
        OCC_TRY(occ_regex_compile(&regex, call->run->arena, pattern.text, pattern.len, error));
    call->prepared = regex;
    return OCCONFIG_OK;
}

static bool charge_match(cel_run *run, size_t text_len, size_t pattern_len)
{
    uint64_t cost = (uint64_t)(text_len / 10 + 1) * ((pattern_len + 3) / 4);
    return cel_charge(run, cost ? cost - 1 : 0);
}

static cel_value all_matches(cel_run *run, const occ_regex *regex, cel_value string, int64_t limit)
{
    cel_gathered found = {0};
    size_t last_end = SIZE_MAX;
    for (size_t from = 0; from <= string.len && (int64_t)found.len != limit;) {
        occ_match match;
        if (occ_regex_find(&match, regex, string.text, string.len, from) != OCCONFIG_OK)
            return occ_cel_no_memory(run);
        if (!match.found)
            break;
        /* An empty match does not count right after another match. */
        if (match.end != last_end &&
            !occ_cel_gather(run, &found,
                            cel_string(string.text + match.start, match.end - match.start)))
            return cel_stopped();
        from = last_end = match.end;
        if (match.start == match.end)
            for (from++; from < string.len && (string.text[from] & 0xC0) == 0x80;)
                from++;
    }
    return cel_collection(CEL_LIST, found.items, found.len);
}

enum {
    MATCHES,
    FLAT_RATE_MATCHES, /* the server does not charge by length for the function, only the method */
    FIND,
    FIND_ALL,
};

static cel_value search_with(const cel_call *call, const occ_regex *regex)
{
    cel_value string = call->args[0];
    if (call->variant == FIND_ALL)
        return all_matches(call->run, regex, string, call->count == 3 ? call->args[2].integer : -1);
    occ_match match;
    if (occ_regex_find(&match, regex, string.text, string.len, 0) != OCCONFIG_OK)
        return occ_cel_no_memory(call->run);
    return call->variant == FIND ? cel_string(string.text + match.start, match.end - match.start)
                                 : cel_bool(match.found);
}

static cel_value search(const cel_call *call)
{
    cel_value pattern = call->args[1], result;
    size_t len = call->args[0].len;
    if (!(call->variant == FLAT_RATE_MATCHES ? cel_toil(call->run, len * (pattern.len / 16 + 1))
                                             : charge_match(call->run, len, pattern.len)))
        return cel_stopped();
    if (call->prepared)
        return search_with(call, call->prepared);

    occ_arena scratch = {0};
    const occ_regex *regex;
    occonfig_code code = occ_regex_compile(&regex, &scratch, pattern.text, pattern.len, NULL);
    cel_toil(call->run, scratch.total / 16);
    if (code == OCCONFIG_OK)
        result = search_with(call, regex);
    else if (code == OCCONFIG_ENOMEM)
        result = occ_cel_no_memory(call->run);
    else
        result = occ_cel_error_about(call->run, "not a regular expression: ", pattern);
    occ_arena_free(&scratch);
    return result;
}

enum {
    DNS1123_LABEL,
    DNS1123_SUBDOMAIN,
    DNS1035_LABEL,
    DNS1123_LABEL_PREFIX,
    DNS1123_SUBDOMAIN_PREFIX,
    DNS1035_LABEL_PREFIX,
    QUALIFIED_NAME,
    LABEL_VALUE,
    URI,
    UUID,
    BYTE,
    DATE,
    DATE_TIME,
};

static occ_format_check *const checks[] = {
    [DNS1123_LABEL] = occ_check_dns1123_label,
    [DNS1123_SUBDOMAIN] = occ_check_dns1123_subdomain,
    [DNS1035_LABEL] = occ_check_dns1035_label,
    [DNS1123_LABEL_PREFIX] = occ_check_dns1123_label_prefix,
    [DNS1123_SUBDOMAIN_PREFIX] = occ_check_dns1123_subdomain_prefix,
    [DNS1035_LABEL_PREFIX] = occ_check_dns1035_label_prefix,
    [QUALIFIED_NAME] = occ_check_qualified_name,
    [LABEL_VALUE] = occ_check_label_value,
    [URI] = occ_check_uri,
    [UUID] = occ_check_uuid,
    [BYTE] = occ_check_base64,
    [DATE] = occ_check_date,
    [DATE_TIME] = occ_check_date_time,
};

static cel_value format(const cel_call *call)
{
    return (cel_value){CEL_FORMAT, .integer = call->variant};
}

static cel_value format_named(const cel_call *call)
{
    for (const cel_function *f = occ_cel_pattern_functions; f->body; f++)
        if (f->body == format && occ_span_is(cel_span(call->args[0]), f->name + strlen("format.")))
            return occ_cel_some(call->run, (cel_value){CEL_FORMAT, .integer = f->variant});
    return cel_none();
}

/* None if the string conforms, or else a list of what is wrong. */
static cel_value validate(const cel_call *call)
{
    enum {
        NOMINAL_PATTERN_LEN = 30,
    };
    cel_value string = call->args[1];
    if (!charge_match(call->run, string.len, NOMINAL_PATTERN_LEN))
        return cel_stopped();
    const char *fault = checks[call->args[0].integer](string.text, string.len);
    cel_gathered faults = {0};
    if (!fault)
        return cel_none();
    occ_cel_gather(call->run, &faults, cel_string(fault, strlen(fault)));
    return occ_cel_some(call->run, cel_collection(CEL_LIST, faults.items, faults.len));
}

const cel_function occ_cel_pattern_functions[] = {
    {"matches", ".ss", MATCHES, search, compile_literal},
    {"matches", "ss", FLAT_RATE_MATCHES, search, compile_literal},
    {"find", ".ss", FIND, search, compile_literal},
    {"findAll", ".ss", FIND_ALL, search, compile_literal},
    {"findAll", ".ssi", FIND_ALL, search, compile_literal},
    {"format.dns1123Label", "", DNS1123_LABEL, format},
    {"format.dns1123Subdomain", "", DNS1123_SUBDOMAIN, format},
    {"format.dns1035Label", "", DNS1035_LABEL, format},
    {"format.dns1123LabelPrefix", "", DNS1123_LABEL_PREFIX, format},
    {"format.dns1123SubdomainPrefix", "", DNS1123_SUBDOMAIN_PREFIX, format},
    {"format.dns1035LabelPrefix", "", DNS1035_LABEL_PREFIX, format},
    {"format.qualifiedName", "", QUALIFIED_NAME, format},
    {"format.labelValue", "", LABEL_VALUE, format},
    {"format.uri", "", URI, format},
    {"format.uuid", "", UUID, format},
    {"format.byte", "", BYTE, format},
    {"format.date", "", DATE, format},
    {"format.datetime", "", DATE_TIME, format},
    {"format.named", "s", 0, format_named},
    {"validate", ".Fs", 0, validate},
    {""},
};
