/* Finds the type of each node. A macro is checked as the calls that the server expands it to. */
#include "cel/check.h"

#include "cel/check/checker.h"

typedef const cel_static *type;

static type check(cel_checker *c, cel_node *node);

static type call(cel_checker *c, const char *name, bool is_method, type a, type b, type third)
{
    type arguments[] = {a, b, third};
    size_t count = third ? 3 : b ? 2 : a ? 1 : 0;
    return occ_cel_call_type(c, (occ_span){name, strlen(name)}, is_method, arguments, count);
}

static type unknown(cel_checker *c)
{
    return occ_cel_static(c, CEL_VARIABLE, NULL, NULL);
}

static type list_of(cel_checker *c, type item)
{
    return occ_cel_static(c, CEL_LIST, item, NULL);
}

static void expect(cel_checker *c, type found, type wanted)
{
    if (!cel_fits(c, found, wanted))
        occ_cel_complain(c, "%s is found where %s is needed", occ_cel_type_name(c, found),
                         occ_cel_type_name(c, wanted));
}

static type check_condition(cel_checker *c, cel_node *node)
{
    expect(c, check(c, node), &occ_cel_boolean);
    return &occ_cel_boolean;
}

static type check_constant(cel_checker *c, cel_value value)
{
    if (value.kind != CEL_TYPE)
        return occ_cel_static(c, value.kind, NULL, NULL);
    char kind = (char)value.integer;
    if (occ_starts_with(occ_cel_kind_name(kind), "kubernetes."))
        occ_cel_complain(c, "the type %s cannot be named", occ_cel_kind_name(kind));
    type part = kind == CEL_LIST || kind == CEL_MAP || kind == CEL_OPTIONAL ? &occ_cel_dyn : NULL;
    return occ_cel_static(c, CEL_TYPE, occ_cel_static(c, kind, part, kind == CEL_MAP ? part : NULL),
                          NULL);
}

static type type_of_field(cel_checker *c, type holder, const cel_node *node)
{
    occ_span name = node->field.name, property = node->field.property;
    int len = name.len < 40 ? (int)name.len : 40;
    if (holder->kind == CEL_MAP)
        return holder->parts[1];
    if (holder->kind == CEL_OBJECT) {
        const occ_cel_type *field = occ_cel_property(holder->object, property.text, property.len);
        if (!field)
            occ_cel_complain(c, "unknown field '%.*s'", len, name.text);
        return occ_cel_static_of(c, field);
    }
    if (holder->kind == CEL_VARIABLE)
        cel_fits(c, &occ_cel_dyn, holder);
    else if (!cel_is_dynamic(holder))
        occ_cel_complain(c, "%s has no field '%.*s'", occ_cel_type_name(c, holder), len, name.text);
    return &occ_cel_dyn;
}

static type check_select(cel_checker *c, cel_node *node)
{
    type holder = occ_cel_resolve(c, check(c, node->first), false);
    bool in_optional = holder->kind == CEL_OPTIONAL;
    type field = type_of_field(c, in_optional ? holder->parts[0] : holder, node);
    if (node->op == CEL_OP_HAS)
        return &occ_cel_boolean;
    return in_optional || node->optional ? occ_cel_static(c, CEL_OPTIONAL, field, NULL) : field;
}

static type check_call(cel_checker *c, cel_node *node, occ_span name, bool is_method)
{
    type arguments[CEL_MAX_ARGUMENTS + 1];
    size_t count = 0;
    bool formats = occ_span_is(name, "format");

    c->format_calls += formats;
    for (cel_node *argument = node->first; argument && count <= CEL_MAX_ARGUMENTS;
         argument = argument->next)
        arguments[count++] = check(c, argument);
    c->format_calls -= formats;
    return occ_cel_call_type(c, name, is_method, arguments, count);
}

static type check_operator(cel_checker *c, cel_node *node, const char *name, bool is_method)
{
    return check_call(c, node, (occ_span){name, strlen(name)}, is_method);
}

/* Literals of lists and maps */

typedef struct column {
    type first, joined;
} column;

/* Whether the types are the same is known only at the end, when every variable is. */
static void add_element(cel_checker *c, column *to, cel_node *element)
{
    type found = check(c, element);
    if (element->conditional && found->kind == CEL_OPTIONAL)
        found = found->parts[0];
    else if (element->conditional)
        occ_cel_complain(c, "%s after ? is not optional", occ_cel_type_name(c, found));

    type pair[] = {to->first, found};
    if (!to->first) {
        *to = (column){found, found};
        return;
    }
    if (!c->format_calls)
        occ_buffer_add(&c->alike, pair, sizeof pair);
    to->joined =
        cel_fits(c, to->joined, found) ? occ_cel_more_general(c, to->joined, found) : &occ_cel_dyn;
}

static type check_collection(cel_checker *c, cel_node *node)
{
    column columns[2] = {0};
    size_t width = node->op == CEL_OP_MAP ? 2 : 1, count = 0;
    for (cel_node *element = node->first; element; element = element->next)
        add_element(c, &columns[count++ % width], element);
    for (size_t i = 0; i < width && !count; i++)
        columns[i].joined = unknown(c);
    return occ_cel_static(c, width == 2 ? CEL_MAP : CEL_LIST, columns[0].joined, columns[1].joined);
}

static void check_alike(cel_checker *c)
{
    const type *types = (const type *)(void *)c->alike.data;
    for (size_t i = 0; i < c->alike.len / sizeof(type) && !c->b.code; i += 2) {
        type a = occ_cel_resolve(c, types[i], true), b = occ_cel_resolve(c, types[i + 1], true);
        if (!occ_cel_same_type(c, a, b))
            occ_cel_complain(c, "a literal mixes %s and %s", occ_cel_type_name(c, a),
                             occ_cel_type_name(c, b));
    }
    if (c->alike.failed && !c->b.code)
        c->b.code = occ_fail_nomem(c->b.error);
}

/* Macros */

static type check_optional_macro(cel_checker *c, cel_node *node)
{
    type subject = check(c, node->first);
    call(c, "hasValue", true, subject, NULL, NULL);
    c->variables[node->variables.slot] = call(c, "value", true, subject, NULL, NULL);
    type result = occ_cel_resolve(c, check(c, node->first->next), false);
    if (node->op == CEL_OP_OPT_MAP)
        result = call(c, "optional.of", false, result, NULL, NULL);
    return call(c, "?", false, &occ_cel_boolean, result,
                call(c, "optional.none", false, NULL, NULL, NULL));
}

static type declare_variables(cel_checker *c, cel_node *loop)
{
    type range = occ_cel_resolve(c, check(c, loop->first), false);
    type key = &occ_cel_dyn, value = &occ_cel_dyn;
    if (range->kind == CEL_LIST) {
        value = range->parts[0];
        key = loop->variables.count == 2 ? occ_cel_static(c, CEL_INT, NULL, NULL) : value;
    } else if (range->kind == CEL_MAP) {
        key = range->parts[0];
        value = range->parts[1];
    } else if (range->kind == CEL_VARIABLE) {
        cel_fits(c, &occ_cel_dyn, range);
    } else if (range->kind != CEL_DYN) {
        occ_cel_complain(c, "a macro cannot loop over %s%s", occ_cel_type_name(c, range),
                         range->kind == CEL_ANY ? ": put dyn() around it" : "");
    }
    c->variables[loop->variables.slot] = key;
    if (loop->variables.count == 2)
        c->variables[loop->variables.slot + 1] = value;
    return range;
}

/* The type of what the loop gathers. */
static type check_transform(cel_checker *c, cel_node *loop)
{
    type key = c->variables[loop->variables.slot];
    cel_node *filter = loop->first->next, *body = filter->next;
    if (!body && loop->op != CEL_OP_FILTER) {
        body = filter;
        filter = NULL;
    }
    type condition = filter ? check(c, filter) : NULL, made = body ? check(c, body) : key;
    bool makes_map = loop->op == CEL_OP_TO_MAP || loop->op == CEL_OP_TO_ENTRIES;
    type result =
        makes_map ? occ_cel_static(c, CEL_MAP, unknown(c), unknown(c)) : list_of(c, unknown(c));

    type step = loop->op == CEL_OP_TO_MAP ? call(c, "@insert", false, result, key, made)
                : makes_map               ? call(c, "@insert", false, result, made, NULL)
                                          : call(c, "+", false, result, list_of(c, made), NULL);
    if (condition) {
        expect(c, condition, &occ_cel_boolean);
        step = call(c, "?", false, &occ_cel_boolean, step, result);
    }
    expect(c, result, step);
    return occ_cel_resolve(c, result, false);
}

static type check_loop(cel_checker *c, cel_node *loop)
{
    type range = declare_variables(c, loop);
    if (loop->op == CEL_OP_ALL || loop->op == CEL_OP_EXISTS || loop->op == CEL_OP_EXISTS_ONE)
        return check_condition(c, loop->first->next);
    type gathered = check_transform(c, loop);
    return loop->op == CEL_OP_SORT_BY ? call(c, "@sort", false, range, gathered, NULL) : gathered;
}

static type check_node(cel_checker *c, cel_node *node)
{
    switch (node->op) {
    case CEL_OP_CONSTANT:
        return check_constant(c, node->constant);
    case CEL_OP_VARIABLE:
        return c->variables[node->variables.slot];
    case CEL_OP_SELECT:
    case CEL_OP_HAS:
        return check_select(c, node);
    case CEL_OP_INDEX:
        return check_operator(c, node, node->optional ? "[?]" : "[]", false);
    case CEL_OP_CALL:
        return check_call(c, node, node->written.name, node->written.is_method);
    case CEL_OP_AND:
    case CEL_OP_OR:
        for (cel_node *term = node->first; term; term = term->next)
            check_condition(c, term);
        return &occ_cel_boolean;
    case CEL_OP_IF:
        return check_operator(c, node, "?", false);
    case CEL_OP_LIST:
    case CEL_OP_MAP:
        return check_collection(c, node);
    case CEL_OP_OR_OPTIONAL:
    case CEL_OP_OR_VALUE:
        return check_operator(c, node, node->op == CEL_OP_OR_VALUE ? "orValue" : "or", true);
    case CEL_OP_OPT_MAP:
    case CEL_OP_OPT_FLAT_MAP:
        return check_optional_macro(c, node);
    default:
        return check_loop(c, node);
    }
}

static type check(cel_checker *c, cel_node *node)
{
    node->checked = c->b.code ? &occ_cel_dyn : check_node(c, node);
    occ_cel_check_literals(c, node);
    return node->checked;
}

/* Entry points */

static cel_checker begin(occ_arena *arena, occonfig_error **error)
{
    return (cel_checker){.b = {{arena, .ticks = CEL_FOLDING_TICKS}, .error = error}};
}

/* The kind of the result. */
static char check_source(const cel_node **root, cel_checker *c, occ_span source,
                         const cel_names *names)
{
    cel_node *tree = NULL;
    if (!c->b.code)
        c->b.code = occ_cel_parse_as_written(&tree, c->b.run.arena, source, names, c->b.error);
    type result = tree && !c->b.code ? check(c, tree) : &occ_cel_dyn;
    check_alike(c);
    result = occ_cel_resolve(c, result, true);
    occ_buffer_free(&c->undo);
    occ_buffer_free(&c->alike);
    occ_buffer_free(&c->b.run.text);
    *root = tree;
    return result->kind;
}

static const occ_cel_type *user_property(const occ_cel_type *user, const char *name, size_t len)
{
    static const occ_cel_type string = {OCC_CEL_STRING};
    static const occ_cel_type strings = {OCC_CEL_LIST, .element = &string};
    static const occ_cel_type extra = {OCC_CEL_MAP, .element = &strings};
    occ_span field = {name, len};
    (void)user;
    if (occ_span_is(field, "username") || occ_span_is(field, "uid"))
        return &string;
    return occ_span_is(field, "groups") ? &strings : occ_span_is(field, "extra") ? &extra : NULL;
}

occonfig_code occ_cel_check_claims(occ_cel_facts *facts, occ_arena *arena, occ_span source,
                                   occ_cel_subject subject, occonfig_error **error)
{
    static const occ_cel_type user = {OCC_CEL_OBJECT, .property = user_property};
    cel_checker c = begin(arena, error);
    cel_names names = {subject == OCC_CEL_USER ? "user" : "claims"};

    c.variables[CEL_SELF] =
        subject == OCC_CEL_USER
            ? occ_cel_static_of(&c, &user)
            : occ_cel_static(&c, CEL_MAP, occ_cel_static(&c, CEL_STRING, NULL, NULL),
                             occ_cel_static(&c, CEL_ANY, NULL, NULL));
    facts->is_bool = check_source(&facts->root, &c, source, &names) == CEL_BOOL;
    if (c.b.code)
        *facts = (occ_cel_facts){0};
    return c.b.code;
}

static bool selects(const cel_node *node, const char *field)
{
    for (; node; node = node->next) {
        if ((node->op == CEL_OP_SELECT || node->op == CEL_OP_HAS) &&
            node->first->op == CEL_OP_VARIABLE && node->first->variables.slot == CEL_SELF &&
            occ_span_is(node->field.name, field))
            return true;
        if (selects(node->first, field))
            return true;
    }
    return false;
}

bool occ_cel_selects(const occ_cel_facts *facts, const char *field)
{
    return selects(facts->root, field);
}

occonfig_code occ_cel_check_rule(const char *source, const occ_cel_type *self,
                                 bool optional_old_self, occonfig_error **error)
{
    occ_arena arena = {0};
    cel_checker c = begin(&arena, error);
    const cel_node *root;
    type own = c.variables[CEL_SELF] = occ_cel_static_of(&c, self);

    c.variables[CEL_OLD_SELF] =
        optional_old_self ? occ_cel_static(&c, CEL_OPTIONAL, own, NULL) : own;
    char kind = check_source(&root, &c, (occ_span){source, strlen(source)},
                             &(cel_names){"self", "oldSelf"});
    if (kind != CEL_BOOL)
        occ_cel_complain(&c, "its result is not known to be a boolean");
    occ_arena_free(&arena);
    return c.b.code;
}
