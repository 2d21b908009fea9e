/* CEL's grammar, by recursive descent. After a failure the parser sees only the end of the text,
 * which unwinds it. */
#include "cel/build.h"
#include "cel/lexer.h"

enum {
    MAX_SOURCE = 100 * 1000, /* as in the server */
    MAX_NESTING = 64,
};

typedef struct parser {
    cel_builder b;
    cel_token token;
    int nesting;
    bool uses_old_self;
    unsigned variable_count;
    struct {
        occ_span name;
        const occ_cel_type *type;
    } variables[CEL_MAX_VARIABLES];
} parser;

static const struct macro {
    char name[18];
    cel_op op;
    unsigned char min_variables, max_variables;
    bool may_filter;
} macros[] = {
    {"all", CEL_OP_ALL, 1, 2},
    {"exists", CEL_OP_EXISTS, 1, 2},
    {"exists_one", CEL_OP_EXISTS_ONE, 1, 2},
    {"existsOne", CEL_OP_EXISTS_ONE, 1, 2},
    {"filter", CEL_OP_FILTER, 1, 1},
    {"map", CEL_OP_TO_LIST, 1, 1, true},
    {"transformList", CEL_OP_TO_LIST, 2, 2, true},
    {"transformMap", CEL_OP_TO_MAP, 2, 2, true},
    {"transformMapEntry", CEL_OP_TO_ENTRIES, 2, 2, true},
    {"sortBy", CEL_OP_SORT_BY, 1, 1},
    {"optMap", CEL_OP_OPT_MAP, 1, 1},
    {"optFlatMap", CEL_OP_OPT_FLAT_MAP, 1, 1},
};

/* Tokens */

static bool sees(const parser *p, const char *text)
{
    return *p->token.span.text == *text && !p->b.code && occ_span_is(p->token.span, text);
}

static cel_token take(parser *p)
{
    cel_token taken = p->token;
    p->b.position = taken.span.text;
    p->token = cel_token_after(taken);
    return taken;
}

static bool accept(parser *p, const char *text)
{
    bool seen = sees(p, text);
    if (seen)
        take(p);
    return seen;
}

static cel_node *refuse(parser *p, const char *cause, occ_span subject)
{
    return occ_cel_refuse(&p->b, OCCONFIG_ESYNTAX, cause, subject);
}

static cel_node *too_deep(parser *p)
{
    return occ_cel_refuse(&p->b, OCCONFIG_ELIMIT, "depth limit reached", (occ_span){0});
}

static cel_node *unexpected(parser *p)
{
    cel_token token = take(p);
    return refuse(p, token.kind == CEL_TOKEN_END ? "unexpected end" : "unexpected", token.span);
}

static void expect(parser *p, const char *text)
{
    if (!accept(p, text))
        unexpected(p);
}

static occ_span expect_name(parser *p)
{
    if (p->token.kind != CEL_TOKEN_NAME)
        unexpected(p);
    return take(p).span;
}

static cel_operands operands_of(cel_node *first, cel_node *second)
{
    cel_operands operands = {0};
    cel_append(&operands, first);
    cel_append(&operands, second);
    return operands;
}

/* Primary expressions */

static cel_node *parse_expression(parser *p);

/* What follows an opening parenthesis. `receiver` may be NULL. */
static cel_operands parse_arguments(parser *p, cel_node *receiver)
{
    cel_operands arguments = operands_of(receiver, NULL);
    if (accept(p, ")"))
        return arguments;
    do
        cel_append(&arguments, parse_expression(p));
    while (accept(p, ","));
    expect(p, ")");
    return arguments;
}

static cel_node *parse_collection(parser *p, cel_op op, const char *closer)
{
    cel_operands elements = {0};
    bool is_bare_comma = accept(p, ",");
    while (!is_bare_comma && !sees(p, closer)) {
        bool conditional = accept(p, "?");
        if (op == CEL_OP_MAP) {
            cel_append(&elements, parse_expression(p));
            expect(p, ":");
        }
        cel_node *element = parse_expression(p);
        if (element)
            element->conditional = conditional;
        cel_append(&elements, element);
        if (!accept(p, ","))
            break;
    }
    expect(p, closer);
    return occ_cel_build_collection(&p->b, op, elements);
}

static cel_node *parse_function(parser *p, occ_span name)
{
    cel_operands arguments = parse_arguments(p, NULL);
    if (!occ_span_is(name, "has"))
        return occ_cel_build_call(&p->b, name, false, arguments);
    if (arguments.count != 1 || arguments.first->op != CEL_OP_SELECT || arguments.first->optional)
        return refuse(p, "one field must be given to", name);
    arguments.first->op = CEL_OP_HAS;
    return arguments.first;
}

static cel_node *find_variable(parser *p, occ_span name)
{
    for (unsigned slot = p->variable_count; slot-- > 0;) {
        occ_span known = p->variables[slot].name;
        if (known.len != name.len || memcmp(known.text, name.text, name.len) != 0)
            continue;
        cel_node *node = occ_cel_build(&p->b, CEL_OP_VARIABLE, (cel_operands){0});
        if (node) {
            node->variables.slot = slot;
            node->type = p->variables[slot].type;
        }
        p->uses_old_self |= slot == CEL_OLD_SELF;
        return node;
    }
    return NULL;
}

static cel_node *parse_name(parser *p)
{
    occ_span name = take(p).span;
    if (accept(p, "("))
        return parse_function(p, name);
    cel_node *variable = find_variable(p, name);
    if (variable)
        return variable;

    /* What is left is a type or a function, and their names may have dots. */
    occ_buffer *dotted = &p->b.run.text;
    occ_buffer_add(dotted, name.text, name.len);
    while (accept(p, ".")) {
        occ_span part = expect_name(p);
        occ_buffer_putc(dotted, '.');
        occ_buffer_add(dotted, part.text, part.len);
    }
    name = cel_span(occ_cel_take_text(&p->b.run, CEL_STRING));
    if (accept(p, "("))
        return parse_function(p, name);
    cel_kind kind = occ_cel_kind_named(name);
    return kind ? occ_cel_build_constant(&p->b, (cel_value){CEL_TYPE, .integer = kind})
                : refuse(p, "unknown name", name);
}

static cel_node *parse_primary(parser *p)
{
    bool negative = accept(p, "-"); /* parse_unary() leaves a number its sign */
    if (p->token.kind == CEL_TOKEN_NUMBER)
        return occ_cel_build_constant(&p->b, occ_cel_number(take(p), negative));
    if (negative)
        return unexpected(p);
    if (p->token.kind == CEL_TOKEN_QUOTED)
        return occ_cel_build_constant(&p->b, occ_cel_unquote(&p->b.run, take(p)));
    if (sees(p, "true") || sees(p, "false"))
        return occ_cel_build_constant(&p->b, cel_bool(*take(p).span.text == 't'));
    if (accept(p, "null"))
        return occ_cel_build_constant(&p->b, (cel_value){CEL_NULL});
    if (accept(p, "["))
        return parse_collection(p, CEL_OP_LIST, "]");
    if (accept(p, "{"))
        return parse_collection(p, CEL_OP_MAP, "}");
    if (accept(p, "(")) {
        cel_node *inner = parse_expression(p);
        expect(p, ")");
        return inner;
    }
    accept(p, "."); /* names the root scope, which is the only one */
    return p->token.kind == CEL_TOKEN_NAME ? parse_name(p) : unexpected(p);
}

/* Members */

/* Declares a macro's variables, and returns how many it has. */
static unsigned parse_variables(parser *p, const struct macro *macro, const occ_cel_type *subject)
{
    unsigned count = 0;
    while (count < macro->min_variables ||
           (count < macro->max_variables && occ_span_is(cel_token_after(p->token).span, ","))) {
        if (p->variable_count == CEL_MAX_VARIABLES) {
            too_deep(p);
            return count;
        }
        occ_span name = p->token.span, first = p->variables[p->variable_count - 1].name;
        bool repeats = count && name.len == first.len && !memcmp(name.text, first.text, name.len);
        if (repeats || occ_cel_is_reserved(name) || occ_span_is(name, "__result__"))
            unexpected(p);
        p->variables[p->variable_count].type = NULL;
        p->variables[p->variable_count++].name = expect_name(p);
        expect(p, ",");
        count++;
    }
    if (macro->op == CEL_OP_OPT_MAP || macro->op == CEL_OP_OPT_FLAT_MAP)
        p->variables[p->variable_count - 1].type = subject;
    else if (subject && (count == 2 || subject->shape != OCC_CEL_MAP))
        p->variables[p->variable_count - 1].type = subject->element;
    return count;
}

static cel_node *parse_macro(parser *p, const struct macro *macro, cel_node *subject)
{
    unsigned slot = p->variable_count, count = parse_variables(p, macro, subject->type);
    cel_operands operands = operands_of(subject, parse_expression(p));
    if (macro->may_filter && accept(p, ","))
        cel_append(&operands, parse_expression(p));
    expect(p, ")");
    p->variable_count = slot;

    cel_node *node = occ_cel_build(&p->b, macro->op, operands);
    if (node) {
        node->variables.slot = slot;
        node->variables.count = count;
    }
    return node;
}

static cel_node *parse_method(parser *p, cel_node *receiver, occ_span name)
{
    for (size_t i = 0; i < OCC_COUNT(macros); i++)
        if (occ_span_is(name, macros[i].name))
            return parse_macro(p, &macros[i], receiver);
    cel_operands arguments = parse_arguments(p, receiver);
    if (arguments.count == 2 && occ_span_is(name, "or"))
        return occ_cel_build(&p->b, CEL_OP_OR_OPTIONAL, arguments);
    if (arguments.count == 2 && occ_span_is(name, "orValue"))
        return occ_cel_build(&p->b, CEL_OP_OR_VALUE, arguments);
    return occ_cel_build_call(&p->b, name, true, arguments);
}

static cel_node *parse_index(parser *p, cel_node *subject, bool optional)
{
    cel_operands operands = operands_of(subject, parse_expression(p));
    expect(p, "]");
    cel_node *node = occ_cel_build(&p->b, CEL_OP_INDEX, operands);
    if (node) {
        node->optional = optional;
        node->type = subject->type ? subject->type->element : NULL;
    }
    return node;
}

static cel_node *parse_member(parser *p)
{
    cel_node *node = parse_primary(p);
    while (node && (sees(p, ".") || sees(p, "["))) {
        bool indexed = *take(p).span.text == '[', optional = accept(p, "?");
        if (indexed) {
            node = parse_index(p, node, optional);
            continue;
        }
        if (sees(p, "in") || sees(p, "null") || sees(p, "true") || sees(p, "false"))
            return unexpected(p);
        occ_span name = expect_name(p);
        node = !optional && accept(p, "(") ? parse_method(p, node, name)
                                           : occ_cel_build_select(&p->b, node, name, optional);
    }
    return node;
}

/* Operators */

static cel_node *parse_unary(parser *p)
{
    bool negates = sees(p, "-") && cel_token_after(p->token).kind != CEL_TOKEN_NUMBER;
    if (!negates && !sees(p, "!"))
        return parse_member(p);

    /* Pairs cancel out, whatever the operand is. */
    occ_span symbol = take(p).span;
    bool is_odd = true;
    while (accept(p, negates ? "-" : "!"))
        is_odd = !is_odd;
    cel_node *operand = parse_member(p);
    return is_odd ? occ_cel_build_call(&p->b, symbol, false, operands_of(operand, NULL)) : operand;
}

/* How tightly the next token binds as a binary operator other than && and ||; 0 if it is none. */
static int precedence(const parser *p)
{
    if (p->token.kind != CEL_TOKEN_SYMBOL || p->b.code)
        return sees(p, "in");
    char first = *p->token.span.text;
    if (strchr("*/%", first))
        return 3;
    if (strchr("+-", first))
        return 2;
    return strchr("<>", first) || sees(p, "==") || sees(p, "!=");
}

static cel_node *parse_binary(parser *p, int weakest)
{
    cel_node *left = parse_unary(p);
    for (int strength; (strength = precedence(p)) >= weakest;) {
        occ_span symbol = take(p).span;
        cel_operands operands = operands_of(left, parse_binary(p, strength + 1));
        left = occ_cel_build_call(&p->b, symbol, false, operands);
    }
    return left;
}

static cel_node *parse_logic(parser *p, cel_op op)
{
    cel_operands terms = {0};
    do
        cel_append(&terms, op == CEL_OP_OR ? parse_logic(p, CEL_OP_AND) : parse_binary(p, 1));
    while (accept(p, op == CEL_OP_OR ? "||" : "&&"));
    return terms.count == 1 ? terms.first : occ_cel_build(&p->b, op, terms);
}

static cel_node *parse_expression(parser *p)
{
    cel_node *node = ++p->nesting > MAX_NESTING ? too_deep(p) : parse_logic(p, CEL_OP_OR);
    if (accept(p, "?")) {
        cel_operands operands = operands_of(node, parse_logic(p, CEL_OP_OR));
        expect(p, ":");
        cel_append(&operands, parse_expression(p));
        node = occ_cel_build(&p->b, CEL_OP_IF, operands);
    }
    p->nesting--;
    return node;
}

static occonfig_code parse(cel_node **root, parser *p, occ_span source)
{
    occonfig_error **error = p->b.error;
    if (source.len > MAX_SOURCE)
        return occ_fail(error, OCCONFIG_ELIMIT, "the rule is past the size limit of %d bytes",
                        MAX_SOURCE);
    if (!occ_utf8_valid(source.text, source.len))
        return occ_fail(error, OCCONFIG_ESYNTAX, "the rule is not UTF-8");
    /* Names and literals point into the copy. */
    p->b.source = p->b.position = occ_strndup(p->b.run.arena, source.text, source.len);
    if (!p->b.source)
        return occ_fail_nomem(error);

    p->token = occ_cel_token_at(p->b.source);
    p->variable_count = 2;
    *root = parse_expression(p);
    if (p->token.span.text != p->b.source + source.len)
        unexpected(p);
    occ_buffer_free(&p->b.run.text);
    return p->b.code;
}

occonfig_code occ_cel_parse_as_written(cel_node **root, occ_arena *arena, occ_span source,
                                       const cel_names *names, occonfig_error **error)
{
    const char *old_self = names->old_self ? names->old_self : "";
    parser p = {
        .b = {{arena, .ticks = INT64_MAX}, .error = error, .as_written = true},
        .variables = {[CEL_SELF] = {{names->self, strlen(names->self)}},
                      [CEL_OLD_SELF] = {{old_self, strlen(old_self)}}},
    };
    return parse(root, &p, source);
}

occonfig_code occ_cel_compile(const occ_cel_program **program, occ_arena *arena, const char *source,
                              const occ_cel_type *self, bool optional_old_self,
                              occonfig_error **error)
{
    parser p = {
        .b = {{arena, .ticks = CEL_FOLDING_TICKS}, .error = error},
        .variables = {[CEL_SELF] = {{"self", 4}, self}, [CEL_OLD_SELF] = {{"oldSelf", 7}, self}},
    };
    cel_node *root;
    *program = NULL;
    OCC_TRY(parse(&root, &p, (occ_span){source, strlen(source)}));

    occ_cel_program compiled = {root, self, p.uses_old_self, optional_old_self};
    *program = occ_memdup(arena, &compiled, sizeof compiled);
    return *program ? OCCONFIG_OK : occ_fail_nomem(error);
}

bool occ_cel_uses_old_self(const occ_cel_program *program)
{
    return program->uses_old_self;
}
