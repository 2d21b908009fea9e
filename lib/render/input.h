/* Reading the fields of an install-config as the installer does. No read fails: a value of the
 * wrong type is reported and reads as absent. Null and "" read as absent too. */
#ifndef OCC_RENDER_INPUT_H
#define OCC_RENDER_INPUT_H

#include "render/findings.h"

/* A field, which may be absent. */
typedef struct occ_input {
    struct occ_install *install;
    const occonfig_value *value;
    const occonfig_value *place; /* the value, or else the nearest one above it */
    const char *path;
} occ_input;

#define OCC_WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})

void occ_input_report(occ_input input, occ_severity severity, const char *format, ...)
    OCCONFIG_PRINTF(3, 4);

/* A map's member. Like the installer, this takes a key in the wrong case. */
occ_input occ_input_get(occ_input map, const char *key);

/* The same, for a member that must be there. */
occ_input occ_input_need(occ_input map, const char *key);

/* The same, for an item of a list, which must not be null or empty. */
occ_input occ_input_need_at(occ_input list, size_t index);

/* The member `key`, or if that is unset the deprecated `old_key`. */
occ_input occ_input_either(occ_input map, const char *key, const char *old_key);

/* Notes that `old` is deprecated, if it is set, and returns it. */
occ_input occ_input_deprecated(occ_input old, const char *successor);

/* A list's length, and an item of it. */
size_t occ_input_len(occ_input list);
occ_input occ_input_at(occ_input list, size_t index);

/* The length of a list whose items are compared in pairs; 0 if it is unreasonably long. */
size_t occ_input_short_len(occ_input list);

/* The number of a map's members, and one of them with its key as an input of its own. */
size_t occ_input_member_count(occ_input map);
occ_input occ_input_member(occ_input *key, occ_input map, size_t index);

/* Whether it is neither absent nor an empty string or list. */
bool occ_input_is_set(occ_input input);

/* Numbers and booleans count as text. */
const char *occ_input_text(occ_input input);
bool occ_input_flag(occ_input input);
int64_t occ_input_number(occ_input input, int64_t fallback, int64_t maximum);

/* The text if it is one of the choices, and otherwise the first of them. */
const char *occ_input_choice(occ_input input, const char *const *choices);

/* Notes each key that is not among the known ones but looks like one. */
void occ_input_check_keys(occ_input map, const char *const *known);

/* Text for a message: quoted, short, and without credentials. */
const char *occ_input_quote(occ_input input, const char *text);

/* `; did you mean "x"?` if a choice is close to `text`, and otherwise "". */
const char *occ_input_hint(occ_input input, const char *text, const char *const *choices);

/* These put a value with the position of `origin`, so that the schema's complaints about the
 * result lead back to the install-config. NULL text, and an empty list, put nothing. */
void occ_put_from(occ_builder *out, const char *key, const char *text, occ_input origin);
void occ_put_input(occ_builder *out, const char *key, occ_input origin);
void occ_put_inputs(occ_builder *out, const char *key, occ_input list);
void occ_close_from(occ_builder *out, occ_input origin);

/* As occ_put_input(), for a URL or a registry, which must not have credentials in it. */
void occ_put_address(occ_builder *out, const char *key, occ_input origin);

#endif
