/* The label and field selectors of a list or a watch. */
#ifndef OCC_READER_STORE_SELECTOR_H
#define OCC_READER_STORE_SELECTOR_H

#include "reader/store/store.h"

/* Refuses, as a server does, selectors that are malformed or name a field that the shelf's
 * kind cannot be selected by. Otherwise leaves `reply` pending. */
occonfig_code occ_selectors_check(occ_reply *reply, const occ_shelf *shelf,
                                  const occ_request *request, occonfig_error **error);

/* Whether an entry is in the request's namespace and meets its selectors, which were checked. */
bool occ_selects(const occ_request *request, const occ_entry *entry);

#endif
