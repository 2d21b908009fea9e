/* From a tree to a program. The tree is walked twice: to count the instructions, then to write
 * them. */
#include "base/error.h"
#include "regex/program.h"

enum {
    MAX_INSTRUCTIONS = 100 * 1000,
};

/* Ends a chain of instructions that wait for their destination. */
#define NO_LINK UINT32_MAX

typedef struct emitter {
    occ_instruction *code; /* NULL while counting */
    uint32_t len, forks;
} emitter;

static uint32_t emit(emitter *e, occ_instruction instruction)
{
    if (instruction.op == OCC_RE_FORK)
        instruction.fork_number = e->forks++;
    if (e->code)
        e->code[e->len] = instruction;
    return e->len++;
}

/* A fork between `body` and `exit`, which prefers the body unless it is lazy. */
static occ_instruction fork_to(uint32_t body, uint32_t exit, bool lazy)
{
    return (occ_instruction){OCC_RE_FORK, .target = lazy ? exit : body,
                             .fallback = lazy ? body : exit};
}

/* A fork over what comes next. Until land(), its exit is a link to the one that waited before. */
static uint32_t emit_skip(emitter *e, uint32_t waiting, bool lazy)
{
    return emit(e, fork_to(e->len + 1, waiting, lazy));
}

/* Points a chain of exits, each in `target` or else in `fallback`, at the next instruction. */
static void land(emitter *e, uint32_t waiting, bool in_target)
{
    while (e->code && waiting != NO_LINK) {
        uint32_t *exit = in_target ? &e->code[waiting].target : &e->code[waiting].fallback;
        waiting = *exit;
        *exit = e->len;
    }
}

static void emit_node(emitter *e, const occ_regex_node *node);

static void emit_choice(emitter *e, const occ_regex_node *choice)
{
    uint32_t jumps = NO_LINK;
    for (; choice->sibling; choice = choice->sibling) {
        uint32_t skip = emit_skip(e, NO_LINK, false);
        emit_node(e, choice);
        jumps = emit(e, (occ_instruction){OCC_RE_JUMP, .target = jumps});
        land(e, skip, false);
    }
    emit_node(e, choice);
    land(e, jumps, true);
}

/* Where x can match nothing, x* becomes (x+)?, which keeps the preferences that Perl has. */
static void emit_repeat(emitter *e, const occ_regex_node *repeat)
{
    bool loops = repeat->max == OCC_RE_UNBOUNDED;
    int copies = !loops ? repeat->max : repeat->min ? repeat->min : 1;
    uint32_t skips = NO_LINK, last_copy = 0;
    for (int i = 0; i < copies; i++) {
        if (i >= repeat->min)
            skips = emit_skip(e, skips, repeat->lazy);
        last_copy = e->len;
        emit_node(e, repeat->child);
    }
    if (loops && repeat->min == 0 && !repeat->child->nullable)
        emit(e, (occ_instruction){OCC_RE_JUMP, .target = skips});
    else if (loops)
        emit(e, fork_to(last_copy, e->len + 1, repeat->lazy));
    land(e, skips, repeat->lazy);
}

static void emit_node(emitter *e, const occ_regex_node *node)
{
    if (e->len > MAX_INSTRUCTIONS)
        return;
    switch (node->op) {
    case OCC_RE_SEQUENCE:
        for (const occ_regex_node *child = node->child; child; child = child->sibling)
            emit_node(e, child);
        break;
    case OCC_RE_CHOICE:
        emit_choice(e, node->child);
        break;
    case OCC_RE_REPEAT:
        emit_repeat(e, node);
        break;
    case OCC_RE_CLASS:
        emit(e, (occ_instruction){node->op, .class = node->class});
        break;
    default:
        emit(e, (occ_instruction){node->op, .character = node->character});
    }
}

static occonfig_code assemble(const occ_regex **regex, occ_arena *arena, const occ_regex_node *tree,
                              occonfig_error **error)
{
    emitter counted = {0};
    emit_node(&counted, tree);
    if (counted.len > MAX_INSTRUCTIONS)
        return occ_fail(error, OCCONFIG_ELIMIT, "the regular expression is past the size limit");

    emitter e = {.code = occ_alloc(arena, (counted.len + 1) * sizeof *e.code)};
    if (!e.code)
        return occ_fail_nomem(error);
    emit_node(&e, tree);
    emit(&e, (occ_instruction){.op = OCC_RE_MATCH});
    *regex = occ_memdup(arena, &(occ_regex){e.code, e.len, e.forks}, sizeof **regex);
    return *regex ? OCCONFIG_OK : occ_fail_nomem(error);
}

occonfig_code occ_regex_compile(const occ_regex **regex, occ_arena *arena, const char *pattern,
                                size_t len, occonfig_error **error)
{
    occ_arena scratch = {0};
    const occ_regex_node *tree;
    *regex = NULL;
    occonfig_code code = occ_regex_parse(&tree, arena, &scratch, pattern, len, error);
    if (code == OCCONFIG_OK)
        code = assemble(regex, arena, tree, error);
    occ_arena_free(&scratch);
    return code;
}
