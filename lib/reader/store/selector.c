/* Selectors are short, so they are read afresh for each object and need no memory. */
#include "reader/store/selector.h"

#include <stdlib.h>

#include "base/number.h"
#include "base/span.h"

typedef struct word {
    const char *text;
    size_t len;
} word;

typedef struct cursor {
    const char *next;
    const occ_shelf *shelf; /* to check the names of fields by, or NULL */
    bool malformed;
} cursor;

static bool equals(word a, const char *b)
{
    return b && strlen(b) == a.len && memcmp(a.text, b, a.len) == 0;
}

static bool accept(cursor *input, const char *token)
{
    input->next += strspn(input->next, " \t");
    if (!occ_starts_with(input->next, token))
        return false;
    input->next += strlen(token);
    return true;
}

static void require(cursor *input, bool condition)
{
    input->malformed |= !condition;
}

static word read_word(cursor *input)
{
    accept(input, "");
    word found = {input->next, 0};
    for (char byte; (byte = found.text[found.len]); found.len++)
        if (!occ_is_letter(byte) && !occ_is_digit(byte) && !strchr("-_./", byte))
            break;
    input->next += found.len;
    return found;
}

/* "(a, b)" */
static bool is_in_set(cursor *input, const char *label)
{
    bool found = false;

    require(input, accept(input, "("));
    do
        found |= equals(read_word(input), label);
    while (accept(input, ","));
    require(input, accept(input, ")"));
    return found;
}

static bool is_number(word text)
{
    return text.len && strspn(text.text, "0123456789") == text.len;
}

/* The sign of `label` less the number that follows; 0 if the label is no number. */
static int compare_number(cursor *input, const char *label)
{
    word bound = read_word(input);

    require(input, is_number(bound));
    if (!label || !is_number((word){label, strlen(label)}))
        return 0;
    long long left = strtoll(label, NULL, 10), right = strtoll(bound.text, NULL, 10);
    return (left > right) - (left < right);
}

static bool meets_label_term(cursor *input, const occ_entry *entry)
{
    const occonfig_value *labels =
        occonfig_value_find(occonfig_object_value(entry->object), "/metadata/labels");
    bool negated = accept(input, "!");
    word key = read_word(input);
    const occ_member *member =
        occ_is(labels, OCCONFIG_TYPE_MAP) ? occ_map_find(labels, key.text, key.len) : NULL;
    const char *label = member ? occonfig_value_string(&member->value) : NULL;

    require(input, key.len);
    if (negated)
        return !label;
    if (accept(input, "!="))
        return !equals(read_word(input), label);
    if (accept(input, "==") || accept(input, "="))
        return equals(read_word(input), label);
    if (accept(input, ">"))
        return compare_number(input, label) > 0;
    if (accept(input, "<"))
        return compare_number(input, label) < 0;
    if (accept(input, "in"))
        return is_in_set(input, label);
    if (accept(input, "notin"))
        return !is_in_set(input, label);
    return label;
}

/* A value runs to the next comma, and a backslash makes the character after it plain. */
static bool field_equals(cursor *input, const char *field)
{
    bool same = true;

    for (; *input->next && *input->next != ','; input->next++) {
        if (*input->next == '\\' && input->next[1])
            input->next++;
        same = same && *field++ == *input->next;
    }
    return same && !*field;
}

/* A field as text. One that is absent has the zero of its type. */
static const char *field_of(char number[OCC_NUMBER_SIZE], const occ_entry *entry, word path)
{
    const occonfig_value *value = occonfig_object_value(entry->object);
    bool is_source = equals(path, "source");

    if (equals(path, "metadata.name") || equals(path, "metadata.namespace"))
        return equals(path, "metadata.name") ? entry->name : entry->namespace_;
    for (occ_span rest = {path.text, path.len}, key; (key = rest).text;) {
        rest = occ_span_cut(&key, '.');

        const occ_member *member = occ_map_find(value, key.text, key.len);
        value = member ? &member->value : NULL;
    }
    if (is_source && occ_is(value, OCCONFIG_TYPE_MAP))
        value = occonfig_value_get(value, "component");
    if (occ_is(value, OCCONFIG_TYPE_BOOL) ||
        occ_words_have("spec.hostNetwork,spec.unschedulable", path.text, path.len))
        return occonfig_value_bool(value).value ? "true" : "false";
    if (occ_is(value, OCCONFIG_TYPE_INT) ||
        occ_words_have("status.replicas,status.successful", path.text, path.len)) {
        occ_format_int(number, occonfig_value_int(value).value);
        return number;
    }

    const char *text = occonfig_value_string(value);
    return text ? text : "";
}

static bool meets_field_term(cursor *input, const occ_entry *entry)
{
    word key = read_word(input);
    bool negated = accept(input, "!=");
    char number[OCC_NUMBER_SIZE];

    if (input->shelf)
        require(input, occ_words_have("metadata.name,metadata.namespace", key.text, key.len) ||
                           occ_words_have(input->shelf->selectable, key.text, key.len));
    require(input, negated || accept(input, "==") || accept(input, "="));
    return field_equals(input, field_of(number, entry, key)) != negated;
}

static bool meets(cursor *input, bool (*meets_term)(cursor *, const occ_entry *),
                  const occ_entry *entry)
{
    bool all = true;

    if (!input->next)
        return true;
    do
        all &= meets_term(input, entry);
    while (accept(input, ","));
    require(input, !*input->next);
    return all;
}

occonfig_code occ_selectors_check(occ_reply *reply, const occ_shelf *shelf,
                                  const occ_request *request, occonfig_error **error)
{
    static const occ_entry blank = {"", "", NULL};
    cursor labels = {request->label_selector}, fields = {request->field_selector, shelf};

    meets(&labels, meets_label_term, &blank);
    meets(&fields, meets_field_term, &blank);
    if (labels.malformed)
        return occ_reply_refuse(reply, 400, "BadRequest", error,
                                "the label selector \"%s\" is malformed", request->label_selector);
    if (fields.malformed)
        return occ_reply_refuse(reply, 400, "BadRequest", error,
                                "the field selector \"%s\" may only compare metadata.name and "
                                "metadata.namespace%s%s",
                                request->field_selector,
                                occ_is_empty(shelf->selectable) ? "" : ", or ",
                                occ_is_empty(shelf->selectable) ? "" : shelf->selectable);
    return OCCONFIG_OK;
}

bool occ_selects(const occ_request *request, const occ_entry *entry)
{
    return (!request->namespace_ || occ_streq(request->namespace_, entry->namespace_)) &&
           meets(&(cursor){request->label_selector}, meets_label_term, entry) &&
           meets(&(cursor){request->field_selector}, meets_field_term, entry);
}
