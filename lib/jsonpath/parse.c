#include "base/number.h"
#include "jsonpath/jsonpath.h"

enum {
    MAX_TEMPLATE_BYTES = 16 << 10,
    MAX_RANGE_DEPTH = 32,
    MAX_NESTING = 8, /* of filters */
};

typedef struct parser {
    occ_arena *arena;
    const char *start;
    unsigned nesting;
    occonfig_error **error;
} parser;

/* Text that is left to read, and where the next step goes. */
typedef struct chain {
    const char *at, *end;
    const occ_path_step **tail;
} chain;

static occonfig_code refuse(const parser *self, const char *at, const char *fault)
{
    return occ_fail(self->error, OCCONFIG_ESYNTAX, "JSONPath, at character %zu: %s",
                    occ_utf8_count(self->start, (size_t)(at - self->start)) + 1, fault);
}

static occ_span between(const char *start, const char *end)
{
    return (occ_span){start, (size_t)(end - start)};
}

static bool take(chain *from, const char *prefix)
{
    bool found = occ_span_starts_with(between(from->at, from->end), prefix);

    from->at += found ? strlen(prefix) : 0;
    return found;
}

static occonfig_code add_step(parser *self, chain *to, occ_path_step step)
{
    occ_path_step *added = occ_memdup(self->arena, &step, sizeof step);

    if (!added)
        return occ_fail_nomem(self->error);
    *to->tail = added;
    to->tail = &added->next;
    return OCCONFIG_OK;
}

/* Takes over `text`. */
static occonfig_code add_text(parser *self, chain *to, occ_path_step_type type, occ_buffer text)
{
    occ_path_step step = {.type = type};
    bool made = !text.failed && occ_string_make(&step.value, self->arena, text.data, text.len);

    occ_buffer_free(&text);
    return made ? add_step(self, to, step) : occ_fail_nomem(self->error);
}

static occonfig_code read_steps(parser *self, chain *from);

/* Reads all of `text` as a chain of its own. */
static occonfig_code read_inner(const occ_path_step **steps, parser *self, occ_span text)
{
    chain inner = {text.text, text.text + text.len, steps};

    if (++self->nesting > MAX_NESTING)
        return refuse(self, text.text, "filters are nested too deeply");
    OCC_TRY(read_steps(self, &inner));
    self->nesting--;
    return inner.at == inner.end ? OCCONFIG_OK : refuse(self, inner.at, "unexpected character");
}

/* Words */

static bool ends_word(const chain *from)
{
    return from->at == from->end || strchr(" \t\r\n.,[]$@{}", *from->at);
}

static bool starts_word(const chain *from)
{
    return from->at < from->end && (occ_is_letter(*from->at) || occ_is_digit(*from->at) ||
                                    *from->at == '_' || *from->at & 0x80);
}

static bool take_word(chain *from, const char *word)
{
    chain after = *from;

    if (!take(&after, word) || !ends_word(&after))
        return false;
    *from = after;
    return true;
}

/* A backslash lets a key have a dot in it. */
static occonfig_code read_key(parser *self, chain *from)
{
    occ_buffer key = {0};

    if (take_word(from, "*"))
        return add_step(self, from, (occ_path_step){.type = OCC_PATH_CHILDREN});
    for (; !ends_word(from); from->at++) {
        if (*from->at == '\\' && ++from->at == from->end)
            break;
        occ_buffer_add(&key, from->at, *from->at != '\\');
    }
    return add_text(self, from, OCC_PATH_KEY, key);
}

static occonfig_code read_number(parser *self, chain *from)
{
    occ_path_step step = {.type = OCC_PATH_LITERAL, .value.type = OCCONFIG_TYPE_INT};
    const char *start = from->at += *from->at == '+';

    take(from, "-");
    while (from->at < from->end && (occ_is_digit(*from->at) || *from->at == '.'))
        from->at++;
    if (!occ_parse_int(&step.value.integer, start, (size_t)(from->at - start))) {
        step.value.type = OCCONFIG_TYPE_FLOAT;
        if (!occ_parse_float(&step.value.real, start, (size_t)(from->at - start)))
            return refuse(self, start, "expected a number");
    }
    return add_step(self, from, step);
}

/* Go's escapes, from the letter after the backslash. */
static bool read_escape(occ_buffer *text, chain *from)
{
    static const char letters[] = "abfnrtv\\\"'", meanings[] = "\a\b\f\n\r\t\v\\\"'";
    char letter = *from->at++, bytes[4];
    size_t digits = letter == 'x' ? 2 : letter == 'u' ? 4 : letter == 'U' ? 8 : 3;
    uint64_t code;

    if (strchr(letters, letter)) {
        occ_buffer_putc(text, meanings[strchr(letters, letter) - letters]);
        return true;
    }
    from->at -= digits == 3;
    if ((size_t)(from->end - from->at) < digits ||
        !occ_span_to_uint(&code, (occ_span){from->at, digits}, digits == 3 ? 8 : 16) ||
        code > (digits <= 3 ? 0x7F : 0x10FFFF) || occ_is_surrogate((uint32_t)code))
        return false;
    from->at += digits;
    occ_buffer_add(text, bytes, occ_utf8_encode(bytes, (uint32_t)code));
    return true;
}

static occonfig_code read_quoted(parser *self, chain *from)
{
    const char *start = from->at++, *fault = NULL;
    occ_buffer text = {0};

    while (!fault && !take(from, *start == '"' ? "\"" : "'")) {
        if (from->end - from->at < 2 || *from->at == '\n')
            fault = "the quote is not closed";
        else if (!take(from, "\\"))
            occ_buffer_putc(&text, *from->at++);
        else if (!read_escape(&text, from))
            fault = "unknown escape in the quoted text";
    }
    if (!fault)
        return add_text(self, from, OCC_PATH_LITERAL, text);
    occ_buffer_free(&text);
    return refuse(self, start, fault);
}

/* Brackets */

static bool read_bound(occonfig_int *bound, occ_span text)
{
    bound->present = text.len > 0;
    return !text.len || (occ_parse_int(&bound->value, text.text, text.len) &&
                         bound->value > INT32_MIN && bound->value < INT32_MAX);
}

/* One part of a union: '*', a quoted key, an index or a slice. */
static occonfig_code read_subscript(parser *self, chain *to, occ_span text)
{
    occ_path_step step = {.type = OCC_PATH_SLICE};

    if (text.len >= 2 && text.text[0] == '\'' && text.text[text.len - 1] == '\'') {
        chain key = {text.text + 1, text.text + text.len - 1, to->tail};
        do
            OCC_TRY(read_key(self, &key));
        while (take(&key, "."));
        to->tail = key.tail;
        return key.at == key.end ? OCCONFIG_OK
                                 : refuse(self, key.at, "put a backslash before this");
    }
    if (occ_span_is(text, "*"))
        return add_step(self, to, step);

    occ_span start = text, end = occ_span_cut(&start, ':'), stride = occ_span_cut(&end, ':');
    step.is_index = !end.text;
    if (!read_bound(&step.start, start) || !read_bound(&step.end, end) ||
        !read_bound(&step.stride, stride))
        return refuse(self, text.text, "expected an index, a slice, * or a key in single quotes");
    if (step.stride.present && step.stride.value <= 0)
        return refuse(self, stride.text, "a slice's step must be positive");
    return add_step(self, to, step);
}

static occ_span without_spaces(occ_span text)
{
    while (text.len && text.text[text.len - 1] == ' ')
        text.len--;
    while (text.len && *text.text == ' ')
        text = (occ_span){text.text + 1, text.len - 1};
    return text;
}

static occonfig_code read_brackets(parser *self, chain *from)
{
    const char *close = memchr(from->at, ']', (size_t)(from->end - from->at));

    if (!close)
        return refuse(self, from->at - 1, "the [ is not closed");
    occ_span part = between(from->at, close), rest = occ_span_cut(&part, ',');
    from->at = close + 1;
    if (!rest.text)
        return read_subscript(self, from, part);

    for (chain alternatives = *from, *to = from; part.text; to = &alternatives) {
        occ_path_step step = {.type = OCC_PATH_UNION};
        const occ_path_step **place = to->tail;

        OCC_TRY(read_subscript(self, &(chain){.tail = &step.left}, without_spaces(part)));
        OCC_TRY(add_step(self, to, step));
        alternatives.tail = &((occ_path_step *)*place)->right;
        part = rest;
        rest = occ_span_cut(&part, ',');
    }
    return OCCONFIG_OK;
}

static unsigned orders_of(occ_span operator)
{
    static const char operators[][3] = {"", "<", "==", "<=", ">", "!=", ">="};

    for (unsigned orders = 1; orders < OCC_COUNT(operators); orders++) {
        if (occ_span_is(operator, operators[orders]))
            return orders;
    }
    return 0;
}

/* The first of those bytes that is outside quotes, or the end. */
static const char *find_unquoted(const char *at, const char *end, const char *bytes)
{
    for (char quote = 0; at < end && (quote || !strchr(bytes, *at)); at++) {
        if (!quote && (*at == '"' || *at == '\''))
            quote = *at;
        else if (*at == quote && at[-1] != '\\')
            quote = 0;
    }
    return at;
}

static occonfig_code read_filter(parser *self, chain *from)
{
    const char *start = from->at, *close = find_unquoted(start, from->end, ")");
    const char *operator= find_unquoted(start, close, "!<>="), *right = operator;
    occ_path_step step = {.type = OCC_PATH_FILTER};

    from->at = close;
    if (!take(from, ")]"))
        return refuse(self, start, "the filter does not end with )]");
    while (right < close && strchr("!<>=", *right))
        right++;
    step.orders = orders_of(between(operator, right));
    if (operator<close &&(!step.orders || right == close))
        return refuse(self, operator, "expected ==, !=, <, <=, > or >=, and a value");
    OCC_TRY(read_inner(&step.left, self, between(start, operator)));
    OCC_TRY(read_inner(&step.right, self, between(right, close)));
    return add_step(self, from, step);
}

/* Steps and actions */

static occonfig_code read_descent(parser *self, chain *from)
{
    if (occ_span_starts_with(between(from->at, from->end), ".."))
        return refuse(self, from->at, "too many dots");
    OCC_TRY(add_step(self, from, (occ_path_step){.type = OCC_PATH_DESCENDANTS}));
    return starts_word(from) ? read_key(self, from) : OCCONFIG_OK;
}

static occonfig_code read_step(parser *self, chain *from)
{
    char first = *from->at;

    if (take(from, " ") || take(from, "@") || take(from, "$"))
        return OCCONFIG_OK;
    if (take(from, "[?("))
        return read_filter(self, from);
    if (take(from, "["))
        return read_brackets(self, from);
    if (take(from, ".."))
        return read_descent(self, from);
    if (take(from, "."))
        return read_key(self, from);
    if (first == '"' || first == '\'')
        return read_quoted(self, from);
    if (first == '+' || first == '-' || occ_is_digit(first))
        return read_number(self, from);
    if (take_word(from, "true") || take_word(from, "false")) {
        occonfig_value truth = {.boolean = first == 't', .type = OCCONFIG_TYPE_BOOL};
        return add_step(self, from, (occ_path_step){.type = OCC_PATH_LITERAL, .value = truth});
    }
    return refuse(self, from->at,
                  starts_word(from) ? "a key needs a dot before it, and text needs quotes"
                                    : "unexpected character");
}

static occonfig_code read_steps(parser *self, chain *from)
{
    while (from->at < from->end && *from->at != '}')
        OCC_TRY(read_step(self, from));
    return OCCONFIG_OK;
}

/* Reads the text up to a brace, or what stands between two. */
static occonfig_code read_action(occ_path_action *action, parser *self, chain *from)
{
    const char *start = from->at;

    from->tail = &action->steps;
    if (!take(from, "{")) {
        occ_buffer text = {0};
        from->at = strchrnul(start, '{');
        occ_buffer_add(&text, start, (size_t)(from->at - start));
        return add_text(self, from, OCC_PATH_LITERAL, text);
    }
    from->at += strspn(from->at, " ");
    action->type = take_word(from, "range") ? OCC_PATH_RANGE
                   : take_word(from, "end") ? OCC_PATH_END
                                            : OCC_PATH_PRINT;
    OCC_TRY(read_steps(self, from));
    return take(from, "}") ? OCCONFIG_OK : refuse(self, start, "the { is not closed");
}

static occonfig_code check_text(const char *text, occonfig_error **error)
{
    if (strlen(text) > MAX_TEMPLATE_BYTES)
        return occ_fail(error, OCCONFIG_ELIMIT, "size limit: the JSONPath is longer than 16 KiB");
    if (!occ_utf8_valid(text, strlen(text)))
        return occ_fail(error, OCCONFIG_ESYNTAX, "the JSONPath is not valid UTF-8");
    return OCCONFIG_OK;
}

occonfig_code occ_jsonpath_parse(const occ_path_action **actions, occ_arena *arena,
                                 const char *template, occonfig_error **error)
{
    parser self = {.arena = arena, .start = template, .error = error};
    occ_path_action *ranges[MAX_RANGE_DEPTH];
    size_t depth = 0;

    *actions = NULL;
    OCC_TRY(check_text(template, error));
    for (chain text = {template, template + strlen(template)}; text.at < text.end;) {
        occ_path_action *action = occ_calloc(arena, 1, sizeof *action);
        const char *start = text.at;

        if (!action)
            return occ_fail_nomem(error);
        OCC_TRY(read_action(action, &self, &text));
        if (action->type == OCC_PATH_RANGE && depth == MAX_RANGE_DEPTH)
            return occ_fail(error, OCCONFIG_ELIMIT, "depth limit: more than 32 ranges are nested");
        if (action->type == OCC_PATH_END && !depth)
            return refuse(&self, start, "there is no range to end");
        if (action->type == OCC_PATH_RANGE)
            ranges[depth++] = action;
        if (action->type == OCC_PATH_END)
            ranges[--depth]->end = action;
        *actions = action;
        actions = &action->next;
    }
    return OCCONFIG_OK;
}

occonfig_code occ_jsonpath_parse_steps(const occ_path_step **steps, occ_arena *arena,
                                       const char *path, occonfig_error **error)
{
    parser self = {.arena = arena, .start = path, .error = error};

    *steps = NULL;
    OCC_TRY(check_text(path, error));
    return read_inner(steps, &self, (occ_span){path, strlen(path)});
}
