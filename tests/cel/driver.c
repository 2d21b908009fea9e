/* Reads a JSON list of {"rule", "schema", "optionalOldSelf", "cases": [{"self", "old"}]}. Prints a
 * line of JSON for each: why the rule is refused, or for each case [outcome, text, cost].
 *
 * With "check" ("rule", "claims" or "user") the rule only has its types checked, and the answer is
 * why it is refused, or whether its result is a boolean. */
#include <inttypes.h>
#include <stdio.h>

#include "base/file.h"
#include "cel/check.h"
#include "codec/codec.h"

typedef struct schema {
    occ_cel_type type;
    const occonfig_value *properties;
    const occ_cel_type **property_types;
} schema;

static const occ_cel_type *property(const occ_cel_type *object, const char *name, size_t len)
{
    const schema *s = (const schema *)object;
    const occ_member *member = occ_map_find(s->properties, name, len);
    return member ? s->property_types[member - s->properties->members] : NULL;
}

static occ_cel_shape shape_of(const occonfig_value *node)
{
    /* The first that applies. */
    static const struct {
        const char *pointer, *text;
        occ_cel_shape shape;
    } marks[] = {
        {"/x-kubernetes-int-or-string", NULL, OCC_CEL_INT_OR_STRING},
        {"/x-kubernetes-embedded-resource", NULL, OCC_CEL_RESOURCE},
        {"/x-kubernetes-list-type", "set", OCC_CEL_SET},
        {"/x-kubernetes-list-type", "map", OCC_CEL_KEYED},
        {"/additionalProperties", NULL, OCC_CEL_MAP},
        {"/format", "byte", OCC_CEL_BYTES},
        {"/format", "date", OCC_CEL_DATE},
        {"/format", "date-time", OCC_CEL_DATE_TIME},
        {"/format", "duration", OCC_CEL_DURATION},
        {"/type", "boolean", OCC_CEL_BOOLEAN},
        {"/type", "integer", OCC_CEL_INTEGER},
        {"/type", "number", OCC_CEL_NUMBER},
        {"/type", "string", OCC_CEL_STRING},
        {"/type", "array", OCC_CEL_LIST},
        {"/type", "object", OCC_CEL_OBJECT},
    };
    for (size_t i = 0; i < OCC_COUNT(marks); i++) {
        const occonfig_value *found = occonfig_value_find(node, marks[i].pointer);
        if (marks[i].text ? occ_streq(occonfig_value_string(found), marks[i].text) : found != NULL)
            return marks[i].shape;
    }
    return OCC_CEL_ANY;
}

static const occ_cel_type *type_of(occ_arena *arena, const occonfig_value *node)
{
    if (!node)
        return NULL;
    schema *s = occ_calloc(arena, 1, sizeof *s);
    s->type.shape = shape_of(node);
    const char *element = s->type.shape == OCC_CEL_MAP ? "additionalProperties" : "items";
    s->type.element = type_of(arena, occonfig_value_get(node, element));

    const occonfig_value *keys = occonfig_value_get(node, "x-kubernetes-list-map-keys");
    const char **names = occ_calloc(arena, occonfig_value_len(keys) + 1, sizeof *names);
    OCC_EACH_ITEM (key, keys)
        names[s->type.keys.len++] = key->string;
    s->type.keys.items = names;

    s->properties = occonfig_value_get(node, "properties");
    size_t count = occonfig_value_len(s->properties);
    s->type.property = count ? property : NULL;
    s->property_types = occ_calloc(arena, count + 1, sizeof *s->property_types);
    for (size_t i = 0; i < count; i++)
        s->property_types[i] = type_of(arena, occonfig_value_at(s->properties, i));
    return &s->type;
}

static void print_string(const char *text)
{
    occ_buffer json = {0};
    occonfig_value value = {.type = OCCONFIG_TYPE_STRING, .string = text, .len = strlen(text)};
    occ_encode(&json, &value, OCCONFIG_FORMAT_JSON);
    fputs(occ_buffer_text(&json), stdout);
    occ_buffer_free(&json);
}

static void run(const occ_cel_program *program, const occonfig_value *input, bool optional)
{
    static const char *const outcomes[] = {"true", "false", "text", "error", "cost", "memory"};
    const occonfig_value *old = occonfig_value_get(input, "old");
    occ_buffer text = {0};
    int64_t budget = OCC_CEL_OBJECT_COST;
    bool skipped = occ_cel_uses_old_self(program) && !old && !optional;
    printf("[\"%s\",", skipped
                           ? "skipped"
                           : outcomes[occ_cel_run(&text, program, occonfig_value_get(input, "self"),
                                                  old, &budget)]);
    print_string(occ_buffer_text(&text));
    printf(",%" PRId64 "]", OCC_CEL_OBJECT_COST - budget);
    occ_buffer_free(&text);
}

static void check_types(const occonfig_value *question, const char *subject)
{
    occ_arena arena = {0};
    occonfig_error *error = NULL;
    occ_cel_facts facts = {.is_bool = true};
    occ_span rule;
    rule.text = occonfig_value_bytes(occonfig_value_get(question, "rule"), &rule.len);
    bool optional = occonfig_value_bool(occonfig_value_get(question, "optionalOldSelf")).value;
    if (occ_streq(subject, "rule"))
        occ_cel_check_rule(rule.text, type_of(&arena, occonfig_value_get(question, "schema")),
                           optional, &error);
    else
        occ_cel_check_claims(&facts, &arena, rule,
                             occ_streq(subject, "user") ? OCC_CEL_USER : OCC_CEL_CLAIMS, &error);
    if (error)
        print_string(occonfig_error_message(error));
    puts(error ? "" : facts.is_bool ? "true" : "false");
    occonfig_error_free(error);
    occ_arena_free(&arena);
}

static void answer(const occonfig_value *question)
{
    occ_arena arena = {0};
    occonfig_error *error = NULL;
    const occ_cel_program *program;
    const occonfig_value *cases = occonfig_value_get(question, "cases");
    bool optional = occonfig_value_bool(occonfig_value_get(question, "optionalOldSelf")).value;
    if (occ_cel_compile(&program, &arena, occ_string_at(question, "/rule"),
                        type_of(&arena, occonfig_value_get(question, "schema")), optional,
                        &error) == OCCONFIG_OK) {
        putchar('[');
        OCC_EACH_ITEM (input, cases) {
            fputs(input == cases->items ? "" : ",", stdout);
            run(program, input, optional);
        }
        putchar(']');
    } else {
        print_string(occonfig_error_message(error));
    }
    putchar('\n');
    occonfig_error_free(error);
    occ_arena_free(&arena);
}

int main(int argc, char **argv)
{
    occ_buffer input = {0};
    occ_arena arena = {0};
    const occonfig_value *questions = NULL;
    if (argc == 2 && occ_file_read(&input, argv[1], OCC_MAX_BYTES, NULL) == OCCONFIG_OK)
        occ_json_read(&questions, &arena, input.data, input.len, NULL, NULL);
    OCC_EACH_ITEM (question, questions) {
        if (occ_string_at(question, "/check"))
            check_types(question, occ_string_at(question, "/check"));
        else
            answer(question);
    }
    occ_arena_free(&arena);
    occ_buffer_free(&input);
    return !questions;
}
