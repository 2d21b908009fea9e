/* The driver's group of watches. */
#include "reader/base/group.h"

#include <poll.h>
#include <stdio.h>

#include "driver.h"

enum {
    MAX_WATCHES = 1000,
};

static occ_watch_group *group;
static occonfig_watch *watches[MAX_WATCHES];
static size_t count;
static int64_t changes;

static bool count_change(const occonfig_object *before, const occonfig_object *after, void *data)
{
    (void)before;
    (void)after;
    (void)data;
    changes++;
    return true;
}

void group_close(void)
{
    while (count)
        occonfig_watch_close(watches[--count]);
    occ_watch_group_free(group);
    group = NULL;
    changes = 0;
}

occonfig_code group_open(occonfig_reader *reader, const char *api_version, const char *resource,
                         size_t wanted, const occonfig_watch_options *options,
                         occonfig_error **error)
{
    group_close();
    occonfig_code code = occ_watch_group_new(&group, reader, error);

    while (code == OCCONFIG_OK && count < wanted && count < MAX_WATCHES) {
        char name[32];
        snprintf(name, sizeof name, "w%zu", count);
        code = occ_watch_group_add(&watches[count], group, api_version, resource, name, options,
                                   count_change, NULL, error);
        count += code == OCCONFIG_OK;
    }
    return code;
}

occonfig_code group_dispatch(group_state *state, int timeout_ms, occonfig_error **error)
{
    struct pollfd fd = {.fd = occ_watch_group_fd(group), .events = POLLIN};
    occonfig_code code = OCCONFIG_OK;

    *state = (group_state){0};
    for (; state->turns < 100 && code == OCCONFIG_OK && poll(&fd, 1, timeout_ms); state->turns++)
        code = occ_watch_group_dispatch(group, error);
    state->changes = changes;
    for (size_t i = 0; i < count; i++)
        state->current += occ_watch_is_filled(watches[i]) &&
                          occonfig_watch_check(watches[i], NULL) == OCCONFIG_OK;
    return code;
}
