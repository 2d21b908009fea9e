/* Literal arguments that a server refuses: patterns, formats, and what does not convert. */
#include "cel/check/checker.h"
#include "regex/regex.h"

static bool is_string(const cel_node *node)
{
    return node && node->op == CEL_OP_CONSTANT && node->constant.kind == CEL_STRING;
}

static void check_pattern(cel_checker *c, const cel_node *pattern)
{
    const occ_regex *regex;
    if (is_string(pattern))
        c->b.code = occ_regex_compile(&regex, c->b.run.arena, pattern->constant.text,
                                      pattern->constant.len, c->b.error);
}

/* The server converts a constant when it compiles, and the result is a constant again. */
static void check_conversion(cel_checker *c, cel_node *call)
{
    if (call->first->op != CEL_OP_CONSTANT)
        return;
    const cel_node *folded = occ_cel_build_call(&c->b, call->written.name, false,
                                                (cel_operands){call->first, call->first, 1});
    if (folded && folded->op == CEL_OP_CONSTANT) {
        call->op = CEL_OP_CONSTANT;
        call->constant = folded->constant;
    } else if (folded && c->b.run.ticks >= 0) {
        occ_cel_complain(c, "%.*s() cannot convert its literal", (int)call->written.name.len,
                         call->written.name.text);
    }
}

static const char *kinds_for_verb(char verb)
{
    switch (verb) {
    case 's':
        return "lmiufbstydT0*";
    case 'd':
    case 'o':
        return "iu*";
    case 'f':
    case 'e':
        return "fs*";
    case 'b':
        return "iub*";
    case 'x':
    case 'X':
        return "iusy*";
    default:
        return NULL;
    }
}

static void check_argument(cel_checker *c, const cel_node *argument, char verb)
{
    const cel_static *type = occ_cel_resolve(c, argument->checked, true);
    if (!strchr(kinds_for_verb(verb), type->kind))
        occ_cel_complain(c, "%%%c does not format %s", verb, occ_cel_type_name(c, type));
    if (argument->op != CEL_OP_LIST && argument->op != CEL_OP_MAP)
        return;
    for (const cel_node *inner = argument->first; inner; inner = inner->next)
        check_argument(c, inner, verb);
}

static void check_format(cel_checker *c, occ_span format, const cel_node *argument)
{
    for (size_t at = 0; at < format.len && !c->b.code; at++) {
        if (format.text[at] != '%' || (++at < format.len && format.text[at] == '%'))
            continue;
        if (at + 1 < format.len && format.text[at] == '.' && occ_is_digit(format.text[at + 1])) {
            while (++at < format.len && occ_is_digit(format.text[at]))
                continue;
        }
        if (at >= format.len || !kinds_for_verb(format.text[at])) {
            occ_cel_complain(c, "a format has an unknown clause");
        } else if (!argument) {
            occ_cel_complain(c, "a format has more clauses than arguments");
        } else {
            check_argument(c, argument, format.text[at]);
            argument = argument->next;
        }
    }
    if (argument)
        occ_cel_complain(c, "a format has more arguments than clauses");
}

static bool is_conversion(occ_span name)
{
    static const char names[][10] = {"bool", "bytes",  "double", "duration",  "dyn",
                                     "int",  "string", "uint",   "timestamp", "type"};
    for (size_t i = 0; i < OCC_COUNT(names); i++) {
        if (occ_span_is(name, names[i]))
            return true;
    }
    return false;
}

static bool is_constant(const cel_node *node)
{
    if (node->op != CEL_OP_LIST && node->op != CEL_OP_MAP)
        return node->op == CEL_OP_CONSTANT;
    for (const cel_node *element = node->first; element; element = element->next) {
        if (!is_constant(element))
            return false;
    }
    return true;
}

static void check_index(cel_checker *c, const cel_node *index)
{
    static const char kinds[] = {CEL_BOOL, CEL_INT, CEL_UINT, CEL_DOUBLE, CEL_STRING};
    if (is_constant(index) &&
        (index->op != CEL_OP_CONSTANT || !memchr(kinds, index->constant.kind, sizeof kinds)))
        occ_cel_complain(c, "an index must be a string, a number or a boolean");
}

static void check_arguments(cel_checker *c, cel_node *call)
{
    occ_span name = call->written.name;
    const cel_node *first = call->first;

    /* Of matches(text, pattern), the server takes the text for a pattern too. */
    if (occ_span_is(name, "matches") && !call->written.is_method)
        check_pattern(c, first);
    if (c->b.code)
        return;
    if (occ_span_is(name, "matches") || occ_span_is(name, "find") || occ_span_is(name, "findAll"))
        check_pattern(c, first->next);
    else if (occ_span_is(name, "format") && is_string(first) && !first->first &&
             first->next->op == CEL_OP_LIST)
        check_format(c, cel_span(first->constant), first->next->first);
    else if (is_conversion(name))
        check_conversion(c, call);
}

void occ_cel_check_literals(cel_checker *c, cel_node *node)
{
    if (!c->b.code && node->op == CEL_OP_INDEX)
        check_index(c, node->first->next);
    else if (!c->b.code && node->op == CEL_OP_CALL)
        check_arguments(c, node);
}
