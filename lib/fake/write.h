/* One write on its way: composed, decoded, judged, and committed.
 *
 * A step that refuses it answers `reply` and returns OCC_REFUSED, with no error, so that the steps
 * after it are skipped. occ_write_end() makes that a success again. The lock is held throughout.
 */
#ifndef OCC_FAKE_WRITE_H
#define OCC_FAKE_WRITE_H

#include <occonfig/validate.h>

#include "apply/apply.h"
#include "fake/fake.h"
#include "formats/time.h"

#define OCC_REFUSED OCCONFIG_EINVALID

typedef struct occ_write {
    occonfig_fake *fake;
    occ_shelf *shelf;
    const occ_request *request;
    const occonfig_object *seed; /* what occonfig_fake_put() was given, or NULL */
    occ_reply *reply;
    occonfig_error **error;
    bool is_own; /* the fake makes it, because of another */

    const char *name;           /* once it is known */
    const occonfig_object *old; /* NULL for a new object */
    const occonfig_object *stored;
    bool is_changed; /* in its content, though that may not show */
    int64_t seconds;
    char now[OCC_TIME_SIZE];

    void *owner; /* the occ_shared block that holds the graft's arena */
    occ_graft graft;
    occ_buffer causes;   /* of occonfig_cause */
    occ_buffer verdicts; /* whose objects are in use */
} occ_write;

/* job.c */

/* Starts a write of which the first members are filled in. End it even if this fails. */
occonfig_code occ_write_begin(occ_write *write);
occonfig_code occ_write_end(occ_write *write, occonfig_code code);

/* Commits another object as it is, but for its version, as a part of this write. */
occonfig_code occ_write_aside(occ_write *write, occ_shelf *shelf, const occonfig_value *root,
                              bool deleted);

/* A verdict that lives until the write ends. */
occonfig_code occ_write_validate(const occonfig_verdict **verdict, occ_write *write,
                                 const occonfig_schema *schema, const occonfig_value *root,
                                 const occonfig_validate_options *options);

/* Answers with a copy of `root`, in place of any answer so far. */
occonfig_code occ_write_answer(occ_write *write, int status, const occonfig_value *root);

static inline const occonfig_value *occ_old_at(const occ_write *write, const char *pointer)
{
    return occonfig_value_find(occonfig_object_value(write->old), pointer);
}

static inline bool occ_writes_status(const occ_write *write)
{
    return occ_streq(write->request->subresource, "status");
}

/* status.c */

/* Text is borrowed. `at`, which may be NULL, gives the position. */
void occ_add_cause_at(occ_write *write, const occonfig_value *at, const char *reason,
                      const char *field, const char *message);
#define occ_add_cause(write, ...) occ_add_cause_at(write, NULL, __VA_ARGS__)
void occ_add_causes(occ_write *write, const occonfig_causes *causes);

/* A Status with the causes so far. */
occonfig_code occ_write_refuse(occ_write *write, int status, const char *reason, const char *format,
                               ...) OCCONFIG_PRINTF(4, 5);

/* Refuses the write as invalid if it has causes. For a seed that is an error, with its place. */
occonfig_code occ_write_check_causes(occ_write *write);

/* A Status of success, about the old object. Make it before the commit, after which nothing may
 * fail. */
occonfig_code occ_write_succeed(occ_write *write, int status);

/* `deployments.apps "web"`. */
const char *occ_write_subject(occ_write *write);

/* kinds.c */

/* Sets the shelf's model, and its schema if it is of a custom resource that has one. */
occonfig_code occ_write_learn_kind(occ_write *write);

/* The type to decode the shelf's objects as. */
occ_native_type occ_type_of(const occ_shelf *shelf);

/* Adds the causes in an object's metadata, for a kind that has no schema. */
occonfig_code occ_check_object_meta(occ_write *write, const occonfig_value *root);

/* decode.c */

/* Reads a request's body as a kind that is not the shelf's, such as Eviction. */
occonfig_code occ_decode_body(const occonfig_value **root, occ_write *write,
                              const occ_native_kind *kind);

/* Prunes and defaults an object of the shelf's kind. */
occonfig_code occ_decode_sent(const occonfig_value **root, occ_write *write);

/* write.c */

/* `*root` after the request's patch, which is not an apply. */
occonfig_code occ_write_patch(const occonfig_value **root, occ_write *write, occ_native_type type);

/* Saves a decoded object that replaces the old one, or is new, under the request's manager. */
occonfig_code occ_write_update(occ_write *write, const occonfig_value *root);

/* Answers a create, update, patch or apply, of an object or its status. */
occonfig_code occ_write_object(occ_write *write);

/* prepare.c */

/* What a server would judge: `sent`, with the parts that the request cannot set put right. For a
 * kind that has no schema. */
const occonfig_value *occ_prepare(occ_write *write, const occonfig_value *sent);

/* rules.c */

/* Adds the causes in an object of one of Kubernetes' own kinds. */
void occ_check_native(occ_write *write, const occonfig_value *root);
void occ_check_relations(occ_write *write, const occonfig_value *root); /* relations.c */

/* judge.c */

/* Refuses a decoded object, or makes it what is to be stored. */
occonfig_code occ_judge_object(const occonfig_value **root, occ_write *write);
occonfig_code occ_judge_deletion(occ_write *write);

/* commit.c */

/* Gives an object the metadata that a server owns, and commits it unless nothing changes. These
 * set `write->stored`, and heed a dry run. */
occonfig_code occ_write_save(occ_write *write, const occonfig_value *root);

/* Commits an object as it is, but for its version. */
occonfig_code occ_write_commit(occ_write *write, const occonfig_value *root, bool deleted);

/* twins.c */

/* Repeats a change of an Event in the other of the two APIs that serve Events. */
occonfig_code occ_write_twin(occ_write *write, bool deleted);

/* delete.c */

/* Deletes the old object, or starts to. `options` are DeleteOptions, or NULL. */
occonfig_code occ_write_remove(bool *is_gone, occ_write *write, const occonfig_value *options);

/* Each of these answers its request. */

occonfig_code occ_write_delete(occ_write *write);
occonfig_code occ_write_eviction(occ_write *write);                     /* eviction.c */
occonfig_code occ_write_scale(occ_write *write);                        /* scale.c */
occonfig_code occ_write_token(occ_write *write);                        /* tokens.c */
occonfig_code occ_write_review(occ_write *write, const occ_user *user); /* reviews.c */

#endif
