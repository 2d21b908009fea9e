/* Driving watches, alone and in a group, over the fake. */
#include <poll.h>
#include <stdio.h>

#include <occonfig/fake.h>

#include "reader/base/group.h"
#include "reading.h"

static occonfig_fake *fake;

static void free_fake(void *made)
{
    occonfig_fake_free(made);
}

static occonfig_reader *open_fake(void)
{
    occonfig_reader *reader;

    ASSERT_OK(occonfig_fake_new(&fake, NULL, &test_error));
    test_defer(free_fake, fake);
    ASSERT_OK(occonfig_fake_open(&reader, fake, NULL, NULL, &test_error));
    return keep_reader(reader);
}

static void put_operators(int count)
{
    for (int i = 0; i < count; i++) {
        char text[128];
        snprintf(text, sizeof text,
                 "{" H ", kind: ClusterOperator, metadata: {name: o%d}, spec: {}}", i);
        ASSERT_OK(occonfig_fake_put(fake, test_parse(text), &test_error));
    }
}

static bool count_change(const occonfig_object *before, const occonfig_object *after, void *count)
{
    (void)before;
    (void)after;
    ++*(int *)count;
    return true;
}

static bool is_readable(int fd)
{
    return poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, 0) == 1;
}

/* The second is more than the fake keeps for a watch. */
static const int put_counts[] = {300, 4200};

TEST_EACH(one_dispatch_reports_all_that_was_put, put_counts)
{
    occonfig_watch *all = watch(open_fake(), "clusteroperators", NULL, (occonfig_watch_options){0});
    int count = 0;

    put_operators(put_counts[_i]);
    ASSERT_OK(occonfig_watch_dispatch(all, count_change, &count, &test_error));
    ck_assert_int_eq(count, put_counts[_i]);
}

TEST(one_dispatch_serves_every_watch_of_a_group)
{
    enum {
        WATCHES = 100
    };
    occonfig_reader *reader = open_fake();
    occonfig_watch *watches[WATCHES];
    occ_watch_group *group;
    int counts[WATCHES] = {0};

    ASSERT_OK(occ_watch_group_new(&group, reader, &test_error));
    for (int i = 0; i < WATCHES; i++) {
        char name[16];
        snprintf(name, sizeof name, "o%d", i);
        ASSERT_OK(occ_watch_group_add(&watches[i], group, V1, "clusteroperators", name, NULL,
                                      count_change, &counts[i], &test_error));
    }
    ck_assert(!occ_watch_is_filled(watches[0]));
    ASSERT_FAILS(occonfig_watch_dispatch(watches[0], NULL, NULL, &test_error), OCCONFIG_EARGUMENT,
                 "its loop");
    ASSERT_OK(occ_watch_group_dispatch(group, &test_error));
    ck_assert(occ_watch_is_filled(watches[WATCHES - 1]));
    ck_assert(!is_readable(occ_watch_group_fd(group)));

    put_operators(WATCHES);
    ck_assert(is_readable(occ_watch_group_fd(group)));
    ASSERT_OK(occ_watch_group_dispatch(group, &test_error));
    for (int i = 0; i < WATCHES; i++) {
        ck_assert_int_eq(counts[i], 1);
        occonfig_watch_close(watches[i]);
    }
    occonfig_reader_cancel(reader);
    ck_assert(is_readable(occ_watch_group_fd(group)));
    ASSERT_FAILS(occ_watch_group_dispatch(group, &test_error), OCCONFIG_ECANCELED, "canceled");
    occ_watch_group_free(group);
}
