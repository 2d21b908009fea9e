/* What a fuzz target is, and the properties that several of them assert. */
#ifndef FUZZ_H
#define FUZZ_H

#include <occonfig/parse.h>

#include "value/value.h"

typedef struct fuzz_text {
    const char *bytes; /* not terminated */
    size_t len;
} fuzz_text;

/* Each target defines this. It aborts if a property does not hold. */
void fuzz_target(fuzz_text input);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

_Noreturn void fuzz_fail(const char *file, int line, const char *claim);
#define CHECK(claim) ((claim) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #claim))

/* Pass `&fuzz_error` to a call, and its code to one of these. The first checks and releases the
 * error of a call that may fail. */
extern occonfig_error *fuzz_error;
bool fuzz_succeeds(occonfig_code code);
#define CHECK_OK(call) CHECK((call) == OCCONFIG_OK)

/* Takes what follows the first `separator` off `*input`, and returns it. */
fuzz_text fuzz_split(fuzz_text *input, const char *separator);

/* The documents of the input, or NULL if it has none, is malformed, or has aliases that make it
 * too large to work on quickly. */
const occonfig_objects *fuzz_parse(fuzz_text input);

/* It says something, in UTF-8 that is safe on a terminal. */
void fuzz_check_message(const char *message);

/* It is all that value/value.h promises, and reads back from each format. */
void fuzz_check_value(const occonfig_value *value);

#endif
