/* Requests and replies in the API server's HTTP form. */
#ifndef OCC_KUBE_WIRE_H
#define OCC_KUBE_WIRE_H

#include "base/buffer.h"
#include "reader/base/backend.h"

/* Adds text with all but letters, digits and "-._~" escaped. */
void occ_add_url_escaped(occ_buffer *out, const char *text);

/* Adds the request's path and query. */
void occ_wire_target(occ_buffer *out, const occ_request *request);

const char *occ_wire_method(occ_verb verb);

/* The whole header for the body of a write. */
const char *occ_wire_content_type(const occ_request *request);

/* How far a watch's body has been read. Zeroed is the start. */
typedef struct occ_lines {
    size_t taken, scanned; /* bytes that were passed on, and that hold no more lines */
} occ_lines;

/* The next whole line of `body` that is not blank. If there is none, removes the lines that were
 * read and returns NULL. */
const char *occ_wire_next_line(size_t *len, occ_lines *lines, occ_buffer *body);

/* Read a whole answer, and one line of a watch. `secret`, which may be NULL, is hidden in a
 * refusal that repeats it. OCCONFIG_ESERVER for what an API server would not send. */
occonfig_code occ_wire_read_answer(occ_reply *reply, int status, const char *body, size_t len,
                                   const char *secret, occonfig_error **error);
occonfig_code occ_wire_read_event(occ_reply *reply, const char *line, size_t len,
                                  const char *secret, occonfig_error **error);

/* Adds the texts of Warning headers, given a line each, to an occ_request's `warnings`. As in
 * client-go, only the code 299 counts, and what is malformed is left out. */
void occ_wire_read_warnings(occ_buffer *warnings, const char *headers, const char *secret);

#endif
