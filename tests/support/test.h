/* Check tests that register themselves, and shorthands for the steps that most of them take.
 * Whatever a shorthand returns is released when the test ends. */
#ifndef TEST_H
#define TEST_H

#include <check.h>
#include <string.h>

#include <occonfig/parse.h>

void test_register(const TTest *test, int runs);

#define TEST_TIMES(name, runs)                                              \
    static void name##_body(int _i);                                        \
    __attribute__((constructor)) static void name##_register(void)          \
    {                                                                       \
        static const TTest test = {#name, name##_body, __FILE__, __LINE__}; \
        test_register(&test, (int)(runs));                                  \
    }                                                                       \
    static void name##_body(int _i __attribute__((unused)))

/* TEST(name) { ... } runs once; TEST_EACH(name, table) { ... } once per row, with `_i` set. */
#define TEST(name) TEST_TIMES(name, 1)
#define TEST_EACH(name, table) TEST_TIMES(name, sizeof(table) / sizeof((table)[0]))

/* Pass `&test_error` to the call under test; these check and release it. */
extern occonfig_error *test_error;
#define ASSERT_OK(call) test_check_code(call, OCCONFIG_OK, "", __FILE__, __LINE__)
#define ASSERT_FAILS(call, code, fragment) test_check_code(call, code, fragment, __FILE__, __LINE__)
void test_check_code(occonfig_code got, occonfig_code want, const char *fragment, const char *file,
                     int line);

/* The value equals the one that `text`, JSON or YAML, holds. */
#define ASSERT_VALUE(value, text) test_check_value(value, text, __FILE__, __LINE__)
void test_check_value(const occonfig_value *got, const char *text, const char *file, int line);

#define ASSERT_CONTAINS(text, fragment) \
    ck_assert_msg(strstr(text, fragment), "\"%s\" is not in \"%s\"", fragment, text)

/* Calls `release(thing)` when the test ends, and returns `thing`. */
void *test_defer(void (*release)(void *), void *thing);

const occonfig_object *test_keep(const occonfig_object *object);
const occonfig_object *test_parse(const char *text);
const occonfig_value *test_value(const char *text);
const char *test_serialize(const occonfig_value *value, occonfig_format format);
char *test_format(const char *format, ...) OCCONFIG_PRINTF(1, 2);

/* The path of a file under tests/fixtures. */
const char *test_fixture(const char *name);

/* The test's own directory, which is also its HOME, and a new file in it, parents included. */
const char *test_dir(void);
const char *test_write(const char *name, const char *content);

/* Runs `body(data)` to its end in a thread with a stack of 256 KiB. */
void test_on_small_stack(void *(*body)(void *), void *data);

/* The next number below `bound` of a sequence that is the same in every run. */
uint32_t test_random(uint32_t bound);

#endif
