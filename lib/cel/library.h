/* The functions and operators that rules call: a table for each topic. Private to this folder. */
#ifndef OCC_CEL_LIBRARY_H
#define OCC_CEL_LIBRARY_H

#include "cel/value.h"
#include "formats/url.h"

enum {
    CEL_MAX_ARGUMENTS = 4,
};

/* The arguments fit the signature, the receiver first, and none is an error. */
typedef struct cel_call {
    cel_run *run;
    int variant;
    const void *prepared;
    size_t count;
    cel_value args[CEL_MAX_ARGUMENTS];
} cel_call;

/* One overload. A table ends with an entry that has no `body`. */
typedef struct cel_function {
    char name[30];

    /* A '.' for a method, then for each argument its cel_kind, or '*' for any. */
    char signature[CEL_MAX_ARGUMENTS + 2];

    int variant; /* tells apart the functions that share a body */
    cel_value (*body)(const cel_call *call);

    /* Optional: checks literal arguments when a rule is compiled, and may set `call->prepared`.
     * Arguments that are not literals are errors. */
    occonfig_code (*prepare)(cel_call *call, occonfig_error **error);
} cel_function;

extern const cel_function occ_cel_operators[];
extern const cel_function occ_cel_conversions[];
extern const cel_function occ_cel_string_functions[];
extern const cel_function occ_cel_pattern_functions[];
extern const cel_function occ_cel_print_functions[];
extern const cel_function occ_cel_list_functions[];
extern const cel_function occ_cel_optional_functions[];
extern const cel_function occ_cel_time_functions[];
extern const cel_function occ_cel_network_functions[];
extern const cel_function occ_cel_measure_functions[];

/* What one topic needs of another. */

/* Two numbers, or two durations, of one kind. `symbol` is one of + - * / %. */
cel_value occ_cel_arithmetic(char symbol, cel_value a, cel_value b);

/* The kind that a name such as "int" stands for, or 0; and the name of a kind, or NULL. */
cel_kind occ_cel_kind_named(occ_span name);
const char *occ_cel_kind_name(int64_t kind);

/* Adds what string() gives. False, with nothing added, for a kind that has no such form. */
bool occ_cel_add_scalar(occ_buffer *out, cel_value value);
void occ_cel_add_time(occ_buffer *out, cel_value timestamp_or_duration);
void occ_cel_add_network(occ_buffer *out, cel_value address_or_network);

/* A timestamp plus `sign` times a duration, and the duration from one timestamp to another. */
cel_value occ_cel_shift_time(cel_value timestamp, int sign, cel_value duration);
cel_value occ_cel_time_between(cel_value from, cel_value to);

/* The list in the order of `keys`, which has one key for each item. */
cel_value occ_cel_sort(cel_run *run, cel_value list, cel_value keys);

/* For two addresses or two networks. */
bool occ_cel_same_network(cel_value a, cel_value b);

/* The order of two quantities or two versions: -1, 0 or 1. */
int occ_cel_rank(cel_value a, cel_value b);

static inline occ_span cel_span(cel_value text)
{
    return (occ_span){text.text, text.len};
}

#endif
