/* What the passes over one object share: where each is, and what they have found. */
#ifndef OCC_VALIDATE_RUN_H
#define OCC_VALIDATE_RUN_H

#include <occonfig/validate.h>

#include "base/buffer.h"
#include "regex/regex.h"
#include "schema/model/schema.h"
#include "validate/cluster_view.h"

/* The server's reasons. */
#define REASON_DUPLICATE "FieldValueDuplicate"
#define REASON_FORBIDDEN "FieldValueForbidden"
#define REASON_INVALID "FieldValueInvalid"
#define REASON_NOT_SUPPORTED "FieldValueNotSupported"
#define REASON_REQUIRED "FieldValueRequired"
#define REASON_TOO_LONG "FieldValueTooLong"
#define REASON_TOO_MANY "FieldValueTooMany"
#define REASON_TYPE_INVALID "FieldValueTypeInvalid"

enum {
    /* Bytes of nodes and text: more than the defaults of any object that etcd would store. */
    OCC_MAX_DEFAULTED = 8 << 20,
    OCC_MAX_FINDINGS = 1000, /* in each list of a verdict */
};

/* A place in the object. Steps live on the stack, and become a path only in a report. */
typedef struct occ_step {
    struct occ_step *parent;   /* NULL at the root */
    const occonfig_value *key; /* NULL for an item, which has an index */
    size_t index;
    const occ_node *node;
    const occonfig_value *value;
    const occonfig_value *old; /* its counterpart in the old object, if it has one */
    occonfig_bool unchanged;   /* remembered by occ_is_unchanged() */
    size_t unsound_at;         /* where the run's `unsound` got its value, if it did */
} occ_step;

/* Zeroed is empty. */
typedef struct occ_findings {
    occ_buffer listed; /* of occonfig_cause: the first OCC_MAX_FINDINGS */
    size_t count;
} occ_findings;

static inline size_t occ_listed_count(const occ_findings *findings)
{
    return findings->listed.len / sizeof(occonfig_cause);
}

static inline const occonfig_cause *occ_listed_at(const occ_findings *findings, size_t index)
{
    return (const occonfig_cause *)findings->listed.data + index;
}

/* Running out of memory sets `code` and the passes go on, harmlessly, to their end. */
typedef struct occ_run {
    const occonfig_schema *schema;
    const occ_model *model;
    occonfig_validate_options options;
    occ_arena *arena; /* the result's */
    occonfig_code code;

    occ_cluster_view cluster;
    occ_cel_gaps gaps;

    occ_findings causes, warnings, not_checked;
    occ_findings unchanged; /* faults that an update leaves as they were */
    occ_buffer unsound;     /* the values at or above a cause that would mislead their rules */
    occ_buffer stack;       /* scratch for a pass, which leaves it as it found it */
    occ_buffer text;        /* scratch for one string */
    size_t fault_count;     /* every cause so far, those of trials included */
    size_t key_causes;      /* unknown and repeated keys, which do not stop a server's checks */
    size_t defaulted;       /* bytes that defaults have added */
    unsigned trials;        /* while not zero, causes are only counted */
    bool brackets_keys;     /* the server writes a map's key as a.key or a[key], by the pass */
} occ_run;

/* Returns `pointer`, and fails the run if that is NULL. */
static inline void *occ_run_need(occ_run *run, void *pointer)
{
    if (OCC_UNLIKELY(!pointer))
        run->code = OCCONFIG_ENOMEM;
    return pointer;
}

static inline bool occ_key_is(const occonfig_value *key, const char *name)
{
    return key && key->len == strlen(name) && memcmp(key->string, name, key->len) == 0;
}

/* The step to a member. It has no node if the schema does not describe it. */
static inline occ_step occ_step_to_member(occ_step *parent, const occ_member *member)
{
    const occonfig_value *key = &member->key;
    occ_step step = {.parent = parent, .key = key, .value = &member->value};
    if (parent->node)
        step.node = occ_node_member(parent->node, key->string, key->len);
    if (occ_is(parent->old, OCCONFIG_TYPE_MAP)) {
        const occ_member *old = occ_map_find(parent->old, key->string, key->len);
        step.old = old ? &old->value : NULL;
    }
    return step;
}

static inline occ_step occ_step_to_item(occ_step *parent, size_t index)
{
    return (occ_step){
        .parent = parent,
        .index = index,
        .node = parent->node ? occ_node_item(parent->node) : NULL,
        .value = &parent->value->items[index],
    };
}

static inline bool occ_is_placeholder(const occ_run *run, const occonfig_value *value)
{
    return OCC_UNLIKELY(run->gaps.is_placeholder) && value && run->gaps.is_placeholder(value);
}

/* report.c. Text that is returned lives in the run's arena, and is "" if out of memory. */

/* The step to a member by name, with no value if it is absent. `key` is the caller's storage. */
occ_step occ_step_to_name(occ_step *parent, const char *name, occonfig_value *key);

const char *occ_run_format(occ_run *run, const char *format, ...) OCCONFIG_PRINTF(2, 3);
const char *occ_run_take_text(occ_run *run); /* empties `run->text` */
const char *occ_path(occ_run *run, const occ_step *step);

/* A scalar as short JSON, with any password in it left out; anything else by its type. */
const char *occ_show(occ_run *run, const occonfig_value *value);

/* Adds a finding as it is, or only counts it if the list is full. */
void occ_add_finding(occ_findings *list, occonfig_cause cause);

/* Adds `cause` to one of the run's lists, completed from `step`: its position, and its field
 * unless it has one. A step with no value stands for its key. With no message, it is only counted.
 */
void occ_report(occ_run *run, occ_findings *list, const occ_step *step, occonfig_cause cause);

/* The same, but the field, the hint and the message are evaluated only if the list has room. */
#define occ_report_lazily(run, list, step, where, why, advice, ...) \
    occ_report(run, list, step,                                     \
               occ_listed_count(list) == OCC_MAX_FINDINGS           \
                   ? (occonfig_cause){.reason = (why)}              \
                   : (occonfig_cause){.field = (where),             \
                                      .reason = (why),              \
                                      .hint = (advice),             \
                                      .message = occ_run_format(run, __VA_ARGS__)})

/* Reports a cause, or in a trial only counts it. */
#define occ_refuse_as(run, step, where, why, advice, ...)                                  \
    do {                                                                                   \
        (run)->fault_count++;                                                              \
        if (!(run)->trials)                                                                \
            occ_report_lazily(run, &(run)->causes, step, where, why, advice, __VA_ARGS__); \
    } while (0)
#define occ_refuse_with_hint(run, step, why, advice, ...) \
    occ_refuse_as(run, step, NULL, why, advice, __VA_ARGS__)
#define occ_refuse(run, step, why, ...) occ_refuse_as(run, step, NULL, why, NULL, __VA_ARGS__)

#define occ_leave_out(run, step, why, ...) \
    occ_report_lazily(run, &(run)->not_checked, step, NULL, why, NULL, __VA_ARGS__)

/* Moves the causes after the first `mark` to another list. `remark` may be NULL, or else is added
 * to their messages. */
void occ_excuse(occ_run *run, size_t mark, occ_findings *to, const char *remark);

/* verdict.c */

/* Fills in `verdict` from the run. */
void occ_make_verdict(occonfig_verdict *verdict, occ_run *run, const occonfig_object *object);

/* request.c */

/* An object as the server decodes it. `work` adds to OCC_PRUNE and OCC_DEFAULT. */
occonfig_value occ_decode_object(occ_run *run, const occonfig_value *value, unsigned work);

/* Judges a decoded object, at every depth that is asked for, and returns what would be stored.
 * `old` is decoded too, or NULL. */
occonfig_value occ_judge_write(occ_run *run, const occonfig_value *sent, const occonfig_value *old);

/* Judges an object as it came, by the run's request. */
occonfig_value occ_judge_request(occ_run *run, const occonfig_value *value);

/* apply.c */

occonfig_value occ_judge_apply(occ_run *run, const occonfig_value *config);

/* deeper.c */

/* Adds what OpenShift says to an object that has had the CRD's checks. `old` may be NULL. */
void occ_check_deeper(occ_run *run, const occonfig_value *object, const occonfig_value *old);

/* gaps.c */

/* Sets `run->gaps` from the run's options. */
void occ_choose_gaps(occ_run *run);

/* Whether the object is a part, and the rest of it could add to the step's list or map. */
bool occ_is_open(const occ_run *run, const occ_step *step);

/* Whether the step is in the status of a part, which is a pattern more than a value. */
bool occ_is_in_pattern(const occ_run *run, const occ_step *step);

/* hints.c. Each gives advice, or NULL. */

const char *occ_hint_for_key(occ_run *run, const occ_step *step);
const char *occ_hint_for_choice(occ_run *run, const occ_step *step);
const char *occ_hint_for_type(const occ_step *step);
const char *occ_hint_for_kind(occ_run *run, const char *api_version, const char *kind);
const char *occ_hint_for_group(occ_run *run, const char *api_version, const char *kind);

/* patterns.c */

/* True for no regex. */
bool occ_matches(occ_run *run, const occ_regex *regex, const char *text, size_t len);

/* For a string that does not match its node's pattern: the message, and advice or NULL. */
const char *occ_pattern_fault(occ_run *run, const occ_step *step);
const char *occ_hint_for_pattern(occ_run *run, const occ_step *step, const occ_regex *regex);

/* shape.c */

enum {
    OCC_PRUNE = 1 << 0,
    OCC_DEFAULT = 1 << 1,
    OCC_REPORT_KEYS = 1 << 2, /* that are unknown or repeated */
};

/* The value of `step` as the server decodes it. It shares all that stays the same. */
occonfig_value occ_reshape(occ_run *run, occ_step *step, unsigned work);

/* `map` with `member` in place of the one of that name, or with none if `member` is NULL. */
occonfig_value occ_with_member(occ_run *run, const occonfig_value *map, const char *name,
                               const occ_member *member);

/* The checks, in the server's order. */

void occ_check_metadata(occ_run *run, occ_step *root);           /* metadata.c */
void occ_check_values(occ_run *run, occ_step *step);             /* values.c */
void occ_check_embedded_resources(occ_run *run, occ_step *step); /* metadata.c */
void occ_check_unique_lists(occ_run *run, occ_step *step);       /* lists.c */
void occ_check_rules(occ_run *run, occ_step *step);              /* rules.c */

/* scalars.c */

bool occ_counts_as_integer(double number);
void occ_check_string(occ_run *run, const occ_step *step);
void occ_check_number(occ_run *run, const occ_step *step);

/* lists.c */

/* Finds the items of a set by value, and those of a keyed list by key. */
typedef struct occ_index {
    const occ_node *node;
    const occonfig_value *list;
    uint32_t *slots; /* positions from 1; NULL for a list that is short enough to scan */
    size_t mask;
} occ_index;

occ_index occ_index_items(occ_run *run, const occ_node *node, const occonfig_value *list);
void occ_index_free(occ_index *index);

/* The first item that has the identity of `item`, or NULL. */
const occonfig_value *occ_index_find(const occ_index *index, const occonfig_value *item);

/* Indexes the old counterpart of a list. Only a keyed list has items that can be paired. */
occ_index occ_index_old_items(occ_run *run, const occ_step *list);
const occonfig_value *occ_old_item(const occ_index *index, const occonfig_value *item);

/* Equality in which 1 and 1.0 differ, as they do to the server. */
bool occ_is_identical(const occonfig_value *a, const occonfig_value *b);

/* Whether an update leaves the value alone, so that what is wrong with it may stay. */
bool occ_is_unchanged(occ_run *run, occ_step *step);

#endif
