/* Input: a rule over the subject of the CEL tests. A `---` line and a document may follow, to be
 * `self` whether or not it fits the schema. */
#include "fuzz.h"
#include "schema/model/node.h"

enum {
    BUDGET = 20 * 1000, /* far less than a server's, for speed */
};

typedef struct subject {
    const occ_cel_type *type;
    const occonfig_value *self, *old_self;
} subject;

static subject usual_subject(void)
{
    static const occonfig_object *file;
    static const occ_node *root;
    static occ_arena arena;

    if (!file)
        CHECK_OK(occonfig_load(&file, TEST_FIXTURES "/cel/subject.yaml", NULL, &fuzz_error));
    const occonfig_value *schema = occonfig_value_get(occonfig_object_value(file), "schema");
    const occonfig_value *self = occonfig_value_get(occonfig_object_value(file), "self");
    if (!root)
        CHECK_OK(occ_node_read(&root, &arena, schema, false, NULL, &fuzz_error));
    return (subject){&root->cel, self, self};
}

/* OCC_CEL_ERROR also for a rule that does not compile. */
static occ_cel_outcome evaluate(occ_arena *arena, const char *rule, subject given, bool optional)
{
    const occ_cel_program *program;
    occ_buffer text = {0};
    int64_t budget = BUDGET;

    if (!fuzz_succeeds(occ_cel_compile(&program, arena, rule, given.type, optional, &fuzz_error)))
        return OCC_CEL_ERROR;
    occ_cel_outcome outcome = occ_cel_run(&text, program, given.self, given.old_self, &budget);
    CHECK(outcome != OCC_CEL_NO_MEMORY);
    CHECK(outcome != OCC_CEL_ERROR || text.len > 0);
    CHECK(budget <= BUDGET);
    occ_buffer_free(&text);
    return outcome;
}

static void check_rule(occ_arena *arena, const char *rule, subject given)
{
    occ_cel_outcome outcome = evaluate(arena, rule, given, false);

    if (outcome == OCC_CEL_TRUE || outcome == OCC_CEL_FALSE) {
        /* A long rule may be at the limit of depth or cost, which the negation then passes. */
        occ_cel_outcome negated =
            evaluate(arena, occ_sprintf(arena, "!(%s\n)", rule), given, false);
        CHECK(negated != outcome);
        CHECK(negated != OCC_CEL_ERROR || strlen(rule) > 30);
    }
    if (strstr(rule, "oldSelf")) {
        evaluate(arena, rule, given, true);
        evaluate(arena, rule, (subject){given.type, given.self, NULL}, true);
    }
    evaluate(arena, rule, (subject){NULL, given.self, given.old_self}, false);
}

void fuzz_target(fuzz_text input)
{
    const occonfig_objects *documents = fuzz_parse(fuzz_split(&input, "\n---\n"));
    subject given = usual_subject();
    occ_arena arena = {0};

    if (documents)
        given.self = occonfig_object_value(documents->items[0]);
    check_rule(&arena, occ_strndup(&arena, input.bytes, input.len), given);
    occ_arena_free(&arena);
    occonfig_objects_free(documents);
}
