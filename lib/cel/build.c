#include "cel/build.h"

#include "cel/lexer.h"

enum {
    MAX_HEIGHT = 128,
    MAX_OVERLOADS = 16,
    MAX_QUOTED = 40,
};

static const cel_function *const libraries[] = {
    occ_cel_operators,          occ_cel_conversions,     occ_cel_string_functions,
    occ_cel_pattern_functions,  occ_cel_print_functions, occ_cel_list_functions,
    occ_cel_optional_functions, occ_cel_time_functions,  occ_cel_network_functions,
    occ_cel_measure_functions,
};

static cel_node *out_of_memory(cel_builder *b)
{
    if (b->code == OCCONFIG_OK)
        b->code = occ_fail_nomem(b->error);
    return NULL;
}

cel_node *occ_cel_refuse(cel_builder *b, occonfig_code code, const char *cause, occ_span subject)
{
    if (b->code != OCCONFIG_OK || b->run.out_of_memory)
        return out_of_memory(b);
    int len = subject.len < MAX_QUOTED ? (int)subject.len : MAX_QUOTED;
    b->code = occ_fail(b->error, code, "%s%s%.*s%s at byte %td of the %s", cause, len ? " '" : "",
                       len, len ? subject.text : "", len ? "'" : "", b->position - b->source,
                       b->as_written ? "expression" : "rule");
    return NULL;
}

cel_node *occ_cel_build(cel_builder *b, cel_op op, cel_operands operands)
{
    cel_node *node = b->code || b->run.out_of_memory ? NULL : occ_alloc(b->run.arena, sizeof *node);
    if (!node)
        return out_of_memory(b);
    *node = (cel_node){op, .first = operands.first};
    for (const cel_node *operand = operands.first; operand; operand = operand->next)
        if (operand->height >= node->height)
            node->height = (uint8_t)(operand->height + 1);
    if (node->height > MAX_HEIGHT)
        return occ_cel_refuse(b, OCCONFIG_ELIMIT, "depth limit reached", (occ_span){0});
    return node;
}

cel_node *occ_cel_build_constant(cel_builder *b, cel_value value)
{
    if (cel_failed(value)) /* a literal's errors are static, terminated text */
        return occ_cel_refuse(b, OCCONFIG_ESYNTAX, value.text, (occ_span){0});
    cel_node *node = occ_cel_build(b, CEL_OP_CONSTANT, (cel_operands){0});
    if (node)
        node->constant = value;
    return node;
}

/* A node that fails, or that the builder's small budget cannot pay for, is left to run time. */
static cel_node *fold(cel_builder *b, cel_node *node)
{
    for (const cel_node *operand = node->first; operand; operand = operand->next)
        if (operand->op != CEL_OP_CONSTANT)
            return node;
    cel_value value = occ_cel_eval(&b->run, node);
    if (b->run.out_of_memory)
        return out_of_memory(b);
    if (!cel_failed(value) && b->run.ticks >= 0)
        *node = (cel_node){CEL_OP_CONSTANT, .constant = value};
    return node;
}

cel_node *occ_cel_build_collection(cel_builder *b, cel_op op, cel_operands elements)
{
    cel_node *node = occ_cel_build(b, op, elements);
    return node && !b->as_written ? fold(b, node) : node;
}

cel_node *occ_cel_build_select(cel_builder *b, cel_node *subject, occ_span name, bool optional)
{
    occ_span property = cel_span(occ_cel_unescape(&b->run, name));
    cel_node *node = occ_cel_build(b, CEL_OP_SELECT, (cel_operands){.first = subject});
    if (!node)
        return NULL;
    node->optional = optional;
    node->field.name = name;
    node->field.property = property;
    if (!cel_is_object(subject->type)) {
        node->type = subject->type ? subject->type->element : NULL;
        return node;
    }
    node->type = occ_cel_property(subject->type, property.text, property.len);
    return node->type ? node : occ_cel_refuse(b, OCCONFIG_ESYNTAX, "unknown field", name);
}

static size_t find_overloads(const cel_function **found, occ_span name, bool method, size_t count)
{
    size_t len = 0;
    /* Operators are most of the calls, and have a table to themselves. */
    size_t tables = occ_is_letter(name.text[0]) ? OCC_COUNT(libraries) : 1;
    for (size_t i = 0; i < tables; i++)
        for (const cel_function *f = libraries[i]; f->body && len < MAX_OVERLOADS; f++)
            if (f->name[0] == name.text[0] && occ_span_is(name, f->name) &&
                (f->signature[0] == '.') == method && strlen(f->signature + method) == count)
                found[len++] = f;
    return len;
}

static bool prepare(cel_builder *b, cel_node *node, const cel_function *function)
{
    cel_call call = {.run = &b->run};
    for (const cel_node *argument = node->first; argument; argument = argument->next)
        call.args[call.count++] =
            argument->op == CEL_OP_CONSTANT ? argument->constant : cel_error("not a literal");
    b->code = function->prepare(&call, b->error);
    node->call.prepared = call.prepared;
    return b->code == OCCONFIG_OK;
}

cel_node *occ_cel_build_call(cel_builder *b, occ_span name, bool method, cel_operands arguments)
{
    cel_node *node = occ_cel_build(b, CEL_OP_CALL, arguments);
    if (!node)
        return NULL;
    if (b->as_written) {
        node->written.name = name;
        node->written.is_method = method;
        return node;
    }
    const cel_function *overloads[MAX_OVERLOADS + 1] = {0};
    size_t count = find_overloads(overloads, name, method, arguments.count);
    if (count == 0)
        return occ_cel_refuse(b, OCCONFIG_ESYNTAX, "unknown function, or wrong arguments for",
                              name);
    node->call.prepared = NULL;
    node->call.overloads = occ_memdup(b->run.arena, overloads, (count + 1) * sizeof *overloads);
    if (!node->call.overloads)
        return out_of_memory(b);
    if (overloads[0]->prepare && !prepare(b, node, overloads[0]))
        return NULL;
    return fold(b, node);
}
