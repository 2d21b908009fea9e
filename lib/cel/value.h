/* The values that rules compute with, and the state of one evaluation. Private to this folder. */
#ifndef OCC_CEL_VALUE_H
#define OCC_CEL_VALUE_H

#include "cel/cel.h"

/* Each kind is the letter that stands for it in a function's signature. */
typedef enum cel_kind {
    CEL_ERROR = '!',
    CEL_NULL = '0',
    CEL_BOOL = 'b',
    CEL_INT = 'i',
    CEL_UINT = 'u',
    CEL_DOUBLE = 'f',
    CEL_STRING = 's',
    CEL_BYTES = 'y',
    CEL_LIST = 'l',
    CEL_MAP = 'm',
    CEL_DURATION = 'd',
    CEL_TIMESTAMP = 't',
    CEL_OPTIONAL = '?',
    CEL_TYPE = 'T',
    CEL_URL = 'U',
    CEL_IP = 'I',
    CEL_CIDR = 'C',
    CEL_QUANTITY = 'Q',
    CEL_SEMVER = 'V',
    CEL_FORMAT = 'F',
} cel_kind;

/* Nothing is copied out of the object: text and collections point into its tree. */
typedef struct cel_value cel_value;
struct cel_value {
    char kind;
    bool in_tree; /* a list or map is `tree`, not `items` */
    union {
        uint32_t len; /* bytes, items or entries */
        int32_t nanos;
    };
    union {
        bool boolean;
        int64_t integer; /* also a duration's nanoseconds, a timestamp's seconds, a type's kind */
        uint64_t natural;
        double real;
        const char *text;       /* also an error's cause and a URL; not terminated */
        const cel_value *items; /* a map's keys and values in turn; an optional's value, or NULL */
        const occonfig_value *tree;
        const void *data; /* an address, a network, a quantity or a version */
    };
    const occ_cel_type *type; /* of a list or map that the schema describes */
};

enum {
    /* Work that the server does not charge for is counted in ticks, so that it has a bound too. */
    CEL_TICKS_PER_COST = 256,
    CEL_MAX_VARIABLES = 48,
};

/* The range of timestamps: the years 1 to 9999. */
#define CEL_FIRST_SECOND INT64_C(-62135596800)
#define CEL_LAST_SECOND INT64_C(253402300799)

typedef struct cel_run {
    occ_arena *arena;
    occ_buffer text; /* where a function builds its result */
    int64_t ticks;   /* what is left; negative once the run has stopped, for either cause */
    bool out_of_memory;
    int depth; /* of a walk through nested values */
    cel_value *variables;
    occ_cel_gaps gaps;
    bool met_gap; /* so the whole object might give another result */
} cel_run;

/* Records that the result rests on a collection having nothing more in it. */
static inline void cel_take_as_whole(cel_run *run, cel_value value)
{
    if (OCC_LIKELY(!run->gaps.partial))
        return;
    if (value.kind == CEL_OPTIONAL && value.items)
        value = *value.items;
    run->met_gap |= value.in_tree && value.type && value.type->merges;
}

/* Making values. Failure is a value too, so that && and || can absorb it. */

static inline cel_value cel_bool(bool boolean)
{
    return (cel_value){CEL_BOOL, .boolean = boolean};
}

static inline cel_value cel_int(int64_t integer)
{
    return (cel_value){CEL_INT, .integer = integer};
}

static inline cel_value cel_uint(uint64_t natural)
{
    return (cel_value){CEL_UINT, .natural = natural};
}

static inline cel_value cel_double(double real)
{
    return (cel_value){CEL_DOUBLE, .real = real};
}

static inline cel_value cel_duration(int64_t nanos)
{
    return (cel_value){CEL_DURATION, .integer = nanos};
}

static inline cel_value cel_timestamp(int64_t seconds, int32_t nanos)
{
    return (cel_value){CEL_TIMESTAMP, .integer = seconds, .nanos = nanos};
}

static inline cel_value cel_text(cel_kind kind, const char *text, size_t len)
{
    return (cel_value){(char)kind, .len = (uint32_t)len, .text = len ? text : ""};
}

static inline cel_value cel_string(const char *text, size_t len)
{
    return cel_text(CEL_STRING, text, len);
}

static inline cel_value cel_collection(cel_kind kind, const cel_value *items, size_t len)
{
    return (cel_value){(char)kind, .len = (uint32_t)len, .items = items};
}

static inline cel_value cel_none(void)
{
    return (cel_value){CEL_OPTIONAL, .items = NULL};
}

static inline cel_value cel_error(const char *cause)
{
    return cel_text(CEL_ERROR, cause, strlen(cause));
}

static inline cel_value cel_no_overload(void)
{
    return cel_error("no such overload");
}

/* What a function returns once the run has stopped; occ_cel_run() reports the real cause. */
static inline cel_value cel_stopped(void)
{
    return cel_error("stopped");
}

static inline bool cel_failed(cel_value value)
{
    return value.kind == CEL_ERROR;
}

static inline bool cel_is_true(cel_value value)
{
    return value.kind == CEL_BOOL && value.boolean;
}

/* Spending. Each is false once the run has stopped. */

static inline bool cel_toil(cel_run *run, size_t ticks)
{
    return (run->ticks -= (int64_t)ticks) >= 0;
}

static inline bool cel_charge(cel_run *run, uint64_t cost)
{
    return cel_toil(run, (size_t)(cost > OCC_CEL_RULE_COST ? OCC_CEL_RULE_COST + 1 : cost) *
                             CEL_TICKS_PER_COST);
}

/* The server's price for a pass over text, less the 1 that every call has paid. */
static inline bool cel_charge_scan(cel_run *run, size_t len)
{
    return cel_charge(run, len ? (len - 1) / 10 : 0);
}

/* Stops the run for lack of memory. */
cel_value occ_cel_no_memory(cel_run *run);

/* Memory that lasts for the run. NULL stops it. */
void *occ_cel_alloc(cel_run *run, size_t count, size_t size);

/* A value of a kind that is held in `data`, from a copy of that. */
cel_value occ_cel_box(cel_run *run, cel_kind kind, const void *data, size_t size);

/* An optional that holds the value, or the value itself if it is an error. */
cel_value occ_cel_some(cel_run *run, cel_value value);

/* Moves what is in `run->text` into a value. */
cel_value occ_cel_take_text(cel_run *run, cel_kind kind);

/* An error whose cause is `prefix` and then the start of `subject`. */
cel_value occ_cel_error_about(cel_run *run, const char *prefix, cel_value subject);

/* Items being gathered for a list or a map. Zeroed is empty. */
typedef struct cel_gathered {
    cel_value *items;
    size_t len, capacity;
} cel_gathered;

bool occ_cel_gather(cel_run *run, cel_gathered *gathered, cel_value item);

/* Reading values. */

/* A node of the object, as its type presents it. */
cel_value occ_cel_wrap(cel_run *run, const occonfig_value *node, const occ_cel_type *type);

static inline bool cel_is_object(const occ_cel_type *type)
{
    return type && (type->shape == OCC_CEL_OBJECT || type->shape == OCC_CEL_RESOURCE);
}

/* The type of an object's property, declared or implied; NULL if it has no such property. */
const occ_cel_type *occ_cel_property(const occ_cel_type *object, const char *name, size_t len);

/* A list's item, a map's key, and that key's value, by position. */
static inline cel_value cel_item(cel_run *run, cel_value list, size_t index)
{
    if (!list.in_tree)
        return list.items[index];
    return occ_cel_wrap(run, &list.tree->items[index], list.type ? list.type->element : NULL);
}

cel_value occ_cel_key(cel_value map, size_t index);
cel_value occ_cel_entry(cel_run *run, cel_value map, size_t index);

/* False if the map lacks the key. A null property of an object counts as absent. */
bool occ_cel_lookup(cel_value *found, cel_run *run, cel_value map, cel_value key);

/* Comparing values (compare.c). */

#define CEL_ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* A boolean, or the error met inside. A set or keyed list on the left ignores order. */
cel_value occ_cel_equal(cel_run *run, cel_value a, cel_value b);

/* -1, 0 or 1, or an error if the two have no order. */
cel_value occ_cel_order(cel_run *run, cel_value a, cel_value b);

/* Whether the list has the item: a boolean or an error. */
cel_value occ_cel_contains(cel_run *run, cel_value list, cel_value item);

/* a + b, which is a union if `a` is a set and a merge if it is keyed. */
cel_value occ_cel_concatenate(cel_run *run, cel_value a, cel_value b);

#endif
