/* Random trees full of what trips up codecs. */
#ifndef TEST_RANDOM_VALUE_H
#define TEST_RANDOM_VALUE_H

#include <occonfig/object.h>

/* A map, released when the test ends. No key has U+0000 in it. */
const occonfig_object *test_random_object(void);

#endif
