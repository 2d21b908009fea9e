/* A pattern is parsed into a tree, and the tree is compiled into a program for Thompson's
 * machine. */
#ifndef OCC_REGEX_PROGRAM_H
#define OCC_REGEX_PROGRAM_H

#include "regex/class.h"
#include "regex/regex.h"

typedef enum occ_regex_op {
    /* These read a character. */
    OCC_RE_CHARACTER,
    OCC_RE_CLASS,

    /* These test the position. */
    OCC_RE_TEXT_START,
    OCC_RE_TEXT_END,
    OCC_RE_LINE_START,
    OCC_RE_LINE_END,
    OCC_RE_WORD_EDGE,
    OCC_RE_NO_WORD_EDGE,

    /* In programs only. */
    OCC_RE_FORK,
    OCC_RE_JUMP,
    OCC_RE_MATCH,

    /* In trees only. */
    OCC_RE_SEQUENCE,
    OCC_RE_CHOICE,
    OCC_RE_REPEAT,
} occ_regex_op;

enum {
    OCC_RE_UNBOUNDED = -1,
};

typedef struct occ_regex_node {
    occ_regex_op op;
    uint32_t character;
    const occ_class *class;
    struct occ_regex_node *child, *sibling;
    int min, max; /* of a repeat */
    bool lazy;
    bool nullable; /* it may match without reading */
    int height;
    int copies; /* how often counted repeats multiply its innermost part */
} occ_regex_node;

typedef struct occ_instruction {
    occ_regex_op op;
    uint32_t fork_number;
    union {
        uint32_t character;
        const occ_class *class;
        struct {
            uint32_t target, fallback; /* a fork prefers its target */
        };
    };
} occ_instruction;

struct occ_regex {
    const occ_instruction *code;
    uint32_t len, forks;
};

/* The tree lives in `scratch`, and its classes in `arena`. */
occonfig_code occ_regex_parse(const occ_regex_node **tree, occ_arena *arena, occ_arena *scratch,
                              const char *pattern, size_t len, occonfig_error **error);

#endif
