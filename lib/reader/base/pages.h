/* The pages of one list, as they arrive. */
#ifndef OCC_READER_PAGES_H
#define OCC_READER_PAGES_H

#include "reader/base/reader.h"

/* Zeroed is empty. */
typedef struct occ_pages {
    occ_buffer lists; /* of const occonfig_object * */
    size_t bytes;
} occ_pages;

/* Takes the answer to `request`, which it then turns into the request for the next page. When
 * there is none, `*list` is all of them. A failure, too, leaves both ready for another list. */
occonfig_code occ_pages_add(const occonfig_object **list, occ_pages *pages, occ_request *request,
                            const occ_reply *reply, occonfig_error **error);

/* Gives up on a list, and makes `request` the one for a first page. */
void occ_pages_reset(occ_pages *pages, occ_request *request);

#endif
