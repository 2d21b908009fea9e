/* What main() does around the whole run, and around each test. */
#ifndef TEST_LIFECYCLE_H
#define TEST_LIFECYCLE_H

void test_begin_run(void);
void test_end_run(void);
void test_begin(void);
void test_end(void);

#endif
