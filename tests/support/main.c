/* Runs the registered tests, one Check case per source file, each test in a home of its own. */
#include <stdio.h>
#include <stdlib.h>

#include "lifecycle.h"
#include "test.h"

static Suite *suite;

static TCase *case_for(const char *path)
{
    static const char *current_path;
    static TCase *current;
    static char stems[128][64];
    static size_t count;

    if (current_path && strcmp(path, current_path) == 0)
        return current;
    if (count == sizeof stems / sizeof stems[0])
        abort();

    const char *name = strrchr(path, '/') ? strrchr(path, '/') + 1 : path;
    snprintf(stems[count], sizeof stems[count], "%.*s", (int)strcspn(name, "."), name);
    current_path = path;
    current = tcase_create(stems[count++]);
    tcase_set_timeout(current, 120);
    tcase_add_checked_fixture(current, test_begin, test_end);
    suite_add_tcase(suite, current);
    return current;
}

void test_register(const TTest *test, int runs)
{
    if (!suite)
        suite = suite_create("occonfig");
    tcase_add_loop_test(case_for(test->file), test, 0, runs);
}

int main(void)
{
    SRunner *runner = srunner_create(suite);

    test_begin_run();
    srunner_run_all(runner, CK_ENV);
    test_end_run();

    bool passed = srunner_ntests_run(runner) > 0 && srunner_ntests_failed(runner) == 0;
    srunner_free(runner);
    return passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
