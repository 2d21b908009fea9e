/* RE2's syntax. A function that fails records why in the parser and returns false or NULL. */
#include "base/error.h"
#include "base/text.h"
#include "regex/program.h"
#include "regex/unicode.h"

enum {
    MAX_HEIGHT = 200,
    MAX_COPIES = 1000,
};

enum flag {
    FOLD_CASE = 1,
    MULTI_LINE = 2,
    DOT_IS_ANY = 4,
    LAZY = 8,
};
static const char flag_letters[] = "imsU";

typedef occ_regex_node node;

typedef struct parser {
    const char *start, *at, *end;
    occ_arena *arena, *scratch;
    unsigned flags;
    int depth;
    occonfig_code code;
    occonfig_error **error;
} parser;

/* Children being gathered for a sequence or a choice. */
typedef struct siblings {
    node *first, *last;
} siblings;

static bool fail_with(parser *p, occonfig_code code, const char *cause)
{
    p->code = occ_fail(p->error, code, "%s at byte %td of the regular expression", cause,
                       p->at - p->start);
    return false;
}

static bool fail(parser *p, const char *cause)
{
    return fail_with(p, OCCONFIG_ESYNTAX, cause);
}

static bool allocated(parser *p, bool succeeded)
{
    if (!succeeded)
        p->code = occ_fail_nomem(p->error);
    return succeeded;
}

static int peek(const parser *p, size_t ahead)
{
    return ahead < (size_t)(p->end - p->at) ? (unsigned char)p->at[ahead] : -1;
}

static bool accept(parser *p, const char *text)
{
    size_t len = 0;
    for (; text[len]; len++)
        if (peek(p, len) != text[len])
            return false;
    p->at += len;
    return true;
}

static const char *find(const parser *p, const char *text)
{
    return memmem(p->at, (size_t)(p->end - p->at), text, strlen(text));
}

static bool read_character(parser *p, uint32_t *character)
{
    if (p->at == p->end)
        return fail(p, "unexpected end");
    size_t len = occ_utf8_decode(character, p->at, (size_t)(p->end - p->at));
    p->at += len;
    return len || fail(p, "malformed UTF-8");
}

/* Escapes and classes */

static bool read_hex(parser *p, uint32_t *character)
{
    bool braced = accept(p, "{");
    int digits = 0;
    for (*character = 0; occ_hex_value(peek(p, 0)) >= 0 && (braced || digits < 2); digits++) {
        *character = *character * 16 + (uint32_t)occ_hex_value(*p->at++);
        if (*character > OCC_MAX_CHARACTER)
            return fail(p, "no such character");
    }
    return (braced ? digits > 0 && accept(p, "}") : digits == 2) || fail(p, "malformed \\x escape");
}

static bool is_octal(int byte)
{
    return byte >= '0' && byte <= '7';
}

/* One character, which may be escaped. */
static bool read_literal(parser *p, uint32_t *character)
{
    static const char letters[] = "afnrtv", controls[] = "\a\f\n\r\t\v";
    if (!accept(p, "\\"))
        return read_character(p, character);
    if (accept(p, "x"))
        return read_hex(p, character);

    int byte = peek(p, 0);
    if (byte == '0' || (is_octal(byte) && is_octal(peek(p, 1)))) { /* \1 is a back reference */
        *character = 0;
        for (int i = 0; i < 3 && is_octal(peek(p, 0)); i++)
            *character = *character * 8 + (uint32_t)(*p->at++ - '0');
        return true;
    }
    const char *letter = byte > 0 ? strchr(letters, byte) : NULL;
    if (!letter && (byte < 0 || byte > 127 || occ_is_letter(byte) || occ_is_digit(byte)))
        return fail(p, "unknown escape");
    *character = (uint32_t)(letter ? controls[letter - letters] : byte);
    p->at++;
    return true;
}

static bool at_class_escape(const parser *p)
{
    return peek(p, 0) == '\\' && peek(p, 1) > 0 && strchr("dDsSwWpP", peek(p, 1));
}

static bool read_class_escape(parser *p, occ_term *term)
{
    char letter = p->at[1];
    p->at += 2;
    if (occ_term_perl(term, letter))
        return true;

    bool braced = accept(p, "{");
    term->negated = (letter == 'P') != (braced && accept(p, "^"));
    const char *name = p->at, *end = braced ? find(p, "}") : p->at < p->end ? p->at + 1 : NULL;
    if (!end || !occ_term_unicode(term, name, (size_t)(end - name)))
        return fail(p, "unknown Unicode class");
    p->at = end + braced;
    return true;
}

static bool read_term(parser *p, occ_term *term)
{
    if (at_class_escape(p))
        return read_class_escape(p, term);

    const char *start = p->at, *end = accept(p, "[:") ? find(p, ":]") : NULL;
    if (end) {
        term->negated = accept(p, "^");
        if (!occ_term_posix(term, p->at, (size_t)(end - p->at)))
            return fail(p, "unknown POSIX class");
        p->at = end + 2;
        return true;
    }

    p->at = start;
    if (!read_literal(p, &term->low))
        return false;
    term->high = term->low;
    if (peek(p, 1) != ']' && accept(p, "-") && !read_literal(p, &term->high))
        return false;
    return term->low <= term->high || fail(p, "backward range");
}

/* Nodes */

static node *new_node(parser *p, node content)
{
    if (content.height > MAX_HEIGHT) {
        fail_with(p, OCCONFIG_ELIMIT, "depth limit reached");
        return NULL;
    }
    node *made = occ_memdup(p->scratch, &content, sizeof content);
    return allocated(p, made) ? made : NULL;
}

static node *new_test(parser *p, occ_regex_op op)
{
    return new_node(p, (node){.op = op, .nullable = true, .copies = 1});
}

static node *new_class(parser *p, occ_term term)
{
    occ_class *class = occ_class_new(p->arena, false, p->flags & FOLD_CASE);
    if (!allocated(p, class && occ_class_add(class, p->arena, term)))
        return NULL;
    return new_node(p, (node){.op = OCC_RE_CLASS, .class = class, .copies = 1});
}

static node *new_character(parser *p, uint32_t character)
{
    if (p->flags & FOLD_CASE)
        return new_class(p, (occ_term){.low = character, .high = character});
    return new_node(p, (node){.op = OCC_RE_CHARACTER, .character = character, .copies = 1});
}

static node *new_parent(parser *p, occ_regex_op op, siblings children)
{
    if (children.first && children.first == children.last)
        return children.first;
    node parent = {.op = op, .child = children.first, .copies = 1};
    parent.nullable = op == OCC_RE_SEQUENCE;
    for (const node *child = children.first; child; child = child->sibling) {
        if (child->nullable == (op == OCC_RE_CHOICE))
            parent.nullable = child->nullable;
        if (child->height >= parent.height)
            parent.height = child->height + 1;
        if (child->copies > parent.copies)
            parent.copies = child->copies;
    }
    return new_node(p, parent);
}

static bool append(siblings *list, node *next)
{
    if (next) {
        *(list->last ? &list->last->sibling : &list->first) = next;
        list->last = next;
    }
    return next != NULL;
}

/* The grammar */

static node *parse_brackets(parser *p)
{
    occ_class *class = occ_class_new(p->arena, accept(p, "^"), p->flags & FOLD_CASE);
    if (!allocated(p, class))
        return NULL;
    do { /* a ']' that comes first is a member */
        occ_term term = {0};
        if (!read_term(p, &term) || !allocated(p, occ_class_add(class, p->arena, term)))
            return NULL;
    } while (!accept(p, "]"));
    return new_node(p, (node){.op = OCC_RE_CLASS, .class = class, .copies = 1});
}

static node *parse_atom(parser *p)
{
    static const char test_letters[] = "AzbB";
    static const occ_regex_op tests[] = {OCC_RE_TEXT_START, OCC_RE_TEXT_END, OCC_RE_WORD_EDGE,
                                         OCC_RE_NO_WORD_EDGE};
    if (accept(p, "["))
        return parse_brackets(p);
    if (accept(p, "^"))
        return new_test(p, p->flags & MULTI_LINE ? OCC_RE_LINE_START : OCC_RE_TEXT_START);
    if (accept(p, "$"))
        return new_test(p, p->flags & MULTI_LINE ? OCC_RE_LINE_END : OCC_RE_TEXT_END);
    if (accept(p, "."))
        return new_class(p, p->flags & DOT_IS_ANY
                                ? (occ_term){.high = OCC_MAX_CHARACTER}
                                : (occ_term){.low = '\n', .high = '\n', .negated = true});

    const char *test = *p->at == '\\' && peek(p, 1) > 0 ? strchr(test_letters, p->at[1]) : NULL;
    if (test) {
        p->at += 2;
        return new_test(p, tests[test - test_letters]);
    }
    occ_term term = {0};
    if (at_class_escape(p))
        return read_class_escape(p, &term) ? new_class(p, term) : NULL;
    return read_literal(p, &term.low) ? new_character(p, term.low) : NULL;
}

static bool parse_quoted(parser *p, siblings *sequence)
{
    while (p->at < p->end && !accept(p, "\\E")) {
        uint32_t character;
        if (!read_character(p, &character) || !append(sequence, new_character(p, character)))
            return false;
    }
    return true;
}

static bool read_count(parser *p, int *count)
{
    if (!occ_is_digit(peek(p, 0)) || (peek(p, 0) == '0' && occ_is_digit(peek(p, 1))))
        return false;
    for (*count = 0; occ_is_digit(peek(p, 0)); p->at++)
        if (*count <= MAX_COPIES)
            *count = *count * 10 + (*p->at - '0');
    return true;
}

/* False, with nothing read, if there is no repeat operator: a stray brace is a literal. */
static bool read_bounds(parser *p, int *min, int *max)
{
    const char *start = p->at;
    *min = *start == '+';
    *max = *start == '?' ? 1 : OCC_RE_UNBOUNDED;
    if (accept(p, "*") || accept(p, "+") || accept(p, "?"))
        return true;
    if (accept(p, "{") && read_count(p, min)) {
        if (accept(p, ",}"))
            return true;
        *max = *min;
        if ((!accept(p, ",") || read_count(p, max)) && accept(p, "}"))
            return true;
    }
    p->at = start;
    return false;
}

/* Turns `subject`, in place, into a repeat of what it was. */
static bool repeat(parser *p, node *subject, int min, int max)
{
    if (!subject)
        return fail(p, "nothing to repeat");
    int count = max == OCC_RE_UNBOUNDED ? min : max;
    int copies = max == 0 ? 1 : subject->copies * (count ? count : 1);
    if (count < min || copies > MAX_COPIES)
        return fail(p, "bad repeat count");

    subject->height++;
    subject->child = new_node(p, *subject);
    subject->op = OCC_RE_REPEAT;
    subject->min = min;
    subject->max = max;
    subject->copies = copies;
    subject->nullable |= min == 0;
    subject->lazy = accept(p, "?") != !!(p->flags & LAZY);
    return subject->child != NULL;
}

static bool skip_group_name(parser *p)
{
    const char *name = p->at;
    while (occ_is_letter(peek(p, 0)) || occ_is_digit(peek(p, 0)) || peek(p, 0) == '_')
        p->at++;
    return (p->at > name && accept(p, ">")) || fail(p, "malformed group name");
}

static unsigned read_flags(parser *p)
{
    unsigned flags = 0;
    for (const char *letter; peek(p, 0) > 0 && (letter = strchr(flag_letters, *p->at)); p->at++)
        flags |= 1U << (letter - flag_letters);
    return flags;
}

static node *parse_choice(parser *p);

/* What follows an opening parenthesis: a group, or flags for the rest of the enclosing one. */
static bool parse_group(parser *p, siblings *sequence)
{
    unsigned outer_flags = p->flags;
    if (accept(p, "?P<") || accept(p, "?<")) {
        if (!skip_group_name(p))
            return false;
    } else if (accept(p, "?")) {
        p->flags |= read_flags(p);
        if (accept(p, "-")) {
            unsigned cleared = read_flags(p);
            if (!cleared)
                return fail(p, "no flag after '-'");
            p->flags &= ~cleared;
        }
        if (accept(p, ")"))
            return true;
        if (!accept(p, ":"))
            return fail(p, "unsupported kind of group");
    }

    if (++p->depth > MAX_HEIGHT)
        return fail_with(p, OCCONFIG_ELIMIT, "depth limit reached");
    if (!append(sequence, parse_choice(p)))
        return false;
    p->depth--;
    p->flags = outer_flags;
    return accept(p, ")") || fail(p, "missing ')'");
}

static node *parse_sequence(parser *p)
{
    siblings sequence = {0};
    bool after_repeat = false;
    while (p->at < p->end && *p->at != '|' && *p->at != ')') {
        int min, max;
        bool is_repeat = read_bounds(p, &min, &max), ok;
        if (is_repeat)
            ok = after_repeat ? fail(p, "repeat of a repeat") : repeat(p, sequence.last, min, max);
        else if (accept(p, "("))
            ok = parse_group(p, &sequence);
        else if (accept(p, "\\Q"))
            ok = parse_quoted(p, &sequence);
        else
            ok = append(&sequence, parse_atom(p));
        if (!ok)
            return NULL;
        after_repeat = is_repeat;
    }
    return new_parent(p, OCC_RE_SEQUENCE, sequence);
}

static node *parse_choice(parser *p)
{
    siblings choices = {0};
    do {
        if (!append(&choices, parse_sequence(p)))
            return NULL;
    } while (accept(p, "|"));
    return new_parent(p, OCC_RE_CHOICE, choices);
}

occonfig_code occ_regex_parse(const occ_regex_node **tree, occ_arena *arena, occ_arena *scratch,
                              const char *pattern, size_t len, occonfig_error **error)
{
    parser p = {pattern, pattern, pattern + len, arena, scratch, .error = error};
    *tree = parse_choice(&p);
    if (*tree && p.at < p.end)
        fail(&p, "unmatched ')'");
    return p.code;
}
