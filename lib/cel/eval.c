/* Walks a program. Costs follow the server's, so that both give up on much the same inputs. */
#include "cel/program.h"

enum {
    LIST_COST = 10,
    MAP_COST = 30,
};

static bool find_field(cel_value *found, cel_run *run, const cel_node *node, cel_value map)
{
    occ_span name = node->field.name;
    if (!cel_is_object(map.type))
        return occ_cel_lookup(found, run, map, cel_string(name.text, name.len));

    name = node->field.property;
    const occ_member *member = occ_map_find(map.tree, name.text, name.len);
    if (!member || member->value.type == OCCONFIG_TYPE_NULL)
        return false;
    const occ_cel_type *type = map.type == node->first->type
                                   ? node->type
                                   : occ_cel_property(map.type, name.text, name.len);
    if (type)
        *found = occ_cel_wrap(run, &member->value, type);
    return type != NULL;
}

static bool find_item(cel_value *found, cel_run *run, cel_value list, cel_value index)
{
    if (index.kind == CEL_DOUBLE && index.real >= 0 && index.real < list.len &&
        index.real == (uint32_t)index.real)
        index = cel_uint((uint32_t)index.real);
    if ((index.kind != CEL_INT && index.kind != CEL_UINT) || index.natural >= list.len)
        return false;
    *found = cel_item(run, list, (size_t)index.natural);
    return true;
}

/* A field, its presence, or an index. Once a step is optional, so are those after it. */
static cel_value eval_access(cel_run *run, const cel_node *node)
{
    cel_value subject = occ_cel_eval(run, node->first), key, found;
    bool optional = node->optional || subject.kind == CEL_OPTIONAL;
    if (subject.kind == CEL_OPTIONAL && !subject.items)
        return node->op == CEL_OP_HAS ? cel_bool(false) : subject;
    if (subject.kind == CEL_OPTIONAL)
        subject = *subject.items;
    if (cel_failed(subject))
        return subject;

    bool indexed = node->op == CEL_OP_INDEX, present;
    key = indexed ? occ_cel_eval(run, node->first->next)
                  : cel_string(node->field.name.text, node->field.name.len);
    if (cel_failed(key))
        return key;
    if (subject.kind == CEL_MAP)
        present = indexed ? occ_cel_lookup(&found, run, subject, key)
                          : find_field(&found, run, node, subject);
    else if (subject.kind == CEL_LIST && indexed)
        present = find_item(&found, run, subject, key);
    else if (node->op == CEL_OP_HAS || optional)
        present = false;
    else
        return occ_cel_error_about(run, "no such key: ", key);
    if (!present || subject.kind == CEL_LIST)
        cel_take_as_whole(run, subject);

    if (node->op == CEL_OP_HAS)
        return present && cel_failed(found) ? found : cel_bool(present);
    cel_charge(run, 1);
    if (optional)
        return present ? occ_cel_some(run, found) : cel_none();
    if (present)
        return found;
    return occ_cel_error_about(
        run, subject.kind == CEL_LIST ? "index out of bounds: " : "no such key: ", key);
}

static bool fits(const cel_function *function, const cel_call *call)
{
    const char *kinds = function->signature + (function->signature[0] == '.');
    for (size_t i = 0; i < call->count; i++)
        if (kinds[i] != call->args[i].kind && kinds[i] != '*')
            return false;
    return true;
}

static cel_value eval_call(cel_run *run, const cel_node *node)
{
    cel_call call;
    call.run = run;
    call.prepared = node->call.prepared;
    call.count = 0;
    for (const cel_node *argument = node->first; argument; argument = argument->next) {
        call.args[call.count] = occ_cel_eval(run, argument);
        cel_take_as_whole(run, call.args[call.count]);
        if (cel_failed(call.args[call.count++]))
            return call.args[call.count - 1];
    }
    if (!cel_charge(run, 1))
        return cel_stopped();
    for (const cel_function *const *overload = node->call.overloads; *overload; overload++) {
        if (fits(*overload, &call)) {
            call.variant = (*overload)->variant;
            return (*overload)->body(&call);
        }
    }
    return cel_no_overload();
}

cel_value occ_cel_test(cel_run *run, const cel_node *node)
{
    cel_value value = occ_cel_eval(run, node);
    return value.kind == CEL_BOOL || cel_failed(value) ? value : cel_no_overload();
}

/* A term that decides the result absorbs errors in the others, on either side of it. */
static cel_value eval_logic(cel_run *run, const cel_node *node, bool decisive)
{
    cel_value result = cel_bool(!decisive);
    for (const cel_node *term = node->first; term; term = term->next) {
        cel_value value = occ_cel_test(run, term);
        if (value.kind == CEL_BOOL && value.boolean == decisive)
            return value;
        if (!cel_failed(result))
            result = value;
    }
    return result;
}

static cel_value eval_if(cel_run *run, const cel_node *node)
{
    cel_value condition = occ_cel_test(run, node->first);
    const cel_node *then = node->first->next;
    return cel_failed(condition) ? condition
                                 : occ_cel_eval(run, condition.boolean ? then : then->next);
}

cel_value occ_cel_gather_entry(cel_run *run, cel_gathered *entries, cel_value key, cel_value value)
{
    cel_value earlier;
    if (occ_cel_lookup(&earlier, run, cel_collection(CEL_MAP, entries->items, entries->len / 2),
                       key))
        return occ_cel_error_about(run, "repeated key: ", key);
    return occ_cel_gather(run, entries, key) && occ_cel_gather(run, entries, value) ? value
                                                                                    : cel_stopped();
}

static cel_value eval_collection(cel_run *run, const cel_node *node)
{
    bool is_map = node->op == CEL_OP_MAP;
    cel_gathered gathered = {0};
    cel_charge(run, is_map ? MAP_COST : LIST_COST);
    for (const cel_node *element = node->first; element; element = element->next) {
        cel_value key = {CEL_NULL};
        if (is_map) {
            key = occ_cel_eval(run, element);
            element = element->next;
        }
        cel_value value = cel_failed(key) ? key : occ_cel_eval(run, element);
        cel_take_as_whole(run, value);
        if (element->conditional && !cel_failed(value)) {
            if (value.kind == CEL_OPTIONAL && !value.items)
                continue;
            value = value.kind == CEL_OPTIONAL ? *value.items : cel_no_overload();
        }
        if (is_map && !cel_failed(value))
            value = occ_cel_gather_entry(run, &gathered, key, value);
        if (cel_failed(value))
            return value;
        if (!is_map && !occ_cel_gather(run, &gathered, value))
            return cel_stopped();
    }
    return is_map ? cel_collection(CEL_MAP, gathered.items, gathered.len / 2)
                  : cel_collection(CEL_LIST, gathered.items, gathered.len);
}

static cel_value eval_optional(cel_run *run, const cel_node *node)
{
    cel_value subject = occ_cel_eval(run, node->first);
    if (subject.kind != CEL_OPTIONAL)
        return cel_failed(subject) ? subject : cel_no_overload();
    if (node->op == CEL_OP_OR_OPTIONAL || node->op == CEL_OP_OR_VALUE) {
        if (!subject.items)
            return occ_cel_eval(run, node->first->next);
        return node->op == CEL_OP_OR_VALUE ? *subject.items : subject;
    }
    if (!subject.items)
        return subject;
    run->variables[node->variables.slot] = *subject.items;
    cel_value mapped = occ_cel_eval(run, node->first->next);
    return node->op == CEL_OP_OPT_MAP ? occ_cel_some(run, mapped) : mapped;
}

cel_value occ_cel_eval(cel_run *run, const cel_node *node)
{
    if (OCC_UNLIKELY(!cel_toil(run, node->op == CEL_OP_VARIABLE ? CEL_TICKS_PER_COST : 1)))
        return cel_stopped();
    switch (node->op) {
    case CEL_OP_CONSTANT:
        return node->constant;
    case CEL_OP_VARIABLE:
        return run->variables[node->variables.slot];
    case CEL_OP_SELECT:
    case CEL_OP_HAS:
    case CEL_OP_INDEX:
        return eval_access(run, node);
    case CEL_OP_CALL:
        return eval_call(run, node);
    case CEL_OP_AND:
    case CEL_OP_OR:
        return eval_logic(run, node, node->op == CEL_OP_OR);
    case CEL_OP_IF:
        return eval_if(run, node);
    case CEL_OP_LIST:
    case CEL_OP_MAP:
        return eval_collection(run, node);
    case CEL_OP_OR_OPTIONAL:
    case CEL_OP_OR_VALUE:
    case CEL_OP_OPT_MAP:
    case CEL_OP_OPT_FLAT_MAP:
        return eval_optional(run, node);
    default:
        return occ_cel_eval_loop(run, node);
    }
}

static cel_value wrap_old_self(cel_run *run, const occ_cel_program *program,
                               const occonfig_value *old_self)
{
    if (!old_self)
        return program->optional_old_self ? cel_none() : cel_error("there is no oldSelf");
    cel_value value = occ_cel_wrap(run, old_self, program->self);
    return program->optional_old_self ? occ_cel_some(run, value) : value;
}

static occ_cel_outcome conclude(occ_buffer *text, const cel_run *run, cel_value result)
{
    if (run->ticks < 0)
        return run->out_of_memory ? OCC_CEL_NO_MEMORY : OCC_CEL_COST_LIMIT;
    if (run->met_gap && !cel_is_true(result))
        return OCC_CEL_UNDECIDED;
    if (result.kind == CEL_BOOL)
        return result.boolean ? OCC_CEL_TRUE : OCC_CEL_FALSE;
    if (result.kind != CEL_STRING && !cel_failed(result))
        result = cel_error("the result is neither a boolean nor a string");
    occ_buffer_add(text, result.text, result.len);
    return text->failed ? OCC_CEL_NO_MEMORY : cel_failed(result) ? OCC_CEL_ERROR : OCC_CEL_TEXT;
}

occ_cel_outcome occ_cel_run(occ_buffer *text, const occ_cel_program *program,
                            const occonfig_value *self, const occonfig_value *old_self,
                            int64_t *budget)
{
    return occ_cel_run_with_gaps(text, program, self, old_self, (occ_cel_gaps){0}, budget);
}

occ_cel_outcome occ_cel_run_with_gaps(occ_buffer *text, const occ_cel_program *program,
                                      const occonfig_value *self, const occonfig_value *old_self,
                                      occ_cel_gaps gaps, int64_t *budget)
{
    int64_t allowed = *budget < OCC_CEL_RULE_COST ? *budget : OCC_CEL_RULE_COST;
    occ_arena arena = {0};
    cel_value variables[CEL_MAX_VARIABLES];
    cel_run run = {&arena, .ticks = allowed * CEL_TICKS_PER_COST, .variables = variables,
                   .gaps = gaps};

    variables[CEL_SELF] = occ_cel_wrap(&run, self, program->self);
    if (program->uses_old_self)
        variables[CEL_OLD_SELF] = wrap_old_self(&run, program, old_self);
    occ_cel_outcome outcome = conclude(text, &run, occ_cel_eval(&run, program->root));

    *budget -=
        run.ticks < 0 ? allowed : (allowed * CEL_TICKS_PER_COST - run.ticks) / CEL_TICKS_PER_COST;
    occ_buffer_free(&run.text);
    occ_arena_free(&arena);
    return outcome;
}
