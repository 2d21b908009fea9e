/* Huge and deep inputs end promptly. A quadratic engine would not finish these. */
#include <stdlib.h>

#include "cel/cel.h"
#include "test.h"

static void release_arena(void *arena)
{
    occ_arena_free(arena);
    free(arena);
}

static occonfig_code compile(const occ_cel_program **program, const char *rule,
                             const occ_cel_type *type)
{
    occ_arena *arena = test_defer(release_arena, calloc(1, sizeof *arena));
    return occ_cel_compile(program, arena, rule, type, false, &test_error);
}

static occ_cel_outcome run(const char *rule, const occ_cel_type *type, const occonfig_value *self,
                           const occonfig_value *old_self, int64_t *budget)
{
    const occ_cel_program *program;
    occ_buffer text = {0};
    int64_t full = OCC_CEL_OBJECT_COST;
    ASSERT_OK(compile(&program, rule, type));
    occ_cel_outcome outcome = occ_cel_run(&text, program, self, old_self, budget ? budget : &full);
    occ_buffer_free(&text);
    return outcome;
}

static const char *repeated(const char *piece, size_t count)
{
    occ_buffer text = {0};
    while (count--)
        occ_buffer_puts(&text, piece);
    return test_defer(free, occ_buffer_take(&text));
}

/* 100,000 different items, each `before`, a number and `after`. */
static const occonfig_value *long_list(const char *before, const char *after, bool backward)
{
    occ_buffer text = {0};
    for (int i = 0; i < 100000; i++)
        occ_buffer_printf(&text, "%s%s%d%s", i ? "," : "{\"list\": [", before,
                          backward ? 99999 - i : i, after);
    occ_buffer_puts(&text, "]}");
    return occonfig_value_get(test_value(test_defer(free, occ_buffer_take(&text))), "list");
}

static const char *const costly[] = {
    "self.all(x, self.exists_one(y, x == y))",
    "self.all(x, x in self)",
    "self.all(x, self == self)",
    "self.all(x, size(self + self) > 0)",
    "self.distinct() == self",
    "self.sort() == self",
    "sets.equivalent(self, self)",
    "size(self.transformMapEntry(i, x, {x: i})) > 0",
    "size(lists.range(9223372036854775807)) > 0",
    "size(self.join().replace('', self.join())) > 0",
    "self.all(x, self.all(y, true)) || true",
};

TEST_EACH(a_costly_rule_ends_at_the_cost_limit, costly)
{
    const occonfig_value *list = long_list("\"", "\"", false);
    ck_assert_int_eq(run(costly[_i], NULL, list, NULL, NULL), OCC_CEL_COST_LIMIT);
}

TEST(long_sets_are_compared_and_joined_by_hash)
{
    static const occ_cel_type set = {OCC_CEL_SET};
    ck_assert_int_eq(run("self == oldSelf && size(self + oldSelf) == 100000", &set,
                         long_list("", "", false), long_list("", "", true), NULL),
                     OCC_CEL_TRUE);
}

TEST(long_keyed_lists_are_compared_and_merged_by_hash)
{
    static const char *const keys[] = {"name"};
    static const occ_cel_type keyed = {OCC_CEL_KEYED, .keys = {1, keys}};
    ck_assert_int_eq(run("self == oldSelf && size(self + oldSelf) == 100000", &keyed,
                         long_list("{\"name\": \"", "\"}", false),
                         long_list("{\"name\": \"", "\"}", true), NULL),
                     OCC_CEL_TRUE);
}

TEST(rules_share_the_budget_of_their_object)
{
    const occonfig_value *self = test_value("{a: 1}");
    int64_t budget = 5;
    ck_assert_int_eq(run("self.a == 1", NULL, self, NULL, &budget), OCC_CEL_TRUE);
    ck_assert_int_eq(budget, 2);
    ck_assert_int_eq(run("self.a == 1", NULL, self, NULL, &budget), OCC_CEL_COST_LIMIT);
    ck_assert_int_eq(budget, 0);
}

static void *nest(void *unused)
{
    static const char *const pieces[] = {"(",     "[",       "!(",         "self+",
                                         "self.", "true?1:", "self.all(x,"};
    const occ_cel_program *program;
    for (size_t i = 0; i < OCC_COUNT(pieces); i++)
        ASSERT_FAILS(compile(&program, repeated(pieces[i], 5000), NULL), OCCONFIG_ELIMIT,
                     "depth limit");
    ASSERT_FAILS(compile(&program, repeated(" ", 100001), NULL), OCCONFIG_ELIMIT, "size limit");

    const occonfig_value *deep =
        test_value(test_format("{\"a\": %s%s}", repeated("[", 250), repeated("]", 250)));
    ck_assert_int_eq(run("self == oldSelf", NULL, deep, deep, NULL), OCC_CEL_TRUE);
    ck_assert_int_eq(
        run(test_format("size(self)%s > 0", repeated("+1", 120)), NULL, deep, NULL, NULL),
        OCC_CEL_TRUE);
    ck_assert_int_eq(run(test_format("%strue", repeated("false||", 5000)), NULL, deep, NULL, NULL),
                     OCC_CEL_TRUE);
    return unused;
}

TEST(nesting_is_bounded)
{
    test_on_small_stack(nest, NULL);
}
