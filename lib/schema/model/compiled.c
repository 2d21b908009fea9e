#include "schema/model/compiled.h"

#include "cel/check.h"
#include "schema/model/catalog.h"

/* What cannot be compiled is remembered as a fault, and only lack of memory is a failure. */
static bool keep_fault(const char **fault, occ_arena *arena, occonfig_code code,
                       occonfig_error *error)
{
    bool kept = code == OCCONFIG_OK;
    if (!kept && code != OCCONFIG_ENOMEM && occonfig_error_code(error) != OCCONFIG_ENOMEM)
        kept = (*fault = occ_strdup(arena, occonfig_error_message(error))) != NULL;
    occonfig_error_free(error);
    return kept;
}

static bool compile_regex(const occ_regex **regex, const char **fault, occ_arena *arena,
                          const char *pattern, size_t len)
{
    occonfig_error *error = NULL;
    occonfig_code code = occ_regex_compile(regex, arena, pattern, len, &error);
    if (code != OCCONFIG_OK)
        *regex = NULL;
    return keep_fault(fault, arena, code, error);
}

static const occ_patterns *compile_patterns(occ_arena *arena, const occ_node *node)
{
    const occonfig_value *own = node->pattern;
    const char *of_format = node->format ? node->format->pattern : NULL;
    occ_patterns *made = occ_calloc(arena, 1, sizeof(*made));
    if (!made || (own && !compile_regex(&made->own, &made->fault, arena, own->string, own->len)))
        return NULL;
    if (of_format &&
        !compile_regex(&made->of_format, &made->fault, arena, of_format, strlen(of_format)))
        return NULL;
    return made;
}

typedef struct expression {
    const char *source;
    const occ_node *node;
    bool old_is_optional;
    bool is_trusted; /* it is built in, or is only a message, so its types are not checked */
} expression;

static bool compile_program(const occ_cel_program **program, const char **fault, occ_arena *arena,
                            expression given)
{
    const occ_cel_type *self = &given.node->cel;
    occonfig_error *error = NULL;
    occonfig_code code =
        occ_cel_compile(program, arena, given.source, self, given.old_is_optional, &error);
    if (code == OCCONFIG_OK && !given.is_trusted)
        code = occ_cel_check_rule(given.source, self, given.old_is_optional, &error);
    if (code != OCCONFIG_OK)
        *program = NULL;
    return keep_fault(fault, arena, code, error);
}

/* Adds the name in the first step of a path, .a or ['a'], and returns the rest of the path. */
static const char *add_name(occ_buffer *field, const char *path)
{
    if (!occ_starts_with(path, "['")) {
        size_t len = strcspn(++path, ".[");
        occ_buffer_add(field, path, len);
        return path + len;
    }
    for (path += 2; *path && *path != '\''; path++) {
        if (path[0] == '\\' && path[1])
            path++;
        occ_buffer_putc(field, *path);
    }
    return occ_starts_with(path, "']") ? path + 2 : path;
}

/* Turns a rule's fieldPath, ".a['b.c']", into the server's field, "a.b.c" or "a[b.c]". */
static char *field_of_path(occ_arena *arena, const char *path, const occ_node *node)
{
    occ_buffer field = {0};
    while (*path) {
        bool named = !node || node->properties;
        occ_buffer_puts(&field, !named ? "[" : field.len ? "." : "");
        size_t start = field.len;
        path = add_name(&field, path);
        if (node && !field.failed)
            node = occ_node_member(node, occ_buffer_text(&field) + start, field.len - start);
        occ_buffer_puts(&field, named ? "" : "]");
    }
    const char *text = occ_buffer_text(&field);
    char *copy = field.failed ? NULL : occ_strdup(arena, text);
    occ_buffer_free(&field);
    return copy;
}

static bool compile_rule(occ_rule *rule, occ_arena *arena, const occonfig_value *source,
                         const occ_node *node, bool is_trusted)
{
    const char *text = occ_string_at(source, "/rule");
    const char *message = occ_string_at(source, "/messageExpression");
    const char *path = occ_string_at(source, "/fieldPath");
    const char *ignored;

    rule->old_is_optional =
        occonfig_value_bool(occonfig_value_get(source, "optionalOldSelf")).value;
    rule->reason = occ_string_at(source, "/reason");
    rule->message = occ_string_at(source, "/message");
    text = text ? text : "";
    if (occ_is_empty(rule->message) && !(rule->message = occ_sprintf(arena, "must meet %s", text)))
        return false;
    if (!occ_is_empty(path) && !(rule->field = field_of_path(arena, path, node)))
        return false;
    if (!compile_program(&rule->program, &rule->fault, arena,
                         (expression){text, node, rule->old_is_optional, .is_trusted = is_trusted}))
        return false;
    rule->uses_old = rule->program && occ_cel_uses_old_self(rule->program);

    /* The server gives a message the plain oldSelf, even where the rule's is optional. */
    return occ_is_empty(message) ||
           compile_program(&rule->message_program, &ignored, arena,
                           (expression){message, node, .is_trusted = true});
}

static const occ_rule *compile_rules(occ_arena *arena, const occ_node *node, bool is_trusted)
{
    occ_rule *rules = occ_calloc(arena, node->rules->len, sizeof(*rules));
    for (size_t i = 0; rules && i < node->rules->len; i++) {
        if (!compile_rule(&rules[i], arena, &node->rules->items[i], node, is_trusted))
            return NULL;
    }
    return rules;
}

bool occ_node_patterns(const occ_patterns **patterns, const occonfig_schema *schema,
                       const occ_node *node)
{
    if (OCC_LIKELY(*patterns = atomic_load(&node->compiled->patterns)))
        return true;
    occ_arena *arena = occ_schema_lock(schema);
    if (!(*patterns = atomic_load(&node->compiled->patterns)))
        atomic_store(&node->compiled->patterns, *patterns = compile_patterns(arena, node));
    occ_schema_unlock(schema);
    return *patterns != NULL;
}

bool occ_node_rules(const occ_rule **rules, const occonfig_schema *schema, const occ_node *node)
{
    if (OCC_LIKELY(*rules = atomic_load(&node->compiled->rules)))
        return true;
    occ_arena *arena = occ_schema_lock(schema);
    if (!(*rules = atomic_load(&node->compiled->rules)))
        atomic_store(&node->compiled->rules,
                     *rules = compile_rules(arena, node, schema->is_builtin));
    occ_schema_unlock(schema);
    return *rules != NULL;
}
