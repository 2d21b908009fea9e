/* One suite for every back end. $CONTRACT_KUBECONFIG names a server that holds the objects of
 * fixtures/reader/contract.yaml, $CONTRACT_ARCHIVE asks for that file itself, and otherwise a fake
 * is seeded from it. A server keeps what a test leaves, so each test uses names of its own. */
#ifndef TEST_CONTRACT_H
#define TEST_CONTRACT_H

#include <occonfig/occonfig.h>

#include "reading.h"

/* A reader for `user`, or with NULL for the administrator. */
occonfig_reader *connect_as(const char *user);

const occonfig_object *create(occonfig_reader *reader, const char *text);

#endif
