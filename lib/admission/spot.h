/* What the checks are written with: a place in the object under review, and objections to it.
 *
 * A field may be set, unset or unknown, so occ_is_set() and occ_is_unset() can both be false. It is
 * unknown if a placeholder stands for it, or if a part of an object leaves it out.
 */
#ifndef OCC_ADMISSION_SPOT_H
#define OCC_ADMISSION_SPOT_H

#include "admission/admission.h"
#include "base/span.h"
#include "helper/cursor.h"
#include "value/trail.h"

/* One run of the checks. Running out of memory fails the task, and they go on harmlessly. */
typedef struct occ_inquiry {
    const occ_review *review;
    occ_task task;
    occ_buffer *objections;
    occ_judge judge;
    const char *consequence; /* of an operator's refusal, added to its message; or NULL */
    bool refused;
    size_t counts[OCC_OUTCOME_NOT_CHECKED + 1]; /* of objections, listed or not */
} occ_inquiry;

static inline bool occ_is_placeholder(const occ_review *review, const occonfig_value *value)
{
    return review->is_placeholder && occ_is(value, OCCONFIG_TYPE_STRING) &&
           review->is_placeholder(value);
}

/* A spot points to its parent, which must outlive it. */
typedef struct occ_spot {
    occ_inquiry *inquiry;
    const occonfig_value *value; /* NULL if absent or unknown */
    const occonfig_value *place; /* the nearest node that has a position */
    occ_trail trail;             /* the field that objections name: change it for an odd one */
    bool open;                   /* what is absent here is unknown */
} occ_spot;

occ_spot occ_spot_root(occ_inquiry *inquiry);

/* `path` is keys joined by dots. */
occ_spot occ_spot_at(const occ_spot *from, const char *path);
occ_spot occ_spot_item(const occ_spot *list, size_t index);

static inline size_t occ_spot_count(const occ_spot *list)
{
    return occ_is(list->value, OCCONFIG_TYPE_LIST) ? list->value->len : 0;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): the first argument is a name to declare */
#define OCC_EACH_SPOT(item, from, path)                                                         \
    for (occ_spot item##_list = occ_spot_at(from, path), item = occ_spot_item(&item##_list, 0); \
         item.trail.number < occ_spot_count(&item##_list);                                      \
         item = occ_spot_item(&item##_list, item.trail.number + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

/* As Go reads a field: "", [], null and absent are unset, and {} is set. */
bool occ_is_set(const occ_spot *spot);
bool occ_is_unset(const occ_spot *spot);

/* The string, which is terminated; "" for anything else. */
occ_span occ_spot_text(const occ_spot *spot);

static inline bool occ_spot_is(const occ_spot *spot, const char *text)
{
    return occ_span_is(occ_spot_text(spot), text);
}

/* Text for a message: quoted, cut short, and without credentials. */
const char *occ_quote(occ_inquiry *inquiry, occ_span text);

static inline const char *occ_spot_quote(const occ_spot *spot)
{
    return occ_quote(spot->inquiry, occ_spot_text(spot));
}

/* Objections */

/* Adds one that has an outcome, a reason and perhaps a hint, and completes it. */
void occ_object_to(const occ_spot *spot, occ_objection objection, const char *format, ...)
    OCCONFIG_PRINTF(3, 4);

#define occ_deny_as(spot, why, ...) \
    occ_object_to(spot, (occ_objection){.reason = "FieldValue" why}, __VA_ARGS__)
#define occ_deny(spot, ...) occ_deny_as(spot, "Invalid", __VA_ARGS__)
#define occ_deny_with_hint(spot, advice, ...)                                             \
    occ_object_to(spot, (occ_objection){.reason = "FieldValueInvalid", .hint = (advice)}, \
                  __VA_ARGS__)
#define occ_caution(spot, advice, ...)                                                          \
    occ_object_to(                                                                              \
        spot,                                                                                   \
        (occ_objection){.outcome = OCC_OUTCOME_WARNING, .reason = "Ignored", .hint = (advice)}, \
        __VA_ARGS__)
#define occ_leave_unchecked_as(spot, why, ...)                                                \
    occ_object_to(spot, (occ_objection){.outcome = OCC_OUTCOME_NOT_CHECKED, .reason = (why)}, \
                  __VA_ARGS__)
#define occ_leave_unchecked(spot, ...) \
    occ_leave_unchecked_as(spot, "NeedsClusterState", __VA_ARGS__)

/* Denies with what a format check has said, unless that is NULL. Returns whether it is. */
bool occ_deny_fault(const occ_spot *spot, const char *fault);

/* Denies a field that is unset, and returns whether it is set. */
bool occ_demand(const occ_spot *spot);

/* Checks the name of a Secret, a ConfigMap or the like. Nothing is looked up. */
void occ_check_reference(const occ_spot *from, const char *path);
void occ_demand_reference(const occ_spot *from, const char *path);

/* `did you mean "word"?`, or NULL for NULL. */
const char *occ_did_you_mean(occ_inquiry *inquiry, const char *word);

#endif
