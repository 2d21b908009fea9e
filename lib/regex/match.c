/* Two ways to run a program, both linear in the text. Short texts, the usual case, are searched
 * depth first on the stack, never taking a fork twice at one position. The rest are searched
 * breadth first, by Pike's machine, in memory that does not depend on the text. */
#include <stdlib.h>

#include "base/text.h"
#include "regex/program.h"

typedef struct search {
    const occ_instruction *code;
    const char *text;
    size_t len;
    occ_match match;
} search;

/* A malformed byte reads as U+FFFD. */
static inline size_t read_at(const search *s, size_t at, uint32_t *character)
{
    *character = (unsigned char)s->text[at];
    if (OCC_LIKELY(*character < 128))
        return 1;
    uint32_t wide;
    size_t width = occ_utf8_decode(&wide, s->text + at, s->len - at);
    *character = width ? wide : OCC_REPLACEMENT_CHARACTER;
    return width ? width : 1;
}

static inline bool accepts(const occ_instruction *reader, uint32_t character)
{
    return reader->op == OCC_RE_CLASS ? occ_class_has(reader->class, character)
                                      : reader->character == character;
}

static bool is_word_at(const search *s, size_t at)
{
    return at < s->len &&
           (occ_is_letter(s->text[at]) || occ_is_digit(s->text[at]) || s->text[at] == '_');
}

static bool holds_at(const search *s, occ_regex_op test, size_t at)
{
    switch (test) {
    case OCC_RE_TEXT_START:
        return at == 0;
    case OCC_RE_TEXT_END:
        return at == s->len;
    case OCC_RE_LINE_START:
        return at == 0 || s->text[at - 1] == '\n';
    case OCC_RE_LINE_END:
        return at == s->len || s->text[at] == '\n';
    default:
        return ((at > 0 && is_word_at(s, at - 1)) != is_word_at(s, at)) ==
               (test == OCC_RE_WORD_EDGE);
    }
}

/* Moves `*at` past positions where no match can start. False if none is left. */
static bool find_start(const search *s, size_t *at)
{
    const occ_instruction *first = s->code;
    if (first->op == OCC_RE_TEXT_START)
        return *at == 0;
    if (first->op != OCC_RE_CHARACTER || first->character > 127)
        return true;
    const char *found = memchr(s->text + *at, (int)first->character, s->len - *at);
    if (found)
        *at = (size_t)(found - s->text);
    return found != NULL;
}

/* Depth first */

enum {
    MAX_MARKS = 64 * 1024,
    MAX_PENDING = 1024,
};

typedef struct trail {
    uint64_t taken[MAX_MARKS / 64]; /* a bit for each fork at each position from `origin` */
    size_t origin, forks;
    struct {
        uint32_t next, offset;
    } pending[MAX_PENDING];
} trail;

/* A look at one instruction, which spares most forks a pending entry. */
static inline bool may_continue(const search *s, const occ_instruction *next, size_t at)
{
    if (next->op > OCC_RE_CLASS)
        return next->op != OCC_RE_TEXT_END || at == s->len;
    if (at == s->len)
        return false;
    unsigned char byte = (unsigned char)s->text[at];
    return byte > 127 || accepts(next, byte);
}

static inline bool take_fork(trail *t, const occ_instruction *fork, size_t at)
{
    size_t mark = (at - t->origin) * t->forks + fork->fork_number;
    uint64_t bit = UINT64_C(1) << mark % 64, before = t->taken[mark / 64];
    t->taken[mark / 64] = before | bit;
    return !(before & bit);
}

/* Looks for a match that starts at `start`. False if the trail has no room. */
static bool descend(search *s, trail *t, size_t start)
{
    const occ_instruction *code = s->code, *next = code;
    size_t at = start, pending = 0;
    for (;;) {
        const occ_instruction *current = next++;
        uint32_t character;
        if (current->op <= OCC_RE_CLASS) {
            if (at < s->len) {
                at += read_at(s, at, &character);
                if (accepts(current, character))
                    continue;
            }
        } else if (current->op == OCC_RE_FORK) {
            if (take_fork(t, current, at)) {
                next = code + current->target;
                if (!may_continue(s, next, at)) {
                    next = code + current->fallback;
                } else if (may_continue(s, code + current->fallback, at)) {
                    if (pending == MAX_PENDING)
                        return false;
                    t->pending[pending].next = current->fallback;
                    t->pending[pending++].offset = (uint32_t)(at - t->origin);
                }
                continue;
            }
        } else if (current->op == OCC_RE_JUMP) {
            next = code + current->target;
            continue;
        } else if (current->op == OCC_RE_MATCH) {
            s->match = (occ_match){true, start, at};
            return true;
        } else if (holds_at(s, current->op, at)) {
            continue;
        }

        if (pending == 0)
            return true;
        next = code + t->pending[--pending].next;
        at = t->origin + t->pending[pending].offset;
    }
}

/* False if the search does not fit on the stack. */
static bool search_depth_first(search *s, size_t forks, size_t from)
{
    size_t positions = s->len - from + 1;
    if (forks && (positions > MAX_MARKS || (uint64_t)positions * forks > MAX_MARKS))
        return false;
    trail t;
    t.origin = from;
    t.forks = forks;
    memset(t.taken, 0, (positions * forks + 63) / 64 * sizeof *t.taken);

    uint32_t character;
    for (size_t start = from; find_start(s, &start); start += read_at(s, start, &character)) {
        if (!descend(s, &t, start))
            return false;
        if (s->match.found || start == s->len)
            break;
    }
    return true;
}

/* Breadth first */

typedef struct thread {
    const occ_instruction *next;
    size_t start;
} thread;

/* The threads at one position, most preferred first. */
typedef struct queue {
    thread *threads;
    size_t len;
} queue;

typedef struct machine {
    search *search;
    size_t *reached; /* for each instruction, 1 + the last position where a thread came to it */
    uint32_t *pending;
} machine;

/* Queues a thread at each instruction that reads or matches and is reached without reading. */
static void spawn(machine *m, queue *into, uint32_t next, size_t start, size_t at)
{
    size_t pending = 0;
    for (;;) {
        const occ_instruction *current = &m->search->code[next];
        if (m->reached[next] != at + 1) {
            m->reached[next] = at + 1;
            if (current->op == OCC_RE_FORK)
                m->pending[pending++] = current->fallback;
            if (current->op == OCC_RE_FORK || current->op == OCC_RE_JUMP)
                m->pending[pending++] = current->target;
            else if (current->op <= OCC_RE_CLASS || current->op == OCC_RE_MATCH)
                into->threads[into->len++] = (thread){current, start};
            else if (holds_at(m->search, current->op, at))
                m->pending[pending++] = next + 1;
        }
        if (pending == 0)
            return;
        next = m->pending[--pending];
    }
}

static void run(machine *m, queue now, queue later, size_t at)
{
    search *s = m->search;
    while (now.len || (!s->match.found && find_start(s, &at))) {
        if (!s->match.found)
            spawn(m, &now, 0, at, at);
        uint32_t character = 0;
        size_t width = at < s->len ? read_at(s, at, &character) : 0;
        for (const thread *t = now.threads; t < now.threads + now.len; t++) {
            if (t->next->op == OCC_RE_MATCH) {
                s->match = (occ_match){true, t->start, at};
                break; /* the threads after it are less preferred */
            }
            if (width && accepts(t->next, character))
                spawn(m, &later, (uint32_t)(t->next - s->code) + 1, t->start, at + width);
        }
        if (!width)
            break;
        at += width;
        queue spent = {now.threads, 0};
        now = later;
        later = spent;
    }
}

static occonfig_code search_breadth_first(search *s, size_t instructions, size_t from)
{
    thread *threads = calloc(instructions, 2 * sizeof(thread) + sizeof(size_t) + sizeof(uint32_t));
    if (!threads)
        return OCCONFIG_ENOMEM;
    size_t *reached = (size_t *)(threads + 2 * instructions);
    machine m = {s, reached, (uint32_t *)(reached + instructions)};
    run(&m, (queue){threads, 0}, (queue){threads + instructions, 0}, from);
    free(threads);
    return OCCONFIG_OK;
}

occonfig_code occ_regex_find(occ_match *match, const occ_regex *regex, const char *text, size_t len,
                             size_t from)
{
    search s = {.code = regex->code, .text = text, .len = len};
    occonfig_code code = search_depth_first(&s, regex->forks, from)
                             ? OCCONFIG_OK
                             : search_breadth_first(&s, regex->len, from);
    *match = s.match;
    return code;
}

occonfig_code occ_regex_match(bool *matched, const occ_regex *regex, const char *text, size_t len)
{
    occ_match match;
    occonfig_code code = occ_regex_find(&match, regex, text, len, 0);
    *matched = match.found;
    return code;
}
